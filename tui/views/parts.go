package views

import (
	"image"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// Parts answers, of a series: what is it made of?
type Parts struct {
	state   *session.ViewState
	jobs    *session.Jobs
	picture session.Derived[partsKey, partsPicture]
}

type partsKey struct {
	fit             *session.Fit
	x               plotdata.Scale
	columns, refits int
}

type partsPicture struct {
	key   partsKey
	parts []part // the trend first
}

// part is one chart of the view. One without a curve is too slight to draw.
type part struct {
	title, about string
	colour       chart.Colour
	curve        []plotdata.Point
	bands        []plotdata.Band
	y            plotdata.Range
}

// About implements [View].
func (v *Parts) About() (title, question string) {
	return "Parts", "What is it made of? Trend, season and drift add up to the mean. The rate is the slope of the trend between its steps."
}

// Bindings implements [View].
func (v *Parts) Bindings() []Binding { return nil }

// Prepare implements [View].
func (v *Parts) Prepare(_ *chart.Screen, area image.Rectangle) {
	if f := v.state.Fit; f.Series != nil && f.OverTime {
		key, previous := partsKey{f, v.state.Camera.Frame.X, area.Dx(), v.state.Camera.Refits}, v.picture.Value
		v.picture.Request(v.jobs, key, func(w session.Worker) (partsPicture, error) { return newPartsPicture(w, key, previous), nil })
	}
}

func newPartsPicture(w session.Worker, key partsKey, previous partsPicture) partsPicture {
	f, scene := key.fit, w.Scene(key.fit)
	means, rates := scene.Parts(scene.Samples(key.x, key.columns)), scene.Rates(key.x.Centres(min(key.columns, 80)))
	_, per := f.Axis.RateUnit()
	trend := part{title: "Trend", about: "formula, changing rate and steps", curve: means.Trend}
	season := part{title: "Season", about: seasonNames(f.Series), colour: chart.Observation, curve: means.Season}
	drift := part{title: "Drift", about: "the wandering level", colour: chart.Data, curve: means.Drift}
	rate := part{title: "Rate", about: per + ", with its " + text.Level(f.Settings.Level) + " band", curve: meanOf(rates), bands: rates}
	trend.y, rate.y = valueRange(trend.curve).Pad(0.04), bandRange(rates)
	noise := f.Noise * f.Transform().Slope(f.Transform().Apply(max(trend.y.At(0.5), 0)))
	for _, p := range []*part{&season, &drift} {
		p.y = valueRange(p.curve)
		if p.y.Width() < noise/10 {
			p.curve = nil
			trend.about += "; no " + strings.ToLower(p.title)
		}
		p.y = p.y.Include(p.y.At(0.5)-noise, p.y.At(0.5)+noise).Pad(0.04) // so that what is lost in the noise looks small
	}
	picture := partsPicture{key, []part{trend, season, drift, rate}}
	if was := previous.key; was.fit != nil && was.fit.Data == f.Data && was.x == key.x && was.refits == key.refits {
		for i, old := range previous.parts { // the axes hold still while they can
			if y := &picture.parts[i].y; old.y.Contains(y.At(0.05)) && old.y.Contains(y.At(0.95)) {
				*y = old.y
			}
		}
	}
	return picture
}

func seasonNames(series *analysis.Series) string {
	var names []string
	for i, season := range series.Seasons {
		if series.Found.Seasons[i] > analysis.Likely {
			names = append(names, season.Name)
		}
	}
	if names == nil {
		return "in doubt"
	}
	return strings.Join(names, " and ")
}

func valueRange(points []plotdata.Point) plotdata.Range {
	y := plotdata.Span()
	for _, point := range points {
		y = y.Include(point.Y)
	}
	return y
}

// Draw implements [View].
func (v *Parts) Draw(s *chart.Screen, area image.Rectangle) {
	switch f := v.state.Fit; {
	case !f.Timed:
		s.Paragraph(area, muted("Only a time series has parts. Press e and choose example:server to see one."))
	case f.Series == nil && f.AsSeries():
		s.Paragraph(area, muted("The parts are learned from the rows. Press p to fit them."))
	case f.Series == nil:
		s.Paragraph(area, muted("The plain model is its formula and nothing more. Press i to fit the rows as a series."))
	case !f.OverTime:
		s.Paragraph(area, muted("The parts are drawn over time. Press x until the time is on the axis."))
	case !drawFault(s, area, v.picture.Err) && f.Comparable(v.picture.Value.key.fit):
		v.drawParts(s, area)
	}
}

func (v *Parts) drawParts(s *chart.Screen, area image.Rectangle) {
	const leastRows = 3 // for a heading and a chart
	f, parts := v.picture.Value.key.fit, v.picture.Value.parts
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	charts := slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return p.curve == nil })
	charts = charts[:min(len(charts), max(area.Dy()/leastRows, 1))]
	rows, gutter := area.Dy()/len(charts), 0
	for _, p := range charts {
		gutter = max(gutter, chart.Gutter(p.y, rows-1), chart.Gutter(p.y, rows-1+area.Dy()%len(charts)))
	}
	var plot chart.Plot
	for i, p := range charts {
		var own image.Rectangle
		own, area = chart.SplitBottom(area, rows*(len(charts)-1-i))
		own = s.Heading(own, p.title, chart.Line{muted(p.about)})
		plot = s.ScaledPlot(own, gutter, v.picture.Value.key.x, plotdata.Linear(p.y))
		if p.bands != nil {
			plot.Bands(plotdata.Resample(p.bands, plot.X.Centres(plot.Area.Dx())))
		}
		plot.Cursor(v.state.Camera.Probe, chart.Muted)
		plot.Curve(p.curve, chart.Pen{Colour: p.colour, ASCII: '*'})
		if i == 0 {
			drawSteps(plot, f)
		}
	}
	plot.Axis(f.Layout.AxisLabel(), f.Layout.Ticks, f.Layout.Extent())
}

// drawSteps flags each step at the top of a chart over time, with its size.
func drawSteps(plot chart.Plot, f *session.Fit) {
	for _, step := range f.Layout.Steps() {
		marker := chart.Drop
		if step.Size > 0 {
			marker = chart.Rise
		}
		plot.Flag(step.Time, marker, stepColour, text.Digits(text.Round(math.Abs(step.Size), 2), 6))
	}
}
