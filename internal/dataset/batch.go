package dataset

import (
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// digest is all that is kept of one batch.
type digest struct {
	count         int
	dropped       Tally
	skipped       []int
	excluded      []Row
	excludedCount int
	matched       []int
	levels        [][]string // by variable
	levelCounts   [][]int
	runs          []run
	extremes      []extreme
	sums          *regression.Sums
}

func (d *digest) eachRow(visit func(Row)) {
	for _, r := range d.excluded {
		visit(r)
	}
	for _, e := range d.extremes {
		visit(e.row)
	}
	for _, run := range d.runs {
		for i := range run.count {
			visit(run.row(i))
		}
	}
}

// rowCopier copies rows out of a batch, whose memory will be reused.
type rowCopier struct {
	*table.Batch
	variables int
	errors    []float64
}

func (c rowCopier) row(i int) Row {
	only := newRun(0, c, i, i+1)
	return only.row(0)
}

func (p *pass) digest(worker int, b *table.Batch) (*digest, error) {
	p.spec.Edits.apply(b, p.fields)
	copier := rowCopier{Batch: b, variables: len(p.levels)}
	if p.spec.Errors != "" {
		copier.errors = b.Values[copier.variables]
	}
	d := &digest{skipped: b.Skipped, levels: slices.Clone(b.Levels[:copier.variables]), levelCounts: make([][]int, copier.variables)}
	p.filter(copier, d)
	if d.count = len(b.Lines); d.count == 0 {
		return d, nil
	}
	if copier.errors != nil {
		copier.errors = copier.errors[:d.count]
		if i := slices.IndexFunc(copier.errors, func(e float64) bool { return !regression.ValidScale(e) }); i >= 0 {
			return nil, &table.Error{File: p.table.Name(), Line: b.Lines[i], Column: p.spec.Errors, Message: fmt.Sprintf(
				"an error must be positive, from 1e-100 to 1e100, not %s; correct it, or leave the row out with --exclude %d", text.Exact(copier.errors[i]), b.Lines[i])}
		}
	}
	for v, names := range d.levels {
		if names != nil {
			d.levelCounts[v] = make([]int, len(names))
			for _, level := range b.Values[v] {
				d.levelCounts[v][int(level)]++
			}
		}
	}
	d.runs, d.extremes = p.sample.candidates(copier)
	if p.design == nil || !p.renumberLevels(b, d) {
		return d, nil
	}
	var err error
	d.sums, err = p.sum(p.evaluators[worker], copier)
	return d, err
}

// filter removes the excluded rows from a batch, and those with a missing value.
func (p *pass) filter(b rowCopier, d *digest) {
	excluded := p.spec.Edits.Excluded
	if len(b.Lines) == 0 || !excluded.overlaps(b.Lines[0], b.Lines[len(b.Lines)-1]) {
		if excluded = nil; !b.Missing {
			return
		}
	}
	missing := missingRows(b.Batch)
	for i, line := range b.Lines {
		if at, found := excluded.find(line); found {
			if d.excludedCount++; len(d.excluded) < MaxRows {
				d.excluded = append(d.excluded, b.row(i))
			}
			d.matched, missing[i] = append(d.matched, at), true
		} else if missing[i] {
			d.dropped.Add(line)
		}
	}
	removeRows(b.Batch, missing)
}

// missingRows marks the rows that lack any of the batch's values.
func missingRows(b *table.Batch) []bool {
	missing := make([]bool, len(b.Lines))
	for _, values := range b.Values {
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

// renumberLevels turns the batch's level numbers into the design's, and reports
// whether the design has them all.
func (p *pass) renumberLevels(b *table.Batch, d *digest) bool {
	for v, counts := range d.levelCounts {
		numbers := make([]float64, len(counts))
		for level, count := range counts {
			if count == 0 {
				continue
			}
			if numbers[level] = float64(slices.Index(p.design.Levels(v), d.levels[v][level])); numbers[level] < 0 {
				p.outgrown.Store(true)
				return false
			}
		}
		for i := 0; counts != nil && i < d.count; i++ {
			b.Values[v][i] = numbers[int(b.Values[v][i])]
		}
	}
	return !p.outgrown.Load()
}

func (p *pass) sum(evaluator *formula.Evaluator, b rowCopier) (*regression.Sums, error) {
	sums, err := regression.NewSums(p.design.Size())
	if err != nil {
		return nil, err
	}
	values := make([][]float64, b.variables)
	var part regression.Batch
	for from, to := range evenParts(len(b.Lines)) {
		for v := range values {
			values[v] = b.Values[v][from:to]
		}
		var fault *formula.RowError
		if part.Columns, part.Y, fault = evaluator.Both(values, to-from); fault != nil {
			return nil, p.rowError(b.Lines[from+fault.Row], fault)
		}
		if b.errors != nil {
			part.Errors = b.errors[from:to]
		}
		if err := sums.Add(part); err != nil {
			return nil, NameColumn(err, p.design)
		}
	}
	return sums, nil
}
