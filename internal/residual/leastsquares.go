package residual

import (
	"context"
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/regression"
)

// Vague is so wide a prior that it changes nothing. Unlike a flat one, it allows dependent columns.
var Vague = regression.Auto(1e9)

// leastSquares is a fit without a prior, whose residuals show what is wrong
// with a formula whatever the prior and noise are set to.
type leastSquares struct {
	rows    []dataset.Row
	fair    []dataset.Row // the rows that were fitted
	fitted  []float64
	scaled  []float64 // residual ÷ error
	slack   []float64 // 1 − leverage
	squares float64   // Σ scaled²
	degrees float64   // rows − rank
}

// newLeastSquares fits the fair rows and gives residuals for all. It returns
// nil if there are no residuals to examine.
func newLeastSquares(rows []dataset.Row, weights int) *leastSquares {
	fair := slices.DeleteFunc(slices.Clone(rows), func(r dataset.Row) bool { return r.Extreme })
	sums, err := dataset.Sum(fair, weights)
	if err != nil {
		return nil
	}
	solver, err := regression.NewSolver(sums, nil)
	if err != nil || solver.ExactFit() {
		return nil
	}
	degrees := float64(len(fair) - solver.Rank())
	sigma := math.Sqrt(solver.ResidualSumOfSquares() / degrees)
	posterior, err := solver.Posterior(regression.Model{Prior: Vague, Noise: regression.Known(sigma)})
	if err != nil {
		return nil
	}
	n := len(rows)
	l := &leastSquares{rows, fair, make([]float64, n), make([]float64, n), make([]float64, n), solver.ResidualSumOfSquares(), degrees}
	err = parallel.Each(context.Background(), n, parallel.Cheap, func(i int) error {
		row := rows[i]
		l.fitted[i] = posterior.MeanAt(row.Design)
		l.scaled[i], l.slack[i] = (row.Y-l.fitted[i])/row.Error, degrees/float64(len(fair))
		// Among many rows the average leverage will do, except for one that may be an outlier.
		if len(fair) >= 40*weights && len(fair) >= 1000 && math.Abs(l.scaled[i]) < 3*sigma && !row.Extreme {
			return nil
		}
		curve, err := posterior.Latent(row.Design)
		if err != nil {
			return err
		}
		leverage := math.Pow(curve.SD()/(sigma*row.Error), 2)
		l.slack[i] = 1 - leverage
		if row.Extreme { // which was not fitted
			l.slack[i] = 1 + leverage
		}
		return nil
	})
	if err != nil {
		return nil
	}
	return l
}

// studentised returns a residual in standard errors estimated without its own row.
func (l *leastSquares) studentised(i int) float64 {
	if l.slack[i] < 1e-8 {
		return 0
	}
	own, others := l.scaled[i]*l.scaled[i]/l.slack[i], l.squares
	if !l.rows[i].Extreme {
		others = max(l.squares-own, 1e-16*l.squares)
	}
	return math.Copysign(math.Sqrt(own*(l.degrees-1)/others), l.scaled[i])
}

// residualSquares regresses y on the columns, and returns the sum of squares
// left and the rank.
func residualSquares(columns [][]float64, y, errors []float64) (squares, rank float64) {
	sums, err := regression.NewSums(len(columns))
	if err != nil || sums.Add(regression.Batch{Columns: columns, Y: y, Errors: errors}) != nil {
		return math.NaN(), 0
	}
	solver, err := regression.NewSolver(sums, nil)
	if err != nil {
		return math.NaN(), 0
	}
	return solver.ResidualSumOfSquares(), float64(solver.Rank())
}
