// Package ascii finds ASCII bytes in text, eight at a time where that is faster.
package ascii

import "unicode/utf8"

// IsDigit reports whether c is 0 to 9.
func IsDigit(c byte) bool { return c-'0' < 10 }

// IsLetter reports whether c is A to Z in either case.
func IsLetter(c byte) bool { return (c|0x20)-'a' < 26 }

// IsBlank reports whether c is a space, a tab or a carriage return.
func IsBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' }

// Prefix counts the bytes before the first that is not ASCII.
func Prefix(text []byte) int {
	rest := text
	for ; len(rest) > 64; rest = rest[64:] {
		b := rest[:64]
		if (WordAt(b, 0)|WordAt(b, 8)|WordAt(b, 16)|WordAt(b, 24)|WordAt(b, 32)|WordAt(b, 40)|WordAt(b, 48)|WordAt(b, 56))&highBits != 0 {
			break
		}
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// DigitCount counts the digits at the start of text.
func DigitCount(text []byte) int {
	n := 0
	for n < len(text) && IsDigit(text[n]) {
		n++
	}
	return n
}

// IndexEither finds the next a or b from at, or len(text).
func IndexEither(text []byte, at int, a, b byte) int {
	for ; at+8 <= len(text); at += 8 {
		if found := matchEither(WordAt(text, at), uint64(a)*eachByte, uint64(b)*eachByte); found != 0 {
			return at + FirstMarked(found)
		}
	}
	for at < len(text) && text[at] != a && text[at] != b {
		at++
	}
	return at
}

// IndexBlank finds the next space, tab or line break from at. There must be one.
func IndexBlank(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		w := WordAt(text, at)
		if low := (w - '!'*eachByte) &^ w & highBits; low != 0 {
			at += FirstMarked(low)
			break
		}
	}
	for text[at] != '\n' && !IsBlank(text[at]) {
		at++
	}
	return at
}
