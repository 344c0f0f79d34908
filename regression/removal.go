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
	shares     []share
	misfit     float64 // the row's least-squares residual
	slack      float64 // 1 − its least-squares leverage
	rowSquares float64 // misfit²/slack: its part of the residual sum of squares
	residual   float64 // the sum of squares that the other rows leave
}

func newRemoval(l *likelihood, row []float64, y, rowError float64) removal {
	r := removal{likelihood: l, scale: math.Sqrt(l.repeat) / rowError, slack: 1}
	r.shares = l.spectrum.shares(l.spectrum.loadings(row))
	for i, g := range l.spectrum.groups {
		r.shares[i].squared *= r.scale * r.scale
		r.shares[i].estimated *= r.scale
		if g.gain > 0 {
			r.slack -= r.shares[i].squared / (l.repeat * g.gain)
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

// rowFit is how the posterior at one noise variance fits the row.
type rowFit struct {
	noise         float64
	residual      float64 // misfit + noise·priorResidual
	slack         float64 // 1 − leverage: removal.slack + noise·priorSlack
	leverage      float64
	priorResidual float64 // what the prior adds to the residual, per unit of noise variance
	priorSlack    float64 // likewise to the slack
}

func (r *removal) at(noise float64) rowFit {
	fit := rowFit{noise: noise}
	for i, g := range r.spectrum.groups {
		if g.gain > 0 {
			variance, _, _ := r.update(g, noise)
			total := r.marginalVariance(g, noise)
			fit.leverage += r.shares[i].squared * variance / noise
			fit.priorResidual += r.shares[i].estimated / total
			fit.priorSlack += r.shares[i].squared / (r.repeat * g.gain) / total
		}
	}
	fit.residual, fit.slack = r.misfit+noise*fit.priorResidual, r.slack+noise*fit.priorSlack
	return fit
}

// logLikelihood is that of the other rows at t = log σ, less a constant.
func (r *removal) logLikelihood(t float64) float64 {
	fit := r.at(math.Exp(2 * t))
	return r.log(t, r.residual) + r.repeat*t - (math.Log(fit.slack)-r.priorDeviance(fit))/2
}

// priorDeviance is residual²/(noise·slack) − rowSquares/noise, rearranged so that the two
// do not cancel. If it is huge, it cancels against the row's misfit to the prior.
func (r *removal) priorDeviance(fit rowFit) float64 {
	return (fit.priorResidual*(r.misfit+fit.residual) - r.rowSquares*fit.priorSlack) / fit.slack
}

// predictionError returns the distribution of the row's response less a prediction of it
// from the other rows, in the response's units.
func (r *removal) predictionError(weight float64, fit rowFit) component {
	variance := fit.noise * (r.repeat + fit.leverage/fit.slack)
	return component{weight, fit.residual / fit.slack / r.scale, math.Sqrt(variance) / r.scale}
}
