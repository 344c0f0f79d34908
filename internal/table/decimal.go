package table

import (
	"math"
	"math/bits"

	"github.com/credible/credible/internal/ascii"
)

// This file is the shortcut for plain decimals. It rounds correctly, as
// strconv.ParseFloat does, or declines the cell.

var (
	powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}
	// divisors[i][sign] scales a number whose point is byte i of its last eight.
	divisors = [8][2]float64{{1e7, -1e7}, {1e6, -1e6}, {1e5, -1e5}, {1e4, -1e4}, {1e3, -1e3}, {1e2, -1e2}, {1e1, -1e1}, {1, -1}}
)

// shortDecimals converts one cell of each row into values, for as long as the
// cells have at most 14 digits, 7 of them after the point, or are whole numbers
// of at most 8. It returns how many it did.
//
// It reads backwards from a cell's end, and expects the point where the last
// cell had it, so that no step waits for a search. The loop is one piece
// because the compiler would not inline its parts.
func (g *grid) shortDecimals(values []float64, rows []span, position int, point rune) int {
	text, marks := g.text, g.marks[min(position, len(g.marks)):]
	values = values[:len(rows)]
	at := 0 // of the point, among the last eight bytes
	for i, r := range rows {
		if position >= int(r.width) {
			return i
		}
		start, end := int(marks[r.at])+1, int(marks[r.at+1])
		if end < 20 {
			return i
		}
		lead, window := text[start], (*[17]byte)(text[end-17:end])
		if lead <= '"' || window[16] == '\r' {
			start, end = unpadded(text, start, end)
			lead, window = text[start], (*[17]byte)(text[end-17:end])
		}
		sign := 0
		if lead == '-' {
			sign = 1
		}
		count := end - start - sign - 1 // digits, if there is a point
		if rune(window[9+at&7]) != point || count+at < 7 {
			if uint(count) > 14 {
				return i
			}
			digits := (ascii.WordAt(window[:], 9) ^ ascii.Zeros) & ascii.LastBytes[(count+1)&15]
			others := ascii.NonDigits(digits)
			if others == 0 && count < 8 {
				values[i] = float64(int64(ascii.EightDigits(digits))) * divisors[7][sign]
				continue
			}
			if at = ascii.FirstMarked(others) & 7; others == 0 || rune(window[9+at]) != point {
				return i
			}
		}
		// Close the gap of the point with the same word, read one byte earlier.
		fraction := ascii.LastBytes[7-at&7]
		digits := ((ascii.WordAt(window[:], 9)&fraction | ascii.WordAt(window[:], 8)&^fraction) ^ ascii.Zeros) & ascii.LastBytes[count&15]
		if ascii.NonDigits(digits) != 0 {
			return i
		}
		mantissa := ascii.EightDigits(digits)
		if uint(count-1) >= 8 {
			if digits = (ascii.WordAt(window[:], 0) ^ ascii.Zeros) & ascii.LastBytes[(count-8)&15]; uint(count-1) >= 14 || ascii.NonDigits(digits) != 0 {
				return i
			}
			mantissa += ascii.EightDigits(digits) * 1e8
		}
		// Both operands are exact, so the quotient is correctly rounded.
		values[i] = float64(int64(mantissa)) / divisors[at&7][sign]
	}
	return len(rows)
}

// unpadded narrows text[start:end] past spaces, a carriage return and a pair of quotes.
func unpadded(text []byte, start, end int) (int, int) {
	for start < end && text[start] == ' ' {
		start++
	}
	if start < end && text[end-1] == '\r' {
		end--
	}
	if end-start > 2 && text[start] == '"' && text[end-1] == '"' {
		return start + 1, end - 1
	}
	return start, end
}

// longDecimal converts text[start:end] if it has at most 19 significant digits
// and a moderate exponent. The byte at end must not be a digit.
func longDecimal(text []byte, start, end int, point rune) (float64, bool) {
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
		digits, sign = digits[1:], ','-int(digits[0]) // the comma lies between + and -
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
