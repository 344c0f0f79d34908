package formula

import (
	"slices"
	"sort"

	"gonum.org/v1/gonum/mat"

	"github.com/credible/credible/internal/text"
)

// spline is a basis of natural cubic splines. Function k is 1 at knot k+1 and 0
// at the others, so its weight is the curve's rise from the first knot to that one.
type spline struct {
	knots  []float64
	slopes [][]float64 // [knot][function]
}

// newSpline puts the boundary knots at the extremes of all the values, and the
// others at quantiles of the fair sample. Both are sorted.
func newSpline(f factor, fair, all []float64) *spline {
	distinct := slices.Compact(all)
	if len(distinct) <= f.size {
		f.source.fail("%s has only %s, too few for a spline with %d degrees of freedom; use fewer",
			f.source.spell(unquoted), text.Count(len(distinct), "distinct value"), f.size)
	}
	s := &spline{knots: quantileKnots(fair, distinct, f.size)}
	if len(slices.Compact(slices.Clone(s.knots))) < len(s.knots) { // ties in the data
		s.knots = quantileKnots(distinct, distinct, f.size)
	}
	// The fit is done on knots scaled to 0..1, where its system is well conditioned.
	width := s.knots[f.size] - s.knots[0]
	scaled := make([]float64, len(s.knots))
	for i, x := range s.knots {
		scaled[i] = (x - s.knots[0]) / width
		if i > 0 && !(scaled[i] > scaled[i-1]) {
			f.source.fail("the values of %s are too unevenly spread for a spline; try its log", f.source.spell(unquoted))
		}
	}
	for _, slopes := range naturalSlopes(scaled) {
		for k := range slopes {
			slopes[k] /= width
		}
		s.slopes = append(s.slopes, slopes[1:])
	}
	return s
}

func quantileKnots(sorted, distinct []float64, intervals int) []float64 {
	knots := []float64{distinct[0]}
	for i := 1; i < intervals && len(sorted) > 0; i++ {
		position := float64(i*(len(sorted)-1)) / float64(intervals)
		below := int(position)
		above := min(below+1, len(sorted)-1)
		knots = append(knots, sorted[below]+(position-float64(below))*(sorted[above]-sorted[below]))
	}
	for len(knots) <= intervals {
		knots = append(knots, distinct[len(distinct)-1])
	}
	return knots
}

// naturalSlopes returns, at each knot, the slope of each natural spline that is
// 1 at one knot and 0 at the rest. Continuous curvature, zero at the ends, makes
// the system tridiagonal.
func naturalSlopes(knots []float64) [][]float64 {
	n := len(knots)
	system, jumps := mat.NewTridiag(n, nil, nil, nil), mat.NewDense(n, n, nil)
	for i := range n - 1 {
		w := 1 / (knots[i+1] - knots[i])
		system.SetBand(i, i+1, w)
		system.SetBand(i+1, i, w)
		for _, end := range []int{i, i + 1} {
			system.SetBand(end, end, system.At(end, end)+2*w)
			jumps.Set(end, i+1, jumps.At(end, i+1)+3*w*w)
			jumps.Set(end, i, jumps.At(end, i)-3*w*w)
		}
	}
	var solution mat.Dense
	_ = system.SolveTo(&solution, false, jumps) // diagonally dominant, so never singular
	slopes := make([][]float64, n)
	for i := range slopes {
		slopes[i] = solution.RawRowView(i)
	}
	return slopes
}

// evaluate writes function k at each x to out[k]. Beyond the knots each is straight.
func (s *spline) evaluate(xs []float64, out [][]float64) {
	last := len(s.knots) - 1
	for row, x := range xs {
		i := sort.SearchFloat64s(s.knots[1:last], x)
		width := s.knots[i+1] - s.knots[i]
		// Hermite form: the shares of the values and slopes at the two ends.
		var right, leftSlope, rightSlope float64
		switch t := (x - s.knots[i]) / width; {
		case t < 0:
			leftSlope = x - s.knots[0]
		case t > 1:
			right, rightSlope = 1, x-s.knots[last]
		default:
			right, leftSlope, rightSlope = t*t*(3-2*t), width*t*(1-t)*(1-t), width*t*t*(t-1)
		}
		for k, column := range out {
			column[row] = leftSlope*s.slopes[i][k] + rightSlope*s.slopes[i+1][k]
		}
		out[i][row] += right
		if i > 0 {
			out[i-1][row] += 1 - right
		}
	}
}
