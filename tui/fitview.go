package tui

import (
	"image"
	"strings"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
)

// curveCount is how many posterior curves are drawn.
const curveCount = 8

var (
	meanPen        = chart.Pen{ASCII: '*'}
	latentPen      = chart.Pen{Colour: chart.Latent, ASCII: '-'}
	observationPen = chart.Pen{Colour: chart.Observation, ASCII: '*'}
	curvePen       = chart.Pen{Colour: chart.Draws, ASCII: '\'', Quiet: true}
	baselinePen    = chart.Pen{Colour: chart.Baseline, ASCII: '~', Gap: 1, Quiet: true}
)

// fitView answers: what do we predict?
type fitView struct {
	*stage
	jobs *jobs

	prediction, baseline prediction
	simulation           simulation
	upper, lower         chart.Plot // as last drawn, for the mouse
}

func (v *fitView) title() string       { return "Fit" }
func (v *fitView) bindings() []binding { return nil }

func (v *fitView) prepare() {
	if v.fit.state.simulated {
		v.simulation.refresh(v.jobs, v.fit, v.camera.probe)
	}
}

// pinned returns the baseline, if there is one that can share the axes.
func (s *stage) pinned() *fit {
	if s.fit.comparable(s.fit.state.baseline) {
		return s.fit.state.baseline
	}
	return nil
}

// sideWidth returns the width of a view's panel of numbers, or 0 if there is no room for one.
func sideWidth(area image.Rectangle) int {
	if area.Dx() < 68 {
		return 0
	}
	return min(max(30, area.Dx()*3/10), 48)
}

func (v *fitView) draw(s *chart.Screen, area image.Rectangle) {
	if width := sideWidth(area); width > 0 {
		var side image.Rectangle
		area, side = chart.Beside(area, width)
		v.drawSide(s, side)
	} else {
		s.Print(area, chart.Plain("prior "+v.fit.priorName()+"  "+v.fit.noiseName()))
		_, area = chart.SplitTop(area, 1)
	}
	v.lower = chart.Plot{}
	switch {
	case v.fit.state.simulated && area.Dy() >= 14:
		top, bottom := chart.SplitTop(area, area.Dy()/2)
		v.drawCharts(s, top, 0)
		v.simulation.draw(s, bottom)
	case v.fit.state.simulated:
		v.upper = chart.Plot{}
		v.simulation.draw(s, area)
	case area.Dy() >= 14:
		v.drawCharts(s, area, max(4, (area.Dy()-chart.AxisRows)*3/10+1))
	default:
		v.drawCharts(s, area, 0)
	}
}

// drawCharts draws the prediction, and below it the standard deviations if they are given rows.
func (v *fitView) drawCharts(s *chart.Screen, area image.Rectangle, spreadRows int) {
	f, frame := v.fit, v.camera.Frame
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	top, bottom := chart.SplitBottom(area, spreadRows)
	top = v.drawHeading(s, top)
	gutter := chart.Gutter(frame.Y, top.Dy())
	if spreadRows > 0 {
		gutter = max(gutter, chart.Gutter(frame.SD, spreadRows-1))
	}
	v.upper = s.Plot(top, gutter, frame.X, frame.Y)
	bands := v.prediction.fill(v.upper, f)
	v.upper.Cursor(v.camera.probe, chart.Muted)
	var before []plotdata.Band
	if pinned := v.pinned(); pinned != nil {
		before = v.baseline.bands(v.upper, pinned)
		v.upper.Curve(plotdata.Series(before, func(b plotdata.Band) float64 { return b.Latent.Interval.Min }), baselinePen)
		v.upper.Curve(plotdata.Series(before, func(b plotdata.Band) float64 { return b.Latent.Interval.Max }), baselinePen)
	}
	v.prediction.overlay(v.upper, v.stage)
	if middle := middleBand(bands); middle.Width() > 0 && !v.upper.Shades(middle) {
		v.upper.Remark(chart.In(chart.Muted, "bands too thin to shade; + zooms"))
	}
	if spreadRows == 0 {
		v.upper.Axis(f.Scene.AxisLabel(), f.Scene.Ticks, f.Scene.Extent())
		return
	}

	observationPen := observationPen
	if !s.Coloured() {
		observationPen.Gap = 1
	}
	legend := []chart.Line{{s.Stroke(latentPen), chart.In(chart.Latent, " latent")}, {s.Stroke(observationPen), chart.In(chart.Observation, " observation")}}
	title := "Predictive " + f.Scene.SpreadName()
	if f.Result.TailsDominate() && bottom.Dx() < 60 {
		title = "Half 68% interval"
	}
	v.lower = s.Plot(s.Heading(bottom, title, legend...), gutter, frame.X, frame.SD)
	v.lower.Cursor(v.camera.probe, chart.Muted)
	latentSD := func(b plotdata.Band) float64 { return b.Latent.SD }
	v.lower.Curve(plotdata.Series(before, latentSD), baselinePen)
	v.lower.Curve(plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Observation.SD }), observationPen)
	v.lower.Curve(plotdata.Series(bands, latentSD), latentPen)
	v.lower.Axis(f.Scene.AxisLabel(), f.Scene.Ticks, f.Scene.Extent())
}

// drawHeading writes the title, the legend and any caveats, and returns the rows left for the plot.
func (v *fitView) drawHeading(s *chart.Screen, area image.Rectangle) image.Rectangle {
	f := v.fit
	name, levels, held := f.Scene.Groups()
	var legend []chart.Line
	if v.pinned() != nil {
		legend = append(legend, chart.Line{s.Stroke(baselinePen), chart.Plain(" baseline latent")})
	}
	if levels == nil {
		legend = append(legend, chart.Line{s.Symbol(chart.GroupMarker(0), chart.Data), chart.Plain(" data")})
	}
	bands := []chart.Line{{s.Swatch(chart.LatentBand), chart.Plain(" latent")}, {s.Swatch(chart.ObservationBand), chart.Plain(" observation")}}
	legend = append(append(legend, chart.Line{s.Stroke(meanPen), chart.Plain(" mean")}), bands...)
	title := f.Data.Design.Response() + ", " + text.Level(f.Result.Settings.Level) + " bands"
	if room := area.Dx() - s.Width(append(bands[0], bands[1]...)...) - 4; s.Width(chart.Plain(title)) > room {
		title = text.Level(f.Result.Settings.Level) + " bands"
	}
	area = s.Heading(area, title, legend...)

	var key chart.Line
	for group, level := range levels {
		key = append(key, s.Symbol(chart.GroupMarker(group), chart.Group(group)), chart.Span{Text: " " + level + "  ", Style: chart.Style{Bold: group == held}})
	}
	var caveats []string
	if levels != nil {
		caveats = append(caveats, "bands for "+name+" = "+levels[held])
	}
	remarks := chart.In(chart.Muted, strings.Join(append(f.Scene.Caveats(), caveats...), "; "))
	lines := []chart.Line{append(key, remarks)}
	if s.Width(lines[0]...) > area.Dx() && key != nil {
		if lines = []chart.Line{key}; len(f.Scene.Caveats()) > 0 {
			lines = append(lines, chart.Line{remarks})
		}
	}
	for _, line := range lines {
		if s.Width(line...) > 0 && area.Dy() > 4 {
			s.Print(area, line...)
			_, area = chart.SplitTop(area, 1)
		}
	}
	return area
}
