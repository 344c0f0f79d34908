// Package residual tests what least squares leaves for faults in a formula.
package residual

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
)

// FalseAlarm is the chance that one test finds a fault in sound data. There are
// seven tests, and together they must stay below 1 in 20.
const FalseAlarm = 0.006

// Findings are the faults that the residuals show. The zero value is none.
type Findings struct {
	Copies          int     // rows that repeat another
	Outliers        []int   // their lines
	Worst           float64 // the largest studentised residual among them
	Bent            string  // the input along which the data bend away from the curve
	Uneven          string  // what the scatter changes with
	Grows           bool    // whether it grows with that, or shrinks
	Autocorrelation float64 // between neighbouring rows
}

// Examine tests the residuals. One fault can mimic another, so the other tests
// leave out the outliers, and a large bend silences the tests of size.
func Examine(d *dataset.Data) (f Findings) {
	l := newLeastSquares(d.Rows, len(d.Weights))
	if l == nil || l.degrees < 2 {
		return f
	}
	f.Copies = countCopies(d, l)
	if f.Copies > 0 {
		return f
	}
	f.Outliers, f.Worst = findOutliers(l, d.Count)
	if len(f.Outliers) > 0 {
		kept := slices.DeleteFunc(slices.Clone(d.Rows), func(r dataset.Row) bool { return slices.Contains(f.Outliers, r.Line) })
		l = newLeastSquares(kept, len(d.Weights))
	}
	if l == nil || l.degrees < 2 {
		return f
	}
	l.dropExtremes()
	var share float64
	f.Bent, share = findBend(d, l)
	f.Autocorrelation = findAutocorrelation(l, share)
	if share > 0.4 {
		f.Outliers = nil
	} else {
		f.Uneven, f.Grows = findUnevenNoise(d, l)
	}
	return f
}

func (l *leastSquares) dropExtremes() {
	n := 0
	for i, r := range l.rows {
		if !r.Extreme {
			l.fitted[n], l.scaled[n], l.slack[n] = l.fitted[i], l.scaled[i], l.slack[i]
			n++
		}
	}
	l.rows = l.fair
	l.fitted, l.scaled, l.slack = l.fitted[:n], l.scaled[:n], l.slack[:n]
}

// findOutliers applies Bonferroni's bound to the studentised residuals.
func findOutliers(l *leastSquares, count int) (lines []int, worst float64) {
	student := distuv.StudentsT{Sigma: 1, Nu: l.degrees - 1}
	for i, r := range l.rows {
		if t := math.Abs(l.studentised(i)); t > 3.5 && 2*student.CDF(-t)*float64(count) < FalseAlarm {
			lines, worst = append(lines, r.Line), max(worst, t)
		}
	}
	return lines, worst
}

// numericInputs returns the inputs that are numbers or dates, and their values
// scaled to run from −1 to 1.
func numericInputs(d *dataset.Data, rows []dataset.Row) (inputs []dataset.Variable, values [][]float64) {
	for _, v := range d.Inputs {
		if input := d.Variables[v]; input.Kind != formula.Category && input.Max > input.Min {
			scaled := make([]float64, len(rows))
			for i, r := range rows {
				scaled[i] = 2*(r.Point[v]-input.Min)/(input.Max-input.Min) - 1
			}
			inputs, values = append(inputs, input), append(values, scaled)
		}
	}
	return inputs, values
}

// findBend regresses the residuals on a cubic spline in each input, with an
// F test. It also returns the share of their squares that the bend explains.
func findBend(d *dataset.Data, l *leastSquares) (bent string, share float64) {
	residuals, errors := make([]float64, len(l.rows)), make([]float64, len(l.rows))
	for i, r := range l.rows {
		residuals[i], errors[i] = l.scaled[i]*r.Error, r.Error
	}
	if d.Spec.Errors == "" {
		errors = nil
	}
	inputs, values := numericInputs(d, l.rows)
	least := FalseAlarm / float64(len(inputs))
	for k, u := range values {
		columns := bendColumns(u, l.degrees)
		left, added := residualSquares(columns, residuals, errors)
		if straight, rank := residualSquares(columns[:2], residuals, errors); straight > l.squares*(1-1e-9) {
			added -= rank // the model already has them
		}
		explained := l.squares - left
		if !(added > 0 && added < l.degrees && explained > 0.01*l.squares) {
			continue
		}
		f := (explained / added) / (max(left, 1e-16*l.squares) / (l.degrees - added))
		if p := (distuv.F{D1: added, D2: l.degrees - added}).Survival(f); p < least {
			least, bent, share = p, inputs[k].Name, explained/l.squares
		}
	}
	return bent, share
}

// bendColumns returns 1, u, and as much of a cubic spline in u as the degrees of freedom allow.
func bendColumns(u []float64, degrees float64) [][]float64 {
	knots := []float64{}
	if degrees >= 15 {
		knots = formula.Landmarks(u, 5, 129)[1:4]
	}
	columns := make([][]float64, 4+len(knots))
	for j := range columns {
		columns[j] = make([]float64, len(u))
	}
	for i, x := range u {
		columns[0][i], columns[1][i], columns[2][i], columns[3][i] = 1, x, x*x, x*x*x
		for k, knot := range knots {
			distance := math.Abs(x - knot)
			columns[4+k][i] = distance * distance * distance
		}
	}
	if degrees < 6 {
		return columns[:3]
	}
	return columns
}

// findUnevenNoise looks for a trend in the size of the residuals, along the fitted
// values and along each input.
func findUnevenNoise(d *dataset.Data, l *leastSquares) (along string, grows bool) {
	if l.degrees < 10 {
		return "", false
	}
	sizes := make([]float64, len(l.rows)) // square roots, which are close to normal
	for i, r := range l.scaled {
		sizes[i] = math.Sqrt(math.Abs(r) / math.Sqrt(max(l.slack[i], 1e-8)))
	}
	inputs, directions := numericInputs(d, l.rows)
	if len(d.Weights) > 2 || len(inputs) == 0 {
		inputs, directions = append(inputs, dataset.Variable{}), append(directions, l.fitted)
		inputs[len(inputs)-1].Name = "the fitted " + d.Design.Response()
	}
	student := distuv.StudentsT{Sigma: 1, Nu: l.degrees - 2}
	for k, x := range directions {
		r := stat.Correlation(x, sizes, nil)
		t := math.Abs(r) * math.Sqrt(student.Nu/(1-r*r))
		if !(math.Abs(r) > 0.1) || 2*student.CDF(-t)*float64(len(directions)) > FalseAlarm {
			continue
		}
		return inputs[k].Name, r > 0
	}
	return "", false
}

// findAutocorrelation correlates the residuals of neighbouring rows, less the
// share of them that is a bend, along which neighbours agree anyway.
func findAutocorrelation(l *leastSquares, bent float64) float64 {
	var products, squares, pairs float64
	for i := 1; i < len(l.rows); i++ {
		if l.rows[i].Line-l.rows[i-1].Line <= 2 {
			a, b := l.scaled[i-1], l.scaled[i]
			products, squares, pairs = products+a*b, squares+(a*a+b*b)/2, pairs+1
		}
	}
	r := (products/squares - bent) / (1 - bent)
	if pairs < 10 || !(r > 0.1) || distuv.UnitNormal.Survival((r+1/pairs)*math.Sqrt(pairs)) > FalseAlarm {
		return 0
	}
	return r
}
