// Package residual tests what least squares leaves for faults in a formula.
package residual

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
)

// FalseAlarm is the chance that one test finds a fault in sound data. There are
// seven tests, and together they must stay below 1 in 20.
const FalseAlarm = 0.006

// maxBends is how many bent inputs are allowed for.
const maxBends = 3

// Findings are the faults that the residuals show. A fault's zero value means none, or that it is Untested.
type Findings struct {
	Copies          int     // rows that repeat another
	Outliers        []int   // their lines
	Worst           float64 // the largest studentised residual among them
	Bent            string  // the input along which the data bend away from the curve
	Uneven          string  // what the scatter changes with
	Grows           bool    // whether it grows with that, or shrinks
	Autocorrelation float64 // between neighbouring rows, once a spline has taken up any bend
	Untested        Untested
}

// Untested says why each test could not be made. It is "" for those that were.
type Untested struct{ Copies, Outliers, Bend, Uneven, Autocorrelation Reason }

// Reason is why a test was not made, in a few words.
type Reason string

// The reasons that lie in the data.
const (
	TooFewRows   Reason = "too few rows"
	ExactFit     Reason = "exact fit"
	NoNumbers    Reason = "no numeric input"
	NoInputs     Reason = "no input"
	TooFewValues Reason = "too few distinct inputs"
	NoNeighbours Reason = "rows are not adjacent"
	HiddenByBend Reason = "hidden by the bend"
)

// AllUntested returns the findings of no test.
func AllUntested(why Reason) Findings { return Findings{Untested: Untested{why, why, why, why, why}} }

// unfit returns why a fit has no residuals to examine, or "".
func unfit(l *leastSquares) Reason {
	switch {
	case l == nil:
		return TooFewRows
	case l.exact:
		return ExactFit
	default:
		return ""
	}
}

// Examine tests the residuals. One fault can hide or mimic another, so each test allows for the
// faults found before it: copies and outliers are left out, and a spline takes up a bend.
func Examine(d *dataset.Data) (f Findings) {
	if d.Solver.ExactFit() && d.Count > d.Solver.Rank() {
		return AllUntested(ExactFit)
	}
	s := borrow()
	defer s.release()
	l := firstFit(d, s)
	if l == nil {
		return AllUntested(TooFewRows)
	}
	rows := l.rows
	if copies := findCopies(d, l); len(copies) > 0 && !l.exact {
		rows = slices.DeleteFunc(slices.Clone(rows), func(r dataset.Row) bool { return copies[r.Line] })
		l = newLeastSquares(rows)
		if why := unfit(l); why != "" {
			f = AllUntested(why)
			f.Copies, f.Untested.Copies = len(copies), ""
			return f
		}
		f.Copies = len(copies)
	}
	count := d.Count - f.Copies
	c := clean(l, count)
	if why := unfit(c.leastSquares); why != "" {
		f.Untested = Untested{Bend: why, Uneven: why, Autocorrelation: why}
		f.addOutliers(l, c)
		return f
	}
	inputs := numericInputs(d)
	c, bends := f.allowForBends(d, inputs, rows, c, count)
	if c.exact {
		f.Untested.Uneven, f.Untested.Autocorrelation = HiddenByBend, HiddenByBend
		f.addOutliers(l, c)
		return f
	}
	for _, input := range bends {
		c.outliers = c.standingOut(input, true)
	}
	sound := c.fittedOnly()
	f.Autocorrelation, f.Untested.Autocorrelation = findAutocorrelation(sound)
	directions := noiseDirections(d, inputs)
	switch {
	case len(directions) == 0:
		f.Untested.Uneven = NoInputs
	case sound.degrees < 10:
		f.Untested.Uneven = TooFewRows
	case slices.ContainsFunc(bends, func(input direction) bool { return stillBends(sound, input) }):
		f.Untested.Uneven = HiddenByBend
	default:
		if along, grows := findUnevenNoise(sound, directions); along >= 0 {
			f.Uneven, f.Grows = directions[along].name(d), grows
			c.outliers = c.standingOut(directions[along], false)
		}
	}
	f.addOutliers(l, c)
	return f
}

// allowForBends adds a spline to the fit for each bent input, and judges the outliers afresh against it.
// It returns that fit, and the inputs that were bent.
func (f *Findings) allowForBends(d *dataset.Data, inputs []direction, rows []dataset.Row, c cleaned, count int) (cleaned, []direction) {
	var bends []direction
	for len(bends) < maxBends && !c.exact {
		bent, tested := findBend(d, c.fittedOnly(), inputs)
		if !tested && len(bends) == 0 {
			f.Untested.Bend = whyNoBendTest(inputs, c.leastSquares)
		}
		if bent < 0 || slices.Contains(bends, inputs[bent]) {
			break
		}
		values := gather(c.leastSquares, nil, inputs[bent])
		if len(bends) == 0 {
			f.Bent = inputs[bent].name(d)
		}
		bends = append(bends, inputs[bent])
		next, wider := fitWithBend(rows, bendColumns(d, values, c.degrees, bendKnots, nil), count)
		if next.leastSquares == nil {
			break
		}
		// A bend that dwarfs the noise needs more knots, or what is left of it would pass for other faults.
		if knots := min(int(c.degrees/5), 15); next.squares < 0.01*c.squares && knots > bendKnots {
			fine, widest := fitWithBend(rows, bendColumns(d, values, c.degrees, knots, nil), count)
			if fine.leastSquares != nil {
				next, wider = fine, widest
			}
		}
		rows = wider
		c = next
	}
	return c, bends
}

func whyNoBendTest(inputs []direction, l *leastSquares) Reason {
	switch {
	case len(inputs) == 0:
		return NoNumbers
	case l.degrees < 6:
		return TooFewRows
	default:
		return TooFewValues
	}
}

// addOutliers lists the outliers of c. Where the other rows give no curve to measure from, the distance is that in first.
func (f *Findings) addOutliers(first *leastSquares, c cleaned) {
	if c.leastSquares == nil {
		c.leastSquares = first
	}
	for _, i := range c.outliers {
		f.Outliers = append(f.Outliers, c.rows[i].Line)
		distance := c.studentised(i)
		if math.IsInf(c.slack[i], 1) {
			distance = first.studentised(i)
		}
		f.Worst = max(f.Worst, math.Abs(distance))
	}
	slices.Sort(f.Outliers)
}
