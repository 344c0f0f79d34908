package regression

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/drift"
)

// Distribution is the posterior of one quantity: a weight, the curve at some
// input, or a new reading. It is normal if every scale is known, and otherwise
// has heavier tails. Only a [Posterior] makes one; the zero value answers NaN.
type Distribution struct {
	posterior *Posterior
	terms     []term  // one for each part of the posterior
	noise     float64 // the multiple of σ² that is added

	rare   bool          // whether few such are asked for, so that no table or compact mixture is worth making
	timed  bool          // whether it has the drift of a series at one time
	shocks []drift.Shock // added along with any noise
}

// centralProbability is the least tail for which the compact mixtures are trusted.
const centralProbability = 2e-3

// stackComponents is room for most compact mixtures without allocating.
const stackComponents = 32

// WithNoise returns the distribution of the quantity plus independent noise of
// standard deviation multiple·σ. For a reading with its own error, that error
// is the multiple; for the mean of m readings, divide it by √m.
func (d Distribution) WithNoise(multiple float64) Distribution {
	d.noise += multiple * multiple
	return d
}

// origin is what means are kept as offsets from, so that rounding them loses nothing.
func (d *Distribution) origin() float64 { return d.terms[0].centre }

// components returns the mixture of the quantity less its origin, reusing scratch.
// The compact one has fewer components, and serves only for central probabilities.
func (d *Distribution) components(compact bool, scratch components) components {
	all := scratch[:0]
	for i := range d.terms {
		t, from := &d.terms[i], len(all)
		m := t.fit.full
		if compact && !d.rare {
			m = t.fit.compact()
		}
		all = t.components(m, d.noise, t.centre-d.origin(), all)
		for k := from; k < len(all); k++ {
			all[k].weight *= d.posterior.parts[i].weight
		}
	}
	if !d.shocked() {
		return all
	}
	return all.convolve(d.shocks)
}

func (d *Distribution) shocked() bool { return d.noise > 0 && d.shocks != nil }

// shockMoments returns the mean and variance that shocks add.
func (d *Distribution) shockMoments() (mean, variance float64) {
	for i := 0; d.shocked() && i < len(d.shocks); i++ {
		s := d.shocks[i]
		mean += s.Probability * s.Mean
		variance += s.Probability * (s.Variance + s.Mean*s.Mean)
	}
	return mean, variance - mean*mean
}

func (d *Distribution) hasMoment(order float64) bool {
	for i := range d.terms {
		if !d.terms[i].hasMoment(order, d.noise) {
			return false
		}
	}
	return len(d.terms) > 0
}

// offset returns the mean in one part, less the origin.
func (d *Distribution) offset(part int) float64 {
	t := &d.terms[part]
	return t.centre - d.origin() + t.offset(&t.fit.full.node)
}

func (d *Distribution) meanOffset() (sum float64) {
	for i := range d.terms {
		sum += d.posterior.parts[i].weight * d.offset(i)
	}
	return sum
}

// Mean returns the mean, or NaN if the tails are too heavy for one.
func (d Distribution) Mean() float64 {
	if !d.hasMoment(1) {
		return math.NaN()
	}
	shock, _ := d.shockMoments()
	return d.origin() + d.meanOffset() + shock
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
	return math.Sqrt(d.variance())
}

func (d *Distribution) variance() float64 {
	mean := d.meanOffset()
	_, sum := d.shockMoments()
	for i := range d.terms {
		t, apart := &d.terms[i], d.offset(i)-mean
		sum += d.posterior.parts[i].weight * (t.variance(&t.fit.full.node, d.noise) + t.covarianceOfMeans(t) + apart*apart)
	}
	return sum
}

// HalfWidth returns half the central 68% interval. It equals SD for a normal
// distribution, but always exists and ignores the far tails.
func (d Distribution) HalfWidth() float64 {
	lower, upper := d.Interval(math.Erf(1 / math.Sqrt2))
	return (upper - lower) / 2
}

// joins reports whether two quantities have a joint distribution.
func (d *Distribution) joins(other *Distribution) bool {
	return len(d.terms) > 0 && len(d.terms) == len(other.terms) && !d.timed && !other.timed &&
		d.terms[0].fit.full == other.terms[0].fit.full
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
	return min(max(d.covariance(&other)/math.Sqrt(d.variance())/math.Sqrt(other.variance()), -1), 1)
}

func (d *Distribution) covariance(other *Distribution) (sum float64) {
	if !d.joins(other) {
		return math.NaN()
	}
	mean, otherMean := d.meanOffset(), other.meanOffset()
	for i := range d.terms {
		between := (d.offset(i) - mean) * (other.offset(i) - otherMean)
		sum += d.posterior.parts[i].weight * (d.terms[i].covariance(&other.terms[i]) + between)
	}
	return sum
}

// Quantile returns the value with probability p below it, or NaN unless 0 < p < 1.
func (d Distribution) Quantile(p float64) float64 {
	lower, upper := d.tails(min(p, 1-p), p <= 0.5, p > 0.5)
	if p <= 0.5 {
		return lower
	}
	return upper
}

// Interval returns the central interval that holds the quantity with the given
// probability, or NaNs unless 0 < level < 1.
func (d Distribution) Interval(level float64) (lower, upper float64) {
	if !(level > 0) {
		return math.NaN(), math.NaN()
	}
	return d.tails((1-level)/2, true, true)
}

// tails returns the values that cut off a probability below and above.
func (d *Distribution) tails(probability float64, wantLower, wantUpper bool) (lower, upper float64) {
	if !(probability > 0) || len(d.terms) == 0 {
		return math.NaN(), math.NaN()
	}
	tail := d.posterior.tail(probability)
	if wantLower && wantUpper && !d.rare && len(d.terms) == 1 && !d.shocked() && probability >= centralProbability {
		if table := tail.tabulated(d.terms[0].fit); table != nil {
			lower, upper = table.tails(&d.terms[0], d.noise)
			return d.origin() + lower, d.origin() + upper
		}
	}
	var scratch [stackComponents]component
	components := d.components(probability >= centralProbability, scratch[:])
	if wantLower {
		lower = d.origin() + components.quantile(tail)
	}
	if wantUpper {
		upper = d.origin() - components.mirror().quantile(tail)
	}
	return lower, upper
}

// CDF returns the probability that the quantity is at most x.
func (d Distribution) CDF(x float64) float64 { return d.beyond(x, false) }

// Above returns the probability that the quantity exceeds x. Unlike 1 − CDF(x),
// it is accurate when small.
func (d Distribution) Above(x float64) float64 { return d.beyond(x, true) }

func (d *Distribution) beyond(x float64, upper bool) float64 {
	if len(d.terms) == 0 {
		return math.NaN()
	}
	var scratch [stackComponents]component
	probability := func(compact bool) float64 {
		components := d.components(compact, scratch[:])
		switch {
		case components[0].sd == 0 && (x >= d.origin()) != upper:
			return 1
		case components[0].sd == 0:
			return 0
		case upper:
			return components.mirror().cdf(d.origin() - x)
		default:
			return components.cdf(x - d.origin())
		}
	}
	if p := probability(true); p >= centralProbability || len(d.terms) > 1 { // a grid of scales is no more exact than this
		return p
	}
	return probability(false)
}

// LogDensity returns the logarithm of the probability density at x.
func (d Distribution) LogDensity(x float64) float64 {
	if len(d.terms) == 0 {
		return math.NaN()
	}
	var scratch [stackComponents]component
	components := d.components(true, scratch[:])
	middle := components[len(components)/2]
	if len(d.terms) == 1 && (len(components) > 8 || math.Abs(x-d.origin()-middle.mean) > 3*middle.sd) {
		components = d.components(false, components)
	}
	return components.logDensity(x - d.origin())
}

// Density returns the probability density at x.
func (d Distribution) Density(x float64) float64 { return math.Exp(d.LogDensity(x)) }

// Plus returns the distribution of d + factor·other, for a quantity of the same
// posterior; for any other its values are NaN. Any noise added to the two is
// taken as independent.
func (d Distribution) Plus(factor float64, other Distribution) Distribution {
	if !d.joins(&other) {
		return Distribution{}
	}
	sum := Distribution{posterior: d.posterior, noise: d.noise + factor*factor*other.noise}
	for i := range d.terms {
		t := d.terms[i].plus(factor, &other.terms[i])
		if sum.noise > 0 {
			t.growth = (d.noise*d.terms[i].growth + factor*factor*other.noise*other.terms[i].growth) / sum.noise
		}
		sum.terms = append(sum.terms, t)
	}
	return sum
}

// Times returns the distribution of the quantity times a factor. Any noise grows with it.
func (d Distribution) Times(factor float64) Distribution {
	scaled := func(values []float64) []float64 { return floats.ScaleTo(make([]float64, len(values)), factor, values) }
	d.terms, d.shocks = slices.Clone(d.terms), slices.Clone(d.shocks)
	for i, t := range d.terms {
		d.terms[i] = t.fit.term(factor*t.centre, scaled(t.loadings))
		d.terms[i].own, d.terms[i].growth = scaled(t.own), t.growth*factor*factor
		d.terms[i].spread, d.terms[i].drift = t.spread*factor*factor, t.drift*factor*factor
	}
	for i, s := range d.shocks {
		d.shocks[i].Mean, d.shocks[i].Variance = factor*s.Mean, factor*factor*s.Variance
	}
	return d
}

// Given returns the distribution that the quantity would have if σ were known.
// Its values are NaN if other scales are learned too.
func (d Distribution) Given(sigma float64) Normal {
	if len(d.terms) != 1 {
		return Normal{math.NaN(), math.NaN()}
	}
	t := &d.terms[0]
	n := t.fit.node(1, sigma*sigma)
	return Normal{t.centre + t.offset(n), math.Sqrt(t.variance(n, d.noise))}
}
