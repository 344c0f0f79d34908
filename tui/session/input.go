package session

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

// input is a source of rows that may still be growing. It is safe for concurrent use.
type input struct {
	source   *source.Source
	options  table.Options
	whole    bool          // read to the end at once, rather than as it arrives
	owned    bool          // whether the session must close the source
	excluded dataset.Lines // by the command line, for as long as its line numbers hold

	mutex sync.Mutex
	ended *table.Table               // once there is no more to come
	unfit map[string][]*source.Error // by formula, the lines of a pipe that can be read but not fitted
}

// arrival is the rows of an input so far.
type arrival struct {
	table *table.Table // nil if they make none yet
	size  int64
	live  bool
}

// passedOver is the lines of a pipe that could not be used.
type passedOver struct {
	count int
	last  *source.Error
}

func (in *input) open(ctx context.Context) (a arrival, err error) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	snapshot, size, done := in.source.Snapshot()
	if in.ended != nil {
		return arrival{table: in.ended, size: size}, nil
	}
	if in.whole {
		snapshot, done = in.source, true
	}
	a.size, a.live = size, !done
	a.table, err = table.Open(ctx, snapshot, in.options)
	if done {
		in.ended = a.table
	}
	return a, err
}

// maxUnfit is how many new lines one load may find outside the formula's domain. Each costs another reading.
const maxUnfit = 100

// load reads a table of the input. A pipe cannot be corrected and run again, so its bad lines are passed over. If the
// formula is newly chosen, a line where it has no value, as in log(0), is held against the formula instead.
func (in *input) load(ctx context.Context, t *table.Table, spec dataset.Spec, r dataset.Reading, newFormula bool) (
	*dataset.Data, passedOver, error,
) {
	if in.whole || !in.source.Piped() {
		data, err := dataset.Load(ctx, t, spec, r)
		return data, passedOver{}, err
	}
	known, met := in.unfitLines(spec.Formula)
	for tries := 0; ; tries++ {
		lenient, bad := t.Lenient(known)
		data, err := dataset.Load(ctx, lenient, spec, r)
		lines, last := bad.Seal()
		if err == nil {
			in.mutex.Lock()
			defer in.mutex.Unlock()
			in.unfit[spec.Formula] = known
			return data, passedOver{len(lines), last}, nil
		}
		if errors.Is(err, dataset.ErrNoRows) && last != nil {
			return nil, passedOver{}, source.InFile(t.Name(), last) // which says why there are none
		}
		fault, ok := errors.AsType[*source.Error](err)
		if !ok || !fault.OfOneLine() || slices.Contains(lines, fault.Line) || newFormula && !met[fault.Line] || tries == maxUnfit {
			return nil, passedOver{}, err
		}
		known = append(known, fault)
	}
}

// unfitLines returns the lines that a formula could not fit before, and those that any could not.
func (in *input) unfitLines(formula string) (known []*source.Error, met map[int]bool) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.unfit == nil {
		in.unfit = map[string][]*source.Error{}
	}
	met = map[int]bool{}
	for _, faults := range in.unfit {
		for _, fault := range faults {
			met[fault.Line] = true
		}
	}
	return slices.Clone(in.unfit[formula]), met
}

func (in *input) close() {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	if in.ended != nil {
		_ = in.ended.Close() // it was only read
	}
	if in.owned {
		_ = in.source.Close()
	}
}
