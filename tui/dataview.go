package tui

import (
	"cmp"
	"image"
	"math"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
)

// dataView answers: what went in?
type dataView struct {
	*stage
	ordering   int // into orderings
	order      memo[orderKey, []int]
	prediction prediction
	list       image.Rectangle // the rows as last drawn, for the mouse
	first      int
}

type orderKey struct {
	data     *dataset.Data
	axis     int
	checks   *analysis.Checks
	ordering int
}

// orderings are the ways to sort the dots, each by a rising key.
var orderings = []struct {
	name string
	key  func(v *dataView, dot int) float64
}{
	{"line", func(*dataView, int) float64 { return 0 }},
	{"size of residual", func(v *dataView, dot int) float64 { z, _ := v.surprise(dot); return -math.Abs(z) }},
	{"influence", func(v *dataView, dot int) float64 { _, influence := v.surprise(dot); return -influence }},
	{"input", func(v *dataView, dot int) float64 { return v.fit.Scene.Dots[dot].X }},
	{"response", func(v *dataView, dot int) float64 { return v.fit.Scene.Dots[dot].Row.Y }},
}

func (v *dataView) title() string { return "Data" }

func (v *dataView) bindings() []binding {
	return []binding{
		bind("up down k j pgup pgdown home end", "↑↓", "move; also PgUp, Home, End", func(m *model, which int) {
			v.move(m, direction(which)*[]int{1, 1, max(v.list.Dy(), 1), len(v.fit.Scene.Dots)}[which/2])
		}).inFooter("move"),
		bind("s", "s", "sort by the next measure", func(m *model, _ int) {
			v.ordering = (v.ordering + 1) % len(orderings)
			m.selected = v.fit.Scene.Dots[v.sorted()[0]].Row.Line
			m.say("Sorted by " + orderings[v.ordering].name + ".")
		}).inFooter("sort"),
		bind("space", "Space", "exclude or restore", (*model).excludeSelected).inFooter("exclude"),
		bind("enter", "Enter", "edit", (*model).editSelected).inFooter("edit"),
		bind("a", "a", "add", (*model).addRow).inFooter("add"),
	}
}

func (v *dataView) prepare() {
	if v.selectedDot() < 0 {
		v.selected = v.fit.Scene.Dots[v.sorted()[0]].Row.Line
	}
}

// surprise returns a dot's left-out residual in sds, and its influence: Cook's
// distance, the squared shift of the weights without it, per weight.
func (v *dataView) surprise(dot int) (z, influence float64) {
	out, ok := v.leftOut(dot)
	if !ok {
		return math.NaN(), math.NaN()
	}
	z = normalScore(out)
	return z, z * z * out.Leverage / max(1-out.Leverage, 1e-12) / float64(len(v.fit.Data.Weights))
}

func (v *dataView) sorted() []int {
	key := orderKey{v.fit.Data, v.fit.Scene.Slice.Axis, v.checks, v.ordering}
	return v.order.get(key, func() []int {
		dots := v.fit.Scene.Dots
		order, keys := make([]int, len(dots)), make([]float64, len(dots))
		for i := range order {
			if order[i], keys[i] = i, orderings[v.ordering].key(v, i); math.IsNaN(keys[i]) {
				keys[i] = math.Inf(-1) // excluded rows lead, so that they are easily restored
			}
		}
		slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(keys[a], keys[b]), dots[a].Row.Line-dots[b].Row.Line) })
		return order
	})
}

func (v *dataView) cursor() int { return max(slices.Index(v.sorted(), v.selectedDot()), 0) }

func (v *dataView) move(m *model, by int) {
	order := v.sorted()
	m.selected = v.fit.Scene.Dots[order[min(max(v.cursor()+by, 0), len(order)-1)]].Row.Line
	m.say("")
}

func (v *dataView) point(m *model, event tea.MouseMsg, at image.Point) {
	switch {
	case event.Button == tea.MouseButtonWheelUp:
		v.move(m, -3)
	case event.Button == tea.MouseButtonWheelDown:
		v.move(m, 3)
	case event.Action == tea.MouseActionPress && at.In(v.list):
		v.move(m, v.first+at.Y-v.list.Min.Y-v.cursor())
	}
}

func (v *dataView) draw(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	rows := v.tableRows(area.Dy() - 2)
	needed := 0
	for j := range rows[0] {
		needed += 2 + s.Width(slices.MaxFunc(rows, func(a, b chart.Line) int { return s.Width(a[j]) - s.Width(b[j]) })[j])
	}
	// Rounding up keeps the chart still as longer values scroll by.
	if width := area.Dx() - (needed+1)/4*4 - 2; width >= 24 {
		var side image.Rectangle
		area, side = chart.Beside(area, width)
		side, _ = chart.SplitBottom(s.Heading(side, f.Data.Design.Response(), chart.Line{s.Symbol(chart.Selected, chart.Default), chart.Plain(" marked")}), chart.AxisRows)
		plot := s.Plot(side, chart.Gutter(v.camera.Y, side.Dy()), v.camera.X, v.camera.Y)
		v.prediction.fill(plot, f)
		v.prediction.overlay(plot, v.stage)
		plot.Axis(f.Scene.AxisLabel(), f.Scene.Ticks, f.Scene.Extent())
	}
	title := text.Count(len(f.Scene.Dots), "row")
	if f.Data.Sampled() {
		title = "A sample of " + title
	}
	legend := []chart.Line{{chart.In(chart.Muted, "by "+orderings[v.ordering].name)}}
	if v.stale() {
		legend = append(legend, chart.Line{chart.In(chart.Muted, "stale")})
	}
	area = s.Heading(area, title, legend...)
	s.Table(area, rows)
	_, v.list = chart.SplitTop(area, 1)
}

// tableRows returns a header and up to count rows around the cursor.
func (v *dataView) tableRows(count int) []chart.Line {
	const mostInputs = 6
	f, order, cursor := v.fit, v.sorted(), v.cursor()
	inputs := f.Data.Others(f.Scene.Slice)
	if inputs = inputs[:min(len(inputs), mostInputs-1)]; f.Scene.Slice.Axis != dataset.NoAxis {
		inputs = slices.Insert(inputs, 0, f.Scene.Slice.Axis)
	}
	// The first input and the measures come first, since columns that do not fit are dropped from the end.
	lead := min(len(inputs), 1)
	line := func(name string, values []string, rest ...string) []string {
		return slices.Concat([]string{name}, values[:lead], rest, values[lead:])
	}
	styled := func(cells []string, style chart.Style) (row chart.Line) {
		for _, cell := range cells {
			row = append(row, chart.Span{Text: cell, Style: style})
		}
		return row
	}
	values := make([]string, len(inputs))
	for k, input := range inputs {
		values[k] = f.Data.Variables[input].Name
	}
	rows := []chart.Line{styled(line("  line", values, f.Data.Design.Response(), "residual", "sds", "influence"), chart.Style{Fore: chart.Muted})}

	v.first = max(min(v.first, cursor, len(order)-count), cursor-count+1, 0)
	for i := v.first; i < min(len(order), v.first+count); i++ {
		dot := f.Scene.Dots[order[i]]
		for k, input := range inputs {
			values[k] = f.Data.Variables[input].Echo(dot.Row.Point[input])
		}
		name, style := pointer(i == cursor).Text+dataset.LineName(dot.Row.Line), chart.Style{Bold: i == cursor}
		if f.Data.Spec.Edits.Edited(dot.Row.Line) {
			name += "*"
		}
		z, influence := v.surprise(order[i])
		residual := text.Undefined
		if out, ok := v.leftOut(order[i]); ok {
			residual = text.Digits(out.Residual, 3)
		}
		switch {
		case dot.Excluded:
			residual, style.Fore = "excluded", chart.Muted
		case math.Abs(z) > 3:
			style.Fore = chart.Warning
		}
		rows = append(rows, styled(line(name, values, text.Digits(dot.Row.Y, 7), residual, text.Fixed(z, 1), text.Fixed(influence, 3)), style))
	}
	return rows
}
