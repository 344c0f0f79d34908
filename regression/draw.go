package regression

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/drift"
)

// Draw is one joint draw of the weights and σ. Read any quantity from it with
// [Distribution.Value].
type Draw struct {
	// Noise is the drawn σ.
	Noise   float64
	part    int
	sigma   float64   // the part's own
	offsets []float64 // of θ from the anchor
	own     []float64 // standard normals, for the terms' own loadings
}

// Draw returns an exact, independent draw. Without a source of random numbers, its values are NaN.
func (p *Posterior) Draw(random *rand.Rand) Draw {
	if p.Weights() == 0 || random == nil {
		return Draw{Noise: math.NaN()}
	}
	chosen := 0
	if len(p.parts) > 1 {
		chosen, _ = p.choose(random.Float64())
	}
	f := p.parts[chosen].fit
	sigma := f.noise.prior.Lower
	if !f.noise.known() {
		sigma = math.Exp(f.noise.density.Draw(random))
	}
	normals := make([]float64, p.Weights())
	if node := p.parts[chosen].node; node != nil {
		normals = make([]float64, p.Weights()+node.Loadings())
	}
	for k := range normals {
		normals[k] = random.NormFloat64()
	}
	return p.transform(chosen, sigma, normals)
}

// choose returns the part that a uniform number falls in, and where in it.
func (p *Posterior) choose(uniform float64) (chosen int, within float64) {
	for chosen < len(p.parts)-1 && uniform >= p.parts[chosen].weight {
		uniform -= p.parts[chosen].weight
		chosen++
	}
	return chosen, min(max(uniform/p.parts[chosen].weight, smallest), 1-epsilon)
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
	chosen, within := p.choose(uniform)
	return p.transform(chosen, p.parts[chosen].fit.noise.quantile(within), slices.Clone(normals)), nil
}

// transform turns standard normals into a draw at the given σ, in place.
func (p *Posterior) transform(chosen int, sigma float64, normals []float64) Draw {
	part := &p.parts[chosen]
	spectrum := part.fit.likelihood.spectrum
	for _, g := range spectrum.groups {
		variance, shift := part.fit.conditional(g, sigma*sigma)
		sd := math.Sqrt(variance)
		for k := g.from; k < g.to; k++ {
			normals[k] = shift*spectrum.estimates[k].Hi + sd*normals[k]
		}
	}
	return Draw{Noise: sigma * part.noiseFactor(), part: chosen, sigma: sigma, offsets: normals[:p.Weights()], own: normals[p.Weights():]}
}

// Value returns the quantity in a draw from the same posterior. Any noise in it
// is drawn from random, and so is the drift of a series at its time; random may
// otherwise be nil. For the drift at several times together, use [Posterior.Paths].
func (d Distribution) Value(draw Draw, random *rand.Rand) float64 {
	if draw.part >= len(d.terms) || len(draw.offsets) != len(d.terms[0].loadings) {
		return math.NaN()
	}
	t := &d.terms[draw.part]
	value, variance := t.value(draw), d.noise*t.growth+t.drift
	switch {
	case variance == 0:
		return value
	case random == nil:
		return math.NaN()
	case d.noise > 0 && d.shocks != nil:
		value += drift.DrawShock(d.shocks, random)
	}
	return value + math.Sqrt(variance)*draw.sigma*random.NormFloat64()
}

// value returns the quantity in a draw, but for its drift and noise.
func (t *term) value(draw Draw) float64 {
	return t.centre + floats.Dot(t.loadings, draw.offsets) + draw.sigma*overlap(t.own, draw.own)
}
