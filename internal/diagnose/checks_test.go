package diagnose_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

func TestOneFaultNeitherHidesNorMimicsAnother(t *testing.T) {
	const trials = 40
	for _, c := range []struct {
		name    string
		n       int
		curve   func(x float64) float64
		growth  float64 // of the noise along x
		wild    []int   // rows that are 40 too high
		doubled bool
		want    string
	}{
		{name: "wild rows on a bend", n: 100, curve: square, wild: []int{7, 50, 51}, want: "[curvature outlier]"},
		{name: "wild rows that mask each other", n: 30, curve: math.Abs, wild: []int{3, 11, 17, 25}, want: "[outlier]"},
		{name: "uneven noise on a bend", n: 200, curve: square, growth: 0.5, want: "[curvature uneven-noise]"},
		{name: "all three", n: 200, curve: square, growth: 0.5, wild: []int{30}, want: "[curvature outlier uneven-noise]"},
		{name: "copies too", n: 100, curve: square, wild: []int{30}, doubled: true, want: "[curvature outlier duplicate-rows]"},
		{name: "a steep bend alone", n: 60, curve: func(x float64) float64 { return math.Exp(0.7 * x) }, want: "[curvature]"},
		{name: "uneven noise alone, which is modelled", n: 500, curve: math.Abs, growth: 2, want: "[]"},
	} {
		random, right := rand.New(rand.NewPCG(uint64(c.n), 9)), 0
		var wrong []diagnose.Code
		for range trials {
			csv := rows(random, c.n, func(i int, x, _ float64) float64 {
				y := c.curve(x) + (1+c.growth*x)*random.NormFloat64()
				if slices.Contains(c.wild, i) {
					y += 40
				}
				return y
			})
			if c.doubled {
				csv += csv[8:]
			}
			if got := codes(fixture.Fit(t, csv, "y ~ x", auto, learn)); fmt.Sprint(got) == c.want {
				right++
			} else {
				wrong = got
			}
		}
		t.Logf("%s: %d of %d", c.name, right, trials)
		if right < trials*85/100 {
			t.Errorf("%s: %s in only %d of %d; also %v", c.name, c.want, right, trials, wrong)
		}
	}
}

func square(x float64) float64 { return 10 * x * x }

// The wild rows are well within the range of y, and most lie outside the sample.
func TestWildRowsAnywhereInABigFileAreNamed(t *testing.T) {
	const n = 50_000
	wild := []int{5, 20_001, 20_002, 33_333, n - 2}
	for formula, curve := range map[string]func(i int, x, z float64) float64{
		"y ~ x":          func(_ int, x, _ float64) float64 { return 100 * x },
		"y ~ x + z + g":  func(i int, x, z float64) float64 { return 100*x + 300*z + 50*float64(i%3) },
		"y ~ poly(x, 5)": func(_ int, x, _ float64) float64 { return x * x * x },
		"y ~ 1 + x":      func(_ int, x, _ float64) float64 { return square(x) },
	} {
		random := rand.New(rand.NewPCG(4, 4))
		lines := strings.SplitAfter(rows(random, n, func(i int, x, z float64) float64 {
			if slices.Contains(wild, i) {
				return curve(i, x, z) + 12
			}
			return curve(i, x, z) + random.NormFloat64()
		}), "\n")[:n+1]
		wildText := map[string]bool{}
		for _, i := range wild {
			wildText[lines[i+1]] = true
		}
		for _, order := range []string{"sorted", "shuffled"} {
			var want []int
			for i, line := range lines {
				if wildText[line] {
					want = append(want, i+1)
				}
			}
			if got := fixture.Fit(t, strings.Join(lines, ""), formula, auto, learn).Prepared.Findings().Outliers; !slices.Equal(got, want) {
				t.Errorf("%s, %s: lines %v, want %v", formula, order, got, want)
			}
			random.Shuffle(n, func(i, j int) { lines[i+1], lines[j+1] = lines[j+1], lines[i+1] })
		}
	}
}

func TestACheckThatDidNotRunSaysWhy(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	sound := rows(random, 80, func(_ int, x, _ float64) float64 { return x + random.NormFloat64() })
	five := func(outcome string) string { return strings.Repeat(outcome+", ", 5) }
	for _, c := range []struct {
		csv, formula string
		settings     recipe.Settings
		review       bool
		want         string
	}{
		{sound, "y ~ x", recipe.Settings{Noise: regression.Known(1)}, true, five("passed") + "passed, passed"},
		{sound, "y ~ x", recipe.Settings{Noise: regression.Known(9)}, false, five("still running") + "passed, failed"},
		{sound, "y ~ x", recipe.Settings{Hidden: 20}, true, five("replay") + "passed, σ is learned"},
		{sound, "y ~ x", recipe.Settings{PriorOnly: true}, true, five("prior only") + "prior only, prior only"},
		{"x,y\n1,2\n2,4\n3,6\n4,8\n", "", recipe.Settings{Noise: regression.Known(1)}, true, five("exact fit") + "passed, exact fit"},
		{"x,y\n1,2\n2,5\n3,6\n", "", recipe.Settings{Prior: regression.Flat()}, true, five("too few rows") + "flat prior, σ is learned"},
		{
			"g,y\na,2\na,5\nb,6\nb,7\na,3\n", "y ~ g", recipe.Settings{}, true,
			"no numeric input, passed, too few rows, too few rows, passed, passed, σ is learned",
		},
	} {
		r := fixture.Must(fixture.Fit(t, c.csv, c.formula, auto, learn).Prepared.Fit(c.settings))
		report := diagnose.Preview(r)
		if c.review {
			report = diagnose.Review(r)
		}
		var got []string
		for _, check := range report.Checks {
			got = append(got, [...]string{string(check.Reason), "passed", "failed"}[check.Outcome])
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("got %q, want %s", got, c.want)
		}
	}
}

// Without the two rows of level b nothing says where its curve is, so they are measured from the fit that has them.
func TestOutliersThatFillALevelHaveADistance(t *testing.T) {
	csv := "g,y\nb,50\nb,-50\na,1\na,-1\na,2\na,-2\na,3\na,-3\na,4\na,-4\n"
	// Each has r²/(1 − leverage) = 5000, and the rest leave 60 over 7 degrees of freedom.
	got := fixture.Fit(t, csv, "y ~ g", auto, learn).Prepared.Findings()
	if want := math.Sqrt(5000 * 7 / 60.0); !slices.Equal(got.Outliers, []int{2, 3}) || math.Abs(got.Worst-want) > 1e-6 {
		t.Errorf("got lines %v at %v sds, want 2 and 3 at %v", got.Outliers, got.Worst, want)
	}
}
