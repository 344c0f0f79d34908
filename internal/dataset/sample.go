package dataset

import (
	"cmp"
	"math"
	"slices"
	"sync/atomic"
)

// runLines is how many consecutive lines are sampled together, so that autocorrelation shows.
const runLines = 8

// maxSharedValues is the size of a batch whose runs are copied into one allocation, all of which any one of them keeps alive.
const maxSharedValues = 1 << 15

// sample accumulates the runs of lines with the lowest hashes, up to MaxRows rows.
// Which runs those are depends only on the lines.
type sample struct {
	threshold atomic.Uint64 // runs that hash higher cannot be in the sample; it only falls
	runs      []run         // in file order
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

// copyRun copies some rows into values, which has room for just them.
func (b *batch) copyRun(hash uint64, from, to int, values []float64) run {
	width := len(b.values) + 1
	r := run{hash: hash, count: to - from, values: values}
	copy(r.lines[:], b.lines[from:to])
	copy(r.places[:], b.places[from:to])
	for v, column := range b.values {
		for i, x := range column[from:to] {
			values[i*width+v] = x
		}
	}
	for i := range r.count {
		values[(i+1)*width-1] = 1
		if b.errors != nil {
			values[(i+1)*width-1] = b.errors[from+i]
		}
	}
	return r
}

// room returns memory for copies of some rows.
func (b *batch) room(rows int) []float64 {
	values := b.memory.floats.take(rows * (len(b.values) + 1))
	b.copies = append(b.copies, values)
	return values
}

func (b *batch) copyRow(i int) Row {
	only := b.copyRun(0, i, i+1, b.room(1))
	var row [1]Row
	only.unpack(row[:])
	return row[0]
}

// unpack fills in the first of some empty rows, which then share the run's memory.
func (r *run) unpack(rows []Row) {
	width := len(r.values) / r.count
	for i := range r.count {
		row, values := &rows[i], r.values[i*width:][:width]
		row.Line, row.Place = r.lines[i], r.places[i]
		row.Point, row.Error = values[:width-1:width-1], values[width-1]
	}
}

// hashRun spreads consecutive runs evenly, by Fibonacci hashing and then a mix
// that keeps the sample from locking on to a period in the data.
func hashRun(run int) uint64 {
	h := uint64(run+1) * 0x9e3779b97f4a7c15
	return (h ^ h>>31) * 0xbf58476d1ce4e5b9
}

func (s *sample) summarise(b *batch) partial {
	var runs []run
	threshold, lines, width := s.threshold.Load(), b.places, len(b.values)+1
	var room []float64
	if threshold == math.MaxUint64 && len(lines)*width <= maxSharedValues {
		runs, room = b.memory.runs.take(len(lines)/runLines + 2)[:0], b.room(len(lines))
	}
	for from := 0; from < len(lines); {
		number := lines[from] / runLines
		to := min(from+runLines-lines[from]%runLines, len(lines))
		for lines[to-1]/runLines != number {
			to--
		}
		if hash := hashRun(number); hash <= threshold {
			if len(room) == 0 {
				room = b.room(to - from)
			}
			size := (to - from) * width
			runs, room = append(runs, b.copyRun(hash, from, to, room[:size])), room[size:]
		}
		from = to
	}
	return partial{merge: func() error {
		if s.runs == nil {
			s.runs = runs
		} else {
			s.runs = append(s.runs, runs...)
		}
		for i := range runs {
			s.rows += runs[i].count
		}
		if s.rows > MaxRows*5/4 {
			s.trim()
		}
		return nil
	}}
}

// trim drops the runs with the highest hashes until the rest fit. A run that was
// split between batches is dropped whole.
func (s *sample) trim() {
	type size struct {
		hash  uint64
		count int
	}
	sizes := make([]size, len(s.runs)) // which are quicker to sort than the runs
	for i := range s.runs {
		sizes[i] = size{s.runs[i].hash, s.runs[i].count}
	}
	slices.SortFunc(sizes, func(a, b size) int { return cmp.Compare(a.hash, b.hash) })
	threshold := s.threshold.Load()
	for _, last := range slices.Backward(sizes) {
		if s.rows <= MaxRows && last.hash <= threshold {
			break
		}
		threshold = min(threshold, last.hash-1)
		s.rows -= last.count
	}
	s.threshold.Store(threshold)
	s.runs = slices.DeleteFunc(s.runs, func(r run) bool { return r.hash > threshold })
}

// result returns the rows in file order, with room for more.
func (s *sample) result(room int, memory *arena) []Row {
	if s.rows > MaxRows || s.threshold.Load() < math.MaxUint64 {
		s.trim()
	}
	rows := memory.rows.take(s.rows + room)[:s.rows]
	for i, at := 0, 0; i < len(s.runs); i++ {
		s.runs[i].unpack(rows[at:])
		at += s.runs[i].count
	}
	return rows
}
