package inverse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
)

const (
	// gridSteps is the most steps that a stretch may need and still get one grid.
	gridSteps = 512
	// smallest is the least size of an input, other than zero, that a grid closes in to.
	smallest = 1e-100
)

// features is what a search must follow besides the formula.
type features struct {
	landmarks []float64 // rising inputs that must be points of the grid
	period    float64   // the shortest cycle, or 0
}

// featuresOf is the one place to tell the search of shapes that are not in the formula.
// Its landmarks are even steps across the data, and their quantiles, since a curve bends where the rows are.
func featuresOf(r *analysis.Result, axis int) features {
	v := r.Data.Variables[axis]
	xs := make([]float64, len(r.Data.Rows))
	for i, row := range r.Data.Rows {
		xs[i] = row.Point[axis]
	}
	landmarks := append(floats.Span(make([]float64, 65), v.Min, v.Max), formula.Landmarks(xs, 33, len(xs))...)
	var period float64
	if r.Series != nil && r.Series.Timeline.Variable == axis {
		landmarks, period = append(landmarks, formula.Landmarks(xs, min(len(xs), 600), len(xs))...), r.Series.Found.ShortestWave
	}
	if r.Data.Errors.Uses(axis) { // the band bends where the curve does not, most of all near zero
		landmarks = append(landmarks, 0)
		for power := -20; power <= 20; power++ {
			step := math.Ldexp(v.Max-v.Min, power)
			landmarks = append(landmarks, -step, step)
			if power >= -6 {
				landmarks = append(landmarks, v.Min-step, v.Max+step)
			}
		}
	}
	slices.Sort(landmarks)
	near := func(a, b float64) bool { return math.Abs(a-b) <= 1e-12*max(math.Abs(a), math.Abs(b)) }
	return features{period: period, landmarks: slices.CompactFunc(landmarks, near)}
}

// within returns the landmarks strictly inside r.
func (f features) within(r Range) []float64 {
	from, _ := slices.BinarySearch(f.landmarks, math.Nextafter(r.From, r.To))
	to, _ := slices.BinarySearch(f.landmarks, r.To)
	return f.landmarks[from:max(from, to)]
}

// steps returns how many steps a grid needs across r, landmarks aside. It is infinite at a singularity.
func (l *line) steps(r Range) float64 {
	steps := l.section.Steps(numeric.Interval{Lo: r.From, Hi: r.To})
	if l.features.period > 0 {
		steps += formula.StepsPerCycle * r.width() / l.features.period
	}
	return steps
}

// middle returns where to halve r: at zero, where most singularities are; or else so
// that the halves are alike on a scale that grows with the distance from the data.
func (l *line) middle(r Range) float64 {
	from, to := (r.From-l.centre)/l.span, (r.To-l.centre)/l.span
	switch {
	case r.From < 0 && r.To > 0 && math.IsInf(l.steps(r), 1):
		return 0
	case to-from > 2+min(math.Abs(from), math.Abs(to)):
		return l.centre + l.span*math.Sinh((math.Asinh(from)+math.Asinh(to))/2)
	}
	return r.From + r.width()/2
}

// indivisible reports whether r holds no input worth trying.
func (r Range) indivisible() bool {
	return r.width() < smallest || math.Nextafter(r.From, r.To) >= r.To
}

// grid is rising inputs between which a curve is smooth and turns little.
type grid struct {
	xs       []float64
	singular map[float64]bool // the ends of the steps across which it may jump instead
}

// grid returns the grid for r, or nil if that would be too long.
func (l *line) grid(r Range) *grid {
	landmarks := l.features.within(r)
	if steps := l.steps(r); (steps > gridSteps && numeric.Finite(steps)) || len(landmarks) > gridSteps {
		return nil
	}
	g := &grid{xs: []float64{r.From}, singular: map[float64]bool{}}
	for _, x := range append(slices.Clip(landmarks), r.To) {
		if !l.extend(g, x) {
			return nil
		}
	}
	return g
}

// extend continues a grid to x, and reports whether there was room.
func (l *line) extend(g *grid, x float64) bool {
	r := Range{g.xs[len(g.xs)-1], x}
	steps := l.steps(r)
	switch {
	case len(g.xs) > 4*gridSteps:
		return false
	case !(steps > 1) || r.indivisible():
		if math.IsInf(steps, 1) {
			g.singular[x] = true
		}
		if x > r.From {
			g.xs = append(g.xs, x)
		}
		return true
	case steps > 2 && steps < 3: // halving twice would be wasteful
		return l.extend(g, r.From+r.width()/3) && l.extend(g, x)
	}
	return l.extend(g, l.middle(r)) && l.extend(g, x)
}

// doubtful returns more inputs to try among a curve's values: in each step that may hide two turns,
// because its slope is much less than those beside it, or because it is much longer than one of them.
func doubtful(xs, ys []float64) (more []float64) {
	width := func(i int) float64 { return xs[i+1] - xs[i] }
	slope := func(i int) float64 { return (ys[i+1] - ys[i]) / width(i) }
	for i := range len(xs) - 1 {
		before, after := max(i-1, 0), min(i+1, len(xs)-2)
		bend := slope(before) - 2*slope(i) + slope(after)
		flattens := bend*slope(i) > 0 && math.Abs(bend) > 2*math.Abs(slope(i)) && math.Abs(bend)*width(i) > 1e-12*math.Abs(ys[i])
		pairsTurns := slope(before)*slope(i) < 0 && slope(i)*slope(after) < 0 && math.Abs(ys[i+1]-ys[i]) > 1e-12*math.Abs(ys[i])
		abrupt := (width(i) > 8*width(before) && math.Abs(slope(before)-slope(i)) > math.Abs(slope(i))/2) ||
			(width(i) > 8*width(after) && math.Abs(slope(after)-slope(i)) > math.Abs(slope(i))/2)
		if x := xs[i] + width(i)/2; (flattens || pairsTurns || abrupt) && x > xs[i] && x < xs[i+1] {
			more = append(more, x)
		}
	}
	return more
}
