package tui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/export"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

// saver remembers which edited data have been written, and where.
type saver struct {
	writing task
	saved   []savedData
	name    string // as last typed
}

type savedData struct {
	source string
	edits  dataset.Edits
	path   string
}

// pathOf returns the file that holds a state's rows, or "" if none was written.
func (s *saver) pathOf(of state) string {
	for _, d := range slices.Backward(s.saved) {
		if d.source == of.Source && d.edits.Equal(of.Spec.Edits) {
			return d.path
		}
	}
	return ""
}

func (m *model) save(int) {
	if m.fit.Result.Settings.Hidden > 0 {
		m.complain(errors.New("a replay cannot be reproduced from a file; finish it first, or press u"))
		return
	}
	name := strings.TrimPrefix(filepath.Base(m.fit.state.Source), examples.Prefix)
	if name == recipe.StandardInput {
		name = "credible"
	}
	name, _, _ = strings.Cut(name, ".")
	hint := "writes NAME.svg (or end it in .png or .pdf), NAME.json, NAME-grid.csv and, if edited or piped, NAME-data.csv"
	m.ask("Write", cmp.Or(m.saver.name, name+"-fit"), hint, func(typed string) error {
		m.saver.name = typed
		f := m.fit
		bundle := export.NewBundle(strings.TrimSpace(typed), f.Scene, m.camera.Frame, f.recipe())
		existing, err := bundle.Existing(m.first.Source)
		switch {
		case err != nil:
			return err
		case len(existing) > 0:
			m.overlay = &confirmation{"Replace " + text.List(existing, 4) + "?", "y replace  w choose another name  n cancel", func() { m.write(f, bundle, true) }}
		default:
			m.write(f, bundle, false)
		}
		return nil
	})
}

func (m *model) write(f *fit, bundle export.Bundle, replace bool) {
	m.say("Writing…")
	start(m.jobs, &m.saver.writing, glance, func(ctx context.Context) (struct{}, error) {
		return struct{}{}, bundle.Write(ctx, replace)
	}, func(_ struct{}, err error) {
		if err != nil {
			m.complain(err)
			return
		}
		if bundle.Data != "" {
			m.saver.saved = slices.DeleteFunc(m.saver.saved, func(d savedData) bool { return d.path == bundle.Data })
			m.saver.saved = append(m.saver.saved, savedData{f.state.Source, f.Data.Spec.Edits, bundle.Data})
		}
		m.say(fmt.Sprintf("Wrote %s.", text.List(bundle.Paths(), 4)))
	})
}

// unsaved reports whether the latest state of any source has points that exist nowhere else.
func (m *model) unsaved() bool {
	latest := map[string]state{}
	for _, s := range append(slices.Clip(m.bench.history.past), m.bench.present()) {
		latest[s.Source] = s
	}
	for _, s := range latest {
		if s.Spec.Edits.ChangeValues() && m.saver.pathOf(s) == "" {
			return true
		}
	}
	return false
}

func (m *model) quit(int) {
	leave := func() { m.jobs.send(tea.Quit) }
	switch {
	case m.saver.writing.running():
		m.overlay = &confirmation{"Files are still being written. Quit anyway?", "y quit  n stay", leave}
	case m.unsaved():
		m.overlay = &confirmation{"The points that you added or changed are not saved. Quit anyway?", "y quit  w write them  n stay", leave}
	default:
		leave()
	}
}

// reopenCommand returns the command for what is on screen, reading saved data if there are any.
func (m *model) reopenCommand() recipe.Command {
	chosen := m.fit.recipe()
	if path := m.saver.pathOf(m.fit.state); path != "" {
		chosen = chosen.ReadingSaved(path)
	}
	return chosen.Command("")
}
