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
	rows := slices.Concat(d.Rows, d.Suspects)
	l := newLeastSquares(rows)
	if l == nil {
		return AllUntested(TooFewRows)
	}
	if copies := findCopies(d, l); len(copies) > 0 && !l.exact {
		rows = slices.DeleteFunc(rows, func(r dataset.Row) bool { return copies[r.Line] })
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
	c, bends := f.allowForBends(d, rows, c, count)
	if c.exact {
		f.Untested.Uneven, f.Untested.Autocorrelation = HiddenByBend, HiddenByBend
		f.addOutliers(l, c)
		return f
	}
	for _, input := range bends {
		c.outliers = c.standingOut(numericInputs(d, c.rows)[input], true)
	}
	sound := c.fittedOnly()
	f.Autocorrelation, f.Untested.Autocorrelation = findAutocorrelation(sound)
	directions := noiseDirections(d, sound)
	switch {
	case len(directions) == 0:
		f.Untested.Uneven = NoInputs
	case sound.degrees < 10:
		f.Untested.Uneven = TooFewRows
	case slices.ContainsFunc(bends, func(input int) bool { return stillBends(sound, directions[input]) }):
		f.Untested.Uneven = HiddenByBend
	default:
		if along, grows := findUnevenNoise(sound, directions); along >= 0 {
			f.Uneven, f.Grows = directions[along].name, grows
			c.outliers = c.standingOut(noiseDirections(d, c.leastSquares)[along], false)
		}
	}
	f.addOutliers(l, c)
	return f
}

// allowForBends adds a spline to the fit for each bent input, and judges the outliers afresh against it.
// It returns that fit, and which of the numeric inputs were bent.
func (f *Findings) allowForBends(d *dataset.Data, rows []dataset.Row, c cleaned, count int) (_ cleaned, bends []int) {
	for len(bends) < maxBends && !c.exact {
		input, tested := findBend(d, c.fittedOnly())
		if !tested && len(bends) == 0 {
			f.Untested.Bend = whyNoBendTest(d, c.leastSquares)
		}
		if input < 0 || slices.Contains(bends, input) {
			break
		}
		along := numericInputs(d, rows)[input]
		if len(bends) == 0 {
			f.Bent = along.name
		}
		bends = append(bends, input)
		next, wider := fitWithBend(rows, bendColumns(d, along.values, c.degrees, bendKnots, nil), count)
		if next.leastSquares == nil {
			break
		}
		// A bend that dwarfs the noise needs more knots, or what is left of it would pass for other faults.
		if knots := min(int(c.degrees/5), 15); next.squares < 0.01*c.squares && knots > bendKnots {
			fine, widest := fitWithBend(rows, bendColumns(d, along.values, c.degrees, knots, nil), count)
			if fine.leastSquares != nil {
				next, wider = fine, widest
			}
		}
		rows = wider
		c = next
	}
	return c, bends
}

func whyNoBendTest(d *dataset.Data, l *leastSquares) Reason {
	switch {
	case len(numericInputs(d, nil)) == 0:
		return NoNumbers
	case l.degrees < 6:
		return TooFewRows
	default:
		return TooFewValues
	}
}

// addOutliers lists the outliers of c. If no fit could be made without them, their distance is that in first.
func (f *Findings) addOutliers(first *leastSquares, c cleaned) {
	if c.leastSquares == nil {
		c.leastSquares = first
	}
	for _, i := range c.outliers {
		f.Outliers = append(f.Outliers, c.rows[i].Line)
		f.Worst = max(f.Worst, math.Abs(c.studentised(i)))
	}
	slices.Sort(f.Outliers)
}
