package views

import (
	"math"

	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// prediction keeps the series of a chart of the fit.
type prediction struct {
	derived session.Derived[seriesKey, series]
}

type seriesKey struct {
	fit, baseline *session.Fit
	x             plotdata.Scale
	columns       int
}

// series is a fit evaluated across a chart.
type series struct {
	seriesKey
	bands, pinned []plotdata.Band
	curves        [][]plotdata.Point // drawn from the posterior
	groups        [][]plotdata.Point // the mean of each group; nil for the one that the bands belong to
}

func (p *prediction) request(jobs *session.Jobs, k seriesKey) {
	if k.columns > 0 {
		previous := p.derived.Value
		p.derived.Request(jobs, k, func(w session.Worker) (series, error) { return k.evaluate(w, previous), nil })
	}
}

func (k seriesKey) evaluate(w session.Worker, previous series) series {
	scene := w.Scene(k.fit)
	xs := scene.Samples(k.x, k.columns)
	all := series{seriesKey: k, bands: scene.Bands(xs)}
	if k.baseline == previous.baseline && k.x == previous.x && k.columns == previous.columns {
		all.pinned = previous.pinned
	} else if k.baseline != nil {
		all.pinned = w.Scene(k.baseline).Bands(w.Scene(k.baseline).Samples(k.x, k.columns))
	}
	if k.fit.State.Curves {
		all.curves = scene.Curves(xs, session.CurveCount)
	}
	_, levels, held := scene.Groups()
	all.groups = make([][]plotdata.Point, len(levels))
	for group := range levels {
		if group != held {
			all.groups[group] = scene.GroupMean(group, xs)
		}
	}
	return all
}

// of returns the latest series, or none if they cannot share a fit's axes.
func (p *prediction) of(f *session.Fit) series {
	if f.Comparable(p.derived.Value.fit) {
		return p.derived.Value
	}
	return series{}
}

func meanOf(bands []plotdata.Band) []plotdata.Point {
	return plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Mean })
}

// overlay draws the lines and the points on top of the bands.
func (all series) overlay(plot chart.Plot, state *session.ViewState) {
	for _, curve := range all.curves {
		plot.Curve(curve, curvePen)
	}
	for group, mean := range all.groups {
		plot.Curve(mean, chart.Pen{Colour: chart.Group(group), ASCII: '-', Solid: true, Quiet: true})
	}
	plot.Curve(meanOf(all.bands), meanPen)
	drawDots(plot, state.Fit, all.bands)
	drawSteps(plot, state.Fit)
	if i := state.SelectedDot(); i >= 0 {
		plot.Highlight(state.Fit.Dots[i].Point)
	}
}

// middle returns the observation interval in the middle of the chart.
func (all series) middle() plotdata.Range {
	if len(all.bands) == 0 {
		return plotdata.Span()
	}
	return all.bands[len(all.bands)/2].Observation.Interval
}

// shownDots counts the points that drawDots scatters.
func shownDots(f *session.Fit) (count int) {
	for i := range f.Dots {
		if !f.Dots[i].Hidden && !f.Dots[i].Excluded {
			count++
		}
	}
	return count
}

// drawDots draws the points. In a crowd, those far outside the observation band keep their markers, as the spikes of a series always do.
func drawDots(plot chart.Plot, f *session.Fit, bands []plotdata.Band) {
	specks := make([]chart.Speck, 0, len(f.Dots))
	for _, d := range f.Dots {
		if d.Hidden {
			drawHidden(plot, f, d)
		} else if !d.Excluded {
			specks = append(specks, chart.Speck{Point: d.Point, Group: d.Group})
		}
	}
	plot.Scatter(specks)
	_, _, held := f.Layout.Groups()
	crowded, across := plot.Crowded(len(specks)), plot.X.Fractions()
	for i := 0; crowded && len(bands) > 0 && f.Series == nil && f.PriorShare < 0.1 && i < len(specks); i++ {
		if speck := specks[i]; speck.Group == held && plot.X.Contains(speck.X) {
			b := bands[min(int(across(speck.X)*float64(len(bands))), len(bands)-1)]
			if off := math.Abs(speck.Y - b.Mean); off > 5*b.Observation.SD && off > 1.5*plot.Y.WidthAt(b.Mean)/float64(plot.Area.Dy()) {
				plot.Mark(speck.Point, chart.GroupMarker(held), chart.Group(held))
			}
		}
	}
	for _, d := range f.Dots {
		if d.Excluded {
			plot.Mark(d.Point, chart.Crossed, chart.Warning)
		} else if d.Spike {
			plot.Mark(d.Point, chart.Diamond, stepColour)
		}
	}
}

// drawHidden draws a row that the fit has not seen. Among many, only a backtest shows it.
func drawHidden(plot chart.Plot, f *session.Fit, d scene.Dot) {
	marker, colour := chart.Hollow, chart.Muted
	if d.Missed {
		marker, colour = chart.Missed, chart.Warning
	} else if f.Backtest.Scored > 0 {
		colour = hiddenColour
	}
	switch {
	case !plot.Crowded(len(f.Dots)) || (f.Backtest.Scored > 0 && !plot.Crowded(f.Backtest.Hidden)):
		plot.Mark(d.Point, marker, colour)
	case f.Backtest.Scored > 0:
		plot.Dot(d.Point, colour)
	}
}
