package residual

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/regression"
)

// direction is a number that the residuals may change along: an input, or the fitted value.
type direction struct {
	name   string
	values []float64 // for each row of a fit
}

// numericInputs returns the inputs that are numbers or dates.
func numericInputs(d *dataset.Data, rows []dataset.Row) (inputs []direction) {
	values := dataset.ByVariable(rows)
	if values == nil {
		values = make([][]float64, len(d.Variables))
	}
	for _, v := range d.Inputs {
		if input := d.Variables[v]; input.Kind != formula.Category && input.Max > input.Min {
			inputs = append(inputs, direction{input.Name, values[v]})
		}
	}
	return inputs
}

// order returns the positions of the rows along the direction.
func (x direction) order(rows []dataset.Row) []int {
	order := make([]int, len(rows))
	for i := range order {
		order[i] = i
	}
	// Ties are broken by the bits of the response, which say nothing of its size or of the order of the rows.
	scramble := func(i int) uint64 {
		return bits.ReverseBytes64(math.Float64bits(rows[i].Y)*0x9e3779b97f4a7c15) * 0x9e3779b97f4a7c15
	}
	slices.SortFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(x.values[a], x.values[b]), cmp.Compare(scramble(a), scramble(b)))
	})
	return order
}

// findBend regresses the residuals on a cubic spline in each input, with an F test. It returns which of the
// numeric inputs is the most surely bent, or −1, and whether any could be tested.
func findBend(d *dataset.Data, l *leastSquares) (bent int, tested bool) {
	residuals, errors := make([]float64, len(l.rows)), make([]float64, len(l.rows))
	for i, r := range l.rows {
		residuals[i], errors[i] = l.scaled[i]*r.Error, r.Error
	}
	if slices.Min(errors) == 1 && slices.Max(errors) == 1 {
		errors = nil
	}
	inputs := numericInputs(d, l.rows)
	least := FalseAlarm / float64(len(inputs))
	bent = -1
	var columns [][]float64
	for k, input := range inputs {
		columns = bendColumns(d, input.values, l.degrees, bendKnots, columns)
		left, added := residualSquares(columns, residuals, errors)
		if straight, rank := residualSquares(columns[:2], residuals, errors); straight > l.squares*(1-1e-9) {
			added -= rank // the model already has them
		}
		if !(added > 0 && added < l.degrees) {
			continue
		}
		tested = true
		explained := l.squares - left
		f := (explained / added) / (max(left, 1e-16*l.squares) / (l.degrees - added))
		if !(explained > 0.01*l.squares) {
			continue
		}
		if p := (distuv.F{D1: added, D2: l.degrees - added}).Survival(f); p < least {
			least, bent = p, k
		}
	}
	return bent, tested
}

// bendKnots is how many knots the test for a bend uses, given rows enough.
const bendKnots = 3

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
	for _, i := range input.order(l.rows) {
		residuals = append(residuals, l.scaled[i])
	}
	return stat.Correlation(residuals[1:], residuals[:len(residuals)-1], nil) > 0.5
}
