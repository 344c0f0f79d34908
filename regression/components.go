package regression

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// component is one Gaussian of a one-dimensional mixture.
type component struct{ weight, mean, sd float64 }

type components []component

func (cs components) cdf(x float64) float64 {
	var p float64
	for _, c := range cs {
		p += c.weight * math.Erfc((c.mean-x)/(c.sd*math.Sqrt2))
	}
	return min(p/2, 1)
}

// mirror turns the mixture of x into that of −x.
func (cs components) mirror() components {
	for i := range cs {
		cs[i].mean = -cs[i].mean
	}
	return cs
}

func (cs components) logDensity(x float64) float64 {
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

// quantile solves cdf(x) = p, for p ≤ ½, by Halley's method within a bracket.
// Its error in probability is below tolerance.
func (cs components) quantile(p, tolerance float64) float64 {
	z := mathext.NormalQuantile(p)
	lo, hi := math.Inf(1), math.Inf(-1)
	var mean, sd, square float64
	for _, c := range cs {
		own := c.mean + z*c.sd
		lo, hi = min(lo, own), max(hi, own)
		mean, sd, square = mean+c.weight*c.mean, sd+c.weight*c.sd, square+c.weight*c.sd*c.sd
	}
	if !(lo < hi) {
		return lo
	}
	// The first guess widens the normal quantile as a small spread of sds would.
	x := mean + z*sd*(1+min(square/(sd*sd)-1, 0.5)*(z*z-2)/2)
	lastStep := math.Cbrt(tolerance) / 2 // convergence is cubic
	for range 200 {
		if !(x > lo && x < hi) {
			x = middle(lo, hi)
		}
		excess, density, slope := cs.expand(x)
		if excess -= p; excess < 0 {
			lo = x
		} else {
			hi = x
		}
		newton := excess / density
		if math.Abs(excess) <= lastStep*p {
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
		z := (x - c.mean) / c.sd
		cdf += c.weight * math.Erfc(-z/math.Sqrt2)
		height := c.weight * math.Exp(-z*z/2) / c.sd
		density += height
		slope -= height * z / c.sd
	}
	const rootTwoPi = math.Sqrt2 * math.SqrtPi
	return cdf / 2, density / rootTwoPi, slope / rootTwoPi
}
