package dataset

import (
	"iter"
	"slices"
	"sync"

	"github.com/credible/credible/regression"
)

// designSums accumulates the sums of products of the design columns and the response.
type designSums struct {
	weights int
	total   *regression.Sums
}

func newDesignSums(weights int) *designSums {
	total, _ := regression.NewSums(weights) // a design always has a valid number of weights
	return &designSums{weights, total}
}

func (s *designSums) summarise(*batch) partial {
	own := newDesignSums(s.weights).total
	return partial{
		add:   func(_ int, part regression.Batch) error { return own.Add(part) },
		merge: func() error { return s.total.Merge(own) },
	}
}

// scratch holds the memory in which Sum lays out rows by column.
var scratch = sync.Pool{New: func() any { return new([][]float64) }}

// Sum returns the sums of rows whose Design has the given number of weights.
func Sum(rows []Row, weights int) (*regression.Sums, error) {
	sums, err := regression.NewSums(weights)
	if err != nil {
		return nil, err
	}
	spare := scratch.Get().(*[][]float64)
	defer scratch.Put(spare)
	*spare = slices.Grow((*spare)[:0], weights+2)
	columns := (*spare)[:weights+2] // and then the response and the errors
	for from, to := range evenParts(len(rows)) {
		for j := range columns {
			columns[j] = slices.Grow(columns[j][:0], to-from)[:to-from]
		}
		part := regression.Batch{Columns: columns[:weights], Y: columns[weights]}
		for i := range to - from {
			r := &rows[from+i]
			for j, x := range r.Design {
				columns[j][i] = x
			}
			part.Y[i], columns[weights+1][i] = r.Y, r.Error
			if r.Error != 1 {
				part.Errors = columns[weights+1]
			}
		}
		if err := sums.Add(part); err != nil {
			return sums, err
		}
	}
	return sums, nil
}

// evenParts splits rows into ranges of equal size: few enough rows to stay in
// cache as design columns, and enough for the engine's fast sums.
func evenParts(rows int) iter.Seq2[int, int] {
	const most = 4096
	return func(yield func(from, to int) bool) {
		parts := (rows + most - 1) / most
		for k := 0; k < parts && yield(k*rows/parts, (k+1)*rows/parts); {
			k++
		}
	}
}
