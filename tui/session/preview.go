package session

import (
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

// PreviewBars is the most bars in a column's histogram.
const PreviewBars = 10

const (
	previewCells  = 500_000 // about the most that are read
	previewValues = 8
)

// Previews are a glimpse of a table's columns. They are empty until a task has read them.
type Previews struct {
	Columns map[string]Preview // by name
	Rows    int                // that were read
	Partial bool               // whether the table may have more
}

// Preview is a glimpse of one column.
type Preview struct {
	Values []string  // the first few that differ
	Bars   []float64 // across the range of numbers or dates, or for the commonest levels, as shares of the tallest
	Levels int       // of a category
}

// preview starts to read the head of a table, and returns where the outcome will be put.
func preview(s *Session, t *table.Table) *Previews {
	previews := new(Previews)
	start(s.Jobs, &s.previewing, glance, func(w Worker) (Previews, error) {
		all := Previews{Columns: map[string]Preview{}}
		fields := make([]table.Field, len(t.Columns()))
		for i := range fields {
			fields[i].Column = i
		}
		all.read(w.Context, t, fields)
		offered := dataset.Columns(t, "")
		all.Columns[offered[len(offered)-1].Name] = Preview{Values: []string{"counts the rows"}}
		return all, nil
	}, func(all Previews, _ error) { *previews = all }) // a column can be chosen without its preview
	return previews
}

var errEnough = errors.New("enough rows were read")

// read adds the previews of some fields, leaving out any that cannot be read. Choosing such a column says why.
func (p *Previews) read(ctx context.Context, t *table.Table, fields []table.Field) {
	tallies, rows := make([]columnTally, len(fields)), 0
	lenient, _ := t.Lenient(nil)
	request := table.Request{Fields: fields, Forgive: func(int) bool { return true }}
	clone := func(_ int, b *table.Batch) (*table.Batch, error) { return b.Clone(), nil }
	err := table.Scan(ctx, lenient, request, clone, func(b *table.Batch) error {
		if rows*t.Width() >= previewCells {
			return errEnough
		}
		rows += len(b.Lines)
		for i := range tallies {
			tallies[i].add(b.Values[i], b.Levels[i])
		}
		return nil
	})
	switch partial := errors.Is(err, errEnough); {
	case err == nil || partial:
		p.Rows, p.Partial = rows, partial
		for i, field := range fields {
			column := t.Columns()[field.Column]
			p.Columns[column.Name] = tallies[i].preview(column.Kind)
		}
	case len(fields) > 1 && ctx.Err() == nil:
		p.read(ctx, t, fields[:len(fields)/2])
		p.read(ctx, t, fields[len(fields)/2:])
	}
}

// columnTally gathers a column's numbers, or counts its levels.
type columnTally struct {
	numbers []float64
	levels  []string // in order of appearance
	counts  map[string]float64
}

func (c *columnTally) add(values []float64, levels []string) {
	if c.counts == nil {
		c.counts = map[string]float64{}
	}
	for _, value := range values {
		switch {
		case math.IsNaN(value) || math.IsInf(value, 0):
		case levels == nil:
			c.numbers = append(c.numbers, value)
		default:
			level := levels[int(value)]
			if c.counts[level] == 0 {
				c.levels = append(c.levels, level)
			}
			c.counts[level]++
		}
	}
}

func (c *columnTally) preview(kind table.Kind) Preview {
	p := Preview{Values: c.levels[:min(len(c.levels), previewValues)], Levels: len(c.levels)}
	counts := slices.Sorted(maps.Values(c.counts))
	slices.Reverse(counts)
	p.Bars = counts[:min(len(counts), PreviewBars)]
	if len(c.numbers) > 0 {
		p.Values, p.Bars = c.firstNumbers(kind), c.histogram()
	}
	if len(p.Bars) > 0 {
		tallest := slices.Max(p.Bars)
		for i := range p.Bars {
			p.Bars[i] /= tallest
		}
	}
	return p
}

func (c *columnTally) firstNumbers(kind table.Kind) (spelled []string) {
	spell := func(x float64) string { return text.Digits(x, 8) }
	if kind == table.Date {
		spell = dataset.Variable{Variable: formula.Variable{Kind: formula.Date}}.Format
	}
	var first []float64
	for i := 0; i < len(c.numbers) && len(first) < previewValues; i++ {
		if x := c.numbers[i]; !slices.Contains(first, x) {
			first = append(first, x)
			spelled = append(spelled, spell(x))
		}
	}
	return spelled
}

func (c *columnTally) histogram() []float64 {
	span := plotdata.Span(c.numbers...)
	if span.Width() == 0 || math.IsInf(span.Width(), 0) {
		return []float64{1}
	}
	bars := make([]float64, PreviewBars)
	for _, x := range c.numbers {
		bars[min(int(span.Fraction(x)*PreviewBars), PreviewBars-1)]++
	}
	return bars
}
