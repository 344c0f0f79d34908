package plotdata

import (
	"math"
	"math/rand/v2"

	"github.com/credible/credible/regression"
)

// Spread is the uncertainty of one quantity.
type Spread struct {
	SD       float64
	Interval Range
}

// Band is the prediction at one input.
type Band struct {
	X, Mean     float64
	Latent      Spread // of the curve itself
	Observation Spread // of a new noisy reading
}

// Measure says how a spread is measured.
type Measure struct {
	// Level is the probability that an interval holds, such as 0.95.
	Level float64
	// HalfWidth puts half the central 68% interval in place of each standard
	// deviation, which suits tails so heavy that they would set it.
	HalfWidth bool
}

// fitted reports whether a posterior came from a fit.
func fitted(p *regression.Posterior) bool { return p != nil && p.Weights() > 0 }

// Quantity is what can be measured: a [regression.Distribution], or one that has been taken to other units.
type Quantity interface {
	Centre() float64
	SD() float64
	HalfWidth() float64
	Interval(level float64) (lower, upper float64)
}

// Of measures one distribution.
func (m Measure) Of(d Quantity) (s Spread) {
	s.Interval.Min, s.Interval.Max = d.Interval(m.Level)
	if m.HalfWidth {
		s.SD = d.HalfWidth()
	} else {
		s.SD = d.SD()
	}
	return s
}

// Band measures the curve and a new reading at one input.
func (m Measure) Band(x float64, latent, observation Quantity) Band {
	return Band{x, latent.Centre(), m.Of(latent), m.Of(observation)}
}

// Gap returns the band at an input where there is no prediction.
func Gap(x float64) Band {
	nan := math.NaN()
	gap := Spread{nan, Range{nan, nan}}
	return Band{x, nan, gap, gap}
}

// Bands predicts at each x, whose row of the design is rows[i]. A row that is
// missing or not finite leaves a gap.
func Bands(p *regression.Posterior, xs []float64, rows [][]float64, m Measure) []Band {
	bands := make([]Band, len(xs))
	for i, x := range xs {
		bands[i] = Gap(x)
		if !fitted(p) {
			continue
		}
		if latent, err := p.Latent(rowAt(rows, i)); err == nil {
			observation, _ := p.Observation(rows[i]) // it fails only where Latent does
			bands[i] = m.Band(x, latent, observation)
		}
	}
	return bands
}

func rowAt(rows [][]float64, i int) []float64 {
	if i < len(rows) {
		return rows[i]
	}
	return nil
}

// Series picks one value from each band, as a curve.
func Series(bands []Band, value func(Band) float64) []Point {
	points := make([]Point, len(bands))
	for i, b := range bands {
		points[i] = Point{b.X, math.NaN()}
		if value != nil {
			points[i].Y = value(b)
		}
	}
	return points
}

// Curves returns count curves drawn from the posterior, at the same inputs as
// [Bands] takes. The random numbers depend only on the seed, so the curves bend
// smoothly as the prior scale or the noise changes. There are none without a
// posterior, or if they would take more than [MaxPoints] numbers.
func Curves(p *regression.Posterior, xs []float64, rows [][]float64, count int, seed uint64) [][]Point {
	if !fitted(p) || count > MaxPoints/(len(xs)+p.Weights()) {
		return nil
	}
	random := rand.New(rand.NewPCG(seed, 0))
	draws, normals := make([]regression.Draw, max(count, 0)), make([]float64, p.Weights())
	for k := range draws {
		for j := range normals {
			normals[j] = random.NormFloat64()
		}
		draws[k], _ = p.DrawFrom((float64(k)+0.5)/float64(count), normals) // both arguments are valid
	}
	curves := make([][]Point, len(draws))
	for i, x := range xs {
		latent, err := p.Latent(rowAt(rows, i))
		for k, draw := range draws {
			point := Point{x, math.NaN()}
			if err == nil {
				point.Y = latent.Value(draw, nil)
			}
			curves[k] = append(curves[k], point)
		}
	}
	return curves
}
