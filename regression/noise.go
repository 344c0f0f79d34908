package regression

import (
	"cmp"
	"fmt"
	"math"

	"github.com/credible/credible/internal/numeric"
)

// NoiseKind names a way of treating the noise.
type NoiseKind int

// The treatments made by [Learn], [Known], [Exponential], [HalfNormal] and [InverseGamma].
const (
	LearnedNoise NoiseKind = iota
	KnownNoise
	ExponentialNoise
	HalfNormalNoise
	InverseGammaNoise
)

// Noise is a known σ or a prior on it. The zero value is [Learn].
type Noise struct {
	kind NoiseKind
	a, b float64
}

// Learn makes σ log-uniform over a range that the data set: from their float64
// rounding to ten times their spread about the prior mean.
//
// Where the data cannot reveal σ, it does not claim certainty. With no more
// rows than weights the prior is exponential, with the spread of y as its mean.
// If the residuals are zero, σ is held above the rounding of y's last decimal
// place; that also cuts off an exponential or half-normal prior, unless the
// prior on the weights is flat.
func Learn() Noise { return Noise{} }

// Known fixes σ.
func Known(sigma float64) Noise { return Noise{kind: KnownNoise, a: sigma} }

// Exponential is an exponential prior on σ with the given mean.
func Exponential(mean float64) Noise { return Noise{kind: ExponentialNoise, a: mean} }

// HalfNormal is the prior on σ of |N(0, sd²)|.
func HalfNormal(sd float64) Noise { return Noise{kind: HalfNormalNoise, a: sd} }

// InverseGamma is an inverse-gamma prior on σ².
func InverseGamma(shape, scale float64) Noise {
	return Noise{kind: InverseGammaNoise, a: shape, b: scale}
}

// Kind returns the family of n.
func (n Noise) Kind() NoiseKind { return n.kind }

// Parameters returns the arguments that n was made with.
func (n Noise) Parameters() []float64 {
	switch n.kind {
	case LearnedNoise:
		return nil
	case InverseGammaNoise:
		return []float64{n.a, n.b}
	default:
		return []float64{n.a}
	}
}

func (n Noise) check() error {
	what := "a parameter of the noise prior"
	if n.kind == KnownNoise {
		what = "the noise"
	}
	var err error
	for _, x := range n.Parameters() {
		err = cmp.Or(err, checkScale(what, x))
	}
	return err
}

// NoisePrior is the prior on σ that a posterior used, once the data had set
// its range. Evidences are comparable only if these are equal.
type NoisePrior struct {
	// Noise is the model's, unless the data could not support [Learn].
	Noise Noise
	// Lower and Upper bound σ; they are 0 and +Inf where it is unbounded.
	Lower, Upper float64
}

// farTail is how far, in log σ, an unbounded range is followed.
const farTail = 80

// resolve settles the prior on σ for the rows that l describes, and the range
// of log σ that holds all of the posterior.
func (n Noise) resolve(l *likelihood, reference *factor) (prior NoisePrior, lo, hi float64, err error) {
	data, unit := l.data, reference.typicalError()
	spread := reference.spread / unit
	reach := 10 * spread
	if data.rows > 0 {
		reach = max(reach, 10*math.Sqrt(l.sumOfSquares()/l.count()))
	}
	resolution := epsilon * max(reference.rmsResponse/unit, spread)

	prior = NoisePrior{Noise: n, Upper: math.Inf(1)}
	if n.kind == LearnedNoise && data.rows <= data.rank() {
		if l.flat {
			return prior, 0, 0, fmt.Errorf("there are no more rows than weights to learn the noise from, so %w", ErrImproper)
		}
		prior.Noise = Exponential(spread)
	}
	if data.rows > 0 && data.exact && !l.flat && n.kind != InverseGammaNoise {
		prior.Lower = max(data.quantum/math.Sqrt(12)/unit, resolution)
	}
	if data.floor > 0 && n.kind != InverseGammaNoise {
		prior.Lower = data.floor
	}
	switch stated := prior.Noise; stated.kind {
	case LearnedNoise:
		prior.Lower = max(prior.Lower, resolution)
		if l.flat {
			return prior, math.Log(prior.Lower), math.Log(reach) + farTail, nil
		}
		prior.Upper = max(reach, 10*prior.Lower)
		return prior, math.Log(prior.Lower), math.Log(prior.Upper), nil
	case InverseGammaNoise:
		if l.count()+2*stated.a < 0.4+l.flatSize() {
			const format = "an inverse-gamma prior of shape %v is too vague to use without more rows; raise the shape to 0.2 or more"
			return prior, 0, 0, fmt.Errorf(format, stated.a)
		}
		lo = math.Log(stated.b/(stated.a+l.count()+1))/2 - 5
		return prior, lo, max(math.Log(stated.b/stated.a)/2, math.Log(reach)) + farTail, nil
	default:
		lo = math.Log(cmp.Or(prior.Lower, min(resolution, epsilon*stated.a)))
		return prior, lo, math.Log(100 * max(reach, stated.a, prior.Lower)), nil
	}
}

// logDensity returns the normalised log density of t = log σ within the range.
// An unbounded log-uniform prior cannot be normalised, and gets the density 1.
func (p NoisePrior) logDensity() func(t float64) float64 {
	a, b := p.Noise.a, p.Noise.b
	switch p.Noise.kind {
	case ExponentialNoise:
		constant := -math.Log(a)
		return func(t float64) float64 { return constant + t - (math.Exp(t)-p.Lower)/a }
	case HalfNormalNoise:
		cut := p.Lower / a / math.Sqrt2
		constant := math.Log(2/math.Pi)/2 - math.Log(a) - logErfc(cut)
		return func(t float64) float64 { return constant + t - math.Exp(2*t)/(2*a*a) }
	case InverseGammaNoise:
		logGamma, _ := math.Lgamma(a)
		constant := math.Ln2 + a*math.Log(b) - logGamma
		return func(t float64) float64 { return constant - 2*a*t - b*math.Exp(-2*t) }
	default:
		constant := 0.0
		if numeric.Finite(p.Upper) {
			constant = -math.Log(math.Log(p.Upper / p.Lower))
		}
		return func(float64) float64 { return constant }
	}
}

// tailPower returns k such that the prior density of log σ falls as σ⁻ᵏ far out.
func (p NoisePrior) tailPower() float64 {
	switch {
	case p.Noise.kind == InverseGammaNoise:
		return 2 * p.Noise.a
	case p.Noise.kind == LearnedNoise && !numeric.Finite(p.Upper):
		return 0
	default:
		return math.Inf(1)
	}
}

// logErfc is log(erfc(x)), by its asymptotic series where erfc underflows.
func logErfc(x float64) float64 {
	if x < 25 {
		return math.Log(math.Erfc(x))
	}
	u := 1 / (2 * x * x)
	return -x*x - math.Log(x*math.SqrtPi) + math.Log1p(u*(-1+u*(3-15*u)))
}
