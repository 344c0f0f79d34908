package views

import (
	"image"
	"slices"
	"strings"

	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

const (
	stepColour   = chart.Draws // of the steps and spikes of a series
	hiddenColour = chart.Good  // of the rows that a backtest finds inside the band
)

var (
	meanPen        = chart.Pen{ASCII: '*'}
	latentPen      = chart.Pen{Colour: chart.Latent, ASCII: '-'}
	observationPen = chart.Pen{Colour: chart.Observation, ASCII: '*'}
	curvePen       = chart.Pen{Colour: chart.Draws, ASCII: '\'', Quiet: true}
	evenPen        = chart.Pen{Colour: chart.Muted, ASCII: '.', Gap: 1, Quiet: true}
	baselinePen    = chart.Pen{Colour: chart.Baseline, ASCII: '~', Gap: 1, Quiet: true}
)

// Fit answers: what do we predict?
type Fit struct {
	Upper, Lower chart.Plot // as last drawn, for the mouse

	state      *session.ViewState
	jobs       *session.Jobs
	layout     fitLayout
	prediction prediction
	numbers    session.Derived[probeKey, []section]
	simulation session.Derived[probeKey, simulation]
	gesture    gesture
}

// fitLayout is where each part of the view goes. Those without room are empty.
type fitLayout struct {
	side, heading, upper, lower, simulation image.Rectangle
	caveats                                 []chart.Line
	target                                  section
	gutter                                  int
}

// probeKey identifies what is derived at the probe for an area.
type probeKey struct {
	fit   *session.Fit
	probe float64
	size  image.Point
}

// About implements [View].
func (v *Fit) About() (title, question string) { return "Fit", "" }

// Bindings implements [View].
func (v *Fit) Bindings() []Binding { return nil }

// Prepare implements [View].
func (v *Fit) Prepare(s *chart.Screen, area image.Rectangle) {
	v.layout = v.layOut(s, area)
	f, camera, l := v.state.Fit, v.state.Camera, v.layout
	v.prediction.request(v.jobs, seriesKey{f, f.Baseline(), camera.Frame.X, l.upper.Dx() - l.gutter})
	if !l.side.Empty() {
		key := probeKey{f, camera.Probe, l.side.Size()}
		v.layout.target = targetSection(s, v.state, key.size.X)
		if v.state.Answer != nil {
			key.size.Y -= height(v.layout.target)
		}
		v.numbers.Request(v.jobs, key, key.sections)
	}
	if f.State.Simulated {
		key := probeKey{f, camera.Probe, l.simulation.Size()}
		v.simulation.Request(v.jobs, key, key.simulate)
	}
}

func (v *Fit) layOut(s *chart.Screen, area image.Rectangle) (l fitLayout) {
	if width := sideWidth(area); width > 0 {
		area, l.side = chart.Beside(area, width)
	} else {
		_, area = chart.SplitTop(area, 1)
	}
	frame, spreadRows := v.state.Camera.Frame, 0
	switch simulated := v.state.Fit.State.Simulated; {
	case simulated && area.Dy() >= 14:
		area, l.simulation = chart.SplitTop(area, area.Dy()/2)
	case simulated:
		return fitLayout{side: l.side, simulation: area}
	case area.Dy() >= 14:
		spreadRows = max(4, (area.Dy()-chart.AxisRows)*3/10+1)
		l.gutter = chart.ScaledGutter(frame.SD, spreadRows-1)
	}
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	area, l.lower = chart.SplitBottom(area, spreadRows)
	l.caveats = caveats(s, chart.Plot{}, v.state.Fit, area.Dx())
	l.caveats = l.caveats[:min(len(l.caveats), max(area.Dy()-5, 0))]
	l.heading, l.upper = chart.SplitTop(area, 1+len(l.caveats))
	l.gutter = max(l.gutter, chart.ScaledGutter(frame.Y, l.upper.Dy()))
	return l
}

// caveats returns the lines that name the groups, and say how the points differ from the rows of the file.
// The plot decides only which markers they show.
func caveats(s *chart.Screen, plot chart.Plot, f *session.Fit, width int) []chart.Line {
	name, levels, held := f.Layout.Groups()
	words := f.Layout.Caveats()
	switch {
	case levels == nil && words == nil:
		return nil
	case levels == nil:
		return []chart.Line{{muted(strings.Join(words, "; "))}}
	}
	var groups chart.Line
	count := shownDots(f)
	for group, level := range levels {
		label := chart.Span{Text: " " + level + "  ", Style: chart.Style{Bold: group == held}}
		groups = append(groups, s.Symbol(plot.ScatterMarker(count, group), chart.Group(group)), label)
	}
	remarks := muted(strings.Join(append(words, "bands for "+name+" = "+levels[held]), "; "))
	switch {
	case s.Width(groups...)+s.Width(remarks) <= width:
		return []chart.Line{append(groups, remarks)}
	case words == nil:
		return []chart.Line{groups}
	default:
		return []chart.Line{groups, {remarks}}
	}
}

// Draw implements [View].
func (v *Fit) Draw(s *chart.Screen, area image.Rectangle) {
	f, l := v.state.Fit, v.layout
	if l.side.Empty() {
		s.Print(area, chart.Plain("prior "+f.PriorName()+"  "+f.NoiseName()+"  "+f.ModelName()))
	} else {
		v.drawSide(s, l.side)
	}
	if f.State.Simulated {
		v.drawSimulation(s, l.simulation)
	}
	v.Upper, v.Lower = chart.Plot{}, chart.Plot{}
	if !l.upper.Empty() {
		v.drawCharts(s)
		v.drawHeading(s, l.heading)
	}
	drawFault(s, area, v.numbers.Err, v.prediction.derived.Err)
}

// drawCharts draws the prediction, and below it the standard deviations if they have room.
func (v *Fit) drawCharts(s *chart.Screen) {
	f, l, camera := v.state.Fit, v.layout, v.state.Camera
	series := v.prediction.of(f)
	v.Upper = s.ScaledPlot(l.upper, l.gutter, camera.Frame.X, camera.Frame.Y)
	v.Upper.Bands(series.bands)
	v.Upper.Cursor(camera.Probe, chart.Muted)
	v.Upper.Curve(plotdata.Series(series.pinned, func(b plotdata.Band) float64 { return b.Latent.Interval.Min }), baselinePen)
	v.Upper.Curve(plotdata.Series(series.pinned, func(b plotdata.Band) float64 { return b.Latent.Interval.Max }), baselinePen)
	drawTarget(v.Upper, v.state.Answer)
	series.overlay(v.Upper, v.state)
	drawCrossings(v.Upper, v.state.Answer)
	if middle := series.middle(); middle.Width() > 0 && !v.Upper.Shades(middle) && f.Series == nil {
		v.Upper.Remark(muted("bands too thin to shade; + zooms"))
	}
	if l.lower.Empty() {
		v.Upper.Axis(f.Layout.AxisLabel(), f.Layout.Ticks, f.Layout.Extent())
		return
	}

	observationPen := observationPen
	if !s.Coloured() {
		observationPen.Gap = 1
	}
	title := "Predictive " + f.SpreadName
	if f.TailsDominate && l.lower.Dx() < 60 {
		title = "Half 68% interval"
	}
	legend := []chart.Line{
		{s.Stroke(latentPen), chart.In(chart.Latent, " latent")},
		{s.Stroke(observationPen), chart.In(chart.Observation, " observation")},
	}
	var even []plotdata.Point // what even noise would claim
	if f.Uneven != nil && f.Uneven.Even > 0 {
		legend = slices.Insert(legend, 0, chart.Line{s.Stroke(evenPen), muted(" if even")})
		even = plotdata.Series(series.bands, func(plotdata.Band) float64 { return f.Uneven.Even })
	}
	area := s.Heading(l.lower, title, legend...)
	v.Lower = s.ScaledPlot(area, l.gutter, camera.Frame.X, camera.Frame.SD)
	v.Lower.Cursor(camera.Probe, chart.Muted)
	v.Lower.Curve(even, evenPen)
	latentSD := func(b plotdata.Band) float64 { return b.Latent.SD }
	v.Lower.Curve(plotdata.Series(series.pinned, latentSD), baselinePen)
	v.Lower.Curve(plotdata.Series(series.bands, func(b plotdata.Band) float64 { return b.Observation.SD }), observationPen)
	v.Lower.Curve(plotdata.Series(series.bands, latentSD), latentPen)
	v.Lower.Axis(f.Layout.AxisLabel(), f.Layout.Ticks, f.Layout.Extent())
}

// drawHeading writes the title, the legend and any caveats.
func (v *Fit) drawHeading(s *chart.Screen, area image.Rectangle) {
	f := v.state.Fit
	var legend []chart.Line
	if f.Baseline() != nil {
		legend = append(legend, labelled(s.Stroke(baselinePen), "baseline latent"))
	}
	if slices.ContainsFunc(f.Dots, func(d scene.Dot) bool { return d.Spike }) {
		legend = append(legend, labelled(s.Symbol(chart.Diamond, stepColour), "spike"))
	}
	if f.Backtest.Scored > 0 {
		legend = append(legend, labelled(s.Symbol(chart.Hollow, hiddenColour), "hidden"))
	}
	if _, levels, _ := f.Layout.Groups(); levels == nil {
		legend = append(legend, labelled(s.Symbol(v.Upper.ScatterMarker(shownDots(f), 0), chart.Data), "data"))
	} else {
		legend = append(legend, labelled(s.Stroke(chart.Pen{Colour: chart.Muted, ASCII: '-', Solid: true}), "other groups"))
	}
	latent, observation := labelled(s.Swatch(chart.LatentBand), "latent"), labelled(s.Swatch(chart.ObservationBand), "observation")
	title := text.Level(f.Settings.Level) + " bands"
	if full := f.Response() + ", " + title; s.Width(chart.Plain(full))+s.Width(latent...)+s.Width(observation...)+4 <= area.Dx() {
		title = full
	}
	area = s.Heading(area, title, append(legend, labelled(s.Stroke(meanPen), f.CentreName), latent, observation)...)
	for i, line := range caveats(s, v.Upper, f, area.Dx()) {
		s.Print(chart.Row(area, i), line...)
	}
}
