package regression

import (
	"math"

	"github.com/credible/credible/internal/dd"
)

// removal is the likelihood without one row and its repeats, by a rank-one
// update. The parts that least squares would give are split off and computed
// in extended precision, since they cancel when the row is a gross outlier or
// alone decides a weight.
//
// The row is scaled by √repeat/error, which makes it one row of unit error.
type removal struct {
	*likelihood
	scale      float64
	shares     []share // with each group's part of the least-squares leverage as its square
	misfit     float64 // the row's least-squares residual
	slack      float64 // 1 − its least-squares leverage
	rowSquares float64 // misfit²/slack: its part of the residual sum of squares
	residual   float64 // the sum of squares that the other rows leave
}

func newRemoval(l *likelihood, row []float64, y, rowError float64) removal {
	r := removal{likelihood: l, scale: math.Sqrt(l.repeat) / rowError, slack: 1}
	var loadings [8]float64
	r.shares = l.spectrum.appendShares(nil, l.spectrum.appendLoadings(loadings[:0], row))
	for i, g := range l.spectrum.groups {
		r.shares[i].estimated *= r.scale
		if g.gain > 0 {
			r.shares[i].squared *= r.scale * r.scale / (l.repeat * g.gain)
			r.slack -= r.shares[i].squared
		}
	}
	r.misfit = r.scale * dd.From(y).Sub(l.data.solution.DotFloats(row)).Hi
	r.rowSquares = r.misfit * r.misfit / r.slack
	r.residual = l.residual() - r.rowSquares
	if r.slack < 1e-3 || !(r.residual > 1e-3*l.residual()) {
		r.refine(row, y, 1/rowError)
	}
	return r
}

// hasOnePeak reports whether the density of log σ surely has one peak without the row, as with it.
func (r *removal) hasOnePeak() bool { return r.slack > 0.3 && r.likelihood.hasOnePeak() }

// refine recomputes the least-squares parts from the row as the sums saw it.
func (r *removal) refine(row []float64, y, inverseError float64) {
	seen := make([]float64, len(row))
	for j, x := range row {
		seen[j] = x * inverseError
	}
	data := r.data
	coordinates := data.coordinates(func(j int) dd.Float { return dd.From(seen[j]) })
	slack := dd.From(1).Sub(coordinates.Dot(coordinates))
	if slack.Hi < 1e-18 || (data.rounded && slack.Hi < 1e-10) || data.rows == data.rank() {
		r.misfit, r.slack, r.rowSquares, r.residual = 0, 0, 0, r.likelihood.residual()
		return
	}
	misfit := dd.From(y * inverseError).Sub(data.solution.DotFloats(seen))
	rowSquares := misfit.Mul(misfit).Div(slack)
	r.misfit, r.slack, r.rowSquares = math.Sqrt(r.repeat)*misfit.Hi, slack.Hi, r.repeat*rowSquares.Hi
	r.residual = r.repeat * max(0, data.residual.Sub(rowSquares).Hi)
	if data.rows-1 == data.rank() {
		r.residual = 0
	}
}

// rowFit is how the posterior at one noise variance fits the row. With no more than four fields, it stays in registers.
type rowFit struct {
	noise         float64
	leverage      float64
	priorResidual float64 // what the prior adds to the residual, per unit of noise variance
	priorSlack    float64 // likewise to the slack
}

// under returns the row's residual, and 1 − its leverage.
func (r *removal) under(fit rowFit) (residual, slack float64) {
	return r.misfit + fit.noise*fit.priorResidual, r.slack + fit.noise*fit.priorSlack
}

func (r *removal) at(noise float64) rowFit {
	fit := rowFit{noise: noise}
	for i, s := range r.shares {
		switch g := r.spectrum.groups[i]; {
		case g.flat:
			fit.leverage += s.squared
		case g.gain > 0:
			prior := r.repeat * g.gain * r.priorVariance
			inverse := 1 / (noise + prior)
			fit.leverage += s.squared * (prior * inverse)
			fit.priorResidual += s.estimated * inverse
			fit.priorSlack += s.squared * inverse
		}
	}
	return fit
}

// logLikelihood is that of the other rows at t = log σ, less a constant.
func (r *removal) logLikelihood(t float64) float64 {
	fit := r.at(math.Exp(2 * t))
	_, slack := r.under(fit)
	return r.log(t, r.residual) + r.repeat*t - (math.Log(slack)-r.priorDeviance(fit))/2
}

// priorDeviance is residual²/(noise·slack) − rowSquares/noise, rearranged so that the two
// do not cancel. If it is huge, it cancels against the row's misfit to the prior.
func (r *removal) priorDeviance(fit rowFit) float64 {
	residual, slack := r.under(fit)
	return (fit.priorResidual*(r.misfit+residual) - r.rowSquares*fit.priorSlack) / slack
}

// predictionError returns the distribution of the row's response less a prediction of it
// from the other rows, in the response's units.
func (r *removal) predictionError(weight float64, fit rowFit) component {
	residual, slack := r.under(fit)
	inverse := 1 / (slack * r.scale)
	return component{weight, residual * inverse, math.Sqrt(fit.noise*slack*(r.repeat*slack+fit.leverage)) * inverse}
}
