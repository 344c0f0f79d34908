package views

import (
	"math"
	"strings"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

const targetColour = chart.Warning

// drawTarget draws what goes under the curve and the points: the target's line, and the way down from its leading crossing.
func drawTarget(plot chart.Plot, a *session.Answer) {
	if a != nil {
		plot.Level(a.Solution.Value, targetColour, text.Digits(a.Solution.Value, 12))
		plot.Plumb(plotdata.Point{X: a.Lead.At, Y: a.Solution.Value}, targetColour, a.Words.Crossing)
	}
}

// drawCrossings draws the ranges of the leading crossing, and marks every crossing unless they would hide the line.
func drawCrossings(plot chart.Plot, a *session.Answer) {
	if a == nil || !plot.Y.Contains(a.Solution.Value) {
		return
	}
	y := a.Solution.Value
	stretch := func(r inverse.Range, stroke chart.Marker) {
		plot.Stretch(plotdata.Range{Min: r.From, Max: r.To}, y, stroke, chart.Default)
	}
	stretch(a.Lead.Observation, chart.WideRange)
	stretch(a.Lead.Latent, chart.NarrowRange)
	var shown []float64
	for _, x := range a.Solution.Crossings {
		if plot.X.Contains(x) {
			shown = append(shown, x)
		}
	}
	if len(shown) > plot.Area.Dx()/8 {
		shown = []float64{a.Lead.At}
	}
	for _, x := range shown {
		plot.Mark(plotdata.Point{X: x, Y: y}, chart.Crossing, targetColour)
	}
}

// targetSection states the answer within a width. It has no entries if there is no target.
func targetSection(s *chart.Screen, state *session.ViewState, width int) (sec section) {
	a, f := state.Answer, state.Fit
	if a == nil {
		return sec
	}
	sec = section{title: "Reaches " + text.Digits(a.Solution.Value, 12), legend: []chart.Line{{muted(text.Level(f.Settings.Level))}}}
	add := func(label, value chart.Span) {
		if s.Width(label, value) < width {
			sec.add(label, value)
			return
		}
		if label.Text != "" {
			sec.add(label)
		}
		for _, line := range s.Wrap(value.Text, width) {
			sec.add(chart.Span{}, chart.Span{Text: line, Style: value.Style})
		}
	}
	add(chart.In(targetColour, s.Symbol(chart.Crossing, targetColour).Text+" "+f.Axis.Name), chart.Bold(a.Words.Crossing))
	addRange := func(stroke chart.Marker, colour chart.Colour, name, words string, r inverse.Range) {
		if math.IsNaN(r.From) {
			return
		}
		label := chart.In(colour, s.Symbol(stroke, colour).Text+" "+name)
		year, _, _ := strings.Cut(a.Words.Crossing, "-")
		if f.Axis.Kind == formula.Date && width < 40 && strings.Count(words, year+"-") == 2 { // the row above gives the year
			words = strings.ReplaceAll(words, year+"-", "")
		}
		add(label, chart.Plain(words))
	}
	addRange(chart.NarrowRange, chart.Latent, "latent", a.Words.Latent, a.Lead.Latent)
	addRange(chart.WideRange, chart.Observation, "observation", a.Words.Observation, a.Lead.Observation)
	if remark := muted(a.Words.Remark); s.Width(chart.Plain(sec.title), sec.legend[0][0], remark)+4 <= width && remark.Text != "" {
		sec.legend = append([]chart.Line{{remark}}, sec.legend...)
	} else if remark.Text != "" {
		add(chart.Span{}, remark)
	}
	return sec
}
