package tui

import (
	"math"

	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
)

// prediction draws a fit on a plot, remembering its series between frames.
type prediction struct {
	cachedBands  memo[seriesKey, []plotdata.Band]
	cachedCurves memo[seriesKey, [][]plotdata.Point]
}

type seriesKey struct {
	fit     *fit
	x       plotdata.Range
	columns int
}

func (p *prediction) bands(plot chart.Plot, f *fit) []plotdata.Band {
	return p.cachedBands.get(seriesKey{f, plot.X, plot.Area.Dx()}, func() []plotdata.Band {
		return f.Scene.Bands(f.Scene.Samples(plot.X, plot.Area.Dx()))
	})
}

func (p *prediction) fill(plot chart.Plot, f *fit) []plotdata.Band {
	bands := p.bands(plot, f)
	plot.Bands(bands)
	return bands
}

// overlay draws the lines and the points on top of the bands.
func (p *prediction) overlay(plot chart.Plot, s *stage) {
	f := s.fit
	bands, xs := p.bands(plot, f), f.Scene.Samples(plot.X, plot.Area.Dx())
	if f.state.curves {
		curves := p.cachedCurves.get(seriesKey{f, plot.X, plot.Area.Dx()}, func() [][]plotdata.Point {
			return f.Scene.Curves(xs, curveCount)
		})
		for _, curve := range curves {
			plot.Curve(curve, curvePen)
		}
	}
	_, levels, held := f.Scene.Groups()
	for group := range levels {
		if group != held {
			plot.Curve(f.Scene.GroupMean(group, xs), chart.Pen{Colour: chart.Group(group), ASCII: '-', Gap: 1, Quiet: true})
		}
	}
	mean := func() { plot.Curve(plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Mean }), meanPen) }
	mean()
	crowded := drawDots(plot, f, bands)
	// A crowd of points would hide the mean, and in a thin band the mean would hide them.
	if crowded && middleBand(bands).Width()*float64(plot.Area.Dy()) > 3*plot.Y.Width() {
		mean()
	}
	if i := s.selectedDot(); i >= 0 {
		plot.Highlight(f.Scene.Dots[i].Point)
	}
}

// middleBand returns the observation interval in the middle of a plot.
func middleBand(bands []plotdata.Band) plotdata.Range {
	if len(bands) == 0 {
		return plotdata.Span()
	}
	return bands[len(bands)/2].Observation.Interval
}

// drawDots reports whether the points were so many that they are drawn as density.
// Those far outside the observation band then keep their markers.
func drawDots(plot chart.Plot, f *fit, bands []plotdata.Band) (crowded bool) {
	specks := make([]chart.Speck, 0, len(f.Scene.Dots))
	for _, d := range f.Scene.Dots {
		if d.Hidden && !plot.Crowded(len(f.Scene.Dots)) {
			plot.Mark(d.Point, chart.Hollow, chart.Muted)
		} else if !d.Hidden && !d.Excluded {
			specks = append(specks, chart.Speck{Point: d.Point, Group: d.Group})
		}
	}
	plot.Scatter(specks)
	_, _, held := f.Scene.Groups()
	crowded = plot.Crowded(len(specks))
	for i := 0; crowded && len(bands) > 0 && i < len(specks); i++ {
		if speck := specks[i]; speck.Group == held && plot.X.Contains(speck.X) {
			b := bands[min(int(plot.X.Fraction(speck.X)*float64(len(bands))), len(bands)-1)]
			if math.Abs(speck.Y-b.Mean) > max(5*b.Observation.SD, 1.5*plot.Y.Width()/float64(plot.Area.Dy())) && f.Result.Posterior.PriorShare() < 0.1 {
				plot.Mark(speck.Point, chart.GroupMarker(held), chart.Group(held))
			}
		}
	}
	for _, d := range f.Scene.Dots[len(f.Data.Rows):] {
		plot.Mark(d.Point, chart.Crossed, chart.Warning)
	}
	return crowded
}
