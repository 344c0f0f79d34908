package session

import (
	"fmt"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/text"
)

// MoveProbe moves the probe by some steps.
func MoveProbe(s *Session, steps int) { Aim(s, s.View.Camera.stepped(s.View.Fit, steps)) }

// Aim puts the probe at x.
func Aim(s *Session, x float64) { probe(s, (*Camera).aim, x) }

func probe(s *Session, move func(*Camera, *Fit, float64), x float64) {
	s.solving.stop() // its answer would take the probe away again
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

// Solve asks for a response, and finds where the curve reaches it.
func Solve(s *Session) {
	f := s.View.Fit
	if err := inverse.CanSolveFor(f.Data, f.Slice.Axis); err != nil {
		s.complain(err)
		return
	}
	hint := "where along " + f.Axis.Name + " does the curve reach this value?"
	s.Dialog = &Prompt{Title: "Solve for " + f.Response(), Hint: hint, Submit: func(typed string) error {
		value, err := f.Data.ParseResponse(typed)
		if err != nil {
			return err
		}
		row, err := f.result.Target(f.Slice.Held, value)
		if err != nil {
			return err
		}
		s.View.Say("Solving…")
		start(s.Jobs, &s.solving, glance, func(Worker) (inverse.Solution, error) {
			solver, err := inverse.New(f.result, f.Slice.Axis, 1)
			if err != nil {
				return inverse.Solution{}, err
			}
			return solver.Solve(row)
		}, func(solution inverse.Solution, err error) {
			if err != nil {
				s.complain(err)
				return
			}
			s.steer(func(v *ViewState) { showSolution(v, f, solution) })
		})
		return nil
	}}
}

// showSolution moves the probe to the crossing nearest the middle of the data, or after them, and describes it.
func showSolution(v *ViewState, f *Fit, solution inverse.Solution) {
	target := f.Response() + " = " + text.Digits(solution.Value, 15)
	if solution.Timed {
		showOutlook(v, f, solution, target)
		return
	}
	branches := solution.InOrder()
	nearest := inverse.Nearest(branches, f.Axis, f.scene.Extent().At(0.5))
	crossing, latent, observation := nearest.Describe(f.Axis)
	if len(solution.Crossings) == 0 {
		words := "The " + f.CentreName + " never reaches " + target
		if len(solution.Unsearched) > 0 {
			words = "A crossing of " + target + " is " + solution.Absence(f.Axis)
		}
		v.Say(words + bandsHolding(f, solution) + ".")
		return
	}
	v.Camera.jump(v.Fit, nearest.At)
	words := fmt.Sprintf("%s at %s = %s. Latent %s; observation %s.", target, f.Axis.Name, crossing, latent, observation)
	if others := len(solution.Crossings) - 1; others > 0 {
		words += fmt.Sprintf(" Also %s.", text.Count(others, "other crossing"))
	} else if len(branches) > 1 {
		words += " The band also holds it " + describeRanges(f, solution.Observation, nearest.Observation) + "."
	}
	v.Say(words)
}

// showOutlook moves the probe to the next crossing of a series, or else to its latest, and describes that.
func showOutlook(v *ViewState, f *Fit, solution inverse.Solution, target string) {
	if len(solution.Crossings) == 0 {
		words := "The " + f.CentreName + " stays " + solution.Side() + " " + target
		if solution.Recurs() {
			words = target + " is " + solution.Lines(f.Axis)[0].Crossing
		}
		solution.Latent = slices.DeleteFunc(solution.Latent, func(r inverse.Range) bool { return r.To < solution.Last })
		solution.Observation = slices.DeleteFunc(solution.Observation, func(r inverse.Range) bool { return r.To < solution.Last })
		v.Say(words + bandsHolding(f, solution) + ".")
		return
	}
	at, _ := slices.BinarySearch(solution.Crossings, solution.Last)
	v.Camera.jump(v.Fit, solution.Crossings[min(at, len(solution.Crossings)-1)])
	line := solution.Lines(f.Axis)[0]
	if line.Remark != "" {
		line.Crossing += " (" + line.Remark + ")"
	}
	v.Say(fmt.Sprintf("%s at %s = %s. Latent %s; observation %s.", target, f.Axis.Name, line.Crossing, line.Latent, line.Observation))
}

func bandsHolding(f *Fit, solution inverse.Solution) string {
	switch {
	case len(solution.Latent) > 0:
		return ", but the latent band holds it " + describeRanges(f, solution.Latent, inverse.Range{})
	case len(solution.Observation) > 0:
		return ", but the observation band holds it " + describeRanges(f, solution.Observation, inverse.Range{})
	case solution.Timed:
		return ", and neither band holds it ahead"
	case len(solution.Unsearched) > 0:
		return ", and neither band holds it there"
	default:
		return ", and neither band does"
	}
}

func describeRanges(f *Fit, ranges []inverse.Range, except inverse.Range) string {
	var spelled []string
	for _, r := range ranges {
		if r != except {
			_, words, _ := inverse.Crossing{Latent: r, Observation: r}.Describe(f.Axis)
			spelled = append(spelled, words)
		}
	}
	if len(spelled) == 0 {
		return "elsewhere"
	}
	return "for " + f.Axis.Name + " " + text.List(spelled, 2)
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
