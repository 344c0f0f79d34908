package regression

import (
	"math"

	"github.com/credible/credible/internal/numeric"
)

// sigmaDensity is the posterior of σ in one fit: a single value if that is known.
type sigmaDensity struct {
	prior   NoisePrior
	density *numeric.Density // of log σ; nil if σ is known
	lo, hi  float64          // the range of log σ that was integrated
	moments float64          // how many moments of σ exist, up to 2
	mean    float64          // of a learned σ; NaN if it does not exist
}

// inferNoise returns the posterior of σ and the log evidence.
func inferNoise(l *likelihood, noise Noise, reference *factor) (sigmaDensity, float64, error) {
	if noise.kind == KnownNoise {
		return sigmaDensity{prior: NoisePrior{noise, noise.a, noise.a}, moments: 2}, l.log(math.Log(noise.a), l.residual()), nil
	}
	prior, lo, hi, err := noise.resolve(l, reference)
	if err != nil {
		return sigmaDensity{}, 0, err
	}
	// A moment that barely exists comes from beyond the range, and is withheld.
	moments := min(2, math.Floor(prior.tailPower()+l.count()-l.flatSize()-0.3))
	logPrior := prior.logDensity()
	logDensity := func(t float64) float64 { return logPrior(t) + l.log(t, l.residual()) }
	density := l.integrate(logDensity, l.hasOnePeak(), l.residual(), lo, hi, moments)
	return sigmaDensity{prior: prior, density: density, lo: lo, hi: hi, moments: moments}, density.LogMass, nil
}

func (s *sigmaDensity) known() bool { return s.density == nil }

func (s *sigmaDensity) likeliestVariance() float64 {
	if s.known() {
		return s.prior.Lower * s.prior.Lower
	}
	return math.Exp(2 * s.density.Mode)
}

func (s *sigmaDensity) quantile(p float64) float64 {
	if s.known() {
		return s.prior.Lower
	}
	return math.Exp(s.density.Quantile(p))
}

// NoiseDistribution is the posterior of σ: a single value if that is known.
type NoiseDistribution struct{ parts []part }

// Known reports whether σ was given rather than learned.
func (n NoiseDistribution) Known() bool { return len(n.parts) > 0 && n.parts[0].fit.noise.known() }

// Prior returns the prior that was used.
func (n NoiseDistribution) Prior() NoisePrior {
	if len(n.parts) == 0 {
		return NoisePrior{}
	}
	return heaviest(n.parts).fit.noise.prior
}

// over averages a function of each part's density, and of the factor on its σ.
func (n NoiseDistribution) over(f func(s *sigmaDensity, factor float64) float64) float64 {
	return average(n.parts, func(p *part) float64 { return f(&p.fit.noise, p.noiseFactor()) })
}

// Mean returns the mean of σ, or NaN if it does not exist.
func (n NoiseDistribution) Mean() float64 {
	if n.Known() {
		return n.Prior().Lower
	}
	return n.over(func(s *sigmaDensity, factor float64) float64 { return factor * s.mean })
}

// SD returns the standard deviation of σ, or NaN if it does not exist.
func (n NoiseDistribution) SD() float64 {
	if n.Known() {
		return 0
	}
	mean := n.Mean()
	return math.Sqrt(n.over(func(s *sigmaDensity, factor float64) float64 {
		if s.moments < 2 {
			return math.NaN()
		}
		return s.density.Rule.Expect(func(t float64) float64 { return math.Pow(factor*math.Exp(t)-mean, 2) })
	}))
}

// Quantile returns the σ with probability p below it, or NaN unless 0 < p < 1.
func (n NoiseDistribution) Quantile(p float64) float64 {
	if !(p > 0 && p < 1) || len(n.parts) == 0 {
		return math.NaN()
	}
	lo, hi := math.Inf(1), 0.0
	for _, part := range n.parts {
		own := part.noiseFactor() * part.fit.noise.quantile(p)
		lo, hi = min(lo, own), max(hi, own)
	}
	if lo == hi {
		return lo
	}
	excess := func(t float64) float64 { return n.CDF(math.Exp(t)) - p }
	lo, hi = math.Log(lo), math.Log(hi)
	return math.Exp(numeric.Root(excess, lo, min(excess(lo), 0), hi, max(excess(hi), 0), 1e-9))
}

// Interval returns the central interval that holds σ with the given probability.
func (n NoiseDistribution) Interval(level float64) (lower, upper float64) {
	return n.Quantile((1 - level) / 2), n.Quantile((1 + level) / 2)
}

// CDF returns the probability that σ is at most sigma.
func (n NoiseDistribution) CDF(sigma float64) float64 {
	return n.over(func(s *sigmaDensity, factor float64) float64 {
		switch own := sigma / factor; {
		case own <= 0 || own < s.prior.Lower:
			return 0
		case s.known():
			return 1
		default:
			return s.density.CDF(math.Log(own))
		}
	})
}

// Density returns the probability density of a learned σ, and 0 for a known one.
func (n NoiseDistribution) Density(sigma float64) float64 {
	return n.over(func(s *sigmaDensity, factor float64) float64 {
		if t := math.Log(sigma / factor); !s.known() && t >= s.lo && t <= s.hi {
			return s.density.At(t) / sigma
		}
		return 0
	})
}
