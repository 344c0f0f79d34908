package regression

import (
	"math"

	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/numeric"
)

// component is one Gaussian of a one-dimensional mixture.
type component struct{ weight, mean, sd float64 }

type components []component

func (cs components) cdf(x float64) float64 {
	var p float64
	for _, c := range cs {
		below, _ := numeric.Normal((x - c.mean) / c.sd)
		p += c.weight * below
	}
	return min(p, 1)
}

// convolve returns the mixture of x plus one of some shocks, the first of which is
// none. A shock is far wider than the components differ, so with one they count as a single normal.
func (cs components) convolve(shocks []drift.Shock) components {
	var mean, variance float64
	for _, c := range cs {
		mean += c.weight * c.mean
	}
	for i, c := range cs {
		variance += c.weight * (c.sd*c.sd + (c.mean-mean)*(c.mean-mean))
		cs[i].weight *= shocks[0].Probability
	}
	for _, s := range shocks[1:] {
		cs = append(cs, component{s.Probability, mean + s.Mean, math.Sqrt(variance + s.Variance)})
	}
	return cs
}

// mirror turns the mixture of x into that of −x.
func (cs components) mirror() components {
	for i := range cs {
		cs[i].mean = -cs[i].mean
	}
	return cs
}

func (cs components) logDensity(x float64) float64 {
	if _, density, _ := cs.expand(x); density > 1e-150 && density < 1e150 {
		return math.Log(density)
	}
	exponent := func(c component) float64 { z := (x - c.mean) / c.sd; return -z * z / 2 }
	highest := math.Inf(-1)
	for _, c := range cs {
		if c.weight > 0 {
			highest = max(highest, exponent(c))
		}
	}
	var sum float64
	for _, c := range cs {
		if c.weight > 0 {
			sum += c.weight / c.sd * math.Exp(exponent(c)-highest)
		}
	}
	return highest + math.Log(sum) - logTwoPi/2
}

// summarise returns the mean, the mean of the sds, and the relative variance of the sds, capped at ½.
func (cs components) summarise() (mean, sd, spread float64) {
	var square float64
	for _, c := range cs {
		mean, sd, square = mean+c.weight*c.mean, sd+c.weight*c.sd, square+c.weight*c.sd*c.sd
	}
	return mean, sd, min(square/(sd*sd)-1, 0.5)
}

// quantile returns the point that cuts off the lower tail, by Halley's method within a bracket.
// Its error in probability is below the fit's tolerance.
func (cs components) quantile(t *tail) float64 {
	p, z := t.probability, t.normal
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, c := range cs {
		own := c.mean + z*c.sd
		if !(own >= lo) { // min and max take several times as long
			lo = own
		}
		if own > hi {
			hi = own
		}
	}
	if !(lo < hi) {
		return lo
	}
	mean, sd, spread := cs.summarise()
	x := mean + z*sd*(1+t.excess*spread) // exact if the prior has no say
	for range 200 {
		if !(x > lo && x < hi) {
			x = middle(lo, hi)
		}
		cdf, density, slope := cs.expand(x)
		excess := cdf - p
		if excess < 0 {
			lo = x
		} else {
			hi = x
		}
		newton := excess / density
		if math.Abs(excess) <= t.lastStep*p {
			return x - newton/(1-newton*slope/(2*density))
		}
		x -= newton / max(0.2, 1-newton*slope/(2*density))
	}
	return middle(lo, hi)
}

// middle bisects a bracket, geometrically if it spans orders of magnitude.
func middle(lo, hi float64) float64 {
	if hi < 0 && lo < 10*hi {
		return -math.Sqrt(-lo) * math.Sqrt(-hi)
	}
	return lo + (hi-lo)/2
}

// expand returns the distribution function at x and its first two derivatives.
func (cs components) expand(x float64) (cdf, density, slope float64) {
	for _, c := range cs {
		precision := 1 / c.sd
		z := (x - c.mean) * precision
		below, height := numeric.Normal(z)
		height *= c.weight * precision
		cdf += c.weight * below
		density += height
		slope -= height * z * precision
	}
	return cdf, density, slope
}
