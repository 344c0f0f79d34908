package table

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/unicode/norm"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/text"
)

const byteOrderMark = "\ufeff"

// encodingOf names the encoding of text: UTF-16 by its byte-order mark, UTF-8 or Windows-1252.
//
// The library judges by 1024 bytes, takes ASCII for Windows-1252, ignores a
// final character and obeys HTML meta tags. So it is shown the bytes from the
// first that is not ASCII, without tags and with a line break at the end.
func encodingOf(text []byte) (enc encoding.Encoding, name string) {
	start := ascii.Prefix(text)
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

// FormulaStarts holds the characters with which a spreadsheet formula can begin.
const FormulaStarts = "=+-@"

// unguarded drops the apostrophe that was put before text to keep a spreadsheet from running it.
func unguarded(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte(FormulaStarts, text[1]) >= 0 {
		return text[1:]
	}
	return text
}

// levelName is the printable name of a level. Composed and decomposed accents give the same name.
func levelName(written string) string {
	return text.SanitizeDistinct(norm.NFC.String(unguarded(written)))
}
