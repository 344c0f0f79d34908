package session

import (
	"fmt"
	"slices"

	"github.com/credible/credible/internal/dataset"
)

// MoveProbe moves the probe by some steps.
func MoveProbe(s *Session, steps int) { Aim(s, s.View.Camera.stepped(s.View.Fit, steps)) }

// Aim puts the probe at x.
func Aim(s *Session, x float64) { probe(s, (*Camera).aim, x) }

func probe(s *Session, move func(*Camera, *Fit, float64), x float64) {
	s.solving.stop() // its answer would take the probe away again
	s.target.unannounced = false
	s.steer(func(v *ViewState) {
		move(&v.Camera, v.Fit, x)
		v.Say(describeProbe(v.Fit, v.Camera.Probe))
	})
}

// GoTo asks where to put the probe.
func GoTo(s *Session) {
	f := s.View.Fit
	hint := "a value such as " + f.Axis.Format(s.View.Camera.Probe)
	s.Dialog = &Prompt{Title: "Go to " + f.Axis.Name, Hint: hint, Submit: func(typed string) error {
		x, err := f.Axis.Parse(typed)
		if err != nil {
			return err
		}
		if f.scene.Logs.X && x <= 0 {
			return fmt.Errorf("a log axis has no place for %s; press Esc, then o to change the axes", typed)
		}
		if !f.scene.Drawable(f.scene.Covered().Include(x).Pad(1).Range) {
			return fmt.Errorf("%s is too far from the data to draw", typed)
		}
		probe(s, (*Camera).jump, x)
		return nil
	}}
}

// Zoom scales the horizontal axis about the probe.
func Zoom(s *Session, factor float64) {
	s.steer(func(v *ViewState) {
		v.Camera.zoom(v.Fit, v.Camera.Probe, factor)
		axis, x := v.Fit.Axis, v.Camera.Frame.X
		from, to := axis.Within(x.Min, x.WidthAt(x.Min)/4), axis.Within(x.Max, x.WidthAt(x.Max)/4)
		v.Say(fmt.Sprintf("Showing %s from %s to %s. Press 0 to refit the axes.", axis.Name, from, to))
	})
}

// ZoomAt scales the horizontal axis about any place on it.
func ZoomAt(s *Session, pivot, factor float64) {
	s.steer(func(v *ViewState) { v.Camera.zoom(v.Fit, pivot, factor) })
}

// RefitAxes fits the axes to the data and the bands.
func RefitAxes(s *Session) {
	s.steer(func(v *ViewState) {
		v.Camera.refit(v.Fit)
		if v.Answer != nil {
			v.Answer.frame(v)
		}
		v.Say("Axes refitted. They hold still while the prior and noise change, so that you see the bands move.")
	})
}

// NextAxis puts the next input on the horizontal axis.
func NextAxis(s *Session) {
	data, axis := s.View.Fit.Data, s.View.Fit.Slice.Axis
	if len(data.Inputs) < 2 {
		s.View.Say("The model has no other input to put on the axis. Press f or c to add one.")
		return
	}
	if wanted, err := data.FindInput(s.Present().Recipe.Axis); err == nil {
		axis = wanted
	}
	axis = data.Inputs[(slices.Index(data.Inputs, axis)+1)%len(data.Inputs)]
	s.change(change.ofSlice, func(next *State) { next.Recipe.Axis = data.Variables[axis].Name })
}

// HoldInputs asks for the values of the inputs that are not on the axis.
func HoldInputs(s *Session) {
	f := s.View.Fit
	others := f.Data.Others(f.Slice)
	if len(others) == 0 {
		s.View.Say("The model has no other inputs to hold. Press f or c to add one.")
		return
	}
	const hint = "the values of the inputs that are not on the axis"
	s.Dialog = &Prompt{Title: "Hold", Initial: f.Data.Assignments(f.Slice.Held, others), Hint: hint, Submit: func(typed string) error {
		held, _, err := f.Data.ParsePoint(typed, dataset.Slice{Axis: others[0], Held: f.Slice.Held})
		if err == nil {
			s.change(change.ofSlice, func(next *State) { next.Recipe.Held = f.Data.Assignments(held, others) })
		}
		return err
	}}
}
