package inverse

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
)

// Chance is the probability that a value is reached between the last row and some later input.
type Chance struct {
	By float64
	// Latent is for the curve itself, and Observation for any of the readings at the data's usual spacing.
	Latent, Observation float64
}

const (
	chanceDraws = 4000
	chanceSeed  = 1
	// The fewest and the most readings at which a path is drawn, or else points between them.
	fewestPoints, mostPoints = 32, 1024
)

// AskBy makes every solution give its chances of being reached by some inputs. Call it before the first Solve.
func (in *Solver) AskBy(inputs []float64) error {
	v := in.result.Data.Variables[in.axis]
	for _, x := range inputs {
		if x < in.last {
			return fmt.Errorf("the chance of reaching a value counts from the last row, so give a %s from %s on, not %s",
				v.Name, v.Exact(in.last), v.Exact(x))
		}
	}
	in.by = slices.Compact(slices.Sorted(slices.Values(inputs)))
	return nil
}

// chances answers for each input of AskBy. None is less than an earlier one.
func (l *line) chances(s *Solution, of reading) (chances []Chance, err error) {
	var earlier Chance
	if a := s.Arrival; a != nil && a.Stuck {
		earlier = Chance{Latent: 1, Observation: 1}
	} else if a != nil && a.Read {
		earlier.Observation = 1
	}
	for _, by := range l.by {
		p := l.newPassage(by, s.Y, s.Above)
		c, err := p.chance(l, of)
		if err != nil {
			return nil, err
		}
		earlier = Chance{by, min(max(c.Latent, earlier.Latent), 1), min(max(c.Observation, earlier.Observation), 1)}
		chances = append(chances, earlier)
	}
	return chances, nil
}

// passage is the points at which paths are drawn, to see whether they reach a value.
type passage struct {
	y, sign  float64   // the sign is that of the way from the present level to y
	xs       []float64 // from the last row on
	readings []float64 // how many readings each point stands for
	means    []float64
}

// newPassage counts readings back from the end, so that one falls on it.
func (l *line) newPassage(by, y float64, above bool) *passage {
	p := &passage{y: y, sign: 1}
	if above {
		p.sign = -1
	}
	add := func(x, readings float64) {
		if x > l.last || x == by {
			p.xs, p.readings = append(p.xs, x), append(p.readings, readings)
		}
	}
	spacing := l.spacing()
	count := max(math.Ceil((by-l.last)/spacing-0.25), 1)
	stride, parts := max(count/mostPoints, 1), math.Ceil(fewestPoints/count)
	for k := 0.0; k < min(count, mostPoints); k++ {
		first, next := math.Round(k*stride), math.Round((k+1)*stride)
		_, scatter := math.Modf(k * math.Phi) // so that no phase of a season is left out
		x := by - (first+math.Floor(scatter*(next-first)))*spacing
		add(x, next-first)
		for part := 1.0; part < parts && x > l.last; part++ {
			add(x-min(spacing, x-l.last)*part/parts, 0)
		}
	}
	if by > l.last {
		p.xs, p.readings = append(p.xs, l.last), append(p.readings, 0)
	}
	slices.Reverse(p.xs)
	slices.Reverse(p.readings)
	return p
}

// spacing returns the median gap between the distinct inputs of the line's rows.
func (l *line) spacing() float64 {
	data := l.result.Data
	var xs, gaps []float64
	for _, row := range l.rows() {
		xs = append(xs, row.Point[l.axis])
	}
	if l.timed && data.Timeline.Summary != nil { // the rows are a sample
		xs = nil
		for _, r := range data.Timeline.Summary {
			if r.Count <= 1 && r.Track == data.Timeline.TrackOf(l.slice.Held) {
				xs = append(xs, r.Time)
			}
		}
	}
	slices.Sort(xs)
	xs = slices.Compact(xs)
	for i := 1; i < len(xs); i++ {
		gaps = append(gaps, xs[i]-xs[i-1])
	}
	switch {
	case len(gaps) == 0:
		return l.span
	case !l.timed && data.Count > len(data.Rows) && 2*len(xs) > len(data.Rows):
		return l.span / float64(data.Count-1)
	}
	slices.Sort(gaps)
	return gaps[len(gaps)/2]
}

// rows returns the rows that are shown, and on the line's track if it has one.
func (l *line) rows() []dataset.Row {
	if !l.timed || l.result.Series.Timeline.Track == dataset.NoTrack {
		return l.result.Shown
	}
	track := l.result.Series.Timeline.Track
	return slices.DeleteFunc(slices.Clone(l.result.Shown), func(r dataset.Row) bool { return r.Point[track] != l.slice.Held[track] })
}

// chance adds the exact probability of being past y at the end, and the share of paths that passed it and came back.
func (p *passage) chance(l *line, of reading) (Chance, error) {
	rows := l.result.Queries(l.slice.Along(p.xs))
	var end analysis.Predictive
	for i := range rows {
		rows[i].Error = of.rowError / math.Sqrt(of.replicates)
		if of.rowError == 0 {
			rows[i].Error = l.result.ErrorAt(rows[i].Point) / math.Sqrt(of.replicates)
		}
		var err error
		if end, err = l.result.At(rows[i]); err != nil {
			return Chance{}, err
		}
		p.means = append(p.means, centre(end))
	}
	c := Chance{Latent: end.Latent.Fitted.Above(p.y), Observation: end.Observation.Fitted.Above(p.y)}
	if p.sign < 0 {
		c = Chance{Latent: end.Latent.Fitted.CDF(p.y), Observation: end.Observation.Fitted.CDF(p.y)}
	}
	sampler, err := l.result.PathSampler(rows)
	if err != nil {
		return Chance{}, err
	}
	err = analysis.Sample(l.Context, sampler, chanceDraws, chanceSeed, p.returns, func(sum Chance) error {
		c.Latent += sum.Latent / chanceDraws
		c.Observation += sum.Observation / chanceDraws
		return nil
	})
	return c, err
}

// returns adds up the chances that each path reached y, among those that end short of it.
func (p *passage) returns(draws analysis.Draws) (sum Chance) {
	n := len(p.xs)
	for _, path := range draws.Values {
		curve, readings := path[:n], path[n:]
		if p.short(curve[n-1]) > 0 {
			sum.Latent += 1 - p.curveMisses(curve)
		}
		if p.short(readings[n-1]) > 0 {
			sum.Observation += 1 - p.readingsMiss(curve, readings)
		}
	}
	return sum
}

// short returns how far a value has yet to go to y.
func (p *passage) short(value float64) float64 { return p.sign * (p.y - value) }

// curveMisses returns the chance that a path stays short of y. Between its points it is a Brownian bridge, as rough as it is at them.
func (p *passage) curveMisses(curve []float64) float64 {
	if slices.ContainsFunc(curve, func(value float64) bool { return p.short(value) <= 0 }) {
		return 0
	}
	var diffusion float64
	for i := 1; i < len(curve)-1; i++ {
		left, right := p.xs[i]-p.xs[i-1], p.xs[i+1]-p.xs[i]
		kink := curve[i] - p.means[i] - (right*(curve[i-1]-p.means[i-1])+left*(curve[i+1]-p.means[i+1]))/(left+right)
		diffusion += kink * kink * (left + right) / (left * right) / float64(len(curve)-2)
	}
	misses := 1.0
	for i := 1; i < len(curve); i++ {
		if exponent := 2 * p.short(curve[i-1]) * p.short(curve[i]) / (diffusion * (p.xs[i] - p.xs[i-1])); exponent < 30 {
			misses *= -math.Expm1(-exponent)
		}
	}
	return misses
}

// readingsMiss returns the chance that every reading stays short of y. Those that
// were not drawn have the path's own noise about the nearest point that was.
func (p *passage) readingsMiss(curve, readings []float64) float64 {
	var noise float64
	for i, value := range readings {
		if p.readings[i] > 0 && p.short(value) <= 0 {
			return 0
		}
		if i > 0 {
			noise += math.Abs(value-curve[i]-readings[i-1]+curve[i-1]) * math.SqrtPi / 2 / float64(len(readings)-1)
		}
	}
	misses, recent := 1.0, 0.0
	for i, count := range p.readings {
		level := curve[i]
		if math.Abs(recent) > noise { // the readings have taken a step that the curve has not
			level += recent
		}
		if count > 1 && p.short(level) < 7*noise {
			misses *= math.Pow(distuv.UnitNormal.CDF(p.short(level)/noise), count-1)
		}
		recent += (readings[i] - curve[i] - recent) / 8
	}
	return misses
}
