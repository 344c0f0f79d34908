package formula

import (
	"iter"
	"math"
	"slices"

	"github.com/credible/credible/internal/numeric"
)

// Text returns the formula as it was written.
func (m *Model) Text() string { return m.text }

// Variables returns the columns that the model reads: the response's, then the
// inputs in the order of the terms.
func (m *Model) Variables() []Variable { return m.variables }

// Response returns the name of the response, with any transform.
func (m *Model) Response() string { return m.response.bare().spell(unquoted) }

// HasSpline reports whether the design depends on the quantiles of an input.
func (m *Model) HasSpline() bool {
	return m.hasFactor(func(f factor) bool { return f.kind == splineFactor })
}

// ShortestPeriod returns the shortest seasonal cycle in a variable, in that
// variable's stored units, or 0 if the model has none.
func (m *Model) ShortestPeriod(variable int) float64 {
	var shortest float64
	for f := range m.seasons(variable) {
		if cycle := f.period / float64(f.size); shortest == 0 || cycle < shortest {
			shortest = cycle
		}
	}
	return shortest
}

// Periods returns the period of each season in a variable, in that variable's stored units.
func (m *Model) Periods(variable int) (periods []float64) {
	for f := range m.seasons(variable) {
		periods = append(periods, f.period)
	}
	return periods
}

// seasons yields the seasons in a variable, with their periods in its stored units.
func (m *Model) seasons(variable int) iter.Seq[factor] {
	return func(yield func(factor) bool) {
		for _, f := range slices.Concat(m.terms...) {
			if m.variables[variable].Kind == Date {
				f.period *= SecondsPerDay
			}
			if f.kind == seasonFactor && slices.Contains(f.source.variables(), variable) && !yield(f) {
				return
			}
		}
	}
}

func (m *Model) hasFactor(match func(factor) bool) bool {
	return slices.ContainsFunc(m.terms, func(t term) bool { return slices.ContainsFunc(t, match) })
}

var inverses = map[string]func(float64) float64{
	"log": math.Exp, "log2": math.Exp2, "exp": math.Log,
	"log10": func(y float64) float64 { return math.Pow(10, y) },
	"sqrt":  func(y float64) float64 { return math.Pow(math.Sqrt(y), 4) }, // NaN below zero
}

// Untransform returns the value of variable 0 whose [Model.Reading] is y, or NaN if
// there is no one such value.
func (m *Model) Untransform(y float64) float64 {
	t, inner := m.unwrap()
	if !t.None() && !numeric.Finite(t.Apply(y)) {
		return math.NaN()
	}
	for e := inner.bare(); e.kind != reference; e = e.args[0].bare() {
		if e.kind != call || inverses[e.name] == nil {
			return math.NaN()
		}
		switch {
		case len(e.args) == 1:
			y = inverses[e.name](y)
		case len(e.args[1].variables()) == 0:
			y = math.Pow(e.args[1].value("the base"), y)
		default:
			return math.NaN()
		}
	}
	return y
}
