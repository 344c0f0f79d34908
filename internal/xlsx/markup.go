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

// A tagReader walks the tags of a sheet or its shared texts. On 200,000 cells, merely taking raw
// tokens from encoding/xml costs nearly 5 times as much as unpacking the sheet this way, and excelize's rows 9 times.
type tagReader struct {
	input    io.Reader
	buffer   []byte
	unread   []byte
	gathered []byte // text that comments or CDATA sections divide
	depth    int
	err      error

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
	r.gathered = r.gathered[:0]
	for r.err == nil {
		open := ascii.IndexEither(r.unread, 0, '<', '<')
		end := ascii.IndexEither(r.unread, open, '>', '>')
		if end < len(r.unread) && end-open > len("</c>")-1 && r.unread[open+2] != ' ' { // not a cell, whose attributes are plain
			end = open + markupEnd(r.unread[open:])
		}
		if end == len(r.unread) {
			if !r.refill() {
				return false
			}
			continue
		}
		tag := r.unread[open+1 : end]
		r.before, r.unread = r.unread[:open], r.unread[end+1:]
		switch {
		case len(tag) == 0 || len(r.gathered) > maxTextBytes:
			r.err = errMarkup
		case tag[0] == '?' || tag[0] == '!':
			r.gather(tag)
		default:
			if len(r.gathered) > 0 {
				r.gathered = append(r.gathered, r.before...)
				r.before = r.gathered
			}
			r.setTag(tag)
			return true
		}
	}
	return false
}

// markupEnd finds the > that ends the tag, comment or CDATA section at the start of text, or else returns its length.
func markupEnd(text []byte) int {
	through := func(end string) int {
		if at := bytes.Index(text, []byte(end)); at >= 0 {
			return at + len(end) - 1
		}
		return len(text)
	}
	switch {
	case bytes.HasPrefix(text, []byte("<![")):
		return through("]]>")
	case bytes.HasPrefix(text, []byte("<!--")):
		return through("-->")
	}
	for at := 0; at < len(text); at++ {
		switch c := text[at]; c {
		case '>':
			return at
		case '"', '\'':
			at = ascii.IndexEither(text, at+1, c, c)
		}
	}
	return len(text)
}

// gather keeps the text before a comment or a CDATA section, and the text in the latter, for the next tag.
func (r *tagReader) gather(markup []byte) {
	r.gathered = append(r.gathered, r.before...)
	if literal, ok := bytes.CutPrefix(markup, []byte("![CDATA[")); ok {
		r.gathered = append(r.gathered, html.EscapeString(string(bytes.TrimSuffix(literal, []byte("]]"))))...)
	}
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

// attribute consumes the attributes of the current tag up to the one wanted, and returns its value or nil.
func (r *tagReader) attribute(wanted string) []byte {
	for name, value := r.nextAttribute(); len(name) > 0; name, value = r.nextAttribute() {
		if string(name) == wanted {
			return value
		}
	}
	return nil
}

// content is what a cell or a shared text holds.
type content struct {
	text       []byte
	hasValue   bool // even an empty one
	hasFormula bool
	arrayEnd   place // the last cell that an array formula fills
}

// readContent reads the element just opened into a buffer, and moves past its end. The text is that
// of its <t> elements without pronunciation hints, or else that of its <v>.
func (r *tagReader) readContent(buffer []byte) content {
	c := content{text: buffer[:0]}
	if r.closes {
		return c
	}
	var isHint, isInline bool
	for inside := r.depth; r.next() && r.depth >= inside; {
		switch {
		case string(r.name) == "v":
			c.hasValue = true
			if !r.opens && !isInline {
				c.text = appendUnescaped(c.text, r.before)
			}
		case string(r.name) == "t" && !r.opens && !isHint:
			if !isInline {
				c.text = c.text[:0]
			}
			isInline = true
			c.text = appendUnescaped(c.text, r.before)
		case string(r.name) == "rPh":
			isHint = !r.closes
		case string(r.name) == "f" && r.opens:
			c.hasFormula = true
			if bytes.Contains(r.attributes, []byte("array")) {
				_, c.arrayEnd = corners(r.attribute("ref"))
			}
		}
		if len(c.text) > maxTextBytes {
			r.err = errMarkup
		}
	}
	return c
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
			text = r.readContent(text).text
			s.joined = append(s.joined, text...)
			s.bounds = append(s.bounds, uint32(len(s.joined)))
		}
	}
	return r.err
}
