// Package session holds the dashboard's state, its undo and its background work. It draws nothing.
//
// An [Intent] edits a [State], and never computes. The fitter loads, fits and checks the newest state in background
// tasks, and each finished [Fit] goes into the [ViewState] that the views read. A fit gives its posterior only to a
// [Worker], which exists only within a task.
package session

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// Intent is something that the user asks for. It runs within Update, so it must leave all computing to a task.
type Intent func(*Session)

// Session is one run of the dashboard.
type Session struct {
	View    ViewState
	Jobs    *Jobs
	Tab     int   // the view on screen, counted from 0
	Dialog  any   // what takes the keys: nil, a *Prompt, a *Picker, a *Confirmation, or one of the caller's own
	Failure error // why there is nothing to show

	first    State // as opened
	static   bool  // whether one frame is all that is wanted
	stop     context.CancelFunc
	fitter   *fitter
	narrator narrator // words the change in progress
	saver    saver
	stepped  groupStep
	outdated *input // the last that was said to have changed
	watches  bool   // whether a change is to be noticed without a key
	watched  *input
	watching task

	decisions         []decision // waiting for their turn
	deciding, solving task
	previewing        task

	target   target
	reaching task // solves for it
	resting  task // before that
}

// Prompt asks for a line of text, and stays open while Submit refuses it.
type Prompt struct {
	Title, Initial, Hint string
	Words                []string // that Tab completes
	Submit               func(string) error
}

// Picker asks for one of some choices, or for several.
type Picker struct {
	Title    string
	Choices  []Choice
	Previews *Previews // of the choices, if they are columns
	Several  bool
	Cursor   int
	Choose   func(labels []string)
}

// Choice is a row of a picker.
type Choice struct{ Label, Detail string }

// Confirmation asks a question that only y answers with yes.
type Confirmation struct {
	Question, Keys string
	Yes            Intent
}

// New starts to load a recipe from its source. A static session reads all the data, and waits for all its work.
func New(ctx context.Context, opening recipe.Recipe, source *source.Source, static bool) *Session {
	s := &Session{Jobs: &Jobs{Patient: static, Tick: 100 * time.Millisecond}, first: State{Recipe: opening}, static: static}
	s.Jobs.ctx, s.stop = context.WithCancel(ctx)
	in := &input{source: source, options: opening.Table, whole: static, excluded: opening.Spec.Edits.Excluded}
	s.fitter = &fitter{jobs: s.Jobs, listener: s, inputs: map[string]*input{opening.Source: in}}
	s.fitter.set(history{present: s.first})
	return s
}

// Close stops all work.
func (s *Session) Close() {
	s.stop()
	s.saver.writers.Wait()
	for _, in := range s.fitter.inputs {
		in.close()
	}
}

// Present returns the newest state, which may not have been fitted yet.
func (s *Session) Present() State { return s.fitter.history.present }

// Status describes the reading of the data.
func (s *Session) Status() Status { return s.fitter.status() }

// Deciding reports whether an intent is still being worked out. The next must wait for it.
func (s *Session) Deciding() bool { return s.deciding.running() }

// Fitting reports whether the fit on screen is about to give way to that of a newer state. An intent that reads the fit
// should wait, so that fast keys end where slow ones do. A load that is long enough to show its progress does not count.
func (s *Session) Fitting() bool {
	return s.View.Fit != nil && s.View.Fit.version != s.fitter.version && !s.fitter.slow
}

// change makes an undoable edit to the state, and words it when its fit arrives.
func (s *Session) change(words narrator, edit func(*State)) {
	next := s.Present()
	edit(&next)
	s.moveTo(s.fitter.history.then(next), words)
}

func (s *Session) moveTo(h history, words narrator) {
	s.narrator = words
	s.solving.stop()
	s.yieldTarget()
	s.fitter.set(h)
}

func (s *Session) complain(err error) {
	if errors.Is(err, source.ErrChanged) {
		err = errReload
	}
	s.View.Message = Message{Text: Sentence(err), Warning: true}
}

// warn says something of the input that must outlast its next row. Only a failed save matters more.
func (s *Session) warn(words string) {
	if !s.showsFailedSave() {
		s.View.Message = Message{Text: words, Warning: true, lasting: true}
	}
}

// decision is the part of an intent that computes. It works on a copy of the view state, in a task, and returns what
// remains to be done in Update, if anything.
type decision func(*ViewState) Intent

// decide runs a decision after those before it.
func (s *Session) decide(d decision) {
	s.decisions = append(s.decisions, d)
	s.nextDecision()
}

// steer runs a decision that only changes the view state.
func (s *Session) steer(move func(*ViewState)) {
	s.decide(func(v *ViewState) Intent {
		move(v)
		return nil
	})
}

func (s *Session) nextDecision() {
	if s.Deciding() || len(s.decisions) == 0 {
		return
	}
	next := s.decisions[0]
	s.decisions = s.decisions[1:]
	before, after := s.View, s.View
	start(s.Jobs, &s.deciding, s.fitter.wait(), func(Worker) (Intent, error) { return next(&after), nil }, func(rest Intent, err error) {
		s.View.merge(before, after)
		if err != nil {
			s.failed(err, false)
		} else if rest != nil {
			rest(s)
		}
		s.nextDecision()
	})
}

func (s *Session) fitted(after *Fit) {
	narrate := s.narrator
	s.decide(func(v *ViewState) Intent {
		before, refits := v.Fit, v.Camera.Refits
		v.Fit = after
		v.Camera.follow(before, after)
		switch {
		case narrate != nil && before != nil && after.version != before.version:
			v.Say(narrate(change{before, after, v}))
		case before != nil && after.version == before.version && v.Message.lasting:
		case before == nil || v.Message.Warning || after.Data.Count != before.Data.Count: // what was said is of fewer rows
			v.Say("")
		}
		if a := v.Answer; v.Camera.Refits != refits && a.suits(after) {
			a.frame(v)
		}
		v.Tour.observe(v)
		return func(s *Session) {
			s.followInput(before, after)
			s.followTarget()
		}
	})
}

// followInput keeps up with the input of a new fit, and tells of a file that has changed or of new bad lines in a pipe.
func (s *Session) followInput(before, after *Fit) {
	in := s.fitter.inputs[after.loaded.input]
	if after.State.Recipe.Source == s.first.Recipe.Source { // a reset keeps to the rows on screen
		s.first.edition = after.State.edition
		s.first.Recipe.Spec.Edits.Excluded = in.excluded
	}
	s.watch(in)
	if after.outdated {
		s.noticeChange(in)
	}
	bad := after.loaded.passedOver
	if bad.count == 0 || before != nil && bad.count <= before.loaded.passedOver.count {
		return
	}
	problem := bad.last.Message
	if remedy := strings.LastIndex(problem, "; "); remedy >= 0 { // a pipe cannot be corrected
		problem = problem[:remedy]
	}
	if bad.last.Column != "" {
		problem = "in " + bad.last.Column + ", " + problem
	}
	line := dataset.LineName(bad.last.Line)
	s.warn(fmt.Sprintf("Passed over line %s: %s. %s so far.", line, problem, text.Count(bad.count, "bad line")))
}

func (s *Session) checked(checks *Checks) { s.View.Checks = checks }

func (s *Session) failed(err error, live bool) {
	var noFormula *dataset.NoFormulaError
	switch shown := s.View.Fit != nil; {
	case !shown && !s.static && errors.As(err, &noFormula) && noFormula.Try != "":
		if s.Dialog == nil {
			PickColumns(s)
		}
	case !shown && live && errors.Is(err, dataset.ErrNoRows):
	case s.fitter.fault != nil && s.showsFailedSave(): // the status shows the fault
	case shown || live:
		s.complain(err)
		if a := s.View.Answer; a == nil || a.fit != s.View.Fit { // its solving made way for the fit that failed
			s.followTarget()
		}
	case s.Present().Recipe.Spec.Formula != s.first.Recipe.Spec.Formula: // the picker's choice failed
		s.complain(err)
		PickColumns(s)
	default:
		s.Failure = err
		Leave(s)
	}
}

// Back undoes the most passing thing: a load, the tour, a message or the mark, a view, the target.
func Back(s *Session) {
	switch v := &s.View; {
	case v.Fit == nil:
		Leave(s)
	case s.fitter.changing():
		s.fitter.abandon()
		v.Say("Stopped reading; the last fit stays.")
	case v.Tour.Active():
		v.Tour = Tour{Offered: true}
		v.Say("")
	case v.Message.Text != "" || (v.Selected != 0 && s.Tab == 0):
		v.Selected = 0
		v.Say("")
	case s.Tab == 0 && s.targetApplies():
		SetTarget(s, "")
	default:
		s.Tab = 0
	}
}

// Leave quits without asking.
func Leave(s *Session) { s.Jobs.Send(tea.Quit) }
