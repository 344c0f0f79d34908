package residual

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/numeric"
)

// cleaned is a fit that leaves out its outliers.
type cleaned struct {
	*leastSquares
	outliers []int // positions among its rows, rising
}

// clean finds the outliers among count rows, of which l has all that could be. It looks again
// once some are left out, since a large one hides the small. The fit is nil if too few rows remain.
func clean(l *leastSquares, count int) cleaned {
	c := cleaned{leastSquares: l}
	for round := 0; l != nil && round < 5; round++ {
		isKnown := func(i int) bool { _, known := slices.BinarySearch(c.outliers, i); return known }
		found := slices.DeleteFunc(c.beyondBound(FalseAlarm/float64(count)), isKnown)
		if len(found) == 0 {
			found = slices.DeleteFunc(c.masked(count), isKnown)
		}
		if len(found) == 0 || (len(c.outliers) > 0 && 4*(len(c.outliers)+len(found)) > count) {
			break
		}
		c.outliers = slices.Sorted(slices.Values(append(c.outliers, found...)))
		rest := c.without(found)
		settled := rest == nil || rest == c.leastSquares || rest.exact
		c.leastSquares = rest
		if settled {
			break
		}
	}
	return c
}

// beyondBound returns the rows whose studentised residual has less than a given chance.
func (l *leastSquares) beyondBound(chance float64) (positions []int) {
	const least = 3.5
	// Only a row with this much of the squares, for its slack, can be so many standard errors out.
	share := l.squares * least * least / (l.degrees + least*least)
	student := distuv.StudentsT{Sigma: 1, Nu: l.degrees - 1}
	for i, r := range l.scaled {
		if r*r < share*l.slack[i] {
			continue
		}
		if t := math.Abs(l.studentised(i)); t > least && (l.rows[i].Extreme || !l.exact) && 2*student.CDF(-t) < chance {
			positions = append(positions, i)
		}
	}
	return positions
}

// masked returns outliers that hide each other by inflating the scatter. It leaves out all the rows that
// the median residual makes suspect, and tests those. Choosing them flatters the test, so its bound is stricter.
func (l *leastSquares) masked(count int) []int {
	s := borrow()
	defer s.release()
	s.residuals = append(s.residuals[:0], l.fittedOnly().scaled...)
	middle, scatter := medianAndScatter(s.residuals)
	bound := max(3.5, -distuv.UnitNormal.Quantile(FalseAlarm/float64(count))) * scatter
	var suspects []int
	for i, r := range l.scaled {
		if math.Abs(r-middle) > bound && !l.rows[i].Extreme {
			suspects = append(suspects, i)
		}
	}
	if len(suspects) < 2 || 4*len(suspects) > len(l.fair) {
		return nil
	}
	rest := l.without(suspects)
	if rest == nil || rest.exact { // as when coarse readings are mostly equal
		return nil
	}
	return rest.beyondBound(FalseAlarm / float64(count) / 100)
}

// medianAndScatter returns the median, and a standard deviation from the median distance to it. It overwrites the values.
func medianAndScatter(values []float64) (median, scatter float64) {
	median = numeric.Select(values, len(values)/2)
	for i, x := range values {
		values[i] = math.Abs(x - median)
	}
	return median, 1.4826 * numeric.Select(values, len(values)/2)
}

// standingOut returns the outliers that are also far from their neighbours along a direction. The rest
// are the noisy end of uneven noise, or a part of a bend that the spline cannot follow.
func (c cleaned) standingOut(along direction, bent bool) (outliers []int) {
	const neighbours, bound = 10, 5 // on each side; in sds
	var others []float64            // the residuals of the fitted rows, in order
	places := map[int]int{}         // how many of those precede each outlier
	var curve []float64             // and their fitted values
	for _, i := range along.order(c.leastSquares) {
		if c.rows[i].Extreme {
			places[i] = len(others)
		} else {
			others = append(others, c.scaled[i])
			curve = append(curve, c.fitted[i])
		}
	}
	for _, i := range c.outliers {
		at := places[i]
		near := others[max(at-neighbours, 0):min(at+neighbours, len(others))]
		mean, sd := stat.MeanStdDev(near, nil)
		least := bound * sd
		if bent && (at == 0 || at == len(others)) { // past the last sound row, a bend may steepen
			end := curve[max(at-3, 0):min(at+3, len(curve))]
			least = max(least, 3*(slices.Max(end)-slices.Min(end))/c.rows[i].Error)
		}
		if math.Abs(c.scaled[i]-mean) > least {
			outliers = append(outliers, i)
		}
	}
	return outliers
}
