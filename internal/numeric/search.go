// Package numeric holds the one-dimensional methods that the engine needs:
// finding a root or a maximum, and integrating a density known by its logarithm.
package numeric

import (
	"math"
	"slices"
)

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Maximise returns where f, which has one peak in [lo, hi], is greatest, to
// within tolerance.
func Maximise(f func(float64) float64, lo, hi, tolerance float64) float64 {
	const ratio = math.Phi - 1
	left, right := hi-ratio*(hi-lo), lo+ratio*(hi-lo)
	fLeft, fRight := f(left), f(right)
	for hi-lo > tolerance && left < right {
		if fLeft > fRight {
			hi, right, fRight = right, left, fLeft
			left = hi - ratio*(hi-lo)
			fLeft = f(left)
		} else {
			lo, left, fLeft = left, right, fRight
			right = lo + ratio*(hi-lo)
			fRight = f(right)
		}
	}
	return (lo + hi) / 2
}

// Root returns a zero of f between a and b, where f has the values fa and fb of
// opposite sign. It stops within tolerance, or at the spacing of float64.
func Root(f func(float64) float64, a, fa, b, fb, tolerance float64) float64 {
	// False position, scaling down a stale end as Anderson and Björck do, with
	// a bisection whenever three steps have not halved the bracket.
	width := math.Abs(b - a)
	for step := 1; fa != 0 && fb != 0; step++ {
		x := b - fb*(b-a)/(fb-fa)
		if math.Abs(x-b) <= tolerance && math.Abs(fb) < 1e-6*math.Abs(fa) && step > 1 {
			return x
		}
		stalled := step%4 == 0 && math.Abs(b-a) > width/2
		if stalled || !between(x, a, b) {
			x = a + (b-a)/2
		}
		if step%4 == 0 {
			width = math.Abs(b - a)
		}
		if math.Abs(b-a) <= tolerance || !between(x, a, b) {
			return x
		}
		fx := f(x)
		if (fx < 0) != (fb < 0) {
			a, fa = b, fb
		} else if shrink := 1 - fx/fb; shrink > 0 {
			fa *= shrink
		} else {
			fa /= 2
		}
		b, fb = x, fx
	}
	if fb == 0 {
		return b
	}
	return a
}

func between(x, a, b float64) bool { return x > min(a, b) && x < max(a, b) }

// Zeros returns, in order, where a costly f passes from negative to not, or back, given its values ys on a rising grid xs.
// Unlike a [Curve], f may have a corner or a jump at any point of the grid. Each zero is found to a share of its step.
func Zeros(f func(float64) float64, xs, ys []float64, share float64) (zeros []float64) {
	xs, ys = slices.Clone(xs), slices.Clone(ys)
	for range 4 {
		tried := len(xs)
		for i := len(xs) - 2; i > 0; i-- {
			x, worth := dip(xs[i-1:i+2], ys[i-1:i+2])
			if at, known := slices.BinarySearch(xs, x); worth && !known {
				xs, ys = slices.Insert(xs, at, x), slices.Insert(ys, at, f(x))
			}
		}
		if len(xs) == tried {
			break
		}
	}
	for i := 1; i < len(xs); i++ {
		if (ys[i-1] < 0) != (ys[i] < 0) {
			zeros = append(zeros, Root(f, xs[i-1], ys[i-1], xs[i], ys[i], share*(xs[i]-xs[i-1])))
		}
	}
	return zeros
}

// dip returns the vertex of the parabola through three points of one sign, and whether it is among them and markedly nearer zero.
func dip(xs, ys []float64) (x float64, worth bool) {
	if (ys[0] < 0) != (ys[1] < 0) || (ys[1] < 0) != (ys[2] < 0) {
		return 0, false
	}
	slope := (ys[1] - ys[0]) / (xs[1] - xs[0])
	bend := ((ys[2]-ys[1])/(xs[2]-xs[1]) - slope) / (xs[2] - xs[0])
	x = xs[0] + (xs[1]-xs[0])/2 - slope/(2*bend)
	vertex := ys[0] + (x-xs[0])*(slope+bend*(x-xs[1]))
	nearest := math.Copysign(min(math.Abs(ys[0]), math.Abs(ys[1]), math.Abs(ys[2])), ys[1])
	return x, between(x, xs[0], xs[2]) && vertex/nearest < 0.8
}
