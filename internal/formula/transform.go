package formula

import (
	"math"

	"github.com/credible/credible/internal/text"
)

// Transform is the logarithm or square root that takes readings to the scale of the fit. The zero value changes nothing.
type Transform struct {
	base float64 // of a logarithm, above 1
	root bool
}

var transforms = map[string]Transform{"log": {base: math.E}, "log2": {base: 2}, "log10": {base: 10}, "sqrt": {root: true}}

// unwrap splits the response into its outermost transform and what that is applied to. I() hides a transform.
func (m *Model) unwrap() (Transform, *expr) {
	e := m.response
	for e.kind == brackets {
		e = e.args[0]
	}
	t, known := transforms[e.name]
	if e.kind != call || !known {
		return Transform{}, e
	}
	if len(e.args) == 2 {
		if len(e.args[1].variables()) > 0 || !(e.args[1].value("the base") > 1) {
			return Transform{}, e
		}
		t.base = e.args[1].value("the base")
	}
	return t, e.args[0]
}

// Transform returns the transform of the response that answers undo.
func (m *Model) Transform() Transform {
	t, _ := m.unwrap()
	return t
}

// Reading names what answers are given in: the response without its [Model.Transform].
func (m *Model) Reading() string {
	_, inner := m.unwrap()
	return inner.bare().spell(unquoted)
}

// Readings returns the response without its [Model.Transform].
func (e *Evaluator) Readings(values [][]float64, rows int) []float64 {
	_, inner := e.design.unwrap()
	e.start(values, rows)
	return inner.evaluate(e.variable, e.allocate)
}

// None reports whether t changes nothing.
func (t Transform) None() bool { return t == Transform{} }

// Logarithmic reports whether a sum on the scale of the fit is a product of readings.
func (t Transform) Logarithmic() bool { return t.base != 0 }

// Apply takes a reading to the scale of the fit. The result is not finite for one that has no place there.
func (t Transform) Apply(reading float64) float64 {
	switch {
	case t.root:
		return math.Sqrt(reading)
	case t.Logarithmic():
		return logarithm(reading, t.base)
	}
	return reading
}

// Undo takes a fitted value to a reading. It never falls, so it keeps quantiles: a negative root stands for a reading of 0.
func (t Transform) Undo(fitted float64) float64 {
	switch {
	case t.root:
		return max(fitted, 0) * max(fitted, 0)
	case t.base == math.E:
		return math.Exp(fitted)
	case t.Logarithmic():
		return math.Pow(t.base, fitted)
	}
	return fitted
}

// Restore is Undo for a value that came from Apply, without the rounding that the two would leave on a typed number.
func (t Transform) Restore(fitted float64) float64 {
	if t.None() {
		return fitted
	}
	reading := t.Undo(fitted)
	if short := text.Round(reading, 13); t.Apply(short) == fitted {
		return short
	}
	return reading
}

// Slope returns the derivative of Undo.
func (t Transform) Slope(fitted float64) float64 {
	switch {
	case t.root:
		return 2 * max(fitted, 0)
	case t.Logarithmic():
		return t.Undo(fitted) * math.Log(t.base)
	}
	return 1
}
