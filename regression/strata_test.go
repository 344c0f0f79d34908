package regression

import (
	"math"
	"math/rand/v2"
	"testing"
)

func TestStrataAreGeometric(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	signals := []float64{0, 1, 1 - 1e-9, 50, math.Inf(1)}
	for range 20_000 {
		signals = append(signals, math.Pow(10, -7*random.Float64()))
	}
	for _, signal := range signals {
		if got, want := stratumOf(signal), int(127*min(math.Log1p(1e5*signal)/math.Log1p(1e5), 1)); got != want {
			t.Fatalf("a signal of %v is in stratum %d, want %d", signal, got, want)
		}
	}
}
