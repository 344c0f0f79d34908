package analysis_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func open(t *testing.T, csv string) *table.Table {
	return must(table.Open(t.Context(), table.Bytes("data.csv", []byte(csv)), table.Options{}))
}

func fit(t *testing.T, csv, formula string, prior regression.Prior, noise regression.Noise) *analysis.Result {
	data := must(dataset.Load(t.Context(), open(t, csv), dataset.Spec{Formula: formula}, dataset.Reading{}))
	return must(analysis.Prepare(data).Fit(recipe.Settings{Prior: prior, Noise: noise, Repeat: 1, Level: 0.95}))
}

var (
	auto  = regression.Prior{}
	learn = regression.Learn()
)

// rows writes n rows of x, z, g and y, with x rising from 0 to 10.
func rows(random *rand.Rand, n int, y func(i int, x, z float64) float64) string {
	var b strings.Builder
	b.WriteString("x,z,g,y\n")
	for i := range n {
		x, z := 10*(float64(i)+random.Float64())/float64(n), random.NormFloat64()
		fmt.Fprintf(&b, "%v,%v,%c,%v\n", x, z, 'a'+i%3, y(i, x, z))
	}
	return b.String()
}

func codes(r *analysis.Result) (all []analysis.Code) {
	for _, n := range r.AllNotes() {
		all = append(all, n.Code)
	}
	return all
}

func TestSoundDataRarelyGetANote(t *testing.T) {
	const trials = 400
	for _, c := range []struct {
		n       int
		formula string
		prior   regression.Prior
		noise   regression.Noise
	}{
		{5, "y ~ x", auto, learn}, {12, "y ~ x", regression.Scale(3), learn}, {40, "y ~ x", auto, regression.Known(1)},
		{60, "y ~ poly(x, 2) + z + g", auto, learn}, {300, "y ~ x + z", regression.Scale(3), regression.Known(1)},
	} {
		random, noted := rand.New(rand.NewPCG(uint64(c.n), 1)), 0
		for range trials {
			intercept, slope := 3*random.NormFloat64(), 3*random.NormFloat64()
			csv := rows(random, c.n, func(_ int, x, _ float64) float64 { return intercept + slope*x + random.NormFloat64() })
			noted += min(1, len(codes(fit(t, csv, c.formula, c.prior, c.noise))))
		}
		if t.Logf("%d rows, %s: %d of %d", c.n, c.formula, noted, trials); noted > trials/20 {
			t.Errorf("%d rows, %s: %d of %d sound fits got a note", c.n, c.formula, noted, trials)
		}
	}
}

func TestEachFaultGetsItsNote(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	noisy := func(f func(i int, x float64) float64) string {
		return rows(random, 80, func(i int, x, _ float64) float64 { return f(i, x) + random.NormFloat64() })
	}
	sound := noisy(func(_ int, x float64) float64 { return 50 + x })
	var drift float64
	var ratings strings.Builder
	for i := range 200 {
		fmt.Fprintf(&ratings, "%d,%v\n", i%3, math.Round(float64(i%3)+random.NormFloat64()))
	}
	for _, c := range []struct {
		want         analysis.Code
		csv, formula string
		prior        regression.Prior
		noise        regression.Noise
	}{
		{"", sound, "y ~ x", auto, learn},
		{"", "x,y\n" + ratings.String(), "y ~ x", auto, learn}, // coarse readings coincide by chance
		{analysis.PriorConflict, sound, "y ~ x", regression.Scale(1), learn},
		{analysis.NoiseMismatch, sound, "y ~ x", auto, regression.Known(0.5)},
		{analysis.NoiseMismatch, sound, "y ~ x", auto, regression.Known(2)},
		{analysis.DependentColumns, sound, "y ~ x + I(1.8 * x + 32)", auto, learn},
		{analysis.DuplicateRows, sound + sound[8:], "y ~ x", auto, learn},
		{analysis.DroppedRows, sound + "3,0,a,NA\n", "y ~ x", auto, learn},
		{analysis.SimilarLevels, strings.ReplaceAll(sound, ",c,", ",A,"), "y ~ x + g", auto, learn},
		{analysis.Curvature, noisy(func(_ int, x float64) float64 { return x * x / 4 }), "y ~ x", auto, learn},
		{analysis.Outlier, sound + "5,0,a,70\n", "y ~ x", auto, learn},
		{analysis.UnevenNoise, noisy(func(_ int, x float64) float64 { return 3 * x * random.NormFloat64() }), "y ~ x", auto, learn},
		{analysis.Autocorrelation, noisy(func(int, float64) float64 { drift = 0.6*drift + 3*random.NormFloat64(); return drift }), "y ~ z", auto, learn},
		{analysis.ExactFit, "x,y\n1,41\n2,42\n3,43\n4,44\n", "", auto, learn},
		{analysis.NoiseUnknown, "x,y\n1,41\n2,45\n", "", auto, learn},
	} {
		if got := codes(fit(t, c.csv, c.formula, c.prior, c.noise)); fmt.Sprint(got) != fmt.Sprintf("[%s]", c.want) {
			t.Errorf("got %v, want %q", got, c.want)
		}
	}
}

func TestTypedPowersPredictAsWellAsPoly(t *testing.T) {
	// A cubic in the row's place i, at inputs so far from zero that their raw cubes lose every digit.
	cubic := func(i float64) float64 { return 5 - i + i*i/4 - i*i*i/64 }
	for _, c := range [][2]float64{{1990, 1}, {1.7e9, 1}, {1.7e12, 1000}} {
		csv := "x,y\n"
		for i := range 20 {
			csv += fmt.Sprintf("%.0f,%v\n", c[0]+c[1]*float64(i), cubic(float64(i)))
		}
		for _, formula := range []string{"y ~ poly(x, 3)", "y ~ x + I(x^2) + I(x^3)", "y ~ I(x*x*x) + I(x^2) + x"} {
			r := fit(t, csv, formula, regression.Flat(), regression.Known(1))
			if got := must(r.PredictAt(dataset.Point{0, c[0] + 25*c[1]})).Mean; math.Abs(got/cubic(25)-1) > 1e-12 {
				t.Errorf("%s from %v: %v, want %v", formula, c[0], got, cubic(25))
			}
		}
	}
}

func solve(r *analysis.Result, y float64, replicates int) analysis.Solution {
	slice := must(r.Data.Slice("", ""))
	row := analysis.Query(slice.Held)
	row.Y = y
	return must(must(r.NewInverse(slice.Axis, replicates)).Solve(row))
}

func TestSolveMatchesFiellersInterval(t *testing.T) {
	// x̄ = 3, ȳ = 5, slope 1.34, Sxx = 10, residual sum of squares 0.424.
	r := fit(t, "x,y\n1,2.5\n2,3.8\n3,4.5\n4,6.2\n5,8.0\n", "", regression.Flat(), learn)
	spread := math.Pow(distuv.StudentsT{Sigma: 1, Nu: 3}.Quantile(0.975), 2) * 0.424 / 3
	fieller := func(y, own float64) []float64 {
		a, b, c := 1.34*1.34-spread/10, -2*1.34*(y-5), (y-5)*(y-5)-spread*(own+1./5)
		root := math.Sqrt(b*b - 4*a*c)
		return []float64{3 + (-b-root)/(2*a), 3 + (-b+root)/(2*a)}
	}
	for _, y := range []float64{-400, 5, 7.3} {
		s := solve(r, y, 4)
		got := []float64{s.Crossings[0], s.Latent[0].From, s.Latent[0].To, s.Observation[0].From, s.Observation[0].To}
		want := slices.Concat([]float64{3 + (y-5)/1.34}, fieller(y, 0), fieller(y, 1./4))
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a/b-1) < 1e-8 }) || len(s.Observation) != 1 {
			t.Errorf("y = %v: %v, want %v", y, got, want)
		}
	}
}

func TestSolveTellsEveryShapeTruthfully(t *testing.T) {
	const parabola = "x,y\n1,4\n2,1\n3,0\n4,1\n5,4\n"
	for _, c := range []struct {
		csv, formula string
		y            float64
		want         string
	}{
		{parabola, "y ~ poly(x, 2)", 9, "0 6"},
		{parabola, "y ~ poly(x, 2)", 1e-8, "2.9999 3.0001"},
		{parabola, "y ~ poly(x, 2)", -1, ""},
		{parabola, "y ~ x", 3, ""}, // the slope is zero
		{"x,y\n1,0\n10,1\n100,2\n", "y ~ log10(x)", -6, "1e-06"},
		{"x,y\n1,1\n2,0.5\n4,0.25\n", "y ~ I(1/x)", -2, "-0.5"},
		{"x,y\n1,1\n4,2\n9,3\n", "y ~ sqrt(x)", -1, ""},
	} {
		var got []string
		for _, x := range solve(fit(t, c.csv, c.formula, regression.Flat(), regression.Known(0.01)), c.y, 1).Crossings {
			got = append(got, fmt.Sprintf("%.7g", math.Round(x*1e12)/1e12+0))
		}
		if joined := strings.ReplaceAll(strings.Join(got, " "), "-0 ", "0 "); joined != c.want {
			t.Errorf("%s = %v: %q, want %q", c.formula, c.y, joined, c.want)
		}
	}
	if s := solve(fit(t, "x,y\n1,1\n4,2\n9,3\n", "y ~ sqrt(x)", regression.Flat(), regression.Known(1)), 0, 1); s.Latent[0].From != 0 {
		t.Errorf("the range should end at the edge of the domain: %v", s.Latent)
	}
}

func TestSolveFindsSeasonalCrossings(t *testing.T) {
	csv := "x,y\n"
	for i := range 40 {
		csv += fmt.Sprintf("%v,%v\n", float64(i)/4, float64(i)/40+math.Sin(math.Pi*float64(i)/2))
	}
	// x/10 + sin 2πx first reaches 5 just after x = 40, last leaves it before 60, and crosses twice a cycle between.
	crossings := solve(fit(t, csv, "y ~ x + season(x, 1, 1)", regression.Flat(), regression.Known(0.01)), 5, 1).Crossings
	if len(crossings) != 41 {
		t.Errorf("%d crossings, want 41: %v", len(crossings), crossings)
	}
	for _, x := range crossings {
		if y := x/10 + math.Sin(2*math.Pi*x); math.Abs(y-5) > 1e-8 {
			t.Errorf("the curve is %v at %v", y, x)
		}
	}
}

func TestCompareUsesTheSameRows(t *testing.T) {
	const csv = "x,z,y\n-1,1,-1\n0,0,1\n1,1,3\n7,NA,9\n"
	chosen := must(recipe.New("example:lesson"))
	models := must(analysis.Compare(t.Context(), open(t, csv), chosen, []string{"y ~ 0 + z", "y ~ x"}, dataset.Reading{}))
	// Without the last row, y ~ x is the lesson. For z alone, y ~ N(0, I + 4zzᵀ).
	lesson, other := -5.697731626841956, -1.5*math.Log(2*math.Pi)-math.Log(9)/2-(11-4./9*4)/2
	if best := models[0]; best.Result.Data.Spec.Formula != "y ~ x" || best.Result.Data.Count != 3 || math.Abs(best.Probability-1/(1+math.Exp(other-lesson))) > 1e-12 {
		t.Errorf("best %s on %d rows, with probability %v", best.Result.Data.Spec.Formula, best.Result.Data.Count, best.Probability)
	}
	chosen.Settings.Prior = auto
	if p := must(analysis.Compare(t.Context(), open(t, csv), chosen, []string{"y ~ z", "y ~ x"}, dataset.Reading{}))[0].Probability; !math.IsNaN(p) {
		t.Errorf("under the auto prior the probability should be withheld, not %v", p)
	}
	if _, err := analysis.Compare(t.Context(), open(t, csv), chosen, []string{"y ~ x", "exp(y) ~ x"}, dataset.Reading{}); err == nil {
		t.Error("different responses were compared")
	}
}

func TestDerivationIsExact(t *testing.T) {
	d := fit(t, "x,y\n0.1,1\n0.2,2\n0.3,2\n", "", regression.Scale(0.5), regression.Known(0.1)).Derive()
	// Λ = 4I + 100·[3 0.6; 0.6 0.14], whose determinant is 1872.
	if got := fmt.Sprint(d.Precision, d.Pull, d.Covariance, d.Mean); got != "[[304 60] [60 18]] [[500] [110]] [[1/104 -5/156] [-5/156 19/117]] [[50/39] [215/117]]" {
		t.Error(got)
	}
}

func TestUnseenCombinationsAreExtrapolated(t *testing.T) {
	r := fit(t, "x,g,y\n1,a,1\n2,a,3\n3,a,2\n11,b,9\n12,b,8\n13,b,11\n", "y ~ x + g", auto, learn)
	for typed, want := range map[string]bool{"x=3,g=a": false, "x=11.5,g=b": false, "x=12,g=a": true, "x=13.1,g=b": true} {
		point, _, err := r.Data.ParsePoint(typed, must(r.Data.Slice("", "")))
		if got := must(r.PredictAt(must(point, err))).Extrapolated; got != want {
			t.Errorf("%s: extrapolated is %v", typed, got)
		}
	}
}

func TestSolveLimitsItsSearchAmongCountlessCycles(t *testing.T) {
	r := fit(t, "x,y\n0,1\n1.3,2\n2e9,3\n4e9,5\n9e30,9\n", "y ~ x + season(x, 4, 1)", auto, regression.Known(1))
	inverse := must(r.NewInverse(r.Data.Inputs[0], 1))
	row := analysis.Query(dataset.Point{0, 0})
	row.Y = 1000
	if s := must(inverse.Solve(row)); len(s.Crossings) > 0 || len(inverse.Notes()) != 1 {
		t.Errorf("crossings %v, notes %v", s.Crossings, inverse.Notes())
	}
}
