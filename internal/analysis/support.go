package analysis

import (
	"math"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/regression"
)

// support is how far the rows reach in all their inputs together. A point can
// be within the range of each input and still be like no row: a long flipper on
// a small species.
type support struct {
	posterior *regression.Posterior // whose latent sd measures leverage; nil with one input and no cycle
	limit     float64
	phases    []unseenPhases
}

func newSupport(d *dataset.Data) *support {
	s := new(support)
	for _, cycle := range d.Design.Cycles() {
		s.phases = append(s.phases, newUnseenPhases(cycle.Turns, cycle.Harmonics, d.Rows))
	}
	if len(d.Inputs) < 2 && len(s.phases) == 0 {
		return s
	}
	s.posterior, _ = d.Solver.Posterior(regression.Model{Prior: residual.Vague, Noise: regression.Known(1)}) // nil only drops the test
	for i := 0; i < len(d.Rows) && s.posterior != nil; i++ {
		s.limit = max(s.limit, 2*s.leverage(d.Rows[i].Design))
	}
	return s
}

func (s *support) leverage(design []float64) float64 {
	curve, err := s.posterior.Latent(design)
	if err != nil {
		return math.Inf(1)
	}
	return curve.SD() * curve.SD()
}

// extrapolated reports whether a point is outside the range of an input, at a phase
// that was never observed, or has over twice the leverage of any row.
func (r *Result) extrapolated(p dataset.Point, design []float64) bool {
	if r.Data.OutOfRange(p) || r.UnseenPhase(p) {
		return true
	}
	support := r.Prepared.support()
	return support.posterior != nil && support.leverage(design) > support.limit
}
