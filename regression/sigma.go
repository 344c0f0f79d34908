package regression

import (
	"math"

	"github.com/credible/credible/internal/numeric"
)

// NoiseDistribution is the posterior of σ: a single value if that is known.
type NoiseDistribution struct {
	prior   NoisePrior
	density *numeric.Density // of log σ; nil if σ is known
	lo, hi  float64          // the range of log σ that was integrated
	moments float64          // how many moments of σ exist, up to 2
	mean    float64
}

// inferNoise returns the posterior of σ and the log evidence.
func inferNoise(l *likelihood, noise Noise, reference *factor) (NoiseDistribution, float64, error) {
	if noise.kind == KnownNoise {
		known := NoiseDistribution{prior: NoisePrior{noise, noise.a, noise.a}, moments: 2, mean: noise.a}
		return known, l.log(math.Log(noise.a), l.residual()), nil
	}
	prior, lo, hi, err := noise.resolve(l, reference)
	if err != nil {
		return NoiseDistribution{}, 0, err
	}
	// A moment that barely exists comes from beyond the range, and is withheld.
	moments := min(2, math.Floor(prior.tailPower()+l.count()-l.flatSize()-0.3))
	logPrior := prior.logDensity()
	density := numeric.NewDensity(func(t float64) float64 { return logPrior(t) + l.log(t, l.residual()) }, lo, hi, moments)
	learned := NoiseDistribution{prior: prior, density: density, lo: lo, hi: hi, moments: moments}
	learned.mean = learned.expect(1, func(sigma float64) float64 { return sigma })
	return learned, density.LogMass, nil
}

func (n NoiseDistribution) likeliestVariance() float64 {
	if n.Known() {
		return n.prior.Lower * n.prior.Lower
	}
	return math.Exp(2 * n.density.Mode)
}

// Known reports whether σ was given rather than learned.
func (n NoiseDistribution) Known() bool { return n.density == nil }

// Prior returns the prior that was used.
func (n NoiseDistribution) Prior() NoisePrior { return n.prior }

// Mean returns the mean of σ, or NaN if it does not exist.
func (n NoiseDistribution) Mean() float64 { return n.mean }

// SD returns the standard deviation of σ, or NaN if it does not exist.
func (n NoiseDistribution) SD() float64 {
	if n.Known() {
		return 0
	}
	return math.Sqrt(n.expect(2, func(sigma float64) float64 { return (sigma - n.mean) * (sigma - n.mean) }))
}

func (n NoiseDistribution) expect(moment float64, f func(sigma float64) float64) float64 {
	if moment > n.moments {
		return math.NaN()
	}
	return n.density.Rule.Expect(func(t float64) float64 { return f(math.Exp(t)) })
}

// Quantile returns the σ with probability p below it, or NaN unless 0 < p < 1.
func (n NoiseDistribution) Quantile(p float64) float64 {
	switch {
	case !(p > 0 && p < 1):
		return math.NaN()
	case n.Known():
		return n.prior.Lower
	default:
		return math.Exp(n.density.Quantile(p))
	}
}

// Interval returns the central interval that holds σ with the given probability.
func (n NoiseDistribution) Interval(level float64) (lower, upper float64) {
	return n.Quantile((1 - level) / 2), n.Quantile((1 + level) / 2)
}

// CDF returns the probability that σ is at most sigma.
func (n NoiseDistribution) CDF(sigma float64) float64 {
	switch {
	case sigma <= 0 || sigma < n.prior.Lower:
		return 0
	case n.Known():
		return 1
	default:
		return n.density.CDF(math.Log(sigma))
	}
}

// Density returns the probability density of a learned σ, and 0 for a known one.
func (n NoiseDistribution) Density(sigma float64) float64 {
	if t := math.Log(sigma); !n.Known() && t >= n.lo && t <= n.hi {
		return n.density.At(t) / sigma
	}
	return 0
}
