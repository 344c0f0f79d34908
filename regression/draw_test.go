package regression_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/regression"
)

// Under a flat prior the slope of these rows is normal about 1.34 with variance σ²/10, and 0.424/σ² is χ² on 3 degrees of freedom.
func TestSampleAndStandardiseMatchTheClosedForm(t *testing.T) {
	rows := [][]float64{{1, 1}, {1, 2}, {1, 3}, {1, 4}, {1, 5}}
	p, err := regression.Fit(rows, []float64{2.5, 3.8, 4.5, 6.2, 8}, regression.Model{Prior: regression.Flat()})
	if err != nil {
		t.Fatal(err)
	}
	sigmas := make([]float64, 50_001)
	scores := p.Sample(nil, sigmas, []regression.Distribution{p.Weight(1)}, rand.New(rand.NewPCG(1, 2)))
	want, chiSquared := make([]float64, len(sigmas)), make([]float64, len(sigmas))
	for i, sigma := range sigmas {
		want[i] = (scores[i] - 1.34) * math.Sqrt(10) / sigma
		chiSquared[i] = 0.424 / (sigma * sigma)
	}
	p.Weight(1).Standardise(scores, sigmas)
	for i, z := range scores {
		if !(math.Abs(z-want[i]) < 1e-9) {
			t.Fatalf("draw %d has the z-score %v, want %v", i, z, want[i])
		}
	}
	mean, variance := stat.MeanVariance(want, nil)
	if !(math.Abs(mean) < 0.015 && math.Abs(variance-1) < 0.025 && math.Abs(stat.Mean(chiSquared, nil)-3) < 0.04) {
		t.Errorf("z has mean %v and variance %v, and χ² has mean %v", mean, variance, stat.Mean(chiSquared, nil))
	}
}
