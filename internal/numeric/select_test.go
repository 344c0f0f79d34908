package numeric_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/credible/credible/internal/numeric"
)

func TestSelectAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	shapes := map[string]func(i int) float64{
		"random":   func(int) float64 { return random.NormFloat64() },
		"rising":   func(i int) float64 { return float64(i) },
		"falling":  func(i int) float64 { return -float64(i) },
		"tied":     func(int) float64 { return float64(random.IntN(3)) },
		"equal":    func(int) float64 { return 7 },
		"infinite": func(int) float64 { return math.Inf(random.IntN(2) - 1) },
	}
	for name, shape := range shapes {
		for n := 1; n < 300; n++ {
			values := make([]float64, n)
			for i := range values {
				values[i] = shape(i)
			}
			sorted, k := slices.Sorted(slices.Values(values)), random.IntN(n)
			got := numeric.Select(values, k)
			if got != sorted[k] || slices.Max(values[:k+1]) != got || slices.Min(values[k:]) != got {
				t.Fatalf("%s: position %d of %d is %v, want %v, in %v", name, k, n, got, sorted[k], values)
			}
			slices.Sort(values)
			if !slices.Equal(values, sorted) {
				t.Fatalf("%s: lost values among %d", name, n)
			}
		}
	}
}
