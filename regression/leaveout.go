package regression

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/numeric"
)

// LeftOut describes how well the other rows predict one.
type LeftOut struct {
	// LogDensity is the log predictive density of the row's response.
	LogDensity float64
	// Probability is the predictive probability of a response below the row's.
	// Under a sound model it is uniform.
	Probability float64
	// Residual is the response less the predictive mean.
	Residual float64
	// Leverage, from 0 to 1, is how far the row pulls the curve towards itself.
	Leverage float64
}

var errRowNeeded = fmt.Errorf("the other rows do not determine the model, so %w", ErrImproper)

// LeaveOneOut predicts one of the fitted rows from the others, exactly as a
// refit without it and its repeats would under the same priors, in O(p²). Give
// the row's own error, or 1. The error returned wraps [ErrImproper] if a flat
// prior cannot do without the row, and is [ErrScales] if the row is too far from
// the prior for the answer to be accurate.
func (p *Posterior) LeaveOneOut(row []float64, y, rowError float64) (LeftOut, error) {
	if err := cmp.Or(checkRow(row, p.Weights()), checkResponse(y), checkScale("an error", rowError)); err != nil {
		return LeftOut{}, err
	}
	if len(p.mixed()) == 0 || p.series != nil {
		return LeftOut{}, errors.New("only independent rows can be left out; test a series with Solver.Until")
	}
	if len(p.parts) == 1 {
		return p.parts[0].leaveOneOut(row, y, rowError)
	}
	outs, logWeights := make([]LeftOut, len(p.parts)), make([]float64, len(p.parts))
	for i := range p.parts {
		part := &p.parts[i]
		var err error
		if outs[i], err = part.leaveOneOut(row, y, rowError); err != nil {
			return outs[i], err
		}
		logWeights[i] = math.Log(part.weight) - outs[i].LogDensity // its weight without the row
	}
	mixed := LeftOut{LogDensity: -floats.LogSumExp(logWeights)}
	for i, out := range outs {
		weight := math.Exp(logWeights[i] + mixed.LogDensity)
		mixed.Probability += weight * out.Probability
		mixed.Residual += weight * out.Residual
		mixed.Leverage += p.parts[i].weight * out.Leverage
	}
	return mixed, nil
}

func (p *part) leaveOneOut(row []float64, y, rowError float64) (LeftOut, error) {
	return p.fit.leaveOneOut(row, y, rowError*math.Sqrt(p.noise.fitted(row)))
}

func (p *fit) leaveOneOut(row []float64, y, rowError float64) (LeftOut, error) {
	l := p.likelihood
	if l.data.rows == 0 {
		return LeftOut{}, errors.New("there are no rows to leave out")
	}
	r := newRemoval(l, row, y, rowError)
	_, slack := r.under(r.at(p.anchorNoise))
	if slack == 0 || p.noise.prior.tailPower()+l.count()-l.repeat-l.flatSize() < 0.4 {
		return LeftOut{}, errRowNeeded
	}
	result := p.predictLeftOut(&r)
	result.Leverage = max(0, 1-slack)
	if !numeric.Finite(result.LogDensity) || !numeric.Finite(result.Residual) {
		return LeftOut{}, ErrScales
	}
	return result, nil
}

func (p *fit) predictLeftOut(r *removal) LeftOut {
	if p.noise.known() {
		predictionError := components{r.predictionError(1, r.at(p.anchorNoise))}
		return newLeftOut(predictionError, predictionError.logDensity(0))
	}
	if out, near := p.reweight(r); near {
		return out
	}
	return newLeftOut(p.reintegrate(*r))
}

// newLeftOut sums up the errors of prediction at each σ, weighted by the other rows.
func newLeftOut(predictionErrors components, logDensity float64) LeftOut {
	out := LeftOut{LogDensity: logDensity}
	for _, c := range predictionErrors {
		out.Residual += c.weight * c.mean
	}
	out.Probability = predictionErrors.mirror().cdf(0)
	return out
}

// reintegrate integrates over σ afresh. The density of an outlier comes from
// far out in the tail of σ, so it is a second integral.
func (p *fit) reintegrate(r removal) (predictionErrors components, logDensity float64) {
	logPrior := p.noise.prior.logDensity()
	without := func(t float64) float64 { return logPrior(t) + r.logLikelihood(t) }
	with := func(t float64) float64 {
		return without(t) + components{r.predictionError(1, r.at(math.Exp(2*t)))}.logDensity(0)
	}
	others := r.integrate(without, r.hasOnePeak(), r.residual, p.noise.lo, p.noise.hi, 0)
	if !(math.Abs(r.priorDeviance(r.at(math.Exp(2*others.Mode)))) < 1e10) { // 100,000 prior sds out
		return nil, math.NaN()
	}
	predictionErrors = make(components, 0, len(others.Rule.Nodes))
	for i, t := range others.Rule.Nodes {
		predictionErrors = append(predictionErrors, r.predictionError(others.Rule.Weights[i], r.at(math.Exp(2*t))))
	}
	return predictionErrors, r.integrate(with, r.hasOnePeak(), r.likelihood.residual(), p.noise.lo, p.noise.hi, 0).LogMass - others.LogMass
}
