package table

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"
	"unicode/utf8"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/columnar"
	"github.com/credible/credible/internal/kernel"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/source"
)

// openParquet reads the schema, and the first rows of the columns whose kinds it leaves open.
func openParquet(ctx context.Context, inside source.Text, s settings) (t *Table, err error) {
	if s.sheet != "" {
		return nil, errors.New("--sheet is for .xlsx workbooks, and this is a Parquet file")
	}
	t = &Table{source: inside, byRecord: true}
	if !inside.Seekable() { // the schema is at the end
		whole, err := source.Written(inside.Name(), func(w io.Writer) error {
			_, err := io.Copy(w, readerOf(ctx, inside))
			return err
		})
		if err != nil {
			return nil, err
		}
		t.unpacked, t.source = whole, source.Text{Source: whole}
	}
	if err := t.describeParquet(ctx, s); err != nil {
		_ = t.Close() // a temporary file
		if inside.Partial() {
			err = source.NoRows("the Parquet file is not complete yet")
		}
		return nil, err
	}
	return t, nil
}

func (t *Table) describeParquet(ctx context.Context, s settings) (err error) {
	if t.parquet, err = columnar.Open(t.source, t.source.Size()); err != nil {
		return err
	}
	columns := t.parquet.Columns
	if t.parquet.Rows <= 0 || len(columns) == 0 {
		return source.NoRows("there are no rows in it")
	}
	if len(columns) > maxColumns {
		return source.Errorf(0, "it has more than the limit of %d columns", maxColumns)
	}
	pages, names := t.newPager(), make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
		if c.Kind == columnar.Real {
			pages.cursors[i] = nil
		}
	}
	var b block
	pages.blockRows = headRows
	first := pages.take(ctx, &b)
	if first.err != nil {
		return first.err
	}
	if t.layout, err = typedLayout(names, head{text: pages.cut(first, &b).text, whole: first.last}, s); err != nil {
		return err
	}
	for i, c := range t.columns {
		switch columns[i].Kind {
		case columnar.Whole, columnar.Real:
			c.adoptNumbers(true)
		case columnar.Date:
			c.Kind, c.searchable = Date, false
		case columnar.Nested:
			c.Kind, c.Incidental = Text, true
		case columnar.Text:
		}
	}
	return nil
}

// A pager cuts a Parquet file into chunks. Numbers that are wanted as such, and levels, stay as they are. Other cells become text.
type pager struct {
	file      *columnar.File
	size      int64
	cursors   []*columnar.Cursor // by column; nil where it is not read
	numeric   []bool             // by column
	levelled  []bool             // by column: it is text, and is read only as levels
	blockRows int
	index     int
}

// newPager reads every column as text. It returns nil unless the table is Parquet.
func (t *Table) newPager() *pager {
	if t.parquet == nil {
		return nil
	}
	p := &pager{file: t.parquet, size: t.source.Size(), numeric: make([]bool, len(t.parquet.Columns))}
	p.levelled = make([]bool, len(p.numeric))
	p.cursors, p.blockRows = make([]*columnar.Cursor, len(p.numeric)), blockRowsFor(len(p.numeric))
	for i, c := range p.file.Columns {
		if c.Kind != columnar.Nested {
			p.cursors[i] = p.file.Cursor(i, true)
		}
	}
	return p
}

func blockRowsFor(fields int) int { return max(32<<10/max(fields, 1), 1024) }

// narrow leaves out the columns that are not requested.
func (p *pager) narrow(t *Table, fields []Field) {
	if p == nil || t.stack != nil {
		return
	}
	clear(p.cursors)
	p.blockRows = blockRowsFor(len(fields))
	for _, f := range fields {
		stored, kind := p.file.Columns[f.Column].Kind, t.columns[f.Column].Kind
		isNumeric := !f.AsText && stored != columnar.Text && (stored == columnar.Date) == (kind == Date)
		p.numeric[f.Column] = isNumeric && (p.cursors[f.Column] == nil || p.numeric[f.Column])
		p.cursors[f.Column] = p.file.Cursor(f.Column, !p.numeric[f.Column])
		p.levelled[f.Column] = stored == columnar.Text && kind == Text
		if len(fields) <= 4*Workers() { // more columns keep every core busy as it is
			p.cursors[f.Column].ReadAhead()
		}
	}
}

// take decodes the next rows into b.
func (p *pager) take(ctx context.Context, b *block) ticket {
	start := int64(p.index) * int64(p.blockRows)
	end := min(start+int64(p.blockRows), p.file.Rows)
	t := ticket{index: p.index, size: int(end - start), last: end == p.file.Rows}
	t.read = int64(float64(end) / float64(p.file.Rows) * float64(p.size))
	p.index++
	if b.vectors == nil {
		b.vectors = make([]columnar.Vector, len(p.cursors))
	}
	t.err = parallel.Each(ctx, len(p.cursors), 1, func(i int) error {
		if p.cursors[i] == nil {
			return nil
		}
		return p.cursors[i].Read(&b.vectors[i], t.size)
	})
	return t
}

// cut makes a chunk of a block. A column with an infinity is spelled out, to be refused as it is in any table.
func (p *pager) cut(t ticket, b *block) chunk {
	c := chunk{line: 1 + t.index*p.blockRows, lines: t.size, vectors: make([]*columnar.Vector, len(p.cursors))}
	width := 0
	for i, cursor := range p.cursors {
		switch v := &b.vectors[i]; {
		case p.numeric[i] && !hasInfinity(v.Numbers), p.levelled[i] && hasFewSpellings(v):
			c.vectors[i] = v
		case cursor != nil:
			width = i + 1
		}
	}
	if width == 0 {
		return c
	}
	text := b.buffer[:0]
	for row := range t.size {
		start := len(text)
		for i := range width {
			switch {
			case p.cursors[i] == nil || c.vectors[i] != nil:
			case p.numeric[i]:
				text = strconv.AppendFloat(text, b.vectors[i].Numbers[row], 'g', -1, 64)
			case p.file.Columns[i].Kind == columnar.Text:
				text = cell.AppendQuoted(text, cell.Trim(b.vectors[i].Text(row)))
			default:
				text = append(text, b.vectors[i].Text(row)...)
			}
			if len(text) == start { // a blank row would not be counted
				text = append(text, cell.Gap...)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	b.buffer, c.text = text, text
	return c
}

func hasInfinity(numbers []float64) bool {
	least, most := kernel.Extremes(numbers)
	return math.IsInf(least, -1) || math.IsInf(most, 1)
}

// hasFewSpellings reports whether rows share their spellings, and none of those would be refused.
func hasFewSpellings(v *columnar.Vector) bool {
	if v.Spellings() > len(v.Codes)/4 {
		return false
	}
	for code := range int32(v.Spellings()) {
		if !utf8.Valid(v.Spelling(code)) {
			return false
		}
	}
	return true
}

// loadNumbers numbers the rows of a chunk that has no text.
func (g *grid) loadNumbers(c chunk) {
	g.rows, g.lines = slices.Grow(g.rows[:0], c.lines)[:c.lines], slices.Grow(g.lines[:0], c.lines)[:c.lines]
	for i := range g.lines {
		g.lines[i] = c.line + i
	}
}

// copyVector fills f.values from a column that was left out of the chunk's text.
func (f *fieldReader) copyVector(ctx context.Context, v *columnar.Vector) error {
	if f.levels != nil {
		return f.copyLevels(ctx, v)
	}
	copy(f.values, v.Numbers)
	f.missing = math.IsNaN(floats.Sum(f.values)) && slices.ContainsFunc(f.values, math.IsNaN) // the sum is the quicker test
	return nil
}

// copyLevels reads each spelling once. Codes are in order of appearance, as levels must be.
func (f *fieldReader) copyLevels(ctx context.Context, v *columnar.Vector) error {
	set := f.levels
	set.start(f.current)
	indexes := make([]float64, v.Spellings())
	var raw []byte
	for code := range indexes {
		raw = cell.AppendQuoted(raw[:0], cell.Trim(v.Spelling(int32(code))))
		number, known := set.byCell[string(raw)]
		if !known {
			var err error
			if number, err = f.readLevel(ctx, raw); err != nil {
				return err
			}
			set.byCell[string(raw)] = number
		}
		indexes[code] = math.NaN()
		if number != missingLevel {
			indexes[code] = set.indexOf(number)
		}
	}
	for i := range f.values {
		f.values[i] = indexes[v.Codes[i]]
	}
	f.missing = math.IsNaN(floats.Sum(f.values))
	return nil
}
