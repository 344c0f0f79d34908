package dataset

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

// Vague is so wide a prior that it changes nothing. Unlike a flat one, it allows dependent columns.
var Vague = regression.Auto(1e9)

// guide is a rough fit that wild rows do not move.
type guide struct {
	weights []float64 // nil if the rows could not be fitted
	scatter float64
}

// spaced returns up to most of the items, from all along them. Uneven steps keep it from locking on to a period.
func spaced[T any](items []T, most int) []T {
	if len(items) <= most {
		return slices.Clone(items)
	}
	picked, step := make([]T, most), len(items)/most
	for i := range picked {
		picked[i] = items[i*len(items)/most+int(hashRun(i)>>40)%step]
	}
	return picked
}

// newGuide fits up to most of the rows, and again without those far from the fit.
func newGuide(part regression.Batch, most int) (g guide) {
	rows := regression.Batch{Y: spaced(part.Y, most)}
	for _, column := range part.Columns {
		rows.Columns = append(rows.Columns, spaced(column, most))
	}
	if part.Errors != nil {
		rows.Errors = spaced(part.Errors, most)
	}
	for range 4 {
		g.weights = leastSquares(rows)
		if g.weights == nil {
			return guide{}
		}
		residuals := g.residuals(rows, nil)
		centre, scatter := middleAndScatter(residuals, len(residuals))
		size, _ := middleAndScatter(guide{}.residuals(rows, nil), 31)
		g.scatter = max(scatter, 1e-9*math.Abs(size)) // the rounding of an exact fit is no scatter
		far := make([]bool, len(residuals))
		for i, r := range residuals {
			far[i] = math.Abs(r-centre) > 5*g.scatter
		}
		if !slices.Contains(far, true) {
			break
		}
		rows.Y = without(rows.Y, far)
		rows.Errors = without(rows.Errors, far)
		for j, column := range rows.Columns {
			rows.Columns[j] = without(column, far)
		}
	}
	return g
}

// leastSquares returns the weights that fit some rows best, or nil if the engine refuses them.
func leastSquares(rows regression.Batch) []float64 {
	sums := newDesignSums(len(rows.Columns)).total
	if sums.Add(rows) != nil {
		return nil
	}
	solver, err := regression.NewSolver(sums, nil)
	if err != nil {
		return nil
	}
	return meanWeights(solver)
}

// meanWeights returns the least-squares weights of the design's columns as they are evaluated.
func meanWeights(solver *regression.Solver) []float64 { return solver.LeastSquares().Coefficients() }

// residuals returns each row's residual over its error, in the memory of buffer.
func (g guide) residuals(rows regression.Batch, buffer []float64) []float64 {
	residuals := append(buffer[:0], rows.Y...)
	for j, w := range g.weights {
		floats.AddScaled(residuals, -w, rows.Columns[j])
	}
	if rows.Errors != nil {
		floats.Div(residuals, rows.Errors)
	}
	return residuals
}

// middleAndScatter estimates a median, and a standard deviation from the quartiles, by up to most of the values.
func middleAndScatter(values []float64, most int) (middle, scatter float64) {
	sorted := spaced(values, most)
	slices.Sort(sorted)
	n := len(sorted)
	return sorted[n/2], (sorted[n-1-n/4] - sorted[n/4]) / 1.349
}

// Bend is a cubic spline that takes up what a formula misses along one input.
type Bend struct {
	centre, reach float64
	knots         []float64 // between −1 and 1
}

// NewBend returns a bend with knots at quantiles of up to most of some values.
func NewBend(values []float64, knots, most int) Bend {
	least, greatest := floats.Min(values), floats.Max(values)
	b := Bend{centre: least/2 + greatest/2, reach: max(greatest/2-least/2, math.SmallestNonzeroFloat64)}
	b.knots = make([]float64, knots)
	some, from := spaced(values, most), 0
	for k := range b.knots {
		rank := ((k+1)*(len(some)-1) + (knots+1)/2) / (knots + 1)
		b.knots[k] = (numeric.Select(some[from:], rank-from) - b.centre) / b.reach
		from = rank
	}
	return b
}

// Columns returns the powers of the input from 0 to 3, and then a column for each knot. It reuses the memory of spare, which may be nil.
func (b Bend) Columns(values []float64, spare [][]float64) [][]float64 {
	columns := slices.Grow(spare[:0], 4+len(b.knots))[:4+len(b.knots)]
	for j, column := range columns {
		columns[j] = slices.Grow(column[:0], len(values))[:len(values)]
	}
	n := len(values)
	ones, line, squares, cubes := columns[0][:n], columns[1][:n], columns[2][:n], columns[3][:n]
	for i, x := range values {
		u := (x - b.centre) / b.reach
		ones[i], line[i], squares[i], cubes[i] = 1, u, u*u, u*u*u
	}
	for k, knot := range b.knots {
		column := columns[4+k][:n]
		for i, u := range line {
			distance := u - knot
			column[i] = math.Abs(distance * distance * distance)
		}
	}
	return columns
}
