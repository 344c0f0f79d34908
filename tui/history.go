package tui

import (
	"slices"

	"github.com/credible/credible/internal/recipe"
)

// state is everything that undo restores.
type state struct {
	recipe.Recipe
	curves    bool // whether posterior curves are drawn
	simulated bool // whether readings are simulated at the probe
	baseline  *fit
}

// history is an immutable list of states with a place in it.
type history struct {
	past, future []state
	present      state
}

// maxUndo bounds the memory that a held key can take.
const maxUndo = 1000

func (h history) then(next state) history {
	kept := h.past[max(0, len(h.past)-maxUndo+1):]
	return history{past: append(slices.Clip(kept), h.present), present: next}
}

// amend replaces the present without a step of undo.
func (h history) amend(next state) history {
	h.present = next
	return h
}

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
