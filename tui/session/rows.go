package session

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

var errNoMark = errors.New("no row is marked; press j or k to mark one")

// StepSelection marks the previous or the next row along the axis, starting from the probe.
func StepSelection(s *Session, direction int) {
	order := func(a, b scene.Dot) int { return direction * cmp.Or(cmp.Compare(a.X, b.X), a.Row.Line-b.Row.Line) }
	s.steer(func(v *ViewState) {
		// The stand-in's line puts every row at the probe itself ahead of it.
		from := scene.Dot{Point: plotdata.Point{X: v.Camera.Probe}, Row: &dataset.Row{Line: max(-direction, 0) * math.MaxInt}}
		if i := v.SelectedDot(); i >= 0 {
			from = v.Fit.Dots[i]
		}
		ahead := slices.DeleteFunc(slices.Clone(v.Fit.Dots), func(d scene.Dot) bool { return order(d, from) <= 0 })
		if len(ahead) == 0 {
			ahead = v.Fit.Dots
		}
		dot := slices.MinFunc(ahead, order)
		v.Mark(dot)
		v.Camera.show(v.Fit, dot.Point)
	})
}

// Mark selects a dot's row, and describes it.
func (v *ViewState) Mark(dot scene.Dot) {
	v.Selected = dot.Row.Line
	action := "excludes"
	if dot.Excluded {
		action = "restores"
	}
	values := v.Fit.Data.Describe(dot.Row.Point, editable(v.Fit.Data))
	v.Say(fmt.Sprintf("%s: %s. Space %s it; Enter edits it.", rowName(dot.Row.Line), values, action))
}

func rowName(line int) string {
	name := dataset.LineName(line)
	if strings.HasPrefix(name, "new") {
		return "Row " + name
	}
	return "Line " + name
}

// editable returns the variables that have cells, inputs first.
func editable(d *dataset.Data) []int {
	order := slices.Clone(d.Inputs)
	for v, variable := range d.Variables {
		if !variable.Input {
			order = append(order, v)
		}
	}
	return slices.DeleteFunc(order, func(v int) bool { return d.Variables[v].Column == len(d.Table().Columns()) })
}

// ExcludeSelected excludes the marked row, or restores it.
func ExcludeSelected(s *Session) {
	if s.View.SelectedDot() < 0 {
		s.complain(errNoMark)
		return
	}
	line := s.View.Selected
	s.change(func(c change) string {
		if c.after.Data.Spec.Edits.Excluded.Contains(line) {
			return c.ofRow(line, "excluded")
		}
		return c.ofRow(line, "restored")
	}, func(next *State) {
		next.Recipe.Spec.Edits.Excluded = next.Recipe.Spec.Edits.Excluded.Toggle(line)
		next.Recipe.Settings.Hidden = 0
	})
}

// EditSelected asks for the values of the marked row.
func EditSelected(s *Session) {
	i := s.View.SelectedDot()
	if i < 0 {
		s.complain(errNoMark)
		return
	}
	row := *s.View.Fit.Dots[i].Row
	askRow(s, rowName(row.Line), row, func(cells map[string]string) {
		edits := s.Present().Recipe.Spec.Edits.Set(row.Line, cells)
		s.change(showingRow(row.Line, "changed"), func(next *State) { next.Recipe.Spec.Edits = edits })
	})
}

// DragRow gives a row other values and leaves the axes alone. A whole drag is one step of undo, made by its first movement.
func DragRow(s *Session, row dataset.Row, first bool) {
	next, step := s.Present(), s.fitter.history.amend
	if first {
		step = s.fitter.history.then
	}
	next.Recipe.Spec.Edits = next.Recipe.Spec.Edits.Set(row.Line, spellRow(s.View.Fit.Data, row))
	s.moveTo(step(next), func(c change) string { return c.ofRow(row.Line, "changed") })
}

// showingRow marks a row and brings it into view once it has been fitted.
func showingRow(line int, what string) narrator {
	return func(c change) string {
		c.view.Selected = line
		if i := c.view.SelectedDot(); i >= 0 {
			c.view.Camera.show(c.after, c.after.Dots[i].Point)
		} else if c.after.Data.Filtered > c.before.Data.Filtered {
			return rowName(line) + " " + what + ", but the filter leaves it out. Press / to change that, or u to undo."
		}
		return c.ofRow(line, what)
	}
}

// AddRow asks for a new row, and suggests the prediction at the probe.
func AddRow(s *Session) {
	s.decide(func(v *ViewState) Intent {
		f, frame := v.Fit, v.Camera.Frame
		point := plotdata.Point{X: plotdata.Snap(v.Camera.Probe, f.scene.Step(frame.X.WidthAt(v.Camera.Probe)/200)), Y: frame.Y.At(0.5)}
		if r, ok := f.readAt(point.X); ok {
			point.Y = plotdata.Snap(r.Prediction.Centre, plotdata.Step(r.ObservationSD/20))
		}
		return func(s *Session) {
			askRow(s, "Add a row", rowAt(f, point), func(cells map[string]string) { appendRow(s, cells) })
		}
	})
}

// AddPoint adds a row that is drawn at a point.
func AddPoint(s *Session, point plotdata.Point) {
	if CanPlace(s, point.Y) {
		appendRow(s, spellRow(s.View.Fit.Data, rowAt(s.View.Fit, point)))
	}
}

// CanPlace reports whether some reading is drawn at a height, and complains if none is.
func CanPlace(s *Session, y float64) bool {
	ok := numeric.Finite(s.View.Fit.Data.Design.Untransform(y))
	if !ok {
		s.complain(errors.New("no one reading gives this response; press a or Enter to type the values"))
	}
	return ok
}

// rowAt returns a row that would be drawn at a point.
func rowAt(f *Fit, point plotdata.Point) dataset.Row {
	row := dataset.Row{Point: f.scene.Point(point.X), Error: text.Round(f.typicalError, 3)}
	if y := f.Data.Design.Untransform(point.Y); numeric.Finite(y) {
		row.Point[0] = text.Round(y, 15)
	}
	return row
}

// appendRow adds a row to the group on screen, if there is one, with any other cells that the filter needs.
func appendRow(s *Session, cells map[string]string) {
	for _, name := range errorColumns(s.View.Fit.Data) {
		if cells[name] == "" {
			s.complain(fmt.Errorf("the error of a new row needs %s; press a, and end the values with ,%[1]s=NUMBER", name))
			return
		}
	}
	for name, value := range s.View.Fit.Data.ChosenCells() {
		cells[name] = cmp.Or(cells[name], value)
	}
	if d := s.View.Fit.Data; d.Groups != nil {
		cells[d.Spec.By] = d.Spec.Group
	}
	edits, line := s.Present().Recipe.Spec.Edits.Add(cells)
	s.change(showingRow(line, "added"), func(next *State) {
		next.Recipe.Spec.Edits = edits
		next.Recipe.Settings.Hidden = 0
	})
}

// spellRow returns a row's cells as they would be saved.
func spellRow(d *dataset.Data, row dataset.Row) map[string]string {
	cells := map[string]string{}
	for _, v := range editable(d) {
		cells[d.Variables[v].Name] = d.Variables[v].Exact(row.Point[v])
	}
	if d.Errors.IsExtraColumn() {
		cells[d.Spec.Errors] = text.Exact(row.Error)
	}
	return cells
}

// errorColumns returns the columns that only the errors use.
func errorColumns(d *dataset.Data) []string {
	return slices.DeleteFunc(d.Errors.ExtraNames(), func(name string) bool {
		isVariable := slices.ContainsFunc(d.Variables, func(v dataset.Variable) bool { return v.Name == name })
		return isVariable || !slices.ContainsFunc(d.Table().Columns(), func(c table.Column) bool { return c.Name == name })
	})
}

// askRow lets the user type over a row's values.
func askRow(s *Session, title string, row dataset.Row, apply func(cells map[string]string)) {
	d := s.View.Fit.Data
	variables := editable(d)
	initial := d.Assignments(row.Point, variables)
	var names []string
	for _, v := range variables {
		names = append(names, d.Variables[v].Name)
	}
	names = append(names, errorColumns(d)...)
	if d.Errors.IsExtraColumn() {
		initial += "," + d.Spec.Errors + "=" + text.Exact(row.Error)
	}
	hint := "edit the values, or type them in order: " + strings.Join(names, " ")
	s.Dialog = &Prompt{Title: title, Initial: initial, Hint: hint, Submit: func(typed string) error {
		edited := dataset.Row{Point: slices.Clone(row.Point), Error: row.Error}
		extras := map[string]string{}
		for _, a := range positional(typed, names...) {
			at, err := text.Find("column", a.Name, names)
			switch {
			case err != nil:
			case at == len(variables) && d.Errors.IsExtraColumn():
				edited.Error, err = recipe.ParseScale(a.Value)
			case at >= len(variables):
				extras[names[at]] = a.Value
				_, err = recipe.ParseResponse(a.Value)
			default:
				edited.Point[variables[at]], err = d.Variables[variables[at]].Parse(a.Value)
			}
			if err != nil {
				return err
			}
		}
		maps.Copy(extras, spellRow(d, edited))
		apply(extras)
		return nil
	}}
}
