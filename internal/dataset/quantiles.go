package dataset

import (
	"context"
	"slices"

	"github.com/credible/credible/internal/formula"
)

// series computes some columns of numbers from rows that are given by variable. Workers call it side by side.
type series func(values [][]float64, rows int) ([][]float64, *formula.RowError)

// seriesReader is an accumulator that hands each series of a batch to sift, and later calls the steps that it returns.
type seriesReader struct {
	*loader
	series series
	sift   func(index int, values []float64) (merge func())
}

func (r seriesReader) summarise(b *batch) partial {
	rows, values := len(b.lines), make([][]float64, len(b.values))
	for v := range values {
		values[v] = b.values[v][:rows]
	}
	columns, fault := r.series(values, rows)
	if fault != nil {
		err := r.rowError(b.lines[fault.Row], fault)
		return partial{merge: func() error { return err }}
	}
	steps := make([]func(), len(columns))
	for i, column := range columns {
		steps[i] = r.sift(i, column)
	}
	return partial{merge: func() error {
		for _, step := range steps {
			step()
		}
		return nil
	}}
}

func (r seriesReader) run(ctx context.Context) error {
	return (&pass{loader: r.loader, accumulators: []accumulator{r}}).run(ctx)
}

// findRanks returns the values at some ranks of each series, among all the rows of sampled data. It usually takes one pass.
func (l *loader) findRanks(ctx context.Context, d *Data, of series, ranks [][]int) ([]*rankSearch, error) {
	fair := slices.DeleteFunc(slices.Clone(d.Rows), func(r Row) bool { return r.Extreme })
	samples, _ := of(ByVariable(fair), len(fair)) // the pass reports the first fault
	searches := make([]*rankSearch, len(ranks))
	for i, sample := range samples {
		searches[i] = newRankSearch(ranks[i], d.Count, slices.Sorted(slices.Values(sample)))
	}
	reader := seriesReader{l, of, func(i int, values []float64) func() { return searches[i].sift(values) }}
	for first := true; ; first = false {
		var windows []*window
		for _, s := range searches {
			windows = append(windows, s.windows...)
		}
		if len(windows) == 0 {
			return searches, nil
		}
		room := maxKeptKeys / len(windows)
		if first && float64(room) < 2*guessMargin*float64(d.Count) {
			room = 0 // every window would overflow
		}
		for _, w := range windows {
			w.room = min(room, d.Count)
		}
		if err := reader.run(ctx); err != nil {
			return nil, err
		}
		for _, s := range searches {
			s.narrow()
		}
	}
}

// heldNumbers returns the numbers and dates that an answer may hold at their medians.
func (l *loader) heldNumbers() (held []int) {
	inputs := 0
	for v, variable := range l.model.Variables() {
		if variable.Input {
			inputs++
		}
		if variable.Input && variable.Kind != formula.Category {
			held = append(held, v)
		}
	}
	if inputs < 2 || l.reading.NothingHeld {
		return nil
	}
	return held
}

// findMedians replaces the medians of a sample with those of all the rows, for the inputs that may be held.
func (l *loader) findMedians(ctx context.Context, d *Data) error {
	held := l.heldNumbers()
	if len(held) == 0 || !d.Sampled() {
		return nil
	}
	inputs := func(values [][]float64, _ int) (columns [][]float64, _ *formula.RowError) {
		for _, v := range held {
			columns = append(columns, values[v])
		}
		return columns, nil
	}
	middle := d.Count / 2
	searches, err := l.findRanks(ctx, d, inputs, slices.Repeat([][]int{{middle}}, len(held)))
	for i, s := range searches {
		d.Variables[held[i]].Typical = s.found[middle]
	}
	return err
}

// placeKnots returns the design of sampled data with the knots that all the rows give.
func (l *loader) placeKnots(ctx context.Context, d *Data) (*formula.Design, error) {
	searches, err := l.findRanks(ctx, d, d.Design.SplineInputs, d.Design.KnotRanks(d.Count))
	if err != nil {
		return nil, err
	}
	sets := make([]distinctSet, len(searches))
	gathered := false
	spreads := make([]formula.Spread, len(searches))
	for i, s := range searches {
		spreads[i] = formula.Spread{Count: d.Count, At: func(rank int) float64 { return s.found[rank] }}
		spreads[i].Distinct = func() []float64 {
			if !gathered {
				gathered = true
				err = seriesReader{l, d.Design.SplineInputs, func(j int, values []float64) func() {
					values = slices.Clone(values)
					return func() { sets[j].add(values) }
				}}.run(ctx)
			}
			values := append(sets[i].values, s.found[0], s.found[d.Count-1])
			slices.Sort(values)
			return slices.Compact(values)
		}
	}
	design, designErr := d.Design.WithKnots(spreads)
	if err != nil {
		return nil, err
	}
	return design, designErr
}
