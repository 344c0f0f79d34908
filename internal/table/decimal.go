package table

import (
	"math"
	"math/bits"
)

// This file is the shortcut for plain decimals. It rounds correctly, as
// strconv.ParseFloat does, or declines the cell.

var (
	powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
		1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22}
	wholePowersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8}
)

// shortDecimals converts one cell of each row into values, for as long as the
// cells have at most 7 digits before the point and 8 after. It returns how many it did.
func (g *grid) shortDecimals(values []float64, rows []span, cell int, point byte) int {
	text, marks := g.text, g.marks
	values = values[:len(rows)]
	for i, r := range rows {
		if cell >= int(r.width) {
			return i
		}
		at := int(r.at) + cell
		start, end := int(marks[at])+1, int(marks[at+1])
		if end < 10 || start+10 > len(text) {
			return i
		}
		if text[end-1] < '0' || text[start] == ' ' {
			if start, end = unpadded(text, start, end); end < 8 || start+9 > len(text) {
				return i
			}
		}
		var sign uint64
		if text[start] == '-' {
			sign = 1
		}
		start += int(sign)
		whole := wordAt(text, start) ^ zeros
		wholeDigits := firstMarked(nonDigits(whole))
		places := end - start - wholeDigits - 1
		var mantissa uint64
		if uint(places-1) < 8 && wholeDigits < 8 && text[start+wholeDigits] == point {
			unused := uint(64-8*places) & 63
			fraction := (wordAt(text, end-8) ^ zeros) >> unused << unused
			if nonDigits(fraction) != 0 {
				return i
			}
			mantissa = eightDigits(whole<<8<<(uint(56-8*wholeDigits)&63))*wholePowersOfTen[places] + eightDigits(fraction)
		} else if places == -1 && wholeDigits > 0 {
			mantissa, places = eightDigits(whole<<(uint(64-8*wholeDigits)&63)), 0
		} else {
			return i
		}
		// Both operands are exact, so the quotient is correctly rounded.
		values[i] = math.Float64frombits(math.Float64bits(float64(int64(mantissa))/powersOfTen[places]) | sign<<63)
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
func longDecimal(text []byte, start, end int, point byte) (float64, bool) {
	var sign uint64
	if text[start] == '-' {
		sign = 1
	}
	start += int(sign)
	mantissa, at := appendDigits(0, text, start)
	digits, exponent := at-start, 0
	if at < end && text[at] == point {
		fraction := at + 1
		mantissa, at = appendDigits(mantissa, text, fraction)
		digits, exponent = digits+at-fraction, fraction-at
	}
	for i := start; digits > 19 && (text[i] == '0' || text[i] == point); i++ {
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
		w := wordAt(text, at) ^ zeros
		if others := nonDigits(w); others != 0 {
			count := firstMarked(others) & 7
			return n*wholePowersOfTen[count] + eightDigits(w<<8<<(uint(56-8*count)&63)), at + count
		}
		n, at = n*1e8+eightDigits(w), at+8
	}
	for ; isDigit(text[at]); at++ {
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
		if !isDigit(c) {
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
