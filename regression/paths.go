package regression

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/drift"
)

// Paths draws the curve, and a new reading, jointly at several inputs. It is safe for concurrent use.
type Paths struct {
	posterior *Posterior
	curves    []Distribution
	errors    []float64
	drift     *drift.Paths // nil unless the posterior is of a series
}

// Path is one joint draw.
type Path struct {
	Noise               float64 // σ
	Latent, Observation []float64
}

// Paths prepares to draw at some inputs. The reading at each has the given
// error, or the typical one if errors is nil.
func (p *Posterior) Paths(inputs []Input, errors []float64) (*Paths, error) {
	if errors == nil {
		errors = slices.Repeat([]float64{p.TypicalError()}, len(inputs))
	}
	if err := checkRow(errors, len(inputs)); err != nil || p.Weights() == 0 {
		return nil, cmp.Or(err, errNoPosterior)
	}
	ps := &Paths{posterior: p, errors: errors}
	var points []drift.Point
	for _, in := range inputs {
		curve, err := p.At(in)
		if err != nil {
			return nil, err
		}
		ps.curves = append(ps.curves, curve)
		if p.series != nil {
			point, _ := p.locate(in) // At found it
			points = append(points, point)
		}
	}
	if p.series != nil {
		ps.drift = p.series.NewPaths(points)
	}
	return ps, nil
}

// Draw returns an exact, independent draw. Without a source of random numbers, it is empty.
func (ps *Paths) Draw(random *rand.Rand) Path {
	if ps == nil || ps.posterior == nil || random == nil {
		return Path{}
	}
	draw, n := ps.posterior.Draw(random), len(ps.curves)
	values := make([]float64, 2*n)
	path := Path{draw.Noise, values[:n:n], values[n:]}
	if ps.drift != nil {
		floats.AddScaled(path.Latent, draw.sigma, ps.drift.Draw(ps.posterior.parts[draw.part].node, random))
	}
	for i := range ps.curves {
		t := &ps.curves[i].terms[draw.part]
		path.Latent[i] += t.value(&draw)
		path.Observation[i] = path.Latent[i] + math.Sqrt(t.growth)*ps.errors[i]*draw.sigma*random.NormFloat64()
	}
	if ps.drift != nil {
		ps.drift.DrawJumps(path.Observation, random)
	}
	return path
}
