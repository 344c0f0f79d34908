package source

import (
	"bytes"
	"fmt"
	"slices"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"

	"github.com/credible/credible/internal/ascii"
)

// An Encoding is the one way in which all of a text is decoded. The zero value is
// unsettled, as befits a text that has been ASCII so far.
type Encoding struct {
	name     string
	streamed encoding.Encoding // if not nil, a Stream has already turned the text into UTF-8
}

// UTF8 is the encoding that needs no decoding.
var UTF8 = Encoding{name: "utf-8"}

// ParseEncoding reads the value of --encoding. An empty one gives an unsettled encoding.
func ParseEncoding(label string) (Encoding, error) {
	if label == "" {
		return Encoding{}, nil
	}
	named, err := htmlindex.Get(label)
	if err != nil || named == encoding.Replacement {
		return Encoding{}, fmt.Errorf("--encoding takes a name such as utf-8, windows-1251, shift_jis or gbk, not %q", label)
	}
	name, err := htmlindex.Name(named)
	if name == UTF8.name {
		return UTF8, nil
	}
	return Encoding{name, named}, err
}

// Settled returns the encoding once more of the text has been seen. The first run of
// non-ASCII bytes decides for good, unless it reaches the end of text and so may be cut short.
func (e Encoding) Settled(text []byte) Encoding {
	if e.name != "" {
		return e
	}
	start := ascii.Prefix(text)
	size := slices.IndexFunc(text[start:], func(c byte) bool { return c < utf8.RuneSelf })
	if size < 0 {
		return e
	}
	// The byte before the run shows that it is no byte-order mark, and the byte after that it is whole.
	_, e.name, _ = charset.DetermineEncoding(text[max(start-1, 0):start+size+1], "")
	return e
}

// Decode turns whole lines into UTF-8. What has no meaning in the encoding
// is invalid in the result, and so cannot pass for some other text.
func (e Encoding) Decode(text []byte) []byte {
	switch {
	case e.streamed != nil:
		return bytes.ReplaceAll(text, []byte(string(utf8.RuneError)), []byte{0xff})
	case e.name == "windows-1252":
		return fromWindows1252(text)
	}
	return text
}

// fromWindows1252 keeps the five bytes that stand for nothing, which the library's decoder would make alike.
func fromWindows1252(text []byte) []byte {
	var decoded []byte
	for {
		plain := ascii.Prefix(text)
		if plain == len(text) && decoded == nil {
			return text
		}
		decoded = append(slices.Grow(decoded, len(text)), text[:plain]...)
		if plain == len(text) {
			return decoded
		}
		if r := charmap.Windows1252.DecodeByte(text[plain]); r != utf8.RuneError {
			decoded = utf8.AppendRune(decoded, r)
		} else {
			decoded = append(decoded, text[plain])
		}
		text = text[plain+1:]
	}
}
