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
var Vague = dataset.Vague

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
	exact   bool      // whether the fitted rows leave only rounding
}

// newLeastSquares fits the fair rows and gives residuals for all. It returns
// nil if there are too few to leave residuals.
func newLeastSquares(rows []dataset.Row) *leastSquares {
	weights := len(rows[0].Design)
	fair := slices.DeleteFunc(slices.Clone(rows), func(r dataset.Row) bool { return r.Extreme })
	sums, err := dataset.Sum(fair, weights)
	if err != nil {
		return nil
	}
	solver, err := regression.NewSolver(sums, nil)
	if err != nil || len(fair)-solver.Rank() < 2 {
		return nil
	}
	degrees := float64(len(fair) - solver.Rank())
	squares := solver.ResidualSumOfSquares()
	if solver.ExactFit() { // a row that was not fitted is then judged against the rounding of the rest
		squares = 1e-100
		for _, r := range fair {
			squares += 1e-18 * r.Y * r.Y / (r.Error * r.Error)
		}
	}
	sigma := math.Sqrt(squares / degrees)
	posterior, err := solver.Posterior(regression.Model{Prior: Vague, Noise: regression.Known(sigma)})
	if err != nil {
		return nil
	}
	n := len(rows)
	l := &leastSquares{rows, fair, make([]float64, n), make([]float64, n), make([]float64, n), squares, degrees, solver.ExactFit()}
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
	own, variance := l.scaled[i]*l.scaled[i]/l.slack[i], l.squares/l.degrees
	if !l.rows[i].Extreme {
		variance = max(l.squares-own, 1e-16*l.squares) / (l.degrees - 1)
	}
	return math.Copysign(math.Sqrt(own/variance), l.scaled[i])
}

// without returns the fit that leaves some rows out, by position. They keep their residuals. It may be nil.
func (l *leastSquares) without(positions []int) *leastSquares {
	if !slices.ContainsFunc(positions, func(i int) bool { return !l.rows[i].Extreme }) {
		return l
	}
	rows := slices.Clone(l.rows)
	for _, i := range positions {
		rows[i].Extreme = true
	}
	return newLeastSquares(rows)
}

// fittedOnly returns the fit without the residuals of the rows that it left out.
func (l *leastSquares) fittedOnly() *leastSquares {
	only := &leastSquares{rows: l.fair, fair: l.fair, squares: l.squares, degrees: l.degrees, exact: l.exact}
	n := len(l.fair)
	only.fitted, only.scaled, only.slack = make([]float64, 0, n), make([]float64, 0, n), make([]float64, 0, n)
	for i, r := range l.rows {
		if !r.Extreme {
			only.fitted = append(only.fitted, l.fitted[i])
			only.scaled = append(only.scaled, l.scaled[i])
			only.slack = append(only.slack, l.slack[i])
		}
	}
	return only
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
