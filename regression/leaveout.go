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
	outs, logWeights := make([]LeftOut, len(p.parts)), make([]float64, len(p.parts))
	for i, part := range p.parts {
		var err error
		if outs[i], err = part.fit.leaveOneOut(row, y, rowError*math.Sqrt(part.noise.fitted(row))); err != nil || len(outs) == 1 {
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

func (p *fit) leaveOneOut(row []float64, y, rowError float64) (LeftOut, error) {
	l := p.likelihood
	if l.data.rows == 0 {
		return LeftOut{}, errors.New("there are no rows to leave out")
	}
	r := newRemoval(l, row, y, rowError)
	slack := r.at(p.anchorNoise).slack
	if slack == 0 || p.noise.prior.tailPower()+l.count()-l.repeat-l.flatSize() < 0.4 {
		return LeftOut{}, errRowNeeded
	}

	// Each component is the error of prediction at one σ, weighted by the other rows.
	var scratch [reweightedNodes]component
	result := LeftOut{Leverage: max(0, 1-slack)}
	predictionErrors, near := p.reweight(&r, scratch[:0])
	if near {
		result.LogDensity = predictionErrors.logDensity(0)
	} else {
		predictionErrors, result.LogDensity = p.reintegrate(r)
	}
	for _, c := range predictionErrors {
		result.Residual += c.weight * c.mean
	}
	result.Probability = predictionErrors.mirror().cdf(0)
	if !numeric.Finite(result.LogDensity) || !numeric.Finite(result.Residual) {
		return LeftOut{}, ErrScales
	}
	return result, nil
}

// reweightedNodes is the size of the largest rule that leave-one-out reweights.
const reweightedNodes = 10

// reweight reuses the posterior's own nodes over σ with new weights. It reports
// false if removing the row changes the density of σ too much for that.
func (p *fit) reweight(r *removal, predictionErrors components) (_ components, near bool) {
	if p.noise.known() {
		return append(predictionErrors, r.predictionError(1, r.at(p.anchorNoise))), true
	}
	if r.residual >= 0.8*p.likelihood.residual() {
		for _, rule := range p.nearRules() {
			if predictionErrors, near := rule.reweight(r, predictionErrors); near {
				return predictionErrors, true
			}
		}
	}
	return nil, false
}

func (rule nearRule) reweight(r *removal, predictionErrors components) (_ components, near bool) {
	var tiltRoom [reweightedNodes]float64
	var fitRoom [reweightedNodes]rowFit
	tilts, fits := tiltRoom[:len(rule.Nodes)], fitRoom[:len(rule.Nodes)]
	for i, t := range rule.Nodes {
		fits[i] = r.at(rule.noises[i])
		tilts[i] = r.repeat*t + fits[i].residual*fits[i].residual/(2*fits[i].noise*fits[i].slack)
	}
	highest := floats.Max(tilts)
	if !(highest-floats.Min(tilts) < rule.maxTilt) {
		return nil, false
	}
	var total float64
	for i, fit := range fits {
		weight := rule.Weights[i] * math.Exp(tilts[i]-highest) / math.Sqrt(fit.slack)
		predictionErrors, total = append(predictionErrors, r.predictionError(weight, fit)), total+weight
	}
	for i := range predictionErrors {
		predictionErrors[i].weight /= total
	}
	return predictionErrors, true
}

// nearRule is a small Gauss rule over log σ. It stays good to nine digits while
// the logs of the factors that reweight its nodes span less than maxTilt.
type nearRule struct {
	numeric.Rule
	noises  []float64 // σ² at each node
	maxTilt float64
}

// approximates reports whether the rule agrees with the full one on two hard integrands:
// the greatest tilt that a residual can give, and the chance of a reading beyond two sds.
func (rule nearRule) approximates(full numeric.Rule) bool {
	first, last := rule.Nodes[0], rule.Nodes[len(rule.Nodes)-1]
	precision := func(t float64) float64 { return math.Exp(2 * (first - t)) }
	for _, f := range []func(t float64) float64{
		func(t float64) float64 { return math.Exp(rule.maxTilt * (precision(t) - 1) / (1 - precision(last))) },
		func(t float64) float64 { return math.Erfc(2 * math.Exp(first-t)) },
	} {
		if !(math.Abs(rule.Expect(f)/full.Expect(f)-1) < 1e-9) {
			return false
		}
	}
	return true
}

// newNearRules returns the rules for reweight, cheapest first. There are none if
// σ is so ill determined that a small rule cannot integrate over it.
func (p *fit) newNearRules() (rules []nearRule) {
	full := p.noise.density.Rule
	for _, kind := range []struct {
		nodes, leastRows int
		maxTilt          float64
	}{{4, 100_000, 0.4}, {reweightedNodes, 0, 4}} {
		rule := nearRule{Rule: full.Gauss(kind.nodes), maxTilt: kind.maxTilt}
		if p.likelihood.data.rows < kind.leastRows || len(rule.Nodes) != kind.nodes || !rule.approximates(full) {
			continue
		}
		for _, t := range rule.Nodes {
			rule.noises = append(rule.noises, math.Exp(2*t))
		}
		rules = append(rules, rule)
	}
	return rules
}

// reintegrate integrates over σ afresh. The density of an outlier comes from
// far out in the tail of σ, so it is a second integral.
func (p *fit) reintegrate(r removal) (predictionErrors components, logDensity float64) {
	logPrior := p.noise.prior.logDensity()
	without := func(t float64) float64 { return logPrior(t) + r.logLikelihood(t) }
	with := func(t float64) float64 {
		return without(t) + components{r.predictionError(1, r.at(math.Exp(2*t)))}.logDensity(0)
	}
	others := numeric.NewDensity(without, p.noise.lo, p.noise.hi, 0)
	if !(math.Abs(r.priorDeviance(r.at(math.Exp(2*others.Mode)))) < 1e10) { // 100,000 prior sds out
		return nil, math.NaN()
	}
	for i, t := range others.Rule.Nodes {
		predictionErrors = append(predictionErrors, r.predictionError(others.Rule.Weights[i], r.at(math.Exp(2*t))))
	}
	return predictionErrors, numeric.NewDensity(with, p.noise.lo, p.noise.hi, 0).LogMass - others.LogMass
}
