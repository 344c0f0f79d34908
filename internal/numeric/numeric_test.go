package numeric_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/numeric"
)

func TestDensitiesOfAwkwardShapes(t *testing.T) {
	const eulerGamma = 0.5772156649015329
	bell := func(x, mean, sd float64) float64 { return -(x - mean) * (x - mean) / (2 * sd * sd) }
	twoModes := func(x float64) float64 { return max(bell(x, -9, 0.01), bell(x, 7, 0.01)+math.Log(3)) }
	rootTwoPi := math.Sqrt(2 * math.Pi)
	for name, c := range map[string]struct {
		logDensity   func(float64) float64
		mass, median float64
	}{
		"a spike":           {func(x float64) float64 { return bell(x, 1.234, 1e-5) }, 1e-5 * rootTwoPi, 1.234},
		"a spike at an end": {func(x float64) float64 { return -1e4 * (x + 40) }, 1e-4, -40 + math.Ln2/1e4},
		"two modes":         {twoModes, 0.04 * rootTwoPi, 7 - 0.01*0.4307272992954575},
		"a long plateau":    {func(x float64) float64 { return -math.Exp(-2*(x+30)) - math.Exp(2*(x-10)) }, 40 - eulerGamma, -10},
	} {
		d := numeric.NewDensity(c.logDensity, -40, 20, 0)
		if mass, median := math.Exp(d.LogMass), d.Quantile(0.5); !(math.Abs(mass/c.mass-1) < 1e-9 && math.Abs(median-c.median) < 1e-9) {
			t.Errorf("%s: mass %v and median %v, want %v and %v", name, mass, median, c.mass, c.median)
		}
	}
}

// The three-point Gauss–Legendre rule has nodes 0 and ±√(3/5), and weights 4/9 and 5/18.
func TestGaussRuleOfAUniformDensity(t *testing.T) {
	got := numeric.NewDensity(func(float64) float64 { return 0 }, 2, 4, 0).Rule.Gauss(3)
	nodes, weights := []float64{3 - math.Sqrt(0.6), 3, 3 + math.Sqrt(0.6)}, []float64{5. / 18, 4. / 9, 5. / 18}
	if !floats.EqualApprox(got.Nodes, nodes, 1e-12) || !floats.EqualApprox(got.Weights, weights, 1e-12) {
		t.Errorf("got %v, want %v and %v", got, nodes, weights)
	}
}

// No point of the grid is beyond ±0.99, so each crossing lies beside a turn between two points.
func TestCurveFindsCrossingsBesideATurn(t *testing.T) {
	xs := []float64{0, 0.9, 1.9, 2.6, 3.3, 4.2, 5, 6}
	var ys []float64
	for _, x := range xs {
		ys = append(ys, math.Sin(x))
	}
	curve, first := numeric.NewCurve(math.Sin, xs, ys), math.Asin(0.99)
	for y, want := range map[float64][]float64{0.99: {first, math.Pi - first}, -0.99: {math.Pi + first, 2*math.Pi - first}} {
		if got := curve.Crossings(y); !floats.EqualApprox(got, want, 1e-7) {
			t.Errorf("sin x = %v at %v, want %v", y, got, want)
		}
	}
}

func TestNormalAgreesWithTheStandardLibrary(t *testing.T) {
	for z := -12.0; z < 12; z += 0.00137 {
		tolerance := 1e-9
		if math.Abs(z) < 3 {
			tolerance = 2e-13
		}
		cdf, density := numeric.Normal(z)
		wantCDF, wantDensity := math.Erfc(-z/math.Sqrt2)/2, math.Exp(-z*z/2)/math.Sqrt(2*math.Pi)
		if !(math.Abs(cdf/wantCDF-1) < tolerance && math.Abs(density/wantDensity-1) < tolerance) {
			t.Fatalf("at %v: got %v and %v, want %v and %v", z, cdf, density, wantCDF, wantDensity)
		}
	}
}

// If ν·exp(−2x) is chi-squared, the mass, the mean of exp(2x) and the quantiles have closed forms.
func TestBellOfALogGammaVariable(t *testing.T) {
	for _, nu := range []float64{3, 8, 20, 98, 1e3, 1e6} {
		logDensity := func(x float64) float64 { return -nu*x - nu*math.Expm1(-2*x)/2 }
		d := numeric.NewBell(logDensity, 0.3/math.Sqrt(nu), 1/math.Sqrt(nu), -30, 60, 2)
		logGamma, _ := math.Lgamma(nu / 2)
		logMass := logGamma - nu/2*math.Log(nu/2) + nu/2 - math.Ln2
		variance := d.Rule.Expect(func(x float64) float64 { return math.Exp(2 * x) })
		below := distuv.ChiSquared{K: nu}.Survival(nu * math.Exp(-2*d.Quantile(0.025)))
		if !(math.Abs(d.LogMass-logMass) < 1e-13*nu && math.Abs(variance*(nu-2)/nu-1) < 1e-12 && math.Abs(below-0.025) < 1e-9) {
			t.Errorf("ν = %v: log mass %v for %v, mean square %v, and %v below the 2.5%% point", nu, d.LogMass, logMass, variance, below)
		}
		if nu >= 98 && len(d.Rule.Nodes) > 29 {
			t.Errorf("ν = %v takes %d nodes", nu, len(d.Rule.Nodes))
		}
	}
}

func TestBellThatIsCutOff(t *testing.T) {
	d := numeric.NewBell(func(x float64) float64 { return -50 * x * x }, 0.02, 0.2, -5, 0.1, 0)
	if want := 0.1 * math.Sqrt(2*math.Pi) * distuv.UnitNormal.CDF(1); math.Abs(math.Exp(d.LogMass)/want-1) > 1e-12 {
		t.Errorf("mass %v, want %v", math.Exp(d.LogMass), want)
	}
}
