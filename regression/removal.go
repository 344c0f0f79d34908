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
	scale    float64
	shares   []share
	misfit   float64 // the row's least-squares residual
	slack    float64 // 1 − its least-squares leverage
	credit   float64 // misfit²/slack: its part of the residual sum of squares
	residual float64 // the sum of squares that the other rows leave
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
	r.credit = r.misfit * r.misfit / r.slack
	r.residual = l.residual() - r.credit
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
		r.misfit, r.slack, r.credit, r.residual = 0, 0, 0, r.likelihood.residual()
		return
	}
	misfit := dd.From(y * inverseError).Sub(data.solution.DotFloats(seen))
	credit := misfit.Mul(misfit).Div(slack)
	r.misfit, r.slack, r.credit = math.Sqrt(r.repeat)*misfit.Hi, slack.Hi, r.repeat*credit.Hi
	r.residual = r.repeat * max(0, data.residual.Sub(credit).Hi)
	if data.rows-1 == data.rank() {
		r.residual = 0
	}
}

// rowFit is how the posterior at one noise variance fits the row.
type rowFit struct {
	noise    float64
	residual float64 // misfit + noise·pull
	slack    float64 // 1 − leverage: removal.slack + noise·give
	leverage float64
	pull     float64
	give     float64
}

func (r *removal) at(noise float64) rowFit {
	fit := rowFit{noise: noise}
	for i, g := range r.spectrum.groups {
		if g.gain > 0 {
			variance, _, _ := r.update(g, noise)
			scatter := r.scatter(g, noise)
			fit.leverage += r.shares[i].squared * variance / noise
			fit.pull += r.shares[i].estimated / scatter
			fit.give += r.shares[i].squared / (r.repeat * g.gain) / scatter
		}
	}
	fit.residual, fit.slack = r.misfit+noise*fit.pull, r.slack+noise*fit.give
	return fit
}

// logLikelihood is that of the other rows at t = log σ, less a constant.
func (r *removal) logLikelihood(t float64) float64 {
	fit := r.at(math.Exp(2 * t))
	return r.log(t, r.residual) + r.repeat*t - (math.Log(fit.slack)-r.beyondCredit(fit))/2
}

// beyondCredit is residual²/(noise·slack) − credit/noise, without that cancellation.
// It cancels in turn against the row's part of the misfit to the prior.
func (r *removal) beyondCredit(fit rowFit) float64 {
	return (fit.pull*(r.misfit+fit.residual) - r.credit*fit.give) / fit.slack
}

// miss returns the distribution of the row's response less a prediction of it
// from the other rows, in the response's units.
func (r *removal) miss(weight float64, fit rowFit) component {
	variance := fit.noise * (r.repeat + fit.leverage/fit.slack)
	return component{weight, fit.residual / fit.slack / r.scale, math.Sqrt(variance) / r.scale}
}
