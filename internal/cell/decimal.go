package cell

import (
	"math"
	"math/bits"

	"github.com/credible/credible/internal/ascii"
)

// LongDecimal is a shortcut for [ReadNumber]. It converts text[start:end] if that is a plain decimal
// with at most 19 significant digits and a moderate exponent. The byte at end must not be a digit.
func LongDecimal(text []byte, start, end int, point rune) (float64, bool) {
	var sign uint64
	if text[start] == '-' {
		sign = 1
	}
	start += int(sign)
	mantissa, at := appendDigits(0, text, start)
	digits, exponent := at-start, 0
	if at < end && rune(text[at]) == point {
		fraction := at + 1
		mantissa, at = appendDigits(mantissa, text, fraction)
		digits, exponent = digits+at-fraction, fraction-at
	}
	for i := start; digits > 19 && (text[i] == '0' || rune(text[i]) == point); i++ {
		if text[i] == '0' {
			digits--
		}
	}
	if digits == 0 || digits > 19 {
		return 0, false
	}
	if at != end {
		written, ok := exponentOf(text[min(at, end):end])
		if !ok {
			return 0, false
		}
		exponent += written
	}
	value, ok := scaled(mantissa, exponent)
	return math.Float64frombits(math.Float64bits(value) | sign<<63), ok
}

// appendDigits extends n by the digits at text[at:] and returns where they end.
func appendDigits(n uint64, text []byte, at int) (uint64, int) {
	for at+8 <= len(text) {
		w := ascii.WordAt(text, at) ^ ascii.Zeros
		if others := ascii.NonDigits(w); others != 0 {
			count := ascii.FirstMarked(others) & 7
			return n*powersOfTen[count] + ascii.EightDigits(w<<8<<(uint(56-8*count)&63)), at + count
		}
		n, at = n*1e8+ascii.EightDigits(w), at+8
	}
	for ; ascii.IsDigit(text[at]); at++ {
		n = n*10 + uint64(text[at]-'0')
	}
	return n, at
}

// exponentOf reads a suffix such as e-07.
func exponentOf(text []byte) (int, bool) {
	if len(text) < 2 || len(text) > 5 || text[0]|0x20 != 'e' {
		return 0, false
	}
	digits, sign := text[1:], 1
	if digits[0] == '-' || digits[0] == '+' {
		digits, sign = digits[1:], ','-int(digits[0]) // in ASCII the comma lies between + and -
	}
	n := 0
	for _, c := range digits {
		if !ascii.IsDigit(c) {
			return 0, false
		}
		n = n*10 + int(c-'0')
	}
	return sign * n, len(digits) > 0
}

// scaled returns mantissa × 10^exponent, correctly rounded. It uses exact
// integer arithmetic with 5^|exponent|, and declines if that exceeds 64 bits.
func scaled(mantissa uint64, exponent int) (float64, bool) {
	if exponent == 0 {
		return float64(mantissa), true
	}
	size := max(exponent, -exponent)
	if mantissa == 0 || size >= len(powersOfFive) {
		return 0, mantissa == 0
	}
	mantissaShift, fiveShift := bits.LeadingZeros64(mantissa), bits.LeadingZeros64(powersOfFive[size])
	m, five := mantissa<<mantissaShift, powersOfFive[size]<<fiveShift
	var top, rest uint64
	if exponent < 0 {
		top, rest = bits.Div64(m>>1, m<<63, five)
		exponent += fiveShift - mantissaShift - 63
	} else {
		top, rest = bits.Mul64(m, five)
		exponent += 64 - fiveShift - mantissaShift
	}
	// top has 63 or 64 bits. One low bit stands for all that is cut off, to break ties.
	rounded := float64(int64(top>>1 | top&1 | min(rest, 1)))
	return rounded * math.Float64frombits(uint64(1023+exponent+1)<<52), true
}

var powersOfFive = func() (powers [28]uint64) {
	powers[0] = 1
	for i := 1; i < len(powers); i++ {
		powers[i] = 5 * powers[i-1]
	}
	return powers
}()

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
