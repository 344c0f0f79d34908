package formula

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// derivatives holds that of each of the functions.
var derivatives = map[string]func(float64) float64{
	"log":   func(x float64) float64 { return 1 / x },
	"log10": func(x float64) float64 { return 1 / (x * math.Ln10) },
	"log2":  func(x float64) float64 { return 1 / (x * math.Ln2) },
	"sqrt":  func(x float64) float64 { return 0.5 / math.Sqrt(x) },
	"exp":   math.Exp,
	"abs":   func(x float64) float64 { return x / math.Abs(x) }, // NaN at the corner
	"sin":   math.Cos,
	"cos":   func(x float64) float64 { return -math.Sin(x) },
}

// Slopes returns the derivative of each design column along a number or a date, per day for a date.
// It is not finite where a column has a corner or is vertical, and means nothing where the column has no value.
func (e *Evaluator) Slopes(values [][]float64, rows, axis int) [][]float64 {
	_, _ = e.Columns(values, rows)
	slopes := make([][]float64, len(e.design.columns))
	known := map[part][]float64{}
	for j, c := range e.design.columns {
		slopes[j] = make([]float64, rows)
		for i, varied := range c.parts { // the product rule
			if !slices.Contains(e.design.atoms[varied.atom].source.variables(), axis) {
				continue
			}
			if known[varied] == nil {
				known[varied] = e.partSlope(varied, axis)
			}
			product := slices.Clone(known[varied])
			for k, other := range c.parts {
				if k != i {
					floats.Mul(product, e.part(other))
				}
			}
			floats.Add(slopes[j], product)
		}
	}
	return slopes
}

func (e *Evaluator) partSlope(p part, axis int) []float64 {
	a := e.design.atoms[p.atom]
	slope := e.derivative(a.source, axis)
	switch a.kind {
	case numberFactor, polyFactor:
		if p.index > 1 {
			floats.Mul(slope, e.part(part{p.atom, p.index - 1}))
			floats.Scale(float64(p.index), slope)
		}
	case splineFactor:
		for row, x := range e.expression(a.source) {
			slope[row] *= a.spline.slope(x, p.index)
		}
	case seasonFactor: // each sine is followed by its cosine
		speed := 2 * math.Pi * float64(p.index/2+1) / a.period
		if p.index%2 == 1 {
			speed = -speed
		}
		floats.Mul(slope, e.part(part{p.atom, p.index ^ 1}))
		floats.Scale(speed, slope)
	case categoryFactor:
		clear(slope)
	}
	return slope
}

// derivative returns that of x along a variable, in a new slice.
func (e *Evaluator) derivative(x *expr, axis int) []float64 {
	x = x.bare()
	if !slices.Contains(x.variables(), axis) || x.isLogical() { // a comparison is level on each side of its step
		return make([]float64, e.rows)
	}
	if x.kind == reference {
		return slices.Repeat([]float64{1}, e.rows)
	}
	slope, first := e.derivative(x.args[0], axis), x.args[0].evaluate(e.variable, e.allocate)
	switch {
	case x.kind == negation:
		floats.Scale(-1, slope)
	case len(x.args) == 2:
		other, second := e.derivative(x.args[1], axis), x.args[1].evaluate(e.variable, e.allocate)
		for i := range slope {
			slope[i] = operatorSlope(x.name, first[i], second[i], slope[i], other[i])
		}
	default:
		for i, u := range first {
			slope[i] *= derivatives[x.name](u)
		}
	}
	return slope
}

// operatorSlope returns the derivative of an operation on a and b, whose own derivatives are da and db.
func operatorSlope(name string, a, b, da, db float64) (slope float64) {
	switch name {
	case "+":
		return da + db
	case "-":
		return da - db
	case "*":
		return da*b + a*db
	case "/":
		return (da - a/b*db) / b
	case "log":
		return (da/a - logarithm(a, b)*db/b) / math.Log(b)
	default: // a power
		if b != 0 {
			slope = b * math.Pow(a, b-1) * da
		}
		if db != 0 {
			slope += math.Pow(a, b) * math.Log(a) * db
		}
		return slope
	}
}

// slope returns the derivative of function k at x.
func (s *spline) slope(x float64, k int) float64 {
	i := sort.SearchFloat64s(s.knots[1:len(s.knots)-1], x)
	width := s.knots[i+1] - s.knots[i]
	t := min(max((x-s.knots[i])/width, 0), 1)
	var rise float64
	switch k {
	case i:
		rise = 1
	case i - 1:
		rise = -1
	}
	return 6*t*(1-t)*rise/width + (1-t)*(1-3*t)*s.slopes[i][k] + t*(3*t-2)*s.slopes[i+1][k]
}
