package table

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"
)

const byteOrderMark = "\ufeff"

// encodingOf names the encoding of text: UTF-16 by its byte-order mark, UTF-8 or Windows-1252.
//
// The library judges by 1024 bytes, takes ASCII for Windows-1252, ignores a
// final character and obeys HTML meta tags. So it is shown the bytes from the
// first that is not ASCII, without tags and with a line break at the end.
func encodingOf(text []byte) (enc encoding.Encoding, name string) {
	start := asciiPrefix(text)
	if start == len(text) {
		return encoding.Nop, "utf-8"
	}
	sample := text[max(start-1, 0):min(start+1024, len(text))]
	enc, name, _ = charset.DetermineEncoding(append(bytes.ReplaceAll(sample, []byte("<"), []byte(" ")), '\n'), "")
	return enc, name
}

// toUTF8 decodes whole lines. It returns text itself if that is UTF-8.
func toUTF8(text []byte) ([]byte, error) {
	enc, name := encodingOf(text)
	if !strings.HasPrefix(name, "windows") {
		return text, nil
	}
	return enc.NewDecoder().Bytes(text)
}

// asciiPrefix counts the bytes before the first that is not ASCII.
func asciiPrefix(text []byte) int {
	rest := text
	for ; len(rest) > 64; rest = rest[64:] {
		b := rest[:64]
		if (wordAt(b, 0)|wordAt(b, 8)|wordAt(b, 16)|wordAt(b, 24)|wordAt(b, 32)|wordAt(b, 40)|wordAt(b, 48)|wordAt(b, 56))&highBits != 0 {
			break
		}
	}
	for len(rest) > 0 && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(text) - len(rest)
}

// Harmless makes text safe to print. ASCII controls become their pictures (␛, ␊),
// and other controls, direction overrides and stray bytes become <U+202E> or <0xFF>.
// Applying it again changes nothing.
func Harmless(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isHarmful) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, "<0x%02X>", text[0])
		case r < ' ':
			b.WriteRune('␀' + r)
		case isHarmful(r):
			b.WriteString(codePoint(r))
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

func isHarmful(r rune) bool {
	return unicode.IsControl(r) || r > 0xFF && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func codePoint(r rune) string { return fmt.Sprintf("<U+%04X>", r) }

// levelName is Harmless for texts that must stay distinct: what only looks
// like its output is escaped first. Composed and decomposed accents are one text.
func levelName(text string) string {
	text = norm.NFC.String(unguarded(text))
	for _, escape := range [...]string{"U+", "0x"} {
		text = strings.ReplaceAll(text, "<"+escape, "<U+003C>"+escape)
	}
	isPicture := func(r rune) bool { return '␀' <= r && r <= '␟' }
	for i := strings.IndexFunc(text, isPicture); i >= 0; i = strings.IndexFunc(text, isPicture) {
		r, _ := utf8.DecodeRuneInString(text[i:])
		text = strings.ReplaceAll(text, string(r), codePoint(r))
	}
	return Harmless(text)
}

// FormulaStarts holds the characters with which a spreadsheet formula can begin.
const FormulaStarts = "=+-@"

// unguarded drops the apostrophe that was put before text to keep a spreadsheet from running it.
func unguarded(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte(FormulaStarts, text[1]) >= 0 {
		return text[1:]
	}
	return text
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' || c == '\r' }
