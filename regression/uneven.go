package regression

import (
	"context"
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/parallel"
)

// noiseShape multiplies the variance of the noise by 1 + (steepness·signal)^power. The zero value is even noise.
type noiseShape struct{ steepness, power float64 }

const maxSteepness = 1e4

func (n noiseShape) variance(signal float64) float64 {
	if n.power == 2 {
		return 1 + n.steepness*n.steepness*signal*signal
	}
	return 1 + n.steepness*signal
}

// noiseShapes returns even noise, and then the ladders of an sd that grows as the signal's root and as the signal.
var noiseShapes = sync.OnceValue(func() []noiseShape {
	const rungs = 16
	shapes := []noiseShape{{}}
	for _, power := range []float64{1, 2} {
		for rung := range rungs + 1 {
			shapes = append(shapes, noiseShape{math.Pow(maxSteepness, float64(rung)/rungs), power})
		}
	}
	return shapes
})

// maxShapes is the most shapes that are kept to stand for all.
const maxShapes = 10

// WithUnevenNoise returns a solver for the same rows, whose strata are given,
// with noise that may grow with the signal u:
//
//	variance = σ²(1 + (θu)^(2γ))
//
// where γ is ½ or 1 and θ runs from 1 to 10⁴. Even noise has half the prior. The
// shapes are mixed by their evidence, and σ is the noise where u is 0. The second
// result is the Bayes factor for uneven noise against even.
func (s *Solver) WithUnevenNoise(strata *Strata) (*Solver, float64, error) {
	if strata == nil || strata.signal.span == 0 || len(strata.signal.weights) != s.Weights() {
		return nil, 0, errNoSignal
	}
	shapes := noiseShapes()
	factors, logWeights := make([]*factor, len(shapes)), make([]float64, len(shapes))
	logPrior := func(i int) float64 { return -math.Ln2 - math.Log(float64(min(i, 1)*(len(shapes)-2)+1)) }
	_ = parallel.Each(context.Background(), len(shapes), 1+64/s.Weights(), func(i int) error {
		factors[i] = newFactor(strata.weighted(shapes[i]), s.basis)
		logWeights[i] = logPrior(i) + factors[i].vagueEvidence(s.data.pivots)
		return nil
	})
	total := floats.LogSumExp(logWeights)
	if !numeric.Finite(total) || factors[0].exact {
		return nil, 0, errors.New("the rows leave no residuals to learn the shape of the noise from")
	}
	weights := make([]float64, len(shapes))
	for i := range weights {
		weights[i] = math.Exp(logWeights[i] - total)
	}
	uneven := &Solver{basis: s.basis, reference: s.reference, data: s.data, noRows: s.noRows}
	for i, weight := range drift.Thin(weights, maxShapes) {
		if weight > 1e-6 {
			uneven.branches = append(uneven.branches, branch{
				solver:   s.of(factors[i]),
				logPrior: logPrior(i) + math.Log(weight/weights[i]),
				scales:   scales{vague: weight, noise: &unevenNoise{shapes[i], strata}},
			})
		}
	}
	return uneven, math.Exp(floats.LogSumExp(logWeights[1:]) - logWeights[0]), nil
}

// vagueEvidence is the log evidence under flat priors on the weights and on log σ,
// up to a constant. It is −Inf unless the given columns are the independent ones.
func (f *factor) vagueEvidence(pivots []int) float64 {
	if !slices.Equal(f.pivots, pivots) || !(f.residual.Hi > 0) {
		return math.Inf(-1)
	}
	evidence := -f.logErrors - float64(f.rows-f.rank())/2*math.Log(f.residual.Hi)
	for k, j := range f.pivots {
		evidence -= math.Log(f.columns[j][k].Hi)
	}
	return evidence
}

// unevenNoise is one shape of noise over some rows.
type unevenNoise struct {
	noiseShape
	strata *Strata
}

// at returns the factor on the variance of a new reading at a row.
func (n *unevenNoise) at(row []float64) float64 {
	if n == nil {
		return 1
	}
	return n.variance(n.strata.signal.At(row))
}

// fitted returns the factor that a row was fitted with, which is that of its stratum.
func (n *unevenNoise) fitted(row []float64) float64 {
	if n == nil {
		return 1
	}
	k := stratumOf(n.strata.signal.At(row))
	if n.strata.sums[k] == nil {
		return n.at(row)
	}
	return n.variance(n.strata.mean(k))
}

// NoiseGrowth says how the noise grows with the signal.
type NoiseGrowth struct {
	// Bottom and Top are [Posterior.NoiseAt] where the signal is 0 and 1.
	Bottom, Top float64
	// Proportional is the probability that the sd grows as the signal does, and Root that it grows as its root.
	Proportional, Root float64
	Signal             Signal
}

// NoiseGrowth returns nil unless the posterior is from [Solver.WithUnevenNoise].
func (p *Posterior) NoiseGrowth() *NoiseGrowth {
	if p.Weights() == 0 || p.parts[0].noise == nil {
		return nil
	}
	signal := p.parts[0].noise.strata.signal
	g := &NoiseGrowth{Bottom: p.noiseAt(0), Top: p.noiseAt(1), Signal: signal}
	for _, part := range p.parts {
		switch part.noise.power {
		case 1:
			g.Root += part.weight
		case 2:
			g.Proportional += part.weight
		}
	}
	return g
}

// NoiseAt returns a typical sd of the noise at a row of the design: the mean of its
// logarithm. It is NaN unless the posterior is from [Solver.WithUnevenNoise].
func (p *Posterior) NoiseAt(row []float64) float64 {
	if p.Weights() == 0 || p.parts[0].noise == nil {
		return math.NaN()
	}
	return p.noiseAt(p.parts[0].noise.strata.signal.At(row))
}

func (p *Posterior) noiseAt(signal float64) float64 {
	return math.Exp(average(p.parts, func(part *part) float64 { return math.Log(part.fit.anchorNoise*part.noise.variance(signal)) / 2 }))
}
