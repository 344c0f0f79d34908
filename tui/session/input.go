package session

import (
	"context"
	"sync"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

// input is a source of rows that may still be growing. It is safe for concurrent use.
type input struct {
	source  *source.Source
	options table.Options
	whole   bool // read to the end at once, rather than as it arrives

	mutex sync.Mutex
	ended *table.Table // once there is no more to come
}

// arrival is the rows of an input so far.
type arrival struct {
	table *table.Table // nil if they make none yet
	size  int64
	live  bool
}

func (in *input) open(ctx context.Context) (a arrival, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.ended != nil {
		return arrival{table: in.ended}, nil
	}
	source, done := in.source, true
	if !in.whole {
		source, a.size, done = in.source.Snapshot()
	}
	a.live = !done
	a.table, err = table.Open(ctx, source, in.options)
	if done {
		in.ended = a.table
	}
	return a, err
}

func (in *input) close() {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.ended != nil {
		_ = in.ended.Close() // it was only read
	}
}
