// Package dd is double-double arithmetic: about 32 significant digits from
// pairs of float64, with the range of a float64.
//
// Products are wrapped in float64(...) wherever fusing them into a following
// addition would change the rounding that the algorithm measures.
package dd

import "math"

// Float is the unevaluated sum Hi + Lo. Hi is the nearest float64.
type Float struct{ Hi, Lo float64 }

// From converts x exactly.
func From(x float64) Float { return Float{Hi: x} }

// Sum returns a + b exactly.
func Sum(a, b float64) Float {
	hi := a + b
	bPart := hi - a
	return Float{hi, (a - (hi - bPart)) + (b - bPart)}
}

// Product returns a × b exactly.
func Product(a, b float64) Float {
	hi := float64(a * b)
	return Float{hi, math.FMA(a, b, -hi)}
}

// normalise requires |hi| ≥ |lo|.
func normalise(hi, lo float64) Float {
	sum := hi + lo
	return Float{sum, lo - (sum - hi)}
}

// Add returns a + b, with an error of about 1e-32 of the larger operand.
func (a Float) Add(b Float) Float {
	s := Sum(a.Hi, b.Hi)
	return normalise(s.Hi, s.Lo+(a.Lo+b.Lo))
}

// Sub returns a − b.
func (a Float) Sub(b Float) Float { return a.Add(b.Neg()) }

// Neg returns −a.
func (a Float) Neg() Float { return Float{-a.Hi, -a.Lo} }

// Mul returns a × b.
func (a Float) Mul(b Float) Float {
	p := Product(a.Hi, b.Hi)
	return normalise(p.Hi, p.Lo+(a.Hi*b.Lo+a.Lo*b.Hi))
}

// Scale returns a × b.
func (a Float) Scale(b float64) Float {
	p := Product(a.Hi, b)
	return normalise(p.Hi, p.Lo+a.Lo*b)
}

// Div returns a ÷ b.
func (a Float) Div(b Float) Float {
	q := a.Hi / b.Hi
	return normalise(q, a.Sub(b.Scale(q)).Hi/b.Hi)
}

// Sqrt returns the square root of a, which must be positive.
func (a Float) Sqrt() Float {
	r := math.Sqrt(a.Hi)
	return normalise(r, a.Sub(Product(r, r)).Hi/(2*r))
}
