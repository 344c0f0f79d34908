package residual

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/regression"
)

// Vague is so wide a prior that it changes nothing. Unlike a flat one, it allows dependent columns.
var Vague = dataset.Vague

// leastSquares is a fit without a prior, whose residuals show what is wrong
// with a formula whatever the prior and noise are set to.
type leastSquares struct {
	rows     []dataset.Row
	fair     []dataset.Row // the rows that were fitted
	fitted   []float64
	scaled   []float64     // residual ÷ error
	slack    []float64     // 1 − leverage; for a row that was left out, 1 + leverage, which may be infinite
	squares  float64       // Σ scaled²
	degrees  float64       // rows − rank
	exact    bool          // whether the fitted rows leave only rounding
	weighted bool          // whether any row has an error other than 1
	only     *leastSquares // what fittedOnly has returned
}

// firstFit fits all the rows that the data keep. It may be nil, and may use the scratch.
func firstFit(d *dataset.Data, s *scratch) *leastSquares {
	// Rows with errors that no column gave them have been weighted since the data's solver was made.
	if d.Sampled() || (d.Spec.Errors == "" && hasErrors(d.Rows)) {
		return newLeastSquares(slices.Concat(d.Rows, d.Suspects))
	}
	s.values = resized(s.values, 3*len(d.Rows))
	return residualsOf(d.Solver, d.Rows, d.Rows, s.values)
}

func hasErrors(rows []dataset.Row) bool {
	for i := range rows {
		if rows[i].Error != 1 {
			return true
		}
	}
	return false
}

// newLeastSquares fits the fair rows and gives residuals for all. It returns
// nil if there are too few to leave residuals.
func newLeastSquares(rows []dataset.Row) *leastSquares {
	fair := slices.DeleteFunc(slices.Clone(rows), func(r dataset.Row) bool { return r.Extreme })
	sums, err := dataset.Sum(fair, len(rows[0].Design))
	if err != nil {
		return nil
	}
	solver, err := regression.NewSolver(sums, nil)
	if err != nil {
		return nil
	}
	return residualsOf(solver, rows, fair, make([]float64, 3*len(rows)))
}

// residualsOf is newLeastSquares, given the fair rows, their solver, and memory for three numbers a row.
func residualsOf(solver *regression.Solver, rows, fair []dataset.Row, memory []float64) *leastSquares {
	n, degrees := len(rows), float64(len(fair)-solver.Rank())
	if degrees < 2 {
		return nil
	}
	l := &leastSquares{rows: rows, fair: fair, degrees: degrees, exact: solver.ExactFit(), weighted: hasErrors(rows)}
	l.squares = solver.ResidualSumOfSquares()
	if l.exact { // a row that was not fitted is then judged against the rounding of the rest
		l.squares = 1e-100
		for _, r := range fair {
			l.squares += 1e-18 * r.Y * r.Y / (r.Error * r.Error)
		}
	}
	l.fitted, l.scaled, l.slack = memory[:n], memory[n:2*n], memory[2*n:]
	ordinary := 0.0 // among many rows the average leverage will do, except for one that may be an outlier
	if len(fair) >= max(40*solver.Weights(), 1000) {
		ordinary = 3 * math.Sqrt(l.squares/degrees)
	}
	fit := solver.LeastSquares()
	for i := range rows {
		r := &rows[i]
		l.fitted[i] = fit.At(r.Design)
		l.scaled[i] = (r.Y - l.fitted[i]) / r.Error
		switch {
		case r.Extreme && !fit.Determines(r.Design):
			l.slack[i] = math.Inf(1)
		case r.Extreme: // which was not fitted
			l.slack[i] = 1 + fit.Variance(r.Design)/(r.Error*r.Error)
		case math.Abs(l.scaled[i]) < ordinary:
			l.slack[i] = degrees / float64(len(fair))
		default:
			l.slack[i] = 1 - fit.Variance(r.Design)/(r.Error*r.Error)
		}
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
	n := len(l.fair)
	if n == len(l.rows) {
		return l
	}
	if l.only != nil {
		return l.only
	}
	only := *l
	only.rows = l.fair
	only.fitted, only.scaled, only.slack = make([]float64, 0, n), make([]float64, 0, n), make([]float64, 0, n)
	for i := range l.rows {
		if !l.rows[i].Extreme {
			only.fitted = append(only.fitted, l.fitted[i])
			only.scaled = append(only.scaled, l.scaled[i])
			only.slack = append(only.slack, l.slack[i])
		}
	}
	l.only = &only
	return l.only
}
