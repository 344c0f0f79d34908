package audit

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// Statistic names what is compared.
type Statistic string

// The statistics.
const (
	Mean          Statistic = "mean"
	SD            Statistic = "sd"
	LowerQuantile Statistic = "q05"
	UpperQuantile Statistic = "q95"
	Correlation   Statistic = "correlation"
	// Coupling is the correlation between σ and the size of a weight's z-score given σ. It should be 0.
	Coupling Statistic = "coupling"
)

const (
	tail     = 0.05
	constant = 1e-7 // scores with no more variance than this are all the same, but for rounding
)

// Quantity is one comparison. Z is the discrepancy in Monte Carlo errors: standard
// normal for correct draws, and positive where the estimate is too high.
type Quantity struct {
	Name            string
	Statistic       Statistic
	Exact, Estimate float64
	Z               float64
}

// exact is the posterior of a weight or of σ.
type exact interface {
	Mean() float64
	SD() float64
	CDF(float64) float64
	Quantile(float64) float64
	Density(float64) float64
}

// Marginal is the draws of one quantity beside its exact density.
type Marginal struct {
	Name    string
	Values  []float64
	Range   plotdata.Range // that shows both
	Density func(float64) float64
}

// parameterAudit is the comparisons of one parameter, and how well its chains mixed.
type parameterAudit struct {
	quantities               []Quantity
	marginal                 Marginal
	scorer                   *scorer
	scoreMean, scoreVariance float64
	convergence
}

// effective returns the mean of the series, which it spoils, and how many independent draws it is worth.
// A series that varies little can seem to mix well by luck, so it is given at
// least half the autocorrelation time of the draws themselves.
func (a *auditor) effective(drawTime float64) (mean, size float64) {
	mean = stat.Mean(a.series, nil)
	time := newMixing(a.halves(a.series)).time()
	if math.IsNaN(time) {
		time = drawTime
	}
	return mean, float64(len(a.series)) / max(time, drawTime/2, 0.5)
}

func (a *auditor) parameter(name string, values []float64, d exact) parameterAudit {
	sorted := a.sort(values)
	shown := plotdata.Span(sorted.quantile(0.002), sorted.quantile(0.998), d.Quantile(0.002), d.Quantile(0.998)).Pad(0.03)
	lower, upper := sorted.quantile(tail), sorted.quantile(1-tail)
	p := parameterAudit{marginal: Marginal{name, values, shown, d.Density}, scorer: newScorer(d)}
	p.convergence = a.converge(values, sorted.interpolate(0.5), sorted.interpolate(tail), sorted.interpolate(1-tail))

	mean, sd := stat.MeanStdDev(values, nil)
	for i, x := range values {
		a.series[i] = p.scorer.score(x)
	}
	centre, size := a.effective(p.time)
	p.quantities = append(p.quantities, Quantity{name, Mean, d.Mean(), mean, centre * math.Sqrt(size)})

	// The variance of normal scores is chi-squared; its cube root is close to normal (Wilson and Hilferty).
	for i, x := range values {
		apart := p.scorer.score(x) - centre
		a.series[i] = apart * apart
	}
	variance, size := a.effective(p.time)
	p.scoreMean, p.scoreVariance = centre, variance
	variance /= 1 - min(0.5, max(p.time, 1)/float64(len(values)))
	z := (math.Cbrt(variance) - 1 + 2/(9*size)) / math.Sqrt(2/(9*size))
	if math.Abs(centre) > maxScore/2 { // clipped scores say nothing of the spread
		z = math.NaN()
	}
	p.quantities = append(p.quantities, Quantity{name, SD, d.SD(), sd, z})

	for _, side := range []struct {
		statistic         Statistic
		p, estimate, sign float64
	}{{LowerQuantile, tail, lower, -1}, {UpperQuantile, 1 - tail, upper, 1}} {
		edge := d.Quantile(side.p)
		for i, x := range values {
			a.series[i] = indicator(side.sign*(x-edge) > 0)
		}
		share, size := a.effective(p.time)
		z := side.sign * binomialScore(share, tail, size)
		p.quantities = append(p.quantities, Quantity{name, side.statistic, edge, side.estimate, z})
	}
	return p
}

// binomialScore is the signed root of the deviance, which stays close to normal for small counts.
func binomialScore(share, p, size float64) float64 {
	deviance := 2 * size * stat.KullbackLeibler([]float64{share, 1 - share}, []float64{p, 1 - p})
	return math.Copysign(math.Sqrt(max(deviance, 0)), share-p)
}

// pair tests a correlation through the sum and the difference of the two
// standardised weights, whose exact distributions are known: too high a
// correlation widens the one and narrows the other.
func (a *auditor) pair(name string, x, y []float64, dx, dy regression.Distribution, drawTime float64) Quantity {
	ratio := dx.HalfWidth() / dy.HalfWidth()
	ofSum, ofDifference := newScorer(dx.Plus(ratio, dy)), newScorer(dx.Plus(-ratio, dy))
	var sum, difference moments
	for i := range x {
		a.series[i] = ofSum.score(x[i] + ratio*y[i])
		sum.add(a.series[i])
		difference.add(ofDifference.score(x[i] - ratio*y[i]))
	}
	sumCentre, differenceCentre := sum.mean(), difference.mean()
	for i := range x {
		s, d := a.series[i]-sumCentre, ofDifference.score(x[i]-ratio*y[i])-differenceCentre
		a.series[i] = s*s - d*d
	}
	excess, size := a.effective(drawTime)
	// Each square has variance 2. Dividing by their mean keeps a wrong scale from counting as a wrong correlation.
	z := excess / ((sum.variance() + difference.variance()) / 2) * math.Sqrt(size/4)
	if max(math.Abs(sumCentre), math.Abs(differenceCentre)) > maxScore/2 || !(sum.variance()+difference.variance() > constant) {
		z = math.NaN()
	}
	return Quantity{name, Correlation, dx.Correlation(dy), stat.Correlation(x, y, nil), z}
}

// coupling tests that a weight spreads with σ as it should. Standardised by
// its distribution given σ, it is normal and independent of σ.
func (a *auditor) coupling(name string, values []float64, d regression.Distribution, sigma parameterAudit, drawTime float64) Quantity {
	copy(a.series, values)
	d.Standardise(a.series, sigma.marginal.Values)
	var sizes moments
	for i, z := range a.series {
		a.series[i] = math.Sqrt(min(math.Abs(z), maxScore)) // a root is near enough to normal to correlate
		sizes.add(a.series[i])
	}
	centre := sizes.mean()
	for i, x := range sigma.marginal.Values {
		a.series[i] = (a.series[i] - centre) * (sigma.scorer.score(x) - sigma.scoreMean)
	}
	covariance, size := a.effective(drawTime)
	r := covariance / math.Sqrt(sizes.variance()*(1-1/sizes.count)*sigma.scoreVariance)
	if !(min(sizes.variance(), sigma.scoreVariance) > constant) {
		r = math.NaN()
	}
	return Quantity{name, Coupling, 0, r, r * math.Sqrt(size)}
}
