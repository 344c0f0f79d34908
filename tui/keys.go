package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// binding defines keys once, with their help. The help screen, the footer and
// the manual's table of keys all come from these.
type binding struct {
	key.Binding
	// run is told which of the keys was pressed.
	run    func(m *model, which int)
	footer string // a word for the footer, if the keys belong there
	early  bool   // whether the keys work before there is a fit
}

type bindingGroup struct {
	title    string
	bindings []binding
}

// bind takes keys separated by spaces, as Bubble Tea names them.
func bind(keys, label, help string, run func(*model, int)) binding {
	names := strings.Fields(keys)
	if i := slices.Index(names, "space"); i >= 0 {
		names[i] = " "
	}
	return binding{Binding: key.NewBinding(key.WithKeys(names...), key.WithHelp(label, help)), run: run}
}

func (b binding) inFooter(word string) binding {
	b.footer = word
	return b
}

func (b binding) always() binding {
	b.early = true
	return b
}

// direction is −1 for the first key of each pair and +1 for the second.
func direction(which int) int { return 2*(which%2) - 1 }

func globalBindings() []bindingGroup {
	return []bindingGroup{
		{"Assumptions", []binding{
			bind("left right shift+left shift+right", "←→", "prior scale; Shift: by ten", (*model).stepPrior).inFooter("prior"),
			bind("down up shift+down shift+up", "↑↓", "noise; Shift: by ten", (*model).stepNoise).inFooter("noise"),
			bind("n", "n", "noise known or learned", (*model).toggleNoise),
			bind("t", "t", "tune τ by the evidence", (*model).tune),
			bind("=", "=", "type exact values", (*model).typeSettings),
		}},
		{"Experiments", []binding{
			bind("r", "r", "repeat every row", (*model).toggleRepeat).inFooter("repeat"),
			bind("p", "p", "prior only", (*model).togglePriorOnly).inFooter("prior only"),
			bind(", .", ", .", "replay: a row fewer, more", (*model).replay),
			bind("d", "d", "draw posterior curves", (*model).toggleCurves),
			bind("m", "m", "simulate readings at probe", (*model).toggleSimulation),
			bind("b", "b", "pin this fit as a baseline", (*model).toggleBaseline),
		}},
		{"Probe", []binding{
			bind("h l H L", "h l", "move probe; Shift: faster", (*model).moveProbe).inFooter("probe"),
			bind("g", "g", "go to an input", (*model).goTo),
			bind("y", "y", "solve for an output", (*model).solve),
			bind("+ -", "+ -", "zoom in, out", (*model).zoom),
			bind("0", "0", "refit the axes", (*model).refit),
		}},
		{"Model", []binding{
			bind("f", "f", "edit the formula", (*model).editFormula).always().inFooter("formula"),
			bind("c", "c", "pick columns", (*model).pickColumns).always(),
			bind("[ ]", "[ ]", "degree down, up", (*model).changeDegree).inFooter("degree"),
			bind("x", "x", "next input on the axis", (*model).nextAxis),
			bind("v", "v", "values of the other inputs", (*model).holdInputs),
			bind("e", "e", "examples", (*model).pickExample).inFooter("examples"),
		}},
		{"Rows", []binding{
			bind("k j", "k j", "mark the previous, next", (*model).stepSelection),
			bind("space", "Space", "exclude the marked row", (*model).excludeSelected),
			bind("enter", "Enter", "edit the marked row", (*model).editSelected),
			bind("a", "a", "add a row", (*model).addRow),
		}},
		{"General", []binding{
			bind("1 2 3 4 5 shift+tab tab", "1-5 Tab", "views", (*model).switchView),
			bind("u U", "u U", "undo, redo", (*model).undo).inFooter("undo"),
			bind("R", "R", "reset", (*model).reset),
			bind("w", "w", "write figure and results", (*model).save).inFooter("write"),
			bind("T", "T", "guided tour", (*model).advanceTour),
			bind("?", "?", "help", (*model).showHelp).always(),
			bind("esc", "Esc", "back; stop reading", (*model).back).always(),
			bind("q ctrl+c", "q", "quit (or Ctrl+C)", (*model).quit).always(),
			bind("ctrl+z", "Ctrl+Z", "suspend", func(m *model, _ int) { m.jobs.send(tea.Suspend) }).always(),
		}},
	}
}

// activeBindings returns the current view's bindings, and then the global ones that they leave.
func (m *model) activeBindings() []binding {
	own := m.views[m.current].bindings()
	active := slices.Clone(own)
	for _, group := range m.global {
		for _, b := range group.bindings {
			if slices.ContainsFunc(own, func(o binding) bool { return slices.Contains(o.Keys(), b.Keys()[0]) }) {
				b.footer = ""
			}
			active = append(active, b)
		}
	}
	return active
}

func (m *model) dispatch(pressed tea.KeyMsg) {
	for _, b := range m.activeBindings() {
		if which := slices.Index(b.Keys(), pressed.String()); which >= 0 && (m.fit != nil || b.early) {
			b.run(m, which)
			return
		}
	}
}

func (m *model) switchView(which int) {
	if which >= len(m.views) {
		which = (m.current + direction(which-len(m.views)) + len(m.views)) % len(m.views)
	}
	m.current = which
	m.say("")
}

// back undoes the most passing thing: a load, the tour, a message or the mark, a view.
func (m *model) back(int) {
	switch {
	case m.fit == nil:
		m.jobs.send(tea.Quit)
	case m.bench.changing():
		m.bench.abandon()
		m.say("Stopped reading; the last fit stays.")
	case m.tour.active():
		m.tour = tour{offered: true}
		m.say("")
	case m.message.Text != "" || (m.selected != 0 && m.current == 0):
		m.selected = 0
		m.say("")
	default:
		m.current = 0
	}
}

func (m *model) undo(which int) {
	step, verb := history.undo, "undo"
	if which == 1 {
		step, verb = history.redo, "redo"
	}
	if h, ok := step(m.bench.history); ok {
		m.moveTo(h, func(c change) string { return []string{"Undone", "Redone"}[which] + ". Now " + c.after.summary() })
	} else {
		m.say("Nothing to " + verb + ".")
	}
}
