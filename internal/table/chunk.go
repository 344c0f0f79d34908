package table

import (
	"bytes"
	"context"
	"slices"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/columnar"
	"github.com/credible/credible/internal/source"
)

// blockBytes is how much text makes a batch. It is small enough that a
// block and its columns stay in a core's cache.
const blockBytes = 256 << 10

// blockBytesFor grows the block with the fields read, so that a wide batch still has rows enough for the engine's quick sums.
func (l *layout) blockBytesFor(fields int) int {
	const rows, fieldBytes, most = 1280, 32, 32 * blockBytes
	return min(max(blockBytes, rows*min(l.rowBytes, fields*fieldBytes)&^(1<<16-1)+1<<16), most)
}

func meanLength(rows []headRow) int {
	total := 0
	for _, r := range rows {
		total += int(r.marks[r.width()] - r.marks[0])
	}
	return total / max(len(rows), 1)
}

// A chunk is whole rows of UTF-8 text that end in a line break. Bytes that could not be decoded are invalid in it.
type chunk struct {
	text  []byte
	line  int // of the first row
	lines int // line breaks in text
	// vectors holds, by position, the columns of a Parquet file that are left out of text.
	vectors []*columnar.Vector
}

// A chunker cuts a source into chunks. Each goroutine takes a ticket and reads its block
// in parallel. It then waits for the previous block's unfinished row, and passes on its own.
type chunker struct {
	source     source.Text
	dialect    dialect
	blockBytes int
	lenient    bool
	stream     *source.Stream // nil when blocks are read by offset
	pages      *pager         // nil unless the source is Parquet

	index  int
	ended  bool
	latest chan leftover
}

// leftover is the unfinished row at the end of a block.
type leftover struct {
	text     []byte
	line     int
	encoding source.Encoding // as far as the blocks up to here settle it
}

// A ticket assigns one block to a goroutine.
type ticket struct {
	index      int
	size       int
	read       int64 // bytes of the source used so far
	last       bool
	err        error
	from, onto chan leftover // from the previous block, and to the next
}

// A block is a reusable buffer with room before its data for a leftover.
type block struct {
	buffer  []byte
	vectors []columnar.Vector // by column of a Parquet file
}

const leftoverRoom = 4 << 10

func (b *block) data(size int) []byte {
	if len(b.buffer) < leftoverRoom+size+1 {
		b.buffer = make([]byte, leftoverRoom+size+1)
	}
	return b.buffer[leftoverRoom : leftoverRoom+size]
}

// joined returns prefix followed by the block's size bytes of data.
func (b *block) joined(prefix []byte, size int) []byte {
	if len(prefix) > leftoverRoom {
		return slices.Concat(prefix, b.data(size))
	}
	start := leftoverRoom - len(prefix)
	copy(b.buffer[start:], prefix)
	return b.buffer[start : leftoverRoom+size]
}

func (t *Table) newChunker(last bool, fields int) *chunker {
	c := &chunker{source: t.source, dialect: t.dialect, blockBytes: t.blockBytesFor(fields), latest: make(chan leftover, 1)}
	c.lenient = t.bad != nil
	c.pages = t.newPager()
	if !t.source.Seekable() {
		c.stream = t.source.Stream(last)
	}
	c.latest <- leftover{line: 1, encoding: t.source.Encoding}
	return c
}

// take returns the next ticket, or false after the last. A stream can only be
// read in order, so its block is filled here. Calls must not overlap.
func (c *chunker) take(ctx context.Context, b *block) (ticket, bool) {
	if c.ended {
		return ticket{}, false
	}
	if c.pages != nil {
		t := c.pages.take(ctx, b)
		c.ended = t.last || t.err != nil
		return t, true
	}
	t := ticket{index: c.index, from: c.latest, onto: make(chan leftover, 1)}
	if c.stream != nil {
		t.size, t.err = c.stream.Fill(ctx, b.data(c.blockBytes))
		t.read, t.last = c.stream.Consumed(), t.size < c.blockBytes
	} else {
		start := int64(t.index) * int64(c.blockBytes)
		t.read = min(start+int64(c.blockBytes), c.source.Size())
		t.size, t.last = int(t.read-start), t.read == c.source.Size()
	}
	c.index, c.latest, c.ended = t.index+1, t.onto, t.last
	return t, true
}

// cut turns a ticket into its chunk, which lives in b. After an error, later
// tickets wait until ctx is done.
func (c *chunker) cut(ctx context.Context, t ticket, b *block) (chunk, error) {
	if c.pages != nil && t.err == nil {
		return c.pages.cut(t, b), nil
	}
	if err := c.load(t, b); err != nil {
		return chunk{}, err
	}
	isASCII := ascii.Prefix(b.data(t.size)) == t.size // found before the wait, so in parallel
	before, err := receive(ctx, t.from)
	if err != nil {
		return chunk{}, err
	}
	text := b.joined(before.text, t.size)
	if t.last && !bytes.HasSuffix(text, newline) {
		text = append(text, '\n')
	}
	encoding := before.encoding
	if !isASCII || ascii.Prefix(before.text) < len(before.text) {
		encoding = encoding.Settled(text)
	}
	if t.index == 0 {
		text = bytes.TrimPrefix(text, []byte(byteOrderMark))
	}
	end := len(text)
	if !t.last || c.source.Partial() {
		end = c.dialect.lastRowEnd(text)
	}
	if c.lenient && (t.last || len(text)-end > c.blockBytes) { // a quote that is still open must not hold back the rows after it
		end = bytes.LastIndexByte(text, '\n') + 1
	}
	lines := bytes.Count(text[:end], newline)
	if len(text)-end > maxRowBytes {
		return chunk{}, rowTooLong(before.line + lines)
	}
	t.onto <- leftover{bytes.Clone(text[end:]), before.line + lines, encoding}
	return chunk{text: encoding.Decode(text[:end]), line: before.line, lines: lines}, nil
}

func (c *chunker) load(t ticket, b *block) error {
	if t.err != nil {
		return t.err
	}
	data := b.data(t.size)
	if c.stream == nil {
		if n, err := c.source.ReadAt(data, t.read-int64(t.size)); n < len(data) {
			return err
		}
	}
	if c.dialect.bareReturns {
		returnsToNewlines(data)
	}
	return nil
}

func rowTooLong(line int) error {
	return source.Errorf(line, "the row is longer than the limit of %d MB; look for a quote that is never closed", maxRowBytes>>20)
}

func returnsToNewlines(text []byte) {
	for i, c := range text {
		if c == '\r' {
			text[i] = '\n'
		}
	}
}
