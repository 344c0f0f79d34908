package table

import (
	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/kernel"
)

// This file is the shortcut for plain decimals. It rounds correctly, as
// strconv.ParseFloat does, or declines the cell.

// divisors[i][sign] scales a number whose point is byte i of its last eight.
var divisors = [8][2]float64{{1e7, -1e7}, {1e6, -1e6}, {1e5, -1e5}, {1e4, -1e4}, {1e3, -1e3}, {1e2, -1e2}, {1e1, -1e1}, {1, -1}}

// plainDecimals converts one cell of each row into values, and returns how many it converted.
func plainDecimals(values []float64, text []byte, marks []int32, rows []kernel.Span, position int, point rune) int {
	if kernel.Vectorised {
		return kernel.Decimals(values, text, marks, rows, position, point)
	}
	return shortDecimals(values, text, marks, rows, position, point)
}

// shortDecimals is the portable plainDecimals.
// It stops at a cell with over 14 digits, over 7 after the point, or over 8 and no point.
//
// It reads backwards from a cell's end, and expects the point where the last
// cell had it, so that no step waits for a search. The loop is one piece
// because the compiler would not inline its parts.
func shortDecimals(values []float64, text []byte, marks []int32, rows []kernel.Span, position int, point rune) int {
	marks = marks[min(position, len(marks)):]
	values = values[:len(rows)]
	at := 0 // of the point, among the last eight bytes
	for i, r := range rows {
		if position >= int(r.Width) {
			return i
		}
		start, end := int(marks[r.At])+1, int(marks[r.At+1])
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
			if others == 0 { // a longer integer, such as a Unix time
				high := (ascii.WordAt(window[:], 1) ^ ascii.Zeros) & ascii.LastBytes[(count-7)&15]
				if ascii.NonDigits(high) != 0 {
					return i
				}
				values[i] = float64(int64(ascii.EightDigits(high)*1e8+ascii.EightDigits(digits))) * divisors[7][sign]
				continue
			}
			at = ascii.FirstMarked(others) & 7
			if rune(window[9+at]) != point {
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
			digits = (ascii.WordAt(window[:], 0) ^ ascii.Zeros) & ascii.LastBytes[(count-8)&15]
			if uint(count-1) >= 14 || ascii.NonDigits(digits) != 0 {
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
