package residual

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
)

// noiseDirections returns what the size of the residuals may change along.
func noiseDirections(d *dataset.Data, inputs []direction) []direction {
	if len(d.Weights) > 2 || (len(inputs) == 0 && len(d.Inputs) > 0) {
		return append(slices.Clip(inputs), fittedValue)
	}
	return inputs
}

// commonT is a t that chance passes more often than FalseAlarm, with any degrees of freedom.
const commonT = 2.7

// findUnevenNoise looks for a trend in the size of the residuals. It returns the first direction with one, or −1.
func findUnevenNoise(l *leastSquares, directions []direction) (along int, grows bool) {
	s := borrow()
	defer s.release()
	s.residuals = resized(s.residuals, len(l.rows))
	sizes := s.residuals // square roots, which are close to normal
	for i, r := range l.scaled {
		sizes[i] = math.Sqrt(math.Abs(r) / math.Sqrt(math.Abs(l.slack[i])+1e-8))
	}
	spread := centre(sizes)
	correlations := alongEach(l, directions, func(values []float64, _ *scratch) float64 {
		scale := spread * centre(values)
		return floats.Dot(values, sizes) / scale
	})
	student := distuv.StudentsT{Sigma: 1, Nu: l.degrees - 2}
	for k, r := range correlations {
		t := math.Abs(r) * math.Sqrt(student.Nu/(1-r*r))
		if math.Abs(r) > 0.1 && t > commonT && 2*student.CDF(-t)*float64(len(directions)) <= FalseAlarm {
			return k, r > 0
		}
	}
	return -1, false
}

// centre subtracts their mean from some values, and returns the norm of what is left.
func centre(values []float64) float64 {
	floats.AddConst(-floats.Sum(values)/float64(len(values)), values)
	return math.Sqrt(floats.Dot(values, values))
}

// findAutocorrelation correlates the residuals of neighbouring rows. It returns 0 unless the correlation is clearly positive.
func findAutocorrelation(l *leastSquares) (correlation float64, untested Reason) {
	var products, squares, pairs float64
	for i := 1; i < len(l.rows); i++ {
		if l.rows[i].Place-l.rows[i-1].Place <= 2 {
			a, b := l.scaled[i-1], l.scaled[i]
			products, squares, pairs = products+a*b, squares+(a*a+b*b)/2, pairs+1
		}
	}
	switch r := products / squares; {
	case len(l.rows) <= 10:
		return 0, TooFewRows
	case pairs < 10:
		return 0, NoNeighbours
	case r > 0.1 && distuv.UnitNormal.Survival((r+1/pairs)*math.Sqrt(pairs)) <= FalseAlarm:
		return r, ""
	default:
		return 0, ""
	}
}
