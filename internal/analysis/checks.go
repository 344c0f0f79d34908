package analysis

import (
	"context"
	"errors"
	"math"

	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/regression"
)

// Checks say whether a result can be believed.
type Checks struct {
	// LeftOut has an entry for each of the result's Shown rows, on the scale of the fit. Its LogDensity is
	// NaN if the row cannot be left out, as when a flat prior needs it.
	LeftOut []regression.LeftOut
	// Score covers the fair sample of those rows, in the units of the readings.
	Score Score
	// Unscored counts the rows that could not be left out.
	Unscored int
	// Rolling reports that the rows were forecast from earlier ones, as a series's are, rather than left out.
	Rolling bool
	// Scores are the rows behind Score, for ranking.
	Scores Scores
}

// Coverage returns the share of the scored rows within the interval of any level.
func (c *Checks) Coverage(level float64) float64 {
	var s Score
	for _, row := range c.Scores.rows {
		s.add(0, Covers(row.probability, level))
	}
	return s.Coverage()
}

// Score sums up predictions of readings that the fit had not seen.
type Score struct {
	Rows       int
	LogDensity float64 // summed over the rows
	Covered    int     // rows within their observation interval
}

// Coverage returns the share of rows within their interval; NaN if there are none.
func (s Score) Coverage() float64 { return float64(s.Covered) / float64(s.Rows) }

// Merge adds the rows of other.
func (s *Score) Merge(other Score) {
	s.Rows += other.Rows
	s.LogDensity += other.LogDensity
	s.Covered += other.Covered
}

func (s *Score) add(logDensity float64, covered bool) {
	s.Rows++
	s.LogDensity += logDensity
	if covered {
		s.Covered++
	}
}

// Covers reports whether a reading with the given predictive probability below
// it lies within the central interval of that level.
func Covers(probability, level float64) bool { return math.Abs(probability-0.5) <= level/2 }

// Check scores the kept rows, each unseen, and examines the residuals.
func (r *Result) Check(ctx context.Context) (*Checks, error) {
	if r.Series != nil {
		return r.forecast(ctx, newSchedule(r))
	}
	var c *Checks
	err := parallel.Each(ctx, 2, 1, func(job int) (err error) { // side by side, since the findings use mostly one core
		if job == 0 {
			r.Findings()
		} else {
			c, err = r.leaveOneOut(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

var notScored = regression.LeftOut{LogDensity: math.NaN(), Probability: math.NaN(), Residual: math.NaN(), Leverage: math.NaN()}

func (r *Result) leaveOneOut(ctx context.Context) (*Checks, error) {
	leftOut := make([]regression.LeftOut, len(r.Shown))
	err := parallel.Each(ctx, len(r.Shown), parallel.Cheap, func(i int) (err error) {
		row := r.Shown[i]
		leftOut[i], err = r.Posterior.LeaveOneOut(row.Design, row.Y, row.Error)
		if errors.Is(err, regression.ErrImproper) || errors.Is(err, regression.ErrScales) {
			leftOut[i], err = notScored, nil
		}
		return err
	})
	return r.newChecks(leftOut), err
}

func (r *Result) newChecks(leftOut []regression.LeftOut) *Checks {
	c := &Checks{LeftOut: leftOut, Scores: Scores{level: r.Settings.Level}}
	for i, out := range c.LeftOut {
		switch {
		case r.Shown[i].Extreme:
		case math.IsNaN(out.LogDensity):
			c.Unscored++
		default:
			out.LogDensity += r.logJacobian(r.Shown[i].Y)
			c.Score.add(out.LogDensity, Covers(out.Probability, r.Settings.Level))
			c.Scores.rows = append(c.Scores.rows, rowScore{r.Shown[i].Line, out.LogDensity, out.Probability})
		}
	}
	return c
}
