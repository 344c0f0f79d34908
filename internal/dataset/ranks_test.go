package dataset

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRankSearchIsExactWhateverItsSampleAndRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draws := []func() float64{
		random.NormFloat64,
		func() float64 { return float64(random.IntN(5) - 2) },
		func() float64 { return math.Exp(50 * random.NormFloat64()) },
	}
	for trial := range 150 {
		values := make([]float64, 1+random.IntN(5000))
		for i := range values {
			values[i] = draws[trial%3]()
		}
		ranks := []int{0, len(values) - 1}
		for range random.IntN(12) {
			ranks = append(ranks, random.IntN(len(values)))
		}
		s := newRankSearch(ranks, len(values), slices.Sorted(slices.Values(values[:1+random.IntN(min(50, len(values)))])))
		for passes := 0; len(s.windows) > 0; passes++ {
			if passes > 12 {
				t.Fatalf("trial %d does not end", trial)
			}
			for _, w := range s.windows {
				w.room = trial % 2 * 300
			}
			s.sift(values)()
			s.narrow()
		}
		slices.Sort(values)
		for _, rank := range ranks {
			if s.found[rank] != values[rank] {
				t.Fatalf("trial %d: rank %d is %v, want %v", trial, rank, s.found[rank], values[rank])
			}
		}
	}
}
