package source

import (
	"bytes"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"

	"github.com/credible/credible/internal/ascii"
)

// encodingOf names the encoding of text: UTF-16 by its byte-order mark, UTF-8 or Windows-1252.
//
// The library looks at only 1024 bytes, takes ASCII for Windows-1252, ignores a final character and
// obeys HTML meta tags. So its sample starts at the first non-ASCII byte, has no tags and ends in a line break.
func encodingOf(text []byte) (enc encoding.Encoding, name string) {
	start := ascii.Prefix(text)
	if start == len(text) {
		return encoding.Nop, "utf-8"
	}
	sample := text[max(start-1, 0):min(start+1024, len(text))]
	enc, name, _ = charset.DetermineEncoding(append(bytes.ReplaceAll(sample, []byte("<"), []byte(" ")), '\n'), "")
	return enc, name
}

// ToUTF8 decodes whole lines. It returns text itself if that is UTF-8.
func ToUTF8(text []byte) ([]byte, error) {
	enc, name := encodingOf(text)
	if !strings.HasPrefix(name, "windows") {
		return text, nil
	}
	return enc.NewDecoder().Bytes(text)
}
