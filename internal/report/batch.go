package report

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"

	"github.com/credible/credible/internal/text"
)

// Batch is some rows of an answer, encoded and ready to write. Batches may be
// encoded side by side, and are then written in order.
type Batch struct {
	header, encoded []byte        // the header is for CSV
	rows            [][]tableCell // of a table, starting with its heading
	marks           []mark
	lead            []string // sentences that give the answer before its table
}

// tableCell is a table's text, ready for the terminal.
type tableCell struct {
	text  string
	width int32
	left  bool
}

// add encodes a record. The first record of a batch names the columns.
func (p *Printer) add(b *Batch, fields []field) {
	if p.part != nil {
		var room [12]field
		fields = append(append(room[:0], label("group", p.part.Name)), fields...)
	}
	switch p.Format {
	case JSON:
		b.encoded = appendMembers(append(b.encoded, ",\n    "...), fields, true)
	case CSV:
		if b.encoded == nil {
			b.encoded = make([]byte, 0, 256)
			if p.part == nil || !p.part.follows {
				b.header = CSVLine(csvHeadings(fields))
			}
		}
		b.encoded = appendCSV(b.encoded, fields)
	case Table:
		if b.rows == nil {
			b.rows = append(b.rows, p.tableRow(fields, true))
		}
		b.rows = append(b.rows, p.tableRow(fields, false))
	}
}

// list writes a short list, of which each row comes as fields for JSON and CSV, and as cells for a table.
func (p *Printer) list(name string, count int, row func(i int) (fields, cells []field)) {
	var b Batch
	for i := range count {
		fields, cells := row(i)
		if p.Format == Table {
			fields = cells
		}
		p.add(&b, fields)
	}
	_ = p.stream(name, b) // conclude returns the error
}

// spareBuffers holds the memory of long batches that have been written.
var spareBuffers sync.Pool

const longBatchBytes = 8 << 10

// reserve makes room, after the first record, for the total number like it.
func (b *Batch) reserve(added, total int) {
	if added != 1 {
		return
	}
	size := total * (len(b.encoded) + len(b.encoded)/8)
	if size >= longBatchBytes {
		if room, found := spareBuffers.Get().(*[]byte); found {
			b.encoded = append((*room)[:0], b.encoded...)
		}
	}
	if size > cap(b.encoded)+cap(b.encoded)/4 {
		b.encoded = slices.Grow(b.encoded, size)
	}
}

// stream writes batches, which must not be used afterwards. In JSON the rows form an array of the given name.
func (p *Printer) stream(name string, batches ...Batch) error {
	if p.part != nil {
		p.part.array, p.part.batches = name, append(p.part.batches, batches...)
		return nil
	}
	for _, b := range batches {
		switch {
		case len(b.encoded) == 0 && len(b.rows) == 0:
			continue
		case p.Format == Table && p.started:
			p.table(b.rows[1:])
		case p.Format == Table:
			p.sayLead(b.lead)
			p.table(b.rows)
		case p.started:
			p.write(b.encoded)
		case p.Format == JSON:
			p.write(fmt.Appendf(nil, "{\n  %q: [", name))
			p.write(b.encoded[1:]) // no comma comes before the first record
		default:
			p.write(b.header)
			p.write(b.encoded)
		}
		p.started = true
		if cap(b.encoded) >= longBatchBytes {
			spareBuffers.Put(new(b.encoded))
		}
	}
	return p.err
}

// tableRow returns the fields' values, or their names, as cells.
func (p *Printer) tableRow(fields []field, names bool) []tableCell {
	row := make([]tableCell, 0, len(fields))
	for f := range flatten(fields) {
		shown := f.text
		if names {
			shown = f.name
		} else if f.kind == numberField {
			shown = text.Digits(f.number, 10)
		}
		width := len(shown)
		if strings.ContainsFunc(shown, func(r rune) bool { return r < ' ' || r > '~' }) {
			shown = p.spell(shown)
			width = ansi.StringWidth(shown)
		}
		row = append(row, tableCell{shown, int32(width), f.kind == labelField})
	}
	return row
}

// table writes rows in columns that are at least as wide as in the rows before.
func (p *Printer) table(rows [][]tableCell) {
	for _, row := range rows {
		for j, c := range row {
			if j == len(p.widths) {
				p.widths = append(p.widths, 0)
			}
			p.widths[j] = max(p.widths[j], int(c.width))
		}
	}
	length := 1
	for _, width := range p.widths {
		length += width + 2
	}
	b, blanks := make([]byte, 0, length*len(rows)), strings.Repeat(" ", length)
	for _, row := range rows {
		for j, c := range row {
			before, after := p.widths[j]-int(c.width), 2
			if c.left {
				before, after = 0, before+2
			}
			b = append(append(append(b, blanks[:before]...), c.text...), blanks[:after]...)
		}
		b = append(bytes.TrimRight(b, " "), '\n')
	}
	p.write(b)
}
