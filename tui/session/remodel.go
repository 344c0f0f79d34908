package session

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

// presentTable returns the table on screen, or being chosen from; nil if there is none yet.
func presentTable(s *Session) *table.Table {
	if s.View.Fit != nil {
		return s.View.Fit.Data.Table()
	}
	return s.fitter.arrived.table
}

// presentSpec returns the newest spec, with any split that was made unasked.
func presentSpec(s *Session) dataset.Spec {
	spec := s.Present().Recipe.Spec
	if f := s.View.Fit; f != nil && spec.Formula == "" {
		spec.By = f.Data.Spec.By
	}
	return spec
}

// setFormula moves to another formula, or returns what is wrong with it.
func setFormula(s *Session, typed string) error {
	r := s.Present().Recipe
	r.Spec.Formula = typed
	r.Spec = keepGroup(s, r.Spec)
	r.Settings.Hidden = 0
	model, err := dataset.Bind(presentTable(s), r.Spec)
	if err == nil {
		s.change(change.ofFormula, func(next *State) { next.Recipe = r.KeepingTo(model) })
	}
	return err
}

// EditFormula asks for a formula.
func EditFormula(s *Session) {
	t := presentTable(s)
	if t == nil {
		return
	}
	prompt := &Prompt{Title: "Formula", Submit: func(typed string) error { return setFormula(s, typed) }}
	if present, err := dataset.Bind(t, presentSpec(s)); err == nil {
		prompt.Initial = present.Text()
	}
	for _, c := range dataset.Columns(t, "") {
		prompt.Words = append(prompt.Words, formula.Quote(c.Name))
	}
	prompt.Hint = "Tab completes: " + text.List(prompt.Words, 40)
	s.Dialog = prompt
}

// ChangeDegree lowers or raises the degree of the input on the axis.
func ChangeDegree(s *Session, direction int) {
	present, err := dataset.Bind(presentTable(s), presentSpec(s))
	var next string
	if err == nil {
		next, err = present.ChangeDegree(s.View.Fit.Axis.Name, direction)
	}
	if err == nil {
		err = setFormula(s, next)
	}
	if err != nil {
		s.complain(err)
	}
}

// PickColumns asks for a response, and then for inputs.
func PickColumns(s *Session) {
	if presentTable(s) == nil {
		return
	}
	columns := dataset.Columns(presentTable(s), s.Present().Recipe.Spec.Errors)
	choices := func(keep func(formula.Column) bool) (all []Choice) {
		for _, reserved := range []bool{false, true} { // the likely ones first
			for _, c := range columns {
				if c.Reserved == reserved && keep(c) {
					all = append(all, Choice{c.Name, c.Kind.String()})
				}
			}
		}
		return all
	}
	numbers := choices(func(c formula.Column) bool { return c.Kind == formula.Number })
	previews := preview(s, presentTable(s))
	s.Dialog = &Picker{Title: "What do you want to predict?", Choices: numbers, Previews: previews, Choose: func(chosen []string) {
		response := chosen[0]
		others := choices(func(c formula.Column) bool { return c.Name != response })
		title := "Predict " + response + " from what?"
		s.Dialog = &Picker{Title: title, Several: true, Choices: others, Previews: previews, Choose: func(inputs []string) {
			for i := range inputs {
				inputs[i] = formula.Quote(inputs[i])
			}
			if err := setFormula(s, formula.Quote(response)+" ~ "+strings.Join(inputs, " + ")); err != nil {
				s.complain(err)
			}
		}}
	}}
}

// openingState returns the state in which a source opens.
func openingState(s *Session, source string) State {
	if source == s.first.Recipe.Source {
		return s.first
	}
	example, _ := recipe.New(source) // any other source is a listed example
	return State{Recipe: example}
}

// PickExample asks for a source, and opens an example as it comes, or the user's data as they left them.
func PickExample(s *Session) {
	var choices []Choice
	if own := s.first.Recipe.Source; !strings.HasPrefix(own, examples.Prefix) {
		choices = append(choices, Choice{own, "your data"})
	}
	for _, e := range examples.All() {
		choices = append(choices, Choice{examples.Prefix + e.Name, e.About})
	}
	cursor := slices.IndexFunc(choices, func(c Choice) bool { return c.Label == s.Present().Recipe.Source })
	s.Dialog = &Picker{Title: "Examples", Choices: choices, Cursor: cursor, Choose: func(chosen []string) {
		next := openingState(s, chosen[0])
		for _, state := range s.fitter.history.states() {
			if r := state.Recipe; r.Source == chosen[0] && (r.Spec.Edits.ChangeValues() || !strings.HasPrefix(r.Source, examples.Prefix)) {
				next = state
			}
		}
		open(s, next)
	}}
}

// open moves to a state of any source.
func open(s *Session, next State) {
	name := next.Recipe.Source
	if s.fitter.inputs[name] == nil {
		source, err := recipe.OpenSource(name, nil)
		if err != nil {
			s.complain(err)
			return
		}
		s.fitter.inputs[name] = &input{source: source}
	}
	restart(s, next, func(c change) string {
		if example, _ := examples.Find(name); example != nil {
			return fmt.Sprintf("%s: %s.", example.Name, example.About)
		}
		return "Back to " + c.after.summary()
	})
}

// restart moves to a state with fresh axes and no mark.
func restart(s *Session, next State, words narrator) {
	s.View.Selected = 0
	s.moveTo(s.fitter.history.then(next), func(c change) string {
		c.view.Camera.reset(c.after)
		return words(c)
	})
}
