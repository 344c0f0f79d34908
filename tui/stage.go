package tui

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/regression"
)

// stage is all that the views share.
type stage struct {
	fit      *fit // nil until the first one is ready
	camera   camera
	selected int // the line of the marked row, or 0

	checks     *analysis.Checks // the latest to finish
	checkedFit *fit             // what they are checks of
}

// stale reports whether the checks are of an earlier fit.
func (s *stage) stale() bool { return s.checkedFit == nil || s.checkedFit.Result != s.fit.Result }

// notes returns the fit's notes, keeping those on the residuals while they are rechecked.
func (s *stage) notes() []analysis.Note {
	if s.checkedFit != nil && s.checkedFit.Subject == s.fit.Subject && s.checkedFit.Fitted() == s.fit.Count {
		return s.fit.AllNotes() // already examined, so this is quick
	}
	return s.fit.Notes()
}

// leftOut returns the latest check of the row behind a dot, if there is one.
func (s *stage) leftOut(dot int) (regression.LeftOut, bool) {
	if s.checkedFit == nil || s.checkedFit.Data != s.fit.Data || dot >= min(len(s.checks.LeftOut), len(s.fit.Shown)) {
		return regression.LeftOut{}, false
	}
	return s.checks.LeftOut[dot], !math.IsNaN(s.checks.LeftOut[dot].LogDensity)
}

// selectedDot returns the position of the marked row among the dots, or -1.
func (s *stage) selectedDot() int {
	return slices.IndexFunc(s.fit.Dots, func(d scene.Dot) bool { return d.Row.Line == s.selected })
}

// reading is the prediction at a probe, with widths that always exist.
type reading struct {
	analysis.Prediction
	latent, observation     regression.Distribution
	latentSD, observationSD float64
}

// noReading has NaN for its centre and widths.
var noReading = reading{Prediction: analysis.Prediction{Centre: math.NaN()}, latentSD: math.NaN(), observationSD: math.NaN()}

// readAt returns a fit's prediction at x, or noReading and false where it has none.
func (f *fit) readAt(x float64) (reading, bool) {
	p, err := f.PredictAt(f.Point(x))
	if err != nil {
		return noReading, false
	}
	latent, _ := f.Posterior.Latent(p.Design) // it was just predicted
	observation := latent.WithNoise(f.Posterior.TypicalError())
	return reading{p, latent, observation, f.Scale(latent), f.Scale(observation)}, true
}

// place spells a position on the axis: "x = 2".
func (f *fit) place(x float64) string { return f.Axis.Name + " = " + f.Axis.Format(x) }

// comparable reports whether another fit can share this one's axes.
func (f *fit) comparable(other *fit) bool {
	return other != nil && f.state.Source == other.state.Source && f.Design.Response() == other.Design.Response() &&
		f.Axis.Name == other.Axis.Name && f.Axis.Kind == other.Axis.Kind && slices.Equal(f.Axis.Levels, other.Axis.Levels)
}
