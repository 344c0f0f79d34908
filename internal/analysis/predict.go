package analysis

import (
	"fmt"
	"math"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

// Spread is the uncertainty of the curve, or of a new reading, at one input.
type Spread struct {
	SD           float64 // NaN if it does not exist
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
	return &table.Error{File: file, Line: e.Line, Message: e.Err.Error()}
}

// Distributions returns those of the curve and of a new reading at each row. A
// row whose Error is NaN has the typical one. It fills in each row's Design.
// The error is a [*PointError].
func (r *Result) Distributions(rows []dataset.Row) (latent, observation []regression.Distribution, err error) {
	points := make([]dataset.Point, len(rows))
	for i, row := range rows {
		points[i] = row.Point
	}
	design, fault := dataset.DesignRows(r.Data.Design.NewEvaluator(), points)
	if fault != nil {
		return nil, nil, &PointError{rows[fault.Row].Line, fault}
	}
	latent, observation = make([]regression.Distribution, len(rows)), make([]regression.Distribution, len(rows))
	for i, row := range rows {
		if latent[i], err = r.Posterior.Latent(design[i]); err != nil {
			return nil, nil, &PointError{row.Line, fmt.Errorf("%s is too far from the data to predict", r.Data.Describe(row.Point, r.Data.Inputs))}
		}
		rows[i].Design, observation[i] = design[i], latent[i].WithNoise(r.ErrorOf(row))
	}
	return latent, observation, nil
}

// ErrorOf returns the error of a row, or the typical one if it has none.
func (r *Result) ErrorOf(row dataset.Row) float64 {
	if math.IsNaN(row.Error) {
		return r.Data.Solver.TypicalError()
	}
	return row.Error
}

// Predict answers at each row, with the chance of exceeding a threshold unless
// that is NaN. The rows that have a response are scored.
func (r *Result) Predict(rows []dataset.Row, threshold float64) ([]Prediction, Score, error) {
	var score Score
	latent, observation, err := r.Distributions(rows)
	if err != nil {
		return nil, score, err
	}
	spread := func(d regression.Distribution) Spread {
		s := Spread{SD: d.SD(), Above: math.NaN()}
		if s.Lower, s.Upper = d.Interval(r.Settings.Level); !math.IsNaN(threshold) {
			s.Above = d.Above(threshold)
		}
		return s
	}
	predictions := make([]Prediction, len(rows))
	for i, row := range rows {
		p := Prediction{row, latent[i].Mean(), latent[i].Centre(), spread(latent[i]), spread(observation[i]), r.Prepared.extrapolated(row.Point, row.Design)}
		if predictions[i] = p; !math.IsNaN(row.Y) {
			score.add(observation[i].LogDensity(row.Y), row.Y >= p.Observation.Lower && row.Y <= p.Observation.Upper)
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
