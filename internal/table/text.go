package table

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"

	"github.com/credible/credible/internal/text"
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

// levelName is the printable name of a level. Composed and decomposed accents give the same name.
func levelName(written string) string {
	return text.SanitizeDistinct(norm.NFC.String(unguarded(written)))
}
