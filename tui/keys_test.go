package tui

import (
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/credible/credible/tui/session"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
)

func lesson(t testing.TB) *user { return open(t, "example:lesson", "") }

func TestLessonKeysShowTheExactNumbers(t *testing.T) {
	sd := func(variance float64) string { return fmt.Sprintf("%.4g", math.Sqrt(variance)) }
	u := lesson(t).sees("intercept 0.9231 ± "+sd(4./13), "x 1.778 ± "+sd(4./9), "observation sd "+sd(17./13), "log evidence -5.698")
	u.keys("g").answer("2").sees("latent sd "+sd(244./117), "observation sd "+sd(361./117), "extrapolated")
	u.keys("r").sees("intercept 0.96 ± "+sd(4./25), "only if measured again")
	u.keys("r p").sees("intercept 0 ± 2", "x 0 ± 2")
	u.keys("p left left left left").sees("τ 0.5", "intercept 0.4286 ± "+sd(1./7), "tighter posterior is not a better model")
	u.keys("R 2").sees("13/4", "9/4", "4/13", "12/13", "16/9", "precision 1/τ² 1/4")
	u.keys("shift+right").sees("1/400")
	u.keys("e down enter").sees("correlation -0.726") // −48/√(84·52)
}

func TestAxesHoldStill(t *testing.T) {
	u := lesson(t)
	frame := u.camera().Frame
	if u.keys("left left up up n r , , . t").camera().Frame != frame {
		t.Error("the axes moved with the assumptions")
	}
	if u.keys("R p").camera().Frame == frame {
		t.Error("the axes did not widen for the prior")
	}
	if u.keys("p").camera().Frame != frame {
		t.Error("the axes did not return")
	}
	if u.keys("H H H H H H").camera().Frame.X.Contains(frame.X.Max) || !u.camera().Frame.X.Contains(-6) {
		t.Errorf("the view did not pan to the probe: %v", u.camera().Frame.X)
	}
}

func TestFirstLeftShowsTheAutoPriorAtWork(t *testing.T) {
	u := open(t, synthetic(t, 3000, 1), "")
	slope := u.posterior().Weight(1).Mean()
	if shrunk := u.keys("left").posterior().Weight(1).Mean(); shrunk > 0.95*slope {
		t.Errorf("the slope went only from %v to %v", slope, shrunk)
	}
	u.keys("right right right right").sees("hardly matters")
}

func TestNoiseAndTuning(t *testing.T) {
	plain := must(recipe.New("example:disk"))
	plain.Settings.Series.Plain = true
	u := launch(t, plain, must(recipe.OpenSource(plain.Source, nil))).settle().sees("1.489 learned")
	u.keys("down").sees("σ 1 known").keys("n").sees("1.489 learned").keys("n").sees("1.49 known")
	u.keys("t").sees("only a stated prior scale is tuned")
	u.keys("=").answer("prior=flat, noise=inv-gamma(2, 3), level=0.8").sees("prior flat", "80% bands")
	u.keys("p").sees("without rows a flat prior has no posterior", "45 rows")
	u.keys("left").sees("auto(10)")
	u.keys("=").answer("date=normal(0, 0.001)").sees("own priors 1", "± 0.001")
	u.keys("=").answer("noise=-1").sees("is not a noise")
	lesson(t).keys("t").sees("1.409 tuned", "used twice").keys("left").sees("τ 1 ")
}

func TestFormulaErrorsKeepTheLastFit(t *testing.T) {
	u := lesson(t).keys("f").answer("y ~ x + zz").sees("^^", `unknown column "zz"`, "0.9231")
	u.keys("esc f").answer("y ~ log(x)").sees("line 2", "log(x) has no finite value", "0.9231")
	if got := u.session.Present().Recipe.Spec.Formula; got != "y ~ x" {
		t.Errorf("the state kept the bad formula %q", got)
	}
	u.keys("u").sees("Nothing to undo")
	u.send(keyMessage("]]")).sees("poly(x, 3)").keys("[ [").sees("y ~ x ").keys("[").sees("already a straight line")
}

func TestSeveralInputs(t *testing.T) {
	u := open(t, "example:growth", "").resize(140, 40).sees("● hill", "▲ meadow", "bands for site = hill")
	u.keys("v").answer("river").sees("bands for site = river")
	u.keys("x").sees("points adjusted to days = ", "At site = meadow")
	if got := u.session.Command().String(); got != "credible example:growth 'height ~ days * site' --x site --hold 'site=river'" {
		t.Error(got)
	}
	u.keys("f").answer("height ~ days").sees("At days = ")
}

func TestAdjustedPointsAreComparableWithTheCurve(t *testing.T) {
	// y = a + 10b exactly, so with b held at 2 every point lies on y = a + 20.
	u := open(t, writeFile(t, "a,b,y\n1,1,11\n2,3,32\n3,2,23\n4,5,54\n5,0,5\n"), "y ~ a + b").keys("=").answer("flat 0.1")
	for _, d := range u.fit().Dots {
		if math.Abs(d.Y-(d.X+20)) > 1e-9 {
			t.Errorf("line %d is drawn at %v", d.Row.Line, d.Point)
		}
	}
}

func TestPickerAsksWhenTheFormulaIsNotObvious(t *testing.T) {
	u := open(t, writeFile(t, "a,b,my c\n1,2,3\n2,1,5\n3,5,6\n4,3,9\n5,9,9\n"), "").sees("What do you want to predict?")
	u.keys("down down enter space down space enter").sees("`my c` ~ a + b")
	u.keys("R").sees("Reset to `my c` ~ a + b")
}

func TestSolving(t *testing.T) {
	open(t, "example:disk", "").sees("At date = 2026-04-25 ").keys("l").sees("At date = 2026-04-27 ").
		keys("y").answer("100").sees("used = 100 at date = 2026-05-15", "At date = 2026-05-15")
	open(t, "example:sine", "y ~ poly(x, 2)").keys("y").answer("0").sees("y = 0 at x = ", "1 other crossing")
	open(t, writeFile(t, "x,y\n1,4.1\n2,0.9\n3,0\n4,1.1\n5,3.9\n"), "y ~ poly(x, 2)").keys("y").answer("-5").
		sees("never reaches y = -5, and neither band does")
}

func TestOpenRangesOfDatesAreGivenToTheDay(t *testing.T) {
	level := writeFile(t, "day,used\n2026-03-01,50\n2026-03-08,51.5\n2026-03-15,49\n2026-03-22,50.5\n2026-03-29,50.4\n")
	u := open(t, level, "").resize(200, 40).keys("y").answer("100").sees(" onwards")
	if strings.Contains(u.session.View.Message.Text, "Z") {
		t.Errorf("an open range has a time of day: %s", u.session.View.Message.Text)
	}
}

func TestReplay(t *testing.T) {
	u := lesson(t).keys(".").sees("0 of 3 rows", "intercept 0 ± 2")
	u.keys(".").sees("intercept -0.4444 ± 1.491") // one row: −4/9 and √(20/9)
	u.keys(". .").sees("intercept 0.9231", "All 3 rows")
	u.keys("=").answer("prior=flat").keys(".").sees("2 of 3 rows").keys(",").sees("where the replay starts")
}

func TestSimulationAndBaseline(t *testing.T) {
	u := lesson(t).keys("m").sees("30,000 readings at x = 0", "exact 1.308 = latent 0.3077 + noise 1")
	variance := must(strconv.ParseFloat(regexp.MustCompile(`variance: simulated (\S+)`).FindStringSubmatch(u.View())[1], 64))
	if math.Abs(variance/(17./13)-1) > 3*math.Sqrt(2./session.SimulatedReadings) {
		t.Errorf("simulated variance %v, want 17/13", variance)
	}
	u.keys("m b r").sees("was 0.9231 ± 0.5547", "latent sd 0.5547 → 0.4")
}

func TestUndoAndRedoCoverEveryChange(t *testing.T) {
	u := lesson(t).resize(120, 40)
	chart := func() string { // what the state decides, without the message or the mark
		u.session.View.Selected = 0
		return strings.Join(strings.Split(u.keys("0").View(), "\n")[:36], "\n")
	}
	var frames []string
	for _, step := range []string{"left", "up", "n", "r", "d", "b", "]", ",", "p", "p", "j space", "a enter", "m", "e down enter", "R"} {
		frames = append(frames, chart())
		u.keys(step)
	}
	last := chart()
	for i := len(frames) - 1; i >= 0; i-- {
		u.keys("u")
		if chart() != frames[i] {
			t.Fatalf("undoing step %d gave\n%s\nwant\n%s", i, chart(), frames[i])
		}
	}
	u.keys(strings.Repeat("U ", len(frames)))
	if chart() != last {
		t.Error("redo did not return to the end")
	}
}

func TestMouse(t *testing.T) {
	press, motion, release := tea.MouseActionPress, tea.MouseActionMotion, tea.MouseActionRelease
	left, right := tea.MouseButtonLeft, tea.MouseButtonRight
	u := lesson(t).resize(160, 50)
	u.point(press, left, 2, -5).point(release, left, 2, -5)
	if math.Abs(u.camera().Probe-2) > 0.06 {
		t.Errorf("the probe is at %v", u.camera().Probe)
	}
	slope := u.posterior().Weight(1).Mean()
	u.point(press, left, 1, 3).point(motion, left, 1, 5)
	if u.posterior().Weight(1).Mean() < slope+0.5 {
		t.Error("the fit did not follow the drag")
	}
	u.point(motion, left, 1, 7).point(release, left, 1, 7)
	if row := u.fit().Data.Rows[2]; row.Point[1] != 1 || math.Abs(row.Y-7) > 0.5 {
		t.Errorf("the point was dropped at %v", row.Point)
	}
	u.keys("u").sees("x 1.778") // the whole drag is one step
	u.point(press, right, -2, 4).sees("4 rows", "Row new 1 added")
	u.point(press, right, 0, 1).sees("3 rows, 1 excluded", "Line 3 excluded")
	width := u.camera().Frame.X.Width()
	u.point(press, tea.MouseButtonWheelUp, 0, 0)
	if u.camera().Frame.X.Width() >= width {
		t.Error("the wheel did not zoom")
	}
	u.send(tea.MouseMsg{X: u.tabs[4].Max.X - 1, Action: press, Button: left}).sees("[5 Data]")
	u.send(tea.MouseMsg{X: 5, Y: 6, Action: press, Button: left}).sees("▸ 4 1 3")
}

func TestDataView(t *testing.T) {
	u := open(t, writeFile(t, "x,y\n1,1.1\n2,1.9\n3,3.1\n4,9\n5,5.1\n6,5.9\n7,7\n"), "").sees("line 5 lies")
	u.keys("5 s").sees("by size of residual", "▸ 5 4 9")
	u.keys("space").sees("excluded", "6 rows, 1 excluded")
	u.keys("space enter").answer("4 4").sees("▸ 5* 4 4")
	u.keys("a").answer("x=8,y=oops").sees(`y needs a number, not "oops"`)
	u.keys("esc a").answer("8, 8").sees("▸ new 1* 8 8")
}

func TestChecksRankModelsAndReturn(t *testing.T) {
	u := open(t, "example:sine", "").keys("[ [ 4").sees("▸ y ~ poly(x, 3)", "bend away")
	u.keys("enter 1").sees("x^3")
}

func TestPriorVerdict(t *testing.T) {
	open(t, "example:calibration", "").keys("3").sees("At 5 ", "▒▒ latent ░░ observation")
	lesson(t).keys("3").sees("The prior matters:", "peak at 1.41")
	open(t, "example:disk", "").keys("3").sees("The prior hardly matters")
}

func TestTour(t *testing.T) {
	u := lesson(t).sees("T tour").keys("T").sees("Tour 1/6")
	u.keys("m").sees("(variance 0.3077) plus its own noise (1), which makes 1.308")
	u.keys("enter r").sees("latent sd 0.5547 → 0.4")
	u.keys("enter p").sees("each weight is 0 ± 2")
	u.keys("enter left left left").sees("Tour 4/6").keys("left").sees("1.778 → 0.6667")
	u.keys("enter e down enter").sees("correlation -0.73")
	u.keys("enter").sees("Tour 6/6", "weekly season").keys("i").sees("where the series says")
	u.keys("enter").sees("That is the tour")
}

func TestWritingNeverLosesAnything(t *testing.T) {
	t.Chdir(t.TempDir())
	const original = "x,y,label\n1,2,=cmd\n2,4.5,b\n3,5,c\n4,9,d\n"
	must(0, os.WriteFile("in-data.csv", []byte(original), 0o644))
	must(0, os.WriteFile("out.json", []byte("mine"), 0o644))
	read := func(name string) string { return string(must(os.ReadFile(name))) }

	u := open(t, "in-data.csv", "").keys("a").answer("5 10")
	if u.keys("q").sees("not saved").keys("n").quitted {
		t.Fatal("it quit with unsaved points")
	}
	u.keys("w").answer("in").sees("is the input")
	u.keys("esc w").answer("out").sees("Replace out.json?").keys("n")
	if read("out.json") != "mine" {
		t.Fatal("it replaced a file without leave")
	}
	u.keys("w").answer("out").keys("y").sees("Wrote out-data.csv, out.svg, out.json, out-grid.csv")
	if got := read("out-data.csv"); got != "x,y,label\n1,2,'=cmd\n2,4.5,b\n3,5,c\n4,9,d\n5,10,\n" || read("in-data.csv") != original {
		t.Errorf("saved %q", got)
	}
	if files := must(filepath.Glob("*")); len(files) != 5 || strings.Count(read("out-grid.csv"), "\n") != 62 {
		t.Errorf("wrote %v", files)
	}
	if !u.keys("q").quitted || u.session.Command().String() != "credible out-data.csv 'y ~ x' --columns number,number,text" {
		t.Errorf("quit %v with %v", u.quitted, u.session.Command())
	}
}

func TestSavedDataKeepAHeaderOfNumbers(t *testing.T) {
	t.Chdir(t.TempDir())
	chosen := must(recipe.New(writeFile(t, "title\n2020,2021\n1,2\n2,5\n3,5\n")))
	chosen.Table.Header = "2"
	u := launch(t, chosen, must(source.File(chosen.Source)))
	u.settle().keys("a").answer("4 9").keys("w").answer("out")
	if got := u.session.Command().String(); got != "credible out-data.csv '`2021` ~ `2020`' --columns number,number" {
		t.Error(got)
	}
}

// await runs commands side by side, as the program does, until a condition holds.
func (u *user) await(messages chan tea.Msg, first tea.Cmd, done func() bool) {
	dispatch := func(cmds ...tea.Cmd) {
		for _, cmd := range cmds {
			if cmd != nil {
				go func() { messages <- cmd() }()
			}
		}
	}
	for dispatch(first); !done(); {
		msg := <-messages
		if batch, ok := msg.(tea.BatchMsg); ok {
			dispatch(batch...)
		} else {
			_, cmd := u.Update(msg)
			dispatch(cmd)
		}
	}
}

func TestLivePipe(t *testing.T) {
	const head, rest = "a,b\n1,2.5\n2,3.8\n3,4.5\n", "4,6.2\n5,8.0\n"
	reader, writer := io.Pipe()
	source := source.Pipe("standard input", reader)
	source.Follow()
	u, messages := launch(t, must(recipe.New("-")), source), make(chan tea.Msg, 64)
	rows := func(n int) func() bool { return func() bool { return u.fit() != nil && u.fit().Data.Count == n } }
	press := func(key string) tea.Cmd { _, cmd := u.Update(keyMessage(key)); return cmd }

	must(io.WriteString(writer, head+"4,6"))
	u.await(messages, u.Init(), rows(3))
	u.sees("live")
	u.await(messages, press("]"), func() bool { return len(u.fit().Data.Weights) == 3 })
	must(io.WriteString(writer, rest[3:]))
	must(0, writer.Close())
	u.await(messages, nil, func() bool { return rows(5)() && !u.session.Status().Live })
	if u.session.View.Message.Text != "" {
		t.Errorf("%q outlasted the rows that it was about", u.session.View.Message.Text)
	}

	file := open(t, writeFile(t, head+rest), "b ~ poly(a, 2)")
	if got, want := u.posterior().Weight(2).Mean(), file.posterior().Weight(2).Mean(); got != want {
		t.Errorf("the pipe ended with %v, and the file with %v", got, want)
	}
}

func TestEscapeStopsALoad(t *testing.T) {
	u := open(t, synthetic(t, 30_000, 3), "y ~ x1")
	u.session.Jobs.Patient = false
	for _, key := range []string{"f", "y ~ spline(x1, 60) + spline(x2, 60)", "enter"} {
		u.Update(keyMessage(key))
	}
	if !u.session.Status().Changing {
		t.Fatal("the load held up the keys")
	}
	u.sees("%").keys("esc").sees("Stopped reading")
	if u.fit().Data.Spec.Formula != "y ~ x1" || u.session.Present().Recipe.Spec.Formula != "y ~ x1" {
		t.Error("the stopped load took effect")
	}
}
