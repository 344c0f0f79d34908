package regression

import (
	"math"

	"github.com/credible/credible/internal/numeric"
)

// node is the Gaussian posterior at one value of σ. Its slices run over groups.
type node struct {
	weight    float64
	noise     float64   // σ²
	variances []float64 // of θ
	shifts    []float64 // of the mean of θ from the anchor, as a share of the estimate
}

// mixture is a quadrature rule over σ, with the average of its nodes.
type mixture struct {
	nodes []node
	node
	firstShiftVariance float64 // across nodes, of shifts[0]
}

func (p *fit) node(weight, noise float64) *node {
	n := &node{weight: weight, noise: noise}
	p.fill(n, make([]float64, 2*len(p.likelihood.spectrum.groups)))
	return n
}

// fill computes a node's slices from its noise, and keeps them at the start of room.
func (p *fit) fill(n *node, room []float64) {
	groups := p.likelihood.spectrum.groups
	n.variances, n.shifts = room[:len(groups)], room[len(groups):2*len(groups)]
	for i, g := range groups {
		n.variances[i], n.shifts[i] = p.conditional(g, n.noise)
	}
}

// conditional returns one group's entries in the node at a noise variance.
func (p *fit) conditional(g *group, noise float64) (variance, shift float64) {
	variance, fromData, fromPrior := p.likelihood.update(g, noise)
	_, anchorData, anchorPrior := p.likelihood.update(g, p.anchorNoise)
	if anchorData > 0.5 {
		return variance, anchorPrior - fromPrior
	}
	return variance, fromData - anchorData
}

func (p *fit) mixture(rule numeric.Rule) *mixture {
	size := 2 * len(p.likelihood.spectrum.groups)
	nodes, room := make([]node, len(rule.Nodes)), make([]float64, size*len(rule.Nodes))
	for i, t := range rule.Nodes {
		nodes[i].weight, nodes[i].noise = rule.Weights[i], math.Exp(2*t)
		p.fill(&nodes[i], room[i*size:])
	}
	return newMixture(nodes)
}

func newMixture(nodes []node) *mixture {
	groups := len(nodes[0].variances)
	values := make([]float64, 2*groups)
	m := &mixture{nodes: nodes, node: node{weight: 1, variances: values[:groups], shifts: values[groups:]}}
	for i := range nodes {
		n := &nodes[i]
		m.noise += n.weight * n.noise
		for g := range groups {
			m.variances[g] += n.weight * n.variances[g]
			m.shifts[g] += n.weight * n.shifts[g]
		}
	}
	for i := range nodes {
		n := &nodes[i]
		deviation := n.shifts[0] - m.shifts[0]
		m.firstShiftVariance += n.weight * deviation * deviation
	}
	return m
}

// reduce returns the smallest Gauss rule over σ that reproduces the full one to
// the fit's tolerance on the two quantities that depend on σ most: the noise itself, and
// the combination of weights whose mean moves furthest with it.
func (p *fit) reduce() *mixture {
	if p.noise.known() {
		return p.full
	}
	type probe struct {
		of          term
		noise       float64
		at, wantCDF float64
	}
	var probes []probe
	for _, quantity := range []probe{{of: p.term(0, make([]float64, len(p.anchor))), noise: 1}, {of: p.mostShifted()}} {
		d, noise := quantity.of, quantity.noise
		components := d.components(p.full, noise, 0, nil)
		sd := math.Sqrt(d.variance(p.node(1, p.anchorNoise), noise))
		for _, z := range []float64{-12, -4, -2, -0.7, 0.3, 1.3, 3, 7} {
			if sd > 0 {
				probes = append(probes, probe{d, noise, z * sd, components.cdf(z * sd)})
			}
		}
	}
	var scratch components
sizes:
	for _, size := range []int{2, 4, 6, 8, 12, 16, 24, 32, 48} {
		candidate := p.mixture(p.noise.density.Rule.Gauss(size))
		for _, probe := range probes {
			scratch = probe.of.components(candidate, probe.noise, 0, scratch[:0])
			if !(math.Abs(scratch.cdf(probe.at)-probe.wantCDF) <= p.tolerance) {
				continue sizes
			}
		}
		return candidate
	}
	return p.full
}

// mostShifted returns the linear quantity whose mean changes most with σ,
// relative to its standard deviation.
func (p *fit) mostShifted() term {
	spectrum := p.likelihood.spectrum
	loadings := make([]float64, len(p.anchor))
	for _, g := range spectrum.groups {
		variance, fromData, fromPrior := p.likelihood.update(g, p.anchorNoise)
		for k := g.from; k < g.to; k++ {
			loadings[k] = spectrum.estimates[k].Hi * fromData * fromPrior / variance
		}
	}
	return p.term(0, loadings)
}
