package tui

import (
	"context"
	"errors"
	"image"
	"os/signal"
	"syscall"

	"github.com/credible/credible/internal/noquery"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/tui/chart"
)

func init() { noquery.Restore() }

// Options say what the dashboard opens, and on what terminal.
type Options struct {
	Recipe recipe.Recipe
	Source *source.Source // of the recipe; the caller closes it
	Target string         // a value of the response to solve for, as typed; "" for none
	Theme  chart.Theme
	Size   image.Point
	// AskBackground lets the theme follow the terminal's background, if it answers.
	AskBackground bool
}

// Run shows the dashboard until the user quits, and returns the command that
// reopens what was last on screen, or nil if nothing was.
func Run(ctx context.Context, o Options) (recipe.Command, error) {
	// Bubble Tea would listen for signals only once the terminal had been taken.
	ctx, stop := signal.NotifyContext(ctx, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGINT, syscall.SIGTERM)
	defer stop()
	o.Source.Follow()
	m := newModel(ctx, o, false)
	defer m.session.Close()
	if m.session.Failure != nil {
		return nil, m.session.Failure
	}
	m.session.Watch()
	if err := show(ctx, m, o.AskBackground); err != nil && ctx.Err() == nil {
		return nil, err
	}
	if m.session.View.Fit == nil {
		return nil, errors.Join(m.session.Failure, m.session.Status().Fault)
	}
	return m.session.Command(), m.session.Status().Fault
}

// Frame returns the dashboard's first screen once all the data are read, without its keys.
func Frame(ctx context.Context, o Options) (string, error) {
	m := newModel(ctx, o, true)
	defer m.session.Close()
	if m.session.Failure != nil {
		return "", m.session.Failure
	}
	return m.View(), nil
}
