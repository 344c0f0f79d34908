package tui

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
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
func (s *stage) notes() []diagnose.Note {
	if s.checkedFit != nil && s.checkedFit.Result.Prepared == s.fit.Result.Prepared && s.checkedFit.Result.Fitted() == s.fit.Data.Count {
		return diagnose.AllNotes(s.fit.Result) // already examined, so this is quick
	}
	return diagnose.Notes(s.fit.Result)
}

// leftOut returns the latest check of the row behind a dot, if there is one.
func (s *stage) leftOut(dot int) (regression.LeftOut, bool) {
	if s.checkedFit == nil || s.checkedFit.Data != s.fit.Data || dot >= min(len(s.checks.LeftOut), len(s.fit.Result.Shown)) {
		return regression.LeftOut{}, false
	}
	return s.checks.LeftOut[dot], !math.IsNaN(s.checks.LeftOut[dot].LogDensity)
}

// selectedDot returns the position of the marked row among the dots, or -1.
func (s *stage) selectedDot() int {
	return slices.IndexFunc(s.fit.Scene.Dots, func(d scene.Dot) bool { return d.Row.Line == s.selected })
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
	p, err := f.Result.PredictAt(f.Scene.Point(x))
	if err != nil {
		return noReading, false
	}
	at, _ := f.Result.At(p.Row) // it was just predicted
	return reading{p, at.Latent, at.Observation, f.Result.Scale(at.Latent), f.Result.Scale(at.Observation)}, true
}

// place spells a position on the axis: "x = 2".
func (f *fit) place(x float64) string { return f.Scene.Axis.Name + " = " + f.Scene.Axis.Format(x) }

// comparable reports whether another fit can share this one's axes.
func (f *fit) comparable(other *fit) bool {
	return other != nil && f.state.Source == other.state.Source && f.Data.Design.Response() == other.Data.Design.Response() &&
		f.Scene.Axis.Name == other.Scene.Axis.Name && f.Scene.Axis.Kind == other.Scene.Axis.Kind && slices.Equal(f.Scene.Axis.Levels, other.Scene.Axis.Levels)
}
