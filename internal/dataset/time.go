package dataset

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// FormulaUnit returns how many of the variable's stored units a formula counts as one: a day, for dates.
func (v Variable) FormulaUnit() float64 {
	if v.Kind == formula.Date {
		return formula.SecondsPerDay
	}
	return 1
}

// IsUnixTime reports whether the variable is an input of seconds or milliseconds since 1970.
// It is fitted and stored as a number, but shown as a date.
func (v Variable) IsUnixTime() bool {
	return v.Kind == formula.Number && v.Input && v.Unit > 0 && v.Unit <= 1
}

// IsMoment reports whether the variable is shown as a date.
func (v Variable) IsMoment() bool { return v.Kind == formula.Date || v.IsUnixTime() }

// AsDate returns a moment as a date, whose values are this variable's times its Unit.
func (v Variable) AsDate() Variable {
	v.Min, v.Max, v.Typical, v.Latest = v.Min*v.Unit, v.Max*v.Unit, v.Typical*v.Unit, v.Latest*v.Unit
	v.Kind, v.Unit = formula.Date, 1
	return v
}

// ParseLength reads a positive length of time in the variable's stored units.
// A bare number is in the formula's units.
func (v Variable) ParseLength(typed string) (float64, error) {
	count, unit, ok := cell.ParseDuration(typed)
	switch {
	case !ok || !regression.ValidScale(count):
		return 0, fmt.Errorf("%q is not a length of time; write a positive number, or one such as 90m, 12h, 30d, 2w, 6mo or 1y", typed)
	case unit == 0:
		return count * v.FormulaUnit(), nil
	case v.Unit == 0:
		return 0, fmt.Errorf("%s has no known unit of time, so write %q as a plain number in its own units", v.Name, typed)
	default:
		return count * unit / v.Unit, nil
	}
}

// parseOffset reads a time such as +30d or -2w, which counts from the last in the data.
// For a number that is not known to be a time, +30 is 30.
func (v Variable) parseOffset(typed string) (value float64, isOffset bool, err error) {
	count, unit, ok := cell.ParseDuration(typed)
	if !ok || !strings.ContainsAny(typed[:1], "+-") || (unit == 0 && v.Unit == 0) || !numeric.Finite(count) {
		return 0, false, nil
	}
	unit = cmp.Or(unit, v.Unit*v.FormulaUnit())
	switch v.Unit {
	case 0:
		return 0, true, fmt.Errorf("%s has no known unit of time, so for %q write a value such as %s", v.Name, typed, v.Exact(v.Max))
	case cell.Year:
		return v.Latest + count*unit/cell.Year, true, nil
	default:
		return cell.AddDuration(v.Latest*v.Unit, count, unit) / v.Unit, true, nil
	}
}

// RateUnit returns the words for a rate along the variable, such as "a day", and
// the factor that turns a rate in the formula's units into that.
func (v Variable) RateUnit() (factor float64, words string) {
	own, span := v.Unit*v.FormulaUnit(), (v.Max-v.Min)*v.Unit
	switch {
	case v.Unit == 0:
		return 1, "per " + v.Name
	case span > 5*cell.Year || v.Unit == cell.Year:
		return cell.Year / own, "a year"
	case span > 2*cell.Day:
		return cell.Day / own, "a day"
	default:
		return 3600 / own, "an hour"
	}
}

// SpellRate spells a rate in the formula's units for reading: "0.8 a day".
func (v Variable) SpellRate(rate float64, digits int) string {
	factor, words := v.RateUnit()
	return text.Digits(text.Round(rate*factor, digits), 6) + " " + words
}
