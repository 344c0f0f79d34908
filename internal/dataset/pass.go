package dataset

import (
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

// pass is one reading of the table. Workers summarise batches side by side, and
// the summaries are merged in file order.
type pass struct {
	*loader
	design     *formula.Design      // nil if the pass only surveys
	evaluators []*formula.Evaluator // one for each worker
	outgrown   atomic.Bool          // whether a level was met that the design lacks
	brief      bool                 // whether it stops once it has more than MaxRows rows
	promising  bool                 // whether it is expected to have many more
	last       bool                 // whether no pass is planned after it
	complete   bool
	filtered   int
	census

	accumulators []accumulator // all of those below
	levels       []*levelSet   // one for each category
	sample       *sample
	ranges       *ranges
	sums         *designSums // nil without a design
	suspects     *suspects   // likewise
	history      *history    // likewise, and without a time
}

// An accumulator gathers one result from the rows that a pass fits. Workers call
// summarise side by side, so only a partial's merge may change the accumulator.
type accumulator interface {
	summarise(b *batch) partial
}

// partial is an accumulator's result for one batch.
type partial struct {
	// add, unless nil, is given the batch's design columns, in parts that start at
	// row from. It is called only while the pass has a design with every level.
	add func(from int, part regression.Batch) error
	// merge adds the result to the accumulator. It is called in file order.
	merge func() error
}

// errSurveyed ends a survey that has seen enough.
var errSurveyed = errors.New("surveyed")

// newPass returns a survey for nil, and otherwise sums under the design of data from an earlier pass.
// Its sample takes no run that hashes above threshold.
func (l *loader) newPass(earlier *Data, threshold uint64) *pass {
	p := &pass{loader: l, sample: &sample{}, ranges: &ranges{}}
	p.sample.threshold.Store(threshold)
	p.accumulators = []accumulator{p.sample}
	if l.group == nil || l.group.rows() > MaxRows { // otherwise the sample holds every row
		p.ranges = newRanges(l.model.Variables())
		p.accumulators = append(p.accumulators, p.ranges)
	}
	for v, variable := range l.model.Variables() {
		if variable.Kind == formula.Category {
			set := &levelSet{variable: v, file: l.table.Name(), column: variable.Name, counts: map[string]int{}, numbers: map[string]int{}}
			p.levels, p.accumulators = append(p.levels, set), append(p.accumulators, set)
		}
	}
	p.brief = earlier == nil && !l.model.HasSpline()
	if earlier != nil {
		p.design = earlier.Design
		p.last = l.reading.Once && len(l.heldNumbers()) == 0 && (!l.table.Fleeting() || !l.mayStratify(earlier))
		p.sums = newDesignSums(p.design.Size())
		p.suspects = newSuspects(earlier)
		p.accumulators = append(p.accumulators, p.sums, p.suspects)
		if earlier.Timeline != nil {
			p.history = newHistory(earlier)
			p.accumulators = append(p.accumulators, p.history)
		}
		for range table.Workers() {
			p.evaluators = append(p.evaluators, p.design.NewEvaluator())
		}
	}
	return p
}

// request returns what to ask of the table.
func (l *loader) request() table.Request {
	request := table.Request{Progress: l.reading.Progress, Forgive: l.spec.Edits.Excluded.Contains}
	for _, f := range l.fields {
		if !l.isRowNumber(f) {
			request.Fields = append(request.Fields, table.Field{Column: f.Column, AsText: f.Kind == formula.Category})
		}
	}
	return request
}

func (p *pass) run(ctx context.Context) (err error) {
	numbered := slices.IndexFunc(p.fields, p.isRowNumber)
	switch {
	case numbered >= 0 && p.fields[numbered].Kind == formula.Category:
		return errors.New("the row number cannot be a category: every row would have its own weight")
	case p.group != nil:
		err = p.group.partition.replay(ctx, p.group.number, p.memory, p.numbering(numbered))
	default:
		err = p.scan(ctx, numbered)
	}
	p.complete = err == nil
	if errors.Is(err, errSurveyed) {
		return nil
	}
	return err
}

// scan reads the table, and then the rows added by hand. It is given the field that holds the row number, or −1.
func (p *pass) scan(ctx context.Context, numbered int) (err error) {
	request, absorb := p.request(), p.numbering(numbered)
	request.Last = p.last && !slices.ContainsFunc(p.fields, func(f formula.Variable) bool { return f.Kind != formula.Number })
	p.watch(&request)
	sieve := p.newSieve(&request, slices.DeleteFunc(slices.Clone(p.fields), p.isRowNumber), false)
	if numbered >= 0 { // one batch at a time, since a row's number depends on all before it
		err = table.Scan(ctx, p.table, request, cloneBatch, absorb)
	} else {
		err = table.Scan(ctx, p.table, request, p.summarise, p.merge)
	}
	if err == nil {
		err = absorb(sieve.added(p.spec.Edits, len(request.Fields)))
	}
	if err == nil && sieve != nil {
		p.filtered = sieve.filtered
		p.matched, err = sieve.conclude(p.matched)
	}
	return err
}

// numbering returns a function that absorbs batches in order. It puts the rows' numbers
// in the given field, unless that is −1, and for a group after the last field too.
func (p *pass) numbering(field int) func(*table.Batch) error {
	var rows float64
	return func(b *table.Batch) error {
		numbers := p.memory.floats.take(len(b.Lines))
		for i := range numbers {
			rows++
			numbers[i] = rows
		}
		if field >= 0 {
			own := slices.Clone(numbers)
			p.restoreNumbers(b, own)
			b.Values, b.Levels = slices.Insert(b.Values, field, own), slices.Insert(b.Levels, field, nil)
		}
		if p.group != nil {
			b.Values = append(b.Values, numbers)
		}
		return p.absorb(b)
	}
}

func (p *pass) absorb(b *table.Batch) error {
	s, err := p.summarise(0, b)
	if err != nil {
		return err
	}
	return p.merge(s)
}

func (p *pass) merge(s *batchSummary) error {
	for _, set := range p.levels {
		set.renumber(s.batch)
	}
	p.census.merge(s.census)
	for _, partial := range s.partials {
		if err := partial.merge(); err != nil {
			return err
		}
	}
	if p.brief && (p.count > MaxRows || p.promising) {
		return errSurveyed
	}
	return nil
}

// watch ends the survey of a wide table early, once its first rows show that there are far too many to keep.
func (p *pass) watch(request *table.Request) {
	const wide, enough = 32, 1000
	if !p.brief || len(p.fields) < wide {
		return
	}
	request.Progress = func(done, total int64) {
		p.promising = p.count > enough && float64(p.count)*float64(total) > 4*MaxRows*float64(done)
		if p.reading.Progress != nil {
			p.reading.Progress(done, total)
		}
	}
}
