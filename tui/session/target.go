package session

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

// target is a value of the response that is solved for in every fit, until it is removed.
type target struct {
	typed            string
	source, response string // that it is a value of; "" until there is a fit
	unannounced      bool   // whether its next answer should take the probe and the message
}

// Answer is where a fit reaches the target.
type Answer struct {
	Name     string // of the target: "used = 100"
	Solution inverse.Solution
	Lead     inverse.Crossing // the one that matters most, which is the next if the input is a time
	Words    inverse.Line     // the lead, spelled

	fit *Fit
}

// suits reports whether there is an answer that may stand in for a fit's own while that is on its way.
func (a *Answer) suits(f *Fit) bool {
	return a != nil && f.Comparable(a.fit) && f.Data.Spec.Group == a.fit.Data.Spec.Group
}

// Solve asks for a response, and finds where the curve reaches it.
func Solve(s *Session) {
	f := s.View.Fit
	if err := inverse.CanSolveFor(f.Data, f.Slice.Axis); err != nil {
		s.complain(err)
		return
	}
	hint := "where along " + f.Axis.Name + " does the curve reach this value? It stays on the chart until Esc."
	s.Dialog = &Prompt{Title: "Solve for " + f.Response(), Hint: hint, Submit: func(typed string) error {
		_, err := f.targetRow(typed)
		if err == nil {
			s.View.Say("Solving…")
			SetTarget(s, typed)
		}
		return err
	}}
}

// SetTarget solves for a typed response in this fit and those that follow. An empty one removes the target.
func SetTarget(s *Session, typed string) {
	s.solving.stop()
	s.reaching.stop()
	s.target = target{typed: typed, unannounced: true}
	s.View.Answer = nil
	s.followTarget()
}

// targetApplies reports whether there is a target for the response on screen.
func (s *Session) targetApplies() bool {
	t, f := s.target, s.View.Fit
	return t.typed != "" && t.source == f.State.Recipe.Source && t.response == f.Response() &&
		inverse.CanSolveFor(f.Data, f.Slice.Axis) == nil
}

// followTarget solves the fit on screen. Earlier work is left to finish first, so that a held key still shows answers.
// Solving a series takes long, so that waits for the keys to pause.
func (s *Session) followTarget() {
	s.resting.stop()
	f := s.View.Fit
	if f == nil || s.target.typed == "" {
		return
	}
	first := s.target.source == ""
	if first {
		s.target.source, s.target.response = f.State.Recipe.Source, f.Response()
	}
	if !s.View.Answer.suits(f) {
		s.View.Answer = nil
	}
	if s.reaching.running() || (!first && !s.targetApplies()) {
		return
	}
	if f.Series == nil || first || s.Jobs.Patient {
		s.reach(f)
		return
	}
	start(s.Jobs, &s.resting, 0, func(w Worker) (bool, error) { return w.awaitPause(), nil }, func(bool, error) {
		if s.Deciding() || s.Fitting() { // keys are still being answered
			s.followTarget()
		} else {
			s.reach(f)
		}
	})
}

// yieldTarget stops the solving of a series, to free the cores for the next fit. The target is followed again when that ends.
func (s *Session) yieldTarget() {
	if f := s.View.Fit; f != nil && f.Series != nil {
		s.reaching.stop()
	}
}

func (s *Session) reach(f *Fit) {
	typed := s.target.typed
	start(s.Jobs, &s.reaching, glance/3, func(w Worker) (*Answer, error) { return f.answer(w.Context, typed) }, func(a *Answer, err error) {
		s.View.Answer = nil
		if a.suits(s.View.Fit) {
			s.View.Answer = a
		}
		switch {
		case err != nil && s.static:
			s.Failure = fmt.Errorf("--y: %w", err)
		case err != nil && s.View.Fit == f:
			s.target = target{}
			s.complain(err)
		case err == nil && s.target.unannounced && s.View.Fit.version == f.version:
			s.target.unannounced = false
			s.steer(a.announce)
		}
		if s.View.Fit != f {
			s.followTarget()
		}
	})
}

func (f *Fit) targetRow(typed string) (dataset.Row, error) {
	value, err := f.Data.ParseResponse(typed)
	if err != nil {
		return dataset.Row{}, err
	}
	return f.result.Target(f.Slice.Held, value)
}

// answer solves for a typed response. It computes, so only a task may call it.
func (f *Fit) answer(ctx context.Context, typed string) (*Answer, error) {
	row, err := f.targetRow(typed)
	if err != nil {
		return nil, err
	}
	solver, err := inverse.New(f.result, f.Slice.Axis, 1)
	if err != nil {
		return nil, err
	}
	solver.Context = parallel.Sparing(ctx)
	solution, err := solver.Solve(row)
	if err != nil {
		return nil, err
	}
	a := &Answer{Name: f.Response() + " = " + text.Digits(solution.Value, 12), Solution: solution, fit: f}
	a.Lead = leadingCrossing(f, solution)
	if solution.Timed {
		a.Words = solution.Lines(f.Axis)[0]
		return a, nil
	}
	a.Words.Crossing, a.Words.Latent, a.Words.Observation = a.Lead.Describe(f.Axis)
	if !a.Lead.Found() {
		a.Words.Crossing = solution.Absence(f.Axis)
	}
	if solution.Unsupported(a.Lead, f.Axis) {
		a.Words.Remark = "extrapolated"
	}
	if others := len(solution.Crossings) - 1; others > 0 {
		a.Words.Remark = text.Count(others, "other crossing")
	}
	return a, nil
}

// leadingCrossing returns the next crossing in time, or else the latest. Along any other input it is the most central.
func leadingCrossing(f *Fit, solution inverse.Solution) inverse.Crossing {
	all, count := solution.InOrder(), len(solution.Crossings)
	next, _ := slices.BinarySearch(solution.Crossings, solution.Last)
	switch timed := solution.Timed || f.OverTime || f.Axis.Unit > 0; {
	case solution.Arrival != nil:
		return inverse.Nearest(all, f.Axis, solution.Arrival.At)
	case solution.Timed && (next < count || count == 0):
		return solution.Next(solution.Last)
	case timed && count > 0:
		return inverse.Nearest(all, f.Axis, solution.Crossings[min(next, count-1)])
	default:
		return inverse.Nearest(all, f.Axis, f.scene.Extent().At(0.5))
	}
}

// announce moves the probe to the leading crossing, and describes it.
func (a *Answer) announce(v *ViewState) {
	if len(a.Solution.Crossings) > 0 {
		v.Camera.jump(v.Fit, a.Lead.At)
	}
	a.frame(v)
	v.Say(a.describe())
}

// frame widens the axes to show the target, its crossing and the ends of its ranges, unless those would dwarf the rest.
func (a *Answer) frame(v *ViewState) {
	f, c := v.Fit, &v.Camera
	x := c.Frame.X
	if !math.IsNaN(a.Lead.At) {
		x = x.Include(a.Lead.At)
	}
	near := x.Pad(0.5)
	for _, end := range []float64{a.Lead.Latent.From, a.Lead.Latent.To, a.Lead.Observation.From, a.Lead.Observation.To} {
		if near.Contains(end) {
			x = x.Include(end)
		}
	}
	for _, end := range []float64{x.Min, x.Max} {
		if !c.Frame.X.Contains(end) {
			c.show(f, plotdata.Point{X: end, Y: a.Solution.Value})
		}
	}
	if y := c.Frame.Y; !y.Pad(-0.03).Contains(a.Solution.Value) && (len(a.Solution.Crossings) > 0 || y.Pad(2).Contains(a.Solution.Value)) {
		c.Frame.Y = y.Include(a.Solution.Value).Pad(0.06)
	}
}

func (a *Answer) describe() string {
	f, solution, line := a.fit, a.Solution, a.Words
	if len(solution.Crossings) == 0 {
		return a.describeAbsence() + "."
	}
	if solution.Timed && line.Remark != "" {
		line.Crossing += " (" + line.Remark + ")"
	}
	words := fmt.Sprintf("%s at %s = %s. Latent %s; observation %s.", a.Name, f.Axis.Name, line.Crossing, line.Latent, line.Observation)
	switch {
	case solution.Timed:
	case len(solution.Crossings) > 1:
		words += " Also " + line.Remark + "."
	case len(solution.InOrder()) > 1:
		words += " The band also holds it " + describeRanges(f, solution.Observation, a.Lead.Observation) + "."
	}
	return words
}

func (a *Answer) describeAbsence() string {
	f, solution := a.fit, a.Solution
	words := "The " + f.CentreName + " never reaches " + a.Name
	switch {
	case solution.Timed && solution.Recurs():
		words = a.Name + " is " + a.Words.Crossing
	case solution.Timed:
		words = "The " + f.CentreName + " stays " + solution.Side() + " " + a.Name
	case len(solution.Unsearched) > 0:
		words = "A crossing of " + a.Name + " is " + solution.Absence(f.Axis)
	}
	past := func(r inverse.Range) bool { return solution.Timed && r.To < solution.Last }
	solution.Latent = slices.DeleteFunc(slices.Clone(solution.Latent), past)
	solution.Observation = slices.DeleteFunc(slices.Clone(solution.Observation), past)
	return words + bandsHolding(f, solution)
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
