package plotdata

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

// Sweep is one model fitted across a range of prior scales.
type Sweep struct {
	// LogScales holds the base-ten logarithm of each scale, rising.
	LogScales []float64
	// Peak is the logarithm of the scale with the greatest evidence, and that
	// log evidence. X is NaN if the evidence is still rising at an end.
	Peak       Point
	posteriors []*regression.Posterior
}

// maxScales bounds a sweep, which keeps a posterior for each scale.
const maxScales = 1_000_000

// NewSweep fits at count scales, up to a million, evenly spaced in their base-ten logarithms.
func NewSweep(ctx context.Context, logScales Range, count int, fit func(scale float64) (*regression.Posterior, error)) (*Sweep, error) {
	if ctx == nil || fit == nil {
		return nil, errors.New("a sweep needs a context and a function that fits")
	}
	if count > maxScales {
		return nil, fmt.Errorf("a sweep has at most %d scales, not %d", maxScales, count)
	}
	s := &Sweep{LogScales: logScales.Grid(count), Peak: Point{math.NaN(), math.Inf(-1)}}
	best := 0
	for i, logScale := range s.LogScales {
		p, err := fit(math.Pow(10, logScale))
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if !fitted(p) {
			return nil, errors.New("the function that fits returned neither a posterior nor an error")
		}
		s.posteriors = append(s.posteriors, p.Sketch())
		if p.LogEvidence() > s.Peak.Y {
			best, s.Peak.Y = i, p.LogEvidence()
		}
	}
	if best > 0 && best < count-1 && s.Peak.Y > s.posteriors[0].LogEvidence()+1e-6 {
		evidence := func(logScale float64) float64 {
			p, err := fit(math.Pow(10, logScale))
			if err != nil || !fitted(p) {
				return math.Inf(-1)
			}
			return p.LogEvidence()
		}
		s.Peak.X = numeric.Maximise(evidence, s.LogScales[best-1], s.LogScales[best+1], 2e-4)
		s.Peak.Y = evidence(s.Peak.X)
	}
	return s, nil
}

// size returns the number of scales that have a posterior.
func (s *Sweep) size() int {
	if s == nil {
		return 0
	}
	return min(len(s.LogScales), len(s.posteriors))
}

// Evidence returns the log evidence at each scale.
func (s *Sweep) Evidence() []Point {
	points := make([]Point, s.size())
	for i := range points {
		points[i] = Point{s.LogScales[i], s.posteriors[i].LogEvidence()}
	}
	return points
}

// Each returns one band for each scale, made from the posterior there. X is the logarithm of the scale.
func (s *Sweep) Each(band func(x float64, p *regression.Posterior) Band) []Band {
	bands := make([]Band, s.size())
	for i := range bands {
		bands[i] = Gap(s.LogScales[i])
		if band != nil {
			bands[i] = band(s.LogScales[i], s.posteriors[i])
		}
	}
	return bands
}

// Weight returns the mean and interval of weight j at each scale, in Mean and Latent.
func (s *Sweep) Weight(j int, level float64) []Band {
	return s.Each(func(x float64, p *regression.Posterior) Band {
		if j < 0 || j >= p.Weights() {
			return Gap(x)
		}
		w := p.Weight(j)
		spread := Measure{Level: level}.Of(w)
		return Band{x, w.Centre(), spread, spread}
	})
}

// Prediction returns the prediction for one row of the design at each scale.
func (s *Sweep) Prediction(row []float64, level float64) []Band {
	return s.Each(func(x float64, p *regression.Posterior) Band {
		return Bands(p, []float64{x}, [][]float64{row}, Measure{Level: level})[0]
	})
}

// Resample interpolates bands, whose X rise, linearly at other places.
func Resample(bands []Band, xs []float64) []Band {
	if len(bands) < 2 {
		return nil
	}
	resampled, i := make([]Band, len(xs)), 0
	for k, x := range xs {
		for i < len(bands)-2 && bands[i+1].X < x {
			i++
		}
		a, b := bands[i], bands[i+1]
		mix := func(from, to float64) float64 { return Range{from, to}.At(Range{a.X, b.X}.Fraction(x)) }
		spread := func(from, to Spread) Spread {
			return Spread{mix(from.SD, to.SD), Range{mix(from.Interval.Min, to.Interval.Min), mix(from.Interval.Max, to.Interval.Max)}}
		}
		resampled[k] = Band{x, mix(a.Mean, b.Mean), spread(a.Latent, b.Latent), spread(a.Observation, b.Observation)}
	}
	return resampled
}
