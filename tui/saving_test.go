package tui

import (
	"io"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
)

// feeder is a user of a live pipe.
type feeder struct {
	*user
	pipe     io.Writer
	messages chan tea.Msg
}

func openPipe(t *testing.T, formula, start string) feeder {
	reader, writer := io.Pipe()
	piped := source.Pipe("standard input", reader)
	piped.Follow()
	chosen := must(recipe.New("-"))
	chosen.Spec.Formula = formula
	f := feeder{launch(t, chosen, piped), writer, make(chan tea.Msg, 64)}
	must(io.WriteString(writer, start))
	f.await(f.messages, f.Init(), func() bool { return f.fit() != nil })
	return f
}

func (f feeder) shows(text string) func() bool {
	deadline := time.AfterFunc(20*time.Second, func() { f.messages <- tea.FocusMsg{} })
	began := time.Now()
	f.Cleanup(func() { deadline.Stop() })
	return func() bool {
		if time.Since(began) >= 19*time.Second {
			f.sees(text)
		}
		return f.settled() && strings.Contains(strings.Join(strings.Fields(f.View()), " "), text)
	}
}

// feed sends rows, and waits for the screen to show a text.
func (f feeder) feed(rows, text string) feeder {
	must(io.WriteString(f.pipe, rows))
	f.await(f.messages, nil, f.shows(text))
	return f
}

// press presses keys, and waits for the screen to show a text.
func (f feeder) press(keys, text string) feeder {
	var cmds []tea.Cmd
	for key := range strings.FieldsSeq(keys) {
		_, cmd := f.Update(keyMessage(key))
		cmds = append(cmds, cmd)
	}
	f.await(f.messages, tea.Batch(cmds...), f.shows(text))
	return f
}

func TestALivePipePassesOverBadLines(t *testing.T) {
	t.Chdir(t.TempDir())
	f := openPipe(t, "log(y) ~ x", "x,y\n1,2\n2,4\n3,9\n")
	f.resize(120, 24)
	f.feed("4,oops\n5,30\n", "4 rows (1 bad line)").sees(`line 5: in y, "oops" is not a number`)
	f.feed("6,70\n", "5 rows (1 bad line)").sees("oops")
	f.feed("7,1,2\n8,\"open\n9,0\n10,900\n", "6 rows (4 bad lines)").sees("line 10", "live")
	f.press("]", "poly").sees("6 rows (4 bad lines)")
	f.press("w out enter", "Wrote")
	if got := string(must(os.ReadFile("out-data.csv"))); got != "x,y\n1,2\n2,4\n3,9\n5,30\n6,70\n10,900\n" {
		t.Errorf("saved %q", got)
	}
}

func TestPipedRowsAreNotLostUnasked(t *testing.T) {
	t.Chdir(t.TempDir())
	f := openPipe(t, "y ~ x", "x,y\n1,2\n2,4\n3,9\n")
	f.resize(120, 24)
	f.press("w absent/out enter", "cannot write absent/out-data.csv")
	f.feed("4,10\n", "4 rows").sees("cannot write")
	f.feed("5,oops\n", "1 bad line").sees("cannot write")
	f.press("q", "only copy").press("w out enter", "Wrote")
	f.feed("6,12\n", "5 rows").press("q", "after the last write").press("w enter y", "Wrote")
	if _, cmd := f.Update(keyMessage("q")); f.session.Dialog != nil || cmd == nil {
		t.Errorf("it would not quit once every row was written:\n%s", f.View())
	}
}

func TestAChangedFileIsReloadedOnRequest(t *testing.T) {
	const rows = "x,y\n1,2\n2,4\n3,6\n4,8.5\n"
	path := writeFile(t, rows)
	u := open(t, path, "").keys("=").answer("prior=flat, noise=1").keys("a").answer("5 10").sees("5 rows")
	must(0, os.WriteFile(path, []byte(rows+"6,12\n"), 0o600))
	u.keys("d").sees("data.csv has changed", "5 rows").keys("ctrl+r").sees("Reloaded", "6 rows") // with the added one

	must(0, os.WriteFile(path, []byte("x,y\n1,-3\n2,-6\n3,-9\n"), 0o600))
	u.keys("ctrl+r").sees("cannot be carried over").keys("y").sees("3 rows", "edits were dropped")
	if slope := u.posterior().Weight(1).Mean(); math.Abs(slope+3) > 1e-9 {
		t.Errorf("the slope is %v", slope)
	}
	u.keys("u").sees("6 rows").keys("U R").sees("Reset", "3 rows")
}

func TestAWatchedFileIsNoticedWithoutAKey(t *testing.T) {
	const rows, more = "x,y\n1,2\n2,4\n3,7\n", "x,y\n1,2\n2,4\n3,7\n4,8\n"
	for name, change := range map[string]func(path string) error{
		"removed":   os.Remove,
		"moved":     func(path string) error { return os.Rename(path, path+".old") },
		"rewritten": func(path string) error { return os.WriteFile(path, []byte(more), 0o600) },
		"replaced":  func(path string) error { return os.Rename(writeFile(t, more), path) },
	} {
		t.Run(name, func(t *testing.T) {
			path := writeFile(t, "x,y\n1,2\n2,4\n")
			f := feeder{user: open(t, path, ""), messages: make(chan tea.Msg, 64)}
			f.session.Jobs.Patient = false
			f.session.Watch()
			must(0, os.WriteFile(path, []byte(rows), 0o600))
			f.await(f.messages, f.session.Jobs.Flush(), f.shows("data.csv has changed"))

			_, reload := f.Update(keyMessage("ctrl+r"))
			f.await(f.messages, reload, f.shows("Reloaded"))
			time.Sleep(10 * time.Millisecond) // for the watch to begin, though an earlier change is noticed too
			must(0, change(path))
			f.await(f.messages, nil, f.shows("data.csv has changed"))
		})
	}
}

func TestALargeFileThatIsRewrittenKeepsItsLastFit(t *testing.T) {
	rows := "x,y\n" + strings.Repeat("1.00000000,2.00000000\n2.00000000,5.00000000\n3.00000000,5.50000000\n", 70_000)
	path := writeFile(t, rows)
	u := open(t, path, "").sees("210,000 rows")
	must(0, os.WriteFile(path, []byte(strings.ReplaceAll(rows, "5.5", "9.5")), 0o600))
	t.Chdir(t.TempDir())
	u.keys("w enter").sees("nothing was written")
	u.keys("]").sees("Ctrl+R", "y ~ x").keys("ctrl+r").sees("Reloaded").keys("]").sees("poly", "210,000 rows")
}

func TestWritingIntoAFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	must(0, os.Mkdir("there", 0o755))
	lesson(t).keys("w").answer("out/").sees("Wrote out/lesson-fit.svg").keys("w").answer("there").sees("Wrote there/lesson-fit.svg").
		keys("w").answer("out/.png").keys("y").sees("Wrote out/lesson-fit.png")
	if files := must(os.ReadDir("there")); len(files) != 3 || files[0].Name() != "lesson-fit-grid.csv" {
		t.Errorf("wrote %v", files)
	}
}

func TestTheSavedFigureShowsTheTarget(t *testing.T) {
	t.Chdir(t.TempDir())
	open(t, "example:calibration", "").keys("y").answer("0.8").keys("w").answer("out").sees("Wrote")
	if svg := string(must(os.ReadFile("out.svg"))); !strings.Contains(svg, "signal = 0.8") {
		t.Error("the figure does not name the target")
	}
}
