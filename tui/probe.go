package tui

import (
	"context"
	"fmt"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

func (m *model) moveProbe(which int) {
	step := m.camera.step(m.fit)
	m.aim(plotdata.Snap(m.camera.probe+float64(direction(which)*(1+4*(which/2)))*step, step))
}

func (m *model) aim(x float64) {
	m.solving.stop() // its answer would take the probe away again
	m.camera.aim(m.fit, x)
	m.say(m.fit.describeProbe(m.camera.probe))
}

func (m *model) goTo(int) {
	f := m.fit
	m.ask("Go to "+f.Scene.Axis.Name, "", "a value such as "+f.Scene.Axis.Format(m.camera.probe), func(typed string) error {
		x, err := f.Scene.Axis.Parse(typed)
		if err == nil && !f.Scene.Drawable(plotdata.Span(x, f.Scene.Axis.Min, f.Scene.Axis.Max).Pad(1)) {
			err = fmt.Errorf("%s is too far from the data to draw", typed)
		}
		if err == nil {
			m.jumpTo(x)
		}
		return err
	})
}

// jumpTo aims at x, widening the view so that the data stay in it.
func (m *model) jumpTo(x float64) {
	if wide := m.fit.Scene.Frame().X.Include(x).Pad(0.08); !m.camera.X.Contains(x) && m.fit.Scene.Drawable(wide) {
		m.camera.Frame = m.fit.Scene.FrameFor(wide)
	}
	m.aim(x)
}

func (m *model) solve(int) {
	f := m.fit
	if err := inverse.CanSolveFor(f.Data, f.Scene.Slice.Axis); err != nil {
		m.complain(err)
		return
	}
	m.ask("Solve for "+f.Data.Design.Response(), "", "where along "+f.Scene.Axis.Name+" does the curve reach this value?", func(typed string) error {
		row := analysis.Query(f.Scene.Slice.Held)
		var err error
		if row.Y, err = recipe.ParseResponse(typed); err != nil {
			return err
		}
		m.say("Solving…")
		start(m.jobs, &m.solving, glance, func(context.Context) (inverse.Solution, error) {
			solver, err := inverse.New(f.Result, f.Scene.Slice.Axis, 1)
			if err != nil {
				return inverse.Solution{}, err
			}
			return solver.Solve(row)
		}, func(solution inverse.Solution, err error) {
			if err != nil {
				m.complain(err)
				return
			}
			m.showSolution(f, solution)
		})
		return nil
	})
}

// showSolution moves the probe to the crossing nearest the data, and describes it.
func (m *model) showSolution(f *fit, solution inverse.Solution) {
	target := f.Data.Design.Response() + " = " + text.Digits(solution.Y, 15)
	branches := solution.InOrder()
	nearest := inverse.Nearest(branches, f.Scene.Extent().At(0.5))
	crossing, latent, observation := nearest.Describe(f.Scene.Axis)
	if len(solution.Crossings) == 0 {
		m.say(fmt.Sprintf("The mean never reaches %s%s.", target, bandsHolding(f, solution)))
		return
	}
	m.jumpTo(nearest.At)
	words := fmt.Sprintf("%s at %s = %s. Latent %s; observation %s.", target, f.Scene.Axis.Name, crossing, latent, observation)
	if others := len(solution.Crossings) - 1; others > 0 {
		words += fmt.Sprintf(" Also %s.", text.Count(others, "other crossing"))
	} else if len(branches) > 1 {
		words += " The band also holds it " + describeRanges(f, solution.Observation, nearest.Observation) + "."
	}
	m.say(words)
}

func bandsHolding(f *fit, solution inverse.Solution) string {
	switch {
	case len(solution.Latent) > 0:
		return ", but the latent band holds it " + describeRanges(f, solution.Latent, inverse.Range{})
	case len(solution.Observation) > 0:
		return ", but the observation band holds it " + describeRanges(f, solution.Observation, inverse.Range{})
	default:
		return ", and neither band does"
	}
}

func describeRanges(f *fit, ranges []inverse.Range, except inverse.Range) string {
	var spelled []string
	for _, r := range ranges {
		if r != except {
			_, words, _ := inverse.Crossing{Latent: r, Observation: r}.Describe(f.Scene.Axis)
			spelled = append(spelled, words)
		}
	}
	if len(spelled) == 0 {
		return "elsewhere"
	}
	return "for " + f.Scene.Axis.Name + " " + text.List(spelled, 2)
}

func (m *model) zoom(which int) {
	factor := []float64{1 / 1.5, 1.5}[which]
	if weights, ok := m.views[m.current].(*weightsView); ok {
		weights.zoom(factor)
		return
	}
	m.camera.zoom(m.fit, m.camera.probe, factor)
	m.say(fmt.Sprintf("Showing %s from %s. Press 0 to refit the axes.", m.fit.Scene.Axis.Name, m.fit.describeRange(m.camera.X)))
}

func (m *model) refit(int) {
	m.camera.refit(m.fit)
	m.say("Axes refitted. They hold still while the prior and noise change, so that you see the bands move.")
}

func (m *model) nextAxis(int) {
	f := m.fit
	if len(f.Data.Inputs) < 2 {
		m.say("The model has no other input to put on the axis. Press f or c to add one.")
		return
	}
	axis := f.Scene.Slice.Axis
	if wanted, err := f.Data.FindInput(m.bench.present().Axis); err == nil {
		axis = wanted
	}
	next := f.Data.Inputs[0]
	for i, v := range f.Data.Inputs[1:] {
		if f.Data.Inputs[i] == axis {
			next = v
		}
	}
	m.change(change.ofSlice, func(s *state) { s.Axis = f.Data.Variables[next].Name })
}

func (m *model) holdInputs(int) {
	f := m.fit
	others := f.Data.Others(f.Scene.Slice)
	if len(others) == 0 {
		m.say("The model has no other inputs to hold. Press f or c to add one.")
		return
	}
	m.ask("Hold", f.Data.Assignments(f.Scene.Slice.Held, others), "the values of the inputs that are not on the axis", func(typed string) error {
		held, _, err := f.Data.ParsePoint(typed, dataset.Slice{Axis: others[0], Held: f.Scene.Slice.Held})
		if err == nil {
			m.change(change.ofSlice, func(s *state) { s.Held = f.Data.Assignments(held, others) })
		}
		return err
	})
}
