package inverse

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
)

// The dates that can be written: years 1 to 9999, in seconds since 1970.
const (
	EarliestDate = -62135596800
	LatestDate   = 253402300799
)

// searchGrid returns rising inputs at which to look for crossings: even steps
// across the data, and then ever longer ones out to 10¹² times their range. A
// curve with a period gets even steps throughout, and so a shorter reach.
func searchGrid(v dataset.Variable, period float64) []float64 {
	span := v.Max - v.Min
	if span == 0 {
		span = max(math.Abs(v.Max), 1)
	}
	middle := v.Min + (v.Max-v.Min)/2
	var grid []float64
	if period > 0 {
		const most = 20_000
		step := min(period/12, span/128)
		reach := min(10.5*span, most/2*step)
		if reach < 0.6*span { // too many cycles to cover them all, so take the latest and the next
			middle = v.Max
		}
		grid = floats.Span(make([]float64, int(2*reach/step)+2), middle-reach, middle+reach)
	} else {
		grid = floats.Span(make([]float64, 257), middle-0.6*span, middle+0.6*span)
		for beyond := span / 200; beyond < 1e12*span; beyond *= 1.25 {
			grid = append(grid, middle-0.6*span-beyond, middle+0.6*span+beyond)
		}
	}
	if v.Kind == formula.Date {
		for i, x := range grid {
			grid[i] = min(max(x, EarliestDate), LatestDate)
		}
	}
	slices.Sort(grid)
	return slices.Compact(grid)
}

// stretch is a run of inputs on which a model is defined.
type stretch struct {
	xs   []float64
	ends Range
}

// definedStretches splits a grid where the model has no value, and adds points
// that close in on each edge. An end is open if the grid runs out there, or if
// the values merely overflow from there on rather than being undefined.
func definedStretches(grid []float64, defined, undefined func(float64) bool) (stretches []stretch) {
	last := len(grid) - 1
	for from := 0; from <= last; from++ {
		if !defined(grid[from]) {
			continue
		}
		to := from
		for to < last && defined(grid[to+1]) {
			to++
		}
		s := stretch{slices.Clone(grid[from : to+1]), Range{math.Inf(-1), math.Inf(1)}}
		if from > 0 && (defined(grid[0]) || undefined(grid[0])) {
			s.ends.From = s.approach(grid[from], grid[from-1], defined)
		}
		if to < last && (defined(grid[last]) || undefined(grid[last])) {
			s.ends.To = s.approach(grid[to], grid[to+1], defined)
		}
		slices.Sort(s.xs)
		s.xs = slices.Compact(s.xs)
		stretches, from = append(stretches, s), to
	}
	return stretches
}

// approach finds the edge between a defined input and an undefined one, adds
// points ever nearer to it, and returns it.
func (s *stretch) approach(inside, outside float64, defined func(float64) bool) float64 {
	start, step := inside, inside-outside
	for range 200 {
		if middle := inside + (outside-inside)/2; defined(middle) {
			inside = middle
		} else {
			outside = middle
		}
	}
	if math.Abs(inside) < 1e-50*math.Abs(step) {
		inside = 0
	}
	for distance := (start - inside) / 2; math.Abs(distance) > 1e-40*math.Abs(step); distance /= 2 {
		s.xs = append(s.xs, inside+distance)
	}
	return inside
}
