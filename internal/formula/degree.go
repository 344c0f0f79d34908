package formula

import (
	"fmt"
	"slices"
	"strings"
)

// ChangeDegree returns the formula with the curve in one input made more or
// less flexible: a polynomial's degree, or a spline's degrees of freedom,
// changes by step.
func (m *Model) ChangeDegree(name string, step int) (string, error) {
	variable := slices.IndexFunc(m.variables, func(v Variable) bool { return v.Name == name })
	var base *expr
	kind, degree := polyFactor, 0
	var absorbed []string // keys of the factors that make up the curve
	for _, t := range m.terms {
		source, size := t[0].curve()
		if len(t) > 1 || size == 0 || !slices.Equal(source.variables(), []int{variable}) {
			continue
		}
		if base == nil {
			base = source
		}
		if source.spell(Quote) == base.spell(Quote) {
			degree, absorbed = max(degree, size), append(absorbed, t[0].key)
			if t[0].kind == splineFactor {
				kind = splineFactor
			}
		}
	}
	degree += step
	switch {
	case base == nil:
		return "", fmt.Errorf("%s has no curve of its own whose degree could change", name)
	case degree < 1:
		return "", fmt.Errorf("the curve in %s is already a straight line", base.spell(unquoted))
	case degree > maxDegree && kind == polyFactor:
		return "", fmt.Errorf("the highest degree is %d; try spline(%s, %d)", maxDegree, Quote(name), degree)
	case degree == 1 && kind == polyFactor:
		kind = numberFactor
	}
	return m.spellWith(absorbed, newFactor(kind, base, degree, 0)), nil
}

// curve returns what a factor is a polynomial or spline in, and its degree; 0 if it is neither.
func (f factor) curve() (source *expr, degree int) {
	switch f.kind {
	case polyFactor, splineFactor:
		return f.source, f.size
	case numberFactor:
		if powers := monomial(f.source); len(powers) == 1 && !powers[0].base.isLogical() {
			return powers[0].base, powers[0].exponent
		}
	case categoryFactor, seasonFactor:
	}
	return f.source, 0
}

// spellWith writes the model out with some factors replaced by another.
func (m *Model) spellWith(replaced []string, replacement factor) string {
	var terms []string
	if !m.intercept {
		terms = append(terms, "0")
	}
	for _, t := range m.terms {
		var factors []string
		for _, f := range t {
			if slices.Contains(replaced, f.key) {
				f = replacement
			}
			factors = append(factors, f.key)
		}
		if spelled := strings.Join(factors, ":"); !slices.Contains(terms, spelled) {
			terms = append(terms, spelled)
		}
	}
	return m.text[m.response.from:m.response.to] + " ~ " + strings.Join(terms, " + ")
}
