package analysis

import (
	"context"
	"encoding/binary"
	"math/rand/v2"
	"slices"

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

// Sample makes count exact draws of some quantities, in blocks. It encodes blocks
// on all cores and emits them in order, holding only a few at a time. The draws
// depend on the seed alone.
func Sample[T any](
	ctx context.Context, p *regression.Posterior, quantities []regression.Distribution, count int, seed uint64,
	encode func(Draws) T, emit func(T) error,
) error {
	blockDraws := max(1, 8192/len(quantities))
	return parallel.InOrder(ctx, (count-1)/blockDraws+1, func(block int) (T, error) {
		first := block * blockDraws
		return encode(drawBlock(p, quantities, first, min(blockDraws, count-first), stream(seed, block))), nil
	}, emit)
}

// stream returns independent random numbers for each seed and block.
func stream(seed uint64, block int) *rand.Rand {
	var key [32]byte
	binary.LittleEndian.PutUint64(key[:], seed)
	binary.LittleEndian.PutUint64(key[8:], uint64(block))
	return rand.New(rand.NewChaCha8(key))
}

func drawBlock(p *regression.Posterior, quantities []regression.Distribution, first, count int, random *rand.Rand) Draws {
	block := Draws{first + 1, make([]float64, count), make([][]float64, count)}
	values := make([]float64, count*len(quantities))
	for i := range count {
		draw := p.Draw(random)
		block.Noise[i], block.Values[i] = draw.Noise, values[i*len(quantities):][:len(quantities)]
		for k, q := range quantities {
			block.Values[i][k] = q.Value(draw, random)
		}
	}
	return block
}
