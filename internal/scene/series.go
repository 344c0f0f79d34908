package scene

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// Timed reports whether the data are a time series, even if they are not fitted as one.
func (s *Scene) Timed() bool { return s.Result.Series != nil || s.Result.Prepared.IsSeries() }

// OverTime reports whether the axis is the time of a series.
func (s *Scene) OverTime() bool { return s.Timed() && s.Slice.Axis == s.Data.Timeline.Variable }

// Steps returns the sudden changes in the level that the bands belong to.
func (s *Scene) Steps() []regression.Jump {
	if s.Result.Series == nil || !s.OverTime() {
		return nil
	}
	return s.onHeldTrack(s.Result.Series.Found.Steps)
}

func (s *Scene) onHeldTrack(jumps []regression.Jump) []regression.Jump {
	track := s.Data.Timeline.TrackOf(s.Slice.Held)
	return slices.DeleteFunc(slices.Clone(jumps), func(j regression.Jump) bool { return j.Track != track })
}

// HeldTrack returns the result to describe. Where the levels of a category drift
// each on its own, it has only the rows and the jumps of the level that is held.
func (s *Scene) HeldTrack() *analysis.Result {
	timeline := s.Data.Timeline
	if timeline.Track == dataset.NoTrack {
		return s.Result
	}
	r, series, found := *s.Result, *s.Result.Series, *s.Result.Series.Found
	track := timeline.TrackOf(s.Slice.Held)
	r.Shown = slices.DeleteFunc(slices.Clone(r.Shown), func(row dataset.Row) bool { return timeline.TrackOf(row.Point) != track })
	if len(r.Shown) == 0 {
		return s.Result
	}
	found.Steps, found.Spikes = s.onHeldTrack(found.Steps), s.onHeldTrack(found.Spikes)
	series.Found, r.Series = &found, &series
	return &r
}

// Now returns the state of a series at its newest row, with the other inputs as they are held.
func (s *Scene) Now() analysis.Now {
	if s.OverTime() {
		return s.HeldTrack().Holding(s.Slice.Held).Now()
	}
	return s.HeldTrack().Now()
}

// crests returns two places in each of count equal parts of x, at the crest and the trough of the seasons
// that fit within a part. Even samples would beat against those. It returns nil if there is no such season.
func (s *Scene) crests(x plotdata.Range, count int) (xs []float64) {
	series, width := s.Result.Series, x.Width()/float64(count)
	var shortest, longest float64
	for i, season := range series.Seasons {
		if series.Found.Seasons[i] > analysis.Likely && season.Period <= width {
			shortest, longest = cmp.Or(shortest, season.Period), season.Period
		}
	}
	if longest == 0 {
		return nil
	}
	const perCycle, most = 12, 84
	cycle := plotdata.Range{Min: s.Newest() - longest, Max: s.Newest()}
	phases := s.Parts(cycle.Centres(int(min(perCycle*longest/shortest, most)))).Season
	byY := func(a, b plotdata.Point) int { return cmp.Compare(a.Y, b.Y) }
	extremes := []float64{slices.MaxFunc(phases, byY).X, slices.MinFunc(phases, byY).X}
	for _, centre := range x.Centres(count) {
		for _, at := range extremes {
			xs = append(xs, at+longest*math.Round((centre-at)/longest))
		}
	}
	slices.Sort(xs)
	return xs
}

// Ahead returns a time a quarter of the data's span after the newest row that was fitted.
func (s *Scene) Ahead() float64 { return s.Newest() + s.Extent().Width()/4 }

// Newest returns the last place on the axis that has a fitted row.
func (s *Scene) Newest() float64 {
	if len(s.Result.Shown) == len(s.Data.Rows) {
		return s.Axis.Max
	}
	newest := s.Axis.Min
	for _, row := range s.Result.Shown {
		newest = max(newest, row.Point[s.Slice.Axis])
	}
	return newest
}

// markSpikes marks the rows that the fit passed over.
func (s *Scene) markSpikes() {
	timeline := s.Data.Timeline
	for _, spike := range s.Result.Series.Found.Spikes {
		for i := range s.Data.Rows {
			if d := &s.Dots[i]; d.Row.Point[timeline.Variable] == spike.Time && timeline.TrackOf(d.Row.Point) == spike.Track {
				d.Spike = !d.Hidden
			}
		}
	}
}

// Backtest says how the forecast from the rows shown fares on those that a replay hides.
type Backtest struct {
	Hidden int
	// Scored is how many were tested, evenly among the hidden, and Covered how many of those are inside their band.
	Scored, Covered int
}

// Coverage returns the share of the scored rows that are inside their observation band.
func (b Backtest) Coverage() float64 { return float64(b.Covered) / float64(b.Scored) }

// backtest scores the hidden rows, and marks those that the band misses.
func (s *Scene) backtest() {
	const mostScored = 300
	var hidden []*Dot
	for i := range s.Dots {
		if d := &s.Dots[i]; d.Hidden && !d.Row.Extreme {
			hidden = append(hidden, d)
		}
	}
	s.Backtest = Backtest{Hidden: len(hidden), Scored: min(len(hidden), mostScored)}
	sketch := s.sketch()
	for k := range s.Backtest.Scored {
		d := hidden[k*len(hidden)/s.Backtest.Scored]
		at, err := sketch.At(*d.Row)
		d.Missed = err != nil || !analysis.Covers(at.Observation.Fitted.CDF(d.Row.Y), s.Result.Settings.Level)
		if !d.Missed {
			s.Backtest.Covered++
		}
	}
}

// adjustDrift takes out of each dot what the drift and the seasons add for its own time or track, if those are held.
func (s *Scene) adjustDrift() {
	timeline := s.Data.Timeline
	if !slices.Contains(s.adjusted, timeline.Variable) && !slices.Contains(s.adjusted, timeline.Track) {
		return
	}
	sketch, noFormula := s.sketch(), make([]float64, len(s.Data.Weights))
	added := func(p dataset.Point) float64 { return meanAt(sketch, dataset.Row{Point: p, Design: noFormula}) }
	each(len(s.Dots), func(i int) { s.Dots[i].Y -= added(s.Dots[i].Row.Point) - added(s.holding(s.Dots[i].Row.Point)) })
}

func (s *Scene) sketch() *analysis.Result { return s.Result.Under(s.Result.Posterior.Sketch()) }

// each shares predictions among the cores.
func each(count int, work func(int)) {
	const perCore = 64
	err := parallel.Each(context.Background(), count, perCore, func(i int) error {
		work(i)
		return nil
	})
	if err != nil { // only a panic fails, and the caller's task recovers it
		panic(err)
	}
}

// meanAt returns the mean at an evaluated row, or NaN where there is none.
func meanAt(r *analysis.Result, row dataset.Row) float64 {
	return r.Posterior.MeanOf(r.Input(row), regression.CurveTerms)
}

// paths returns count whole paths of a series, with gaps where it has no value.
func (s *Scene) paths(xs []float64, count int) [][]plotdata.Point {
	var inputs []regression.Input
	var places []int
	for i, row := range s.rowsOn(s.Slice, xs) {
		if len(row.Design) > 0 && !slices.ContainsFunc(row.Design, func(x float64) bool { return !numeric.Finite(x) }) {
			inputs, places = append(inputs, s.Result.Input(row)), append(places, i)
		}
	}
	paths, err := s.Result.Posterior.Sketch().Paths(inputs, nil)
	if err != nil {
		return nil
	}
	curves := make([][]plotdata.Point, count)
	for k := range curves {
		curves[k] = plotdata.Sample(func(float64) float64 { return math.NaN() }, xs)
		for j, y := range paths.Draw(rand.New(rand.NewPCG(1, uint64(k)))).Latent {
			curves[k][places[j]].Y = y
		}
	}
	return curves
}

// Parts is the mean of a series taken apart. The three add up to it.
type Parts struct{ Trend, Season, Drift []plotdata.Point }

// Parts takes the mean apart at each x. It is for a result with a Series.
func (s *Scene) Parts(xs []float64) Parts {
	sketch, rows := s.sketch(), s.rowsOn(s.Slice, xs)
	all := Parts{make([]plotdata.Point, len(xs)), make([]plotdata.Point, len(xs)), make([]plotdata.Point, len(xs))}
	each(len(xs), func(i int) {
		parts := sketch.PartsAt(rows[i])
		all.Trend[i] = plotdata.Point{X: xs[i], Y: parts.Trend}
		all.Season[i] = plotdata.Point{X: xs[i], Y: parts.Season}
		all.Drift[i] = plotdata.Point{X: xs[i], Y: parts.Drift}
	})
	return all
}

// Rates returns the rate of a series at each x, in the unit that its time is spelled in. Only the latent band is set.
func (s *Scene) Rates(xs []float64) []plotdata.Band {
	sketch, measure := s.sketch(), s.Measure()
	factor, _ := s.Axis.RateUnit()
	bands := make([]plotdata.Band, len(xs))
	each(len(xs), func(i int) {
		rate := sketch.RateAt(s.Point(xs[i])).Times(factor)
		spread := measure.Of(rate)
		bands[i] = plotdata.Band{X: xs[i], Mean: rate.Centre(), Latent: spread, Observation: spread}
	})
	return bands
}
