package analysis

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/regression"
)

// Parameters returns the names of the weights and then, if it is learned, of σ.
func (r *Result) Parameters() []string {
	if r.Posterior.Noise().Known() {
		return r.Data.Weights
	}
	sigma := "sigma"
	for slices.Contains(r.Data.Weights, sigma) {
		sigma += "_noise"
	}
	return append(slices.Clip(r.Data.Weights), sigma)
}

// Draws is a block of joint draws, each with the values of the quantities asked for.
type Draws struct {
	First  int // the number of the first, counted from 1
	Noise  []float64
	Values [][]float64
}

// A Sampler makes one joint draw of Size quantities, and of σ.
type Sampler struct {
	Size int
	draw func(values []float64, random *rand.Rand) (noise float64)
}

// QuantitySampler draws some quantities of a posterior.
func QuantitySampler(p *regression.Posterior, quantities ...regression.Distribution) Sampler {
	return Sampler{len(quantities), func(values []float64, random *rand.Rand) float64 {
		draw := p.Draw(random)
		for k, q := range quantities {
			values[k] = q.Value(draw, random)
		}
		return draw.Noise
	}}
}

// InUnits returns a sampler of levels on the scale of a fit as one of readings.
func (s Sampler) InUnits(r *Result) Sampler {
	transform := r.Transform()
	if transform.None() {
		return s
	}
	return Sampler{s.Size, func(values []float64, random *rand.Rand) float64 {
		noise := s.draw(values, random)
		for i, fitted := range values {
			values[i] = transform.Undo(fitted)
		}
		return noise
	}}
}

// PathSampler draws the curve at each row, and then a new reading at each, on the scale of the fit.
func (r *Result) PathSampler(rows []dataset.Row) (Sampler, error) {
	paths, err := r.Paths(rows)
	return Sampler{2 * len(rows), func(values []float64, random *rand.Rand) float64 {
		path := paths.Draw(random)
		copy(values[copy(values, path.Latent):], path.Observation)
		return path.Noise
	}}, err
}

// Sample makes count exact draws, in blocks. It encodes blocks on all cores and
// emits them in order, holding only a few at a time. The draws depend on the seed alone.
func Sample[T any](ctx context.Context, s Sampler, count int, seed uint64, encode func(Draws) T, emit func(T) error) error {
	blockDraws := max(1, 8192/s.Size)
	return parallel.InOrder(ctx, (count-1)/blockDraws+1, func(block int) (T, error) {
		first := block * blockDraws
		return encode(s.block(first, min(blockDraws, count-first), stream(seed, block))), nil
	}, emit)
}

// stream returns independent random numbers for each seed and block.
func stream(seed uint64, block int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(block))
	return rand.New(rand.NewChaCha8(key))
}

func (s Sampler) block(first, count int, random *rand.Rand) Draws {
	block := Draws{first + 1, make([]float64, count), make([][]float64, count)}
	values := make([]float64, count*s.Size)
	for i := range count {
		block.Values[i] = values[i*s.Size:][:s.Size]
		block.Noise[i] = s.draw(block.Values[i], random)
	}
	return block
}
