package dataset

import "sync"

// arena is memory for the rows of one small group, which the next group uses again. Fresh memory is
// far from the processor, and costs a third of a load. The zero value allocates, and is safe for concurrent use.
type arena struct {
	floats stock[float64]
	ints   stock[int]
	runs   stock[run]
	rows   stock[Row]
}

var arenas = sync.Pool{New: func() any {
	const rows = 1024
	a := new(arena)
	a.floats.items, a.ints.items = make([]float64, 32*rows), make([]int, 2*rows)
	a.runs.items, a.rows.items = make([]run, rows/4), make([]Row, rows)
	return a
}}

// recycle ends the life of all that was taken from the arena.
func (a *arena) recycle() {
	a.floats.reset()
	a.ints.reset()
	a.runs.reset()
	a.rows.reset()
	arenas.Put(a)
}

type stock[T any] struct {
	items []T
	used  int
}

// take returns n zeros, which are allocated if the stock has too few.
func (s *stock[T]) take(n int) []T {
	if s.used+n >= len(s.items) {
		return make([]T, n)
	}
	s.used += n
	return s.items[s.used-n : s.used : s.used]
}

func (s *stock[T]) reset() {
	clear(s.items[:s.used])
	s.used = 0
}

// columns returns columns of zeros that lie side by side.
func (a *arena) columns(count, rows int) [][]float64 {
	columns, values := make([][]float64, count, count+2), a.floats.take(count*rows) // a pass may add two
	for j := range columns {
		columns[j] = values[j*rows:][:rows:rows]
	}
	return columns
}
