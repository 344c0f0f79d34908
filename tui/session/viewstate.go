package session

import (
	"slices"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/scene"
)

// ViewState is all that the views share.
type ViewState struct {
	Fit      *Fit    // nil until the first is ready
	Checks   *Checks // the latest to finish, or nil
	Answer   *Answer // the latest for the target, or nil
	Camera   Camera
	Selected int // the line of the marked row, or 0
	Message  Message
	Tour     Tour
}

// Message is what the last intent did, or why it could not.
type Message struct {
	Text    string
	Warning bool
	lasting bool // whether it stays when more rows arrive
}

// Say replaces the message.
func (v *ViewState) Say(words string) { v.Message = Message{Text: words} }

// merge takes what a decision changed in its copy. A message or a mark that was set meanwhile is otherwise kept.
func (v *ViewState) merge(before, after ViewState) {
	v.Fit, v.Camera, v.Tour = after.Fit, after.Camera, after.Tour
	if after.Message != before.Message {
		v.Message = after.Message
	}
	if after.Selected != before.Selected {
		v.Selected = after.Selected
	}
}

// Stale reports whether the checks are of another fit.
func (v *ViewState) Stale() bool { return v.Checks == nil || v.Checks.Fit.result != v.Fit.result }

// Notes returns the notes on the fit, most serious first.
func (v *ViewState) Notes() []diagnose.Note { return v.Report().Notes }

// Report returns what the checks say of the fit so far.
func (v *ViewState) Report() diagnose.Report {
	if v.Stale() {
		return v.Fit.report
	}
	return v.Checks.report
}

// Surprise returns the latest check of the row behind a dot. Its numbers are NaN if there is none.
func (v *ViewState) Surprise(dot int) Surprise {
	if v.Checks == nil || v.Checks.Fit.Data != v.Fit.Data || dot >= len(v.Checks.surprises) || v.Fit.Dots[dot].Hidden {
		return noSurprise
	}
	return v.Checks.surprises[dot]
}

// SelectedDot returns the position of the marked row among the dots, or -1.
func (v *ViewState) SelectedDot() int {
	if v.Selected == 0 {
		return -1
	}
	return slices.IndexFunc(v.Fit.Dots, func(d scene.Dot) bool { return d.Row.Line == v.Selected })
}
