package regression

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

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
	var draws [1]Draw
	p.redraw(draws[:], random)
	return draws[0]
}

// Sample makes an exact, independent draw for each element of noise, which it sets to that draw's σ. It appends
// the values of some quantities of the posterior, draw after draw. It is a quick way to call [Posterior.Draw] and
// [Distribution.Value] many times.
func (p *Posterior) Sample(values, noise []float64, quantities []Distribution, random *rand.Rand) []float64 {
	const together = 32
	draws := slices.Repeat([]Draw{{Noise: math.NaN()}}, min(together, len(noise)))
	for sigmas := range slices.Chunk(noise, together) {
		if p.Weights() > 0 && random != nil {
			p.redraw(draws[:len(sigmas)], random)
		}
		for i := range sigmas {
			sigmas[i] = draws[i].Noise
			for k := range quantities {
				values = append(values, quantities[k].value(&draws[i], random))
			}
		}
	}
	return values
}

// redraw replaces draws with new ones, in the same memory. All are begun before any is
// completed, which lets the processor overlap their arithmetic.
func (p *Posterior) redraw(draws []Draw, random *rand.Rand) {
	for i := range draws {
		draw := &draws[i]
		if len(p.parts) > 1 {
			draw.part, _ = p.choose(random.Float64())
		}
		part := &p.parts[draw.part]
		draw.sigma = part.fit.noise.prior.Lower
		if !part.fit.noise.known() {
			draw.sigma = part.fit.noise.density.DrawExp(random)
		}
		draw.offsets = fillNormal(draw.offsets, p.Weights(), random)
		if part.node != nil {
			draw.own = fillNormal(draw.own, part.node.Loadings(), random)
		} else {
			draw.own = draw.own[:0]
		}
	}
	for i := range draws {
		p.transform(&draws[i])
	}
}

func fillNormal(room []float64, size int, random *rand.Rand) []float64 {
	room = slices.Grow(room[:0], size)[:size]
	for k := range room {
		room[k] = random.NormFloat64()
	}
	return room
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
	draw := Draw{part: chosen, sigma: p.parts[chosen].fit.noise.quantile(within), offsets: slices.Clone(normals)}
	p.transform(&draw)
	return draw, nil
}

// transform completes a draw that has its part and σ, and standard normals for offsets.
func (p *Posterior) transform(draw *Draw) {
	part := &p.parts[draw.part]
	spectrum := part.fit.likelihood.spectrum
	for _, g := range spectrum.groups {
		variance, shift := part.fit.conditional(g, draw.sigma*draw.sigma)
		sd := math.Sqrt(variance)
		for k := g.from; k < g.to; k++ {
			draw.offsets[k] = shift*spectrum.estimates[k].Hi + sd*draw.offsets[k]
		}
	}
	draw.Noise = draw.sigma * part.noiseFactor()
}

// Value returns the quantity in a draw from the same posterior. Any noise in it
// is drawn from random, and so is the drift of a series at its time; random may
// otherwise be nil. For the drift at several times together, use [Posterior.Paths].
func (d Distribution) Value(draw Draw, random *rand.Rand) float64 { return d.value(&draw, random) }

func (d *Distribution) value(draw *Draw, random *rand.Rand) float64 {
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
func (t *term) value(draw *Draw) float64 {
	return t.centre + overlap(t.loadings, draw.offsets) + draw.sigma*overlap(t.own, draw.own)
}

// Standardise replaces each value by its z-score in the distribution that is [Distribution.Given] the σ beside it.
// For correct joint draws those are standard normal, and independent of σ. A value without a σ becomes NaN.
func (d Distribution) Standardise(values, sigmas []float64) {
	var n node
	var room []float64
	for i, x := range values {
		if len(d.terms) != 1 || i >= len(sigmas) {
			values[i] = math.NaN()
			continue
		}
		t := &d.terms[0]
		room = slices.Grow(room, 2*len(t.fit.likelihood.spectrum.groups))
		n.noise = sigmas[i] * sigmas[i]
		t.fit.fill(&n, room)
		values[i] = (x - (t.centre + t.offset(&n))) / math.Sqrt(t.variance(&n, d.noise))
	}
}
