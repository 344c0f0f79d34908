package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// batch is consecutive rows to be fitted. The table reuses its memory, so rows
// are kept only through copyRun and copyRow.
type batch struct {
	lines   []int
	places  []int       // as in Row
	values  [][]float64 // by variable
	levels  [][]string  // by variable: the names of this batch's own level numbers; nil for numbers and dates
	errors  []float64   // nil without a column of errors
	copies  [][]float64 // the values of each run copied, whose levels the pass renumbers before it merges
	ordered *ordering   // of the time, once it is known
	memory  *arena
}

// batchSummary is all that is kept of one batch.
type batchSummary struct {
	census
	batch    *batch // only its levels and copies are still valid
	partials []partial
}

// census says what became of the rows read.
type census struct {
	count            int // of the rows fitted
	dropped, skipped Tally
	excluded         []Row // up to MaxRows of them
	excludedCount    int
	matched          []int // the ranges of Edits.Excluded that hold a row
}

func (c *census) merge(later census) {
	c.count += later.count
	c.dropped.Merge(later.dropped)
	c.skipped.Merge(later.skipped)
	c.excluded = append(c.excluded, later.excluded[:min(len(later.excluded), MaxRows-len(c.excluded))]...)
	c.excludedCount += later.excludedCount
	c.matched = append(c.matched, slices.Compact(later.matched)...)
}

// summarise reads a batch and hands it to each accumulator. Workers call it side by side.
func (p *pass) summarise(worker int, raw *table.Batch) (*batchSummary, error) {
	b, census, err := p.clean(raw)
	if err != nil {
		return nil, err
	}
	s := &batchSummary{census: census, batch: b}
	if s.count == 0 {
		return s, nil
	}
	for _, a := range p.accumulators {
		s.partials = append(s.partials, a.summarise(b))
	}
	if p.design == nil || !p.adoptDesignLevels(b) {
		return s, nil
	}
	return s, p.evaluate(worker, b, s.partials)
}

// clean applies the edits, removes the rows that are excluded or lack a value, and checks the errors.
func (l *loader) clean(raw *table.Batch) (*batch, census, error) {
	l.spec.Edits.apply(raw, l.fields)
	variables := len(l.model.Variables())
	b := &batch{lines: raw.Lines, values: raw.Values[:variables], levels: slices.Clone(raw.Levels[:variables]), memory: l.memory}
	b.errors = l.errors.of(raw)
	b.places = l.places(raw)
	var c census
	for _, line := range raw.Skipped {
		c.skipped.Add(line)
	}
	if excluded := l.spec.Edits.Excluded.among(raw.Lines); raw.Missing || excluded != nil {
		remove := missingRows(raw, len(raw.Values))
		for i, line := range raw.Lines {
			if at, found := excluded.find(line); found {
				if len(c.excluded) < MaxRows {
					c.excluded = append(c.excluded, b.copyRow(i))
				}
				c.excludedCount++
				c.matched = append(c.matched, at)
				remove[i] = true
			} else if remove[i] {
				c.dropped.Add(line)
			}
		}
		removeRows(raw, remove) // in place, so b's values follow
		b.lines, b.places = raw.Lines, l.places(raw)
		b.errors = l.errors.of(raw)
	}
	c.count = len(b.lines)
	if i := slices.IndexFunc(b.errors, func(e float64) bool { return !regression.ValidScale(e) }); i >= 0 {
		const format = "an error must be positive, from 1e-100 to 1e100, not %s; correct it, or leave the row out with --exclude %s"
		message := fmt.Sprintf(format, text.Exact(b.errors[i]), LineName(b.lines[i]))
		return nil, c, &source.Error{File: l.table.Name(), Line: b.lines[i], Column: l.spec.Errors, Message: message}
	}
	return b, c, nil
}

// places returns the line that each row would be on in a file of its group alone, or of the chosen rows.
func (l *loader) places(raw *table.Batch) []int {
	if l.group == nil && l.choice != nil {
		places := slices.Clone(raw.Lines)
		for i, filtered := range raw.Values[len(l.fields)][:len(places)] {
			places[i] -= int(filtered)
		}
		return places
	}
	if l.group == nil {
		return raw.Lines
	}
	places := l.memory.ints.take(len(raw.Lines))
	for i, number := range raw.Values[len(l.fields)] {
		places[i] = int(number) + 1
	}
	return places
}

// missingRows marks the rows that lack a value in any of the batch's first fields.
func missingRows(b *table.Batch, fields int) []bool {
	missing := make([]bool, len(b.Lines))
	for _, values := range b.Values[:fields] {
		for i, x := range values {
			if math.IsNaN(x) {
				missing[i] = true
			}
		}
	}
	return missing
}

func removeRows(b *table.Batch, remove []bool) {
	b.Lines = without(b.Lines, remove)
	for f, values := range b.Values {
		b.Values[f] = without(values, remove)
	}
}

func without[T any](values []T, remove []bool) []T {
	kept := values[:0]
	for i, x := range values {
		if !remove[i] {
			kept = append(kept, x)
		}
	}
	return kept
}

// adoptDesignLevels turns the batch's level numbers into the design's, and
// reports whether the design has every level that the pass has met.
func (p *pass) adoptDesignLevels(b *batch) bool {
	for v, names := range b.levels {
		if names == nil {
			continue
		}
		numbers := make([]float64, len(names))
		for level, name := range names {
			numbers[level] = float64(slices.Index(p.design.Levels(v), name))
		}
		for i, level := range b.values[v] {
			b.values[v][i] = numbers[int(level)]
		}
		if slices.Contains(b.values[v], -1) {
			p.outgrown.Store(true)
		}
	}
	return !p.outgrown.Load()
}

// evaluate turns a batch into design columns, a part at a time, for the partial results that take them.
func (p *pass) evaluate(worker int, b *batch, partials []partial) error {
	values := make([][]float64, len(b.values))
	for from, to := range evenParts(len(b.lines)) {
		for v := range values {
			values[v] = b.values[v][from:to]
		}
		columns, y, fault := p.evaluators[worker].Both(values, to-from)
		if fault != nil {
			return p.rowError(b.lines[from+fault.Row], fault)
		}
		part := regression.Batch{Columns: columns, Y: y}
		if b.errors != nil {
			part.Errors = b.errors[from:to]
		}
		for _, partial := range partials {
			if partial.add == nil {
				continue
			}
			if err := partial.add(from, part); err != nil {
				return NameColumn(err, p.design)
			}
		}
	}
	return nil
}
