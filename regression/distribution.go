package regression

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Distribution is the posterior of one quantity: a weight, the curve at some
// input, or a new reading. It is normal if the noise is known, and otherwise
// has heavier tails. Only values returned by a [Posterior] are usable.
type Distribution struct {
	posterior *Posterior
	centre    float64   // the value at the anchor
	loadings  []float64 // along each direction of the spectrum
	shares    []share
	noise     float64 // the multiple of σ² that is added
}

// centralProbability is the least tail for which the compact mixture is trusted.
const centralProbability = 2e-3

// stackComponents is room for most compact mixtures without allocating.
const stackComponents = 24

func (p *Posterior) distribution(centre float64, loadings []float64) Distribution {
	return Distribution{posterior: p, centre: centre, loadings: loadings, shares: p.likelihood.spectrum.shares(loadings)}
}

// WithNoise returns the distribution of the quantity plus independent noise of
// standard deviation multiple·σ. For a reading with its own error, that error
// is the multiple; for the mean of m readings, divide it by √m.
func (d Distribution) WithNoise(multiple float64) Distribution {
	d.noise += multiple * multiple
	return d
}

// offset is the mean at a node, less the centre.
func (d *Distribution) offset(n node) float64 {
	var sum float64
	for i, s := range d.shares {
		sum += s.estimated * n.shifts[i]
	}
	return sum
}

func (d *Distribution) variance(n node) float64 {
	sum := d.noise * n.noise
	for i, s := range d.shares {
		sum += s.squared * n.variances[i]
	}
	return sum
}

// components returns the mixture of the quantity less its centre, reusing scratch.
func (d *Distribution) components(m *mixture, scratch components) components {
	scratch = scratch[:0]
	for _, n := range m.nodes {
		scratch = append(scratch, component{n.weight, d.offset(n), math.Sqrt(d.variance(n))})
	}
	return scratch
}

// hasMoment reports whether a moment exists: it may not if the quantity grows
// without bound with σ.
func (d *Distribution) hasMoment(order float64) bool {
	unbounded := d.noise > 0 || (d.posterior.likelihood.flatSize() > 0 && d.shares[0].squared > 0)
	return !unbounded || order <= d.posterior.noise.moments
}

// Mean returns the mean, or NaN if the tails are too heavy for one.
func (d Distribution) Mean() float64 {
	if !d.hasMoment(1) {
		return math.NaN()
	}
	return d.centre + d.offset(d.posterior.full.node)
}

// Centre returns the mean or, where there is none, the median.
func (d Distribution) Centre() float64 {
	if !d.hasMoment(1) {
		return d.Quantile(0.5)
	}
	return d.Mean()
}

// SD returns the standard deviation, or NaN if the tails are too heavy for one.
func (d Distribution) SD() float64 {
	if !d.hasMoment(2) {
		return math.NaN()
	}
	return math.Sqrt(d.variance(d.posterior.full.node) + d.covarianceOfMeans(&d))
}

// HalfWidth returns half the central 68% interval. It equals SD for a normal
// distribution, but always exists and ignores the far tails.
func (d Distribution) HalfWidth() float64 {
	lower, upper := d.Interval(math.Erf(1 / math.Sqrt2))
	return (upper - lower) / 2
}

// Covariance returns the covariance with another quantity of the same
// posterior, taking any noise added to the two as independent. It is NaN if it
// does not exist.
func (d Distribution) Covariance(other Distribution) float64 {
	if !d.hasMoment(2) || !other.hasMoment(2) {
		return math.NaN()
	}
	return d.covariance(&other)
}

// Correlation returns the correlation with another quantity of the same
// posterior. Where the covariance does not exist, it is the limit of the
// correlation as more and more of the tails are included.
func (d Distribution) Correlation(other Distribution) float64 {
	sd := func(d *Distribution) float64 { return math.Sqrt(d.covariance(d) + d.noise*d.posterior.full.noise) }
	return min(max(d.covariance(&other)/sd(&d)/sd(&other), -1), 1)
}

func (d *Distribution) covariance(other *Distribution) float64 {
	full := d.posterior.full
	if other.posterior.full != full {
		return math.NaN()
	}
	sum := d.covarianceOfMeans(other)
	for i, g := range d.posterior.likelihood.spectrum.groups {
		for k := g.from; k < g.to; k++ {
			sum += d.loadings[k] * other.loadings[k] * full.variances[i]
		}
	}
	return sum
}

// covarianceOfMeans is the part of a covariance that comes from both means
// moving with σ.
func (d *Distribution) covarianceOfMeans(other *Distribution) float64 {
	full := d.posterior.full
	if len(d.shares) == 1 { // the usual case, in which the shifts have one variance
		return d.shares[0].estimated * other.shares[0].estimated * full.firstShiftVariance
	}
	mean, otherMean := d.offset(full.node), other.offset(full.node)
	var sum float64
	for _, n := range full.nodes {
		sum += n.weight * (d.offset(n) - mean) * (other.offset(n) - otherMean)
	}
	return sum
}

// Quantile returns the value with probability p below it, or NaN unless 0 < p < 1.
func (d Distribution) Quantile(p float64) float64 {
	if !(p > 0 && p < 1) {
		return math.NaN()
	}
	lower, upper := d.tails(min(p, 1-p), p <= 0.5, p > 0.5)
	if p <= 0.5 {
		return lower
	}
	return upper
}

// Interval returns the central interval that holds the quantity with the given
// probability, or NaNs unless 0 < level < 1.
func (d Distribution) Interval(level float64) (lower, upper float64) {
	if !(level > 0 && level < 1) {
		return math.NaN(), math.NaN()
	}
	return d.tails((1-level)/2, true, true)
}

// tails returns the values that cut off a probability below and above.
func (d *Distribution) tails(probability float64, wantLower, wantUpper bool) (lower, upper float64) {
	p := d.posterior
	mixture := p.full
	if probability >= centralProbability {
		mixture = p.compact()
	}
	var scratch [stackComponents]component
	tail, components := p.tail(probability, mixture), d.components(mixture, scratch[:])
	if wantLower {
		lower = d.centre + components.quantile(tail, p.tolerance)
	}
	if wantUpper {
		upper = d.centre - components.mirror().quantile(tail, p.tolerance)
	}
	return lower, upper
}

// tail returns the tail of a probability. The last two are remembered, since
// most callers ask for the same ones over and over.
func (p *Posterior) tail(probability float64, m *mixture) *tail {
	var recent [2]*tail
	if known := p.tails.Load(); known != nil {
		recent = *known
	}
	for _, t := range recent {
		if t != nil && t.probability == probability {
			return t
		}
	}
	noise := Distribution{noise: 1}
	t := newTail(probability, noise.components(m, nil), p.tolerance)
	p.tails.Store(&[2]*tail{t, recent[0]})
	return t
}

// CDF returns the probability that the quantity is at most x.
func (d Distribution) CDF(x float64) float64 { return d.beyond(x, false) }

// Above returns the probability that the quantity exceeds x. Unlike 1 − CDF(x),
// it is accurate when small.
func (d Distribution) Above(x float64) float64 { return d.beyond(x, true) }

func (d *Distribution) beyond(x float64, upper bool) float64 {
	var scratch [stackComponents]component
	probability := func(m *mixture) float64 {
		components := d.components(m, scratch[:])
		switch {
		case components[0].sd == 0 && (x >= d.centre) != upper:
			return 1
		case components[0].sd == 0:
			return 0
		case upper:
			return components.mirror().cdf(d.centre - x)
		default:
			return components.cdf(x - d.centre)
		}
	}
	if p := probability(d.posterior.compact()); p >= centralProbability {
		return p
	}
	return probability(d.posterior.full)
}

// LogDensity returns the logarithm of the probability density at x.
func (d Distribution) LogDensity(x float64) float64 {
	var scratch [stackComponents]component
	components := d.components(d.posterior.compact(), scratch[:])
	if middle := components[len(components)/2]; len(components) > 8 || math.Abs(x-d.centre-middle.mean) > 3*middle.sd {
		components = d.components(d.posterior.full, components)
	}
	return components.logDensity(x - d.centre)
}

// Density returns the probability density at x.
func (d Distribution) Density(x float64) float64 { return math.Exp(d.LogDensity(x)) }

// Plus returns the distribution of d + factor·other, for a quantity of the same
// posterior; for any other its values are NaN. Any noise added to the two is
// taken as independent.
func (d Distribution) Plus(factor float64, other Distribution) Distribution {
	if other.posterior.full != d.posterior.full {
		d.centre = math.NaN()
		return d
	}
	loadings := floats.AddScaledTo(make([]float64, len(d.loadings)), d.loadings, factor, other.loadings)
	sum := d.posterior.distribution(d.centre+factor*other.centre, loadings)
	sum.noise = d.noise + factor*factor*other.noise
	return sum
}

// Given returns the distribution that the quantity would have if σ were known.
func (d Distribution) Given(sigma float64) Normal {
	n := d.posterior.node(1, sigma*sigma)
	return Normal{d.centre + d.offset(n), math.Sqrt(d.variance(n))}
}
