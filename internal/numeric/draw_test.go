package numeric

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

// The bins are much narrower than strips, so that steps left in the density would show.
func TestDrawsFollowTheirDensity(t *testing.T) {
	left, right := distuv.Normal{Mu: -1.3, Sigma: 0.5}, distuv.Normal{Mu: 1.1, Sigma: 0.6}
	for name, c := range map[string]struct {
		density *Density
		cdf     func(float64) float64
	}{
		"log of an exponential": {
			NewBell(func(x float64) float64 { return x - math.Exp(x) }, 0.1, 1, -60, 10, 0),
			func(x float64) float64 { return -math.Expm1(-math.Exp(x)) },
		},
		"steep, and cut off": {
			NewDensity(func(x float64) float64 { return -6.9 * x }, 0, 1, 0),
			func(x float64) float64 { return math.Expm1(-6.9*x) / math.Expm1(-6.9) },
		},
		"two modes": {
			NewDensity(func(x float64) float64 { return math.Log(left.Prob(x) + right.Prob(x)) }, -9, 9, 0),
			func(x float64) float64 { return (left.CDF(x) + right.CDF(x)) / 2 },
		},
	} {
		const bins, each = 1000, 1000
		var counts [bins]float64
		random := rand.New(rand.NewPCG(1, 2))
		for range bins * each {
			counts[int(bins*c.cdf(math.Log(c.density.DrawExp(random))))]++
		}
		var chiSquared float64
		for _, count := range counts {
			chiSquared += (count - each) * (count - each) / each
		}
		if p := (distuv.ChiSquared{K: bins - 1}).Survival(chiSquared); p < 1e-3 {
			t.Errorf("%s: χ² is %.0f in %d bins", name, chiSquared, bins)
		}
	}
}

func TestSmallExpm1CoversAStrip(t *testing.T) {
	for x := 0.0; x <= maxWidth/strips; x += 1. / 4096 {
		if got, want := smallExpm1(x), math.Expm1(x); math.Abs(got-want) > 3e-17 {
			t.Errorf("at %v: %v, want %v", x, got, want)
		}
	}
}
