package analysis

import (
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/regression"
)

// Spread is the uncertainty of the curve, or of a new reading, at one input.
type Spread struct {
	SD           float64 // NaN if it does not exist
	HalfWidth    float64 // of the 68% interval; set only under a transform
	Lower, Upper float64
	Above        float64 // the probability of exceeding the threshold; NaN without one
}

// Prediction is the answer at one input.
type Prediction struct {
	dataset.Row
	Mean                float64 // NaN if it does not exist
	Centre              float64 // the mean, or else the median
	Latent, Observation Spread
	Extrapolated        bool
}

// Query returns a row to predict that is not from a file.
func Query(p dataset.Point) dataset.Row {
	return dataset.Row{Point: p, Y: math.NaN(), Error: math.NaN()}
}

// PointError reports a point at which the model has no prediction.
type PointError struct {
	Line int // 0 if the point is not from a file
	Err  error
}

func (e *PointError) Error() string { return e.Err.Error() }

// In returns the error with the name of the file that the point came from.
func (e *PointError) In(file string) error {
	return &source.Error{File: file, Line: e.Line, Message: e.Err.Error()}
}

// Predictive is what a fit expects at one point.
type Predictive struct {
	// Latent is the curve itself, and Observation a new reading with the row's error.
	Latent, Observation Quantity

	pointError float64
}

// Reading returns the distribution of the mean of some replicate readings, taken on the scale of the fit.
// Their error is that of the point if it is NaN.
func (p Predictive) Reading(rowError, replicates float64) Quantity {
	if math.IsNaN(rowError) {
		rowError = p.pointError
	}
	return Quantity{p.Latent.Fitted.WithNoise(rowError / math.Sqrt(replicates)), p.Latent.transform}
}

// At is the one way to predict. It evaluates the row's Design if that is nil;
// [Result.Evaluate] is quicker for many rows. The error is a [*PointError].
func (r *Result) At(row dataset.Row) (p Predictive, err error) {
	if row.Design == nil {
		rows := []dataset.Row{row}
		if err := r.Evaluate(rows); err != nil {
			return p, err
		}
		row = rows[0]
	}
	err = r.atInto(&p, &row)
	return p, err
}

// atInto is At for an evaluated row, in the memory of p.
func (r *Result) atInto(p *Predictive, row *dataset.Row) error {
	if r.Posterior.AtInto(&p.Latent.Fitted, r.Input(*row)) != nil {
		place := r.Data.Describe(row.Point, r.Data.Inputs)
		return &PointError{row.Line, fmt.Errorf("%s is too far from the data to predict", place)}
	}
	p.Latent.transform, p.pointError = r.Transform(), r.ErrorAt(row.Point)
	p.Observation = p.Reading(row.Error, 1)
	return nil
}

// ErrorAt returns the error of a new reading at a point: the typical one, if the point lacks what that is made from.
func (r *Result) ErrorAt(p dataset.Point) float64 {
	if known := r.Data.Errors.At(p); !math.IsNaN(known) {
		return known
	}
	return r.Posterior.TypicalError()
}

// Input returns an evaluated row in the engine's terms.
func (r *Result) Input(row dataset.Row) regression.Input {
	in := regression.Input{Row: row.Design}
	if r.Series != nil {
		in.Time, in.Track = row.Point[r.Series.Timeline.Variable], r.Series.Timeline.TrackOf(row.Point)
	}
	return in
}

// Paths prepares to draw the curve and a new reading jointly at some rows. The error is a [*PointError].
func (r *Result) Paths(rows []dataset.Row) (*regression.Paths, error) {
	if err := r.Evaluate(rows); err != nil {
		return nil, err
	}
	inputs, errors := make([]regression.Input, len(rows)), make([]float64, len(rows))
	for i, row := range rows {
		inputs[i], errors[i] = r.Input(row), r.errorOf(row)
	}
	paths, err := r.Posterior.Paths(inputs, errors)
	for i := 0; err != nil && i < len(rows); i++ {
		if _, fault := r.At(rows[i]); fault != nil {
			return nil, fault
		}
	}
	return paths, err
}

// Evaluate fills in the Design of each row. Where the formula has no value, the
// Design is not finite, and the first such row is reported as a [*PointError].
func (r *Result) Evaluate(rows []dataset.Row) error {
	points := make([]dataset.Point, len(rows))
	for i := range rows {
		points[i] = rows[i].Point
	}
	design, fault := dataset.DesignRows(r.Data.Design.NewEvaluator(), points)
	for i := range rows {
		rows[i].Design = design[i]
	}
	if fault != nil {
		return &PointError{rows[fault.Row].Line, fault}
	}
	return nil
}

// Queries returns evaluated rows for some points. [Result.At] refuses those
// where the formula has no value.
func (r *Result) Queries(points []dataset.Point) []dataset.Row {
	rows := make([]dataset.Row, len(points))
	for i, point := range points {
		rows[i] = Query(point)
	}
	_ = r.Evaluate(rows)
	return rows
}

// Question is what is asked at each of many rows, beyond their bands.
type Question struct {
	Threshold float64 // for the chance of exceeding it; NaN for none
	Score     *Score  // unless nil, it takes in the rows that have a response
}

// Predict answers at each row, in the memory of spare, which may be nil.
func (r *Result) Predict(rows []dataset.Row, q Question, spare []Prediction) ([]Prediction, error) {
	if err := r.Evaluate(rows); err != nil {
		return nil, err
	}
	predictions := slices.Grow(spare[:0], len(rows))[:len(rows)]
	var at Predictive
	for i := range rows {
		row, p := &rows[i], &predictions[i]
		if err := r.atInto(&at, row); err != nil {
			return nil, err
		}
		p.Row, p.Extrapolated = *row, r.extrapolated(row.Point, row.Design)
		p.Mean = at.Latent.Mean()
		p.Centre = p.Mean
		if math.IsNaN(p.Mean) {
			p.Centre = at.Latent.Centre()
		}
		r.measure(&p.Latent, &at.Latent, q.Threshold)
		r.measure(&p.Observation, &at.Observation, q.Threshold)
		if q.Score != nil {
			r.score(q.Score, p, &at.Observation)
		}
	}
	return predictions, nil
}

func (r *Result) measure(s *Spread, q *Quantity, threshold float64) {
	s.SD, s.HalfWidth, s.Above = q.SD(), 0, math.NaN()
	s.Lower, s.Upper = q.Interval(r.Settings.Level)
	if r.Transformed() {
		s.HalfWidth = q.HalfWidth()
	}
	if !math.IsNaN(threshold) {
		s.Above = q.Above(threshold)
	}
}

func (r *Result) score(s *Score, p *Prediction, reading *Quantity) {
	if p.OffScale != nil {
		s.add(math.Inf(-1), false)
	} else if y := r.Transform().Undo(p.Y); !math.IsNaN(y) {
		s.add(reading.Fitted.LogDensity(p.Y)+r.logJacobian(p.Y), y >= p.Observation.Lower && y <= p.Observation.Upper)
	}
}

// PredictAt answers at one point.
func (r *Result) PredictAt(p dataset.Point) (Prediction, error) {
	predictions, err := r.Predict([]dataset.Row{Query(p)}, Question{Threshold: math.NaN()}, nil)
	if err != nil {
		return Prediction{}, err
	}
	return predictions[0], nil
}
