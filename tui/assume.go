package tui

import (
	"fmt"
	"math"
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
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for i := range rungs {
		if direction < 0 {
			i = len(rungs) - 1 - i
		}
		if rung := text.Round(rungs[i]*power, 2); float64(direction)*(rung-x) > 1e-9*x {
			return min(max(rung, lowestRung), highestRung)
		}
	}
	return x
}

// stepScale moves along the ladder for the first pair of keys, and by ten for the second.
func stepScale(x float64, which int) float64 {
	if which < 2 {
		return nextRung(x, direction(which))
	}
	return min(max(text.Round(x*math.Pow10(direction(which)), 12), lowestRung), highestRung)
}

func (m *model) stepPrior(which int) {
	prior := m.bench.present().Settings.Prior
	scale := prior.Scale()
	switch {
	case prior.Kind() == regression.FlatPrior && direction(which) > 0:
		m.say("Nothing is wider than a flat prior. Press ← for the auto prior.")
		return
	case prior.Kind() == regression.FlatPrior:
		prior = regression.Auto(regression.DefaultAutoScale)
	case prior.Kind() == regression.AutoPrior && which < 2:
		prior = prior.WithScale(m.fit.visibleRung(scale, direction(which)))
	case m.bench.present().Settings.Tune:
		prior = prior.WithScale(stepScale(m.fit.Result.Model.Prior.Scale(), which))
	default:
		prior = prior.WithScale(stepScale(scale, which))
	}
	m.change(change.ofPrior, func(s *state) { s.Settings.Prior, s.Settings.Tune = prior, false })
}

// visibleRung returns the next scale of the auto prior at which the fit looks
// different, or the default if that comes first. If none does, it is the next rung.
func (f *fit) visibleRung(scale float64, direction int) float64 {
	const visible, farthest = 0.07, 63
	first := nextRung(scale, direction)
	if f.Result.Fitted() < f.Data.Count || f.Data.Solver.Rank() < len(f.Data.Weights) || (len(f.Result.Settings.Own) > 0 && len(f.Data.Weights) > 20) {
		return first // the prior alone decides something, so every rung shows
	}
	share := func(scale float64) float64 {
		if p, err := f.Result.Refit(scale); err == nil {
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

// noiseEstimate returns σ as the present state has it, or as the fit learned it.
func (m *model) noiseEstimate() float64 {
	if noise := m.bench.present().Settings.Noise; noise.Kind() == regression.KnownNoise {
		return noise.Parameters()[0]
	}
	return min(max(m.fit.Result.NoiseEstimate(), lowestRung), highestRung)
}

func (m *model) stepNoise(which int) {
	sigma := m.noiseEstimate()
	if which >= 2 && m.bench.present().Settings.Noise.Kind() != regression.KnownNoise {
		sigma = text.Round(sigma, 2)
	}
	m.change(change.ofNoise, func(s *state) { s.Settings.Noise = regression.Known(stepScale(sigma, which)) })
}

func (m *model) toggleNoise(int) {
	noise := regression.Known(text.Round(m.noiseEstimate(), 3))
	if m.bench.present().Settings.Noise.Kind() == regression.KnownNoise {
		if noise = m.first.Settings.Noise; noise.Kind() == regression.KnownNoise || m.first.Source != m.bench.present().Source {
			noise = regression.Learn()
		}
	}
	m.change(change.ofNoise, func(s *state) { s.Settings.Noise = noise })
}

func (m *model) tune(int) {
	if m.bench.present().Settings.Prior.Kind() != regression.ScalePrior {
		m.complain(fmt.Errorf("%w; press = to state one", analysis.ErrNotTunable))
		return
	}
	m.change(change.ofTuning, func(s *state) { s.Settings.Tune = !s.Settings.Tune })
}

func (m *model) typeSettings(int) {
	now := m.bench.present().Settings.For(m.fit.Data.Weights)
	parts := []string{"prior=" + recipe.SpellPrior(now.Prior), "noise=" + recipe.SpellNoise(now.Noise)}
	for _, own := range now.Own {
		parts = append(parts, own.String())
	}
	initial := strings.Join(parts, ", ")
	m.ask("Settings", initial, "prior=τ|auto|flat, noise=σ|learn, repeat=K, level=0.9, WEIGHT=normal(MEAN,SD)", func(typed string) error {
		settings := now
		if strings.Contains(typed, "prior") && strings.Contains(typed, "noise") {
			settings.Own = nil // the whole list was edited, so a prior that is gone was deleted
		}
		chosen := recipe.Recipe{Settings: settings}
		for _, a := range positional(typed, "prior", "noise") {
			if err := chosen.Assign(a); err != nil {
				return err
			}
		}
		settings = chosen.Settings
		if err := settings.CheckWeights(m.fit.Data.Weights); err != nil {
			return err
		}
		m.change(func(c change) string { return "Now " + c.after.summary() }, func(s *state) { s.Settings = settings })
		return nil
	})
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
