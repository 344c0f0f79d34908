package dataset

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// pass is one reading of the table. Workers digest batches side by side
// (digest.go), and their digests are merged here in file order.
type pass struct {
	*loader
	design     *formula.Design // nil if the pass only surveys
	evaluators []*formula.Evaluator
	outgrown   atomic.Bool // whether a level was met that the design lacks

	complete         bool
	count            int
	dropped, skipped Tally
	excluded         []Row
	excludedCount    int
	matched          []bool     // which excluded ranges hold a row
	levels           []levelSet // by variable
	sample           *sample
	sums             *regression.Sums
}

// levelSet numbers levels in the order they are met.
type levelSet struct {
	numbers map[string]int
	counts  []int // of fitted rows
	used    int
}

// errSurveyed ends a survey that has seen enough.
var errSurveyed = errors.New("surveyed")

func (l *loader) newPass(design *formula.Design, previous *pass) *pass {
	p := &pass{loader: l, design: design, matched: make([]bool, len(l.spec.Edits.Excluded)), sample: newSample(l.model.Variables())}
	for range l.model.Variables() {
		p.levels = append(p.levels, levelSet{numbers: map[string]int{}})
	}
	if previous != nil {
		p.sample.threshold.Store(previous.sample.threshold.Load())
		for range table.Workers() {
			p.evaluators = append(p.evaluators, design.NewEvaluator())
		}
	}
	return p
}

func (p *pass) run(ctx context.Context) error {
	request := table.Request{Progress: p.reading.Progress, Forgive: p.spec.Edits.Excluded.Contains, Last: p.reading.Once && p.design != nil}
	numbered := -1 // the field that holds the row number
	for i, f := range p.fields {
		request.Last = request.Last && f.Kind == formula.Number
		if f.Column == len(p.table.Columns()) {
			numbered = i
		} else {
			request.Fields = append(request.Fields, table.Field{Column: f.Column, AsText: f.Kind == formula.Category})
		}
	}
	var err error
	added := p.spec.Edits.addedBatch(len(request.Fields))
	if numbered < 0 {
		if err = table.Scan(ctx, p.table, request, p.digest, p.merge); err == nil {
			err = p.absorb(added)
		}
	} else {
		err = p.runNumbered(ctx, request, numbered, added)
	}
	if p.complete = err == nil; errors.Is(err, errSurveyed) {
		return nil
	}
	return err
}

// runNumbered digests batches one at a time, since a row's number depends on all before it.
func (p *pass) runNumbered(ctx context.Context, request table.Request, field int, added *table.Batch) error {
	if p.fields[field].Kind == formula.Category {
		return errors.New("the row number cannot be a category: every row would have its own weight")
	}
	keep := func(_ int, b *table.Batch) (*table.Batch, error) { return b.Clone(), nil }
	var rows float64
	number := func(b *table.Batch) error {
		numbers := make([]float64, len(b.Lines))
		for i := range numbers {
			rows++
			numbers[i] = rows
		}
		b.Values, b.Levels = slices.Insert(b.Values, field, numbers), slices.Insert(b.Levels, field, nil)
		return p.absorb(b)
	}
	if err := table.Scan(ctx, p.table, request, keep, number); err != nil {
		return err
	}
	return number(added)
}

func (p *pass) absorb(b *table.Batch) error {
	d, err := p.digest(0, b)
	if err != nil {
		return err
	}
	return p.merge(d)
}

func (p *pass) merge(d *digest) error {
	for v, names := range d.levels {
		if err := p.mergeLevels(v, names, d); err != nil {
			return err
		}
	}
	p.count += d.count
	p.dropped.Merge(d.dropped)
	for _, line := range d.skipped {
		p.skipped.Add(line)
	}
	for _, i := range d.matched {
		p.matched[i] = true
	}
	p.excludedCount += d.excludedCount
	p.excluded = append(p.excluded, d.excluded[:min(len(d.excluded), MaxRows-len(p.excluded))]...)
	p.sample.add(d.runs, d.extremes)
	switch {
	case p.design == nil && p.count > MaxRows && !p.model.HasSpline():
		return errSurveyed
	case d.sums == nil:
		return nil
	case p.sums == nil:
		p.sums = d.sums
		return nil
	default:
		return p.sums.Merge(d.sums)
	}
}

// mergeLevels renumbers a category in the digest's rows from its batch's levels to the pass's.
func (p *pass) mergeLevels(variable int, names []string, d *digest) error {
	if names == nil {
		return nil
	}
	set := &p.levels[variable]
	number := func(name string) int {
		if _, known := set.numbers[name]; !known {
			set.numbers[name], set.counts = len(set.counts), append(set.counts, 0)
		}
		return set.numbers[name]
	}
	for level, count := range d.levelCounts[variable] {
		if count == 0 {
			continue
		}
		n := number(names[level])
		if set.counts[n] += count; set.counts[n] == count {
			set.used++
		}
		if set.used > formula.MaxWeights {
			return &table.Error{File: p.table.Name(), Column: p.fields[variable].Name, Message: fmt.Sprintf(
				"as a category this would make more than %d weights, one for each of %s, …; if it is an ID, leave it out of the formula",
				formula.MaxWeights, text.List(names[:min(3, len(names))], 3))}
		}
	}
	d.eachRow(func(r Row) {
		if level := r.Point[variable]; !math.IsNaN(level) {
			r.Point[variable] = float64(number(names[int(level)]))
		}
	})
	return nil
}

// summedUnder reports whether the pass's sums are those of the given design,
// apart from origins, which do not change the model.
func (p *pass) summedUnder(design *formula.Design) bool {
	if p.design == nil || p.outgrown.Load() {
		return false
	}
	for v := range p.levels {
		if p.design.Epoch(v) != design.Epoch(v) || !slices.Equal(p.design.Levels(v), design.Levels(v)) {
			return false
		}
	}
	return true
}
