package dataset

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/kernel"
)

const (
	extremeRows = 2048 // each stretch of this many rows nominates its least and greatest response
	maxOutliers = 20   // extremes of the response kept on each side
)

// ranges accumulates the rows that hold the least and greatest values of each number and date.
type ranges struct {
	variables []formula.Variable
	extremes  map[side][]Row // the most extreme first

	mu     sync.Mutex
	limits map[side]float64 // what a value times its side's sign must be under to be kept, once the side is full
}

func newRanges(variables []formula.Variable) *ranges {
	return &ranges{variables: variables, extremes: map[side][]Row{}, limits: map[side]float64{}}
}

type side struct {
	variable int
	sign     float64 // +1 for the least values, −1 for the greatest
}

func (r *ranges) summarise(b *batch) partial {
	nominees := map[side][]Row{}
	r.mu.Lock()
	limits := maps.Clone(r.limits)
	r.mu.Unlock()
	nominate := func(s side, from int, extreme float64) { // most stretches have no row to find and copy
		if limit, full := limits[s]; !full || s.sign*extreme < limit {
			nominees[s] = append(nominees[s], b.copyRow(from+slices.Index(b.values[s.variable][from:], extreme)))
		}
	}
	for v, variable := range r.variables {
		stretch := len(b.lines)
		if variable.Response {
			stretch = extremeRows
		}
		for from := 0; from < len(b.lines) && variable.Kind != formula.Category; from += stretch {
			least, greatest := kernel.Extremes(b.values[v][from:min(from+stretch, len(b.lines))])
			nominate(side{v, 1}, from, least)
			nominate(side{v, -1}, from, greatest)
		}
	}
	return partial{merge: func() error {
		for s, rows := range nominees {
			r.keep(s, rows)
		}
		return nil
	}}
}

// keep adds later rows to one side, and drops all but the most extreme. A tie goes to the earlier row.
func (r *ranges) keep(s side, rows []Row) {
	most := 1
	if r.variables[s.variable].Response {
		most = maxOutliers
	}
	rows = append(r.extremes[s], rows...)
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(s.sign*a.Point[s.variable], s.sign*b.Point[s.variable]) })
	r.extremes[s] = rows[:min(len(rows), most)]
	if len(rows) >= most {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.limits[s] = s.sign * rows[most-1].Point[s.variable]
	}
}

// rowsOutside returns the extreme rows that a sample lacks. Both are in file order.
func (r *ranges) rowsOutside(sample []Row) (rows []Row) {
	for _, kept := range r.extremes {
		for _, row := range kept {
			if _, sampled := slices.BinarySearchFunc(sample, row, byLine); !sampled {
				row.Extreme = true
				rows = append(rows, row)
			}
		}
	}
	slices.SortFunc(rows, byLine)
	return slices.CompactFunc(rows, func(a, b Row) bool { return a.Line == b.Line })
}

func byLine(a, b Row) int { return cmp.Compare(a.Line, b.Line) }
