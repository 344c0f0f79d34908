package audit

import (
	"math"
	"slices"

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

const tail = 0.05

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

// scorer maps values to normal scores, by interpolating between exact quantiles.
type scorer struct{ values, scores []float64 }

// Scores beyond this are clipped, so that a stray draw cannot outweigh the rest.
const maxScore = 6

func newScorer(d exact) scorer {
	s := scorer{scores: plotdata.Range{Min: -maxScore, Max: maxScore}.Grid(601)}
	for _, z := range s.scores {
		s.values = append(s.values, d.Quantile(math.Erfc(-z/math.Sqrt2)/2))
	}
	return s
}

func (s scorer) all(values []float64) []float64 {
	scores := make([]float64, len(values))
	for i, x := range values {
		switch at, _ := slices.BinarySearch(s.values, x); at {
		case 0:
			scores[i] = -maxScore
		case len(s.values):
			scores[i] = maxScore
		default:
			share := (x - s.values[at-1]) / (s.values[at] - s.values[at-1])
			scores[i] = s.scores[at-1] + share*(s.scores[at]-s.scores[at-1])
		}
	}
	return scores
}

// parameterAudit is the comparisons of one parameter, and how well its chains mixed.
type parameterAudit struct {
	quantities []Quantity
	marginal   Marginal
	scores     []float64
	convergence
}

// effective returns the mean of f over the scores, and how many independent draws it is worth.
// A function that varies little can seem to mix well by luck, so it is given at
// least half the autocorrelation time of the draws themselves.
func (l lengths) effective(scores []float64, drawTime float64, f func(i int) float64) (mean, size float64) {
	series := make([]float64, len(scores))
	for i := range series {
		series[i] = f(i)
	}
	time, _ := mixing(l.halves(series))
	if math.IsNaN(time) {
		time = drawTime
	}
	return stat.Mean(series, nil), float64(len(series)) / max(time, drawTime/2, 0.5)
}

func (l lengths) auditParameter(name string, values []float64, d exact) parameterAudit {
	sorted := slices.Clone(values)
	slices.Sort(sorted)
	quantile := func(p float64) float64 { return stat.Quantile(p, stat.Empirical, sorted, nil) }
	shown := plotdata.Span(quantile(0.002), quantile(0.998), d.Quantile(0.002), d.Quantile(0.998)).Pad(0.03)
	scores := newScorer(d).all(values)
	a := parameterAudit{marginal: Marginal{name, values, shown, d.Density}, scores: scores}
	a.convergence = l.converge(values, sorted)

	mean, sd := stat.MeanStdDev(values, nil)
	centre, size := l.effective(scores, a.time, func(i int) float64 { return scores[i] })
	a.quantities = append(a.quantities, Quantity{name, Mean, d.Mean(), mean, centre * math.Sqrt(size)})

	// The variance of normal scores is chi-squared; its cube root is close to normal (Wilson and Hilferty).
	variance, size := l.effective(scores, a.time, func(i int) float64 { return (scores[i] - centre) * (scores[i] - centre) })
	variance /= 1 - min(0.5, max(a.time, 1)/float64(len(scores)))
	z := (math.Cbrt(variance) - 1 + 2/(9*size)) / math.Sqrt(2/(9*size))
	if math.Abs(centre) > maxScore/2 { // clipped scores say nothing of the spread
		z = math.NaN()
	}
	a.quantities = append(a.quantities, Quantity{name, SD, d.SD(), sd, z})

	for _, side := range []struct {
		statistic Statistic
		p, sign   float64
	}{{LowerQuantile, tail, -1}, {UpperQuantile, 1 - tail, 1}} {
		edge := d.Quantile(side.p)
		share, size := l.effective(scores, a.time, func(i int) float64 { return max(0, math.Copysign(1, side.sign*(values[i]-edge))) })
		z := side.sign * binomialScore(share, tail, size)
		a.quantities = append(a.quantities, Quantity{name, side.statistic, edge, quantile(side.p), z})
	}
	return a
}

// binomialScore is the signed root of the deviance, which stays close to normal for small counts.
func binomialScore(share, p, size float64) float64 {
	deviance := 2 * size * stat.KullbackLeibler([]float64{share, 1 - share}, []float64{p, 1 - p})
	return math.Copysign(math.Sqrt(max(deviance, 0)), share-p)
}

// auditPair tests a correlation through the sum and the difference of the two
// standardised weights, whose exact distributions are known: too high a
// correlation widens the one and narrows the other.
func (l lengths) auditPair(name string, x, y []float64, dx, dy regression.Distribution, drawTime float64) Quantity {
	ratio := dx.HalfWidth() / dy.HalfWidth()
	combined := func(factor float64) []float64 {
		values := make([]float64, len(x))
		for i := range values {
			values[i] = x[i] + factor*y[i]
		}
		return newScorer(dx.Plus(factor, dy)).all(values)
	}
	sum, difference := combined(ratio), combined(-ratio)
	sumCentre, differenceCentre := stat.Mean(sum, nil), stat.Mean(difference, nil)
	excess, size := l.effective(sum, drawTime, func(i int) float64 {
		a, b := sum[i]-sumCentre, difference[i]-differenceCentre
		return a*a - b*b
	})
	// Each square has variance 2. Dividing by their mean keeps a wrong scale from counting as a wrong correlation.
	level := (stat.Variance(sum, nil) + stat.Variance(difference, nil)) / 2
	z := excess / level * math.Sqrt(size/4)
	if max(math.Abs(sumCentre), math.Abs(differenceCentre)) > maxScore/2 {
		z = math.NaN()
	}
	return Quantity{name, Correlation, dx.Correlation(dy), stat.Correlation(x, y, nil), z}
}

// auditCoupling tests that a weight spreads with σ as it should. Standardised by
// its distribution given σ, it is normal and independent of σ.
func (l lengths) auditCoupling(name string, values []float64, d regression.Distribution, sigma parameterAudit, drawTime float64) Quantity {
	sizes := make([]float64, len(values))
	for i, x := range values {
		given := d.Given(sigma.marginal.Values[i])
		z := (x - given.Mean) / given.SD
		sizes[i] = math.Sqrt(min(math.Abs(z), maxScore)) // a root is near enough to normal to correlate
	}
	r := stat.Correlation(sizes, sigma.scores, nil)
	centre, sigmaCentre := stat.Mean(sizes, nil), stat.Mean(sigma.scores, nil)
	_, size := l.effective(sizes, drawTime, func(i int) float64 { return (sizes[i] - centre) * (sigma.scores[i] - sigmaCentre) })
	return Quantity{name, Coupling, 0, r, r * math.Sqrt(size)}
}
