package regression

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/drift"
)

// Reading is one row of a time series.
type Reading struct {
	Time float64
	// Track tells apart series that share their weights and scales, but drift each on its own.
	Track int
	Row   []float64 // of the design
	Y     float64
	// Error gives the reading the noise σ·Error. Zero means 1.
	Error float64
	// With a Count above 1, the reading is the weighted mean of that many rows,
	// spread evenly from First to Last, and Error is that of the mean.
	Count       int
	First, Last float64
}

// Wander is a stationary process with covariance SD²·exp(−|Δt|/Time). The zero value is none.
type Wander struct{ SD, Time float64 }

// Drift is a stated drift: a wandering level, plus the integral of a wandering
// rate from the first reading on. The zero value is none.
type Drift struct{ Level, Rate Wander }

// Season is a cycle that a series may have, of any shape.
type Season struct {
	Period float64
	// Cycles, unless nil, counts the cycles up to a time. It is for calendar
	// months and years, which are not all of one length.
	Cycles func(time float64) float64
	// Certain says that the season is there. Otherwise it is looked for, if the
	// readings hold it twice and have three times in each cycle.
	Certain bool
}

// Series is readings over time, and what they may have beside the design:
//
//	y(t) = φ(t)ᵀw + level(t) + ∫rate(t) + seasons(t) + steps(t) + noise
//
// Apart from Readings, the zero value suits most data: it learns the drift and
// finds the steps. The readings may come in any order, unevenly or at equal times.
type Series struct {
	Readings []Reading
	// Others lists the columns of the design that depend on more than the time and
	// the track. The drift is never counted into their weights.
	Others []int
	// Seasons holds up to [MaxSeasons], shortest first.
	Seasons []Season
	// Drift, unless nil, is stated rather than learned. Any but none needs Noise.
	Drift *Drift
	// Stretch multiplies the sds of a learned drift, and leaves σ as it was learned. Zero means 1.
	Stretch float64
	// Steps are the times from which the level is suddenly new. Unless OnlyThese
	// is set, more steps are looked for, and so are spikes.
	Steps     []float64
	OnlyThese bool
	// Noise is σ if the model will state it, and otherwise 0.
	Noise float64
	// Even keeps the scales from growing with the level, as does a stated Noise.
	Even bool
}

// ErrShortSeason reports a certain season that is under twice the usual time between readings.
var ErrShortSeason = drift.ErrTooShort

// MaxSeasons is the most seasons that a series may have.
const MaxSeasons = drift.MaxSeasons

// earlierNodes is how many nodes [Solver.Until] keeps.
const earlierNodes = 4

// FitSeries returns the posterior of a time series. Ask it with [Posterior.At].
func FitSeries(ctx context.Context, series Series, m Model) (*Posterior, error) {
	if err := series.check(); err != nil {
		return nil, err
	}
	sums, err := NewSums(len(series.Readings[0].Row))
	if err != nil {
		return nil, err
	}
	b := Batch{Columns: make([][]float64, sums.weights)}
	for _, r := range series.Readings {
		for j, x := range r.Row {
			b.Columns[j] = append(b.Columns[j], x)
		}
		b.Y, b.Errors = append(b.Y, r.Y), append(b.Errors, cmp.Or(r.Error, 1))
	}
	if err := sums.Add(b); err != nil {
		return nil, err
	}
	if m.Noise.kind == KnownNoise {
		series.Noise = m.Noise.a
	}
	solver, err := NewSolver(sums, nil)
	if err == nil {
		solver, err = solver.WithSeries(ctx, series)
	}
	if err != nil {
		return nil, err
	}
	return solver.Posterior(m)
}

func (s *Series) check() error {
	switch {
	case len(s.Readings) == 0:
		return errors.New("a series needs readings")
	case len(s.Seasons) > MaxSeasons:
		return fmt.Errorf("a series may have at most %d seasons, not %d", MaxSeasons, len(s.Seasons))
	case slices.ContainsFunc(s.Others, func(j int) bool { return j < 0 || j >= len(s.Readings[0].Row) }):
		return fmt.Errorf("the design does not have all of the columns %v", s.Others)
	case s.Drift != nil && *s.Drift != Drift{} && s.Noise == 0:
		return errors.New("a stated drift needs a stated noise")
	}
	err := cmp.Or(checkScale("the stretch", cmp.Or(s.Stretch, 1)), checkScale("the noise", cmp.Or(s.Noise, 1)))
	err = cmp.Or(err, checkRow(s.Steps, len(s.Steps)))
	for _, season := range s.Seasons {
		err = cmp.Or(err, checkScale("a period", season.Period))
	}
	for _, w := range []Wander{cmp.Or(s.Drift, new(Drift)).Level, cmp.Or(s.Drift, new(Drift)).Rate} {
		if w != (Wander{}) {
			err = cmp.Or(err, checkScale("the sd of a drift", w.SD), checkScale("the time of a drift", w.Time))
		}
	}
	for i := 0; i < len(s.Readings) && err == nil; i++ {
		r := &s.Readings[i]
		err = cmp.Or(checkRow(r.Row, len(s.Readings[0].Row)), checkRow([]float64{r.Y, r.Time, r.First, r.Last}, 4))
		if err = cmp.Or(err, checkScale("an error", cmp.Or(r.Error, 1))); err != nil {
			return fmt.Errorf("reading %d: %w", i, err)
		}
	}
	return err
}

// WithSeries returns a solver for the same rows, taken as a time series. It
// searches a fixed grid of scales, and keeps up to 16 nodes that stand for the
// whole. Each model is then solved exactly at every node, under the prior that
// it would have had without them, and the nodes are mixed by their evidence.
//
// Beyond 600 readings, a learned drift sees the older ones as means of blocks,
// and there is no [Posterior.LogEvidence].
func (s *Solver) WithSeries(ctx context.Context, series Series) (*Solver, error) {
	if err := series.check(); err != nil {
		return nil, err
	}
	if err := checkRow(series.Readings[0].Row, s.Weights()); err != nil || s.Weights() == 0 || ctx == nil {
		return nil, cmp.Or(err, errors.New("a series needs a context, and a solver made by NewSolver"))
	}
	o := drift.Options{
		Learn:     series.Drift == nil,
		Grow:      series.Drift == nil && series.Noise == 0 && !series.Even,
		FindJumps: !series.OnlyThese,
		Steps:     series.Steps,
		Others:    series.Others,
		Noise:     series.Noise,
	}
	if !o.Learn {
		o.Level, o.Rate = series.Drift.Level.process(series.Noise), series.Drift.Rate.process(series.Noise)
	}
	for _, season := range series.Seasons {
		o.Seasons = append(o.Seasons, drift.Season(season))
	}
	readings, places := make([]drift.Reading, len(series.Readings)), 0
	for i, r := range series.Readings {
		r.Error = cmp.Or(r.Error, 1)
		readings[i] = drift.Reading(r)
		if r.Count <= 1 {
			places = decimalPlaces([]float64{r.Y}, places)
		} else if o.Total == nil {
			o.Total = s.data.products()
		}
	}
	o.LastPlace = math.Pow10(-places)
	model, err := drift.Fit(ctx, readings, o)
	if err != nil {
		return nil, err
	}
	solver, err := s.over(model)
	if err != nil || cmp.Or(series.Stretch, 1) == 1 {
		return solver, err
	}
	return solver.Stretched(ctx, series.Stretch)
}

// Stretched returns the solver of a series with the sds of its drift multiplied, as by [Series.Stretch].
// It is quick because it searches no further.
func (s *Solver) Stretched(ctx context.Context, factor float64) (*Solver, error) {
	if err := checkScale("the stretch", factor); err != nil || s.Weights() == 0 || s.series == nil || ctx == nil {
		return nil, cmp.Or(err, errors.New("stretching needs a context, and the solver of a series"))
	}
	model, err := s.series.Stretched(ctx, factor)
	if err != nil {
		return nil, err
	}
	return s.over(model)
}

func (w Wander) process(sigma float64) drift.Process {
	if w.SD == 0 {
		return drift.Process{}
	}
	return drift.Process{Diffusion: 2 * (w.SD / sigma) * (w.SD / sigma) / w.Time, Time: w.Time}
}

// over returns the solver with one more solver inside it for each node of a series.
func (s *Solver) over(model *drift.Model) (*Solver, error) {
	// Steps undo a trend, and so hide it from the spread that scales the auto prior.
	reference, undone := *s.reference, 0.0
	for _, step := range model.Steps {
		undone += step.Size
	}
	reference.spread = max(reference.spread, math.Abs(undone)/math.Sqrt(12))
	s = &Solver{basis: s.basis, reference: &reference, data: s.data, noRows: s.noRows}
	series := &Solver{basis: s.basis, reference: s.reference, data: s.data, noRows: s.noRows, series: model}
	for _, n := range model.Nodes {
		sums, _ := NewSums(s.Weights()) // the solver has that many
		if err := sums.Add(Batch{Columns: n.White[:s.Weights()], Y: n.White[s.Weights()]}); err != nil {
			return nil, err
		}
		sums.rows = n.Rows
		sums.logErrors = dd.From(n.LogScale)
		data := newFactor(sums, s.basis)
		data.floor = model.Floor
		series.branches = append(series.branches, branch{s.of(data), n.LogPrior, scales{vague: n.Weight, node: n}})
	}
	return series, nil
}

// Until returns the solver of a series' readings before a time, to forecast the
// later ones from. It is quick because it searches no further: it has the steps
// and a few of the nodes that the whole series led to, weighed again.
func (s *Solver) Until(time float64) (*Solver, error) {
	if s.Weights() == 0 || s.series == nil {
		return nil, errors.New("only a series has times")
	}
	earlier := s.series.Until(time, earlierNodes)
	if earlier == nil {
		return nil, fmt.Errorf("a track has no readings before %v", time)
	}
	return s.over(earlier)
}
