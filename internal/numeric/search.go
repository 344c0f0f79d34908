// Package numeric holds the one-dimensional methods that the engine needs:
// finding a root or a maximum, and integrating a density known by its logarithm.
package numeric

import "math"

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
