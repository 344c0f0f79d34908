package records

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/source"
)

// maxFaults is how many lines may be faulty before the input is not taken for JSON lines at all.
const maxFaults = 10_000

// A block is whole lines of JSON, and the rows that they become.
type block struct {
	*flattener
	json, text []byte
	firstLine  int
	faults     []*source.Error

	line    bytes.Buffer
	decoder jsontext.Decoder
}

// writeLines converts blocks side by side. A block that meets a key is converted
// again in its turn, so that the columns are in the order of the file.
func writeLines(w io.Writer, r *bufio.Reader, maxColumns int) (s Summary, err error) {
	known, line := newFlattener(maxColumns), 1
	blocks := make([]block, 2*min(runtime.GOMAXPROCS(0), 8))
	for i := range blocks {
		blocks[i].flattener = newFlattener(maxColumns)
	}
	for len(s.Faults) <= maxFaults {
		filled, width := 0, len(known.columns)
		for ; filled < len(blocks); filled++ {
			b := &blocks[filled]
			if err := b.fill(r); err != nil {
				return s, err
			}
			if len(b.json) == 0 {
				break
			}
			b.firstLine = line
			line += bytes.Count(b.json, []byte("\n"))
		}
		if filled == 0 {
			s.Columns, s.ByLine = known.columns, true
			return s, nil
		}
		if err := parallel.Each(context.Background(), filled, 1, func(i int) error { blocks[i].convert(known); return nil }); err != nil {
			return s, err
		}
		for i := range filled {
			b := &blocks[i]
			if len(b.columns) > width && len(known.columns) > width {
				b.convert(known)
			}
			known.merge(b.columns)
			s.Faults = append(s.Faults, b.faults...)
			if _, err := w.Write(b.text); err != nil {
				return s, err
			}
		}
	}
	return s, s.Faults[0]
}

// merge takes in what was learned from columns that agree with f's as far as both go.
func (f *flattener) merge(columns []Column) {
	for i, c := range columns {
		if i == len(f.columns) {
			f.columns, f.byName[c.Name] = append(f.columns, c), i
		}
		f.columns[i].Numbers = f.columns[i].Numbers || c.Numbers
		f.columns[i].Strings = f.columns[i].Strings || c.Strings
	}
}

func (b *block) fill(r *bufio.Reader) error {
	b.json = slices.Grow(b.json[:0], blockBytes)[:blockBytes]
	size, err := source.Fill(r, b.json)
	b.json = b.json[:size]
	if err != nil || size < blockBytes {
		return err
	}
	rest, err := r.ReadBytes('\n')
	b.json = append(b.json, rest...)
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// convert writes a row for each line.
func (b *block) convert(known *flattener) {
	b.forget(0)
	b.merge(known.columns)
	b.text, b.faults = b.text[:0], nil
	var seen shapes
	for rest, number := b.json, b.firstLine; len(rest) > 0; number++ {
		s, size := seen.match(rest)
		if s != nil {
			b.text = b.appendValues(b.text, s)
		} else {
			size = cmp.Or(bytes.IndexByte(rest, '\n')+1, len(rest))
			if b.decode(rest[:size], number) {
				seen.learn(rest[:size], b.adopt)
			}
		}
		rest = rest[size:]
	}
}

// decode writes the row of a line that is not of a known shape, and reports whether it held a record.
func (b *block) decode(line []byte, number int) (sound bool) {
	line = bytes.TrimRight(line, space)
	if len(line) > 0 {
		width := len(b.columns)
		b.line = *bytes.NewBuffer(line)
		b.decoder.Reset(&b.line, tolerant...)
		text, err := b.appendRecord(b.text, &b.decoder)
		if err == nil && int(b.decoder.InputOffset()) < len(line) {
			err = errors.New("more follows the record; give each record a line of its own, with no comma after it")
		}
		sound = err == nil
		if !sound {
			b.faults = append(b.faults, source.Errorf(number, "%v", explain(err, "")))
			text = append(b.text, cell.Gap...) // a row that can be excluded
			b.forget(width)
		}
		b.text = text
	}
	b.text = append(b.text, '\n')
	return sound
}
