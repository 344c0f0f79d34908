package regression

import (
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/numeric"
)

// Posterior is the exact posterior: a mixture over σ of Gaussians on the
// weights. Known noise is the mixture with one component.
type Posterior struct {
	solver     *Solver
	likelihood *likelihood
	noise      NoiseDistribution
	logMass    float64

	// Means are kept as small offsets from anchor, the posterior mean at the
	// likeliest σ, so that rounding them loses nothing.
	anchor        dd.Vector
	anchorWeights dd.Vector
	anchorNoise   float64 // a variance
	mean          func() dd.Vector

	full      *mixture        // for moments and far tails
	compact   func() *mixture // fewer components, for central probabilities
	tolerance float64         // of compact, in probability
	tails     *atomic.Pointer[[2]*tail]
	nearRules func() []nearRule // for leave-one-out
	sketch    func() *Posterior
}

// Errors allowed in a probability.
const (
	exactTolerance  = 2e-11
	sketchTolerance = 1e-4
)

func newPosterior(s *Solver, l *likelihood, noise Noise) (*Posterior, error) {
	p := &Posterior{solver: s, likelihood: l}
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
		p.full = newMixture([]node{p.node(1, p.anchorNoise)})
	} else {
		p.full = p.mixture(p.noise.density.Rule)
	}
	p.setTolerance(exactTolerance)
	p.mean = sync.OnceValue(p.newMean)
	p.sketch = sync.OnceValue(func() *Posterior {
		sketch := *p
		sketch.setTolerance(sketchTolerance)
		return &sketch
	})
	p.nearRules = sync.OnceValue(p.newNearRules)
	return p, nil
}

func (p *Posterior) setTolerance(tolerance float64) {
	p.tolerance, p.tails = tolerance, new(atomic.Pointer[[2]*tail])
	p.compact = sync.OnceValue(func() *mixture { return p.reduce(tolerance) })
}

// Sketch returns the same posterior with quantiles and probabilities good to
// about three digits, which is several times faster and enough to draw.
func (p *Posterior) Sketch() *Posterior { return p.sketch() }

// Weights returns the number of weights.
func (p *Posterior) Weights() int { return len(p.anchor) }

// Weight returns the distribution of weight j. Like an index into a slice, j
// must be below [Posterior.Weights].
func (p *Posterior) Weight(j int) Distribution {
	return p.distribution(p.anchorWeights[j].Hi, p.likelihood.spectrum.inWeights[j])
}

// Latent returns the distribution of the curve itself at a row of the design.
func (p *Posterior) Latent(row []float64) (Distribution, error) {
	if err := checkRow(row, p.Weights()); err != nil {
		return Distribution{}, err
	}
	d := p.distribution(p.anchor.DotFloats(row).Hi, p.likelihood.spectrum.loadings(row))
	for _, s := range d.shares {
		if !numeric.Finite(d.centre) || !numeric.Finite(s.squared*p.likelihood.priorVariance) {
			return Distribution{}, errors.New("the input is too far from the data to predict")
		}
	}
	return d, nil
}

// MeanAt returns the mean of the curve at a row of the design in O(p), where
// [Posterior.Latent] takes O(p²). It is NaN for a row of the wrong length.
func (p *Posterior) MeanAt(row []float64) float64 {
	if len(row) != p.Weights() {
		return math.NaN()
	}
	return p.mean().DotFloats(row).Hi
}

func (p *Posterior) newMean() dd.Vector {
	mean, spectrum := slices.Clone(p.anchor), p.likelihood.spectrum
	for i, g := range spectrum.groups {
		for k := g.from; k < g.to; k++ {
			mean.AddScaled(spectrum.estimates[k].Scale(p.full.shifts[i]), spectrum.directions[k])
		}
	}
	return mean
}

// Observation returns the distribution of a new noisy reading at a row of the
// design. The reading has the typical error; see [Distribution.WithNoise] for others.
func (p *Posterior) Observation(row []float64) (Distribution, error) {
	latent, err := p.Latent(row)
	if err != nil {
		return latent, err
	}
	return latent.WithNoise(p.TypicalError()), nil
}

// TypicalError returns mean(1/error²)^(−½), which is 1 for rows without errors.
func (p *Posterior) TypicalError() float64 { return p.solver.reference.typicalError() }

// Noise returns the distribution of σ.
func (p *Posterior) Noise() NoiseDistribution { return p.noise }

// LogEvidence returns the log probability density of the data under the
// model, with every constant. It is NaN under a flat prior.
func (p *Posterior) LogEvidence() float64 {
	switch {
	case p.likelihood.flatSize() > 0 || p.noise.prior.tailPower() == 0:
		return math.NaN()
	case p.likelihood.data.rows == 0:
		return 0
	default:
		return p.logMass
	}
}

// PriorShare returns the prior's share of the posterior precision, from 0 to 1.
// It is the largest share along any direction that the data inform.
func (p *Posterior) PriorShare() float64 {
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

// PriorConflict returns the squared distance of the data from the prior mean,
// in prior predictive standard deviations at the given noise, and its degrees
// of freedom. If the prior is right, the distance is chi-squared.
func (p *Posterior) PriorConflict(sigma float64) (distance, degrees float64) {
	for _, g := range p.likelihood.spectrum.groups {
		if g.gain > 0 && !g.flat {
			distance += g.signal / (sigma*sigma + g.gain*p.likelihood.priorVariance)
			degrees += g.size()
		}
	}
	return distance, degrees
}

// Covariance returns the covariance matrix of the weights, in O(p³). Entries
// that do not exist are NaN.
func (p *Posterior) Covariance() [][]float64 {
	weights := make([]Distribution, p.Weights())
	for j := range weights {
		weights[j] = p.Weight(j)
	}
	return symmetric(len(weights), func(i, j int) float64 { return weights[i].Covariance(weights[j]) })
}

// Precision returns the inverse of the covariance matrix, in O(p³), or nil if
// the noise is learned and the posterior therefore not Gaussian.
func (p *Posterior) Precision() [][]float64 {
	if p.noise.density != nil {
		return nil
	}
	// With Σ = WᵀW, whose rows are the scaled directions, Λ = W⁻¹W⁻ᵀ.
	spectrum := p.likelihood.spectrum
	root := make([]dd.Vector, p.Weights())
	for i, g := range spectrum.groups {
		for k := g.from; k < g.to; k++ {
			root[k] = p.solver.basis.toWeights(spectrum.directions[k])
			root[k].Scale(dd.From(p.full.variances[i]).Sqrt())
		}
	}
	inverse := dd.Invert(root)
	return symmetric(len(root), func(i, j int) float64 { return inverse[i].Dot(inverse[j]).Hi })
}

func symmetric(size int, entry func(i, j int) float64) [][]float64 {
	matrix := make([][]float64, size)
	for i := range matrix {
		matrix[i] = make([]float64, size)
		for j := range i + 1 {
			matrix[i][j] = entry(i, j)
			matrix[j][i] = matrix[i][j]
		}
	}
	return matrix
}
