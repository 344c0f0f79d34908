package xlsx

import (
	"bytes"
	"errors"
	"html"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/source"
)

// A tagReader walks the tags of a sheet or its shared texts. These are large
// and regular, and encoding/xml would take most of the time to read a workbook.
type tagReader struct {
	input  io.Reader
	buffer []byte
	unread []byte
	depth  int
	err    error

	// The current tag, valid until the next.
	name       []byte // without a namespace prefix
	attributes []byte
	opens      bool
	closes     bool   // both are true for <v/>
	before     []byte // the text between the previous tag and this one, still escaped
}

// maxTextBytes bounds one tag, or the text of one cell.
const maxTextBytes = 4 << 20

var errMarkup = errors.New("its XML is malformed")

// next moves to the next tag. When it returns false, r.err tells whether the part was complete.
func (r *tagReader) next() bool {
	for r.err == nil {
		open := ascii.IndexEither(r.unread, 0, '<', '<')
		end := ascii.IndexEither(r.unread, open, '>', '>')
		if end == len(r.unread) {
			if !r.refill() {
				return false
			}
			continue
		}
		tag := r.unread[open+1 : end]
		r.before, r.unread = r.unread[:open], r.unread[end+1:]
		if len(tag) == 0 || bytes.HasPrefix(tag, []byte("![")) {
			r.err = errMarkup // no spreadsheet writes CDATA, and skipping it would lose text
			return false
		}
		if tag[0] != '?' && tag[0] != '!' {
			r.setTag(tag)
			return true
		}
	}
	return false
}

func (r *tagReader) setTag(tag []byte) {
	r.opens, r.closes = tag[0] != '/', tag[0] == '/' || tag[len(tag)-1] == '/'
	if !r.opens {
		tag = tag[1:]
		r.depth--
	} else if !r.closes {
		r.depth++
	}
	start, end := 0, 0
	for ; end < len(tag) && tag[end] > ' ' && tag[end] != '/'; end++ {
		if tag[end] == ':' {
			start = end + 1
		}
	}
	r.name, r.attributes = tag[start:end], tag[end:]
}

func (r *tagReader) refill() bool {
	const step = 64 << 10
	kept := len(r.unread)
	if kept > maxTextBytes {
		r.err = errMarkup
		return false
	}
	r.buffer = slices.Grow(append(r.buffer[:0], r.unread...), step)
	var n int
	n, r.err = source.Fill(r.input, r.buffer[kept:kept+step])
	r.unread = r.buffer[:kept+n]
	if n == 0 && r.err == nil && r.depth != 0 {
		r.err = errMarkup
	}
	return n > 0 && r.err == nil
}

// nextAttribute consumes one attribute of the current tag. The name is empty after the last.
func (r *tagReader) nextAttribute() (name, value []byte) {
	text := r.attributes
	open := ascii.IndexEither(text, 0, '"', '\'')
	if open == len(text) {
		return nil, nil
	}
	end := ascii.IndexEither(text, open+1, text[open], text[open])
	r.attributes = text[min(end+1, len(text)):]
	for name = text[:open]; len(name) > 0 && name[0] <= ' '; {
		name = name[1:]
	}
	for len(name) > 0 && name[len(name)-1] <= '=' {
		name = name[:len(name)-1]
	}
	return name, text[open+1 : end]
}

// appendContent appends the text in the <v> and <t> elements of the element
// just opened, and moves past its end. Pronunciation hints are left out.
func (r *tagReader) appendContent(text []byte) []byte {
	if r.closes {
		return text
	}
	isHint := false
	for inside := r.depth; r.next() && r.depth >= inside; {
		switch {
		case string(r.name) == "rPh":
			isHint = !r.closes
		case !r.opens && !isHint && (string(r.name) == "v" || string(r.name) == "t"):
			text = appendUnescaped(text, r.before)
		}
		if len(text) > maxTextBytes {
			r.err = errMarkup
		}
	}
	return text
}

// appendUnescaped resolves XML's entities and Excel's _x000D_ escapes.
func appendUnescaped(out, text []byte) []byte {
	if ascii.IndexEither(text, 0, '&', '_') == len(text) {
		return append(out, text...)
	}
	text = []byte(html.UnescapeString(string(text)))
	for len(text) > 0 {
		if len(text) >= 7 && text[0] == '_' && text[1] == 'x' && text[6] == '_' {
			if code, err := strconv.ParseUint(string(text[2:6]), 16, 16); err == nil {
				out, text = utf8.AppendRune(out, rune(code)), text[7:]
				continue
			}
		}
		out, text = append(out, text[0]), text[1:]
	}
	return out
}

// sharedTexts is the table of texts that cells refer to by number.
type sharedTexts struct {
	joined []byte
	bounds []uint32 // text i is joined[bounds[i]:bounds[i+1]]
}

func (s *sharedTexts) read(part io.Reader) error {
	r := tagReader{input: part}
	var text []byte
	for r.next() {
		if r.opens && string(r.name) == "si" {
			text = r.appendContent(text[:0])
			s.joined = append(s.joined, text...)
			s.bounds = append(s.bounds, uint32(len(s.joined)))
		}
	}
	return r.err
}
