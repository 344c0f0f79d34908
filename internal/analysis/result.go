package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Prepared is loaded data, with what is learned of it once for all settings.
type Prepared struct {
	Data      *dataset.Data
	searches  searches
	transform formula.Transform
	learned   struct {
		findings             parallel.Lazy[residual.Findings]
		support              parallel.Lazy[*support]
		isSeries             parallel.Lazy[bool]
		uneven, forcedUneven parallel.Lazy[unevenFit]
		leastPositive        parallel.Lazy[float64]
	}
}

// Prepare readies data to be fitted.
func Prepare(d *dataset.Data) *Prepared { return &Prepared{Data: d, transform: d.Design.Transform()} }

// Findings examines the residuals. Only the first call passes over the kept rows.
func (s *Prepared) Findings() residual.Findings {
	return s.learned.findings.Get(func() residual.Findings { return residual.Examine(s.Data) })
}

func (s *Prepared) support() *support {
	return s.learned.support.Get(func() *support { return newSupport(s.Data) })
}

func (s *Prepared) isSeries() bool { return s.learned.isSeries.Get(s.findSeries) }

func (s *Prepared) uneven() unevenFit {
	return s.learned.uneven.Get(func() unevenFit { return s.findUneven(false) })
}

func (s *Prepared) forcedUneven() unevenFit {
	return s.learned.forcedUneven.Get(func() unevenFit { return s.findUneven(true) })
}

func (s *Prepared) leastPositive() float64 {
	return s.learned.leastPositive.Get(func() float64 { return leastPositive(s.Data.Rows) })
}

// Result is one fit. It is immutable.
type Result struct {
	Prepared  *Prepared
	Data      *dataset.Data
	Settings  recipe.Settings
	Posterior *regression.Posterior
	// Model is what was fitted: Settings with the names resolved and τ tuned.
	Model regression.Model
	// Shown is the rows that the fit rests on, as far as they are kept.
	Shown []dataset.Row

	// Series is nil unless the rows are fitted as a time series.
	Series *Series

	// Solver holds the sums of the rows shown.
	Solver *regression.Solver
	// TunedToZero reports that tuning left τ alone, since the evidence peaks at zero.
	TunedToZero bool

	held           dataset.Point            // nil unless set by Holding
	unevenFindings func() residual.Findings // nil if the noise is even
}

// ErrNotTunable reports a request to tune a prior that has no τ.
var ErrNotTunable = errors.New("only a stated prior scale is tuned, since tuning the auto prior makes intervals too narrow")

// Fit returns the posterior under the settings.
func (s *Prepared) Fit(settings recipe.Settings) (*Result, error) {
	r := &Result{Prepared: s, Data: s.Data, Settings: settings, Shown: s.Data.Rows, Solver: s.Data.Solver}
	r.Model = regression.Model{Prior: settings.Prior, Noise: settings.Noise, Repeat: settings.Repeat}
	for _, own := range settings.Own {
		j, err := recipe.FindWeight(own.Weight, s.Data.Weights)
		if err != nil {
			return nil, err
		}
		r.Model.Prior = r.Model.Prior.With(j, own.Normal)
	}
	err := r.tune()
	if err == nil {
		err = r.chooseRows()
	}
	if err == nil {
		err = r.addSeries()
	}
	if err == nil {
		err = r.addUneven()
	}
	if err == nil {
		r.Posterior, err = r.Solver.Posterior(r.Model)
	}
	if err != nil {
		return nil, r.explain(err)
	}
	if r.Series != nil {
		r.Series.Found = r.Posterior.Features()
		r.Series.unseen = sync.OnceValue(func() []unseenPhases { return r.Series.foundPhases(s.Data.Rows) })
		r.jumpsInUnits()
	}
	return r, nil
}

func (r *Result) tune() error {
	if !r.Settings.Tune {
		return nil
	}
	if r.Model.Prior.Kind() != regression.ScalePrior {
		return ErrNotTunable
	}
	tau, err := r.Data.Solver.Tune(r.Model)
	r.TunedToZero = tau == 0
	if !r.TunedToZero {
		r.Model.Prior = r.Model.Prior.WithScale(tau)
	}
	return err
}

func (r *Result) chooseRows() error {
	r.Model.PriorOnly = r.Settings.PriorOnly
	if r.Model.PriorOnly {
		r.Shown = nil
		return nil
	}
	if r.Settings.Hidden == 0 {
		return nil
	}
	r.Shown = r.Prepared.earliest(len(r.Data.Rows) - r.Settings.Hidden)
	sums, err := dataset.Sum(r.Shown, len(r.Data.Weights))
	if err == nil {
		r.Solver, err = r.Data.Solver.Subset(sums)
	}
	return err
}

// earliest returns the first rows that a replay shows, in file order. A series is replayed in order of time.
func (s *Prepared) earliest(count int) []dataset.Row {
	rows := s.Data.Rows
	if !s.IsSeries() {
		return rows[:max(0, count)]
	}
	v := s.Data.Timeline.Variable
	rows = slices.Clone(rows)
	slices.SortStableFunc(rows, func(a, b dataset.Row) int { return cmp.Compare(a.Point[v], b.Point[v]) })
	rows = rows[:max(0, count)]
	slices.SortFunc(rows, func(a, b dataset.Row) int { return cmp.Compare(a.Line, b.Line) })
	return rows
}

// ShownAt returns the place among Shown of the row on a line, and whether it is there.
func (r *Result) ShownAt(line int) (int, bool) {
	return slices.BinarySearchFunc(r.Shown, line, func(row dataset.Row, line int) int { return cmp.Compare(row.Line, line) })
}

// ShortestPeriod returns the shortest cycle along an input, written or found, in its stored units; 0 if there is none.
func (r *Result) ShortestPeriod(variable int) float64 {
	written := r.Data.Design.ShortestPeriod(variable)
	if r.Series == nil || r.Series.Timeline.Variable != variable {
		return written
	}
	found := r.Series.Found.ShortestWave
	return min(cmp.Or(written, found), cmp.Or(found, written))
}

// explain names the column in an error from the engine, and adds the remedy.
func (r *Result) explain(err error) error {
	err = dataset.NameColumn(err, r.Data.Design)
	switch {
	case !errors.Is(err, regression.ErrImproper):
		return err
	case errors.Is(err, regression.ErrDependent):
		return fmt.Errorf("%w; leave it out, or use the auto prior", err)
	case len(r.Shown) == 0:
		return fmt.Errorf("without rows %w; use the auto prior or a prior scale", regression.ErrImproper)
	default:
		return fmt.Errorf("%w; use the auto prior, or state the noise", err)
	}
}

// Refit returns the posterior of the same rows at another prior scale.
func (r *Result) Refit(scale float64) (*regression.Posterior, error) {
	model := r.Model
	if model.Prior.Kind() == regression.FlatPrior {
		model.Prior = regression.Auto(scale)
	}
	model.Prior = model.Prior.WithScale(scale)
	return r.Solver.Posterior(model)
}

// Under returns the result with another posterior of the same design, such as
// its sketch or a refit, to predict from.
func (r *Result) Under(p *regression.Posterior) *Result {
	other := *r
	other.Posterior = p
	return &other
}

// Prior returns the prior in the form of a posterior, or nil if it is improper.
func (r *Result) Prior() *regression.Posterior {
	model := r.Model
	model.PriorOnly = true
	prior, _ := r.Data.Solver.Posterior(model) // nil on error
	return prior
}

// Fitted returns the number of rows that the posterior rests on, before repeats.
func (r *Result) Fitted() int {
	if r.Settings.PriorOnly || r.Settings.Hidden > 0 {
		return len(r.Shown)
	}
	return r.Data.Count
}

// TailsDominate reports whether so few rows inform σ that a standard deviation
// is set by the far tail, or does not exist.
func (r *Result) TailsDominate() bool {
	rank := min(r.Solver.Rank(), r.Fitted())
	return !r.Posterior.Noise().Known() && r.Fitted()-rank <= 2
}

// Scale returns a width for a distribution that always exists: its standard
// deviation, or half its central 68% interval where the tails dominate.
func (r *Result) Scale(d regression.Distribution) float64 {
	if r.TailsDominate() {
		return d.HalfWidth()
	}
	return d.SD()
}

// NoiseEstimate returns σ, or its posterior mean, or its median where the tails dominate.
func (r *Result) NoiseEstimate() float64 {
	if mean := r.Posterior.Noise().Mean(); !r.TailsDominate() && !math.IsNaN(mean) {
		return mean
	}
	return r.Posterior.Noise().Quantile(0.5)
}

// DescribePrior states the prior on the weights in words.
func (r *Result) DescribePrior() string {
	prior, which := r.Model.Prior, "every weight"
	var parts []string
	for _, own := range r.Settings.Own {
		parts = append(parts, fmt.Sprintf("%s ~ N(%s, %s²)", own.Weight, text.Exact(own.Mean), text.Exact(own.SD)))
		which = "every other weight"
	}
	switch prior.Kind() {
	case regression.ScalePrior:
		parts = append(parts, fmt.Sprintf("%s ~ N(0, τ²), τ = %s", which, text.Digits(prior.Scale(), 6)))
		if r.Settings.Tune && !r.TunedToZero {
			parts[len(parts)-1] += " (tuned)"
		}
	case regression.AutoPrior:
		response := r.Data.Design.Response()
		parts = append(parts, fmt.Sprintf("auto: the curve's sd is %s times the spread of %s", text.Number(prior.Scale()), response))
	case regression.FlatPrior:
		parts = append(parts, "flat on "+which)
	}
	return strings.Join(parts, "; ")
}

// DescribeNoise states what was assumed of σ in words.
func (r *Result) DescribeNoise() string {
	prior := r.Posterior.Noise().Prior()
	description := "learned, with the prior " + recipe.RoundedNoise(prior.Noise)
	switch prior.Noise.Kind() {
	case regression.KnownNoise:
		description = "known, σ = " + text.Digits(prior.Lower, 6)
	case regression.LearnedNoise:
		description = "learned, with a log-uniform prior"
	default:
	}
	if growth := r.Posterior.NoiseGrowth(); growth != nil {
		description += "; " + r.describeGrowth(growth)
	}
	if r.Data.Spec.Errors != "" {
		description += "; each row's noise is σ × " + r.Data.SpellErrors()
	}
	if r.Transformed() {
		description += "; σ and the weights are of " + r.Data.Design.Response()
	}
	return description
}

// DescribeRows states how many rows were fitted, and in what experiment.
func (r *Result) DescribeRows() string {
	description := text.Count(r.Data.Count, "row")
	switch {
	case r.Settings.PriorOnly:
		return "prior only, " + description + " ignored"
	case r.Settings.Hidden > 0:
		description = text.Integer(len(r.Shown)) + " of " + description
	}
	if r.Settings.Repeat > 1 {
		description += " × " + text.Integer(r.Settings.Repeat)
	}
	if r.Data.Filtered > 0 {
		description += ", " + text.Integer(r.Data.Filtered) + " filtered out"
	}
	if r.Data.ExcludedCount > 0 {
		description += ", " + text.Integer(r.Data.ExcludedCount) + " excluded"
	}
	if r.Data.Dropped.Count > 0 {
		description += ", " + text.Integer(r.Data.Dropped.Count) + " dropped"
	}
	return description
}
