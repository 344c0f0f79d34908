// Package views draws the dashboard's tabs and what opens over them.
//
// A view reads a [session.ViewState], and answers keys and the mouse with intents. What it needs from a posterior it
// requests in Prepare as a [session.Derived] value, which is worked out in the background; Draw only paints.
package views

import (
	"image"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// View is one tab. It owns only its cursor and what it has derived.
type View interface {
	// About returns the tab's name, and the words shown when there is nothing else to say.
	About() (title, question string)
	// Bindings returns the keys that work only here. They override the global ones.
	Bindings() []Binding
	// Prepare lays the view out after each message, and requests what it will draw. It uses the screen only to measure.
	Prepare(s *chart.Screen, area image.Rectangle)
	Draw(s *chart.Screen, area image.Rectangle)
}

// Pointable is a view that takes the mouse.
type Pointable interface {
	Mouse(tea.MouseMsg) session.Intent
}

// All returns the tabs in order. The last is only for a time series.
func All(state *session.ViewState, jobs *session.Jobs) []View {
	return []View{
		&Fit{state: state, jobs: jobs},
		&Weights{state: state, jobs: jobs},
		&Prior{state: state, jobs: jobs},
		&Checks{state: state},
		&Data{state: state, jobs: jobs},
		&Parts{state: state, jobs: jobs},
	}
}

// Binding defines keys once, with their help. The help screen, the footer and the manual's table all come from these.
type Binding struct {
	Key     key.Binding
	Footer  string                  // a word for the footer, if the keys belong there
	Suits   func(*session.Fit) bool // unless nil, the fits whose footer has the keys
	Early   bool                    // whether the keys work before there is a fit
	intents []session.Intent
}

// Bind gives keys an intent each, or one for all. The keys are separated by spaces, and named as in Bubble Tea.
func Bind(keys, label, help string, intents ...session.Intent) Binding {
	names := strings.Fields(keys)
	if keys == "space" {
		names = []string{" "}
	}
	return Binding{Key: key.NewBinding(key.WithKeys(names...), key.WithHelp(label, help)), intents: intents}
}

// Each returns an intent for each argument of an action.
func Each[T any](action func(*session.Session, T), arguments ...T) (intents []session.Intent) {
	for _, argument := range arguments {
		intents = append(intents, func(s *session.Session) { action(s, argument) })
	}
	return intents
}

// moving returns intents that take one from a cursor and add one to it.
func moving(cursor *int) []session.Intent {
	return Each(func(_ *session.Session, step int) { *cursor += step }, -1, 1)
}

// Intent returns what a key asks for, or nil if it is not one of the binding's.
func (b Binding) Intent(pressed tea.KeyMsg) session.Intent {
	if i := slices.Index(b.Key.Keys(), pressed.String()); i >= 0 {
		return b.intents[i%len(b.intents)]
	}
	return nil
}

// InFooter lists the keys in the footer under a word.
func (b Binding) InFooter(word string) Binding {
	b.Footer = word
	return b
}

// For keeps the keys out of the footer of the fits that they do not suit.
func (b Binding) For(suits func(*session.Fit) bool) Binding {
	b.Suits = suits
	return b
}

// Always makes the keys work before there is a fit.
func (b Binding) Always() Binding {
	b.Early = true
	return b
}
