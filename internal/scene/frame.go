package scene

import (
	"math"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/plotdata"
)

// Frame is the three axes of the two charts.
type Frame struct{ X, Y, SD plotdata.Range }

// Extent returns the range of the data along the axis.
func (s *Scene) Extent() plotdata.Range { return plotdata.Range{Min: s.Axis.Min, Max: s.Axis.Max} }

// reach is how far the chart goes beyond the data, as a share of their range.
// With few rows the widening of the bands is the story, so it gets more room.
func (s *Scene) reach() float64 {
	switch {
	case s.Data.Count <= 5:
		return 1
	case s.Data.Count <= 60 && len(s.Data.Weights) == 2:
		return 0.35
	default:
		return 0.15
	}
}

// Frame returns axes that show the data, and the bands widening beyond them.
func (s *Scene) Frame() Frame {
	x := s.Extent().Pad(s.reach())
	switch {
	case s.Axis.Kind == formula.Category:
		x = plotdata.Range{Min: -0.5, Max: s.Axis.Max + 0.5}
	case s.Axis.IsMoment(): // the future is the interesting side
		x = s.Extent().Pad(0.1)
		if s.Extent().Width() == 0 {
			day := formula.SecondsPerDay / s.Axis.Unit
			x = plotdata.Range{Min: s.Axis.Min - day, Max: s.Axis.Max + day}
		}
		x.Max += max(s.reach(), 0.6) * s.Extent().Width()
	}
	if extent := s.Extent(); s.OverTime() && extent.Width() > 0 {
		x = plotdata.Range{Min: extent.At(-0.02), Max: extent.At(1.2 + max(s.reach(), 0.2))}
	}
	return s.FrameFor(x)
}

// FrameFor returns vertical axes to suit a horizontal one. A curve that runs
// away outside the data is allowed to leave the frame.
func (s *Scene) FrameFor(x plotdata.Range) Frame {
	core, all := plotdata.Span(), plotdata.Span()
	coreSD, allSD := plotdata.Span(), plotdata.Span()
	for _, d := range s.Dots {
		if x.Contains(d.X) && !d.Excluded {
			core = core.Include(d.Y)
		}
	}
	means := plotdata.Span()
	for _, b := range s.Bands(s.Samples(x, 61)) {
		means = means.Include(b.Mean)
		interval := b.Observation.Interval
		all, allSD = all.Include(interval.Min, interval.Max), allSD.Include(b.Observation.SD)
		if s.Extent().Contains(b.X) || s.Result.Fitted() == 0 {
			core, coreSD = core.Include(interval.Min, interval.Max), coreSD.Include(b.Observation.SD)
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
	y := core.Include(max(all.Min, limit.Min), min(all.Max, limit.Max))
	sd := plotdata.Span(0, 1.2*min(allSD.Max, 3*coreSD.Max))
	if sd.Max == 0 {
		sd.Max = 1
	}
	return Frame{x, y.Pad(0.04), sd}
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
		return plotdata.Ticks(x, most)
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
