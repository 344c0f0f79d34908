package regression

import (
	"math"

	"github.com/credible/credible/internal/numeric"
)

var logTwoPi = math.Log(2 * math.Pi)

// likelihood is the probability of the data given σ, with the weights
// integrated out. Flat directions leave out a constant.
type likelihood struct {
	data          *factor
	spectrum      *spectrum
	priorVariance float64 // of θ along each proper direction
	repeat        float64
	flat          bool // whether the prior is of the flat kind
}

// count is the number of rows, with their repeats.
func (l *likelihood) count() float64 { return l.repeat * float64(l.data.rows) }

// degrees is the count less the rank.
func (l *likelihood) degrees() float64 { return l.count() - float64(l.data.rank()) }

// residual is the sum of squares left by least squares.
func (l *likelihood) residual() float64 { return l.repeat * l.data.residual.Hi }

// sumOfSquares is that of the distances from the prior mean.
func (l *likelihood) sumOfSquares() float64 {
	sum := l.residual()
	for _, g := range l.spectrum.groups {
		sum += l.repeat * g.signal
	}
	return sum
}

func (l *likelihood) flatSize() float64 {
	if first := l.spectrum.groups[0]; first.flat {
		return first.size()
	}
	return 0
}

// log returns the log likelihood at t = log σ, given the residual sum of squares.
func (l *likelihood) log(t, residual float64) float64 {
	noise := math.Exp(2 * t)
	deviance := l.count()*logTwoPi + 2*l.repeat*l.data.logErrors +
		2*t*l.degrees() + residual/noise
	for _, g := range l.spectrum.groups {
		if g.gain > 0 && !g.flat {
			total := l.marginalVariance(g, noise)
			deviance += g.size()*math.Log(total) + l.repeat*g.signal/total
		}
	}
	return -deviance / 2
}

// hasOnePeak reports whether the density of log σ surely has one peak. Every term of it is concave
// but that of the data's distance from the prior mean, which can make a second only if it is large.
func (l *likelihood) hasOnePeak() bool {
	var distance float64
	for _, g := range l.spectrum.groups {
		if g.gain > 0 {
			distance += l.repeat * g.signal / l.marginalVariance(g, 0)
		}
	}
	return distance < 4
}

// integrate returns a density of log σ that comes from these rows, or nearly all of them, which leave the given residual.
func (l *likelihood) integrate(logDensity func(float64) float64, onePeak bool, residual, lo, hi, growth float64) *numeric.Density {
	degrees := l.degrees()
	if !onePeak || degrees < 1 {
		return numeric.NewDensity(logDensity, lo, hi, growth)
	}
	return numeric.NewBell(logDensity, math.Log(residual/degrees)/2, 1/math.Sqrt(2*degrees), lo, hi, growth)
}

// marginalVariance is the prior predictive variance of the data along a direction of g,
// given the noise variance.
func (l *likelihood) marginalVariance(g *group, noise float64) float64 {
	if g.flat {
		return math.Inf(1)
	}
	return noise + l.repeat*g.gain*l.priorVariance
}

// update returns, for a direction of g and a noise variance, the posterior
// variance and the shares of the mean that come from the data and from the
// prior. The shares sum to 1, but each is accurate when small.
func (l *likelihood) update(g *group, noise float64) (variance, fromData, fromPrior float64) {
	if g.flat {
		return noise / (l.repeat * g.gain), 1, 0
	}
	total := l.marginalVariance(g, noise)
	return l.priorVariance * (noise / total), l.repeat * g.gain * l.priorVariance / total, noise / total
}
