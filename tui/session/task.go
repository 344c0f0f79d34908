package session

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/scene"
)

// glance is how long Update waits for a task, so that quick work lands in the same frame as its key.
const glance = 3 * time.Millisecond

// Jobs runs background work, and collects the commands that Update must return.
type Jobs struct {
	Patient  bool          // wait for all work, as a single frame must
	Deriving int           // how many derived values are on their way
	Tick     time.Duration // between redraws while a load runs
	ctx      context.Context
	outbox   []tea.Cmd
}

// Finished is a message that applies the outcome of background work.
type Finished func()

// Send adds a command to those that Flush returns.
func (j *Jobs) Send(cmd tea.Cmd) { j.outbox = append(j.outbox, cmd) }

// Flush returns the commands sent since it was last called.
func (j *Jobs) Flush() tea.Cmd {
	cmd := tea.Batch(j.outbox...)
	j.outbox = nil
	return cmd
}

// Worker is given to the work of a task. It is a view's only way to a posterior, so views cannot compute anywhere else.
type Worker struct{ Context context.Context }

// Scene returns a fit's scene, and through it the result.
func (Worker) Scene(f *Fit) *scene.Scene { return f.scene }

// Read returns a fit's prediction at a place on its axis, and whether it has one.
func (Worker) Read(f *Fit, x float64) (Reading, bool) { return f.readAt(x) }

// awaitPause sleeps for longer than lies between the repeats of a held key, and reports whether the task is still wanted.
func (w Worker) awaitPause() bool {
	time.Sleep(60 * time.Millisecond)
	return w.Context.Err() == nil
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
	t.number++
	t.cancel = nil
}

// start replaces a task's work. Work must touch nothing that Update does; done
// is called from Update, at once if the work ends within the wait.
func start[T any](j *Jobs, t *task, wait time.Duration, work func(Worker) (T, error), done func(T, error)) {
	t.stop()
	ctx, cancel := context.WithCancel(j.ctx)
	number, outcome := t.number, make(chan Finished, 1)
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
		value, err = work(Worker{ctx})
	}()
	var impatience <-chan time.Time
	if !j.Patient {
		impatience = time.After(wait)
	}
	select {
	case apply := <-outcome:
		apply()
	case <-impatience:
		j.Send(func() tea.Msg { return <-outcome })
	}
}

// Derived is a value that a view has worked out in the background. It keeps the last to finish while the next is on its way.
type Derived[K comparable, V any] struct {
	Value V
	Err   error
	key   K
	task  task
}

// Pending reports whether another value is on its way.
func (d *Derived[K, V]) Pending() bool { return d.task.running() }

// Request starts work for a key, which is never the zero one, unless the value is already for that key. Earlier work is
// left to finish first, so that a held key still shows results; ask again after every message.
func (d *Derived[K, V]) Request(j *Jobs, key K, work func(Worker) (V, error)) {
	if d.key != key && !d.task.running() {
		d.key = key
		j.Deriving++
		start(j, &d.task, glance, work, func(value V, err error) {
			d.Value, d.Err = value, err
			j.Deriving--
		})
	}
}
