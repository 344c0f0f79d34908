package numeric

import "math"

// Interval encloses the values of an expression. Its ends may be infinite, and
// are NaN if the expression has no value at all.
type Interval struct{ Lo, Hi float64 }

// Exactly returns the interval of one number.
func Exactly(x float64) Interval { return Interval{x, x} }

// Between returns the interval with two ends in either order.
func Between(a, b float64) Interval { return Interval{min(a, b), max(a, b)} }

// Everything returns the whole line.
func Everything() Interval { return Interval{math.Inf(-1), math.Inf(1)} }

// Empty reports whether a holds no number.
func (a Interval) Empty() bool { return math.IsNaN(a.Lo) }

// Holds reports whether x is in a.
func (a Interval) Holds(x float64) bool { return a.Lo <= x && x <= a.Hi }

// Plus encloses sums.
func (a Interval) Plus(b Interval) Interval {
	sum := Interval{a.Lo + b.Lo, a.Hi + b.Hi}
	switch {
	case a.Empty() || b.Empty():
		return Exactly(math.NaN())
	case math.IsNaN(sum.Lo) || math.IsNaN(sum.Hi): // overflows of opposite sign
		return Everything()
	}
	return sum
}

// Negated encloses −x.
func (a Interval) Negated() Interval { return Interval{-a.Hi, -a.Lo} }

// Times encloses products. An infinite end is never reached, so zero times it is zero.
func (a Interval) Times(b Interval) Interval {
	if a.Empty() || b.Empty() {
		return Exactly(math.NaN())
	}
	times := func(x, y float64) float64 {
		if x == 0 || y == 0 {
			return 0
		}
		return x * y
	}
	p, q, r, s := times(a.Lo, b.Lo), times(a.Lo, b.Hi), times(a.Hi, b.Lo), times(a.Hi, b.Hi)
	return Interval{min(p, q, r, s), max(p, q, r, s)}
}

// Abs encloses |x|.
func (a Interval) Abs() Interval {
	if a.Holds(0) {
		return Interval{0, max(math.Abs(a.Lo), math.Abs(a.Hi))}
	}
	return a.Through(math.Abs)
}

// Through encloses a function that is monotonic on a.
func (a Interval) Through(f func(float64) float64) Interval { return Between(f(a.Lo), f(a.Hi)) }

// Positive returns the part of a above zero, with zero as its limit.
func (a Interval) Positive() Interval {
	if !(a.Hi > 0) {
		return Exactly(math.NaN())
	}
	return Interval{max(a.Lo, 0), a.Hi}
}

// Power encloses xⁿ where that is defined.
func (a Interval) Power(n float64) Interval {
	power := func(x float64) float64 { return math.Pow(x, n) }
	switch {
	case a.Lo == a.Hi:
		return a.Through(power)
	case n != math.Trunc(n):
		return a.Positive().Through(power)
	case math.Mod(n, 2) == 0:
		return a.Abs().Through(power)
	case a.Hi <= 0:
		return a.Abs().Through(power).Negated()
	case a.Lo >= 0:
		return a.Abs().Through(power)
	case n < 0:
		return Everything()
	}
	return a.Through(power)
}

// Wave encloses a sine or cosine, given the angle of one of its crests.
func (a Interval) Wave(f func(float64) float64, crest float64) Interval {
	if a.Hi-a.Lo >= 2*math.Pi || math.IsInf(a.Lo, 0) || math.IsInf(a.Hi, 0) {
		return Interval{-1, 1}
	}
	passes := func(angle float64) bool { return angle+2*math.Pi*math.Ceil((a.Lo-angle)/(2*math.Pi)) < a.Hi }
	values := a.Through(f)
	if passes(crest) {
		values.Hi = 1
	}
	if passes(crest + math.Pi) {
		values.Lo = -1
	}
	return values
}

// Polynomial has coefficients, from the constant up, that may each vary within an interval.
type Polynomial []Interval

// Times returns the product.
func (p Polynomial) Times(q Polynomial) Polynomial {
	product := make(Polynomial, len(p)+len(q)-1)
	for i, a := range p {
		for j, b := range q {
			product[i+j] = product[i+j].Plus(a.Times(b))
		}
	}
	return product
}

// Over encloses the values at t, by Horner's rule.
func (p Polynomial) Over(t Interval) (values Interval) {
	for k := len(p) - 1; k >= 0; k-- {
		values = values.Times(t).Plus(p[k])
	}
	return values
}
