package regression

import (
	"math"
	"slices"
)

// Hints reports whether the residuals of some rows might grow with the signal.
// It costs O(p) a row, and spares most even data the cost of [Strata].
func (s Signal) Hints(rows [][]float64, y []float64) bool {
	if s.span == 0 || len(rows) != len(y) {
		return false
	}
	var bins [2 * octaves]struct{ rows, signal, squares float64 } // two to an octave of the signal
	for i, row := range rows {
		fitted := overlap(s.weights, row)
		if signal := s.scale(fitted); !math.IsNaN(signal) {
			bin := &bins[min(sixteenths(1+signal*(1/leastSignal))/8, 2*octaves-1)]
			bin.rows++
			bin.signal += signal
			bin.squares += (y[i] - fitted) * (y[i] - fitted)
		}
	}
	// Every other shape is tried. Its deviance comes from Σ residual²/variance and Σ log variance.
	type trial struct{ squares, logs float64 }
	var evenSquares float64
	shapes := noiseShapes()
	trials := make([]trial, len(shapes)/2, 32)
	for _, bin := range &bins {
		if bin.rows == 0 {
			continue
		}
		evenSquares += bin.squares
		signal := bin.signal / bin.rows
		for i := range trials {
			variance := shapes[2*i+1].variance(signal)
			trials[i].squares += bin.squares / variance
			trials[i].logs += bin.rows * roughLog(variance)
		}
	}
	// Among few rows the pilot's own error swamps the residuals at the bottom, so a slight gain is hint enough.
	// From 100 rows on, a Bayes factor of 10 needs a gain of 7 or more.
	count := float64(len(y))
	return slices.ContainsFunc(trials, func(t trial) bool { return t.logs+count*math.Log(t.squares/evenSquares) < -min(count/18, 5.5) })
}

// roughLog is the logarithm of a positive number to within 2e-6, in a fifth of the time.
func roughLog(x float64) float64 {
	const rootOfHalf = 0x3fe6a09e667f3bcd
	power := int64(math.Float64bits(x)-rootOfHalf) >> 52
	mantissa := math.Float64frombits(math.Float64bits(x) - uint64(power)<<52)
	u := (mantissa - 1) / (mantissa + 1)
	return float64(power)*math.Ln2 + u*(2+u*u*(2./3+u*u*0.4))
}
