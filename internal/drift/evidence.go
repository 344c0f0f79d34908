package drift

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
)

// noise is what the search assumes of σ: a known value, or else log-uniform above a floor.
type noise struct{ known, floor float64 }

// fitness is how well one node explains the series.
type fitness struct {
	logEvidence float64 // up to a constant that all nodes share
	variance    float64 // the likeliest σ²
}

// judge integrates out σ and the weights, given the factored sums of whitened
// columns. The first few have proper priors, whose precisions were added to the
// sums and are in the log determinant; the rest are flat; the last is the response.
func (n noise) judge(l triangle, proper, scored int, logDeterminant float64) fitness {
	last := len(l) - 1
	degrees := float64(scored)
	pivots := logSum{product: 1}
	for j, row := range l[:last] {
		if row[j] > 0 {
			pivots.add(row[j])
			if j >= proper {
				degrees--
			}
		}
	}
	logDeterminant += 2 * pivots.total()
	squares := l[last][last] * l[last][last]
	if variance := n.known * n.known; variance > 0 {
		return fitness{-(logDeterminant + degrees*math.Log(variance) + squares/variance) / 2, variance}
	}
	degrees = max(degrees, 1)
	return fitness{logAbove(degrees/2, squares/2, n.floor*n.floor) - logDeterminant/2, max(squares/degrees, n.floor*n.floor)}
}

// logSum adds the logarithms of positive numbers, with one call of Log for many of them. Its product starts at 1.
type logSum struct{ product, logs float64 }

func (s *logSum) add(x float64) {
	s.product *= x
	if s.product > 1e100 || s.product < 1e-100 {
		*s = logSum{1, s.total()}
	}
}

func (s *logSum) total() float64 { return s.logs + math.Log(s.product) }

// logAbove returns log ∫ v^(−shape−1)·exp(−scale/v) dv from floor upwards.
func logAbove(shape, scale, floor float64) float64 {
	x := scale / floor
	if x < shape { // the incomplete gamma function would underflow, so sum its series
		sum := 0.0
		for term, k := 1/shape, 1.0; term > 1e-12*sum; k++ {
			sum += term
			term *= x / (shape + k)
		}
		return math.Log(sum) - x - shape*math.Log(floor)
	}
	whole, _ := math.Lgamma(shape)
	if x < shape+8*math.Sqrt(shape)+20 {
		whole += math.Log(mathext.GammaIncReg(shape, x))
	}
	return whole - shape*math.Log(scale)
}

// orthonormal returns by row an orthonormal basis of the design's columns, with
// each row weighted by its precision, and what least squares leaves of y.
func (t *table) orthonormal() (basis [][]float64, residuals []float64) {
	n, p := len(t.rows), len(t.design[0])
	var kept [][]float64
	columns := newMatrix(p+1, n)
	for j, column := range columns {
		for i, r := range t.rows {
			column[i] = t.y[i]
			if j < p {
				column[i] = t.design[i][j]
			}
			column[i] /= math.Sqrt(r.noise)
		}
		before := floats.Norm(column, 2)
		for range 2 { // twice is enough for any conditioning
			for _, other := range kept {
				floats.AddScaled(column, -floats.Dot(column, other), other)
			}
		}
		if after := floats.Norm(column, 2); j < p && after > 1e-11*before {
			floats.Scale(1/after, column)
			kept = append(kept, column)
		}
	}
	basis, residuals = newMatrix(n, len(kept)), columns[p]
	for i, r := range t.rows {
		sd := math.Sqrt(r.noise)
		residuals[i] *= sd
		for j, column := range kept {
			basis[i][j] = column[i] * sd
		}
	}
	return basis, residuals
}
