package session

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fsnotify/fsnotify"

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

// Watch says, from now on, when the file on screen has changed. Where the system does not tell of changes, as on a network
// share, the next fit finds them.
func (s *Session) Watch() {
	s.watches = true
	if f := s.View.Fit; f != nil {
		s.watch(s.fitter.inputs[f.loaded.input])
	}
}

// watch moves the watch to an input.
func (s *Session) watch(in *input) {
	if !s.watches || s.watched == in {
		return
	}
	s.watched = in
	s.watching.stop()
	if in.isFile() {
		start(s.Jobs, &s.watching, 0, in.awaitChange, func(changed bool, _ error) {
			if changed {
				s.noticeChange(in)
			}
		})
	}
}

func (in *input) isFile() bool {
	return !in.source.Piped() && !strings.HasPrefix(in.source.Name(), examples.Prefix)
}

// awaitChange returns true once the input's file has changed, or false if it can no longer be watched.
func (in *input) awaitChange(w Worker) (bool, error) {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return false, err
	}
	defer func() { _ = watcher.Close() }() // it was only read
	err = watcher.Add(in.source.Name())
	for err == nil && !in.source.Outdated() {
		select {
		case <-watcher.Events:
		case err = <-watcher.Errors:
		case <-w.Context.Done():
			return false, nil
		}
	}
	return in.source.Outdated(), err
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
	old := s.fitter.inputs[s.Present().inputName()]
	if !old.isFile() {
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
