package tui

import (
	"errors"
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
)

// mouseHelp lists what the mouse does in the Fit view.
var mouseHelp = [][2]string{
	{"left", "drag the probe or a point"},
	{"right", "add a point; exclude one"},
	{"wheel", "zoom"},
}

// mouse is the gesture in progress.
type mouse struct {
	probing bool
	held    *scene.Dot  // the point being dragged, as it was
	from    image.Point // where it was taken hold of
	moved   bool
	// What the point was a row of; a key may change these in mid-drag.
	source, formula string
}

func (g *mouse) dragging() bool { return g.held != nil }

func (g *mouse) handle(m *model, event tea.MouseMsg) {
	at := image.Pt(event.X, event.Y)
	if m.fit == nil || m.overlay != nil || event.Action == tea.MouseActionRelease {
		*g = mouse{}
		return
	}
	if tab := slices.IndexFunc(m.tabs, at.In); tab >= 0 && event.Action == tea.MouseActionPress && event.Button == tea.MouseButtonLeft {
		m.switchView(tab)
		return
	}
	switch v := m.views[m.current].(type) {
	case *fitView:
		g.onChart(m, v, event, at)
	case *dataView:
		v.point(m, event, at)
	}
}

func (g *mouse) onChart(m *model, v *fitView, event tea.MouseMsg, at image.Point) {
	plot := v.upper
	if plot.Area.Empty() {
		return
	}
	if event.Action == tea.MouseActionMotion {
		at = image.Pt(min(max(at.X, plot.Area.Min.X), plot.Area.Max.X-1), min(max(at.Y, plot.Area.Min.Y), plot.Area.Max.Y-1))
		if g.probing {
			m.aim(m.fit.pointAt(plot, at).X)
		} else if g.dragging() && (g.moved || at != g.from) {
			g.drag(m, plot, at)
		}
		return
	}
	if *g = (mouse{}); !at.In(plot.Area.Union(v.lower.Area)) {
		return
	}
	point := m.fit.pointAt(plot, at)
	dot, onDot := m.fit.dotAt(plot, at)
	switch button := event.Button; {
	case button == tea.MouseButtonWheelUp:
		m.camera.zoom(m.fit, point.X, 1/1.2)
	case button == tea.MouseButtonWheelDown:
		m.camera.zoom(m.fit, point.X, 1.2)
	case button == tea.MouseButtonLeft && onDot:
		*g = mouse{held: &dot, from: at, source: m.fit.state.Source, formula: m.fit.Data.Spec.Formula}
		m.mark(dot)
	case button == tea.MouseButtonLeft:
		g.probing = true
		m.aim(point.X)
	case button == tea.MouseButtonRight && onDot:
		m.selected = dot.Row.Line
		m.excludeSelected(0)
	case button == tea.MouseButtonRight && at.In(plot.Area) && m.canPlace(point.Y):
		m.appendRow(m.fit.cells(m.fit.rowAt(point)))
	}
}

// drag moves the held point. A whole drag is one step of undo, and a coordinate
// changes only once the mouse has moved in its direction.
func (g *mouse) drag(m *model, plot chart.Plot, at image.Point) {
	f, to := m.fit, m.fit.pointAt(plot, at)
	if f.Data.Spec.Formula != g.formula || f.state.Source != g.source {
		return
	}
	row := dataset.Row{Point: slices.Clone(g.held.Row.Point), Error: g.held.Row.Error}
	if at.X != g.from.X && f.Scene.Slice.Axis != dataset.NoAxis {
		row.Point[f.Scene.Slice.Axis] = to.X
	}
	if y := to.Y + g.held.Row.Y - g.held.Y; at.Y != g.from.Y { // undoes any adjustment for other inputs
		if !m.canPlace(y) {
			return
		}
		row.Point[0] = text.Round(f.Data.Design.Untransform(plotdata.Snap(y, rowStep(plot))), 15)
	}
	step := m.bench.history.then
	if g.moved {
		step = m.bench.history.amend
	}
	g.moved = true
	m.setRow(g.held.Row.Line, f.cells(row), step)
}

func (m *model) canPlace(y float64) bool {
	if !numeric.Finite(m.fit.Data.Design.Untransform(y)) {
		m.complain(errors.New("no one reading gives this response; press a or Enter to type the values"))
		return false
	}
	return true
}

func rowStep(plot chart.Plot) float64 {
	return plotdata.Step(plot.Y.Width() / float64(5*plot.Area.Dy()))
}

// pointAt returns round values within a cell.
func (f *fit) pointAt(plot chart.Plot, at image.Point) plotdata.Point {
	point := plot.Value(at)
	point.X = plotdata.Snap(point.X, f.Scene.Step(plot.X.Width()/float64(3*plot.Area.Dx())))
	if point.Y = plotdata.Snap(point.Y, rowStep(plot)); f.Scene.Axis.Kind == formula.Category {
		point.X = min(max(point.X, 0), f.Scene.Axis.Max)
	}
	return point
}

// dotAt returns the dot in a cell, or else one beside it if the dots are few.
func (f *fit) dotAt(plot chart.Plot, at image.Point) (found scene.Dot, ok bool) {
	for _, d := range f.Scene.Dots {
		cell, inside := plot.Cell(d.Point)
		if inside && cell == at {
			return d, true
		}
		if inside && cell.Y == at.Y && (cell.X == at.X-1 || cell.X == at.X+1) && !plot.Crowded(len(f.Scene.Dots)) {
			found, ok = d, true
		}
	}
	return found, ok
}
