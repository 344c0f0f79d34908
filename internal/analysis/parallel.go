package analysis

import (
	"context"
	"fmt"
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inParallel calls work on short stretches of 0..n from all cores. A panic
// comes back as an error, so that a dashboard can restore the terminal.
func inParallel(ctx context.Context, n int, work func(from, to int) error) error {
	const stretch = 128
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for from := 0; from < n && running.Err() == nil; from += stretch {
		group.Go(func() (err error) {
			defer func() {
				if r := recover(); r != nil {
					err = fmt.Errorf("internal error: %v", r)
				}
			}()
			return work(from, min(from+stretch, n))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}
