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

// Spread is what the knots of a spline need to know of its input.
type Spread struct {
	Count int
	// At returns the value at a rank, from 0, that [Design.KnotRanks] lists.
	At func(rank int) float64
	// Distinct returns the distinct values, sorted. It is called only if ties put two knots together.
	Distinct func() []float64
}

func (d *Design) splineAtoms() (atoms []int) {
	for a, atom := range d.atoms {
		if atom.kind == splineFactor {
			atoms = append(atoms, a)
		}
	}
	return atoms
}

// SplineInputs returns the input of each spline at some rows, which are given by variable.
func (d *Design) SplineInputs(values [][]float64, rows int) (inputs [][]float64, fault *RowError) {
	e := d.NewEvaluator()
	e.start(values, rows)
	for _, a := range d.splineAtoms() {
		inputs = append(inputs, e.expression(d.atoms[a].source))
	}
	return inputs, e.fault
}

// KnotRanks returns, for each spline, the ranks among count values that decide its knots.
func (d *Design) KnotRanks(count int) (ranks [][]int) {
	for _, a := range d.splineAtoms() {
		var asked []int
		quantileKnots(count, d.atoms[a].size, func(rank int) float64 {
			asked = append(asked, rank)
			return 0
		})
		ranks = append(ranks, asked)
	}
	return ranks
}

// WithKnots returns the design with each spline's knots placed by the spread of its input. Its error is an [*Error].
func (d *Design) WithKnots(spreads []Spread) (placed *Design, err error) {
	defer catch(d.text, &err)
	other := *d
	other.atoms = slices.Clone(d.atoms)
	for i, a := range d.splineAtoms() {
		other.atoms[a].spline = placeSpline(d.atoms[a].factor, spreads[i])
	}
	return &other, nil
}

// newSpline places a spline by the sorted values of a survey. If the fair ones are only
// a sample, it returns nil: the design then needs [Design.WithKnots].
func newSpline(f factor, fair, all []float64) *spline {
	if len(fair) < len(all) {
		return nil
	}
	distinct := slices.Compact(slices.Clone(all))
	requireDistinct(f, len(distinct))
	return placeSpline(f, Spread{len(all), func(rank int) float64 { return all[rank] }, func() []float64 { return distinct }})
}

func requireDistinct(f factor, count int) {
	if count <= f.size {
		f.source.fail("%s has only %s, too few for a spline with %d degrees of freedom; use fewer",
			f.source.spell(unquoted), text.Count(count, "distinct value"), f.size)
	}
}

// placeSpline puts the boundary knots at the extremes, and the others at quantiles.
func placeSpline(f factor, spread Spread) *spline {
	s := &spline{knots: quantileKnots(spread.Count, f.size, spread.At)}
	if len(slices.Compact(slices.Clone(s.knots))) <= f.size { // ties in the data
		values := spread.Distinct()
		requireDistinct(f, len(values))
		s.knots = quantileKnots(len(values), f.size, func(rank int) float64 { return values[rank] })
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

// quantileKnots divides count values into intervals of equal rank.
func quantileKnots(count, intervals int, at func(rank int) float64) []float64 {
	knots := []float64{at(0)}
	for i := 1; i < intervals; i++ {
		position := float64(i*(count-1)) / float64(intervals)
		rank := int(position)
		below, above := at(rank), at(min(rank+1, count-1))
		knots = append(knots, below+(position-float64(rank))*(above-below))
	}
	return append(knots, at(count-1))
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
