package session

import (
	"slices"

	"github.com/credible/credible/internal/recipe"
)

// State is everything that undo restores.
type State struct {
	Recipe      recipe.Recipe
	Curves      bool // whether posterior curves are drawn
	Simulated   bool // whether readings are simulated at the probe
	baseline    *Fit
	pinnedProbe float64       // where the probe was when the baseline was pinned
	shelved     recipe.Series // to return to from the plain model
	edition     int           // which reading of the source; 0 until it is reloaded
}

// history is an immutable list of states with a place in it.
type history struct {
	past, future []State
	present      State
}

// maxUndo bounds the memory that a held key can take.
const maxUndo = 1000

func (h history) then(next State) history {
	kept := h.past[max(0, len(h.past)-maxUndo+1):]
	return history{past: append(slices.Clip(kept), h.present), present: next}
}

// amend replaces the present without a step of undo.
func (h history) amend(next State) history {
	h.present = next
	return h
}

// states returns the past and then the present.
func (h history) states() []State { return append(slices.Clip(h.past), h.present) }

func (h history) undo() (history, bool) {
	last := len(h.past) - 1
	if last < 0 {
		return h, false
	}
	return history{h.past[:last], append(slices.Clip(h.future), h.present), h.past[last]}, true
}

func (h history) redo() (history, bool) {
	mirrored, ok := history{h.future, h.past, h.present}.undo()
	return history{mirrored.future, mirrored.past, mirrored.present}, ok
}

// Undo goes back to the state before.
func Undo(s *Session) { travel(s, history.undo, "undo", "Undone. Now ") }

// Redo returns to the state that was undone.
func Redo(s *Session) { travel(s, history.redo, "redo", "Redone. Now ") }

func travel(s *Session, step func(history) (history, bool), verb, done string) {
	if h, ok := step(s.fitter.history); ok {
		s.moveTo(h, summarising(done))
	} else {
		s.View.Say("Nothing to " + verb + ".")
	}
}
