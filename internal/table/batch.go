package table

import (
	"context"
	"math"
	"slices"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
)

// A Field asks for one column.
type Field struct {
	Column int
	// AsText reads any column as levels. Numbers and dates are then spelled
	// canonically, so 4.0 and 4 are the one level 4.
	AsText bool
	// Cumulative makes a batch's levels all that its worker has met, so that an index always means the same to one worker.
	// It spares a column of many levels their listing in every batch, but the caller must stop the scan if there are too many.
	Cumulative bool
}

// A Batch is consecutive rows of the requested fields. It may have no rows.
type Batch struct {
	Index int   // 0, 1, 2… in file order
	Lines []int // the 1-based line, or sheet row, where each row starts
	// Values[field][row] is a number, a date in seconds since 1970 UTC, an
	// index into Levels[field], or NaN if the cell is missing.
	Values  [][]float64
	Levels  [][]string // per field, this batch's distinct texts in order of appearance; nil for numbers and dates
	Missing bool       // whether any value is NaN
	Skipped []int      // lines left out as totals, notes or repeated headers
}

// Clone returns a copy that outlasts the call of work.
func (b *Batch) Clone() *Batch {
	clone := *b
	clone.Lines, clone.Levels, clone.Values = slices.Clone(b.Lines), slices.Clone(b.Levels), slices.Clone(b.Values)
	for field, values := range b.Values {
		clone.Values[field] = slices.Clone(values)
	}
	return &clone
}

// A batcher turns chunks into batches, in one goroutine and in reused memory.
type batcher struct {
	table  *Table
	fields []fieldReader
	grid   grid
	batch  Batch
}

type fieldReader struct {
	valueReader
	forgive func(line int) bool
	values  []float64
	levels  *levelSet // nil unless the field is read as text
	plain   int       // how many of the first values convertPlain has filled in
	missing bool
	judges  bool // whether sentinels are looked for
	forgets bool // whether the source cannot be read again

	defers   bool // whether a fault waits to see if its row stays
	deferred []lineFault
}

func (t *Table) newBatcher(r Request) *batcher {
	b := &batcher{table: t, grid: grid{bad: t.bad}, fields: make([]fieldReader, len(r.Fields))}
	for i, field := range r.Fields {
		f := &b.fields[i]
		f.valueReader, f.forgive = t.newValueReader(field.Column), r.Forgive
		f.judges = !r.surveys && t.settings.forms == nil && !t.settings.statesCodes
		f.forgets = r.forgets
		f.defers = r.Sift != nil && t.bad == nil && !slices.Contains(r.Sift.Needed, i)
		if field.AsText || f.Kind == Text {
			f.levels = newLevelSet(field.Cumulative)
		}
	}
	return b
}

// parse returns the chunk's batch, or the first fault in it.
func (b *batcher) parse(ctx context.Context, c chunk, index int) (*Batch, error) {
	g := &b.grid
	fault := g.load(b.table.layout, c)
	b.batch = Batch{Index: index, Lines: g.lines, Values: b.batch.Values[:0], Levels: b.batch.Levels[:0]}
	if len(g.skipped) > 0 {
		b.batch.Skipped = slices.Clone(g.skipped)
	}
	b.convertPlain()
	for i := range b.fields {
		f := &b.fields[i]
		if done, err := f.readAll(ctx, g); err != nil {
			fault, g.rows = err, g.rows[:done] // only an earlier fault can replace this one
		} else if fault == nil {
			fault = f.blankCodes(ctx, g.lines)
		}
		b.batch.Values, b.batch.Levels = append(b.batch.Values, f.values), append(b.batch.Levels, nil)
		if f.levels != nil {
			b.batch.Levels[i] = f.levels.listed()
		}
		b.batch.Missing = b.batch.Missing || f.missing
	}
	if fault == nil {
		g.bad.remove(g, b.batch.Values)
		b.batch.Lines = g.lines
	}
	return &b.batch, fault
}

// convertPlain converts each column of numbers up to its first cell that is not a plain decimal.
// It takes a few rows at a time, so that the text of a wide table stays in cache while every column has its turn.
func (b *batcher) convertPlain() {
	g := &b.grid
	for i := range b.fields {
		f := &b.fields[i]
		f.values, f.plain = slices.Grow(f.values[:0], len(g.rows))[:len(g.rows)], 0
	}
	const cachedBytes = 16 << 10
	stretch := max(32, len(g.rows)*cachedBytes/(len(g.text)+1))
	for from := 0; from < len(g.rows) && g.vectors == nil; from += stretch {
		to := min(from+stretch, len(g.rows))
		for i := range b.fields {
			if f := &b.fields[i]; f.plain == from && f.isNumber() {
				f.plain += f.convertRun(g, from, to)
			}
		}
	}
}

func (f *fieldReader) isNumber() bool { return f.levels == nil && f.Kind != Date && !f.needsUnit }

// convertRun converts rows for as long as their cells are plain decimals, and returns how many those were.
func (f *fieldReader) convertRun(g *grid, from, to int) int {
	point, i := f.current.Point(), from
	for ; i < to; i++ {
		i += plainDecimals(f.values[i:], g.text, g.marks, g.rows[i:to], f.position, point)
		if i == to || f.position >= int(g.rows[i].Width) {
			break
		}
		at := int(g.rows[i].At) + f.position
		start, end := unpadded(g.text, int(g.marks[at])+1, int(g.marks[at+1]))
		ok := false
		if start < end {
			f.values[i], ok = cell.LongDecimal(g.text, start, end, point)
		}
		if !ok {
			break
		}
	}
	return i - from
}

// readAll fills the rest of f.values, and returns how many rows precede an error.
func (f *fieldReader) readAll(ctx context.Context, g *grid) (done int, err error) {
	f.values, f.missing = f.values[:len(g.rows)], false
	f.deferred = f.deferred[:0]
	if g.vectors != nil && g.vectors[f.position] != nil {
		return len(g.rows), f.copyVector(ctx, g.vectors[f.position])
	}
	if f.levels != nil {
		return f.readLevels(ctx, g)
	}
	for i := f.plain; i < len(g.rows); i++ {
		if err := f.readCell(ctx, g, i); err != nil {
			return i, err
		}
		if f.isNumber() {
			i += f.convertRun(g, i+1, len(g.rows))
		}
	}
	return len(g.rows), nil
}

// readCell is the general path for a number or a date.
func (f *fieldReader) readCell(ctx context.Context, g *grid, i int) error {
	content := g.row(g.rows[i]).cell(f.position)
	if len(content) == 0 || !ascii.IsDigit(content[0]) && cell.IsMissingValue(content) {
		f.values[i], f.missing = math.NaN(), true
		return nil
	}
	value, ok, err := f.read(ctx, content)
	if !ok && err == nil {
		return f.refuse(g, i)
	}
	f.values[i] = value
	return err
}
