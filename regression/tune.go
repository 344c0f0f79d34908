package regression

import (
	"cmp"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/numeric"
)

// Tune returns the τ that maximises the evidence for m, whose prior must be a
// [Scale] prior. It returns 0 if the evidence only rises as τ falls.
func (s *Solver) Tune(m Model) (float64, error) {
	if m.Prior.kind != ScalePrior {
		return 0, errors.New("only a scale prior can be tuned")
	}
	l, err := s.likelihood(m)
	if err != nil {
		return 0, err
	}
	// Each direction favours a τ near its own estimate. So the maximum lies below the
	// largest estimate, and the evidence is level far below the smallest.
	least, most := math.Inf(1), 0.0
	for _, g := range l.spectrum.groups {
		if g.signal > 0 {
			size := math.Sqrt(g.signal / g.gain)
			least, most = min(least, size), max(most, size)
		}
	}
	if most == 0 {
		return 0, nil
	}
	if len(m.Prior.own) > 0 { // the estimates then mix in weights that τ does not scale
		least, most = least/1e4, most*1e4
	}
	evidence := func(logScale float64) float64 {
		m.Prior = m.Prior.WithScale(math.Exp(logScale))
		l, failure := s.likelihood(m)
		var logMass float64
		if failure == nil {
			_, logMass, failure = inferNoise(l, m.Noise, s.reference)
		}
		if errors.Is(failure, ErrScales) || (failure == nil && !numeric.Finite(logMass)) { // nowhere near the maximum
			return math.Inf(-1)
		}
		err = cmp.Or(err, failure)
		return logMass
	}
	const step = 0.5
	lo, hi := math.Log(max(least/1e4, 10*smallest)), math.Log(min(10*most, largest/10))
	scan := []float64{evidence(lo)}
	for x := lo + step; x < hi; x += step {
		scan = append(scan, evidence(x))
	}
	best := floats.MaxIdx(scan)
	if err != nil || scan[best] <= scan[0]+1e-7 {
		return 0, err
	}
	x := lo + step*float64(best)
	x = numeric.Maximise(evidence, x-step, x+step, 1e-8)
	return math.Exp(x), err
}
