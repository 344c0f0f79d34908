package analysis

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/regression"
)

// RateInUnits turns a rate on the scale of the fit into that of the readings, with the level at a point taken at its centre.
func (r *Result) RateInUnits(p dataset.Point, rate regression.Distribution) regression.Distribution {
	if !r.Transformed() {
		return rate
	}
	return rate.Times(r.Transform().Slope(r.LevelAt(p).Fitted.Centre()))
}

// LevelAt returns the level of a series at a point, without the seasons that were found. It answers NaN where there is none.
func (r *Result) LevelAt(p dataset.Point) Quantity {
	level, _ := r.Posterior.Sum(r.Input(r.Queries([]dataset.Point{p})[0]), regression.LevelTerm|regression.IntegralTerm)
	return r.InUnits(level)
}

// jumpsInUnits restates the sizes of a series' steps and spikes as changes in the reading.
func (r *Result) jumpsInUnits() {
	if !r.Transformed() {
		return
	}
	found, t := *r.Series.Found, r.Transform()
	found.Steps, found.Spikes = slices.Clone(found.Steps), slices.Clone(found.Spikes)
	for i, step := range found.Steps {
		after := r.LevelAt(r.rowOf(step).Point).Fitted.Centre()
		found.Steps[i].Size = t.Undo(after) - t.Undo(after-step.Size)
	}
	for i, spike := range found.Spikes {
		y := r.rowOf(spike).Y
		found.Spikes[i].Size = t.Undo(y) - t.Undo(y-spike.Size)
	}
	r.Series.Found = &found
}

// rowOf returns the first row shown from a jump on, in its track.
func (r *Result) rowOf(jump regression.Jump) dataset.Row {
	timeline := r.Series.Timeline
	first, soonest := r.Shown[0], math.Inf(1)
	for _, row := range r.Shown {
		if time := row.Point[timeline.Variable]; time >= jump.Time && time < soonest && timeline.TrackOf(row.Point) == jump.Track {
			first, soonest = row, time
		}
	}
	return first
}
