package parallel

import (
	"context"
	"sync/atomic"
	"time"
)

type sparing struct{}

// Sparing returns a context under which [Each] leaves one core free, and rests between stretches now and then. Otherwise
// the system may keep a key waiting behind the work for tens of milliseconds, above all in a virtual machine.
func Sparing(ctx context.Context) context.Context {
	return context.WithValue(ctx, sparing{}, &breather{began: time.Now()})
}

type breather struct {
	began  time.Time
	rested atomic.Int64 // when, as a duration since then
}

func (b *breather) breathe() {
	const work, rest = 2 * time.Millisecond, 50 * time.Microsecond
	if time.Since(b.began)-time.Duration(b.rested.Load()) > work {
		time.Sleep(rest)
		b.rested.Store(int64(time.Since(b.began)))
	}
}
