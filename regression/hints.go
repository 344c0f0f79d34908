package regression

import (
	"math"
	"slices"
)

// Hints reports whether the residuals of some rows might grow with the signal.
// It costs O(p) a row, and spares most even data the cost of [Strata].
func (s Signal) Hints(rows [][]float64, y []float64) bool {
	return len(rows) == len(y) && s.HintsAmong(len(y), func(i int) ([]float64, float64) { return rows[i], y[i] })
}

// HintsAmong is [Signal.Hints] for a count of rows that a function returns, each with its response.
func (s Signal) HintsAmong(count int, at func(i int) (row []float64, y float64)) bool {
	if s.span == 0 {
		return false
	}
	var strata [strataCount]residualStratum
	for i := range count {
		row, y := at(i)
		fitted := overlap(s.weights, row)
		if signal := s.scale(fitted); signal >= 0 { // not NaN
			stratum := &strata[stratumOf(signal)]
			stratum.rows++
			stratum.signal += signal
			stratum.squares += (y - fitted) * (y - fitted)
		}
	}
	evenSquares := 0.0
	trials := make([]shapeTrial, 0, 32)
	shapes := noiseShapes()
	for i := 1; i < len(shapes); i += 2 {
		trials = append(trials, shapeTrial{shape: shapes[i], product: 1})
	}
	for _, stratum := range &strata {
		if stratum.rows > 0 {
			evenSquares += stratum.squares
			stratum.addTo(trials)
		}
	}
	// Among few rows the pilot's own error swamps the residuals at the bottom, so a slight gain is hint enough.
	bar := -min(float64(count)/25, 4)
	return slices.ContainsFunc(trials, func(t shapeTrial) bool {
		return t.logs+math.Log(t.product)+float64(count)*math.Log(t.squares/evenSquares) < bar
	})
}

// residualStratum sums the signals and the squared residuals of the rows in one stratum.
type residualStratum struct {
	rows            int
	signal, squares float64
}

// shapeTrial accumulates the deviance of residuals under one shape of noise.
type shapeTrial struct {
	shape   noiseShape
	squares float64 // Σ residual²/variance
	// Σ log variance is logs + log product, so that one logarithm serves many small strata.
	logs, product float64
}

func (s residualStratum) addTo(trials []shapeTrial) {
	signal := s.signal / float64(s.rows)
	for i := range trials {
		t := &trials[i]
		variance := t.shape.variance(signal)
		t.squares += s.squares / variance
		if t.product > 1e150 {
			t.logs += math.Log(t.product)
			t.product = 1
		}
		if s.rows > 12 {
			t.logs += float64(s.rows) * math.Log(variance)
			continue
		}
		product := t.product
		for range s.rows {
			product *= variance
		}
		t.product = product
	}
}
