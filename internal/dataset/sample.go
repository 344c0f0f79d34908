package dataset

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"

	"github.com/credible/credible/internal/formula"
)

const (
	runLines    = 8    // consecutive lines sampled together, so that autocorrelation shows
	extremeRows = 2048 // each stretch of this many rows nominates its least and greatest response
	maxOutliers = 20   // extremes of the response kept on each side
)

// sample keeps the runs of lines with the lowest hashes, up to MaxRows rows, and
// the extremes of each variable. Which runs those are depends only on the lines.
type sample struct {
	variables []formula.Variable
	threshold atomic.Uint64 // runs that hash higher cannot be in the sample; it only falls
	runs      []run
	rows      int
	extremes  map[side][]extreme
}

// run is up to runLines rows, packed, since most runs are dropped again.
type run struct {
	hash   uint64
	count  int
	lines  [runLines]int
	values []float64 // each row's point, and then its error
}

func newRun(hash uint64, b rowCopier, from, to int) run {
	r := run{hash: hash, count: to - from, values: make([]float64, (to-from)*(b.variables+1))}
	copy(r.lines[:], b.Lines[from:to])
	for i := range r.count {
		row := r.values[i*(b.variables+1):]
		for v, values := range b.Values[:b.variables] {
			row[v] = values[from+i]
		}
		if row[b.variables] = 1; b.errors != nil {
			row[b.variables] = b.errors[from+i]
		}
	}
	return r
}

// row returns a row that shares the run's memory.
func (r *run) row(i int) Row {
	width := len(r.values) / r.count
	values := r.values[i*width:][:width]
	return Row{Line: r.lines[i], Point: values[: width-1 : width-1], Error: values[width-1]}
}

type side struct {
	variable int
	sign     float64 // +1 for the least values, −1 for the greatest
}

type extreme struct {
	side
	row Row
}

func (e extreme) rank() float64 { return e.sign * e.row.Point[e.variable] }

func newSample(variables []formula.Variable) *sample {
	s := &sample{variables: variables, extremes: map[side][]extreme{}}
	s.threshold.Store(math.MaxUint64)
	return s
}

// hashRun spreads consecutive runs evenly, by Fibonacci hashing and then a mix
// that keeps the sample from locking on to a period in the data.
func hashRun(run int) uint64 {
	h := uint64(run+1) * 0x9e3779b97f4a7c15
	return (h ^ h>>31) * 0xbf58476d1ce4e5b9
}

// candidates copies the rows of a batch that might be kept. Workers call it side by side.
func (s *sample) candidates(b rowCopier) (runs []run, extremes []extreme) {
	threshold, lines := s.threshold.Load(), b.Lines
	for from := 0; from < len(lines); {
		number := lines[from] / runLines
		to := min(from+runLines-lines[from]%runLines, len(lines))
		for lines[to-1]/runLines != number {
			to--
		}
		if hash := hashRun(number); hash <= threshold {
			runs = append(runs, newRun(hash, b, from, to))
		}
		from = to
	}
	for v, variable := range s.variables {
		stretch := len(lines)
		if variable.Response {
			stretch = extremeRows
		}
		for from := 0; from < len(lines) && variable.Kind != formula.Category; from += stretch {
			least, greatest := extremeRowsOf(b.Values[v][from:min(from+stretch, len(lines))])
			extremes = append(extremes, extreme{side{v, 1}, b.row(from + least)}, extreme{side{v, -1}, b.row(from + greatest)})
		}
	}
	return runs, extremes
}

func extremeRowsOf(values []float64) (least, greatest int) {
	lo, hi := values[0], values[0]
	for i, x := range values {
		if x < lo {
			lo, least = x, i
		} else if x > hi {
			hi, greatest = x, i
		}
	}
	return least, greatest
}

func (s *sample) add(runs []run, extremes []extreme) {
	for _, r := range runs {
		s.runs, s.rows = append(s.runs, r), s.rows+r.count
	}
	if s.rows > MaxRows*3/2 {
		s.trim()
	}
	for _, e := range extremes {
		most, kept := 1, s.extremes[e.side]
		if s.variables[e.variable].Response {
			most = maxOutliers
		}
		at := len(kept)
		for at > 0 && e.rank() < kept[at-1].rank() {
			at--
		}
		if at < most {
			s.extremes[e.side] = slices.Insert(kept[:min(len(kept), most-1)], at, e)
		}
	}
}

// trim drops the runs with the highest hashes until the rest fit. A run that was
// split between batches is dropped whole.
func (s *sample) trim() {
	slices.SortFunc(s.runs, func(a, b run) int { return cmp.Compare(a.hash, b.hash) })
	for len(s.runs) > 0 {
		last := s.runs[len(s.runs)-1]
		if s.rows <= MaxRows && last.hash <= s.threshold.Load() {
			return
		}
		s.threshold.Store(min(s.threshold.Load(), last.hash-1))
		s.runs, s.rows = s.runs[:len(s.runs)-1], s.rows-last.count
	}
}

// result returns the fair rows in file order, and then the extremes not among them.
func (s *sample) result() (rows []Row, fair int) {
	s.trim()
	slices.SortFunc(s.runs, func(a, b run) int { return a.lines[0] - b.lines[0] })
	rows = make([]Row, 0, s.rows+2*(maxOutliers+len(s.variables)))
	for _, r := range s.runs {
		for i := range r.count {
			rows = append(rows, r.row(i))
		}
	}
	var extremes []Row
	for _, kept := range s.extremes {
		for _, e := range kept {
			if _, sampled := slices.BinarySearchFunc(rows, e.row, byLine); !sampled {
				e.row.Extreme = true
				extremes = append(extremes, e.row)
			}
		}
	}
	slices.SortFunc(extremes, byLine)
	return append(rows, slices.CompactFunc(extremes, func(a, b Row) bool { return a.Line == b.Line })...), s.rows
}

func byLine(a, b Row) int { return cmp.Compare(a.Line, b.Line) }
