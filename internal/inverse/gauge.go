package inverse

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/numeric"
)

// gauge measures the mean, or one band, against a value.
type gauge struct {
	*series
	y    float64
	band *reading // nil for the mean
}

// margins returns how far the top is above y, and the bottom below it. Both are positive where a band holds y.
func (g gauge) margins(at *sample) [2]float64 {
	switch {
	case at == nil:
		return [2]float64{math.NaN(), math.NaN()}
	case g.Context.Err() != nil: // nothing is left to find
		return [2]float64{-1, -1}
	case g.band == nil:
		over := centre(at.Predictive) - g.y
		return [2]float64{over, -over}
	}
	const limit = 37 // the score of the least probability that a float64 holds
	d := g.band.distribution(at.Predictive)
	below := d.CDF(g.y)
	score := distuv.UnitNormal.Quantile(min(max(below, 0), 1))
	if below > 1-1e-6 {
		score = -distuv.UnitNormal.Quantile(max(d.Above(g.y), 0))
	}
	score = min(max(score, -limit), limit)
	edge := distuv.UnitNormal.Quantile((1 + g.result.Settings.Level) / 2)
	return [2]float64{edge - score, edge + score}
}

// margin returns one of the margins at an input.
func (g gauge) margin(x float64, side int) float64 {
	from, to := g.timetable.Pause(x)
	before := g.margins(g.at(from))[side]
	if from == to {
		return before
	}
	return before + (g.margins(g.at(to))[side]-before)*(x-from)/(to-from)
}

// scan is a gauge on a grid. It closes in on the zeros of a margin only if they are asked for.
type scan struct {
	gauge
	xs    []float64
	ys    [2][]float64 // each margin
	zeros [2]func() []float64
}

func (g gauge) scan(samples []sample) *scan {
	s := &scan{gauge: g}
	for i := range samples {
		m := g.margins(&samples[i])
		s.xs, s.ys[0], s.ys[1] = append(s.xs, samples[i].x), append(s.ys[0], m[0]), append(s.ys[1], m[1])
	}
	for side := range s.zeros {
		s.zeros[side] = sync.OnceValue(func() []float64 { return s.findZeros(side) })
	}
	return s
}

func (s *scan) findZeros(side int) []float64 {
	if len(s.xs) == 0 {
		return nil
	}
	margin := func(x float64) float64 { return s.margin(x, side) }
	grid, values := s.xs, s.ys[side]
	if s.band != nil && s.xs[0] < s.last {
		grid, values = halveNarrowMisses(margin, grid, values)
	}
	zeros := numeric.Zeros(margin, grid, values, zeroShare)
	for i := range zeros {
		zeros[i] = s.atStep(zeros[i])
	}
	return zeros
}

// sign is a margin being positive, or else negative.
type sign struct {
	side     int
	positive bool
}

func (n sign) of(margin float64) bool { return (margin >= 0) == n.positive }

// has reports whether a margin has a sign anywhere.
func (s *scan) has(n sign) bool {
	return slices.ContainsFunc(s.ys[n.side], n.of) || s.zeros[n.side]() != nil
}

// holds reports whether there are any ranges.
func (s *scan) holds() bool { return s.has(sign{0, true}) && s.has(sign{1, true}) }

// ranges returns where the band holds y. Each of the mean's is a single crossing.
func (s *scan) ranges() (ranges []Range) {
	switch {
	case len(s.xs) == 0:
		return nil
	case s.band == nil:
		for _, x := range s.zeros[0]() {
			_, x = s.timetable.Pause(x)
			ranges = append(ranges, Range{x, x})
		}
		return ranges
	}
	startsIn := s.ys[0][0] >= 0 && s.ys[1][0] >= 0
	ranges = paired(slices.Concat(s.zeros[0](), s.zeros[1]()), startsIn, Range{s.xs[0], s.xs[len(s.xs)-1]})
	for i, r := range ranges {
		ranges[i].From, _ = s.timetable.Pause(r.From)
		_, ranges[i].To = s.timetable.Pause(r.To)
	}
	return ranges
}

// halveNarrowMisses adds a point to each step with an end just outside a band, since a band swells abruptly on leaving a row.
func halveNarrowMisses(margin func(float64) float64, xs, ys []float64) (grid, values []float64) {
	const narrow = 0.5 // standard deviations
	grid, values = []float64{xs[0]}, []float64{ys[0]}
	for i := 1; i < len(xs); i++ {
		if nearest := max(ys[i-1], ys[i]); nearest < 0 && nearest > -narrow {
			x := xs[i-1] + (xs[i]-xs[i-1])/2
			grid, values = append(grid, x), append(values, margin(x))
		}
		grid, values = append(grid, xs[i]), append(values, ys[i])
	}
	return grid, values
}
