package table

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/columnar"
	"github.com/credible/credible/internal/records"
	"github.com/credible/credible/internal/source"
)

// openTyped opens JSON or Parquet, which name their columns and mark their numbers. For any other source it returns nil.
func openTyped(ctx context.Context, inside source.Text, s settings) (*Table, error) {
	ctx, stop := context.WithCancel(ctx) // ends the reading ahead
	defer stop()
	start := make([]byte, 1024)
	size, err := inside.Stream(false).Fill(ctx, start)
	if err != nil {
		return nil, err
	}
	start = start[:size]
	isParquet := bytes.HasPrefix(start, []byte(columnar.Magic)) && size > len(columnar.Magic) && start[len(columnar.Magic)] < ' ' &&
		!bytes.ContainsAny(start[len(columnar.Magic):][:1], "\t\r\n")
	switch {
	case !isParquet && (!records.Starts(start) || s.forms != nil && source.CheckIsText(start) == nil):
		return nil, nil
	case s.forms != nil || s.delimiter != 0 || s.headerLine > 0 || s.noHeader:
		return nil, errors.New("--columns, --delimiter and --header are for text tables, and this file names its own columns; drop them")
	case isParquet:
		return openParquet(ctx, inside, s)
	}
	return openJSON(ctx, inside, s)
}

// streamReader reads a text in order until ctx is done.
type streamReader func([]byte) (int, error)

func (r streamReader) Read(b []byte) (int, error) { return r(b) }

func readerOf(ctx context.Context, inside source.Text) io.Reader {
	stream := inside.Stream(false)
	stream.InflateAhead(ctx)
	return streamReader(func(b []byte) (int, error) {
		if ctx.Err() != nil {
			return 0, ctx.Err()
		}
		n, err := stream.Fill(ctx, b)
		if err == nil && n < len(b) {
			err = io.EOF
		}
		return n, err
	})
}

// openJSON rewrites the records as comma-separated text, and opens that.
func openJSON(ctx context.Context, inside source.Text, s settings) (t *Table, err error) {
	var summary records.Summary
	in := records.Input{
		Open:       func() io.Reader { return readerOf(ctx, inside) },
		Key:        s.sheet,
		MaxColumns: maxColumns,
		Partial:    inside.Partial(),
	}
	rows, err := source.Written(inside.Name(), func(w io.Writer) (err error) {
		summary, err = records.Write(w, in)
		return err
	})
	if errors.Is(err, io.ErrUnexpectedEOF) && inside.Partial() {
		return nil, source.NoRows("the JSON is not complete yet")
	} else if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = rows.Close() // a temporary file
		}
	}()
	t = &Table{unpacked: rows, faults: summary.Faults, byRecord: !summary.ByLine}
	if t.source, err = rows.Text(ctx); err != nil {
		return nil, err
	}
	t.source.Encoding = source.UTF8
	h, err := readHead(ctx, t.source, 0)
	switch {
	case err != nil:
		return nil, err
	case len(summary.Columns) == 0 && len(summary.Faults) > 0:
		return nil, summary.Faults[0]
	case len(summary.Columns) == 0:
		return nil, source.NoRows("there are no records in it")
	}
	names := make([]string, len(summary.Columns))
	for i, c := range summary.Columns {
		names[i] = c.Name
	}
	if t.layout, err = typedLayout(names, h, s); err != nil {
		return nil, err
	}
	for i, c := range t.columns {
		switch written := summary.Columns[i]; {
		case written.Label:
			c.Kind, c.unit, c.Incidental = Text, nil, written.Incidental
		case written.Numbers:
			c.adoptNumbers(!written.Strings)
		}
	}
	return t, nil
}

// adoptNumbers makes a column read the numbers of a typed file, whose decimal mark no flag can change.
func (c *column) adoptNumbers(only bool) {
	if c.Kind == Empty || c.Kind == Text && only {
		c.Kind = Number
	}
	if c.Kind == Number {
		c.convention = cell.DecimalPoint
	}
}

// typedLayout describes comma-separated rows that have no header and are all data. Their head settles the kinds.
func typedLayout(names []string, h head, s settings) (*layout, error) {
	l := &layout{dialect: dialect{delimiter: ','}, stated: true, firstLine: 1, settings: s}
	names = slices.Clone(names)
	for i, name := range names {
		names[i] = cleanName([]byte(name))
		l.header = append(l.header, []byte(name))
	}
	for i, name := range uniqueNames(names, true) {
		l.columns = append(l.columns, &column{Column: Column{Name: name}, position: i})
	}
	rows, err := h.rows(l.dialect, 1, headRows)
	l.emptyIsFinal = h.whole && len(rows) < headRows
	l.inferColumns(rows, s)
	l.textColumn = -1
	l.findPlainStarts()
	return l, err
}

// checkTyped refuses a request for a nested column, and reports the first line of JSON that is neither read nor passed over.
func (t *Table) checkTyped(r Request) error {
	var used []*column
	for _, f := range r.Fields {
		used = append(used, t.columns[f.Column])
	}
	if t.stack != nil {
		used = append(used, t.stack.stacked...)
	}
	for _, c := range used {
		if c.Kind == Text && c.Incidental && t.parquet != nil {
			const message = "this column holds lists or maps, and a cell must be one value; explode or unnest it, or leave it out"
			return &source.Error{File: t.Name(), Column: c.Name, Message: message}
		}
	}
	for _, fault := range t.faults {
		if (r.Forgive == nil || !r.Forgive(fault.Line)) && !t.bad.admit(source.InFile(t.Name(), fault)) {
			return source.InFile(t.Name(), fault)
		}
	}
	return nil
}
