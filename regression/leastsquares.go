package regression

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dd"
)

// LeastSquares is the fit of a solver's rows without a prior, with no weight on a column that is [Solver.Dependent].
// It costs far less than a [Posterior]. It is not safe for concurrent use.
type LeastSquares struct {
	data *factor
	// rounded holds the independent columns of R end to end, with the diagonal inverted, if float64 loses next to nothing.
	rounded []float64
	solved  []float64 // scratch
	// blind holds the directions along which the rows say nothing, once they are needed.
	blind []blindDirection
}

// blindDirection is a combination of columns that is zero in every row, to within a tolerance.
type blindDirection struct {
	weights   dd.Vector
	tolerance float64
}

// LeastSquares returns the fit without a prior, in O(p²).
func (s *Solver) LeastSquares() *LeastSquares {
	f := s.rows()
	memory := make([]float64, f.rank()*(f.rank()+3)/2)
	l := &LeastSquares{data: f, solved: memory[:f.rank()]}
	rounded := memory[f.rank():f.rank()]
	for k, j := range f.pivots {
		squares, pivot := 0.0, f.columns[j][k].Hi
		for _, x := range f.columns[j][:k] {
			rounded = append(rounded, x.Hi)
			squares += x.Hi * x.Hi
		}
		if pivot*pivot < minPivot*squares {
			return l
		}
		rounded = append(rounded, 1/pivot)
	}
	l.rounded = rounded
	return l
}

// Coefficients returns the weights of the columns as they were supplied, before any [Basis] is undone.
func (l *LeastSquares) Coefficients() []float64 { return l.data.solution.Floats() }

// At returns the fitted value at a row of the design, or NaN for a row of the wrong length.
func (l *LeastSquares) At(row []float64) float64 {
	if len(row) != len(l.data.columns) {
		return math.NaN()
	}
	return l.data.solution.DotFloats(row).Hi
}

// Variance returns the variance of [LeastSquares.At] as a multiple of σ², for a row that the fit [LeastSquares.Determines].
// Over the square of a fitted row's error, it is that row's leverage. It costs O(p²).
func (l *LeastSquares) Variance(row []float64) (variance float64) {
	if len(row) != len(l.data.columns) {
		return math.NaN()
	}
	if l.rounded == nil {
		x := l.data.coordinates(func(j int) dd.Float { return dd.From(row[j]) })
		return x.Dot(x).Hi
	}
	column := l.rounded
	for k, j := range l.data.pivots {
		x := (row[j] - overlap(column[:k], l.solved)) * column[k]
		l.solved[k] = x
		variance += x * x
		column = column[k+1:]
	}
	return variance
}

// Determines reports whether the fitted rows say anything of the curve at a row. They do not at a level that none of them has.
func (l *LeastSquares) Determines(row []float64) bool {
	f := l.data
	if l.blind == nil && f.rank() < len(f.columns) {
		for j, column := range f.columns {
			if f.dependent(j) {
				image := make(dd.Vector, f.rank())
				copy(image, column)
				weights := f.backSubstitute(image)
				weights[j] = dd.From(-1)
				l.blind = append(l.blind, blindDirection{weights, 1e-9 * math.Sqrt(image.Dot(image).Hi/firstPositive(f.totalWeight, 1))})
			}
		}
	}
	return len(row) == len(f.columns) &&
		!slices.ContainsFunc(l.blind, func(b blindDirection) bool { return math.Abs(b.weights.DotFloats(row).Hi) > b.tolerance })
}
