package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Format is a way of writing answers.
type Format string

// The formats.
const (
	Table Format = "table"
	JSON  Format = "json"
	CSV   Format = "csv"
)

// Printer writes one answer. After a write fails it writes no more.
type Printer struct {
	Format Format
	ASCII  bool
	// Out takes the answer. Aside takes notes, and the prose that CSV has no place for.
	Out, Aside io.Writer

	err     error
	started bool  // whether a batch has been written
	widths  []int // of the columns of a table so far
}

func (p *Printer) write(b []byte) {
	if p.ASCII && bytes.ContainsFunc(b, func(r rune) bool { return r > '~' }) {
		b = []byte(text.Escape(string(b)))
	}
	if p.err == nil {
		_, p.err = p.Out.Write(b)
	}
}

func (p *Printer) spell(s string) string {
	if s = table.Harmless(s); p.ASCII {
		return text.ASCII(s)
	}
	return s
}

// say writes a line of prose: with a table, aside from CSV, and not at all with JSON.
func (p *Printer) say(format string, args ...any) {
	line := p.spell(fmt.Sprintf(format, args...)) + "\n"
	switch {
	case p.Format == Table:
		p.write([]byte(line))
	case p.Format == CSV && format != "":
		_, _ = io.WriteString(p.Aside, line) // the answer does not depend on it
	}
}

// Notes writes notes aside, whatever the format.
func (p *Printer) Notes(notes []diagnose.Note) {
	for _, n := range notes {
		_, _ = fmt.Fprintf(p.Aside, "note (%s): %s\n", n.Code, p.spell(n.Message())) // the answer does not depend on it
	}
}

// object writes a value as indented JSON. If a streamed array came first, it joins that object.
func (p *Printer) object(v any) {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(v); err != nil && p.err == nil {
		p.err = err
	}
	if p.started {
		p.write([]byte("\n  ],"))
		b.Next(1)
	}
	p.write(b.Bytes())
}

// Batch is some rows of an answer, encoded and ready to write. Batches may be
// encoded side by side, and are then written in order.
type Batch struct {
	header  []byte // for CSV
	encoded []byte
	heading []string // for a table
	cells   [][]string
}

func (b *Batch) add(format Format, fields []field) {
	if format == JSON {
		object := field{kind: objectField, members: fields}
		b.encoded = object.appendJSON(append(b.encoded, ",\n    "...))
		return
	}
	if b.header == nil {
		b.header = appendCSV(nil, fields, true)
	}
	b.encoded = appendCSV(b.encoded, fields, false)
}

// reserve makes room for a number of records like those added so far.
func (b *Batch) reserve(added, total int) {
	if added == 1 {
		b.encoded = append(make([]byte, 0, total*(len(b.encoded)+len(b.encoded)/8+8)), b.encoded...)
	}
}

// stream writes batches. In JSON the rows form an array of the given name.
func (p *Printer) stream(name string, batches ...Batch) error {
	for _, b := range batches {
		if len(b.encoded) > 0 || len(b.cells) > 0 {
			p.writeBatch(name, b)
		}
	}
	return p.err
}

func (p *Printer) writeBatch(name string, b Batch) {
	switch {
	case p.Format == Table && !p.started:
		p.table(append([][]string{b.heading}, b.cells...))
	case p.Format == Table:
		p.table(b.cells)
	case p.started:
		p.write(b.encoded)
	case p.Format == JSON:
		p.write(fmt.Appendf(nil, "{\n  %q: [", name))
		p.write(b.encoded[1:])
	default:
		p.write(b.header)
		p.write(b.encoded)
	}
	p.started = true
}

// table writes aligned cells. A cell that starts with leftAligned is, and the rest align right.
func (p *Printer) table(rows [][]string) {
	for _, row := range rows {
		for j := range row {
			if j == len(p.widths) {
				p.widths = append(p.widths, 0)
			}
			if cell, left := strings.CutPrefix(row[j], leftAligned); !isPlain(cell) {
				if row[j] = p.spell(cell); left {
					row[j] = leftAligned + row[j]
				}
			}
			p.widths[j] = max(p.widths[j], width(row[j]))
		}
	}
	var b []byte
	for _, row := range rows {
		for j, cell := range row {
			before, after := p.widths[j]-width(cell), 2
			cell, left := strings.CutPrefix(cell, leftAligned)
			if left {
				before, after = 0, before+2
			}
			b = append(append(append(b, strings.Repeat(" ", before)...), cell...), strings.Repeat(" ", after)...)
		}
		b = append(bytes.TrimRight(b, " "), '\n')
	}
	p.write(b)
}

// leftAligned marks a cell. It has no width, and harmless text cannot contain it.
const leftAligned = "\x00"

func isPlain(s string) bool {
	for i := range len(s) {
		if s[i] < ' ' || s[i] > '~' {
			return false
		}
	}
	return true
}

func width(cell string) int {
	if isPlain(cell) {
		return len(cell)
	}
	return ansi.StringWidth(cell)
}
