package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/regression"
)

func TestPhasesNeverObservedAreExtrapolated(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	hours := func(keep func(hour int) bool, jitter float64) string {
		csv := "x,y\n"
		for i := range 24 * 30 {
			if keep(i % 24) {
				csv += fmt.Sprintf("%v,%v\n", float64(i)+jitter*random.Float64(), math.Sin(float64(i*i)))
			}
		}
		return csv
	}
	office, always := hours(func(h int) bool { return h >= 9 && h <= 17 }, 0), func(int) bool { return true }
	rarely := func(int) bool { return random.IntN(12) == 0 }
	for name, c := range map[string]struct {
		csv, formula string
		seen, unseen []float64 // hours
	}{
		"office hours":    {office, "y ~ season(x, 24, 3)", []float64{9, 12.5, 17}, []float64{2, 8, 18}},
		"written by hand": {office, "y ~ sin(2*pi*x/24)", []float64{9, 12.5, 17}, []float64{2, 8, 18}},
		"no cycle":        {office, "y ~ spline(x, 5)", []float64{2, 12.5}, nil},
		"one hour lost":   {hours(func(h int) bool { return h != 3 }, 0), "y ~ x + season(x, 24)", []float64{2, 4, 12.5}, []float64{3}},
		"a late clock":    {hours(always, 0.01), "y ~ season(x, 24, 4)", []float64{0, 3.5, 23.5}, nil},
		"at random":       {hours(rarely, 1), "y ~ season(x, 24, 2)", []float64{0, 3, 7, 11, 15, 19}, nil},
	} {
		r := fixture.Fit(t, c.csv, c.formula, regression.Prior{}, regression.Learn())
		for want, at := range map[bool][]float64{false: c.seen, true: c.unseen} {
			for _, hour := range at {
				if got := fixture.Must(r.PredictAt(dataset.Point{0, 240 + hour})).Extrapolated; got != want {
					t.Errorf("%s, hour %v: extrapolated is %v", name, hour, got)
				}
			}
		}
	}
}
