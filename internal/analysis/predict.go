package analysis

import (
	"fmt"
	"math"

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
func (r *Result) At(row dataset.Row) (Predictive, error) {
	if row.Design == nil {
		rows := []dataset.Row{row}
		if err := r.Evaluate(rows); err != nil {
			return Predictive{}, err
		}
		row = rows[0]
	}
	latent, err := r.Posterior.At(r.Input(row))
	if err != nil {
		place := r.Data.Describe(row.Point, r.Data.Inputs)
		return Predictive{}, &PointError{row.Line, fmt.Errorf("%s is too far from the data to predict", place)}
	}
	p := Predictive{Latent: r.InUnits(latent), pointError: r.ErrorAt(row.Point)}
	p.Observation = p.Reading(row.Error, 1)
	return p, nil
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
	for i, row := range rows {
		points[i] = row.Point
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

// Predict answers at each row, with the chance of exceeding a threshold unless
// that is NaN. The rows that have a response are scored.
func (r *Result) Predict(rows []dataset.Row, threshold float64) ([]Prediction, Score, error) {
	var score Score
	if err := r.Evaluate(rows); err != nil {
		return nil, score, err
	}
	spread := func(d Quantity) Spread {
		s := Spread{SD: d.SD(), Above: math.NaN()}
		s.Lower, s.Upper = d.Interval(r.Settings.Level)
		if r.Transformed() {
			s.HalfWidth = d.HalfWidth()
		}
		if !math.IsNaN(threshold) {
			s.Above = d.Above(threshold)
		}
		return s
	}
	predictions := make([]Prediction, len(rows))
	for i, row := range rows {
		at, err := r.At(row)
		if err != nil {
			return nil, score, err
		}
		observation := spread(at.Observation)
		predictions[i] = Prediction{
			Row:          row,
			Mean:         at.Latent.Mean(),
			Centre:       at.Latent.Centre(),
			Latent:       spread(at.Latent),
			Observation:  observation,
			Extrapolated: r.extrapolated(row.Point, row.Design),
		}
		if row.OffScale != nil {
			score.add(math.Inf(-1), false)
		} else if y := r.Transform().Undo(row.Y); !math.IsNaN(y) {
			score.add(at.Observation.Fitted.LogDensity(row.Y)+r.logJacobian(row.Y), y >= observation.Lower && y <= observation.Upper)
		}
	}
	return predictions, score, nil
}

// PredictAt answers at one point.
func (r *Result) PredictAt(p dataset.Point) (Prediction, error) {
	predictions, _, err := r.Predict([]dataset.Row{Query(p)}, math.NaN())
	if err != nil {
		return Prediction{}, err
	}
	return predictions[0], nil
}
