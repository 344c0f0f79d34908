package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/regression"
)

// calibration writes readings at six levels from 5 to 5,120, with the given noise.
func calibration(random *rand.Rand, rows int, sd func(x float64) float64) string {
	var b strings.Builder
	b.WriteString("x,y\n")
	for i := range rows {
		x := 5 * math.Pow(4, float64(i%6))
		fmt.Fprintf(&b, "%v,%.6f\n", x, 1.5*x+sd(x)*random.NormFloat64())
	}
	return b.String()
}

// TestBandsCoverWhateverTheNoise logs the figures that docs/accuracy.md reports.
func TestBandsCoverWhateverTheNoise(t *testing.T) {
	const trials = 400
	for _, power := range []float64{0, 0.5, 1} {
		sd := func(x float64) float64 { return 0.05 * math.Pow(x, power) }
		random, covered, uneven := rand.New(rand.NewPCG(1, 2)), make([]float64, 3), 0.0
		for range trials {
			r := fixture.Fit(t, calibration(random, 18, sd), "", regression.Prior{}, regression.Learn())
			if r.Posterior.NoiseGrowth() != nil {
				uneven += 1. / trials
			}
			for i, x := range []float64{5, 160, 5120} {
				p, truth := fixture.Must(r.PredictAt(dataset.Point{0, x})), distuv.Normal{Mu: 1.5 * x, Sigma: sd(x)}
				covered[i] += (truth.CDF(p.Observation.Upper) - truth.CDF(p.Observation.Lower)) / trials
			}
		}
		t.Logf("sd as x^%v: %.3f covered at the bottom, middle and top; %.3f uneven", power, covered, uneven)
		if slices.Min(covered) < 0.92 || slices.Max(covered) > 0.98 || (power == 0 && uneven > 0.015) {
			t.Errorf("sd as x^%v: out of bounds", power)
		}
	}
}

func TestUnevenNoiseOfABigFileRestsOnEveryRow(t *testing.T) {
	table := calibration(rand.New(rand.NewPCG(3, 4)), 60_000, func(x float64) float64 { return math.Hypot(0.2, 0.01*(x-5)) })
	lines := strings.SplitAfter(table, "\n")
	slices.Sort(lines[1:])
	var sds [2]float64
	for i, csv := range []string{table, strings.Join(lines, "")} {
		r := fixture.Fit(t, csv, "", regression.Prior{}, regression.Learn())
		sds[i] = fixture.Must(r.PredictAt(dataset.Point{0, 80})).Observation.SD
	}
	if want := math.Hypot(0.2, 0.75); math.Abs(sds[0]/want-1) > 0.1 || math.Abs(sds[1]/sds[0]-1) > 1e-9 {
		t.Errorf("the sds are %v, want both near %v", sds, want)
	}
}

func TestOneWildRowIsNotUnevenNoise(t *testing.T) {
	table := calibration(rand.New(rand.NewPCG(5, 6)), 24, func(float64) float64 { return 1 }) + "5120,7800\n"
	if r := fixture.Fit(t, table, "", regression.Prior{}, regression.Learn()); r.Posterior.NoiseGrowth() != nil {
		t.Error(r.DescribeNoise())
	}
}

// With even noise, a small noisy group beside a large quiet one gives an interval that covers about 60%.
func TestEitherGroupMayBeTheNoisier(t *testing.T) {
	const trials = 300
	for _, difference := range []float64{-3, 0, 3} {
		random, covered := rand.New(rand.NewPCG(5, 6)), 0.0
		for range trials {
			csv := "arm,y\n"
			for i := range 48 {
				if i%6 == 0 {
					csv += fmt.Sprintf("treated,%.3f\n", 10+difference+6*random.NormFloat64())
				} else {
					csv += fmt.Sprintf("control,%.3f\n", 10+random.NormFloat64())
				}
			}
			lower, upper := fixture.Fit(t, csv, "y ~ arm", regression.Prior{}, regression.Learn()).Posterior.Weight(1).Interval(0.95)
			if lower < difference && difference < upper {
				covered += 1. / trials
			}
		}
		t.Logf("a difference of %v is covered %.3f of the time", difference, covered)
		if covered < 0.92 || covered > 0.98 {
			t.Fail()
		}
	}
}
