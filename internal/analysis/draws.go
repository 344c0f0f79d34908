package analysis

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"
	"sync"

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

// A Sampler makes joint draws of Size quantities, and of σ.
type Sampler struct {
	Size int
	draw func(values, noise []float64, random *rand.Rand) []float64 // as [regression.Posterior.Sample], given no values yet
}

// QuantitySampler draws some quantities of a posterior.
func QuantitySampler(p *regression.Posterior, quantities ...regression.Distribution) Sampler {
	return Sampler{len(quantities), func(values, noise []float64, random *rand.Rand) []float64 {
		return p.Sample(values, noise, quantities, random)
	}}
}

// InUnits returns a sampler of levels on the scale of a fit as one of readings.
func (s Sampler) InUnits(r *Result) Sampler {
	transform := r.Transform()
	if transform.None() {
		return s
	}
	return Sampler{s.Size, func(values, noise []float64, random *rand.Rand) []float64 {
		values = s.draw(values, noise, random)
		for i, fitted := range values {
			values[i] = transform.Undo(fitted)
		}
		return values
	}}
}

// PathSampler draws the curve at each row, and then a new reading at each, on the scale of the fit.
func (r *Result) PathSampler(rows []dataset.Row) (Sampler, error) {
	paths, err := r.Paths(rows)
	return Sampler{2 * len(rows), func(values, noise []float64, random *rand.Rand) []float64 {
		for i := range noise {
			path := paths.Draw(random)
			values = append(append(values, path.Latent...), path.Observation...)
			noise[i] = path.Noise
		}
		return values
	}}, err
}

// Sample makes count exact draws, in blocks. It encodes blocks on all cores and
// emits them in order, holding only a few at a time. The draws depend on the seed alone.
// A block's memory is used again once encode returns.
func Sample[T any](ctx context.Context, s Sampler, count int, seed uint64, encode func(Draws) T, emit func(T) error) error {
	blockDraws := max(1, 8192/s.Size)
	blocks := sync.Pool{New: func() any { return s.newBlock(min(blockDraws, count)) }}
	return parallel.InOrder(ctx, (count-1)/blockDraws+1, func(block int) (T, error) {
		first := block * blockDraws
		room, size := blocks.Get().(*Draws), min(blockDraws, count-first)
		defer blocks.Put(room)
		s.draw(room.Values[0][:0], room.Noise[:size], stream(seed, block))
		return encode(Draws{first + 1, room.Noise[:size], room.Values[:size]}), nil
	}, emit)
}

// stream returns independent random numbers for each seed and block. ChaCha8 only picks where the quicker PCG starts.
func stream(seed uint64, block int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(block))
	scrambled := rand.NewChaCha8(key)
	return rand.New(rand.NewPCG(scrambled.Uint64(), scrambled.Uint64()))
}

// newBlock makes room for draws. Their values are end to end, so appending to the first's fills them all.
func (s Sampler) newBlock(count int) *Draws {
	block := &Draws{Noise: make([]float64, count), Values: make([][]float64, count)}
	values := make([]float64, count*s.Size)
	for i := range count {
		block.Values[i] = values[i*s.Size:][:s.Size]
	}
	return block
}
