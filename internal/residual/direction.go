package residual

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"sync"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/parallel"
)

// direction is a number that the residuals may change along: a variable, or fittedValue.
type direction int

const fittedValue direction = -1

// numericInputs returns the inputs that are numbers or dates.
func numericInputs(d *dataset.Data) (inputs []direction) {
	for _, v := range d.Inputs {
		if input := &d.Variables[v]; input.Kind != formula.Category && input.Max > input.Min {
			inputs = append(inputs, direction(v))
		}
	}
	return inputs
}

func (x direction) name(d *dataset.Data) string {
	if x == fittedValue {
		return "the fitted " + d.Design.Response()
	}
	return d.Variables[x].Name
}

// gather returns the values of each direction in turn at the rows of a fit, in the memory of spare, which may be nil.
func gather(l *leastSquares, spare []float64, directions ...direction) []float64 {
	n := len(l.rows)
	values := resized(spare, n*len(directions))
	const cached = 64 // rows, which stay in the nearest cache while each direction takes its share
	for from := 0; from < n; from += cached {
		rows := l.rows[from:min(from+cached, n)]
		for k, x := range directions {
			part := values[k*n+from:][:len(rows)]
			if x == fittedValue {
				copy(part, l.fitted[from:])
				continue
			}
			for i := range rows {
				part[i] = rows[i].Point[x]
			}
		}
	}
	return values
}

// order returns the positions of a fit's rows along the direction.
func (x direction) order(l *leastSquares) []int {
	values, order := gather(l, nil, x), make([]int, len(l.rows))
	for i := range order {
		order[i] = i
	}
	// Ties are broken by the bits of the response, which say nothing of its size or of the order of the rows.
	slices.SortFunc(order, func(a, b int) int {
		if values[a] != values[b] {
			return cmp.Compare(values[a], values[b])
		}
		return cmp.Compare(scramble(l.rows[a].Y), scramble(l.rows[b].Y))
	})
	return order
}

// scramble hashes a number.
func scramble(x float64) uint64 {
	return bits.ReverseBytes64(math.Float64bits(x)*0x9e3779b97f4a7c15) * 0x9e3779b97f4a7c15
}

// scratch is memory that one test borrows, so that many small fits make little garbage.
type scratch struct {
	values, residuals []float64
	columns           [][]float64
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

func borrow() *scratch { return scratches.Get().(*scratch) }

func (s *scratch) release() { scratches.Put(s) }

func resized(spare []float64, n int) []float64 { return slices.Grow(spare[:0], n)[:n] }

// alongEach returns the result of a test along each direction. It uses every core if there are many.
func alongEach[T any](l *leastSquares, directions []direction, test func(values []float64, s *scratch) T) []T {
	const together = 8 // directions, since neighbours in a row's memory are read as cheaply as one
	n, results := len(l.rows), make([]T, len(directions))
	testFrom := func(first int) {
		s := borrow()
		defer s.release()
		some := directions[first:min(first+together, len(directions))]
		s.values = gather(l, s.values, some...)
		for k := range some {
			results[first+k] = test(s.values[k*n:][:n], s)
		}
	}
	if len(directions) <= together {
		testFrom(0)
		return results
	}
	err := parallel.Each(context.Background(), (len(directions)+together-1)/together, 1, func(i int) error {
		testFrom(i * together)
		return nil
	})
	if err != nil {
		panic(err) // as the test did
	}
	return results
}
