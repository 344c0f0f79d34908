package plotdata

import (
	"math"

	"github.com/credible/credible/regression"
)

// Contour returns a closed ellipse that holds two quantities of one posterior
// together with the given probability. That is exact for known noise; for
// learned noise the ellipse follows their correlation and their own quantiles.
func Contour(x, y regression.Distribution, level float64) []Point {
	const segments = 96
	// An ellipse of Mahalanobis radius r touches each axis's ±r interval.
	marginal := math.Erf(math.Sqrt(-math.Log1p(-level)))
	var xs, ys Range
	xs.Min, xs.Max = x.Interval(marginal)
	ys.Min, ys.Max = y.Interval(marginal)
	phase := math.Acos(x.Correlation(y))
	points := make([]Point, segments+1)
	for i := range points {
		angle := 2 * math.Pi * float64(i) / segments
		points[i] = Point{xs.At((1 + math.Cos(angle)) / 2), ys.At((1 + math.Cos(angle-phase)) / 2)}
	}
	return points
}

// Sample evaluates a function, such as a density, at each x.
func Sample(f func(float64) float64, xs []float64) []Point {
	points := make([]Point, len(xs))
	for i, x := range xs {
		points[i] = Point{x, math.NaN()}
		if f != nil {
			points[i].Y = f(x)
		}
	}
	return points
}

// Histogram returns the density of values in equal bins across r, at the bins'
// centres. Values outside r count towards the total only.
func Histogram(values []float64, r Range, bins int) []Point {
	points := Sample(func(float64) float64 { return 0 }, r.Centres(bins))
	bins = len(points)
	each := float64(bins) / r.Width() / float64(len(values))
	for _, x := range values {
		if bin := r.Fraction(x) * float64(bins); bin >= 0 && bin < float64(bins) {
			points[int(bin)].Y += each
		}
	}
	return points
}
