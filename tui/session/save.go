package session

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/credible/credible/internal/export"
	"github.com/credible/credible/internal/figure"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// saver remembers which edited data have been written, and where.
type saver struct {
	writing task
	writers sync.WaitGroup // which must tidy up before the program ends
	saved   []savedData
	name    string  // as last typed
	failure Message // of the last write that failed
}

type savedData struct {
	export.Saved
	loaded loaded // the rows that it holds
}

// fileOf returns the latest file that holds a state's rows, if one was written.
func (s *saver) fileOf(state State) (savedData, bool) {
	for _, d := range slices.Backward(s.saved) {
		if d.loaded.input == state.inputName() && d.loaded.spec.Edits.Equal(state.Recipe.Spec.Edits) {
			return d, true
		}
	}
	return savedData{}, false
}

// lacksEdits reports whether a state has points that were added or changed, and not written.
func (s *saver) lacksEdits(state State) bool {
	_, saved := s.fileOf(state)
	return state.Recipe.Spec.Edits.ChangeValues() && !saved
}

func (s *Session) showsFailedSave() bool {
	return s.View.Message.Warning && s.View.Message == s.saver.failure
}

// Save asks for a name, and writes the figure and the results under it.
func Save(s *Session) {
	if s.View.Fit.Settings.Hidden > 0 {
		s.complain(errors.New("a replay cannot be reproduced from a file; finish it first, or press u"))
		return
	}
	name := export.DefaultStem(s.View.Fit.State.Recipe.Source)
	const hint = "writes NAME.svg (or end it in .png or .pdf), NAME.json, NAME-grid.csv and, if edited or piped, NAME-data.csv"
	s.Dialog = &Prompt{Title: "Write", Initial: cmp.Or(s.saver.name, name), Hint: hint, Submit: func(typed string) error {
		s.saver.name = typed
		f := s.View.Fit
		bundle := export.NewBundle(strings.TrimSpace(typed), f.scene, s.View.Camera.Frame, f.recipe())
		if a := s.View.Answer; a != nil && a.fit == f {
			bundle.Targets = []figure.Target{{Solution: a.Solution}}
		}
		existing, err := bundle.Existing(s.first.Recipe.Source)
		switch {
		case err != nil:
			return err
		case len(existing) > 0:
			replace := func(s *Session) { write(s, f, bundle, true) }
			s.Dialog = &Confirmation{"Replace " + text.List(existing, 4) + "?", "y replace  w choose another name  n cancel", replace}
		default:
			write(s, f, bundle, false)
		}
		return nil
	}}
}

func write(s *Session, f *Fit, bundle export.Bundle, replace bool) {
	s.View.Say("Writing…")
	s.saver.writers.Add(1)
	start(s.Jobs, &s.saver.writing, glance, func(w Worker) (export.Saved, error) {
		defer s.saver.writers.Done()
		return bundle.Write(w.Context, replace)
	}, func(saved export.Saved, err error) {
		if saved.Path != "" {
			s.saver.saved = slices.DeleteFunc(s.saver.saved, func(d savedData) bool { return d.Path == saved.Path })
			s.saver.saved = append(s.saver.saved, savedData{saved, loaded{input: f.loaded.input, spec: f.loaded.spec, size: f.loaded.size}})
		}
		if errors.Is(err, source.ErrChanged) {
			err = errors.New("nothing was written, since the file no longer holds these rows; press Ctrl+R to reload it")
		}
		if err != nil {
			s.complain(err)
			s.View.Message.lasting = true
			s.saver.failure = s.View.Message
			return
		}
		s.View.Message = Message{Text: "Wrote " + text.List(bundle.Paths(), 4) + ".", lasting: true}
	})
}

// unsaved reports whether the latest state of any source has points that exist nowhere else.
func unsaved(s *Session) bool {
	seen := map[string]bool{}
	for _, state := range slices.Backward(s.fitter.history.states()) {
		r := state.Recipe
		if !seen[r.Source] && s.saver.lacksEdits(state) {
			return true
		}
		seen[r.Source] = true
	}
	return false
}

// pipeAtRisk says which piped rows exist nowhere else, or returns "" if there are none.
func pipeAtRisk(s *Session) string {
	name := s.first.inputName()
	pipe := s.fitter.inputs[name].source
	_, size, _ := pipe.Snapshot()
	if !pipe.OnlyCopy() || size == 0 {
		return ""
	}
	var written int64
	for _, d := range s.saver.saved {
		if d.loaded.input == name {
			written = max(written, d.loaded.size)
		}
	}
	switch {
	case written == 0:
		return "The piped rows are not saved, and this may be their only copy."
	case written < size:
		return "The rows that came after the last write are not saved."
	default:
		return ""
	}
}

// Quit leaves, after asking if that would lose anything.
func Quit(s *Session) {
	switch risk := pipeAtRisk(s); {
	case s.saver.writing.running():
		s.Dialog = &Confirmation{"Files are still being written. Quit anyway?", "y quit  n stay", Leave}
	case unsaved(s):
		s.Dialog = &Confirmation{"The points that you added or changed are not saved. Quit anyway?", "y quit  w write them  n stay", Leave}
	case risk != "" && s.View.Fit != nil:
		s.Dialog = &Confirmation{risk + " Quit anyway?", "y quit  w write them  n stay", Leave}
	default:
		Leave(s)
	}
}

// Command returns the command that reopens what is on screen, reading saved data if there are any.
func (s *Session) Command() recipe.Command {
	r := s.View.Fit.recipe()
	if file, ok := s.saver.fileOf(s.View.Fit.State); ok {
		r = r.ReadingSaved(file.Path, file.Options)
	}
	if s.targetApplies() {
		return r.Command("", "--y", strings.TrimSpace(s.target.typed))
	}
	return r.Command("")
}
