// Package parallel spreads numbered pieces of work over all cores.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Cheap is a stretch for Each: how many quick items a core takes at a time.
const Cheap = 128

// Each calls work for 0..n−1 from all cores, which take a stretch of items at a
// time. A panic comes back as an error, so that a dashboard can restore the terminal.
func Each(ctx context.Context, n, stretch int, work func(i int) error) error {
	group, running := errgroup.WithContext(ctx)
	var next atomic.Int64
	for range min(runtime.GOMAXPROCS(0), (n+stretch-1)/stretch) {
		group.Go(func() (err error) {
			defer Recover(&err)
			for err == nil && running.Err() == nil {
				to := int(next.Add(int64(stretch)))
				if to-stretch >= n {
					break
				}
				for i := to - stretch; i < min(to, n) && err == nil && running.Err() == nil; i++ {
					err = work(i)
				}
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

// InOrder calls work for 0..n−1 from all cores, and emit on the results in
// order. It holds only a few results at a time.
func InOrder[T any](ctx context.Context, n int, work func(i int) (T, error), emit func(T) error) error {
	results := make([]T, 4*runtime.GOMAXPROCS(0))
	for first := 0; first < n; first += len(results) {
		round := results[:min(len(results), n-first)]
		err := Each(ctx, len(round), 1, func(i int) (err error) {
			round[i], err = work(first + i)
			return err
		})
		for i := 0; i < len(round) && err == nil; i++ {
			err = emit(round[i])
		}
		if err != nil {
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
