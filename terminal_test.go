//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/credible/credible/internal/tools/ptytest"
)

const (
	leaveScreen = "\x1b[?1049l"
	showCursor  = "\x1b[?25h"
	mouseOn     = "\x1b[?1002h"
	mouseOff    = "\x1b[?1002l"

	whiteReply      = "\x1b]11;rgb:ffff/ffff/ffff\x1b\\"
	lightLatentBand = "48;2;156;194;242"
)

// session is the program in a terminal that never answers.
type session struct {
	testing.TB
	*ptytest.Terminal
}

func begin(t testing.TB, command *exec.Cmd) session {
	s := session{t, must(ptytest.Start(command, 100, 30))}
	t.Cleanup(func() { _ = command.Process.Kill() })
	return s
}

// step types keys and waits for each text in turn.
func (s session) step(keys string, texts ...string) session {
	s.Helper()
	must(0, s.Type(keys))
	for _, text := range texts {
		if _, err := s.Await(text); err != nil {
			s.Fatal(err)
		}
	}
	return s
}

// ends waits for the end, checks that the terminal was restored, and returns what was printed after that.
func (s session) ends() (printed string, err error) {
	s.Helper()
	err = s.Wait()
	output := s.Written()
	for _, pair := range [][2]string{{"\x1b[?1049h", leaveScreen}, {"\x1b[?25l", showCursor}, {mouseOn, mouseOff}} {
		if strings.LastIndex(output, pair[0]) > strings.LastIndex(output, pair[1]) {
			s.Errorf("%q was never undone", pair[0])
		}
	}
	return strings.TrimSpace(output[max(strings.LastIndex(output, "credible"), 0):]), err
}

func TestDashboardInASilentTerminal(t *testing.T) {
	s := begin(t, exec.Command(binary))
	s.step("\x1b[D", "1.5") // typed before the first frame, where a blocking query would swallow it
	if output := s.Written(); strings.Contains(output, "\x1b[6n") {
		t.Error("the program asked for the cursor's position, as a blocking query does")
	}
	if printed, err := s.step("rq").ends(); err != nil || printed != "credible example:lesson 'y ~ x' --prior-scale 1.5 --repeat 2" {
		t.Errorf("it ended with %q, %v", printed, err)
	}
}

func TestMouseAndBackgroundReplyInATerminal(t *testing.T) {
	s := begin(t, exec.Command(binary)).step("", "Posterior").step(whiteReply, lightLatentBand)
	s.step("\x1b[<2;20;6M\x1b[<2;20;6m", "new 1 added").step("q", "not saved").step("\x03")
	if _, err := s.ends(); err != nil {
		t.Error(err)
	}
}

func TestBackgroundReplyCutAtEveryByte(t *testing.T) {
	for cut := 1; cut < len(whiteReply); cut++ {
		command, want := exec.Command(binary), "credible example:lesson 'y ~ x'"
		if cut%2 == 0 {
			command.Stdin, want = strings.NewReader(fivePoints), "credible - 'y ~ x'"
		}
		s := begin(t, command).step("", ansi.RequestBackgroundColor).step(whiteReply[:cut])
		time.Sleep(30 * time.Millisecond)
		s.step(whiteReply[cut:], lightLatentBand).step("q")
		if cut%2 == 0 {
			s.step("", "only copy").step("y")
		}
		if printed, err := s.ends(); err != nil || printed != want {
			t.Errorf("cut at %d, it ended with %q, %v", cut, printed, err)
		}
	}
}

func TestEscapeWorksWithoutABackgroundReply(t *testing.T) {
	s := begin(t, exec.Command(binary)).step("", "Posterior").step("f", "Formula").step("\x1b")
	time.Sleep(30 * time.Millisecond)
	if printed, err := s.step("]", "x^2").step("q").ends(); err != nil || !strings.Contains(printed, "poly(x, 2)") {
		t.Errorf("it ended with %q, %v", printed, err)
	}
}

func TestLateBackgroundReplyStaysOutOfTheShell(t *testing.T) {
	for arguments, keys := range map[string]string{"": "q", "example:disk": "\x03"} {
		s := begin(t, exec.Command("sh", "-c", "credible "+arguments+`; echo ended; read line; echo "read <$line>"`))
		s.step("", ansi.RequestBackgroundColor).step(keys)
		time.Sleep(200 * time.Millisecond)
		s.step(whiteReply, "ended").step("next\r", "read <")
		if _, err := s.ends(); err != nil || !strings.Contains(s.Written(), "read <next>") || strings.Contains(s.Written(), "rgb:") {
			t.Errorf("credible %s: %v; the output ends %q", arguments, err, s.Written()[len(s.Written())-100:])
		}
	}
}

func TestColourFollowsTheTerminal(t *testing.T) {
	colour := regexp.MustCompile(`\x1b\[(\d+;)*[349][0-7](;\d+)*m`)
	for environment, want := range map[string]bool{
		"TERM=screen": true, "TERM=tmux": true, "TERM=rxvt": true, "TERM=rxvt-unicode": true, "TERM=putty": true,
		"TERM=vt100": false, "TERM=xterm-mono": false, "TERM=screen NO_COLOR=1": false,
	} {
		command := exec.Command(binary, "--theme", "dark")
		command.Env = append(strings.Fields(environment), "COLORTERM=")
		s := begin(t, command).step("", "quit").step("q")
		if _, err := s.ends(); err != nil || colour.MatchString(s.Written()) != want {
			t.Errorf("%s: %v; want colour: %v", environment, err, want)
		}
	}
}

func TestSignalsRestoreTheTerminal(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		s := begin(t, exec.Command(binary)).step("", "Posterior")
		must(0, s.Command.Process.Signal(signal))
		if _, err := s.ends(); err != nil {
			t.Errorf("%v: %v", signal, err)
		}
	}
}

func TestSuspendAndResume(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("this needs bash")
	}
	s := begin(t, exec.Command("bash", "--norc", "-i"))
	s.step("credible\r", "Posterior").step("\x1a", leaveScreen, "Stopped").step("fg\r", mouseOn).step("r", "measured")
	s.step("q", "--repeat 2").step("exit\r")
	if _, err := s.ends(); err != nil {
		t.Error(err)
	}
}

func TestLivePipeLeavesNothingBehind(t *testing.T) {
	temporary, command := t.TempDir(), exec.Command(binary)
	command.Env = []string{"TMPDIR=" + temporary}
	feed := must(command.StdinPipe())
	s := begin(t, command).step("", "Waiting for rows")
	must(io.WriteString(feed, fivePoints))
	s.step("", "5 rows", "live").step("\x1b[B", "known")
	must(io.WriteString(feed, strings.Repeat("6.0000000,9.0000000\n", 300_000))) // enough to be spooled
	must(0, feed.Close())
	s.step("", "300,005 rows").step("]", "x^2")
	if left := must(os.ReadDir(temporary)); len(left) > 0 {
		t.Errorf("the spool is visible: %v", left)
	}
	s.step("q", "only copy")
	if printed, err := s.step("y").ends(); err != nil || !strings.HasPrefix(printed, "credible - 'y ~ poly(x, 2)' --noise") {
		t.Errorf("it ended with %q, %v", printed, err)
	}
}

func TestBadDataEndsWithAnError(t *testing.T) {
	s := begin(t, exec.Command(binary, write(t, t.TempDir(), "bad.csv", fivePoints+"6,oops\n")))
	if printed, err := s.ends(); err == nil || !strings.Contains(s.Written(), `line 7, column "y"`) {
		t.Errorf("it ended with %q, %v", printed, err)
	}
}

func TestPrintedCommandAndSavedDataReproduceTheScreen(t *testing.T) {
	command := exec.Command(binary, "example:calibration")
	command.Dir = t.TempDir()
	s := begin(t, command).step("", "Posterior").step("\x1b[D", "say").step("j ", "excluded").step("a12 2.2 0.05\r", "added")
	s.step("w\r", "Wrote").step("f", "Formula").step("\r", "weights")
	screen := s.Written()
	printed, _ := s.step("q").ends()

	again := shell(t, command.Dir, strings.Replace(printed, "credible", "credible fit", 1)+" --format json")
	saved := outcome{stdout: string(must(os.ReadFile(filepath.Join(command.Dir, "calibration-fit.json"))))}
	for _, path := range []string{"weights.0.mean", "weights.1.sd", "log_evidence", "rows"} {
		again.expect(t, 0, map[string]any{path: saved.at(t, path)})
	}
	shown := fmt.Sprintf("%.4g ± %.4g", again.at(t, "weights.1.mean"), again.at(t, "weights.1.sd"))
	if !strings.Contains(screen, shown) {
		t.Errorf("%s gives %s, which was never on the screen", printed, shown)
	}
}

// BenchmarkFirstFrame times the start of the process to the end of its first frame.
func BenchmarkFirstFrame(b *testing.B) {
	var total float64
	for b.Loop() {
		s := begin(b, exec.Command(binary))
		total += must(s.Await("quit")).Sub(s.Started).Seconds()
		must(s.step("q").ends())
	}
	b.ReportMetric(1000*total/float64(b.N), "ms/frame")
}
