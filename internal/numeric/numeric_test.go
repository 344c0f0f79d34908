package numeric_test

import (
	"math"
	"testing"

	"github.com/credible/credible/internal/numeric"
)

func TestDensitiesOfAwkwardShapes(t *testing.T) {
	const eulerGamma = 0.5772156649015329
	bell := func(x, mean, sd float64) float64 { return -(x - mean) * (x - mean) / (2 * sd * sd) }
	rootTwoPi := math.Sqrt(2 * math.Pi)
	for name, c := range map[string]struct {
		logDensity   func(float64) float64
		mass, median float64
	}{
		"a spike":           {func(x float64) float64 { return bell(x, 1.234, 1e-5) }, 1e-5 * rootTwoPi, 1.234},
		"a spike at an end": {func(x float64) float64 { return -1e4 * (x + 40) }, 1e-4, -40 + math.Ln2/1e4},
		"two modes":         {func(x float64) float64 { return max(bell(x, -9, 0.01), bell(x, 7, 0.01)+math.Log(3)) }, 0.04 * rootTwoPi, 7 - 0.01*0.4307272992954575},
		"a long plateau":    {func(x float64) float64 { return -math.Exp(-2*(x+30)) - math.Exp(2*(x-10)) }, 40 - eulerGamma, -10},
	} {
		d := numeric.NewDensity(c.logDensity, -40, 20, 0)
		if mass, median := math.Exp(d.LogMass), d.Quantile(0.5); !(math.Abs(mass/c.mass-1) < 1e-9 && math.Abs(median-c.median) < 1e-9) {
			t.Errorf("%s: mass %v and median %v, want %v and %v", name, mass, median, c.mass, c.median)
		}
	}
}
