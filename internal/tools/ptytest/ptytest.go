//go:build unix

// Package ptytest runs a program in a real pseudo-terminal that answers no
// queries, for tests and benchmarks.
package ptytest

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// patience is how long anything may take before it counts as stuck.
const patience = 60 * time.Second

// Terminal is a running program and all that it has written. It is for use by one goroutine.
type Terminal struct {
	Command *exec.Cmd
	Started time.Time
	master  *os.File

	chunks   chan chunk // closed when the output ends
	output   []byte
	consumed int       // how much of the output Await has passed
	last     time.Time // when the latest of the output came
}

type chunk struct {
	bytes []byte
	came  time.Time
}

// Start runs a command in a colour terminal. If the command has its own
// standard input, the terminal is still its controlling one.
func Start(command *exec.Cmd, columns, rows int) (*Terminal, error) {
	colour := []string{"TERM=xterm-256color", "COLORTERM=truecolor", "LC_ALL=C.UTF-8", "CI=", "NO_COLOR="}
	command.Env = slices.Concat(os.Environ(), colour, command.Env)
	size := &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)}
	started := time.Now()
	master, err := pty.StartWithAttrs(command, size, &syscall.SysProcAttr{Setsid: true, Setctty: true, Ctty: 1})
	if err != nil {
		return nil, err
	}
	t := &Terminal{Command: command, Started: started, master: master, chunks: make(chan chunk, 1<<16)}
	go t.read()
	return t, nil
}

func (t *Terminal) read() {
	defer close(t.chunks)
	buffer := make([]byte, 1<<16)
	for {
		n, err := t.master.Read(buffer)
		if err != nil {
			return
		}
		t.chunks <- chunk{bytes.Clone(buffer[:n]), time.Now()}
	}
}

// receive takes in the next chunk of output. It returns false if the output ends or the time is up first.
func (t *Terminal) receive(timeout <-chan time.Time) bool {
	select {
	case c, open := <-t.chunks:
		if open {
			t.output = append(t.output, c.bytes...)
			t.last = c.came
		}
		return open
	case <-timeout:
		return false
	}
}

// Type sends keys.
func (t *Terminal) Type(keys string) error {
	_, err := t.master.WriteString(keys)
	return err
}

// Resize changes the size of the window.
func (t *Terminal) Resize(columns, rows int) error {
	return pty.Setsize(t.master, &pty.Winsize{Cols: uint16(columns), Rows: uint16(rows)})
}

// Written returns all that has been written.
func (t *Terminal) Written() string {
	for range len(t.chunks) {
		t.receive(nil)
	}
	return string(t.output)
}

// Passed returns the output up to the end of what was last awaited.
func (t *Terminal) Passed() string { return string(t.output[:t.consumed]) }

// Await waits for text after what was last awaited, and returns when it came.
func (t *Terminal) Await(text string) (time.Time, error) {
	timeout := time.After(patience)
	for {
		if at := bytes.Index(t.output[t.consumed:], []byte(text)); at >= 0 {
			t.consumed += at + len(text)
			return t.last, nil
		}
		if !t.receive(timeout) {
			return t.last, fmt.Errorf("%q never came; the output ends %q", text, t.output[max(0, len(t.output)-600):])
		}
	}
}

// Settle waits until nothing has been written for a while, and returns when the last output came.
// Await then looks only at later output.
func (t *Terminal) Settle(quiet time.Duration) time.Time {
	deadline := time.Now().Add(patience)
	for more := true; more || len(t.chunks) > 0; {
		more = t.receive(time.After(quiet)) && time.Now().Before(deadline)
	}
	t.consumed = len(t.output)
	return t.last
}

// Wait waits for the program to end, killing it if it is stuck, and returns its error.
func (t *Terminal) Wait() error {
	stuck := time.AfterFunc(patience, func() { _ = t.Command.Process.Kill() }) // Wait then reports it
	defer stuck.Stop()
	err := t.Command.Wait()
	for t.receive(nil) { // to the end of the output
	}
	_ = t.master.Close() // nothing is left to write
	return err
}
