package regression

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/numeric"
)

// Signal is a pilot fit, scaled so that it runs from 0 to 1 over the data.
type Signal struct {
	weights      []float64
	bottom, span float64
	reversed     bool
}

// Signal returns the posterior's mean curve, scaled over some rows of the design.
// If that curve is nowhere positive, its size is the signal. The result is
// [Signal.Level] if the curve is.
func (p *Posterior) Signal(rows [][]float64) Signal {
	weights, unit := make([]float64, p.Weights()), make([]float64, p.Weights())
	for j := range unit {
		unit[j] = 1
		weights[j] = p.MeanAt(unit)
		unit[j] = 0
	}
	return newSignal(weights, rows)
}

// Signal is [Posterior.Signal] for the least-squares curve.
func (l *LeastSquares) Signal(rows [][]float64) Signal {
	return newSignal(l.Coefficients(), rows)
}

func newSignal(weights []float64, rows [][]float64) Signal {
	s := Signal{weights: weights}
	least, most := math.Inf(1), math.Inf(-1)
	for _, row := range rows {
		fitted := overlap(weights, row)
		if !(fitted >= least) {
			least = fitted
		}
		if fitted > most {
			most = fitted
		}
	}
	s.bottom, s.span = least, most-least
	if !(s.span > 1e-12*math.Abs(most)) || !numeric.Finite(s.span) {
		return Signal{}
	}
	if most < 0.02*s.span {
		s.bottom, s.span = most, -s.span
	}
	return s
}

// Reverse returns the signal that runs from 1 to 0 where s runs from 0 to 1, for noise that is greatest where the curve is least.
func (s Signal) Reverse() Signal { return Signal{s.weights, s.bottom + s.span, -s.span, !s.reversed} }

// Reversed reports whether the signal is from [Signal.Reverse].
func (s Signal) Reversed() bool { return s.reversed }

// Level reports whether there is no signal.
func (s Signal) Level() bool { return s.span == 0 }

// At returns the signal at a row of the design. It is never negative, but may pass 1.
func (s Signal) At(row []float64) float64 { return s.scale(overlap(s.weights, row)) }

// Change returns how much adding a row to another changes the signal, were it allowed to be negative.
func (s Signal) Change(row []float64) float64 { return overlap(s.weights, row) / s.span }

func (s Signal) scale(fitted float64) float64 {
	signal := (fitted - s.bottom) / s.span
	if s.span == 0 || signal < 0 {
		return 0
	}
	return signal
}

// strataCount is enough that a signal is within 5% of its stratum's middle.
const strataCount = 128

// stratumOf divides signals geometrically, from the least that any shape of noise tells from 0.
func stratumOf(signal float64) int {
	if !(signal < 1) {
		return strataCount - 1
	}
	size := 1 + signal/leastSignal
	k := int(strataTable.first[sixteenths(size)])
	if size >= strataTable.tops[k] {
		k++
	}
	return k
}

const (
	leastSignal = 0.1 / maxSteepness
	octaves     = 17 // from there to 1
)

// sixteenths numbers the sixteenths of each power of two, from 1 up. None is as wide as a stratum.
func sixteenths(x float64) uint64 { return (math.Float64bits(x) - math.Float64bits(1)) >> 48 }

// strataTable spares stratumOf a logarithm.
var strataTable = func() (t struct {
	tops  [strataCount]float64 // where each stratum ends
	first [octaves * 16]uint8  // the stratum in which each sixteenth starts
}) {
	step := math.Log1p(1/leastSignal) / (strataCount - 1)
	for k := range t.tops {
		t.tops[k] = math.Exp(float64(k+1) * step)
	}
	for i := range t.first {
		start := math.Ldexp(1+float64(i%16)/16, i/16)
		t.first[i] = uint8(math.Log(start) / step)
	}
	return t
}()

// Strata holds sums of rows, apart for each size of the signal. Like [Sums], it
// absorbs any number of rows in one pass, and is not safe for concurrent use.
type Strata struct {
	signal Signal
	sums   [strataCount]*Sums
	totals [strataCount]float64 // of the signal
}

// NewStrata returns the strata of no rows.
func NewStrata(signal Signal) *Strata { return &Strata{signal: signal} }

var errNoSignal = errors.New("strata must be made by NewStrata, from the signal of a curve that is not level")

// Add absorbs a batch, which must have no Errors. After an error the strata are of no use.
func (s *Strata) Add(b Batch) error {
	if s == nil || s.signal.span == 0 {
		return errNoSignal
	}
	if err := b.checkShape(len(s.signal.weights)); err != nil || b.Errors != nil {
		return cmp.Or(err, errors.New("rows with errors of their own have no strata"))
	}
	fitted := make([]float64, len(b.Y))
	for j, column := range b.Columns {
		floats.AddScaled(fitted, s.signal.weights[j], column)
	}
	if err := checkRow(fitted, len(fitted)); err != nil {
		return err
	}
	var members [strataCount][]int
	for i, f := range fitted {
		signal := s.signal.scale(f)
		k := stratumOf(signal)
		members[k] = append(members[k], i)
		s.totals[k] += signal
	}
	columns := make([][]float64, len(b.Columns)+1)
	for k, rows := range members {
		for j, column := range append(slices.Clip(b.Columns), b.Y) {
			columns[j] = columns[j][:0]
			for _, i := range rows {
				columns[j] = append(columns[j], column[i])
			}
		}
		if len(rows) > 0 {
			if err := s.stratum(k).Add(Batch{Columns: columns[:len(b.Columns)], Y: columns[len(b.Columns)]}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *Strata) stratum(k int) *Sums {
	if s.sums[k] == nil {
		s.sums[k], _ = NewSums(len(s.signal.weights)) // a posterior had that many
	}
	return s.sums[k]
}

// Merge absorbs the rows that other has absorbed, under the same signal.
func (s *Strata) Merge(other *Strata) error {
	if s == nil || other == nil || !slices.Equal(s.signal.weights, other.signal.weights) {
		return errors.New("strata merge only under one signal")
	}
	for k, sums := range other.sums {
		if sums != nil {
			_ = s.stratum(k).Merge(sums) // they have as many weights
			s.totals[k] += other.totals[k]
		}
	}
	return nil
}

// mean returns the signal that the rows of a stratum are taken to have.
func (s *Strata) mean(k int) float64 { return s.totals[k] / float64(s.sums[k].Rows()) }

// weighted returns the sums of all the rows, each with the noise of a shape.
func (s *Strata) weighted(shape noiseShape) *Sums {
	all, _ := NewSums(len(s.signal.weights))
	for k, sums := range s.sums {
		if sums != nil {
			all.mergeScaled(sums, shape.variance(s.mean(k)))
		}
	}
	return all
}
