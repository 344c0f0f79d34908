package regression

import (
	"math"

	"github.com/credible/credible/internal/numeric"
)

// nearRule is a rule over log σ that still serves, with new weights, once a row is left out.
// It stays good to nine digits while the factors that reweight its nodes are within maxRatio of each other.
type nearRule struct {
	nodes    []nearNode
	maxRatio float64 // vast for the full rule, which serves while its fringe stays negligible
}

type nearNode struct {
	weight, noise float64
	power         float64 // σ to the power of one more than the repeats, relative to the likeliest σ
}

// fringe is the weight below which a node is at the edge of the full rule.
const fringe = 1e-13

// newNearRules returns the rules for reweight: a small Gauss rule if σ is well enough determined, and then the full one.
func (p *fit) newNearRules() (rules []nearRule) {
	full := p.noise.density.Rule
	add := func(rule numeric.Rule, maxTilt float64) {
		nodes := make([]nearNode, len(rule.Nodes))
		for i, t := range rule.Nodes {
			nodes[i] = nearNode{rule.Weights[i], math.Exp(2 * t), math.Exp((p.likelihood.repeat + 1) * (t - p.noise.density.Mode))}
		}
		rules = append(rules, nearRule{nodes, math.Exp(maxTilt)})
	}
	for _, kind := range []struct {
		nodes                 int
		leastDegrees, maxTilt float64
	}{{4, 2000, 0.4}, {6, 70, 0.8}, {10, 25, 2}} {
		if p.likelihood.degrees() < kind.leastDegrees {
			continue
		}
		if rule := full.Gauss(kind.nodes); len(rule.Nodes) == kind.nodes && approximates(rule, full, kind.maxTilt) {
			add(rule, kind.maxTilt)
			break
		}
	}
	add(full, 500)
	return rules
}

// approximates reports whether a rule agrees with the full one on two hard integrands:
// the greatest tilt that a residual can give, and the chance of a reading beyond two sds.
func approximates(rule, full numeric.Rule, maxTilt float64) bool {
	first, last := rule.Nodes[0], rule.Nodes[len(rule.Nodes)-1]
	rate := maxTilt / (1 - math.Exp(2*(first-last)))
	integrals := func(r numeric.Rule) (tilted, beyond float64) {
		for i, t := range r.Nodes {
			ratio := math.Exp(first - t)
			chance, _ := numeric.Normal(-2 * math.Sqrt2 * ratio)
			tilted += r.Weights[i] * math.Exp(rate*(ratio*ratio-1))
			beyond += r.Weights[i] * chance
		}
		return tilted, beyond
	}
	tilted, beyond := integrals(rule)
	wantTilted, wantBeyond := integrals(full)
	return math.Abs(tilted/wantTilted-1) < 1e-9 && math.Abs(beyond/wantBeyond-1) < 1e-9
}

// reweight predicts the row at each of the posterior's own nodes over σ, and weighs them as the other rows would.
// It reports false if removing the row changes the density of σ too much for that.
func (p *fit) reweight(r *removal) (_ LeftOut, near bool) {
	kept, rules := r.residual/p.likelihood.residual(), p.nearRules()
	last := len(rules) - 1
	for i := 0; i < last && kept >= 0.8; i++ {
		if out, near := rules[i].reweight(r); near {
			return out, true
		}
	}
	if kept >= 0.5 && r.hasOnePeak() {
		return rules[last].reweight(r)
	}
	return LeftOut{}, false
}

// reweight divides each node's weight by the density of the row and its repeats there.
func (rule *nearRule) reweight(r *removal) (out LeftOut, near bool) {
	least, most := math.Inf(1), 0.0
	var total, atFringe, density float64
	for _, n := range rule.nodes {
		fit := r.at(n.noise)
		residual, slack := r.under(fit)
		inverse := 1 / math.Sqrt(n.noise*slack)
		below, height := numeric.Normal(residual * inverse)
		factor := n.power * inverse / height
		precision := slack * inverse * r.scale // of the error of prediction
		if r.repeat > 1 {                      // of which only one is predicted
			c := r.predictionError(1, fit)
			precision = 1 / c.sd
			below, height = numeric.Normal(c.mean * precision)
		}
		weight := n.weight * factor
		total += weight
		density += weight * height * precision
		out.Probability += weight * below
		out.Residual += weight * residual * (n.noise * inverse * inverse)
		if n.weight < fringe {
			atFringe += weight
		}
		if factor < least {
			least = factor
		}
		if factor > most {
			most = factor
		}
	}
	out.LogDensity = math.Log(density / total)
	out.Probability = min(out.Probability/total, 1)
	out.Residual /= total * r.scale
	return out, most < least*rule.maxRatio && atFringe < 1e-9*total && numeric.Finite(out.LogDensity) && numeric.Finite(out.Residual)
}
