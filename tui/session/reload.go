package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// inputName tells apart the sources, and each reloading of one.
func (s State) inputName() string {
	if s.edition == 0 {
		return s.Recipe.Source
	}
	return fmt.Sprint(s.Recipe.Source, "\x00", s.edition)
}

// errReload takes the place of [source.ErrChanged], whose remedy is for a command.
var errReload = errors.New("the file has changed, so the last fit stays; press Ctrl+R to reload it")

// Watch looks at the file every so often from now on, and says when it has changed.
func (s *Session) Watch(every time.Duration) {
	in := s.fitter.inputs[s.Present().inputName()]
	s.Jobs.Send(tea.Tick(every, func(time.Time) tea.Msg {
		outdated := in.source.Outdated()
		return Finished(func() {
			if outdated && s.View.Fit != nil && in == s.fitter.inputs[s.Present().inputName()] {
				s.noticeChange(in)
			}
			s.Watch(every)
		})
	}))
}

// noticeChange offers, once for each input, to reload it.
func (s *Session) noticeChange(in *input) {
	if s.outdated != in {
		s.outdated = in
		name := text.Sanitize(filepath.Base(in.source.Name()))
		s.warn(name + " has changed. This is the fit of the rows as they were; Ctrl+R reloads.")
	}
}

// Reload reads the file again, as one step of undo. Edits are tied to lines, so they stay only if the file was merely added to.
func Reload(s *Session) {
	name, old := s.Present().inputName(), s.fitter.inputs[s.Present().inputName()]
	if old.source.Piped() || strings.HasPrefix(name, examples.Prefix) {
		s.View.Say("Only a file can be reloaded.")
		return
	}
	s.decide(func(*ViewState) Intent {
		file, err := source.File(old.source.Name())
		if err != nil {
			return func(s *Session) { s.complain(err) }
		}
		extends := file.Extends(old.source)
		return func(s *Session) {
			next := s.Present()
			next.edition = len(s.fitter.inputs)
			in := &input{source: file, options: old.options, owned: true}
			if extends {
				in.excluded = old.excluded
			}
			s.fitter.inputs[next.inputName()] = in
			reload := func(s *Session) { moveToEdition(s, next, extends) }
			if extends || !s.saver.lacksEdits(s.Present()) {
				reload(s)
				return
			}
			const question = "The file's lines have changed, so your unsaved points cannot be carried over. Reload anyway?"
			s.Dialog = &Confirmation{question, "y reload  w write them  n cancel", reload}
		}
	})
}

func moveToEdition(s *Session, next State, keepEdits bool) {
	var dropped string
	if !keepEdits && !next.Recipe.Spec.Edits.Equal(dataset.Edits{}) {
		next.Recipe.Spec.Edits = dataset.Edits{}
		dropped = " Its lines have changed, so exclusions and edits were dropped."
	}
	next.Recipe.Settings.Hidden = 0
	restart(s, next, func(c change) string { return "Reloaded: " + c.after.summary() + dropped })
}
