package diagnose_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/regression"
)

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

func codes(r *analysis.Result) (all []diagnose.Code) {
	for _, n := range diagnose.AllNotes(r) {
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
			noted += min(1, len(codes(fixture.Fit(t, csv, c.formula, c.prior, c.noise))))
		}
		t.Logf("%d rows, %s: %d of %d", c.n, c.formula, noted, trials)
		if noted > trials/20 {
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
	shrinking := func(_ int, x float64) float64 { return 9*x + 3*(10-x)*random.NormFloat64() } // noise that grew would be modelled
	var drift float64
	wandering := func(int, float64) float64 {
		drift = 0.6*drift + 3*random.NormFloat64()
		return drift
	}
	var ratings strings.Builder
	for i := range 200 {
		fmt.Fprintf(&ratings, "%d,%v\n", i%3, math.Round(float64(i%3)+random.NormFloat64()))
	}
	for _, c := range []struct {
		want         diagnose.Code
		csv, formula string
		prior        regression.Prior
		noise        regression.Noise
	}{
		{"", sound, "y ~ x", auto, learn},
		{"", "x,y\n" + ratings.String(), "y ~ x", auto, learn}, // coarse readings coincide by chance
		{diagnose.PriorConflict, sound, "y ~ x", regression.Scale(1), learn},
		{diagnose.NoiseMismatch, sound, "y ~ x", auto, regression.Known(0.5)},
		{diagnose.NoiseMismatch, sound, "y ~ x", auto, regression.Known(2)},
		{diagnose.DependentColumns, sound, "y ~ x + I(1.8 * x + 32)", auto, learn},
		{diagnose.DuplicateRows, sound + sound[8:], "y ~ x", auto, learn},
		{diagnose.DroppedRows, sound + "3,0,a,NA\n", "y ~ x", auto, learn},
		{diagnose.SimilarLevels, strings.ReplaceAll(sound, ",c,", ",A,"), "y ~ x + g", auto, learn},
		{diagnose.Curvature, noisy(func(_ int, x float64) float64 { return x * x / 4 }), "y ~ x", auto, learn},
		{diagnose.Outlier, sound + "5,0,a,70\n", "y ~ x", auto, learn},
		{diagnose.UnevenNoise, noisy(shrinking), "y ~ x", auto, learn},
		{diagnose.Autocorrelation, noisy(wandering), "y ~ z", auto, learn},
		{diagnose.ExactFit, "x,y\n1,41\n2,42\n3,43\n4,44\n", "", auto, learn},
		{diagnose.NoiseUnknown, "x,y\n1,41\n2,45\n", "", auto, learn},
	} {
		if got := codes(fixture.Fit(t, c.csv, c.formula, c.prior, c.noise)); fmt.Sprint(got) != fmt.Sprintf("[%s]", c.want) {
			t.Errorf("got %v, want %q", got, c.want)
		}
	}
}
