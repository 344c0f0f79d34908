package dataset

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
)

// runLines is how many consecutive lines are sampled together, so that autocorrelation shows.
const runLines = 8

// sample accumulates the runs of lines with the lowest hashes, up to MaxRows rows.
// Which runs those are depends only on the lines.
type sample struct {
	threshold atomic.Uint64 // runs that hash higher cannot be in the sample; it only falls
	runs      []run
	rows      int
}

// run is up to runLines rows, packed, since most runs are dropped again.
type run struct {
	hash   uint64
	count  int
	lines  [runLines]int
	places [runLines]int
	values []float64 // each row's point, and then its error
}

func (b *batch) copyRun(hash uint64, from, to int) run {
	width := len(b.values) + 1
	r := run{hash: hash, count: to - from, values: slices.Repeat([]float64{1}, (to-from)*width)}
	copy(r.lines[:], b.lines[from:to])
	copy(r.places[:], b.places[from:to])
	for i := range r.count {
		for v, values := range b.values {
			r.values[i*width+v] = values[from+i]
		}
		if b.errors != nil {
			r.values[(i+1)*width-1] = b.errors[from+i]
		}
	}
	b.copies = append(b.copies, r.values)
	return r
}

func (b *batch) copyRow(i int) Row {
	only := b.copyRun(0, i, i+1)
	return only.row(0)
}

// row returns a row that shares the run's memory.
func (r *run) row(i int) Row {
	width := len(r.values) / r.count
	values := r.values[i*width:][:width]
	return Row{Line: r.lines[i], Place: r.places[i], Point: values[: width-1 : width-1], Error: values[width-1]}
}

// hashRun spreads consecutive runs evenly, by Fibonacci hashing and then a mix
// that keeps the sample from locking on to a period in the data.
func hashRun(run int) uint64 {
	h := uint64(run+1) * 0x9e3779b97f4a7c15
	return (h ^ h>>31) * 0xbf58476d1ce4e5b9
}

func (s *sample) summarise(b *batch) partial {
	var runs []run
	threshold, lines := s.threshold.Load(), b.places
	for from := 0; from < len(lines); {
		number := lines[from] / runLines
		to := min(from+runLines-lines[from]%runLines, len(lines))
		for lines[to-1]/runLines != number {
			to--
		}
		if hash := hashRun(number); hash <= threshold {
			runs = append(runs, b.copyRun(hash, from, to))
		}
		from = to
	}
	return partial{merge: func() error {
		s.runs = append(s.runs, runs...)
		for i := range runs {
			s.rows += runs[i].count
		}
		if s.rows > MaxRows*3/2 {
			s.trim()
		}
		return nil
	}}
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

// result returns the rows in file order, with room for more.
func (s *sample) result(room int) []Row {
	if s.rows > MaxRows || s.threshold.Load() < math.MaxUint64 {
		s.trim()
	}
	slices.SortFunc(s.runs, func(a, b run) int { return a.lines[0] - b.lines[0] })
	rows := make([]Row, 0, s.rows+room)
	for _, r := range s.runs {
		for i := range r.count {
			rows = append(rows, r.row(i))
		}
	}
	return rows
}
