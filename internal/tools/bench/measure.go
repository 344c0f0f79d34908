//go:build unix

package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/credible/credible/internal/tools/must"
)

// timing is one run of a process.
type timing struct {
	elapsed time.Duration
	memory  int64 // peak resident bytes
}

func (t timing) String() string { return fmt.Sprintf("%s, %d MB", spell(t.elapsed), t.memory>>20) }

func spell(d time.Duration) string {
	switch ms := d.Seconds() * 1000; {
	case ms < 20:
		return fmt.Sprintf("%.1f ms", ms)
	case ms < 1000:
		return fmt.Sprintf("%.0f ms", ms)
	default:
		return fmt.Sprintf("%.1f s", d.Seconds())
	}
}

func median(runs []timing) timing {
	slices.SortFunc(runs, func(a, b timing) int { return cmp.Compare(a.elapsed, b.elapsed) })
	return runs[len(runs)/2]
}

// head keeps the start of an output. It is small, because the processes that this one measures inherit its peak memory.
type head struct{ kept []byte }

func (h *head) Write(b []byte) (int, error) {
	h.kept = append(h.kept, b[:min(len(b), 128<<10-len(h.kept))]...)
	return len(b), nil
}

// program matches the programs that a script may name, at its start or after a pipe.
var program = regexp.MustCompile(`(^|\| )(credible|python|bench) `)

// run times a shell script in the directory of inputs, and ends it at the limit. A nil output is discarded.
func (b *bench) run(script string, output io.Writer, limit time.Duration) (timing, error) {
	interruptible, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeout(interruptible, limit)
	defer cancel()
	var complaints head
	command := exec.CommandContext(ctx, "sh", "-c", program.ReplaceAllString(script, `${1}exec "$$$2" `))
	command.Dir, command.Stdout, command.Stderr = b.dir, output, &complaints
	// A process group of its own lets the limit end a whole pipeline.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	// These pin old kernels of OpenBLAS on some machines, which would handicap the peers.
	command.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "OPENBLAS_") })
	command.Env = append(command.Env, "credible="+b.credible(), "python="+b.python, "bench="+must.Get(os.Executable()))
	began := time.Now()
	err := command.Run()
	elapsed := time.Since(began)
	must.Do(context.Cause(interruptible))
	if err != nil {
		return timing{}, fmt.Errorf("%s: %w\n%s", script, cmp.Or(ctx.Err(), err), complaints.kept)
	}
	t := timing{elapsed, command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss}
	if runtime.GOOS != "darwin" {
		t.memory *= 1024
	}
	return t, nil
}

// measure alternates Credible and a row's peers, checks that they agree, and returns the median run of each, ours first.
func (b *bench) measure(r row) ([]timing, error) {
	contenders := append([]peer{{"Credible", r.command}}, r.peers...)
	for _, c := range contenders {
		b.inputsOf(c.command)
	}
	runs, outputs := make([][]timing, len(contenders)), make([]head, len(contenders))
	rounds := b.runs
	if r.long && r.agree != nil {
		rounds++
	}
	for round := range rounds {
		for i, c := range contenders {
			var output io.Writer
			if r.agree != nil && round == 0 {
				output = &outputs[i]
			}
			t, err := b.run(c.command, output, b.limit)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], t)
		}
	}
	medians := make([]timing, len(contenders))
	for i, c := range contenders {
		medians[i] = median(runs[i][rounds-b.runs:])
		if i == 0 || r.agree == nil {
			continue
		}
		if err := r.agree(string(outputs[0].kept), string(outputs[i].kept)); err != nil {
			return nil, fmt.Errorf("%s disagrees: %w", c.name, err)
		}
	}
	return medians, nil
}
