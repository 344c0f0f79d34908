package session

import (
	"fmt"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// The ends of the ladder, well inside what the engine accepts.
const (
	lowestRung  = 1e-90
	highestRung = 1e90
)

// nextRung returns the neighbour of x on the ladder 1, 1.5, 2, 3, 5, 7, 10, …
func nextRung(x float64, direction int) float64 {
	rungs := []float64{0.7, 1, 1.5, 2, 3, 5, 7, 10, 15}
	if direction < 0 {
		slices.Reverse(rungs)
	}
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, rung := range rungs {
		if next := text.Round(rung*power, 2); float64(direction)*(next-x) > 1e-9*x {
			return min(max(next, lowestRung), highestRung)
		}
	}
	return x
}

// stepScale moves one rung for a step of ±1, and by a factor of ten for a step of ±10.
func stepScale(x float64, step int) float64 {
	if step/10 == 0 {
		return nextRung(x, step)
	}
	return min(max(text.Round(x*math.Pow10(step/10), 12), lowestRung), highestRung)
}

// assume changes the settings, but never whether the rows are fitted as a series.
func (s *Session) assume(words narrator, edit func(*recipe.Settings)) {
	s.change(words, func(next *State) {
		settings := next.Recipe.Settings
		edit(&settings)
		next.Recipe.Settings = s.View.Fit.result.Prepared.Pin(next.Recipe.Settings, settings)
	})
}

// StepPrior changes the prior scale by a step of ±1 or ±10.
func StepPrior(s *Session, step int) {
	settings := s.Present().Recipe.Settings
	set := func(prior regression.Prior) {
		s.assume(change.ofPrior, func(next *recipe.Settings) { next.Prior, next.Tune = prior, false })
	}
	switch prior := settings.Prior; {
	case prior.Kind() == regression.FlatPrior && step > 0:
		s.View.Say("Nothing is wider than a flat prior. Press ← for the auto prior.")
	case prior.Kind() == regression.FlatPrior:
		set(regression.Auto(regression.DefaultAutoScale))
	case prior.Kind() == regression.AutoPrior && step/10 == 0:
		s.fitter.putOffChecks()
		s.decide(func(v *ViewState) Intent {
			rung := visibleRung(v.Fit, prior.Scale(), step)
			return func(*Session) { set(prior.WithScale(rung)) }
		})
	case settings.Tune:
		set(prior.WithScale(stepScale(s.View.Fit.Prior.Scale(), step)))
	default:
		set(prior.WithScale(stepScale(prior.Scale(), step)))
	}
}

// visibleRung returns the next scale of the auto prior at which the fit looks
// different, or the default if that comes first. If none does, it is the next rung.
func visibleRung(f *Fit, scale float64, direction int) float64 {
	const visible, farthest = 0.07, 63
	first, weights := nextRung(scale, direction), len(f.Data.Weights)
	if f.Fitted < f.Data.Count || f.Data.Solver.Rank() < weights || (len(f.Settings.Own) > 0 && weights > 20) {
		return first // the prior alone decides something, so every rung shows
	}
	share := func(scale float64) float64 {
		if p, err := f.result.Refit(scale); err == nil {
			return p.PriorShare()
		}
		return math.NaN()
	}
	now := share(scale)
	if (direction < 0 && now > 1-visible) || (direction > 0 && now < visible && scale >= regression.DefaultAutoScale) {
		return first // nothing further on looks different
	}
	rungs := []float64{first}
	for len(rungs) < farthest && rungs[len(rungs)-1] != regression.DefaultAutoScale {
		rungs = append(rungs, nextRung(rungs[len(rungs)-1], direction))
	}
	// The prior's share only grows as its scale falls, so the rung can be found by bisection.
	at := sort.Search(len(rungs), func(i int) bool {
		return rungs[i] == regression.DefaultAutoScale || math.Abs(share(rungs[i])-now) >= visible
	})
	return rungs[at%len(rungs)]
}

// presentNoise returns σ as the present state has it, or else as the fit learned it.
func presentNoise(s *Session) (sigma float64, known bool) {
	if noise := s.Present().Recipe.Settings.Noise; noise.Kind() == regression.KnownNoise {
		return noise.Parameters()[0], true
	}
	return min(max(s.View.Fit.Noise, lowestRung), highestRung), false
}

// StepNoise takes the noise as known, a step of ±1 or ±10 from where it is.
func StepNoise(s *Session, step int) {
	sigma, known := presentNoise(s)
	if step/10 != 0 && !known {
		sigma = text.Round(sigma, 2)
	}
	s.assume(change.ofNoise, func(next *recipe.Settings) { next.Noise = regression.Known(stepScale(sigma, step)) })
}

// ToggleNoise switches between known and learned noise.
func ToggleNoise(s *Session) {
	noise := s.first.Recipe.Settings.Noise
	if sigma, known := presentNoise(s); !known {
		noise = regression.Known(text.Round(sigma, 3))
	} else if noise.Kind() == regression.KnownNoise || s.first.Recipe.Source != s.Present().Recipe.Source {
		noise = regression.Learn()
	}
	s.assume(change.ofNoise, func(next *recipe.Settings) { next.Noise = noise })
}

// ToggleTuning switches the tuning of τ by the evidence.
func ToggleTuning(s *Session) {
	if s.View.Fit.AsSeries() {
		s.View.Say("The prior of a series cannot be tuned. Press i for the plain model first.")
		return
	}
	if s.Present().Recipe.Settings.Uneven == recipe.Learn || s.View.Fit.Uneven != nil {
		s.View.Say("The prior cannot be tuned under uneven noise. Press N for even noise first.")
		return
	}
	if s.Present().Recipe.Settings.Prior.Kind() != regression.ScalePrior {
		s.complain(fmt.Errorf("%w; press = to state one", analysis.ErrNotTunable))
		return
	}
	s.assume(change.ofTuning, func(next *recipe.Settings) { next.Tune = !next.Tune })
}

// TypeSettings asks for exact values.
func TypeSettings(s *Session) {
	weights := s.View.Fit.Data.Weights
	now := s.Present().Recipe.Settings.For(weights)
	parts := []string{"prior=" + recipe.SpellPrior(now.Prior), "noise=" + recipe.SpellNoise(now.Noise)}
	for _, own := range now.Own {
		parts = append(parts, own.String())
	}
	hint := "prior=τ|auto|flat, noise=σ|learn, repeat=K, level=0.9, WEIGHT=normal(MEAN,SD)"
	if s.View.Fit.AsSeries() {
		hint = "prior=τ|auto|flat, noise=σ|learn, level=0.9, drift=, steps=, seasons=auto|none|…"
	}
	s.Dialog = &Prompt{Title: "Settings", Initial: strings.Join(parts, ", "), Hint: hint, Submit: func(typed string) error {
		chosen := recipe.Recipe{Settings: now}
		if strings.Contains(typed, "prior") && strings.Contains(typed, "noise") {
			chosen.Settings.Own = nil // the whole list was edited, so a prior that is gone was deleted
		}
		for _, a := range positional(typed, "prior", "noise") {
			if err := chosen.Assign(a); err != nil {
				return err
			}
		}
		if err := chosen.Settings.CheckWeights(weights); err != nil {
			return err
		}
		s.assume(summarising("Now "), func(next *recipe.Settings) { *next = chosen.Settings })
		return nil
	}}
}

// positional reads assignments, or bare values for the given names in order.
func positional(typed string, names ...string) []dataset.Assignment {
	values := strings.Fields(strings.ReplaceAll(typed, ",", " "))
	if strings.ContainsAny(typed, "=(") || len(values) > len(names) {
		return dataset.SplitAssignments(typed)
	}
	all := make([]dataset.Assignment, len(values))
	for i, value := range values {
		all[i] = dataset.Assignment{Name: names[i], Value: value}
	}
	return all
}
