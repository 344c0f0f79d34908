// Package parallel spreads numbered pieces of work over all cores.
package parallel

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Cheap is a stretch for Each: how many quick items a core takes at a time.
const Cheap = 128

// busy counts the calls of work that [InOrder] has under way. Loops within them start no goroutines while no core is free.
var busy atomic.Int32

// Each calls work for 0..n−1 from all cores, which take a stretch of items at a
// time. A panic comes back as an error, so that a dashboard can restore the terminal.
func Each(ctx context.Context, n, stretch int, work func(i int) error) error {
	var next atomic.Int64
	spares, _ := ctx.Value(sparing{}).(*breather)
	take := func(running context.Context) (err error) {
		defer Recover(&err)
		for err == nil && running.Err() == nil {
			to := int(next.Add(int64(stretch)))
			if to-stretch >= n {
				break
			}
			for i := to - stretch; i < min(to, n) && err == nil && running.Err() == nil; i++ {
				err = work(i)
			}
			if spares != nil {
				spares.breathe()
			}
		}
		return err
	}
	cores := runtime.GOMAXPROCS(0)
	if spares != nil {
		cores--
	}
	if n <= stretch || cores <= 1 || int(busy.Load()) >= cores { // another goroutine would only add its cost
		return cmp.Or(take(ctx), ctx.Err())
	}
	group, running := errgroup.WithContext(ctx)
	for range min(cores, (n+stretch-1)/stretch) {
		group.Go(func() error { return take(running) })
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

type outcome[T any] struct {
	result T
	err    error
}

// InOrder calls work for 0..n−1 from all cores, and emit on the results in order, while later ones are worked on.
// It holds only a few results at a time, and returns the first error in order. No call of work outlasts it.
func InOrder[T any](ctx context.Context, n int, work func(i int) (T, error), emit func(T) error) error {
	attempt := func(i int) (out outcome[T]) {
		defer Recover(&out.err)
		out.result, out.err = work(i)
		return out
	}
	finish := func(out outcome[T]) error {
		if err := cmp.Or(out.err, ctx.Err()); err != nil {
			return err
		}
		return emit(out.result)
	}
	if n == 1 {
		return finish(attempt(0))
	}
	slots := make([]chan outcome[T], min(n, 4*runtime.GOMAXPROCS(0))) // item i comes back in slot i % len(slots)
	items := make(chan int, len(slots))
	for i := range slots {
		slots[i] = make(chan outcome[T], 1)
		items <- i
	}
	var workers sync.WaitGroup
	var ended atomic.Bool
	defer func() {
		ended.Store(true)
		close(items)
		workers.Wait()
	}()
	for range min(n, runtime.GOMAXPROCS(0)) {
		workers.Go(func() {
			for i := range items {
				if !ended.Load() {
					busy.Add(1)
					slots[i%len(slots)] <- attempt(i)
					busy.Add(-1)
				}
			}
		})
	}
	for i := range n {
		out := <-slots[i%len(slots)]
		if i+len(slots) < n {
			items <- i + len(slots)
		}
		if err := finish(out); err != nil {
			return err
		}
	}
	return nil
}

// Recover, when deferred, turns a panic into *err.
func Recover(err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("internal error: %v", r)
	}
}
