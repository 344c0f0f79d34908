// Package tui is the dashboard's root. It routes keys and the mouse to intents, which package session carries out, and
// lays out a header and a footer around one of the tabs of package views.
package tui

import (
	"cmp"
	"context"
	"image"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
	"github.com/credible/credible/tui/views"
)

// model is the root of the program.
type model struct {
	session *session.Session
	static  bool // whether one frame is all that is wanted
	views   []views.View
	global  []views.Group

	request any          // what the session last asked
	dialog  views.Dialog // asks it
	waiting []input
	last    string // names the latest input

	size   image.Point
	theme  chart.Theme
	screen chart.Screen
	footer footer
	tabs   []image.Rectangle // as last drawn, for the mouse
}

// input is a key or a mouse event that is waiting for its turn.
type input struct {
	intent   session.Intent
	needsFit bool // whether it must see the fit of the inputs before it
}

func newModel(ctx context.Context, o Options, static bool) *model {
	m := &model{session: session.New(ctx, o.Recipe, o.Source, static), static: static, size: o.Size, theme: o.Theme}
	session.SetTarget(m.session, o.Target)
	m.views = views.All(&m.session.View, m.session.Jobs)
	m.global = globalBindings(m.views)
	m.prepare()
	return m
}

// Init implements [tea.Model].
func (m *model) Init() tea.Cmd { return m.session.Jobs.Flush() }

// Update implements [tea.Model].
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case session.Finished:
		msg()
		m.prepare()
	case tea.WindowSizeMsg:
		m.size = image.Pt(cmp.Or(msg.Width, m.size.X), cmp.Or(msg.Height, m.size.Y))
		m.prepare()
	case tea.MouseMsg:
		name := "click"
		if msg.Action == tea.MouseActionMotion {
			name = "drag"
		}
		m.enqueue(name, func(s *session.Session) { run(m.point(msg), s) })
	case tea.KeyMsg:
		m.enqueueKeys(msg)
	}
	for len(m.waiting) > 0 && m.ready(m.waiting[0]) {
		next := m.waiting[0]
		m.waiting = m.waiting[1:]
		next.intent(m.session)
		m.prepare()
	}
	return m, m.session.Jobs.Flush()
}

// ready reports whether the work that an input must wait for is done.
func (m *model) ready(next input) bool {
	weights, shown := m.view().(*views.Weights)
	behind := m.session.Fitting() || (shown && weights.Framing())
	return !m.session.Deciding() && (!next.needsFit || !behind)
}

func run(intent session.Intent, s *session.Session) {
	if intent != nil {
		intent(s)
	}
}

// enqueueKeys takes a key, or each of several that were typed fast. Pasted text is only ever text.
func (m *model) enqueueKeys(key tea.KeyMsg) {
	if key.Type == tea.KeyRunes && len(key.Runes) > 1 && !key.Paste && !key.Alt {
		for _, r := range key.Runes {
			m.enqueueKeys(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
		return
	}
	if key.Type == tea.KeyCtrlC {
		m.waiting = nil
	}
	m.enqueue(key.String(), func(s *session.Session) { run(m.press(key), s) })
}

// enqueue puts an input in line. It waits for the fit of those before it, so that fast keys end where slow ones do. A held
// arrow or a drag builds on the state alone, and so outruns slow fits; so do the keys that ask for help or leave.
func (m *model) enqueue(name string, intent session.Intent) {
	held := name == m.last && slices.Contains([]string{"left", "right", "up", "down", "drag"}, strings.TrimPrefix(name, "shift+"))
	aside := slices.Contains([]string{"?", "esc", "q", "ctrl+c", "ctrl+z"}, name)
	m.waiting = append(m.waiting, input{intent, !held && !aside})
	m.last = name
}

// prepare brings the dialog and the current view up to date with the session.
func (m *model) prepare() {
	if m.request != m.session.Dialog {
		m.request, m.dialog = m.session.Dialog, views.Open(m.session.Dialog)
	}
	if m.screen.Theme() != m.theme {
		m.screen.Reset(m.size, m.theme)
	}
	if m.session.View.Fit != nil {
		_, body, _ := m.layout()
		m.view().Prepare(&m.screen, body)
	}
}

func (m *model) view() views.View { return m.views[m.session.Tab] }

// press returns what a key asks for, if anything.
func (m *model) press(key tea.KeyMsg) session.Intent {
	_, confirming := m.request.(*session.Confirmation)
	switch {
	case key.Type == tea.KeyCtrlC && confirming:
		return session.Leave
	case m.dialog != nil && key.Type != tea.KeyCtrlC && key.Type != tea.KeyCtrlZ:
		return m.dialog.Press(key)
	case key.Type == tea.KeyEnter && m.session.View.Tour.Active():
		return session.ContinueTour
	}
	for _, b := range m.bindings() {
		if intent := b.Intent(key); intent != nil {
			return intent
		}
	}
	return nil
}

// bindings returns the keys that work now: the view's, followed by the global ones. Those that the view overrides, or that
// do not suit the fit, lose their place in the footer.
func (m *model) bindings() []views.Binding {
	own := m.view().Bindings()
	all := slices.Clone(own)
	for _, group := range m.global {
		for _, b := range group.Bindings {
			overridden := slices.ContainsFunc(own, func(o views.Binding) bool { return slices.Contains(o.Key.Keys(), b.Key.Keys()[0]) })
			if f := m.session.View.Fit; overridden || (f != nil && b.Suits != nil && !b.Suits(f)) {
				b.Footer = ""
			}
			all = append(all, b)
		}
	}
	return slices.DeleteFunc(all, func(b views.Binding) bool { return m.session.View.Fit == nil && !b.Early })
}

// point returns what a mouse event asks for, if anything.
func (m *model) point(event tea.MouseMsg) session.Intent {
	target := m.view()
	tab := slices.IndexFunc(m.tabs, image.Pt(event.X, event.Y).In)
	switch {
	case m.session.View.Fit == nil || m.dialog != nil || event.Action == tea.MouseActionRelease:
		target = m.views[0] // which ends any drag, even if a key has left that view
		event.Action = tea.MouseActionRelease
	case tab >= 0 && event.Action == tea.MouseActionPress && event.Button == tea.MouseButtonLeft:
		return func(s *session.Session) { showTab(s, tab) }
	}
	if pointable, ok := target.(views.Pointable); ok {
		return pointable.Mouse(event)
	}
	return nil
}
