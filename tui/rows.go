package tui

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

var errNoMark = errors.New("no row is marked; press j or k to mark one")

// stepSelection marks the next row along the axis, starting from the probe.
func (m *model) stepSelection(which int) {
	order := func(a, b scene.Dot) int {
		return direction(which) * cmp.Or(cmp.Compare(a.X, b.X), a.Row.Line-b.Row.Line)
	}
	from := scene.Dot{Point: plotdata.Point{X: m.camera.probe}, Row: &dataset.Row{Line: (1 - which) * math.MaxInt}}
	if i := m.selectedDot(); i >= 0 {
		from = m.fit.Scene.Dots[i]
	}
	ahead := slices.DeleteFunc(slices.Clone(m.fit.Scene.Dots), func(d scene.Dot) bool { return order(d, from) <= 0 })
	if len(ahead) == 0 {
		ahead = m.fit.Scene.Dots
	}
	dot := slices.MinFunc(ahead, order)
	m.mark(dot)
	m.camera.show(m.fit, dot.Point)
}

func (m *model) mark(dot scene.Dot) {
	m.selected = dot.Row.Line
	action := "excludes"
	if dot.Excluded {
		action = "restores"
	}
	m.say(fmt.Sprintf("%s: %s. Space %s it; Enter edits it.", rowName(dot.Row.Line), m.fit.Data.Describe(dot.Row.Point, m.fit.editable()), action))
}

func rowName(line int) string {
	name := dataset.LineName(line)
	if strings.HasPrefix(name, "new") {
		return "Row " + name
	}
	return "Line " + name
}

// editable returns the variables that have cells, inputs first.
func (f *fit) editable() []int {
	order := slices.Clone(f.Data.Inputs)
	for v, variable := range f.Data.Variables {
		if !variable.Input {
			order = append(order, v)
		}
	}
	return slices.DeleteFunc(order, func(v int) bool { return f.Data.Variables[v].Column == len(f.Data.Table().Columns()) })
}

func (m *model) excludeSelected(int) {
	if m.selectedDot() < 0 {
		m.complain(errNoMark)
		return
	}
	line := m.selected
	m.change(func(c change) string {
		if c.after.Data.Spec.Edits.Excluded.Contains(line) {
			return c.ofRow(rowName(line) + " excluded")
		}
		return c.ofRow(rowName(line) + " restored")
	}, func(s *state) { s.Spec.Edits.Excluded, s.Settings.Hidden = s.Spec.Edits.Excluded.Toggle(line), 0 })
}

func (m *model) editSelected(int) {
	i := m.selectedDot()
	if i < 0 {
		m.complain(errNoMark)
		return
	}
	row := *m.fit.Scene.Dots[i].Row
	m.askRow(rowName(row.Line), row, func(cells map[string]string) { m.setRow(row.Line, cells, m.bench.history.then) })
}

// setRow alters a row, by a step that either adds to the history or amends it.
func (m *model) setRow(line int, cells map[string]string, step func(state) history) {
	next := m.bench.present()
	next.Spec.Edits = next.Spec.Edits.Set(line, cells)
	m.moveTo(step(next), m.showingRow(line, "changed"))
}

func (m *model) showingRow(line int, what string) narrator {
	return func(c change) string {
		m.selected = line
		if i := m.selectedDot(); i >= 0 && !m.mouse.dragging() {
			c.camera.show(c.after, c.after.Scene.Dots[i].Point)
		}
		return c.ofRow(rowName(line) + " " + what)
	}
}

func (m *model) addRow(int) {
	point := plotdata.Point{X: plotdata.Snap(m.camera.probe, m.fit.Scene.Step(m.camera.X.Width()/200)), Y: m.camera.Y.At(0.5)}
	if r, ok := m.fit.readAt(point.X); ok {
		point.Y = plotdata.Snap(r.Centre, plotdata.Step(r.observationSD/20))
	}
	m.askRow("Add a row", m.fit.rowAt(point), m.appendRow)
}

// rowAt returns a row that would be drawn at a point.
func (f *fit) rowAt(point plotdata.Point) dataset.Row {
	row := dataset.Row{Point: f.Scene.Point(point.X), Error: text.Round(f.Data.Solver.TypicalError(), 3)}
	if y := f.Data.Design.Untransform(point.Y); numeric.Finite(y) {
		row.Point[0] = text.Round(y, 15)
	}
	return row
}

func (m *model) appendRow(cells map[string]string) {
	edits, line := m.bench.present().Spec.Edits.Add(cells)
	m.change(m.showingRow(line, "added"), func(s *state) { s.Spec.Edits, s.Settings.Hidden = edits, 0 })
}

// cells spells a row as it would be saved.
func (f *fit) cells(row dataset.Row) map[string]string {
	cells := map[string]string{}
	for _, v := range f.editable() {
		cells[f.Data.Variables[v].Name] = f.Data.Variables[v].Exact(row.Point[v])
	}
	if f.Data.Spec.Errors != "" {
		cells[f.Data.Spec.Errors] = text.Exact(row.Error)
	}
	return cells
}

// askRow lets the user type over a row's values.
func (m *model) askRow(title string, row dataset.Row, apply func(cells map[string]string)) {
	f := m.fit
	variables, initial := f.editable(), f.Data.Assignments(row.Point, f.editable())
	var names []string
	for _, v := range variables {
		names = append(names, f.Data.Variables[v].Name)
	}
	if f.Data.Spec.Errors != "" {
		names, initial = append(names, f.Data.Spec.Errors), initial+","+f.Data.Spec.Errors+"="+text.Exact(row.Error)
	}
	m.ask(title, initial, "edit the values, or type them in order: "+strings.Join(names, " "), func(typed string) error {
		edited := dataset.Row{Point: slices.Clone(row.Point), Error: row.Error}
		for _, a := range positional(typed, names...) {
			at, err := text.Find("column", a.Name, names)
			switch {
			case err != nil:
			case at == len(variables):
				edited.Error, err = recipe.ParseScale(a.Value)
			default:
				edited.Point[variables[at]], err = f.Data.Variables[variables[at]].Parse(a.Value)
			}
			if err != nil {
				return err
			}
		}
		apply(f.cells(edited))
		return nil
	})
}
