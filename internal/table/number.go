package table

import (
	"bytes"
	"math"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/credible/credible/internal/ascii"
)

// ParseNumber reads one finite number typed with a decimal point. It refuses
// commas, which a lone number cannot settle.
func ParseNumber(text string) (float64, bool) {
	cell := trim([]byte(text))
	if bytes.IndexByte(cell, ',') >= 0 {
		return 0, false
	}
	return parseNumber(cell, decimalPoint)
}

// parseNumber is the general path for a trimmed cell. While the convention is
// unsettled it accepts only numbers with neither point nor comma.
func parseNumber(cell []byte, c convention) (float64, bool) {
	body, negative, ok := stripSigns(asciiForms(cell))
	if !ok {
		return 0, false
	}
	var buffer [40]byte
	plain, rest, ok := appendWhole(buffer[:0], body, c)
	if !ok {
		return 0, false
	}
	if len(rest) > 0 && rune(rest[0]) == c.point() {
		end := 1 + ascii.DigitCount(rest[1:])
		plain, rest = append(append(plain, '.'), rest[1:end]...), rest[end:]
	}
	if len(rest) > 0 {
		if !isExponent(rest) {
			return 0, false
		}
		plain = append(append(plain, 'e'), rest[1:]...)
	}
	value, err := strconv.ParseFloat(string(plain), 64)
	if negative {
		value = -value
	}
	return value, err == nil
}

// asciiForms rewrites typographic signs, spaces and digits, and writes any currency sign as $.
func asciiForms(cell []byte) []byte {
	if ascii.Prefix(cell) == len(cell) {
		return cell
	}
	return bytes.Map(func(r rune) rune {
		switch {
		case r == '−' || r == '–':
			return '-'
		case r == '’':
			return '\''
		case '！' <= r && r <= '～':
			return r - '！' + '!'
		case unicode.Is(unicode.Zs, r):
			return ' '
		case unicode.Is(unicode.Sc, r):
			return '$'
		}
		return r
	}, cell)
}

// stripSigns removes one sign (-5, 5- or an accountant's brackets) and one $ or %.
func stripSigns(cell []byte) (body []byte, negative, ok bool) {
	signs, symbols := 0, 0
	for len(cell) > 1 {
		head, tail := cell[0], cell[len(cell)-1]
		switch {
		case head == '(' && tail == ')':
			cell, negative, signs = cell[1:len(cell)-1], true, signs+1
		case head == '-' || head == '+':
			cell, negative, signs = cell[1:], head == '-', signs+1
		case tail == '-':
			cell, negative, signs = cell[:len(cell)-1], true, signs+1
		case head == '$' || head == '%':
			cell, symbols = trim(cell[1:]), symbols+1
		case tail == '$' || tail == '%':
			cell, symbols = trim(cell[:len(cell)-1]), symbols+1
		case head == 'R' && cell[1] == '$':
			cell = cell[1:]
		default:
			return cell, negative, signs <= 1 && symbols <= 1
		}
	}
	return cell, negative, signs <= 1 && symbols <= 1
}

// appendWhole appends the digits before the decimal mark, without their
// grouping. Groups are threes, or India's twos before a final three.
func appendWhole(plain, body []byte, c convention) (_, rest []byte, ok bool) {
	n := ascii.DigitCount(body)
	plain, rest = append(plain, body[:n]...), body[n:]
	if len(rest) == 0 || !c.groupsWith(rest[0]) {
		return plain, rest, true
	}
	if n == 0 || n > 3 || body[0] == '0' {
		return nil, nil, false
	}
	threes := 0
	for separator := rest[0]; len(rest) > 0 && rest[0] == separator; rest = rest[1+n:] {
		if n = ascii.DigitCount(rest[1:]); n == 3 {
			threes++
		} else if n != 2 || separator != ',' || threes > 0 {
			return nil, nil, false
		}
		plain = append(plain, rest[1:1+n]...)
	}
	return plain, rest, n == 3 && (len(rest) == 0 || rune(rest[0]) == c.point() && !bytes.ContainsAny(rest, "eE"))
}

// isExponent accepts e7, E-07 and Fortran's D+07.
func isExponent(text []byte) bool {
	letter, digits := text[0]|0x20, text[1:]
	signed := len(digits) > 0 && (digits[0] == '+' || digits[0] == '-')
	if signed {
		digits = digits[1:]
	}
	return (letter == 'e' || letter == 'd' && signed) && len(digits) > 0 && ascii.DigitCount(digits) == len(digits)
}

func isNumber(cell []byte) bool {
	_, ok := anyNumber(cell)
	return ok
}

// anyNumber reads a cell by whichever convention fits.
func anyNumber(cell []byte) (float64, bool) {
	if len(cell) == 0 || ascii.IsLetter(cell[0]) && cell[0] != 'R' {
		return 0, false
	}
	if value, ok := parseNumber(cell, decimalPoint); ok {
		return value, true
	}
	return parseNumber(cell, decimalComma)
}

// formatNumber is the shortest spelling that reads back exactly.
func formatNumber(value float64) string {
	if value == 0 {
		return "0"
	}
	if size := math.Abs(value); size < 1e-6 || size >= 1e21 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// unitOf returns the unit of a cell such as "12.5 kg". It declines 3A and 2nd, which are labels.
func unitOf(cell []byte) (unit []byte, ok bool) {
	at := bytes.LastIndexAny(cell, "0123456789") + 1
	number, unit := cell[:at], trim(cell[at:])
	if r, _ := utf8.DecodeRune(unit); !unicode.IsLetter(r) && r != '°' || bytes.ContainsRune(unit, ' ') || !isNumber(number) {
		return nil, false
	}
	spaced := at+len(unit) < len(cell)
	return unit, spaced || ascii.DigitCount(number) < len(number) || len(unit) > 1 && isUnit(string(unit))
}

// resemblesNumber reports whether a cell that is not a number was meant as a
// measurement: inf, <0.5, about 1.5, 12 kg.
func resemblesNumber(cell []byte) bool {
	if word := bytes.TrimLeft(cell, "+-−"); equalsAny(word, "inf", "infinity", "∞") {
		return true
	}
	if !bytes.ContainsAny(cell, "0123456789") {
		return false
	}
	if word, rest, ok := bytes.Cut(cell, []byte(" ")); ok && equalsAny(word, "about", "approx", "approx.", "ca.", "c.") {
		cell = rest
	}
	_, hasUnit := unitOf(cell)
	return hasUnit || isNumber(bytes.Trim(cell, "<>=≤≥~≈*? "))
}

// equalsAny compares without regard to letter case.
func equalsAny(text []byte, words ...string) bool {
	for _, word := range words {
		if len(word) == len(text) && bytes.EqualFold(text, []byte(word)) {
			return true
		}
	}
	return false
}

// isMissingText reports whether a cell is missing in a column of any kind.
// Case matters, since Na and Nan are real levels.
func isMissingText(cell []byte) bool {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", `\N`:
		return true
	}
	return cell[0] == '*' && len(cell) >= 3 && len(bytes.Trim(cell, "*")) == 0 || cell[0] == '#' && isSpreadsheetError(cell)
}

// isMissingValue reports whether a cell is missing in a column of numbers or dates.
func isMissingValue(cell []byte) bool {
	return isMissingText(cell) || len(cell) <= 7 &&
		equalsAny(cell, "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "missing", "-", "--", "–", "—", ".", "..", "?")
}

func isSpreadsheetError(cell []byte) bool {
	switch string(cell) {
	case "#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
		"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡DIV/0!", "#¡VALOR!":
		return true
	}
	return false
}
