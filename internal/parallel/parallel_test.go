package parallel

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

func TestInOrderStopsAtTheFirstErrorInOrder(t *testing.T) {
	var running atomic.Int32
	var emitted []int
	err := InOrder(t.Context(), 100, func(i int) (int, error) {
		running.Add(1)
		defer running.Add(-1)
		if i%10 == 0 {
			time.Sleep(time.Millisecond) // so that later items finish first
		}
		if i >= 30 {
			return 0, fmt.Errorf("item %d", i)
		}
		return i, nil
	}, func(i int) error {
		emitted = append(emitted, i)
		return nil
	})
	if err == nil || err.Error() != "item 30" || len(emitted) != 30 || !slices.IsSorted(emitted) || running.Load() != 0 {
		t.Errorf("emitted %v and returned %v, with %d still running", emitted, err, running.Load())
	}
}

func TestAPanicInANestedLoopIsAnError(t *testing.T) {
	for _, n := range []int{1, 50} {
		err := InOrder(t.Context(), n, func(int) (int, error) {
			return 0, Each(t.Context(), n, 1, func(int) error { panic("broken") })
		}, func(int) error { return errors.New("emitted") })
		if err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("%d items gave %v", n, err)
		}
	}
}
