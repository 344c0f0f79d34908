package regression

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Draw is one joint draw of the weights and σ. Read any quantity from it with
// [Distribution.Value].
type Draw struct {
	// Noise is the drawn σ.
	Noise   float64
	offsets []float64 // of θ from the anchor
}

// Draw returns an exact, independent draw. Without a source of random numbers, its values are NaN.
func (p *Posterior) Draw(random *rand.Rand) Draw {
	if p.Weights() == 0 || random == nil {
		return Draw{Noise: math.NaN()}
	}
	f := p.parts[0].fit
	sigma := f.noise.prior.Lower
	if !f.noise.known() {
		sigma = math.Exp(f.noise.density.Draw(random))
	}
	normals := make([]float64, p.Weights())
	for k := range normals {
		normals[k] = random.NormFloat64()
	}
	return f.transform(sigma, normals)
}

// DrawFrom returns the draw that the given random numbers lead to: one uniform
// on (0, 1), and one standard normal for each weight. With these held fixed,
// the draw changes smoothly with the prior scale and the noise.
func (p *Posterior) DrawFrom(uniform float64, normals []float64) (Draw, error) {
	if p.Weights() == 0 {
		return Draw{}, errNoPosterior
	}
	if !(uniform > 0 && uniform < 1) {
		return Draw{}, fmt.Errorf("the uniform number must be between 0 and 1, not %v", uniform)
	}
	if err := checkRow(normals, p.Weights()); err != nil {
		return Draw{}, err
	}
	f := p.parts[0].fit
	return f.transform(f.noise.quantile(uniform), slices.Clone(normals)), nil
}

// transform turns standard normals into a draw at the given σ, in place.
func (p *fit) transform(sigma float64, normals []float64) Draw {
	spectrum := p.likelihood.spectrum
	for _, g := range spectrum.groups {
		variance, shift := p.conditional(g, sigma*sigma)
		sd := math.Sqrt(variance)
		for k := g.from; k < g.to; k++ {
			normals[k] = shift*spectrum.estimates[k].Hi + sd*normals[k]
		}
	}
	return Draw{Noise: sigma, offsets: normals}
}

// Value returns the quantity in a draw from the same posterior. If it includes
// noise, that is drawn from random, which may otherwise be nil.
func (d Distribution) Value(draw Draw, random *rand.Rand) float64 {
	if len(d.terms) == 0 || len(draw.offsets) != len(d.terms[0].loadings) || (d.noise > 0 && random == nil) {
		return math.NaN()
	}
	value := d.origin() + floats.Dot(d.terms[0].loadings, draw.offsets)
	if d.noise > 0 {
		value += math.Sqrt(d.noise) * draw.Noise * random.NormFloat64()
	}
	return value
}
