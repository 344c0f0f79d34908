package analysis

import (
	"fmt"
	"math"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Quantity is the curve or a new reading, in the units of the readings.
type Quantity struct {
	// Fitted is its distribution on the scale of the fit, where the weights and a row's Y are.
	Fitted regression.Distribution

	transform formula.Transform
}

// InUnits returns a level on the scale of the fit as a quantity.
func (r *Result) InUnits(fitted regression.Distribution) Quantity {
	return Quantity{fitted, r.Transform()}
}

// Transform returns what takes readings to the scale of the fit.
func (r *Result) Transform() formula.Transform { return r.Prepared.transform }

// Transformed reports whether the fit is on another scale than the answers.
func (r *Result) Transformed() bool { return !r.Transform().None() }

// Centre returns the mean or, where there is none, the median.
func (q Quantity) Centre() float64 { return q.transform.Undo(q.FittedCentre()) }

// FittedCentre returns Centre on the scale of the fit.
func (q Quantity) FittedCentre() float64 {
	if q.transform.None() {
		return q.Fitted.Centre()
	}
	return q.Fitted.Quantile(0.5)
}

// Mean is NaN under a transform, as SD is: the exponential of a Student t has neither.
func (q Quantity) Mean() float64 {
	if q.transform.None() {
		return q.Fitted.Mean()
	}
	return math.NaN()
}

// SD returns the standard deviation, or NaN.
func (q Quantity) SD() float64 {
	if q.transform.None() {
		return q.Fitted.SD()
	}
	return math.NaN()
}

// HalfWidth returns half the central 68% interval.
func (q Quantity) HalfWidth() float64 {
	if q.transform.None() {
		return q.Fitted.HalfWidth()
	}
	lower, upper := q.Interval(math.Erf(1 / math.Sqrt2))
	return (upper - lower) / 2
}

// Quantile returns the value with probability p below it.
func (q Quantity) Quantile(p float64) float64 { return q.transform.Undo(q.Fitted.Quantile(p)) }

// Interval returns the central interval of a probability.
func (q Quantity) Interval(level float64) (lower, upper float64) {
	lower, upper = q.Fitted.Interval(level)
	return q.transform.Undo(lower), q.transform.Undo(upper)
}

// Above returns the probability of exceeding y.
func (q Quantity) Above(y float64) float64 {
	if q.excludes(y) {
		return 1
	}
	return q.Fitted.Above(q.transform.Apply(y))
}

// Density returns the probability density at y. It leaves out the chance that a root gives to exactly 0.
func (q Quantity) Density(y float64) float64 {
	fitted := q.transform.Apply(y)
	if q.excludes(y) || q.transform.Slope(fitted) == 0 {
		return 0
	}
	return q.Fitted.Density(fitted) / q.transform.Slope(fitted)
}

func (q Quantity) excludes(y float64) bool { return y <= 0 && !numeric.Finite(q.transform.Apply(y)) }

// Width is [Result.Scale] for a quantity.
func (r *Result) Width(q Quantity) float64 {
	if r.Transformed() {
		return q.HalfWidth()
	}
	return r.Scale(q.Fitted)
}

// LacksSD reports whether half the 68% interval stands for the standard deviation of a prediction.
func (r *Result) LacksSD() bool { return r.Transformed() || r.TailsDominate() }

// Target returns a row that asks where the curve reaches a reading.
func (r *Result) Target(held dataset.Point, reading float64) (dataset.Row, error) {
	held, _ = r.Data.Errors.With(held, r.Data.Design.Reading(), reading) // the error may be made from the reading itself
	row := Query(held)
	row.Y = r.Transform().Apply(reading)
	if r.Transformed() && !numeric.Finite(row.Y) {
		design := r.Data.Design
		const format = "a fit of %s never reaches %s = %s; give a value above 0, or write I(%[1]s) to answer on that scale"
		return row, fmt.Errorf(format, design.Response(), design.Reading(), text.Exact(reading))
	}
	return row, nil
}

// Observed returns a row's reading, or NaN if it has none.
func (r *Result) Observed(row dataset.Row) float64 {
	if row.OffScale != nil {
		return *row.OffScale
	}
	return r.Transform().Restore(row.Y)
}

// logJacobian turns the log density of a fitted value into that of its reading. A root is infinitely steep at 0,
// so there it takes the mean slope up to half the least positive reading, as if smaller ones were rounded to 0.
func (r *Result) logJacobian(fitted float64) float64 {
	if slope := r.Transform().Slope(fitted); slope > 0 {
		return -math.Log(slope)
	}
	return -math.Log(r.Prepared.leastPositive() / math.Sqrt2)
}

// leastPositive returns the smallest Y above 0, or 1 if there is none.
func leastPositive(rows []dataset.Row) float64 {
	least := math.Inf(1)
	for _, row := range rows {
		if row.Y > 0 {
			least = min(least, row.Y)
		}
	}
	if math.IsInf(least, 1) {
		return 1
	}
	return least
}
