package drift

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/kernel"
)

// triangle is the lower half of a symmetric matrix, or a Cholesky factor.
type triangle [][]float64

func gram(columns [][]float64) triangle {
	t := triangle(newMatrix(len(columns), len(columns)))
	t.fill(columns)
	return t
}

func (t triangle) fill(columns [][]float64) {
	var tile kernel.Tile
	for j := 0; j < len(columns); j += kernel.Rows {
		end := min(j+kernel.Rows, len(columns))
		for k := 0; k < end; k += kernel.Columns {
			tile.Fill(columns[j:end], columns[k:min(k+kernel.Columns, end)])
			for i := max(j, k); i < end; i++ {
				copy(t[i][k:i+1], tile[i-j][:])
			}
		}
	}
}

// subset returns a copy of the sums of some columns, in the given order.
func (t triangle) subset(columns []int) triangle {
	s := triangle(newMatrix(len(columns), len(columns)))
	for a, j := range columns {
		for b, k := range columns[:a+1] {
			s[a][b] = t[max(j, k)][min(j, k)]
		}
	}
	return s
}

// factor replaces t by its Cholesky factor. A column that depends on earlier
// ones gets a pivot of zero, which the other methods pass over.
func (t triangle) factor() {
	for j, row := range t {
		t[:j].solve(row[:j])
		rest := row[j] - floats.Dot(row[:j], row[:j])
		if !(rest > 1e-14*row[j]) {
			rest = 0
		}
		row[j] = math.Sqrt(rest)
	}
}

// solve replaces x by L⁻¹x.
func (t triangle) solve(x []float64) {
	j := 0
	for ; j+4 <= len(t); j += 4 { // four rows at a time, whose sums need not wait for each other
		a, b, c, d := t[j][:j+1], t[j+1][:j+2], t[j+2][:j+3], t[j+3][:j+4]
		p, q, r, s := kernel.FourDots(x[:j], a, b, c, d)
		p = (x[j] - p) * reciprocal(a[j])
		q = (x[j+1] - q - b[j]*p) * reciprocal(b[j+1])
		r = (x[j+2] - r - c[j]*p - c[j+1]*q) * reciprocal(c[j+2])
		s = (x[j+3] - s - d[j]*p - d[j+1]*q - d[j+2]*r) * reciprocal(d[j+3])
		x[j], x[j+1], x[j+2], x[j+3] = p, q, r, s
	}
	for ; j < len(t); j++ {
		x[j] = (x[j] - floats.Dot(t[j][:j], x[:j])) * reciprocal(t[j][j])
	}
}

func reciprocal(pivot float64) float64 {
	if pivot == 0 {
		return 0
	}
	return 1 / pivot
}

// solveTransposed replaces x by L⁻ᵀx.
func (t triangle) solveTransposed(x []float64) {
	for j := len(t) - 1; j >= 0; j-- {
		if t[j][j] != 0 {
			x[j] /= t[j][j]
			floats.AddScaled(x[:j], -x[j], t[j][:j])
		}
	}
}
