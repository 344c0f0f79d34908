// Package text spells numbers, lists and suggestions for people.
package text

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/kernel"
)

// Undefined stands for a number that does not exist.
const Undefined = "–"

// Number spells x with four significant digits.
func Number(x float64) string { return Digits(x, 4) }

// Digits spells x with the given significant digits, less trailing zeros. Whole
// numbers of ordinary size keep all their digits.
func Digits(x float64, digits int) string {
	size := math.Abs(x)
	switch {
	case math.IsNaN(x):
		return Undefined
	case math.IsInf(x, 1):
		return "∞"
	case math.IsInf(x, -1):
		return "-∞"
	case x == 0:
		return "0"
	case size >= math.Pow10(digits-1) && size < 1e7:
		return strconv.FormatFloat(x, 'f', 0, 64)
	}
	return tidyExponent(strconv.FormatFloat(x, 'g', digits, 64))
}

// Within spells x with four significant digits, or as many more as show two
// digits of its uncertainty. A value negligible beside the uncertainty is 0.
func Within(x, uncertainty float64) string {
	ratio := math.Abs(x) / uncertainty
	switch {
	case ratio < 1e-12:
		return "0"
	case !(ratio > 100) || uncertainty == 0:
		return Number(x)
	default:
		return Digits(x, int(min(15, max(4, exponent(x)-exponent(uncertainty)+2))))
	}
}

func exponent(x float64) float64 { return math.Floor(math.Log10(math.Abs(x))) }

// Fixed spells x with a number of decimal places, unless it is huge.
func Fixed(x float64, places int) string {
	if !(math.Abs(x) < 1e4) {
		return Digits(x, 2)
	}
	power := math.Pow10(places)
	if math.Round(x*power) == 0 {
		x = 0 // without a sign
	}
	return strconv.FormatFloat(x, 'f', places, 64)
}

// Interval spells a range to the precision that its width warrants.
func Interval(lower, upper float64) string {
	return Within(lower, (upper-lower)/4) + " to " + Within(upper, (upper-lower)/4)
}

// Level spells the probability that an interval holds.
func Level(level float64) string { return Digits(100*level, 10) + "%" }

// Exact spells x so that it reads back the same.
func Exact(x float64) string { return string(AppendExact(nil, x)) }

// AppendExact appends what Exact returns.
func AppendExact(b []byte, x float64) []byte {
	switch size := math.Abs(x); {
	case size == 0:
		return append(b, '0')
	case size >= 1e-4 && size < 1e15:
		return kernel.AppendPlain(b, x)
	default:
		return append(b, Scientific(x)...)
	}
}

// Scientific spells x with an exponent, in the fewest digits that read back the same.
func Scientific(x float64) string { return tidyExponent(strconv.FormatFloat(x, 'e', -1, 64)) }

// tidyExponent turns 1e+07 into 1e7.
func tidyExponent(number string) string {
	mantissa, power, found := strings.Cut(number, "e")
	if !found {
		return number
	}
	n, _ := strconv.Atoi(power) // strconv wrote it
	return mantissa + "e" + strconv.Itoa(n)
}

// Round returns x to the given significant digits.
func Round(x float64, digits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', digits-1, 64), 64) // strconv wrote it
	return rounded
}

// Percent spells a probability, never rounding a doubt to 0% or 100%.
func Percent(p float64) string {
	switch {
	case math.IsNaN(p):
		return Undefined
	case p > 0 && p < 0.0001:
		return "<0.01%"
	case p < 1 && p > 0.9999:
		return ">99.99%"
	case p < 0.01:
		return Digits(100*p, 2) + "%"
	case p > 0.99:
		return Digits(100*p, 4) + "%"
	default:
		return Digits(100*p, 3) + "%"
	}
}

// Integer spells n with its thousands grouped.
func Integer(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Integer(n/1000), n%1000)
}

// Count spells n of a thing whose plural adds an s: "1 row", "1,200 rows".
func Count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return Integer(n) + " " + thing + "s"
}
