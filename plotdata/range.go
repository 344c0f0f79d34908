package plotdata

import (
	"math"

	"github.com/credible/credible/internal/numeric"
)

// MaxPoints is the most points that can be asked for at once.
const MaxPoints = 100_000_000

// allowed returns a count, or 0 if it is negative or above [MaxPoints].
func allowed(count int) int {
	if count < 0 || count > MaxPoints {
		return 0
	}
	return count
}

// Range is a stretch of an axis.
type Range struct{ Min, Max float64 }

// Point is a place on two axes.
type Point struct{ X, Y float64 }

// Span returns the least range that holds the finite values. It is empty if there are none.
func Span(values ...float64) Range { return Range{math.Inf(1), math.Inf(-1)}.Include(values...) }

// Include returns r widened to hold the finite values.
func (r Range) Include(values ...float64) Range {
	for _, x := range values {
		if numeric.Finite(x) {
			r = Range{min(r.Min, x), max(r.Max, x)}
		}
	}
	return r
}

// Width returns Max − Min.
func (r Range) Width() float64 { return r.Max - r.Min }

// Contains reports whether x is in r, ends included.
func (r Range) Contains(x float64) bool { return x >= r.Min && x <= r.Max }

// At returns the value a fraction of the way along r.
func (r Range) At(fraction float64) float64 { return r.Min + fraction*r.Width() }

// Fraction is the inverse of At.
func (r Range) Fraction(x float64) float64 { return (x - r.Min) / r.Width() }

// Pad returns r with a share of its width added at each end. The result is
// always wide enough to draw, even if r is empty or a single value.
func (r Range) Pad(share float64) Range {
	if !(r.Width() >= 0) || !numeric.Finite(r.Width()) {
		return Range{-1, 1}
	}
	margin, size := share*r.Width(), max(-r.Min, r.Max)
	if r.Width() == 0 {
		margin = size / 10
	}
	if size == 0 {
		margin = 1
	}
	margin = max(margin, 1e-13*size-r.Width()/2)
	return Range{r.Min - margin, r.Max + margin}
}

// Zoom returns r with its width multiplied by factor, holding the pivot still.
func (r Range) Zoom(pivot, factor float64) Range {
	return Range{pivot + (r.Min-pivot)*factor, pivot + (r.Max-pivot)*factor}
}

// Grid returns count evenly spaced values from Min to Max. Each is rounded
// once, so a grid from −3 to 3 holds exactly −2.9 and 0.
func (r Range) Grid(count int) []float64 {
	xs := make([]float64, allowed(count))
	steps := float64(count - 1)
	for i := range xs {
		xs[i] = (r.Min*(steps-float64(i)) + r.Max*float64(i)) / steps
	}
	if len(xs) > 0 {
		xs[count-1], xs[0] = r.Max, r.Min
	}
	return xs
}

// Centres returns the middles of count equal parts of r.
func (r Range) Centres(count int) []float64 {
	xs := make([]float64, allowed(count))
	for i := range xs {
		xs[i] = r.At((float64(i) + 0.5) / float64(count))
	}
	return xs
}
