package regression

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/parallel"
)

// fit is the exact posterior from one set of sums: a mixture over σ of Gaussians
// on the weights. Known noise is the mixture with one component.
type fit struct {
	solution
	tolerance float64 // of the compact mixture, in probability

	lazy struct {
		mean      parallel.Lazy[dd.Vector]
		compact   parallel.Lazy[*mixture]
		nearRules parallel.Lazy[[]nearRule]
		sketch    parallel.Lazy[*fit]
	}
}

// solution is what a fit shares with its sketch.
type solution struct {
	solver     *Solver
	likelihood *likelihood
	noise      sigmaDensity
	logMass    float64

	// Means are kept as small offsets from anchor, the posterior mean at the
	// likeliest σ, so that rounding them loses nothing.
	anchor        dd.Vector
	anchorWeights dd.Vector
	anchorNoise   float64 // a variance

	full *mixture // for moments and far tails
}

// Errors allowed in a probability.
const (
	exactTolerance  = 2e-11
	sketchTolerance = 1e-4
)

func newFit(s *Solver, l *likelihood, noise Noise, tolerance float64) (*fit, error) {
	p := &fit{solution: solution{solver: s, likelihood: l}, tolerance: tolerance}
	var err error
	if p.noise, p.logMass, err = inferNoise(l, noise, s.reference); err != nil {
		return nil, err
	}
	if !numeric.Finite(p.logMass) {
		return nil, ErrScales
	}
	p.anchorNoise = p.noise.likeliestVariance()
	p.anchor = slices.Clone(l.spectrum.origin)
	for _, g := range l.spectrum.groups {
		variance, fromData, fromPrior := l.update(g, p.anchorNoise)
		if !numeric.Finite(variance) || !numeric.Finite(fromData) {
			return nil, ErrScales
		}
		kept := dd.From(fromData)
		if fromData > 0.5 {
			kept = dd.Sum(1, -fromPrior)
		}
		for k := g.from; k < g.to; k++ {
			p.anchor.AddScaled(l.spectrum.estimates[k].Mul(kept), l.spectrum.directions[k])
		}
	}
	p.anchorWeights = s.basis.toWeights(p.anchor)
	if p.noise.density == nil {
		p.full = newMixture([]node{*p.node(1, p.anchorNoise)})
	} else {
		p.full = p.mixture(p.noise.density.Rule)
		p.noise.mean = p.meanSigma()
	}
	return p, nil
}

func (p *fit) meanSigma() (mean float64) {
	if p.noise.moments < 1 {
		return math.NaN()
	}
	for i := range p.full.nodes {
		mean += p.full.nodes[i].weight * math.Sqrt(p.full.nodes[i].noise)
	}
	return mean
}

func (p *fit) mean() dd.Vector { return p.lazy.mean.Get(p.newMean) }

// compact returns a mixture with fewer components, for central probabilities.
func (p *fit) compact() *mixture { return p.lazy.compact.Get(p.reduce) }

func (p *fit) nearRules() []nearRule { return p.lazy.nearRules.Get(p.newNearRules) }

func (p *fit) sketch() *fit {
	return p.lazy.sketch.Get(func() *fit { return &fit{solution: p.solution, tolerance: sketchTolerance} })
}

func (p *fit) weight(j int) term {
	return p.term(p.anchorWeights[j].Hi, p.likelihood.spectrum.inWeights[j])
}

// setLatent makes t the curve at a row, in the memory that it has, and reports whether that is within the range of numbers.
func (p *fit) setLatent(t *term, row []float64) bool {
	spectrum := p.likelihood.spectrum
	t.fit, t.centre = p, p.anchor.DotFloats(row).Hi
	t.loadings = spectrum.appendLoadings(t.loadings[:0], row)
	t.shares = spectrum.appendShares(t.shares[:0], t.loadings)
	t.growth, t.own, t.spread, t.drift = 1, nil, 0, 0
	for _, s := range t.shares {
		if !numeric.Finite(s.squared * p.likelihood.priorVariance) {
			return false
		}
	}
	return numeric.Finite(t.centre)
}

func (p *fit) newMean() dd.Vector {
	mean, spectrum := slices.Clone(p.anchor), p.likelihood.spectrum
	for i, g := range spectrum.groups {
		for k := g.from; k < g.to; k++ {
			mean.AddScaled(spectrum.estimates[k].Scale(p.full.shifts[i]), spectrum.directions[k])
		}
	}
	return mean
}

func (p *fit) logEvidence() float64 {
	switch {
	case p.likelihood.flatSize() > 0 || p.noise.prior.tailPower() == 0:
		return math.NaN()
	case p.likelihood.data.rows == 0:
		return 0
	default:
		return p.logMass
	}
}

func (p *fit) priorShare() float64 {
	if p.likelihood.data.rows == 0 {
		return 1
	}
	most := 0.0
	for _, g := range p.likelihood.spectrum.groups {
		if g.gain > 0 {
			_, _, fromPrior := p.likelihood.update(g, p.anchorNoise)
			most = max(most, fromPrior)
		}
	}
	return most
}

func (p *fit) priorConflict(sigma float64) (distance, degrees float64) {
	for _, g := range p.likelihood.spectrum.groups {
		if g.gain > 0 && !g.flat {
			distance += g.signal / (sigma*sigma + g.gain*p.likelihood.priorVariance)
			degrees += g.size()
		}
	}
	return distance, degrees
}

func (p *fit) precision() [][]float64 {
	if p.noise.density != nil {
		return nil
	}
	// With Σ = WᵀW, whose rows are the scaled directions, Λ = W⁻¹W⁻ᵀ.
	spectrum := p.likelihood.spectrum
	root := make([]dd.Vector, len(p.anchor))
	for i, g := range spectrum.groups {
		for k := g.from; k < g.to; k++ {
			root[k] = p.solver.basis.toWeights(spectrum.directions[k])
			root[k].Scale(dd.From(p.full.variances[i]).Sqrt())
		}
	}
	inverse := dd.Invert(root)
	return symmetric(len(root), func(i, j int) float64 { return inverse[i].Dot(inverse[j]).Hi })
}
