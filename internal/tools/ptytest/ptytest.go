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
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// patience is how long anything may take before it counts as stuck.
const patience = 60 * time.Second

// Terminal is a running program and all that it has written.
type Terminal struct {
	Command *exec.Cmd
	Started time.Time
	master  *os.File

	mutex    sync.Mutex
	output   []byte
	consumed int
	last     time.Time // of the latest output
	changed  chan struct{}
	ended    chan struct{}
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
	t := &Terminal{Command: command, Started: started, master: master, changed: make(chan struct{}, 1), ended: make(chan struct{})}
	go t.read()
	return t, nil
}

func (t *Terminal) read() {
	defer close(t.ended)
	buffer := make([]byte, 1<<16)
	for {
		n, err := t.master.Read(buffer)
		t.mutex.Lock()
		t.output, t.last = append(t.output, buffer[:n]...), time.Now()
		t.mutex.Unlock()
		select {
		case t.changed <- struct{}{}:
		default:
		}
		if err != nil {
			return
		}
	}
}

// Type sends keys.
func (t *Terminal) Type(keys string) error {
	_, err := t.master.WriteString(keys)
	return err
}

// Written returns all that has been written.
func (t *Terminal) Written() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return string(t.output)
}

// Await waits for text after what was last awaited, and returns when it came.
func (t *Terminal) Await(text string) (time.Time, error) {
	timeout := time.After(patience)
	for ended := false; ; {
		t.mutex.Lock()
		at, when := bytes.Index(t.output[t.consumed:], []byte(text)), t.last
		if at >= 0 {
			t.consumed += at + len(text)
		}
		t.mutex.Unlock()
		if at >= 0 {
			return when, nil
		}
		if ended {
			output := t.Written()
			return when, fmt.Errorf("%q never came; the output ends %q", text, output[max(0, len(output)-600):])
		}
		select {
		case <-t.changed:
		case <-t.ended:
			ended = true
		case <-timeout:
			ended = true
		}
	}
}

// Settle waits until nothing has been written for a while, forgets that output
// for the purposes of Await, and returns when the last of it came.
func (t *Terminal) Settle(quiet time.Duration) time.Time {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		select {
		case <-t.changed:
			continue
		case <-time.After(quiet):
		}
		break
	}
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.consumed = len(t.output)
	return t.last
}

// Wait waits for the program to end, killing it if it is stuck, and returns its error.
func (t *Terminal) Wait() error {
	stuck := time.AfterFunc(patience, func() { _ = t.Command.Process.Kill() }) // Wait then reports it
	defer stuck.Stop()
	err := t.Command.Wait()
	<-t.ended
	_ = t.master.Close() // nothing is left to write
	return err
}
