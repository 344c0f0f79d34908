package cell

import (
	"bytes"
	"math"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Count is the unit of plain numbers that may be shortened, as in 1.2K and 3M.
const Count = "count"

// CutUnit divides a cell into a number and what it is counted in: the kg of 12 kg, the € of -€5, the % of 41%.
// The unit is empty if there is none. The number is not checked, and keeps a currency or per-cent sign.
func CutUnit(cell []byte) (number, unit []byte) {
	at := bytes.LastIndexAny(cell, "0123456789") + 1
	unit = Trim(cell[at:])
	if r, _ := utf8.DecodeRune(unit); at > 0 && (unicode.IsLetter(r) || r == '°') {
		return cell[:at], unit
	}
	at = bytes.IndexFunc(cell, isSymbol)
	if at < 0 {
		return cell, nil
	}
	r, size := utf8.DecodeRune(cell[at:])
	switch {
	case r == '％':
		return cell, []byte("%")
	case at > 0 && cell[at-1] == 'R':
		return cell, cell[at-1 : at+size]
	}
	return cell, cell[at : at+size]
}

func isSymbol(r rune) bool {
	return r == '%' || r == '$' || r >= utf8.RuneSelf && (r == '％' || unicode.Is(unicode.Sc, r))
}

// IsSymbol reports whether a unit is a currency or per-cent sign.
func IsSymbol(unit string) bool {
	return unit == "R$" || utf8.RuneCountInString(unit) == 1 && strings.ContainsFunc(unit, isSymbol)
}

// IsCurrency reports whether a unit is a currency sign.
func IsCurrency(unit string) bool { return unit != "%" && IsSymbol(unit) }

// bytesIn holds the bytes in each unit of size.
var bytesIn = func() map[string]float64 {
	sizes := map[string]float64{"B": 1, "Bi": 1, "bytes": 1, "k": 1024, "kiB": 1024, "kB": 1000}
	for i, prefix := range strings.Split("KMGTP", "") {
		binary := math.Pow(1024, float64(i+1))
		sizes[prefix], sizes[prefix+"i"], sizes[prefix+"iB"] = binary, binary, binary
		sizes[prefix+"B"] = math.Pow(1000, float64(i+1))
	}
	return sizes
}()

var countIn = map[string]float64{"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "G": 1e9, "T": 1e12}

// IsSize reports whether a unit is one of bytes, such as G, MiB or kB/s.
func IsSize(unit string) bool {
	size, _, _ := strings.Cut(unit, "/")
	return bytesIn[size] > 0
}

// MayBeCounts reports whether two different units could as well be thousands, millions or billions as sizes.
func MayBeCounts(a, b string) bool {
	if a == b || countIn[a] == 0 || countIn[b] == 0 {
		return false
	}
	return a == "B" || b == "B" || countIn[a] <= 1e6 && countIn[b] <= 1e6
}

// Convert returns a value in another unit. Only sizes and counts have more than one.
func Convert(value float64, from, to string) (float64, bool) {
	fromSize, fromPer, _ := strings.Cut(from, "/")
	toSize, toPer, _ := strings.Cut(to, "/")
	switch {
	case from == to:
	case to == Count && countIn[from] > 0:
		value *= countIn[from]
	case !IsSize(from) || !IsSize(to) || fromPer != toPer || value != 0 && MayBeCounts(from, to):
		return 0, false
	default:
		value = value * bytesIn[fromSize] / bytesIn[toSize]
	}
	return value, !math.IsInf(value, 0)
}

// Names reports whether a column's name has a unit as one of its words, as mass_kg has.
func Names(name, unit string) bool {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(" _.,()[]", r) }) {
		if word == unit {
			return true
		}
	}
	return false
}
