package tui

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/parallel"
)

// glance is how long an action waits for its work, so that quick work lands in
// the same frame as the key. Slower work lands later.
const glance = 3 * time.Millisecond

// jobs runs background work, and collects the commands that Update must return.
type jobs struct {
	ctx     context.Context
	patient bool // wait for all work, as a single frame must
	outbox  []tea.Cmd
}

// finished is a message that applies the outcome of background work.
type finished func()

func (j *jobs) send(cmd tea.Cmd) { j.outbox = append(j.outbox, cmd) }

func (j *jobs) flush() tea.Cmd {
	cmd := tea.Batch(j.outbox...)
	j.outbox = nil
	return cmd
}

// task is a slot for one piece of work at a time. Its runs are numbered, so the
// outcome of one that was stopped or replaced is dropped.
type task struct {
	number int
	cancel context.CancelFunc
}

func (t *task) running() bool { return t.cancel != nil }

func (t *task) stop() {
	if t.running() {
		t.cancel()
	}
	t.number, t.cancel = t.number+1, nil
}

// start replaces a task's work. Work must touch nothing that Update does; done
// is called from Update, at once if the work ends within the wait.
func start[T any](j *jobs, t *task, wait time.Duration, work func(context.Context) (T, error), done func(T, error)) {
	t.stop()
	ctx, cancel := context.WithCancel(j.ctx)
	number, outcome := t.number, make(chan finished, 1)
	t.cancel = cancel
	go func() {
		var value T
		var err error
		defer func() {
			outcome <- func() {
				if t.number == number {
					t.stop()
					done(value, err)
				}
			}
		}()
		defer parallel.Recover(&err)
		value, err = work(ctx)
	}()
	var impatience <-chan time.Time
	if !j.patient {
		impatience = time.After(wait)
	}
	select {
	case apply := <-outcome:
		apply()
	case <-impatience:
		j.send(func() tea.Msg { return <-outcome })
	}
}

// memo remembers the value for the last key.
type memo[K comparable, V any] struct {
	key   K
	value V
	known bool
}

func (m *memo[K, V]) get(key K, compute func() V) V {
	if !m.known || m.key != key {
		m.key, m.value, m.known = key, compute(), true
	}
	return m.value
}
