package table

import (
	"context"
	"errors"
	"io"

	"github.com/credible/credible/internal/columnar"
	"github.com/credible/credible/internal/source"
)

// A Table is a source with its layout detected. It is immutable: scans may
// repeat and run concurrently.
type Table struct {
	*layout
	source    source.Text
	sheet     string         // the name of the sheet that source was unpacked from, if any
	origin    *source.Source // the file or pipe that was opened
	bad       *BadLines      // nil unless the table is lenient
	unpacked  io.Closer      // that sheet's text
	unmatched []string       // the items of --stack that match no column
	// showsStrays spells undecodable bytes as <0xB0> in place of refusing them, so that saved data always open.
	showsStrays bool

	parquet  *columnar.File  // nil unless the source is Parquet
	faults   []*source.Error // the lines of JSON that could not be read
	byRecord bool            // rows are numbered by record, as the source has no lines to go by
}

// Open detects the layout from the head of s, which must stay open while the table is used.
func Open(ctx context.Context, s *source.Source, o Options) (*Table, error) {
	settings, err := o.parse()
	if err != nil {
		return nil, err
	}
	t, err := open(ctx, s, settings)
	if err != nil {
		return nil, explain(ctx, s.Name(), err)
	}
	t.origin = s
	if o.Stack != "" {
		err = source.InFile(s.Name(), t.stackColumns(o.Stack))
	}
	if err == nil && !o.LooseStack {
		err = StackFault(t)
	}
	if err != nil {
		_ = t.Close() // a temporary file
		return nil, err
	}
	return t, nil
}

func open(ctx context.Context, s *source.Source, settings settings) (*Table, error) {
	inside, err := s.Text(ctx)
	if err != nil {
		return nil, err
	}
	inside.Encoding = settings.encoding
	if inside.IsZip() {
		return openWorkbook(ctx, s, settings)
	}
	if t, err := openTyped(ctx, inside, settings); t != nil || err != nil {
		return t, err
	}
	h, err := readHead(ctx, inside, settings.headerLine)
	if err != nil {
		return nil, err
	}
	if settings.sheet != "" {
		return nil, errors.New("--sheet is for .xlsx workbooks, and this is a text table")
	}
	l, err := detectLayout(h, readTail(inside, h), settings)
	return &Table{layout: l, source: inside, showsStrays: settings.forms != nil && settings.encoding == source.Encoding{}}, err
}

// explain names the source in an error of reading it, unless the reading was cancelled.
func explain(ctx context.Context, name string, err error) error {
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return source.InFile(name, err)
}

// Name returns the name of the source.
func (t *Table) Name() string { return t.source.Name() }

// Fleeting reports whether opening the source again would not give these rows: it is a pipe, or a file that has changed.
func (t *Table) Fleeting() bool { return t.origin.Piped() || t.origin.Outdated() }

// Sheet returns the name of the workbook sheet that was read, or "" for a text table.
func (t *Table) Sheet() string { return t.sheet }

// Preamble returns the lines above the data, comments and header included. It has not been sanitised.
func (t *Table) Preamble() string { return t.preamble }

// HasHeader reports whether the columns' names came from the source.
func (t *Table) HasHeader() bool { return t.header != nil }

// Columns returns the columns in file order.
func (t *Table) Columns() []Column {
	columns := make([]Column, len(t.columns))
	for i, c := range t.columns {
		columns[i] = c.Column
	}
	return columns
}

// Width returns the number of columns.
func (t *Table) Width() int { return len(t.columns) }

// Close releases an unpacked sheet. It leaves the source open.
func (t *Table) Close() error {
	if t.unpacked == nil {
		return nil
	}
	return t.unpacked.Close()
}

// eachRow visits the data rows in order, in the calling goroutine.
func (t *Table) eachRow(ctx context.Context, visit func(r *row, line int) error) error {
	var b block
	g := grid{bad: t.bad}
	chunks := t.newChunker(false, 0)
	for ctx.Err() == nil {
		ticket, ok := chunks.take(ctx, &b)
		if !ok {
			return nil
		}
		c, err := chunks.cut(ctx, ticket, &b)
		if err != nil {
			return explain(ctx, t.Name(), err)
		}
		rowErr := g.load(t.layout, c)
		t.bad.remove(&g, nil)
		for i, s := range g.rows {
			if err := visit(g.row(s), g.lines[i]); err != nil {
				return err
			}
		}
		if rowErr != nil {
			return explain(ctx, t.Name(), rowErr)
		}
	}
	return ctx.Err()
}
