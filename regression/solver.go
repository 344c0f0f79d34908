package regression

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/numeric"
)

// Model is everything but the data. The zero value suits most data: the auto
// prior, with the noise learned.
type Model struct {
	Prior Prior
	Noise Noise
	// Repeat counts each row this many times, as if it had been measured again
	// with the same result. Zero means once.
	Repeat int
	// PriorOnly ignores the rows, except as they scale the default priors.
	PriorOnly bool
}

// Fit returns the posterior for rows of the design matrix and their responses.
// For an intercept, start each row with 1.
func Fit(rows [][]float64, y []float64, m Model) (*Posterior, error) {
	if len(rows) != len(y) {
		return nil, fmt.Errorf("got %d rows but %d responses", len(rows), len(y))
	}
	if len(rows) == 0 {
		return nil, errors.New("without rows the number of weights is unknown; use NewSums and NewSolver")
	}
	sums, err := NewSums(len(rows[0]))
	if err != nil {
		return nil, err
	}
	const batchRows = 4 * minRoundedRows
	columns := make([][]float64, sums.weights)
	for from := 0; from < len(rows); from += batchRows {
		to := min(from+batchRows, len(rows))
		for j := range columns {
			columns[j] = slices.Grow(columns[j][:0], to-from)[:to-from]
		}
		for i, row := range rows[from:to] {
			if err := cmp.Or(checkRow(row, sums.weights), checkResponse(y[from+i])); err != nil {
				return nil, fmt.Errorf("row %d: %w", from+i, err)
			}
			for j, x := range row {
				columns[j][i] = x
			}
		}
		if err := sums.Add(Batch{Columns: columns, Y: y[from:to]}); err != nil {
			return nil, err
		}
	}
	solver, err := NewSolver(sums, nil)
	if err != nil {
		return nil, err
	}
	return solver.Posterior(m)
}

func checkRow(row []float64, weights int) error {
	if len(row) != weights {
		return fmt.Errorf("got %d values for %d weights", len(row), weights)
	}
	for _, x := range row {
		if !numeric.Finite(x) {
			return fmt.Errorf("every value must be finite, not %v", x)
		}
	}
	return nil
}

func checkResponse(y float64) error { return checkRow([]float64{y}, 1) }

// Solver answers any number of models for one set of rows.
type Solver struct {
	basis     Basis
	reference *factor // the rows that scale the default priors
	data      *factor // the rows conditioned on
	noRows    *emptyFactor

	series   *drift.Model // nil unless the rows are one
	branches []branch     // nil for independent, even noise

	mutex  sync.Mutex
	recent []decomposition
}

// decomposition remembers a spectrum, since most changes of model can reuse one.
type decomposition struct {
	prior    Prior
	unit     float64
	data     *factor
	spectrum *spectrum
}

// NewSolver factors the sums, in O(p³). Later changes to them do not affect it.
func NewSolver(s *Sums, basis Basis) (*Solver, error) {
	if s == nil || s.weights == 0 {
		return nil, errNoSums
	}
	if err := cmp.Or(basis.check(s.weights), s.checkRange()); err != nil {
		return nil, err
	}
	data := newFactor(s, basis)
	return &Solver{basis: slices.Clone(basis), reference: data, data: data, noRows: new(emptyFactor)}, nil
}

// Subset returns a solver for other rows, usually some of the same ones, under
// default priors that keep the scale that the original rows gave them.
func (s *Solver) Subset(rows *Sums) (*Solver, error) {
	if rows == nil || rows.weights == 0 {
		return nil, errNoSums
	}
	if rows.weights != s.Weights() {
		return nil, fmt.Errorf("got sums for %d weights, not %d", rows.weights, s.Weights())
	}
	subset, err := NewSolver(rows, s.basis)
	if err == nil {
		subset.reference = s.reference
	}
	return subset, err
}

// Weights returns the number of weights.
func (s *Solver) Weights() int { return len(s.rows().columns) }

// rows returns the data's factor, which is empty unless NewSolver made the solver.
func (s *Solver) rows() *factor {
	if s == nil || s.data == nil {
		return new(factor)
	}
	return s.data
}

// Rank returns the number of columns that do not depend on earlier ones.
func (s *Solver) Rank() int { return s.rows().rank() }

// Dependent reports whether the rows cannot tell a column, to rounding, from a
// combination of earlier ones.
func (s *Solver) Dependent(column int) bool { return s.rows().dependent(column) }

// ExactFit reports whether least squares leaves no residual beyond rounding.
func (s *Solver) ExactFit() bool { return s.rows().exact }

// ResidualSumOfSquares returns what least squares leaves, with each residual
// divided by its row's error.
func (s *Solver) ResidualSumOfSquares() float64 { return s.rows().residual.Hi }

// TypicalError returns mean(1/error²)^(−½), which is 1 for rows without errors.
func (s *Solver) TypicalError() float64 {
	if s.Weights() == 0 {
		return 1
	}
	return s.reference.typicalError()
}

// Posterior returns the posterior under m. The first call for a kind of prior
// costs O(p³); later ones that change only scales cost O(p²).
func (s *Solver) Posterior(m Model) (*Posterior, error) {
	if s != nil && s.branches != nil && !m.PriorOnly {
		return s.mix(m)
	}
	f, err := s.fit(m, exactTolerance)
	if err != nil {
		return nil, err
	}
	return newPosterior([]part{{weight: 1, fit: f}}, f.logEvidence(), nil), nil
}

func (s *Solver) fit(m Model, tolerance float64) (*fit, error) {
	l, err := s.likelihood(m)
	if err != nil {
		return nil, err
	}
	return newFit(s, l, m.Noise, tolerance)
}

func (s *Solver) likelihood(m Model) (*likelihood, error) {
	if s.Weights() == 0 {
		return nil, errors.New("a solver must be made by NewSolver")
	}
	if err := cmp.Or(m.Prior.check(s.Weights()), m.Noise.check()); err != nil {
		return nil, err
	}
	if m.Repeat < 0 {
		return nil, fmt.Errorf("rows cannot be repeated %d times", m.Repeat)
	}
	l := &likelihood{data: s.data, repeat: float64(max(m.Repeat, 1)), flat: m.Prior.kind == FlatPrior}
	if m.PriorOnly {
		l.data = s.noRows.get(s.Weights(), s.basis)
	}
	unit := s.priorUnit(m)
	l.priorVariance = unit * unit
	var err error
	l.spectrum, err = s.decompose(m.Prior, unit, l.data)
	return l, err
}

// priorUnit is the prior standard deviation along a proper direction.
func (s *Solver) priorUnit(m Model) float64 {
	switch {
	case m.Prior.kind == FlatPrior:
		return 1
	case m.Prior.kind == ScalePrior:
		return m.Prior.Scale()
	case m.Noise.kind == KnownNoise:
		return m.Prior.Scale() * max(s.reference.spread, m.Noise.a*s.TypicalError())
	default:
		return m.Prior.Scale() * s.reference.spread
	}
}

func (s *Solver) decompose(prior Prior, unit float64, data *factor) (*spectrum, error) {
	const remembered = 4
	matches := func(d decomposition) bool {
		return d.data == data && d.prior.kind == prior.kind && maps.Equal(d.prior.own, prior.own) &&
			(len(prior.own) == 0 || d.unit == unit)
	}
	s.mutex.Lock()
	recent := s.recent
	s.mutex.Unlock()
	if i := slices.IndexFunc(recent, matches); i >= 0 {
		return recent[i].spectrum, nil
	}
	expanded, err := prior.expand(s.reference, s.basis, unit)
	if err != nil {
		return nil, err
	}
	spectrum, err := newSpectrum(expanded, data, s.basis)
	if err != nil {
		return nil, err
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.recent = append([]decomposition{{prior, unit, data, spectrum}}, s.recent[:min(len(s.recent), remembered-1)]...)
	return spectrum, nil
}
