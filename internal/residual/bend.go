package residual

import (
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/regression"
)

// findBend regresses the residuals on a cubic spline in each input, with an F test. It returns which of the
// inputs is the most surely bent, or −1, and whether any could be tested.
func findBend(d *dataset.Data, l *leastSquares, inputs []direction) (bent int, tested bool) {
	fits := alongEach(l, inputs, func(values []float64, s *scratch) splineFit {
		s.residuals = append(s.residuals[:0], l.scaled...)
		s.columns = bendColumns(d, values, l.degrees, bendKnots, s.columns)
		for i := 0; l.weighted && i < len(l.rows); i++ {
			for _, column := range s.columns {
				column[i] /= l.rows[i].Error
			}
		}
		var memory [splineColumns + 1][]float64
		line, spline := fitSpline(append(append(memory[:0], s.columns...), s.residuals))
		if line.explained < 1e-9*l.squares {
			spline.added -= line.added // the model already has them
		}
		return spline
	})
	least := FalseAlarm / float64(len(inputs))
	bent = -1
	for k, fit := range fits {
		if !(fit.added > 0 && fit.added < l.degrees) {
			continue
		}
		tested = true
		f := (fit.explained / fit.added) / (max(l.squares-fit.explained, 1e-16*l.squares) / (l.degrees - fit.added))
		if !(fit.explained > 0.01*l.squares && f > commonF) {
			continue
		}
		if p := (distuv.F{D1: fit.added, D2: l.degrees - fit.added}).Survival(f); p < least {
			least, bent = p, k
		}
	}
	return bent, tested
}

// commonF is an F that chance passes more often than FalseAlarm, with as many columns as a spline has or fewer.
const commonF = 2.5

// bendKnots is how many knots the test for a bend uses, given rows enough.
const bendKnots = 3

// splineColumns is the most columns that the test for a bend fits.
const splineColumns = 4 + bendKnots

// bendColumns returns 1, x, and as much of a cubic spline in x as the degrees of freedom allow.
func bendColumns(d *dataset.Data, x []float64, degrees float64, knots int, spare [][]float64) [][]float64 {
	most := len(x)
	if d.Sampled() {
		most = 129
	}
	if degrees < 15 {
		knots = 0
	}
	columns := dataset.NewBend(x, knots, most).Columns(x, spare)
	if degrees < 6 {
		return columns[:3]
	}
	return columns
}

// fitWithBend fits the rows with the columns of a bend added to their design. It also returns those rows.
// The fit is nil if the design has no room, or too few rows remain.
func fitWithBend(rows []dataset.Row, columns [][]float64, count int) (cleaned, []dataset.Row) {
	if len(rows[0].Design)+len(columns) > regression.MaxWeights {
		return cleaned{}, nil
	}
	rows = slices.Clone(rows)
	for i := range rows {
		design := slices.Grow(slices.Clip(rows[i].Design), len(columns))
		for _, column := range columns {
			design = append(design, column[i])
		}
		rows[i].Design = design
	}
	return clean(newLeastSquares(rows), count), rows
}

// stillBends reports whether the residuals are more curve than noise along an input.
func stillBends(l *leastSquares, input direction) bool {
	var residuals []float64
	for _, i := range input.order(l) {
		residuals = append(residuals, l.scaled[i])
	}
	return stat.Correlation(residuals[1:], residuals[:len(residuals)-1], nil) > 0.5
}
