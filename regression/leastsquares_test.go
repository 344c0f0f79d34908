package regression_test

import (
	"testing"

	"github.com/credible/credible/regression"
)

// For x = 0…3, a line's variance is 1/4 + (x − 1.5)²/5, wherever x is counted from.
func TestLeastSquaresOfALineAtAnyOrigin(t *testing.T) {
	for _, origin := range []float64{0, 2000, 1.7e9} {
		rows := line(origin, origin+1, origin+2, origin+3)
		fit := must(regression.NewSolver(sumsOf(batch(rows, []float64{1, 3, 2, 6}, nil)), nil)).LeastSquares()
		near(t, "slope", fit.Coefficients()[1], 1.4, 1e-10)
		for _, x := range []float64{0, 1, 10} {
			near(t, "fitted", fit.At([]float64{1, origin + x}), 0.9+1.4*x, 1e-10)
			near(t, "variance", fit.Variance([]float64{1, origin + x}), 0.25+(x-1.5)*(x-1.5)/5, 1e-10)
		}
	}
}

func TestLeastSquaresWithErrorsAndDependentColumns(t *testing.T) {
	// The columns are 1, two indicators that sum to it, and a level that no row has.
	rows := [][]float64{{1, 1, 0, 0}, {1, 1, 0, 0}, {1, 0, 1, 0}}
	fit := must(regression.NewSolver(sumsOf(batch(rows, []float64{1, 6, 9}, []float64{1, 2, 3})), nil)).LeastSquares()
	near(t, "weighted mean", fit.At(rows[0]), 2, 1e-12)
	near(t, "its variance", fit.Variance(rows[0]), 0.8, 1e-12)
	near(t, "a lone row's variance", fit.Variance(rows[2]), 9, 1e-12)
	for want, rows := range map[bool][][]float64{true: append(rows, []float64{2, 1, 1, 0}), false: {{1, 0, 0, 0}, {1, 1, 0, 1}, {1}}} {
		for _, row := range rows {
			if fit.Determines(row) != want {
				t.Errorf("Determines(%v) is not %v", row, want)
			}
		}
	}
}
