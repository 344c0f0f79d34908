//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestFiguresGoWhereTheNameLeads(t *testing.T) {
	for name, script := range map[string]string{
		"link":          "echo old > real; ln -s real a.svg; $plot a.svg && test -L a.svg && cat real",
		"dangling link": "mkdir d; ln -s ../real d/b; ln -s d/b a.svg; $plot a.svg && test -L a.svg && cat real",
		"FIFO":          "mkfifo a.svg; cat a.svg & $plot a.svg && wait && test -p a.svg",
		"pipe":          "$plot /dev/stdout | cat",
		"appending":     "echo kept > log; $plot /dev/stdout >> log && grep -q kept log && cat log",
	} {
		o := shell(t, t.TempDir(), "plot='credible plot example:lesson -o'; "+script)
		if o.status != 0 || !strings.Contains(o.stdout, "</svg>") {
			t.Errorf("%s: status %d, %s", name, o.status, o.stderr)
		}
	}
}

func TestAnInterruptedWriteLeavesNothingBehind(t *testing.T) {
	data := write(t, t.TempDir(), "big.csv", "x,y\n"+strings.Repeat("1,2\n2,5\n3,5\n", 1_000_000))
	signal := func(s syscall.Signal) func(session) {
		return func(running session) { must(0, running.Command.Process.Signal(s)) }
	}
	for name, interrupt := range map[string]func(session){
		"q":       func(s session) { s.step("qy") },
		"Ctrl+C":  func(s session) { s.step("\x03\x03") },
		"SIGTERM": signal(syscall.SIGTERM),
		"SIGHUP":  signal(syscall.SIGHUP),
	} {
		command := exec.Command(binary, data)
		command.Dir = t.TempDir()
		temporary := func() []string { return must(filepath.Glob(filepath.Join(command.Dir, ".*"))) }
		s := begin(t, command).step("", "3,000,000 rows").step("a4 9\r", "added").step("w\r")
		for deadline := time.Now().Add(10 * time.Second); len(temporary()) == 0; time.Sleep(time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s: the write was never seen; there are %v", name, must(os.ReadDir(command.Dir)))
			}
		}
		interrupt(s)
		if _, err := s.ends(); err != nil || len(temporary()) > 0 {
			t.Errorf("%s: it ended with %v, and left %v", name, err, temporary())
		}
	}
}
