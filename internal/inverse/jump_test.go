package inverse_test

import (
	"math"
	"slices"
	"testing"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

func TestAJumpNeitherHidesNorMakesACrossing(t *testing.T) {
	step := func(size float64) func(float64) float64 {
		return func(x float64) float64 {
			if x > 3.1 {
				return x + size
			}
			return x
		}
	}
	for _, c := range []struct {
		terms string
		curve func(float64) float64
		y     float64
		want  []float64
	}{
		{"x + I(x > 3.1)", step(5), 6, nil},
		{"x + I(x / 3.1 - 1 > 0)", step(5), 6, nil},
		{"x + I(!(x <= 3.1 | x > 1e6))", step(5), 8.1001, []float64{3.1001}},
		{"x + I(x > 3.1)", step(-0.001), 3.0995, []float64{3.0995, 3.1005}},
		{"x + I(x > 3.1 & x < 20)", step(5), 22, []float64{17, 22}},
		{"x + I((x > 3) * (x - 3))", func(x float64) float64 { return 3 - math.Abs(x-3) }, 2.999, []float64{2.999, 3.001}},
	} {
		noiseless := func(x float64) float64 { return c.curve(x) - math.Sin(16*x*x)/10 } // undoes the scatter of table
		r := fitWith(t, table(evenly(30, 0.25), noiseless), "y ~ "+c.terms, func(s *recipe.Settings) {
			s.Prior, s.Series.Plain = regression.Flat(), true
		})
		got := solve(r, c.y, 1)
		if !slices.EqualFunc(got.Crossings, c.want, func(a, b float64) bool { return math.Abs(a-b) < 1e-6 }) || len(got.Unsearched) > 0 {
			t.Errorf("%s reaches %v at %v, want %v; unsearched: %v", c.terms, c.y, got.Crossings, c.want, got.Unsearched)
		}
	}
}
