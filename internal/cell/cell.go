// Package cell reads one cell as a number, a date or a gap.
//
// [ReadNumber] and [ReadDate] take the column's [Convention], since a cell alone
// may not show whether 1,234 has a decimal comma or 01/02/2024 starts with the
// day. The Is and Resembles functions accept either convention. All expect a
// cell that has been through [Trim], except [ParseNumber] and [ParseDate], which
// read a value that a user typed.
package cell

import (
	"bytes"
	"unicode"
	"unicode/utf8"

	"github.com/credible/credible/internal/ascii"
)

// Trim removes spaces of any script, and the invisible marks that copying and joining files leave.
func Trim(text []byte) []byte {
	for len(text) > 0 && ascii.IsBlank(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && ascii.IsBlank(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	if len(text) == 0 || text[0]-'!' < utf8.RuneSelf-'!' && text[len(text)-1]-'!' < utf8.RuneSelf-'!' {
		return text
	}
	return bytes.TrimFunc(text, func(r rune) bool {
		return unicode.IsSpace(r) || r == '\ufeff' || r == '\u200b' || r == '\x1a'
	})
}

// EqualsAny reports whether text is one of the words, ignoring letter case.
func EqualsAny(text []byte, words ...string) bool {
	for _, word := range words {
		if len(word) == len(text) && bytes.EqualFold(text, []byte(word)) {
			return true
		}
	}
	return false
}

// IsValue reports whether a cell is a number or a date by either convention.
func IsValue(cell []byte) bool { return IsNumber(cell) || IsDate(cell) }

// ResemblesValue reports whether a cell that is not a value was meant as a number or a date.
func ResemblesValue(cell []byte) bool { return ResemblesNumber(cell) || ResemblesDate(cell) }
