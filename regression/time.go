package regression

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/numeric"
)

// Input is where a posterior is asked. Only a series has a time and a track.
type Input struct {
	Row   []float64
	Time  float64
	Track int
}

// Terms is a set of the terms of a series, beside its design.
type Terms uint8

// The terms of a series. The curve itself has all but the rate.
const (
	LevelTerm    = Terms(drift.Level)
	IntegralTerm = Terms(drift.Integral) // of the rate, with the steps
	SeasonTerm   = Terms(drift.Seasons)
	RateTerm     = Terms(drift.Rate)
	CurveTerms   = LevelTerm | IntegralTerm | SeasonTerm
)

var errNeedsTime = errors.New("a series must be asked at a time; use At")

// At returns the distribution of the curve itself at an input. In a series, that
// assumes no further step; a reading, from [Distribution.WithNoise], allows for
// more steps and spikes like those seen. Two times of a series have no joint
// [Distribution]; see [Posterior.Difference] and [Posterior.Paths].
func (p *Posterior) At(in Input) (Distribution, error) { return p.Sum(in, CurveTerms) }

// Sum returns the distribution of Row·w plus some terms of a series, at an input.
func (p *Posterior) Sum(in Input, terms Terms) (Distribution, error) {
	if p.Weights() == 0 || p.series == nil {
		var d Distribution
		if err := p.setLatent(&d, in.Row); err != nil {
			return Distribution{}, err
		}
		return d, nil
	}
	point, err := p.locate(in)
	if err != nil {
		return Distribution{}, err
	}
	d := Distribution{posterior: p, terms: make([]term, len(p.parts)), timed: true, shocks: p.series.Shocks(point)}
	var size, groups int
	for i := range p.parts {
		size += p.parts[i].node.Columns() + len(in.Row)
		groups += len(p.parts[i].fit.likelihood.spectrum.groups)
	}
	numbers, shares := make([]float64, size), make([]share, groups) // two allocations serve every node
	for i := range p.parts {
		part, t := &p.parts[i], &d.terms[i]
		t.loadings, t.shares = take(&numbers, len(in.Row)), take(&shares, len(part.fit.likelihood.spectrum.groups))
		if !part.fit.setEstimate(t, part.node.Read(take(&numbers, part.node.Columns()), point, in.Row, drift.Part(terms))) {
			return Distribution{}, errTooFar
		}
	}
	return d, nil
}

// MeanOf returns the mean of [Posterior.Sum] in a fraction of the time, or NaN where that gives an error.
func (p *Posterior) MeanOf(in Input, terms Terms) float64 {
	if p.Weights() == 0 || p.series == nil {
		return p.MeanAt(in.Row)
	}
	point, err := p.locate(in)
	if err != nil {
		return math.NaN()
	}
	left := make([]float64, 0, 256)
	return average(p.parts, func(part *part) float64 {
		left = append(left[:0], make([]float64, part.node.Columns())...)
		e := part.node.ReadMean(left, point, in.Row, drift.Part(terms))
		return e.Offset + part.fit.mean().DotFloats(e.Row).Hi
	})
}

// Difference returns the distribution of the curve at a less the curve at b. Noise
// added to it stands for both readings, so √2 gives the difference of two typical ones.
func (p *Posterior) Difference(a, b Input) (Distribution, error) {
	d, err := p.At(a)
	other, otherErr := p.At(b)
	if err != nil || otherErr != nil {
		return Distribution{}, cmp.Or(err, otherErr)
	}
	var first, second drift.Point
	if p.series != nil {
		first, _ = p.locate(a) // At found both
		second, _ = p.locate(b)
		d.shocks = p.series.ShocksBetween(first, second)
	}
	for i, part := range p.parts {
		t, u := &d.terms[i], &other.terms[i]
		difference := t.plus(-1, u)
		difference.growth = (t.growth + u.growth) / 2
		if part.node != nil {
			difference.drift = max(0, t.drift+u.drift-2*part.node.Covariance(first, second))
			difference.spread += difference.drift
		}
		*t = difference
	}
	return d, nil
}

func (p *Posterior) locate(in Input) (drift.Point, error) {
	if err := cmp.Or(checkRow(in.Row, p.Weights()), checkResponse(in.Time)); err != nil {
		return drift.Point{}, err
	}
	point, found := p.series.Locate(in.Time, in.Track)
	if !found {
		return point, fmt.Errorf("the series has no track %d", in.Track)
	}
	return point, nil
}

// take cuts some values off the front of a slice.
func take[T any](from *[]T, count int) []T {
	taken := (*from)[:count:count]
	*from = (*from)[count:]
	return taken
}

// setEstimate is setLatent for a quantity of a series.
func (p *fit) setEstimate(t *term, e drift.Estimate) bool {
	ok := p.setLatent(t, e.Row)
	t.centre += e.Offset
	t.own, t.drift, t.growth = e.Loadings, e.Variance, e.Growth
	t.spread = e.Variance + floats.Dot(e.Loadings, e.Loadings)
	return ok && numeric.Finite(t.centre) && numeric.Finite(t.spread)
}

// averageWeights returns a node's weights as they are reported for a series.
func (p *part) averageWeights() []term {
	var weights []term
	for _, e := range p.node.Average() {
		var t term
		p.fit.setEstimate(&t, e)
		t.growth = 1
		weights = append(weights, t)
	}
	for _, s := range slices.Backward(p.fit.solver.basis) {
		weights[s.From] = weights[s.From].plus(-s.By, &weights[s.Column])
	}
	return weights
}

// Jump is a step, from whose time on the level is new, or a spike, which is passed over.
type Jump struct {
	Time  float64
	Track int
	// Size is measured against the readings around it.
	Size float64
}

// Features is what was found in a series. Each probability is that of the nodes with the feature.
type Features struct {
	Steps, Spikes []Jump
	// Seasons holds the probability of each of the series' seasons.
	Seasons [MaxSeasons]float64
	// ShortestWave is the period of the highest harmonic that shapes the seasons, or 0.
	ShortestWave float64
	// Level and Rate are the probabilities that each wanders.
	Level, Rate float64
	// Growth is the mean power of the level by which the scales grow, from 0 to 1,
	// and Even the probability that they do not.
	Growth, Even float64
}

// Features returns what was found in a series, or nil if the posterior is not of one.
func (p *Posterior) Features() *Features {
	if p.Weights() == 0 || p.series == nil {
		return nil
	}
	f := &Features{ShortestWave: p.series.Shortest()}
	for _, j := range p.series.Steps {
		f.Steps = append(f.Steps, Jump(j))
	}
	for _, j := range p.series.Spikes {
		f.Spikes = append(f.Spikes, Jump(j))
	}
	for _, part := range p.parts {
		for _, s := range part.node.Seasons() {
			f.Seasons[s] += part.weight
		}
		level, rate := part.node.Drift()
		if level.Diffusion > 0 {
			f.Level += part.weight
		}
		if rate.Diffusion > 0 {
			f.Rate += part.weight
		}
		power, _ := part.node.Growth()
		f.Growth += part.weight * power
		if power == 0 {
			f.Even += part.weight
		}
	}
	return f
}
