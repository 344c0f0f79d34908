package audit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// The answers are those of rhat, ess_bulk and ess_tail in R's posterior 1.6.1, on the same series.
func TestConvergenceMatchesR(t *testing.T) {
	for _, c := range []struct {
		length, chains                     int
		stickiness, widening, shift, grain float64 // each chain is wider and higher than the last; a small grain makes ties
		rHat, bulk, tail                   float64
	}{
		{1000, 4, 0, 0, 0, 1e9, 1.00039445, 4009.49823, 3929.76444},
		{1000, 4, 0.9, 0, 0, 1e9, 1.02013248, 206.514561, 418.506787},
		{501, 3, 0.3, 0.6, 0, 1e9, 1.11710599, 922.017246, 110.215554},
		{400, 4, 0.5, 0, 0.2, 1e9, 1.25082437, 12.3268384, 47.7721722},
		{1000, 2, -0.6, 0, 0, 1e9, 1.00019625, 6602.05999, 1509.9027},
		{777, 1, 0.7, 0, 0, 10, 1.01483657, 140.696407, 362.562071},
		{3000, 2, 0.995, 0, 0, 1e9, 1.05650746, 20.9169936, 33.2267527},
	} {
		var series []float64
		state := int64(1)
		for chain := range c.chains {
			u := 0.0
			for range c.length {
				state = state * 16807 % math.MaxInt32
				u = c.stickiness*u + float64(state)/math.MaxInt32 - 0.5
				series = append(series, math.Floor(c.grain*(u*(1+c.widening*float64(chain))+c.shift*float64(chain))))
			}
		}
		a := newAuditor(slices.Repeat(lengths{c.length}, c.chains), len(series))
		sorted := a.sort(series)
		got := a.converge(series, sorted.interpolate(0.5), sorted.interpolate(tail), sorted.interpolate(1-tail))
		rHat := max(got.centres.rHat, got.spreads.rHat)
		for _, pair := range [][2]float64{{rHat, c.rHat}, {got.bulkSize, c.bulk}, {got.tailSize, c.tail}} {
			if !(math.Abs(pair[0]/pair[1]-1) < 1e-7) {
				t.Errorf("%+v: got %v, want %v", c, pair[0], pair[1])
			}
		}
	}
}

func TestLagProductsMatchTheirDefinition(t *testing.T) {
	random, chains := rand.New(rand.NewPCG(1, 2)), [][]float64{make([]float64, 70), make([]float64, 32), make([]float64, 5)}
	want := make([]float64, 16)
	for _, x := range chains {
		for i := range x {
			x[i] = random.NormFloat64()
			for lag := range min(i+1, len(want)) {
				want[lag] += x[i] * x[i-lag]
			}
		}
	}
	if got := lagProducts(chains, len(want)); !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-11 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
