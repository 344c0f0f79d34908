package dd

import (
	"math"

	"github.com/credible/credible/internal/kernel"
)

// Vector is a vector of double-doubles. Binary operations run over the length
// of the argument, and pass quickly over its zeros.
type Vector []Float

// Dot returns v · w.
func (v Vector) Dot(w Vector) Float {
	var hi, lo float64 // joined only at the end, so that a term need not wait for the last
	for i, x := range w {
		if x.Hi != 0 {
			p := Product(v[i].Hi, x.Hi)
			s := Sum(hi, p.Hi)
			hi, lo = s.Hi, lo+(s.Lo+(p.Lo+(v[i].Hi*x.Lo+v[i].Lo*x.Hi)))
		}
	}
	return Sum(hi, lo)
}

// DotFloats returns v · w.
func (v Vector) DotFloats(w []float64) Float {
	var hi, lo float64
	for i, x := range w {
		if x != 0 {
			p := Product(v[i].Hi, x)
			s := Sum(hi, p.Hi)
			hi, lo = s.Hi, lo+(s.Lo+p.Lo+v[i].Lo*x)
		}
	}
	return Sum(hi, lo)
}

// AddScaled adds c × w to v.
func (v Vector) AddScaled(c Float, w Vector) {
	if c.Hi == 0 {
		return
	}
	for i, x := range w {
		if x.Hi != 0 {
			v[i] = v[i].Add(x.Mul(c))
		}
	}
}

// Scale multiplies v by c.
func (v Vector) Scale(c Float) {
	for i, x := range v {
		v[i] = x.Mul(c)
	}
}

// Floats rounds v to float64.
func (v Vector) Floats() []float64 {
	rounded := make([]float64, len(v))
	for i, x := range v {
		rounded[i] = x.Hi
	}
	return rounded
}

// DotExact returns a · b in double-double. It keeps full precision for up to a
// few hundred terms; add longer sums in blocks.
func DotExact(a, b []float64) Float {
	b = b[:len(a)]
	var high, low [kernel.Lanes]float64 // separate sums, which the processor overlaps
	for i := kernel.ExactProducts(&high, &low, a, b); i < len(a); i++ {
		lane, p := i%kernel.Lanes, Product(a[i], b[i])
		s := Sum(high[lane], p.Hi)
		high[lane], low[lane] = s.Hi, low[lane]+(s.Lo+p.Lo)
	}
	left, right := Sum(high[0], high[1]), Sum(high[2], high[3])
	all := Sum(left.Hi, right.Hi)
	return Sum(all.Hi, all.Lo+(left.Lo+right.Lo)+((low[0]+low[1])+(low[2]+low[3])))
}

// Invert returns the inverse of a non-singular matrix given by rows, which it
// overwrites.
func Invert(rows []Vector) []Vector {
	inverse := make([]Vector, len(rows))
	for i := range inverse {
		inverse[i] = make(Vector, len(rows))
		inverse[i][i] = From(1)
	}
	for j := range rows {
		pivot := j
		for i := j; i < len(rows); i++ {
			if math.Abs(rows[i][j].Hi) > math.Abs(rows[pivot][j].Hi) {
				pivot = i
			}
		}
		rows[j], rows[pivot] = rows[pivot], rows[j]
		inverse[j], inverse[pivot] = inverse[pivot], inverse[j]
		scale := From(1).Div(rows[j][j])
		rows[j].Scale(scale)
		inverse[j].Scale(scale)
		for i := range rows {
			if i != j {
				factor := rows[i][j].Neg()
				rows[i][j:].AddScaled(factor, rows[j][j:])
				inverse[i].AddScaled(factor, inverse[j])
			}
		}
	}
	return inverse
}
