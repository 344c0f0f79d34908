package cell

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/credible/credible/internal/ascii"
)

// ParseNumber reads one finite number typed with a decimal point. It refuses
// commas, which a lone number cannot settle.
func ParseNumber(text string) (float64, bool) {
	cell := Trim([]byte(text))
	if bytes.IndexByte(cell, ',') >= 0 {
		return 0, false
	}
	return ReadNumber(cell, DecimalPoint)
}

// ReadNumber reads a number in any accepted spelling. While the convention is
// unsettled it accepts only numbers with neither point nor comma.
func ReadNumber(cell []byte, c Convention) (float64, bool) {
	body, negative, ok := stripSigns(asciiForms(cell))
	if !ok {
		return 0, false
	}
	var buffer [40]byte
	plain, rest, ok := appendWhole(buffer[:0], body, c)
	if !ok {
		return 0, false
	}
	if len(rest) > 0 && rune(rest[0]) == c.Point() {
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
		case head == '\'' && signs == 0 && (cell[1] == '-' || cell[1] == '+'): // a spreadsheet's guard
			cell = cell[1:]
		case head == '-' || head == '+':
			cell, negative, signs = cell[1:], head == '-', signs+1
		case tail == '-':
			cell, negative, signs = cell[:len(cell)-1], true, signs+1
		case head == '$' || head == '%':
			cell, symbols = Trim(cell[1:]), symbols+1
		case tail == '$' || tail == '%':
			cell, symbols = Trim(cell[:len(cell)-1]), symbols+1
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
func appendWhole(plain, body []byte, c Convention) (_, rest []byte, ok bool) {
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
		n = ascii.DigitCount(rest[1:])
		if n == 3 {
			threes++
		} else if n != 2 || separator != ',' || threes > 0 {
			return nil, nil, false
		}
		plain = append(plain, rest[1:1+n]...)
	}
	return plain, rest, n == 3 && (len(rest) == 0 || rune(rest[0]) == c.Point() && !bytes.ContainsAny(rest, "eE"))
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

// IsNumber reports whether a cell is a number by either convention.
func IsNumber(cell []byte) bool {
	_, ok := anyNumber(cell)
	return ok
}

// anyNumber reads a cell by whichever convention fits.
func anyNumber(cell []byte) (float64, bool) {
	if len(cell) == 0 || ascii.IsLetter(cell[0]) && cell[0] != 'R' {
		return 0, false
	}
	if value, ok := ReadNumber(cell, DecimalPoint); ok {
		return value, true
	}
	return ReadNumber(cell, DecimalComma)
}

// FormatNumber returns the shortest spelling that reads back exactly.
func FormatNumber(value float64) string {
	if value == 0 {
		return "0"
	}
	if size := math.Abs(value); size < 1e-6 || size >= 1e21 {
		return strconv.FormatFloat(value, 'e', -1, 64)
	}
	return strconv.FormatFloat(value, 'f', -1, 64)
}

// UnitOf returns the unit of a cell such as "12.5 kg". It declines 3A and 2nd, which are labels.
func UnitOf(cell []byte) (unit []byte, ok bool) {
	at := bytes.LastIndexAny(cell, "0123456789") + 1
	number, unit := cell[:at], Trim(cell[at:])
	if r, _ := utf8.DecodeRune(unit); !unicode.IsLetter(r) && r != '°' || bytes.ContainsRune(unit, ' ') || !IsNumber(number) {
		return nil, false
	}
	spaced := at+len(unit) < len(cell)
	return unit, spaced || ascii.DigitCount(number) < len(number) || len(unit) > 1 && IsUnit(string(unit))
}

// ResemblesNumber reports whether a cell that is not a number was meant as a
// measurement: inf, <0.5, about 1.5, 12 kg.
func ResemblesNumber(cell []byte) bool {
	if word := bytes.TrimLeft(cell, "+-−"); EqualsAny(word, "inf", "infinity", "∞") {
		return true
	}
	if !bytes.ContainsAny(cell, "0123456789") {
		return false
	}
	if word, rest, ok := bytes.Cut(cell, []byte(" ")); ok && EqualsAny(word, "about", "approx", "approx.", "ca.", "c.") {
		cell = rest
	}
	_, hasUnit := UnitOf(cell)
	number, unit := CutUnit(cell)
	isLabel := len(number) < 2 || len(number) == 2 && string(unit) == "K" // such as 4G and 10K
	isSize := !isLabel && len(unit) == 1 && bytes.ContainsAny(unit, "KMGT") && IsNumber(number)
	return hasUnit || isSize || IsNumber(bytes.Trim(cell, "<>=≤≥~≈*? "))
}

// IsUnit recognises common units, and anything in brackets or with a unit's signs.
func IsUnit(text string) bool {
	const units = " s ms us ns sec secs seconds min minutes h hr hrs hours d day days weeks months yr year years" +
		" m mm cm km nm um in inch inches ft mi miles metres meters g mg kg t lb lbs oz grams l ml dl mol ppm ppb" +
		" c f k degc degf deg rad v mv kv a ma w kw mw kwh mwh j kj kcal n kn pa hpa kpa mpa bar psi mmhg hz khz mhz" +
		" ohm db rpm mph mpg hp kb mb gb usd eur gbp jpy chf pct percent count date utc yyyy-mm-dd "
	if IsMissingText([]byte(text)) {
		return false
	}
	return strings.ContainsAny(text[:1], "([") || strings.ContainsAny(text, "%/°µμ²³^$€£¥Ω") ||
		!strings.Contains(text, " ") && strings.Contains(units, " "+strings.ToLower(text)+" ")
}
