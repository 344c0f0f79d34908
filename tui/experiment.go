package tui

import (
	"errors"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/regression"
)

func (m *model) toggleRepeat(int) {
	m.change(change.ofRepeat, func(s *state) {
		if s.Settings.Repeat > 1 {
			s.Settings.Repeat = 1
		} else {
			s.Settings.Repeat = max(2, m.first.Settings.Repeat)
		}
	})
}

func (m *model) togglePriorOnly(int) {
	m.change(change.ofPriorOnly, func(s *state) { s.Settings.PriorOnly, s.Settings.Hidden = !s.Settings.PriorOnly, 0 })
}

// replay shows one row fewer or more. Past the last row it starts again from the prior.
func (m *model) replay(which int) {
	settings, rows := m.bench.present().Settings, len(m.fit.Data.Rows)
	if settings.PriorOnly {
		settings.PriorOnly, settings.Hidden = false, rows
	}
	if settings.Hidden -= direction(which); settings.Hidden < 0 {
		settings.Hidden = m.fit.mostHidden()
	}
	// Finding the start takes several fits, so it is looked for only where it is likely to be.
	if rows-settings.Hidden <= 2*len(m.fit.Data.Weights) && settings.Hidden > m.fit.mostHidden() {
		m.say("This is where the replay starts. Press . to add a row.")
		return
	}
	m.change(change.ofReplay, func(s *state) { s.Settings = settings })
}

// mostHidden returns how many rows a replay can hide. A flat prior needs enough
// for a proper posterior, and more rows never make one improper.
func (f *fit) mostHidden() int {
	if f.Result.Settings.Prior.Kind() != regression.FlatPrior {
		return len(f.Data.Rows)
	}
	settings, proper, improper := f.Result.Settings, 0, len(f.Data.Rows)+1
	for improper-proper > 1 {
		settings.Hidden = (proper + improper) / 2
		if _, err := f.Result.Prepared.Fit(settings); errors.Is(err, regression.ErrImproper) {
			improper = settings.Hidden
		} else {
			proper = settings.Hidden
		}
	}
	return proper
}

func (m *model) toggleCurves(int) {
	m.current = 0
	m.change(change.ofCurves, func(s *state) { s.curves = !s.curves })
}

func (m *model) toggleSimulation(int) {
	m.current = 0
	m.change(change.ofSimulation, func(s *state) { s.simulated = !s.simulated })
}

func (m *model) toggleBaseline(int) {
	pinned := *m.fit
	pinned.history, pinned.state.baseline = history{}, nil // lets older fits be freed
	m.change(change.ofBaseline, func(s *state) {
		if m.fit.comparable(s.baseline) {
			s.baseline = nil
		} else {
			s.baseline = &pinned
		}
	})
}

func (m *model) reset(int) {
	m.selected = 0
	m.change(func(c change) string {
		c.camera.reset(c.after)
		return "Reset to " + c.after.summary() + " Press u to undo."
	}, func(s *state) {
		spec := s.Spec
		if *s = m.opening(s.Source); s.Spec.Formula == "" { // keep a formula that had to be picked
			if _, err := dataset.Bind(m.fit.Data.Table(), s.Spec); err != nil {
				s.Spec.Formula = spec.Formula
			}
		}
	})
}
