package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// table returns the table on screen, or being chosen from; nil if there is none yet.
func (m *model) table() *table.Table {
	if m.fit != nil {
		return m.fit.Data.Table()
	}
	return m.bench.arrived.table
}

// bindPresent returns the model that the present state asks for.
func (m *model) bindPresent() (*formula.Model, error) {
	return dataset.Bind(m.table(), m.bench.present().Spec)
}

// setFormula moves to another formula, or returns what is wrong with it.
func (m *model) setFormula(typed string) error {
	spec := m.bench.present().Spec
	spec.Formula = typed
	next, err := dataset.Bind(m.table(), spec)
	if err != nil {
		return err
	}
	m.change(change.ofFormula, func(s *state) {
		s.Spec, s.Settings.Hidden = spec, 0
		s.Recipe = s.KeepingTo(next)
	})
	return nil
}

func (m *model) editFormula(int) {
	if m.table() == nil {
		return
	}
	var initial string
	if present, err := m.bindPresent(); err == nil {
		initial = present.Text()
	}
	var names []string
	for _, c := range dataset.Columns(m.table(), "") {
		names = append(names, formula.Quote(c.Name))
	}
	m.ask("Formula", initial, "Tab completes: "+text.List(names, 40), m.setFormula).words = names
}

func (m *model) changeDegree(which int) {
	present, err := m.bindPresent()
	var next string
	if err == nil {
		next, err = present.ChangeDegree(m.fit.Scene.Axis.Name, direction(which))
	}
	if err == nil {
		err = m.setFormula(next)
	}
	if err != nil {
		m.complain(err)
	}
}

// pickColumns asks for a response, and then for inputs.
func (m *model) pickColumns(int) {
	if m.table() == nil {
		return
	}
	columns := dataset.Columns(m.table(), m.bench.present().Spec.Errors)
	columns = slices.Concat( // the likely ones first
		slices.DeleteFunc(slices.Clone(columns), func(c formula.Column) bool { return c.Reserved }),
		slices.DeleteFunc(columns, func(c formula.Column) bool { return !c.Reserved }))
	choices := func(keep func(formula.Column) bool) (all []choice) {
		for _, c := range columns {
			if keep(c) {
				all = append(all, choice{label: c.Name, detail: c.Kind.String()})
			}
		}
		return all
	}
	m.overlay = &picker{
		title: "What do you want to predict?", choices: choices(func(c formula.Column) bool { return c.Kind == formula.Number }),
		choose: func(chosen []string) {
			response := chosen[0]
			m.overlay = &picker{
				title: "Predict " + response + " from what?", several: true, choices: choices(func(c formula.Column) bool { return c.Name != response }),
				choose: func(inputs []string) {
					for i := range inputs {
						inputs[i] = formula.Quote(inputs[i])
					}
					if err := m.setFormula(formula.Quote(response) + " ~ " + strings.Join(inputs, " + ")); err != nil {
						m.complain(err)
					}
				},
			}
		},
	}
}

// opening returns the state in which a source opens.
func (m *model) opening(source string) state {
	if source == m.first.Source {
		return m.first
	}
	chosen, _ := recipe.New(source) // any other source is a listed example
	return state{Recipe: chosen}
}

func (m *model) pickExample(int) {
	list := &picker{title: "Examples", choose: func(chosen []string) { m.open(chosen[0]) }}
	if !strings.HasPrefix(m.first.Source, examples.Prefix) {
		list.choices = append(list.choices, choice{label: m.first.Source, detail: "your data"})
	}
	for _, e := range examples.All() {
		list.choices = append(list.choices, choice{label: examples.Prefix + e.Name, detail: e.About})
	}
	list.cursor = slices.IndexFunc(list.choices, func(c choice) bool { return c.label == m.bench.present().Source })
	m.overlay = list
}

// open moves to a source: an example as it comes, or the user's data as they left them.
func (m *model) open(source string) {
	next := m.opening(source)
	for _, s := range append(slices.Clip(m.bench.history.past), m.bench.present()) {
		if s.Source == source && (s.Spec.Edits.ChangeValues() || !strings.HasPrefix(source, examples.Prefix)) {
			next = s
		}
	}
	m.openState(next)
}

func (m *model) openState(next state) {
	if m.bench.inputs[next.Source] == nil {
		source, err := recipe.OpenSource(next.Source, nil)
		if err != nil {
			m.complain(err)
			return
		}
		m.bench.inputs[next.Source] = &input{source: source}
	}
	m.selected = 0
	m.change(func(c change) string {
		c.camera.reset(c.after)
		if example, _ := examples.Find(next.Source); example != nil {
			return fmt.Sprintf("%s: %s.", example.Name, example.About)
		}
		return "Back to " + c.after.summary()
	}, func(s *state) { *s = next })
}
