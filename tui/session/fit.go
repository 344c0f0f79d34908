package session

import (
	"math"
	"reflect"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// Fit is a state with its answer. It is immutable, and nothing that it exports computes.
type Fit struct {
	State    State
	Data     *dataset.Data
	Settings recipe.Settings
	Layout   Layout
	Axis     dataset.Variable
	Slice    dataset.Slice
	Dots     []scene.Dot

	Series          *analysis.Series // nil unless the rows are fitted as a time series
	Timed, OverTime bool             // whether the data are one, however fitted, and whether its time is on the axis
	Backtest        scene.Backtest

	Prior                          regression.Prior // with τ tuned
	Fitted                         int              // the rows that the posterior rests on
	Rows                           string           // those rows in words
	SpreadName                     string           // what stands for a standard deviation
	CentreName                     string           // what the curve is
	Noise, LogEvidence, PriorShare float64
	RSquared                       float64 // NaN where it is withheld
	Uneven                         *Uneven // nil if the noise is even
	ContrastScale                  string  // what slopes and differences are of, unless that is what is charted
	NoiseKnown, TailsDominate      bool

	scene        *scene.Scene
	result       *analysis.Result
	report       diagnose.Report
	typicalError float64
	loaded       loaded
	outdated     bool // whether the file had changed by the time of the fit
	history      history
	version      int
}

// Layout is the part of a [scene.Scene] that needs no posterior.
type Layout interface {
	Extent() plotdata.Range
	Ticks(x plotdata.Range, most int) []plotdata.Tick
	Step(size float64) float64
	AxisLabel() string
	Groups() (name string, levels []string, held int)
	Caveats() []string
	Steps() []regression.Jump
}

// solve fills in the answer, reusing what it can of a previous fit. Notes on the residuals are included if the data have
// already been examined, so that they do not blink while the checks run again.
func (f *Fit) solve(previous *Fit, examined bool) error {
	prepared, settings := f.loaded.prepared, f.State.Recipe.Settings
	slice, err := prepared.Data.Slice(f.State.Recipe.Axis, f.State.Recipe.Held)
	if err != nil {
		return err
	}
	var r *analysis.Result
	var before *scene.Scene
	if previous != nil {
		r, before = previous.result, previous.scene
		settings = settings.For(prepared.Data.Weights) // a prior waits, unused, while the formula lacks its weight
	}
	if r == nil || r.Prepared != prepared || !reflect.DeepEqual(r.Settings, settings) {
		if r, err = prepared.Fit(settings); err != nil {
			return err
		}
	}
	f.result = r
	f.scene = scene.New(r, slice, before).WithLogs(f.State.Recipe.Log)
	f.Layout = f.scene
	f.Data, f.Settings, f.Prior = r.Data, r.Settings, r.Model.Prior
	f.Axis, f.Slice, f.Dots = f.scene.Axis, f.scene.Slice, f.scene.Dots
	f.Series, f.Backtest = r.Series, f.scene.Backtest
	f.Timed, f.OverTime = f.scene.Timed(), f.scene.OverTime()
	f.Fitted, f.Rows = r.Fitted(), r.DescribeRows()
	f.SpreadName, f.CentreName = f.scene.SpreadName(), f.scene.CentreName()
	f.typicalError = r.Data.Solver.TypicalError()
	f.Noise, f.NoiseKnown, f.TailsDominate = r.NoiseEstimate(), r.Posterior.Noise().Known(), r.TailsDominate()
	f.LogEvidence, f.PriorShare = r.Posterior.LogEvidence(), r.Posterior.PriorShare()
	f.RSquared = r.RSquared()
	f.Uneven = newUneven(r)
	if scale := r.Contrasted(); scale != f.Response() {
		f.ContrastScale = scale
	}
	if examined {
		f.report = diagnose.Review(r)
	} else {
		f.report = diagnose.Preview(r)
	}
	return nil
}

// recipe returns the recipe with its formula spelled out.
func (f *Fit) recipe() recipe.Recipe {
	r := f.State.Recipe
	r.Spec, r.Settings = f.Data.Spec, f.Settings
	return r
}

// Reading is the prediction at a probe, with widths that always exist.
type Reading struct {
	Prediction              analysis.Prediction
	Latent, Observation     analysis.Quantity
	LatentSD, ObservationSD float64
}

// noReading has NaN for its centre and widths.
var noReading = Reading{Prediction: analysis.Prediction{Centre: math.NaN()}, LatentSD: math.NaN(), ObservationSD: math.NaN()}

// readAt returns a fit's prediction at x, or noReading and false where it has none.
func (f *Fit) readAt(x float64) (Reading, bool) {
	p, err := f.result.PredictAt(f.scene.Point(x))
	if err != nil {
		return noReading, false
	}
	at, _ := f.result.At(p.Row) // it was just predicted
	return Reading{p, at.Latent, at.Observation, f.result.Width(at.Latent), f.result.Width(at.Observation)}, true
}

// Comparable reports whether another fit, which may be nil, can share this one's axes.
func (f *Fit) Comparable(other *Fit) bool {
	return other != nil && f.State.Recipe.Source == other.State.Recipe.Source && f.Response() == other.Response() &&
		f.Axis.Name == other.Axis.Name && f.Axis.Kind == other.Axis.Kind && slices.Equal(f.Axis.Levels, other.Axis.Levels)
}

// Baseline returns the pinned fit, or nil unless there is one that can share the axes.
func (f *Fit) Baseline() *Fit {
	if f.Comparable(f.State.baseline) {
		return f.State.baseline
	}
	return nil
}

// Response names what is predicted.
func (f *Fit) Response() string { return f.Data.Design.Reading() }

// Place spells a position on the axis: "x = 2".
func (f *Fit) Place(x float64) string { return f.Axis.Name + " = " + f.Axis.Format(x) }

// WidthName is the short name of what stands for a standard deviation.
func (f *Fit) WidthName() string {
	if f.TailsDominate {
		return "±68%"
	}
	return "sd"
}

// PredictionWidthName is WidthName for a prediction, which has no standard deviation under a transform either.
func (f *Fit) PredictionWidthName() string {
	if f.result.LacksSD() {
		return "±68%"
	}
	return "sd"
}

// Transform returns what takes readings to the scale of the fit, where the weights and σ are.
func (f *Fit) Transform() formula.Transform { return f.result.Transform() }

// PriorName spells the prior briefly.
func (f *Fit) PriorName() string {
	switch f.Prior.Kind() {
	case regression.ScalePrior:
		return "τ = " + text.Number(f.Prior.Scale())
	case regression.AutoPrior:
		return "auto(" + text.Number(f.Prior.Scale()) + ")"
	default:
		return "flat"
	}
}

// NoiseName spells the noise briefly.
func (f *Fit) NoiseName() string {
	name := "σ learned"
	if f.NoiseKnown {
		name = "σ = " + text.Number(f.Noise)
	}
	if f.Uneven != nil {
		name += ", uneven"
	}
	return name
}
