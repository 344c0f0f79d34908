package tui

import (
	"cmp"
	"context"
	"errors"
	"image"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/tui/chart"
)

// view is one tab. It reads the stage, and owns only its own cursor and caches.
type view interface {
	title() string
	// bindings returns the keys that work only here. They take precedence.
	bindings() []binding
	// prepare starts any background work that the view needs to be current.
	prepare()
	draw(s *chart.Screen, area image.Rectangle)
}

// overlay takes the keys while it is open.
type overlay interface {
	press(m *model, key tea.KeyMsg)
	// draw is given the views' area and the rows below it.
	draw(s *chart.Screen, body, foot image.Rectangle)
}

// model is the root of the program.
type model struct {
	stage
	jobs   *jobs
	stop   context.CancelFunc
	bench  *bench
	first  state // as opened
	static bool  // one frame is all that is wanted

	views   []view
	current int
	overlay overlay
	global  []bindingGroup

	message  chart.Span
	narrator narrator // words the change in progress
	failure  error    // why there is nothing to show
	tour     tour
	saver    saver
	mouse    mouse
	solving  task
	reply    backgroundReply

	size   image.Point
	theme  chart.Theme
	screen chart.Screen
	tabs   []image.Rectangle
}

func newModel(ctx context.Context, o Options, static bool) *model {
	ctx, stop := context.WithCancel(ctx)
	m := &model{jobs: &jobs{ctx: ctx, patient: static}, stop: stop, first: state{Recipe: o.Recipe}, static: static, size: o.Size, theme: o.Theme, global: globalBindings()}
	m.views = []view{
		&fitView{stage: &m.stage, jobs: m.jobs}, &weightsView{stage: &m.stage}, &priorView{stage: &m.stage, jobs: m.jobs},
		&checksView{stage: &m.stage}, &dataView{stage: &m.stage},
	}
	m.bench = &bench{jobs: m.jobs, listener: m, inputs: map[string]*input{o.Recipe.Source: {source: o.Source, options: o.Recipe.Table, whole: static}}}
	m.bench.set(history{present: m.first})
	return m
}

func (m *model) close() {
	m.stop()
	for _, in := range m.bench.inputs {
		in.close()
	}
}

// Init implements [tea.Model].
func (m *model) Init() tea.Cmd { return m.jobs.flush() }

// Update implements [tea.Model].
func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case finished:
		msg()
	case tea.WindowSizeMsg:
		m.size = image.Pt(cmp.Or(msg.Width, m.size.X), cmp.Or(msg.Height, m.size.Y))
	case tea.ResumeMsg:
		m.jobs.send(tea.EnableMouseCellMotion)
	case tea.MouseMsg:
		m.mouse.handle(m, msg)
	case tea.KeyMsg:
		if !m.reply.absorb(msg, &m.theme) {
			m.pressAll(msg)
		}
	}
	if m.fit != nil {
		m.views[m.current].prepare()
	}
	return m, m.jobs.flush()
}

// pressAll handles a key, or each of several that were typed fast. Pasted text is only ever text.
func (m *model) pressAll(key tea.KeyMsg) {
	if key.Type != tea.KeyRunes || key.Paste || key.Alt {
		m.press(key)
		return
	}
	for _, r := range key.Runes {
		m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
	}
}

func (m *model) press(key tea.KeyMsg) {
	_, confirming := m.overlay.(*confirmation)
	switch {
	case key.Type == tea.KeyCtrlC && confirming:
		m.jobs.send(tea.Quit)
	case m.overlay != nil && key.Type != tea.KeyCtrlC && key.Type != tea.KeyCtrlZ:
		m.overlay.press(m, key)
	case key.Type == tea.KeyEnter && m.tour.explaining():
		m.advanceTour(0)
	default:
		m.dispatch(key)
	}
}

// change makes an undoable edit to the state, and words it when its fit arrives.
func (m *model) change(words narrator, edit func(*state)) {
	next := m.bench.present()
	edit(&next)
	m.moveTo(m.bench.history.then(next), words)
}

func (m *model) moveTo(h history, words narrator) {
	m.narrator = words
	m.solving.stop()
	m.bench.set(h)
}

func (m *model) say(text string) { m.message = chart.Plain(text) }

func (m *model) complain(err error) { m.message = chart.In(chart.Warning, sentence(err.Error())) }

func (m *model) fitted(after *fit) {
	before := m.fit
	m.fit = after
	m.camera.follow(before, after)
	switch {
	case m.narrator != nil && before != nil && after.version != before.version:
		m.say(m.narrator(change{before, after, &m.camera}))
	case before == nil || m.message.Fore == chart.Warning || after.Data.Count != before.Data.Count: // what was said is of fewer rows
		m.say("")
	}
	m.tour.observe(m)
}

func (m *model) checked(f *fit, checks *analysis.Checks) {
	m.checkedFit, m.checks = f, checks
	for _, v := range m.views {
		if ranking, ok := v.(*checksView); ok {
			ranking.record(f, checks)
		}
	}
}

func (m *model) failed(err error, live bool) {
	var noFormula *dataset.NoFormulaError
	switch {
	case m.fit == nil && !m.static && errors.As(err, &noFormula) && noFormula.Try != "":
		if m.overlay == nil {
			m.pickColumns(0)
		}
	case m.fit == nil && live && errors.Is(err, dataset.ErrNoRows):
	case m.fit != nil || live:
		m.complain(err)
	case m.bench.present().Spec.Formula != m.first.Spec.Formula: // the picker's choice failed
		m.complain(err)
		m.pickColumns(0)
	default:
		m.failure = err
		m.jobs.send(tea.Quit)
	}
}
