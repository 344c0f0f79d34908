package session

import (
	"errors"
	"sort"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

// ToggleRepeat switches between counting each row once and several times.
func ToggleRepeat(s *Session) {
	if s.View.Fit.AsSeries() {
		s.View.Say("Repeating the rows of a series would pass its drift off as new evidence. Press i for the plain model first.")
		return
	}
	repeat := max(2, s.first.Recipe.Settings.Repeat)
	if s.Present().Recipe.Settings.Repeat > 1 {
		repeat = 1
	}
	s.assume(change.ofRepeat, func(next *recipe.Settings) { next.Repeat = repeat })
}

// TogglePriorOnly switches between ignoring the rows and fitting them all.
func TogglePriorOnly(s *Session) {
	s.change(change.ofPriorOnly, func(next *State) {
		next.Recipe.Settings.PriorOnly = !next.Recipe.Settings.PriorOnly
		next.Recipe.Settings.Hidden = 0
	})
}

// Replay shows one row fewer or more. Past the last row it starts again from the prior. That of a series is a backtest.
func Replay(s *Session, direction int) {
	if s.View.Fit.Timed {
		backtest(s, direction)
		return
	}
	settings, rows := s.Present().Recipe.Settings, len(s.View.Fit.Data.Rows)
	if settings.PriorOnly {
		settings.PriorOnly = false
		settings.Hidden = rows
	}
	settings.Hidden -= direction
	s.decide(func(v *ViewState) Intent {
		if settings.Hidden < 0 {
			settings.Hidden = mostHidden(v.Fit)
		}
		// Finding the start takes several fits, so it is looked for only where it is likely to be.
		if rows-settings.Hidden <= 2*len(v.Fit.Data.Weights) && settings.Hidden > mostHidden(v.Fit) {
			v.Say("This is where the replay starts. Press . to add a row.")
			return nil
		}
		return func(s *Session) { s.change(change.ofReplay, func(next *State) { next.Recipe.Settings = settings }) }
	})
}

// mostHidden returns how many rows a replay can hide. A flat prior needs enough
// for a proper posterior, and more rows never make one improper.
func mostHidden(f *Fit) int {
	if f.Settings.Prior.Kind() != regression.FlatPrior {
		return len(f.Data.Rows)
	}
	return sort.Search(len(f.Data.Rows), func(hidden int) bool {
		settings := f.Settings
		settings.Hidden = hidden + 1
		_, err := f.result.Prepared.Fit(settings)
		return errors.Is(err, regression.ErrImproper)
	})
}

// ToggleCurves shows or hides curves drawn from the posterior.
func ToggleCurves(s *Session) {
	s.Tab = 0
	s.change(change.ofCurves, func(next *State) { next.Curves = !next.Curves })
}

// ToggleSimulation shows or hides simulated readings at the probe.
func ToggleSimulation(s *Session) {
	s.Tab = 0
	s.change(change.ofSimulation, func(next *State) { next.Simulated = !next.Simulated })
}

// ToggleBaseline pins the fit on screen, or removes the one that is pinned.
func ToggleBaseline(s *Session) {
	pinned := *s.View.Fit
	pinned.history, pinned.State.baseline = history{}, nil // lets older fits be freed
	s.change(change.ofBaseline, func(next *State) {
		if pinned.Comparable(next.baseline) {
			next.baseline = nil
		} else {
			next.baseline = &pinned
			next.pinnedProbe = s.View.Camera.Probe
		}
	})
}

// Reset returns to the state in which the source opened, keeping a formula that had to be picked.
func Reset(s *Session) {
	now := s.Present().Recipe
	opening := openingState(s, now.Source)
	if spec := &opening.Recipe.Spec; spec.Formula == "" && s.View.Fit.Data.Groups == nil {
		if _, err := dataset.Bind(s.View.Fit.Data.Table(), *spec); err != nil {
			spec.Formula = now.Spec.Formula
		}
	}
	restart(s, opening, func(c change) string { return "Reset to " + c.after.summary() + " Press u to undo." })
}
