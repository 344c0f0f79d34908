package parallel

import (
	"sync"
	"sync/atomic"
)

// Lazy is a value that is computed once, when first asked for. Unlike [sync.OnceValue] it allocates nothing,
// which counts over many small groups. The zero value is ready.
type Lazy[T any] struct {
	done  atomic.Bool
	mutex sync.Mutex
	value T
}

// Get returns the value, calling compute if no call of it has returned yet.
func (l *Lazy[T]) Get(compute func() T) T {
	if !l.done.Load() {
		l.mutex.Lock()
		defer l.mutex.Unlock()
		if !l.done.Load() {
			l.value = compute()
			l.done.Store(true)
		}
	}
	return l.value
}
