package formula

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

// Shears says how evaluated columns are derived from the named ones. Raw powers of a
// year or a Unix time lose their digits, so a number is measured from a round
// origin inside the data wherever that leaves the model the same.
func (d *Design) Shears() regression.Basis { return d.shears }

// power is a base raised to a positive whole exponent.
type power struct {
	base     *expr
	exponent int
}

// monomial splits e into a product of powers, so that hand-typed powers are
// shifted just as those of poly are.
func monomial(e *expr) []power {
	e = e.bare()
	switch {
	case e.is(operation, "*") && len(e.args[0].variables()) > 0 && len(e.args[1].variables()) > 0:
		return append(monomial(e.args[0]), monomial(e.args[1])...)
	case e.is(operation, "^") && e.args[1].bare().kind == constant:
		exponent, powers := e.args[1].bare().number, monomial(e.args[0])
		small := !slices.ContainsFunc(powers, func(p power) bool { return float64(p.exponent)*exponent > maxDegree })
		if exponent >= 1 && exponent == math.Trunc(exponent) && small {
			for i := range powers {
				powers[i].exponent *= int(exponent)
			}
			return powers
		}
	}
	return []power{{e, 1}}
}

// shift moves the origin of one number, given the shears that would move it by 1.
func (d *Design) shift(atom int, shears regression.Basis, origin float64) {
	if origin == 0 {
		return
	}
	for _, s := range shears {
		s.By = origin
		d.shears = append(d.shears, s)
	}
	d.atoms[atom].origin = origin
}

// findShifts returns the shifts of an [outline].
func (d *Design) findShifts() []regression.Basis {
	positions := map[string]int{}
	for j, c := range d.columns {
		positions[c.key()] = j
	}
	shifts := make([]regression.Basis, len(d.atoms))
	for a, atom := range d.atoms {
		if atom.kind == numberFactor {
			shifts[a] = d.unitShift(a, positions)
		}
	}
	return shifts
}

// unitShift returns the shears that move the origin of one number by 1, or nil
// unless the model also holds every lower power of each column that uses it.
func (d *Design) unitShift(atom int, positions map[string]int) (shears regression.Basis) {
	type step struct {
		column, power int
		lower         []int // columns that sum to this one with the power reduced
	}
	var steps []step
	for j, c := range d.columns {
		at := slices.IndexFunc(c.parts, func(p part) bool { return p.atom == atom })
		if at < 0 {
			continue
		}
		lower := column{parts: slices.Clone(c.parts)}
		lower.parts[at].index--
		if lower.parts[at].index == 0 {
			lower.parts = slices.Delete(lower.parts, at, at+1)
		}
		s := step{j, c.parts[at].index, d.summingTo(lower, positions)}
		if s.lower == nil {
			return nil
		}
		steps = append(steps, s)
	}
	// Each pass turns one more factor x of every column into x − origin.
	slices.SortStableFunc(steps, func(a, b step) int { return b.power - a.power })
	for pass := 1; len(steps) > 0 && pass <= steps[0].power; pass++ {
		for _, s := range steps {
			for _, from := range s.lower {
				if s.power >= pass {
					shears = append(shears, regression.Shear{Column: s.column, From: from, By: 1})
				}
			}
		}
	}
	return shears
}

// summingTo returns the columns whose sum is c: c itself, or c times each level
// of one category. It returns nil if there are none.
func (d *Design) summingTo(c column, positions map[string]int) []int {
	if j, ok := positions[c.key()]; ok {
		return []int{j}
	}
	for a, atom := range d.atoms {
		if atom.kind != categoryFactor {
			continue
		}
		var found []int
		levels := d.levels[atom.source.variable]
		for level := range levels {
			if j, ok := positions[column{parts: d.multiply(slices.Clone(c.parts), part{a, level})}.key()]; ok {
				found = append(found, j)
			}
		}
		if len(found) == len(levels) {
			return found
		}
	}
	return nil
}

// roundOrigin returns a number near the median with few binary digits, so that
// subtracting it is usually exact.
func roundOrigin(values []float64) float64 {
	var room [33]float64
	values = thinned(room[:0], values, len(room))
	if len(values) == 0 {
		return 0
	}
	lower, middle, upper := stepRank(len(values), 1, 8), stepRank(len(values), 4, 8), stepRank(len(values), 7, 8)
	median := numeric.Select(values, middle)
	high := numeric.Select(values[middle:], upper-middle)
	values[middle] = median // which the search for high may have moved
	spread := high - numeric.Select(values[:middle+1], lower)
	_, exponent := math.Frexp(spread)
	grid := math.Ldexp(1, exponent-3)
	if origin := math.Round(median/grid) * grid; spread > 0 && numeric.Finite(origin) {
		return origin
	}
	return median
}

// thinned appends the finite values to an empty slice, after thinning them evenly if there are more than most.
func thinned(into, values []float64, most int) []float64 {
	if len(values) <= most {
		return slices.DeleteFunc(append(into, values...), notFinite)
	}
	for i := range most {
		into = append(into, values[i*(len(values)-1)/(most-1)])
	}
	return slices.DeleteFunc(into, notFinite)
}

// stepRank returns the rank, among count values, that is some of a number of even steps from the least to the greatest.
func stepRank(count, step, steps int) int { return (step*(count-1) + steps/2) / steps }

// Median returns the upper median of the finite values, or 0 if there are none. More than most values are thinned first.
func Median(values []float64, most int) float64 {
	var room [129]float64
	values = thinned(room[:0], values, most)
	if len(values) == 0 {
		return 0
	}
	return numeric.Select(values, len(values)/2)
}

// Landmarks returns count of the finite values, at even steps of rank from the
// least to the greatest, or zeros if there are none. More than most values are
// thinned first, so the ranks are then approximate.
func Landmarks(values []float64, count, most int) []float64 {
	sorted, landmarks := thinned(nil, values, most), make([]float64, count)
	slices.Sort(sorted)
	for i := 0; i < count && len(sorted) > 0; i++ {
		landmarks[i] = sorted[stepRank(len(sorted), i, count-1)]
	}
	return landmarks
}
