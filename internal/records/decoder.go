package records

import (
	"bufio"
	"bytes"

	"github.com/go-json-experiment/json/jsontext"
)

// A decoder is the library's, with a way past it for items of a known shape.
type decoder struct {
	*jsontext.Decoder
	feed feed
}

func newDecoder(r *bufio.Reader) *decoder {
	d := &decoder{feed: feed{r: r, closer: '}'}}
	d.Decoder = jsontext.NewDecoder(&d.feed, tolerant...)
	return d
}

// A feed ends each read at a closing bracket. So after an item the library
// holds nothing of the next, and does not notice if whole items are taken out.
type feed struct {
	r      *bufio.Reader
	closer byte
	fills  int // how often r's buffer has been overwritten
}

func (f *feed) Read(b []byte) (int, error) {
	if f.r.Buffered() == 0 {
		f.fills++
	}
	if _, err := f.r.Peek(1); err != nil {
		return 0, err
	}
	text, _ := f.r.Peek(min(len(b), f.r.Buffered())) // buffered, so it cannot fail
	if at := bytes.IndexByte(text, f.closer); at >= 0 {
		text = text[:at+1]
	}
	return f.r.Discard(copy(b, text))
}

// ahead returns some of the text after the latest token, or nothing if the library has already read into it.
func (d *decoder) ahead() []byte {
	if len(d.UnreadBuffer()) > 0 {
		return nil
	}
	text, _ := d.feed.r.Peek(d.feed.r.Buffered()) // buffered, so it cannot fail
	return text
}

// An itemReader takes the items of an array in two ways.
type itemReader struct {
	closer byte              // that which should end an item
	decode func() error      // reads one item from the decoder
	adopt  func(*shape) bool // says whether items like the one just decoded can be taken by their values; nil for yes
	take   func(*shape) bool // takes an item that matched, or leaves it to be decoded; nil to pass over it
}

// eachItem reads up to the bracket that ends an array, or to the first error.
func (d *decoder) eachItem(items itemReader) error {
	defer func(outer byte) { d.feed.closer = outer }(d.feed.closer)
	d.feed.closer = items.closer
	var known shapes
	for first := true; ; first = false {
		text := d.ahead()
		for s, size := known.match(text); s != nil && (items.take == nil || items.take(s)); s, size = known.match(text) {
			_, _ = d.feed.r.Discard(size) // buffered, so it cannot fail
			text = text[size:]
		}
		start, fills := d.InputOffset(), d.feed.fills
		if d.PeekKind() == ']' {
			return nil
		}
		if err := items.decode(); err != nil {
			return err
		}
		// The first item lacks a comma. If items were taken out of this one, the library has seen only part of it.
		size := int(d.InputOffset() - start)
		if !first && d.feed.fills == fills && d.feed.r.Buffered() == len(text)-size {
			known.learn(text[:size], items.adopt)
		}
	}
}

// skipWhole checks a value, which is held in memory meanwhile.
func (d *decoder) skipWhole() error {
	_, err := d.ReadValue()
	return err
}
