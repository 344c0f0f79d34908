package limits

import (
	"math"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/inverse"
)

// Standard is a row of the data, read back through the curve.
type Standard struct {
	dataset.Row
	// BackCalculated is the input at which the curve has the row's response: the nearest, if there are several. It is NaN if there is none.
	BackCalculated float64
	// Recovery is that over the row's own input, or NaN for a blank.
	Recovery float64
}

// Standards reads back the rows that are shown, each at its own values of the other inputs.
func Standards(r *analysis.Result, axis int) ([]Standard, error) {
	solver, err := inverse.New(r, axis, 1)
	if err != nil {
		return nil, err
	}
	solver.ManyValues = len(r.Data.Inputs) == 1 && r.Data.Spec.Errors == "" && len(r.Shown) > 4
	standards := make([]Standard, len(r.Shown))
	for i, row := range r.Shown {
		solution, err := solver.Solve(row)
		if err != nil {
			return nil, err
		}
		s, nominal := Standard{row, math.NaN(), math.NaN()}, row.Point[axis]
		for _, x := range solution.Crossings {
			if math.IsNaN(s.BackCalculated) || math.Abs(x-nominal) < math.Abs(s.BackCalculated-nominal) {
				s.BackCalculated = x
			}
		}
		if nominal != 0 {
			s.Recovery = s.BackCalculated / nominal
		}
		standards[i] = s
	}
	return standards, nil
}
