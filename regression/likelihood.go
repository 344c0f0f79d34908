package regression

import "math"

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
		2*t*(l.count()-float64(l.data.rank())) + residual/noise
	for _, g := range l.spectrum.groups {
		if g.gain > 0 && !g.flat {
			total := l.marginalVariance(g, noise)
			deviance += g.size()*math.Log(total) + l.repeat*g.signal/total
		}
	}
	return -deviance / 2
}

// marginalVariance is the prior predictive variance of the data along a direction of g,
// given the noise variance.
func (l *likelihood) marginalVariance(g group, noise float64) float64 {
	if g.flat {
		return math.Inf(1)
	}
	return noise + l.repeat*g.gain*l.priorVariance
}

// update returns, for a direction of g and a noise variance, the posterior
// variance and the shares of the mean that come from the data and from the
// prior. The shares sum to 1, but each is accurate when small.
func (l *likelihood) update(g group, noise float64) (variance, fromData, fromPrior float64) {
	if g.flat {
		return noise / (l.repeat * g.gain), 1, 0
	}
	total := l.marginalVariance(g, noise)
	return l.priorVariance * (noise / total), l.repeat * g.gain * l.priorVariance / total, noise / total
}
