package views

import (
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// gesture is what the mouse is doing while its button is down.
type gesture struct {
	probing bool
	held    *scene.Dot   // the point being dragged, as it was
	fit     *session.Fit // that it was taken from; a key may replace this in mid-drag
	from    image.Point  // where it was taken hold of
	moved   bool
}

// Mouse implements [Pointable].
func (v *Fit) Mouse(event tea.MouseMsg) session.Intent {
	f, plot, at := v.state.Fit, v.Upper, image.Pt(event.X, event.Y)
	if event.Action == tea.MouseActionMotion && !plot.Area.Empty() {
		return v.drag(image.Pt(min(max(at.X, plot.Area.Min.X), plot.Area.Max.X-1), min(max(at.Y, plot.Area.Min.Y), plot.Area.Max.Y-1)))
	}
	v.gesture = gesture{}
	if event.Action != tea.MouseActionPress || !at.In(plot.Area.Union(v.Lower.Area)) {
		return nil
	}
	point := pointAt(f, plot, at)
	dot, onDot := dotAt(f, plot, at)
	switch button := event.Button; {
	case button == tea.MouseButtonWheelUp:
		return func(s *session.Session) { session.ZoomAt(s, point.X, 1/1.2) }
	case button == tea.MouseButtonWheelDown:
		return func(s *session.Session) { session.ZoomAt(s, point.X, 1.2) }
	case button == tea.MouseButtonLeft && onDot:
		v.gesture = gesture{held: &dot, fit: f, from: at}
		return func(s *session.Session) { s.View.Mark(dot) }
	case button == tea.MouseButtonLeft:
		v.gesture.probing = true
		return v.drag(at)
	case button == tea.MouseButtonRight && onDot:
		return func(s *session.Session) {
			s.View.Selected = dot.Row.Line
			session.ExcludeSelected(s)
		}
	case button == tea.MouseButtonRight && at.In(plot.Area):
		return func(s *session.Session) { session.AddPoint(s, point) }
	}
	return nil
}

// drag moves the probe or the held point. A point's coordinate changes only once the mouse has moved in its direction.
func (v *Fit) drag(at image.Point) session.Intent {
	f, g := v.state.Fit, &v.gesture
	to := pointAt(f, v.Upper, at)
	switch {
	case g.probing:
		return func(s *session.Session) { session.Aim(s, to.X) }
	case g.held == nil || (!g.moved && at == g.from):
		return nil
	case f.Data.Spec.Formula != g.fit.Data.Spec.Formula || f.State.Recipe.Source != g.fit.State.Recipe.Source:
		return nil
	}
	row := dataset.Row{Line: g.held.Row.Line, Point: slices.Clone(g.held.Row.Point), Error: g.held.Row.Error}
	if at.X != g.from.X && f.Slice.Axis != dataset.NoAxis {
		row.Point[f.Slice.Axis] = to.X
	}
	t := f.Transform()
	y := t.Undo(t.Apply(to.Y) + g.held.Row.Y - t.Apply(g.held.Y)) // undoes any adjustment for other inputs
	if at.Y != g.from.Y {
		row.Point[0] = text.Round(f.Data.Design.Untransform(plotdata.Snap(y, rowStep(v.Upper, to.Y))), 15)
	}
	return func(s *session.Session) {
		if at.Y == g.from.Y || session.CanPlace(s, y) {
			session.DragRow(s, row, !g.moved)
			g.moved = true
		}
	}
}

func rowStep(plot chart.Plot, y float64) float64 {
	return plotdata.Step(plot.Y.WidthAt(y) / float64(5*plot.Area.Dy()))
}

// pointAt returns round values within a cell.
func pointAt(f *session.Fit, plot chart.Plot, at image.Point) plotdata.Point {
	point := plot.Value(at)
	point.X = plotdata.Snap(point.X, f.Layout.Step(plot.X.WidthAt(point.X)/float64(3*plot.Area.Dx())))
	point.Y = plotdata.Snap(point.Y, rowStep(plot, point.Y))
	if f.Axis.Kind == formula.Category {
		point.X = min(max(point.X, 0), f.Axis.Max)
	}
	return point
}

// dotAt returns the dot in a cell, or else one beside it if the dots are few.
func dotAt(f *session.Fit, plot chart.Plot, at image.Point) (found scene.Dot, ok bool) {
	for _, d := range f.Dots {
		cell, inside := plot.Cell(d.Point)
		if inside && cell == at {
			return d, true
		}
		if inside && cell.Y == at.Y && (cell.X == at.X-1 || cell.X == at.X+1) && !plot.Crowded(len(f.Dots)) {
			found, ok = d, true
		}
	}
	return found, ok
}
