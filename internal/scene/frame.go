package scene

import (
	"math"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// Frame is the three axes of the two charts.
type Frame struct{ X, Y, SD plotdata.Scale }

// Extent returns the range of the data along the axis.
func (s *Scene) Extent() plotdata.Range { return plotdata.Range{Min: s.Axis.Min, Max: s.Axis.Max} }

// lesson reports whether there are a few rows under a prior of one scale, where the bands matter more than the data.
func (s *Scene) lesson() bool {
	return s.Data.Count <= 5 && s.Result.Settings.Prior.Kind() == regression.ScalePrior
}

// neverNegative reports whether the axis is of an amount, such as a concentration.
func (s *Scene) neverNegative() bool {
	return s.Axis.Kind == formula.Number && s.Axis.Min >= 0 && s.Axis.Max > 0 && !s.lesson()
}

// reach is how far the chart goes beyond the data, as a share of their range.
// With few rows the widening of the bands is the story, so it gets more room.
func (s *Scene) reach() float64 {
	switch {
	case s.lesson() || (s.Data.Count <= 5 && !s.neverNegative()):
		return 1
	case s.Data.Count <= 60 && len(s.Data.Weights) == 2:
		return 0.35
	default:
		return 0.15
	}
}

// Frame returns axes that show the data, and the bands widening beyond them.
func (s *Scene) Frame() Frame {
	if s.Logs.X {
		return s.FrameFor(s.Covered().Pad(0.06))
	}
	x := s.Around(s.Covered(), s.reach()).Range
	switch {
	case s.Axis.Kind == formula.Category:
		x = plotdata.Range{Min: -0.5, Max: s.Axis.Max + 0.5}
	case s.Axis.IsMoment(): // the future is the interesting side
		x = s.Extent().Pad(0.02)
		if s.Extent().Width() == 0 {
			day := formula.SecondsPerDay / s.Axis.Unit
			x = plotdata.Range{Min: s.Axis.Min - day, Max: s.Axis.Max + day}
		}
		x.Max += max(s.reach(), 0.6) * s.Extent().Width()
	}
	if extent := s.Extent(); s.OverTime() && extent.Width() > 0 {
		x = plotdata.Range{Min: extent.At(-0.02), Max: extent.At(1.2 + max(s.reach(), 0.2))}
	}
	return s.FrameFor(plotdata.Linear(x))
}

// FrameFor returns vertical axes to suit a horizontal one. A curve that runs
// away outside the data is allowed to leave the frame.
func (s *Scene) FrameFor(x plotdata.Scale) Frame {
	empty := plotdata.Scale{Range: plotdata.Span(), Log: s.Logs.Y}
	core, all, means, coreSD, allSD := empty, empty, empty, empty, empty
	for _, d := range s.Dots {
		if x.Contains(d.X) && !d.Excluded {
			core = core.Include(d.Y)
		}
	}
	floor := math.Inf(-1) // on a log axis, a band that nears zero would take all the room
	if s.Logs.Y && core.Width() > 0 {
		floor = core.At(-0.15)
	}
	for _, b := range s.Bands(s.Samples(x, 61)) {
		means = means.Include(max(b.Mean, floor))
		lower, upper := max(b.Observation.Interval.Min, floor), b.Observation.Interval.Max
		all, allSD = all.Include(lower, upper), allSD.Include(b.Observation.SD, b.Latent.SD)
		if s.Extent().Contains(b.X) || s.Result.Fitted() == 0 {
			core, coreSD = core.Include(lower, upper), coreSD.Include(b.Observation.SD)
		}
	}
	if coreSD.Width() < 0 {
		core, coreSD = core.Include(all.Min, all.Max), allSD
	}
	limit := core.Pad(0.7)
	if s.OverTime() { // the forecast and its fan are the story
		far := core.Pad(1.5)
		ahead := core.Include(max(means.Min, far.Min), min(means.Max, far.Max)).Pad(0.2)
		limit, coreSD = limit.Include(ahead.Min, ahead.Max), allSD
	}
	y := core.Include(max(all.Min, limit.Min), min(all.Max, limit.Max)).Pad(0.04)
	if s.Logs.Y && allSD.Max > 20*allSD.Min { // within less, a chart from zero reads better
		return Frame{x, y, allSD.Pad(0.08)}
	}
	sd := plotdata.Span(0, 1.2*min(allSD.Max, 3*coreSD.Max))
	if sd.Max == 0 {
		sd.Max = 1
	}
	return Frame{x, y, plotdata.Linear(sd)}
}

// Around returns x with a share of its length added at each end. An input that is never negative gets no margin below zero.
func (s *Scene) Around(x plotdata.Scale, share float64) plotdata.Scale {
	padded := x.Pad(share)
	if s.neverNegative() && x.Min >= 0 {
		padded.Min = max(padded.Min, 0)
	}
	return padded
}

// Covered returns the stretch of the horizontal axis that has data.
func (s *Scene) Covered() plotdata.Scale {
	covered := plotdata.Scale{Range: s.Extent(), Log: s.Logs.X}
	if covered.Log && covered.Min <= 0 {
		covered.Min = covered.Max
		for _, d := range s.Dots {
			covered = covered.Include(d.X)
		}
	}
	return covered
}

// Ticks returns up to most ticks for the horizontal axis: numbers, dates or levels.
func (s *Scene) Ticks(x plotdata.Range, most int) (ticks []plotdata.Tick) {
	switch {
	case s.Axis.IsMoment():
		ticks = plotdata.DateTicks(s.inSeconds(x), most)
		for i := range ticks {
			ticks[i].Value /= s.Axis.Unit
		}
		return ticks
	case s.Axis.Kind == formula.Category:
		stride := max(1, int(math.Ceil(min(x.Width(), s.Axis.Max+1)/float64(max(most, 1)))))
		for level := 0; level < len(s.Axis.Levels); level += stride {
			if x.Contains(float64(level)) {
				ticks = append(ticks, plotdata.Tick{Value: float64(level), Label: s.Axis.Levels[level]})
			}
		}
		return ticks
	default:
		return plotdata.Scale{Range: x, Log: s.Logs.X}.Ticks(most)
	}
}

// AxisLabel names the horizontal axis where that has no row of its own. The
// levels of a category need the room, and speak for themselves.
func (s *Scene) AxisLabel() string {
	if s.Axis.Kind == formula.Category {
		return ""
	}
	return s.Axis.Name
}

// Step returns a round distance along the axis of at least the given size.
func (s *Scene) Step(size float64) float64 {
	switch {
	case s.Axis.IsMoment():
		return plotdata.DateStep(size*s.Axis.Unit) / s.Axis.Unit
	case s.Axis.Kind == formula.Category:
		return 1
	default:
		return plotdata.Step(size)
	}
}

// Drawable reports whether a range can serve as the horizontal axis.
func (s *Scene) Drawable(x plotdata.Range) bool {
	if s.Logs.X && x.Min < 1e-120 {
		return false
	}
	size := max(-x.Min, x.Max)
	switch {
	case s.Axis.IsMoment():
		x = s.inSeconds(x)
		return x.Width() >= 1 && x.Min > inverse.EarliestDate && x.Max < inverse.LatestDate
	case s.Axis.Kind == formula.Category:
		return x.Width() >= 0.9 && x.Width() <= 4*(s.Axis.Max+1)
	default:
		return x.Width() > 1e-13*size && x.Width() > 1e-120 && size < 1e120
	}
}

// inSeconds converts a range along an axis of moments.
func (s *Scene) inSeconds(x plotdata.Range) plotdata.Range {
	return plotdata.Range{Min: x.Min * s.Axis.Unit, Max: x.Max * s.Axis.Unit}
}
