package tui

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/session"
	"github.com/credible/credible/tui/views"
)

func globalBindings(tabs []views.View) (groups []views.Group) {
	bind, each := views.Bind, views.Each[int]
	turn := func(s *session.Session, by int) {
		count := len(offered(s, tabs))
		showTab(s, (s.Tab+by+count)%count)
	}
	timed, untimed := func(f *session.Fit) bool { return f.Timed }, func(f *session.Fit) bool { return !f.Timed }
	zoom := func(s *session.Session, factor float64) {
		if weights, ok := tabs[s.Tab].(*views.Weights); ok {
			weights.Zoom(factor)
		} else {
			session.Zoom(s, factor)
		}
	}
	help := func(s *session.Session) {
		last := len(groups) - 1 // the general keys, which belong on the first page of a small screen
		s.Dialog = &views.Help{Groups: helpGroups(slices.Concat(groups[:1], groups[last:], groups[1:last]), tabs[s.Tab])}
	}
	priors, noises := each(session.StepPrior, -1, 1, -10, 10), each(session.StepNoise, -1, 1, -10, 10)
	zooms := append(views.Each(zoom, 1/1.5, 1.5), session.RefitAxes)
	return []views.Group{
		{Title: "Assumptions", Bindings: []views.Binding{
			bind("left right shift+left shift+right", "←→", "prior scale; Shift: by ten", priors...).InFooter("prior"),
			bind("down up shift+down shift+up", "↑↓", "noise; Shift: by ten", noises...).InFooter("noise"),
			bind("n", "n", "noise known or learned", session.ToggleNoise),
			bind("N", "N", "noise even, or growing", session.ToggleUneven).InFooter("even/growing").For((*session.Fit).MayBeUneven),
			bind("t", "t", "tune τ by the evidence", session.ToggleTuning),
			bind("=", "=", "type exact values", session.TypeSettings),
		}},
		{Title: "Time series", Bindings: []views.Binding{
			bind("{ }", "{ }", "previous, next group", each(session.StepGroup, -1, 1)...).InFooter("group").For((*session.Fit).Grouped),
			bind("i", "i", "series, or independent noise", session.TogglePlain).InFooter("plain/series").For(timed),
			bind("< >", "< >", "drift smaller, larger", each(session.StepDrift, -1, 1)...).InFooter("drift").For((*session.Fit).AsSeries),
		}},
		{Title: "Experiments", Bindings: []views.Binding{
			bind("r", "r", "repeat every row", session.ToggleRepeat).InFooter("repeat").For(untimed),
			bind("p", "p", "prior only", session.TogglePriorOnly).InFooter("prior only").For(untimed),
			bind(", .", ", .", "replay: fewer rows, more", each(session.Replay, -1, 1)...).InFooter("backtest").For(timed),
			bind("d", "d", "draw posterior curves", session.ToggleCurves),
			bind("m", "m", "simulate readings at probe", session.ToggleSimulation),
			bind("b", "b", "pin this fit as a baseline", session.ToggleBaseline),
		}},
		{Title: "Probe", Bindings: []views.Binding{
			bind("h l H L", "h l", "move probe; Shift: faster", each(session.MoveProbe, -1, 1, -5, 5)...).InFooter("probe"),
			bind("g", "g", "go to an input", session.GoTo),
			bind("y", "y", "target: where is it reached?", session.Solve),
			bind("D", "D", "limits of detection", session.ShowLimits),
			bind("+ - 0", "+ - 0", "zoom in, out; refit the axes", zooms...),
			bind("o", "o", "log axes: x, y, both, none", session.NextLogAxes),
		}},
		{Title: "Model", Bindings: []views.Binding{
			bind("f", "f", "edit the formula", session.EditFormula).Always().InFooter("formula"),
			bind("c", "c", "pick columns", session.PickColumns).Always(),
			bind("[ ]", "[ ]", "degree down, up", each(session.ChangeDegree, -1, 1)...).InFooter("degree"),
			bind("x", "x", "next input on the axis", session.NextAxis),
			bind("v", "v", "values of the other inputs", session.HoldInputs),
			bind("e", "e", "examples", session.PickExample).InFooter("examples"),
		}},
		{Title: "Rows", Bindings: []views.Binding{
			bind("k j", "k j", "mark the previous, next", each(session.StepSelection, -1, 1)...),
			bind("space", "Space", "exclude the marked row", session.ExcludeSelected),
			bind("enter", "Enter", "edit the marked row", session.EditSelected),
			bind("a", "a", "add a row", session.AddRow),
			bind("/", "/", "choose rows by a filter", session.EditFilter),
		}},
		{Title: "General", Bindings: []views.Binding{
			bind("1 2 3 4 5 6 shift+tab tab", "1-6 Tab", "views", append(each(showTab, 0, 1, 2, 3, 4, 5), each(turn, -1, 1)...)...),
			bind("u U", "u U", "undo, redo", session.Undo, session.Redo).InFooter("undo"),
			bind("R ctrl+r", "R", "reset; Ctrl+R: reload file", session.Reset, session.Reload),
			bind("w", "w", "write figure and results", session.Save).InFooter("write"),
			bind("T", "T", "guided tour", session.AdvanceTour),
			bind("?", "?", "help", help).Always(),
			bind("esc", "Esc", "back; stop reading", session.Back).Always(),
			bind("q ctrl+c", "q", "quit (or Ctrl+C)", session.Quit).Always(),
			bind("ctrl+z", "Ctrl+Z", "suspend", func(s *session.Session) { s.Jobs.Send(tea.Suspend) }).Always(),
		}},
	}
}

// offered returns the tabs that suit the fit. The last is for a time series, unless it is already on screen.
func offered(s *session.Session, tabs []views.View) []views.View {
	if last := len(tabs) - 1; s.Tab != last && !s.View.Fit.Timed {
		return tabs[:last]
	}
	return tabs
}

func showTab(s *session.Session, tab int) {
	s.Tab = tab
	s.View.Say("")
}

// helpGroups returns the keys of the given views, then the global ones and the mouse.
func helpGroups(global []views.Group, tabs ...views.View) (groups []views.Group) {
	for _, tab := range tabs {
		if len(tab.Bindings()) > 0 {
			title, _ := tab.About()
			groups = append(groups, views.Group{Title: "In the " + title + " view", Bindings: tab.Bindings()})
		}
	}
	return append(append(groups, global...), views.MouseHelp)
}
