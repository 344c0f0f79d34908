//go:build unix

package tui

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"golang.org/x/term"

	"github.com/credible/credible/tui/session"
)

// Wrapping is off so that a row too long for the window, as during a resize, cannot scroll it.
const (
	enterScreen = ansi.SetModeAltScreenSaveCursor + ansi.EraseEntireScreen + ansi.HideCursor + ansi.ResetModeAutoWrap +
		ansi.SetModeBracketedPaste + ansi.SetModeMouseButtonEvent + ansi.SetModeMouseExtSgr
	leaveScreen = ansi.ResetModeMouseExtSgr + ansi.ResetModeMouseButtonEvent + ansi.ResetModeBracketedPaste +
		ansi.SetModeAutoWrap + ansi.ResetModeAltScreenSaveCursor + ansi.ShowCursor
)

// terminal shows a model in place of Bubble Tea's renderer, which paints only at the ticks of a clock that never stops.
// Without its renderer Bubble Tea just reads keys, so the terminal's modes and size are looked after here too.
type terminal struct {
	*model
	keys    *os.File
	painter painter
	pacer   pacer
	draws   bool        // whether the next call of View is to draw
	cooked  *term.State // what to go back to; nil while the shell has the terminal
	fault   error       // in taking the terminal again
}

// show runs a model in the terminal until it quits. If asked to, it lets the theme follow the terminal's background.
func show(ctx context.Context, m *model, askBackground bool) error {
	t := &terminal{model: m, draws: true, keys: os.Stdin, painter: painter{out: os.Stdout}}
	if !term.IsTerminal(int(t.keys.Fd())) {
		var err error
		t.keys, err = os.Open("/dev/tty")
		if err != nil {
			return fmt.Errorf("the dashboard needs a keyboard: %w", err)
		}
		defer func() { _ = t.keys.Close() }() // it was only read
	}
	var program *tea.Program
	var input io.Reader = t.keys
	filter := t.filter
	if askBackground {
		query := newBackgroundQuery(ctx, func(msg tea.Msg) { program.Send(msg) })
		setTheme := func(light bool) { program.Send(session.Finished(func() { m.theme.Light = light })) }
		input = &keyboard{File: t.keys, query: query, onReply: setTheme}
		filter = func(m tea.Model, msg tea.Msg) tea.Msg { return t.filter(m, query.filter(m, msg)) }
	}
	// A panic is left to pass the deferred release, so that its report is not lost with the alternate screen.
	program = tea.NewProgram(t, tea.WithContext(ctx), tea.WithoutRenderer(), tea.WithoutCatchPanics(),
		tea.WithoutSignalHandler(), tea.WithInput(input), tea.WithFilter(filter))
	defer t.followSize(program)()
	if err := t.take(); err != nil {
		return err
	}
	defer t.release()
	_, err := program.Run()
	return cmp.Or(err, t.fault)
}

// followSize sends the window's size, now and whenever it may have changed, until it is stopped.
func (t *terminal) followSize(program *tea.Program) (stop func()) {
	changed := make(chan os.Signal, 1)
	changed <- syscall.SIGWINCH
	signal.Notify(changed, syscall.SIGWINCH, syscall.SIGCONT)
	go func() {
		for range changed {
			width, height, _ := term.GetSize(int(os.Stdout.Fd())) // the model keeps its size in place of zeros
			program.Send(tea.WindowSizeMsg{Width: width, Height: height})
		}
	}()
	return func() {
		signal.Stop(changed)
		close(changed)
	}
}

func (t *terminal) take() (err error) {
	t.cooked, err = term.MakeRaw(int(t.keys.Fd()))
	if err != nil {
		return fmt.Errorf("the dashboard needs a keyboard: %w", err)
	}
	t.painter.forget()
	_, _ = os.Stdout.WriteString(enterScreen) // a terminal that has gone sends SIGHUP
	return nil
}

// release gives the terminal back as it was, unless it has gone.
func (t *terminal) release() {
	if t.cooked != nil {
		t.painter.finish()
		_, _ = os.Stdout.WriteString(leaveScreen)
		_ = term.Restore(int(t.keys.Fd()), t.cooked)
		t.cooked = nil
	}
}

// filter is for [tea.WithFilter], which sees a suspension before the process stops.
func (t *terminal) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	if _, suspending := msg.(tea.SuspendMsg); suspending {
		t.release()
	}
	return msg
}

// Update implements [tea.Model]. It sees a suspension once the process has resumed.
func (t *terminal) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg.(type) {
	case tea.SuspendMsg:
		t.fault = t.take()
		if t.fault != nil {
			return t, tea.Quit
		}
	case tea.WindowSizeMsg:
		t.painter.forget()
	}
	_, cmd := t.model.Update(msg)
	draws, timer := t.pacer.after(msg, t.session.Deciding() || t.session.Fitting())
	t.draws = draws
	return t, tea.Batch(cmd, timer)
}

// View implements [tea.Model]. It paints the frame itself.
func (t *terminal) View() string {
	if t.draws && t.cooked != nil {
		t.painter.paint(t.model.View())
	}
	return ""
}
