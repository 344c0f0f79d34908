package analysis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/regression"
)

// Contrast asks how the curve changes: along an input, from one point to another, or both.
type Contrast struct {
	// Slope asks for the derivative along Axis, per unit of the formula.
	Slope bool
	Axis  int
	// Minus holds, by variable, where the point that is subtracted differs from the one asked. It is nil if none is.
	Minus map[int]float64
}

// Subtracted returns the point that is subtracted from p.
func (c Contrast) Subtracted(p dataset.Point) dataset.Point {
	p = slices.Clone(p)
	for v, x := range c.Minus {
		p[v] = x
	}
	return p
}

// Change is the answer to a [Contrast] at one point. A ratio has a median as its Centre, and no Mean or SD.
// Only a difference between two values has an Observation: that between a new reading at each.
type Change struct {
	Prediction
	// Positive is the probability that the change is upward: above 0, or for a ratio above 1.
	Positive, ObservationPositive float64
}

// RSquared returns the classical R² of the rows fitted. It is NaN for a series, whose fit is mostly not its formula's.
func (r *Result) RSquared() float64 {
	if r.Series != nil || r.Fitted() == 0 {
		return math.NaN()
	}
	return r.Solver.RSquared()
}

// alongTime reports whether a contrast is of the rate of a series.
func (r *Result) alongTime(c Contrast) bool {
	return c.Slope && r.Series != nil && r.Series.Timeline.Variable == c.Axis
}

// CanContrast says why a contrast has no answer anywhere, if it has none.
func (r *Result) CanContrast(c Contrast) error {
	switch {
	case len(r.Data.Inputs) == 0:
		return errors.New("the model has no input, so it is the same everywhere")
	case c.Slope && r.Data.Variables[c.Axis].Kind == formula.Category:
		return fmt.Errorf("%s is a category and has no slope; compare two levels with --minus, or choose another input with --x",
			r.Data.Variables[c.Axis].Name)
	case c.Minus != nil && r.alongTime(c):
		return errors.New("two rates of a series cannot be subtracted; ask for each, or add --plain")
	default:
		return nil
	}
}

// DescribeContrast names what a contrast gives, with its scale and unit: "slope of y per day".
func (r *Result) DescribeContrast(c Contrast) string {
	name, response := r.NameContrast(c), r.Contrasted()
	if !c.Slope {
		return name + " of " + response
	}
	unit := r.Data.Variables[c.Axis].Name
	if r.Data.Variables[c.Axis].Kind == formula.Date {
		unit = "day"
	}
	return name + " of " + response + " per " + unit
}

// NameContrast is the start of [Result.DescribeContrast].
func (r *Result) NameContrast(c Contrast) string {
	switch ratio := r.GivesRatios(); {
	case !c.Slope && ratio:
		return "ratio"
	case !c.Slope:
		return "difference"
	case c.Minus != nil && ratio:
		return "ratio of factors"
	case c.Minus != nil:
		return "difference of slopes"
	case ratio:
		return "factor"
	case r.alongTime(c):
		return "rate"
	default:
		return "slope"
	}
}

// Changes answers a contrast at each row, with the chance of exceeding a threshold unless that is NaN.
// A fault at one row is a [*PointError].
func (r *Result) Changes(c Contrast, rows []dataset.Row, threshold float64) ([]Change, error) {
	var others []dataset.Row
	for i := 0; c.Minus != nil && i < len(rows); i++ {
		others = append(others, Query(c.Subtracted(rows[i].Point)))
		others[i].Line = rows[i].Line
	}
	if err := cmp.Or(r.CanContrast(c), r.Evaluate(rows), r.Evaluate(others)); err != nil {
		return nil, err
	}
	var slopes, otherSlopes [][]float64
	if c.Slope {
		slopes, otherSlopes = r.slopes(rows, c.Axis), r.slopes(others, c.Axis)
	}
	changes := make([]Change, len(rows))
	for i, row := range rows {
		var latent, observation regression.Distribution
		var err error
		switch {
		case !c.Slope:
			latent, err = r.Posterior.Difference(r.Input(row), r.Input(others[i]))
			observation = latent.WithNoise(math.Hypot(r.errorOf(row), r.errorOf(others[i])))
		case c.Minus != nil:
			floats.Sub(slopes[i], otherSlopes[i])
			fallthrough
		default:
			latent, err = r.slope(c, row.Point, slopes[i])
		}
		if err != nil {
			return nil, r.noChange(c, row)
		}
		changes[i] = r.summariseChange(latent, observation, threshold)
		changes[i].Row = row
		changes[i].Extrapolated = r.extrapolated(row.Point, row.Design) ||
			(others != nil && r.extrapolated(others[i].Point, others[i].Design))
	}
	return changes, nil
}

// slopes returns the derivative of each row's design along an input, per unit of the formula.
func (r *Result) slopes(rows []dataset.Row, axis int) [][]float64 {
	if len(rows) == 0 {
		return nil
	}
	values := make([][]float64, len(r.Data.Variables))
	for _, row := range rows {
		for v := range values {
			values[v] = append(values[v], row.Point[v])
		}
	}
	slopes := make([][]float64, len(rows))
	for _, column := range r.Data.Design.NewEvaluator().Slopes(values, len(rows), axis) {
		for i, x := range column {
			slopes[i] = append(slopes[i], x)
		}
	}
	return slopes
}

// slope returns the slope at a point where the design has the given derivative. Along the time of a series it is the rate.
func (r *Result) slope(c Contrast, p dataset.Point, derivative []float64) (regression.Distribution, error) {
	in := r.Input(dataset.Row{Point: p, Design: derivative})
	if !r.alongTime(c) {
		return r.Posterior.Sum(in, 0)
	}
	unit := r.Data.Variables[c.Axis].FormulaUnit() // the engine's time is in stored units
	in.Row = floats.ScaleTo(make([]float64, len(derivative)), 1/unit, derivative)
	rate, err := r.Posterior.Sum(in, regression.RateTerm)
	return rate.Times(unit), err
}

func (r *Result) noChange(c Contrast, row dataset.Row) error {
	place := r.Data.Describe(row.Point, r.Data.Inputs)
	if c.Minus != nil {
		place += " or at " + r.Data.Describe(c.Subtracted(row.Point), r.Data.Inputs)
	}
	if c.Slope {
		return &PointError{row.Line, fmt.Errorf("the curve has no finite slope at %s", place)}
	}
	return &PointError{row.Line, fmt.Errorf("the curve is too far from the data to predict at %s", place)}
}

// summariseChange reads distributions on the fitted scale. The observation may be the zero value.
func (r *Result) summariseChange(latent, observation regression.Distribution, threshold float64) Change {
	ratio, t := r.GivesRatios(), r.Transform()
	if ratio {
		threshold = t.Apply(max(threshold, 0))
	}
	spread := func(d regression.Distribution) Spread {
		s := Spread{SD: d.SD(), Above: math.NaN()}
		s.Lower, s.Upper = d.Interval(r.Settings.Level)
		if !math.IsNaN(threshold) {
			s.Above = d.Above(threshold)
		}
		if ratio {
			s.SD, s.Lower, s.Upper = math.NaN(), t.Undo(s.Lower), t.Undo(s.Upper)
		}
		return s
	}
	c := Change{Positive: latent.Above(0), ObservationPositive: observation.Above(0)}
	c.Mean, c.Centre = latent.Mean(), latent.Centre()
	c.Latent, c.Observation = spread(latent), spread(observation)
	if ratio {
		c.Mean, c.Centre = math.NaN(), t.Undo(latent.Quantile(0.5))
	}
	return c
}

// GivesRatios reports whether changes are ratios, as they are for a response that is fitted as its logarithm.
func (r *Result) GivesRatios() bool { return r.Transform().Logarithmic() }

// Contrasted names what changes are of. Under a square root that is the root itself, the only scale on which they are exact.
func (r *Result) Contrasted() string {
	if r.GivesRatios() {
		return r.Data.Design.Reading()
	}
	return r.Data.Design.Response()
}

// errorOf returns the error of a new reading at a row.
func (r *Result) errorOf(row dataset.Row) float64 {
	if math.IsNaN(row.Error) {
		return r.ErrorAt(row.Point)
	}
	return row.Error
}
