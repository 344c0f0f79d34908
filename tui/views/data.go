package views

import (
	"cmp"
	"image"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// Data answers: what went in?
type Data struct {
	state      *session.ViewState
	jobs       *session.Jobs
	ordering   int // into orderings
	sortedFor  orderKey
	order      []int // of the dots
	first      int   // the first of them in sight
	prediction prediction

	rows              []chart.Line
	table, list, side image.Rectangle // list is the table without its two headings
}

type orderKey struct {
	data           *dataset.Data
	checks         *session.Checks
	axis, ordering int
}

// orderings are the ways to sort the dots, each by a rising key.
var orderings = []struct {
	name    string
	checked bool // whether the key comes from the checks
	key     func(scene.Dot, session.Surprise) float64
}{
	{"line", false, func(scene.Dot, session.Surprise) float64 { return 0 }},
	{"size of residual", true, func(_ scene.Dot, s session.Surprise) float64 { return -math.Abs(s.Score) }},
	{"influence", true, func(_ scene.Dot, s session.Surprise) float64 { return -s.Influence }},
	{"input", false, func(d scene.Dot, _ session.Surprise) float64 { return d.X }},
	{"response", false, func(d scene.Dot, _ session.Surprise) float64 { return d.Row.Y }},
}

// About implements [View].
func (v *Data) About() (title, question string) {
	if f := v.state.Fit; f != nil && f.Series != nil {
		return "Data", "What went in? Residuals are the errors of forecasts from earlier rows, so the first half has none."
	}
	return "Data", "What went in? Residuals are of each row predicted from the others; influence is how far the fit leans on it."
}

// Bindings implements [View].
func (v *Data) Bindings() []Binding {
	page, all := max(v.list.Dy(), 1), len(v.order)
	moves := Each(v.move, -1, 1, -1, 1, -page, page, -all, all)
	return []Binding{
		Bind("up down k j pgup pgdown home end", "↑↓", "move; also PgUp, Home, End", moves...).InFooter("move"),
		Bind("s", "s", "sort by the next measure", func(s *session.Session) {
			v.ordering = (v.ordering + 1) % len(orderings)
			if orderings[v.ordering].name == "influence" && v.state.Fit.Series != nil {
				v.ordering++
			}
			v.sort()
			v.move(s, -all)
			s.View.Say("Sorted by " + orderings[v.ordering].name + ".")
		}).InFooter("sort"),
		Bind("space", "Space", "exclude or restore", session.ExcludeSelected).InFooter("exclude"),
		Bind("enter", "Enter", "edit", session.EditSelected).InFooter("edit"),
		Bind("a", "a", "add", session.AddRow).InFooter("add"),
	}
}

// sort brings the order up to date. Excluded rows lead, so as to be easily restored, and others without a measure come last.
func (v *Data) sort() {
	key, dots := orderKey{v.state.Fit.Data, v.state.Checks, v.state.Fit.Slice.Axis, v.ordering}, v.state.Fit.Dots
	if !orderings[v.ordering].checked {
		key.checks = nil
	}
	if key == v.sortedFor {
		return
	}
	v.sortedFor, v.order = key, make([]int, len(dots))
	keys := make([]float64, len(dots))
	for i, dot := range dots {
		v.order[i], keys[i] = i, orderings[v.ordering].key(dot, v.state.Surprise(i))
		if math.IsNaN(keys[i]) && !dot.Excluded {
			keys[i] = math.Inf(1)
		}
	}
	slices.SortFunc(v.order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), dots[a].Row.Line-dots[b].Row.Line) })
}

func (v *Data) cursor() int { return max(slices.Index(v.order, v.state.SelectedDot()), 0) }

func (v *Data) move(s *session.Session, by int) {
	s.View.Selected = v.state.Fit.Dots[v.order[min(max(v.cursor()+by, 0), len(v.order)-1)]].Row.Line
	s.View.Say("")
}

// Mouse implements [Pointable].
func (v *Data) Mouse(event tea.MouseMsg) session.Intent {
	var by int
	switch {
	case event.Action != tea.MouseActionPress:
		return nil
	case event.Button == tea.MouseButtonWheelUp:
		by = -3
	case event.Button == tea.MouseButtonWheelDown:
		by = 3
	case image.Pt(event.X, event.Y).In(v.list):
		by = v.first + event.Y - v.list.Min.Y - v.cursor()
	default:
		return nil
	}
	return func(s *session.Session) { v.move(s, by) }
}

// Prepare implements [View]. The view always has a cursor, so it marks the first row if none is marked.
func (v *Data) Prepare(s *chart.Screen, area image.Rectangle) {
	v.sort()
	if v.state.SelectedDot() < 0 {
		v.state.Selected = v.state.Fit.Dots[v.order[0]].Row.Line
	}
	v.rows = v.tableRows(area.Dy() - 2)
	needed := 0
	for j := range v.rows[0] {
		widest := 0
		for _, row := range v.rows {
			widest = max(widest, s.Width(row[j]))
		}
		needed += 2 + widest
	}
	v.table, v.side = area, image.Rectangle{}
	// Rounding up keeps the chart still as longer values scroll by.
	if width := area.Dx() - (needed+1)/4*4 - 2; width >= 24 {
		v.table, v.side = chart.Beside(area, width)
		v.prediction.request(v.jobs, seriesKey{fit: v.state.Fit, x: v.state.Camera.Frame.X, columns: width - v.gutter()})
	}
	_, v.list = chart.SplitTop(v.table, 2)
}

func (v *Data) gutter() int {
	return chart.ScaledGutter(v.state.Camera.Frame.Y, v.side.Dy()-1-chart.AxisRows)
}

// Draw implements [View].
func (v *Data) Draw(s *chart.Screen, _ image.Rectangle) {
	f := v.state.Fit
	if !v.side.Empty() {
		side := s.Heading(v.side, f.Response(), labelled(s.Symbol(chart.Selected, chart.Default), "marked"))
		side, _ = chart.SplitBottom(side, chart.AxisRows)
		plot, series := s.ScaledPlot(side, v.gutter(), v.state.Camera.Frame.X, v.state.Camera.Frame.Y), v.prediction.of(f)
		plot.Bands(series.bands)
		series.overlay(plot, v.state)
		plot.Axis(f.Layout.AxisLabel(), f.Layout.Ticks, f.Layout.Extent())
		drawFault(s, side, v.prediction.derived.Err)
	}
	title := text.Count(len(f.Dots), "row")
	if f.Data.Sampled() {
		title = "A sample of " + title
	}
	legend := []chart.Line{{muted("by " + orderings[v.ordering].name)}}
	if v.state.Stale() {
		legend = append(legend, chart.Line{muted("stale")})
	}
	s.Table(s.Heading(v.table, title, legend...), v.rows)
}

// tableRows returns a header and up to count rows around the cursor. They are for [chart.Screen.Table], which draws 55 rows
// in 0.11 ms, where the table bubble takes 1.9 ms.
func (v *Data) tableRows(count int) []chart.Line {
	const mostOthers = 5
	f, cursor := v.state.Fit, v.cursor()
	inputs := f.Data.Others(f.Slice)
	inputs = inputs[:min(len(inputs), mostOthers)]
	if f.Slice.Axis != dataset.NoAxis {
		inputs = slices.Insert(inputs, 0, f.Slice.Axis)
	}
	// The first input and the measures come first, since columns that do not fit are dropped from the end.
	lead, values := min(len(inputs), 1), make([]string, len(inputs))
	line := func(style chart.Style, name string, measures ...string) (row chart.Line) {
		if f.Series != nil { // which has no measure of influence
			measures = measures[:len(measures)-1]
		}
		for _, cell := range slices.Concat([]string{name}, values[:lead], measures, values[lead:]) {
			row = append(row, chart.Span{Text: cell, Style: style})
		}
		return row
	}
	for k, input := range inputs {
		values[k] = f.Data.Variables[input].Name
	}
	rows := []chart.Line{line(chart.Style{Fore: chart.Muted}, "  line", f.Response(), "residual", "sds", "influence")}

	v.first = max(min(v.first, cursor, len(v.order)-count), cursor-count+1, 0)
	for i := v.first; i < min(len(v.order), v.first+count); i++ {
		dot, out := f.Dots[v.order[i]], v.state.Surprise(v.order[i])
		for k, input := range inputs {
			values[k] = f.Data.Variables[input].Echo(dot.Row.Point[input])
		}
		name := pointer(i == cursor) + dataset.LineName(dot.Row.Line)
		if f.Data.Spec.Edits.Edited(dot.Row.Line) {
			name += "*"
		}
		residual, style := text.Digits(out.Residual, 3), chart.Style{Bold: i == cursor}
		switch {
		case dot.Excluded:
			residual, style.Fore = "excluded", chart.Muted
		case dot.Spike:
			residual, style.Fore = "spike", stepColour
		case math.Abs(out.Score) > 3:
			style.Fore = chart.Warning
		}
		reading := text.Digits(f.Transform().Undo(dot.Row.Y), 7)
		rows = append(rows, line(style, name, reading, residual, text.Fixed(out.Score, 1), text.Fixed(out.Influence, 3)))
	}
	return rows
}
