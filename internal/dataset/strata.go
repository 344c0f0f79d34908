package dataset

import (
	"context"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/regression"
)

// NoiseWanted says when the shape of the noise will be learned.
type NoiseWanted int

// Strata are found where the sample hints at uneven noise, always or never.
const (
	NoiseIfHinted NoiseWanted = iota
	NoiseUneven
	NoiseEven
)

// mayWantStrata reports whether the shape of some data's noise could be learned.
func (l *loader) mayWantStrata(d *Data) bool {
	series := d.Timeline != nil && d.Timeline.Certain
	return l.spec.Errors == "" && (l.reading.Noise == NoiseUneven || (l.reading.Noise == NoiseIfHinted && !series))
}

// Designs returns the design and the response of some rows.
func Designs(rows []Row) (designs [][]float64, y []float64) {
	designs, y = make([][]float64, len(rows)), make([]float64, len(rows))
	for i := range rows {
		designs[i], y[i] = rows[i].Design, rows[i].Y
	}
	return designs, y
}

// Stratify returns the strata of some rows.
func Stratify(signal regression.Signal, rows []Row) (*regression.Strata, error) {
	designs, y := Designs(rows)
	strata := regression.NewStrata(signal)
	return strata, strata.Add(regression.Batch{Columns: transpose(designs), Y: y})
}

// Pilot returns the least-squares curve of a solver as a signal over some rows, and
// whether their residuals hint that the noise grows with it. Among categories the
// noisiest may as well be the lowest, so there the signal is reversed if only that is hinted.
func (d *Data) Pilot(solver *regression.Solver, ends, rows []Row) (signal regression.Signal, hinted bool) {
	const few = 256 // rows, which stay on the stack
	designs, y := make([][]float64, 0, few), make([]float64, 0, few)
	for i := range ends {
		designs = append(designs, ends[i].Design)
	}
	signal = solver.LeastSquares().Signal(designs)
	designs = designs[:0]
	for i := range rows {
		designs, y = append(designs, rows[i].Design), append(y, rows[i].Y)
	}
	if signal.Hints(designs, y) {
		return signal, true
	}
	isCategory := func(v int) bool { return d.Variables[v].Kind == formula.Category }
	if slices.ContainsFunc(d.Inputs, isCategory) && signal.Reverse().Hints(designs, y) {
		return signal.Reverse(), true
	}
	return signal, false
}

// designStrata accumulates the sums by the size of the signal.
type designStrata struct {
	signal regression.Signal
	total  *regression.Strata
}

func (s *designStrata) summarise(*batch) partial {
	own := regression.NewStrata(s.signal)
	return partial{
		add:   func(_ int, part regression.Batch) error { return own.Add(part) },
		merge: func() error { return s.total.Merge(own) },
	}
}

// mayStratify reports whether sampled data could need strata, given their first rows.
// Rows in no order show their noise at once; sorted ones may not until later.
func (l *loader) mayStratify(first *Data) bool {
	if !l.mayWantStrata(first) {
		return false
	}
	if first.Timeline != nil || l.reading.Noise == NoiseUneven {
		return true
	}
	rows := slices.Clone(spaced(first.Rows, max(2000, 8*len(first.Weights))))
	if l.evaluateRows(first.Design.NewEvaluator(), rows) != nil {
		return false // the pass reports it
	}
	sums, _ := Sum(rows, len(first.Weights))
	solver, _ := regression.NewSolver(sums, nil)
	_, hinted := first.Pilot(solver, rows, rows)
	return hinted
}

// findStrata reads sampled data again, if their sample hints at noise that grows with the signal.
func (l *loader) findStrata(ctx context.Context, d *Data, earlier *pass) error {
	if !d.Sampled() || !l.mayWantStrata(d) || earlier.last {
		return nil
	}
	// The signal is scaled over rows that any order of the file would have kept.
	ends := slices.DeleteFunc(slices.Clone(d.Rows), func(r Row) bool {
		for v, x := range r.Point {
			if variable := d.Variables[v]; variable.Kind != formula.Category && (x == variable.Min || x == variable.Max) {
				return false
			}
		}
		return true
	})
	signal, hinted := d.Pilot(d.Solver, ends, slices.DeleteFunc(slices.Clone(d.Rows), func(r Row) bool { return r.Extreme }))
	if signal.Level() || (!hinted && l.reading.Noise != NoiseUneven) {
		return nil
	}
	strata := &designStrata{signal, regression.NewStrata(signal)}
	p := &pass{loader: l, design: d.Design, evaluators: earlier.evaluators, accumulators: []accumulator{strata}}
	d.Strata = strata.total
	return p.run(ctx)
}
