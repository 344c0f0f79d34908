package regression

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/parallel"
)

// branch is the rows at one choice of the scales other than σ.
type branch struct {
	solver   *Solver
	logPrior float64
	scales
}

// scales is one such choice. The zero value is independent, even noise.
type scales struct {
	vague float64      // its posterior probability under a vague prior on the weights
	node  *drift.Node  // of a series
	noise *unevenNoise // of uneven noise
}

// gridTolerance is the error allowed in a probability where a grid of scales errs far more.
const gridTolerance = 1e-5

// of returns a solver for other sums of the same rows, under the same priors.
func (s *Solver) of(data *factor) *Solver {
	return &Solver{basis: s.basis, reference: s.reference, data: data, noRows: s.noRows}
}

// mix solves a model on every branch, and weighs them by their evidence.
func (s *Solver) mix(m Model) (*Posterior, error) {
	if m.Repeat > 1 && s.series != nil {
		return nil, errors.New("the readings of a series cannot be repeated")
	}
	parts, logWeights := make([]part, len(s.branches)), make([]float64, len(s.branches))
	err := parallel.Each(context.Background(), len(parts), 4, func(i int) error {
		b := s.branches[i]
		f, err := b.solver.fit(m, gridTolerance)
		if err == nil {
			parts[i], logWeights[i] = part{fit: f, scales: b.scales}, b.logPrior+f.logMass+f.likelihood.spectrum.logVolume
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	total := floats.LogSumExp(logWeights)
	for i := range parts {
		parts[i].weight = math.Exp(logWeights[i] - total)
	}
	if math.IsNaN(parts[0].fit.logEvidence()) || (s.series != nil && s.series.NoEvidence) {
		total = math.NaN()
	}
	return newPosterior(slices.DeleteFunc(parts, func(p part) bool { return p.weight < 1e-12 }), total, s.series), nil
}
