package analysis_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

func TestTypedPowersPredictAsWellAsPoly(t *testing.T) {
	// A cubic in the row's place i, at inputs so far from zero that their raw cubes lose every digit.
	cubic := func(i float64) float64 { return 5 - i + i*i/4 - i*i*i/64 }
	for _, c := range [][2]float64{{1990, 1}, {1.7e9, 1}, {1.7e12, 1000}} {
		csv := "x,y\n"
		for i := range 20 {
			csv += fmt.Sprintf("%.0f,%v\n", c[0]+c[1]*float64(i), cubic(float64(i)))
		}
		for _, formula := range []string{"y ~ poly(x, 3)", "y ~ x + I(x^2) + I(x^3)", "y ~ I(x*x*x) + I(x^2) + x"} {
			r := fixture.Fit(t, csv, formula, regression.Flat(), regression.Known(1))
			if got := fixture.Must(r.PredictAt(dataset.Point{0, c[0] + 25*c[1]})).Mean; math.Abs(got/cubic(25)-1) > 1e-12 {
				t.Errorf("%s from %v: %v, want %v", formula, c[0], got, cubic(25))
			}
		}
	}
}

func TestCompareUsesTheSameRows(t *testing.T) {
	const csv = "x,z,y\n-1,1,-1\n0,0,1\n1,1,3\n7,NA,9\n"
	compare := func(chosen recipe.Recipe, formulas ...string) ([]analysis.Comparison, error) {
		return analysis.Compare(t.Context(), fixture.Table(t, csv), chosen, formulas, dataset.Reading{})
	}
	chosen := fixture.Must(recipe.New("example:lesson"))
	models := fixture.Must(compare(chosen, "y ~ 0 + z", "y ~ x"))
	// Without the last row, y ~ x is the lesson. For z alone, y ~ N(0, I + 4zzᵀ).
	lesson, other := -5.697731626841956, -1.5*math.Log(2*math.Pi)-math.Log(9)/2-(11-4./9*4)/2
	best, data := models[0], models[0].Result.Data
	if data.Spec.Formula != "y ~ x" || data.Count != 3 || math.Abs(best.Probability-1/(1+math.Exp(other-lesson))) > 1e-12 {
		t.Errorf("best %s on %d rows, with probability %v", data.Spec.Formula, data.Count, best.Probability)
	}
	chosen.Settings.Prior = regression.Prior{}
	if p := fixture.Must(compare(chosen, "y ~ z", "y ~ x"))[0].Probability; !math.IsNaN(p) {
		t.Errorf("under the auto prior the probability should be withheld, not %v", p)
	}
	if _, err := compare(chosen, "y ~ x", "exp(y) ~ x"); err == nil {
		t.Error("different responses were compared")
	}
}

func TestUnseenCombinationsAreExtrapolated(t *testing.T) {
	r := fixture.Fit(t, "x,g,y\n1,a,1\n2,a,3\n3,a,2\n11,b,9\n12,b,8\n13,b,11\n", "y ~ x + g", regression.Prior{}, regression.Learn())
	for typed, want := range map[string]bool{"x=3,g=a": false, "x=11.5,g=b": false, "x=12,g=a": true, "x=13.1,g=b": true} {
		point, _, err := r.Data.ParsePoint(typed, fixture.Must(r.Data.Slice("", "")))
		if got := fixture.Must(r.PredictAt(fixture.Must(point, err))).Extrapolated; got != want {
			t.Errorf("%s: extrapolated is %v", typed, got)
		}
	}
}
