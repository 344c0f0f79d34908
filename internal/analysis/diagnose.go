package analysis

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/text"
)

// diagnose tests the residuals. One fault mimics others, so a bend that makes
// much of the residuals silences the tests of size, and the other tests are run without the outliers.
func diagnose(d *dataset.Data) (notes []Note) {
	l := newLeastSquares(d.Rows, len(d.Weights))
	if l == nil || l.degrees < 2 {
		return notes
	}
	if notes = duplicateNotes(d, l); notes != nil {
		return notes
	}
	outliers, worst := findOutliers(l, d.Count)
	if len(outliers) > 0 {
		kept := slices.DeleteFunc(slices.Clone(d.Rows), func(r dataset.Row) bool { return slices.Contains(outliers, r.Line) })
		l = newLeastSquares(kept, len(d.Weights))
	}
	if l != nil && l.degrees >= 2 {
		l.dropExtremes()
		var bent float64
		if notes, bent = curvatureNotes(d, l); bent > 0.4 {
			notes = append(notes, autocorrelationNotes(l, bent)...)
			return notes
		}
		notes = slices.Concat(notes, unevenNotes(d, l), autocorrelationNotes(l, bent))
	}
	if len(outliers) > 0 {
		notes = append(notes, outlierNote(outliers, worst))
	}
	return notes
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
		if t := math.Abs(l.studentised(i)); t > 3.5 && 2*student.CDF(-t)*float64(count) < falseAlarm {
			lines, worst = append(lines, r.Line), max(worst, t)
		}
	}
	return lines, worst
}

func outlierNote(lines []int, worst float64) Note {
	var tally dataset.Tally
	var excluded dataset.Lines
	for _, line := range lines {
		tally.Add(line)
	}
	for _, line := range tally.Lines {
		excluded = excluded.Toggle(line)
	}
	distance := text.Digits(worst, 2)
	if worst >= 100 {
		distance = "over 100"
	}
	finding := fmt.Sprintf("The reading on %s lies %s sds from the curve of the others.", tally, distance)
	if len(lines) > 1 {
		finding = fmt.Sprintf("The readings on %s lie as far as %s sds from the curve of the others.", tally, distance)
	}
	return Note{Outlier, finding, fmt.Sprintf("Check the data, or compare with --exclude %s.", excluded), "Check it in the Data view, where Space excludes a row."}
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

// curvatureNotes regresses the residuals on a cubic spline in each input, with an
// F test. It also returns the share of their squares that the bend explains.
func curvatureNotes(d *dataset.Data, l *leastSquares) (notes []Note, share float64) {
	residuals, errors := make([]float64, len(l.rows)), make([]float64, len(l.rows))
	for i, r := range l.rows {
		residuals[i], errors[i] = l.scaled[i]*r.Error, r.Error
	}
	if d.Spec.Errors == "" {
		errors = nil
	}
	inputs, values := numericInputs(d, l.rows)
	least, bent := falseAlarm/float64(len(inputs)), ""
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
	if bent == "" {
		return nil, 0
	}
	remedy := fmt.Sprintf("Try spline(%s, 5), or a transform.", formula.Quote(bent))
	if bendier, err := d.Design.ChangeDegree(bent, 1); err == nil {
		remedy = fmt.Sprintf("Try '%s', a spline or a transform.", bendier)
	}
	return []Note{{Curvature, fmt.Sprintf("The data bend away from the curve along %s.", bent), remedy, "Press ] for a higher degree, or f to edit the formula."}}, share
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

// unevenNotes looks for a trend in the size of the residuals, along the fitted
// values and along each input.
func unevenNotes(d *dataset.Data, l *leastSquares) []Note {
	if l.degrees < 10 {
		return nil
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
		if !(math.Abs(r) > 0.1) || 2*student.CDF(-t)*float64(len(directions)) > falseAlarm {
			continue
		}
		change := "grows"
		if r < 0 {
			change = "shrinks"
		}
		finding := fmt.Sprintf("The scatter %s with %s, so one noise level makes the band too wide in places and too narrow in others.", change, inputs[k].Name)
		return []Note{{Code: UnevenNoise, Finding: finding, Remedy: "Try the log of the response, or --errors."}}
	}
	return nil
}

// autocorrelationNotes correlates the residuals of neighbouring rows, less the
// share of them that is a bend, along which neighbours agree anyway.
func autocorrelationNotes(l *leastSquares, bent float64) []Note {
	var products, squares, pairs float64
	for i := 1; i < len(l.rows); i++ {
		if l.rows[i].Line-l.rows[i-1].Line <= 2 {
			a, b := l.scaled[i-1], l.scaled[i]
			products, squares, pairs = products+a*b, squares+(a*a+b*b)/2, pairs+1
		}
	}
	r := (products/squares - bent) / (1 - bent)
	if pairs < 10 || !(r > 0.1) || distuv.UnitNormal.Survival((r+1/pairs)*math.Sqrt(pairs)) > falseAlarm {
		return nil
	}
	return []Note{{
		Code:    Autocorrelation,
		Finding: fmt.Sprintf("Neighbouring rows err alike (correlation %.2f), so they count for less than they seem to and the latent band is too narrow.", r),
		Remedy:  "Add the missing input, a season or a spline, or average the rows in blocks.",
	}}
}
