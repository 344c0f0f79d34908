package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

func changeAt(r *analysis.Result, c analysis.Contrast, p ...float64) (analysis.Change, error) {
	changes, err := r.Changes(c, []dataset.Row{analysis.Query(append(dataset.Point{0}, p...))}, math.NaN())
	if err != nil {
		return analysis.Change{}, err
	}
	return changes[0], nil
}

var alongX = analysis.Contrast{Slope: true, Axis: 1}

func TestSlopesMatchThoseOfTheCurve(t *testing.T) {
	random, csv := rand.New(rand.NewPCG(1, 1)), "x,z,y\n"
	for range 60 {
		csv += fmt.Sprintf("%v,%v,%v\n", 1+9*random.Float64(), 1+random.Float64(), random.NormFloat64())
	}
	for _, terms := range []string{
		"poly(x, 5) * z", "spline(x, 4) * z", "spline(log(x), 3) + z", "season(x, 3.5, 2) * x + z", "log(x) + log10(x*z) + sqrt(x)",
		"log2(x):exp(-x/z) + abs(x - 4)", "sin(x) * cos(x^2/9) + z", "I(x^z) + I(z^x) + I(z/x) + log(x, 3) + log(z, x + 1)",
		"x * I(x > 3) + x:I(!(x > 6)) + z",
	} {
		r := fixture.Fit(t, csv, "y ~ "+terms, regression.Flat(), regression.Known(1))
		for _, x := range []float64{0.7, 2.3, 5.1, 8.8, 12} {
			const h = 1e-3
			rise := func(h float64) float64 {
				mean := func(x float64) float64 { return fixture.Must(r.PredictAt(dataset.Point{0, x, 1.4})).Mean }
				return mean(x+h) - mean(x-h)
			}
			want := (8*rise(h) - rise(2*h)) / (12 * h)
			if got := fixture.Must(changeAt(r, alongX, x, 1.4)).Mean; !(math.Abs(got-want) <= 1e-8*(1+math.Abs(want))) {
				t.Errorf("%s at %v: slope %v, want %v", terms, x, got, want)
			}
		}
	}
}

func TestADatesSlopeIsPerDay(t *testing.T) {
	csv := "date,y\n"
	for day := range 9 {
		csv += fmt.Sprintf("2026-03-%02d,%d\n", 1+day, day*day)
	}
	r := fixture.Fit(t, csv, "y ~ poly(date, 2)", regression.Flat(), regression.Known(1))
	noon := time.Date(2026, 3, 4, 12, 0, 0, 0, time.UTC)
	if got := fixture.Must(changeAt(r, alongX, float64(noon.Unix()))).Mean; math.Abs(got-7) > 1e-12 {
		t.Errorf("the slope of day² at 3.5 is %v", got)
	}
}

func TestACornerHasNoSlope(t *testing.T) {
	for _, terms := range []string{"abs(x)", "sqrt(x)"} {
		r := fixture.Fit(t, "x,y\n0,1\n1,2\n4,2\n", "y ~ "+terms, regression.Flat(), regression.Known(1))
		if _, err := changeAt(r, alongX, 0); err == nil || !strings.Contains(err.Error(), "no finite slope at x = 0") {
			t.Errorf("%s: %v", terms, err)
		}
	}
}

func TestADifferenceIsAZTest(t *testing.T) {
	r := fixture.Fit(t, "g,y\na,1\na,3\nb,2\nb,4\nb,6\n", "y ~ g", regression.Flat(), regression.Known(2))
	c := fixture.Must(changeAt(r, analysis.Contrast{Minus: map[int]float64{1: 0}}, 1))
	variance := 4 * (1./2 + 1./3)
	for name, pair := range map[string][2]float64{
		"mean": {c.Mean, 2}, "sd": {c.Latent.SD, math.Sqrt(variance)}, "observation sd": {c.Observation.SD, math.Sqrt(variance + 8)},
		"positive": {c.Positive, math.Erfc(-2/math.Sqrt(2*variance)) / 2},
	} {
		if !(math.Abs(pair[0]-pair[1]) < 1e-12) {
			t.Errorf("%s is %v, want %v", name, pair[0], pair[1])
		}
	}
}

func TestRSquared(t *testing.T) {
	const csv = "x,y,e,level\n1,1,1,5\n2,3,1,5\n3,2,0.5,5\n"
	for _, c := range []struct {
		formula, errors string
		want            float64
	}{
		{"y ~ x", "", 0.25}, {"y ~ 0 + x", "", 169. / 196}, {"y ~ 1", "", 0}, {"y ~ x", "e", 1. / 7}, {"level ~ x", "", math.NaN()},
	} {
		spec := dataset.Spec{Formula: c.formula, Errors: c.errors}
		data := fixture.Must(dataset.Load(t.Context(), fixture.Table(t, csv), spec, dataset.Reading{}))
		got := fixture.Must(analysis.Prepare(data).Fit(recipe.Settings{Prior: regression.Scale(0.1), Repeat: 1, Level: 0.95})).RSquared()
		if math.IsNaN(got) != math.IsNaN(c.want) || math.Abs(got-c.want) > 1e-14 {
			t.Errorf("%s with errors %q: R² is %v, want %v", c.formula, c.errors, got, c.want)
		}
	}
}

func TestChangesUnderALogarithmAreRatios(t *testing.T) {
	const z = 1.959963984540054
	for response, base := range map[string]float64{"log(y)": math.E, "log10(y)": 10, "log2(y)": 2} {
		r := fixture.Fit(t, "x,y\n-1,1\n0,3\n1,9\n", response+" ~ x", regression.Flat(), regression.Known(0.1))
		reach := math.Pow(base, z*0.1/math.Sqrt2)
		factor, ratio := fixture.Must(changeAt(r, alongX, 5)), fixture.Must(changeAt(r, analysis.Contrast{Minus: map[int]float64{1: 0}}, 2))
		for i, pair := range [][2]float64{
			{factor.Centre, 3}, {factor.Latent.Upper, 3 * reach}, {ratio.Centre, 9}, {ratio.Latent.Lower, 9 / reach / reach},
		} {
			if !(math.Abs(pair[0]/pair[1]-1) < 1e-9) {
				t.Errorf("%s, value %d: %v, want %v", response, i, pair[0], pair[1])
			}
		}
	}
}
