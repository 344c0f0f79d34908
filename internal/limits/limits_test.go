package limits

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

func fit(t *testing.T, csv string, spec dataset.Spec, level float64, uneven string) *analysis.Result {
	data := fixture.Must(dataset.Load(t.Context(), fixture.Table(t, csv), spec, dataset.Reading{}))
	return fixture.Must(analysis.Prepare(data).Fit(recipe.Settings{Prior: regression.Flat(), Repeat: 1, Level: level, Uneven: uneven}))
}

func find(r *analysis.Result, held string, replicates int) Limits {
	return fixture.Must(Find(r, fixture.Must(r.Data.Slice("x", held)), replicates))
}

func near(t *testing.T, name string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-6*math.Abs(want)) {
		t.Errorf("%s is %.10g, want %.10g", name, got, want)
	}
}

func student(p float64, freedom int) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: float64(freedom)}.Quantile(p)
}

// For a line, each limit is a root of (x − from)² = c²(1/m + 1/n + (x − x̄)²/Sxx), with c = t·s/|b|.
func TestLinesMatchTheQuadratic(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for trial := range 24 {
		n, m, level := 6+random.IntN(12), 1+trial%3, []float64{0.95, 0.99, 0.9, 0.95}[trial%4]
		scale, gain := math.Pow(10, float64(random.IntN(13)-6)), []float64{40, -40}[trial%2]
		csv, xs, ys := "x,y\n", make([]float64, n), make([]float64, n)
		for i := range xs {
			xs[i], ys[i] = scale*float64(i+trial%5), 1000+gain*float64(i)+5*random.NormFloat64()
			csv += fmt.Sprintf("%.17e,%.17e\n", xs[i], ys[i])
		}
		a, b := stat.LinearRegression(xs, ys, nil, false)
		mean, sxx, squares := stat.Mean(xs, nil), stat.Variance(xs, nil)*float64(n-1), 0.0
		for i, x := range xs {
			residual := ys[i] - a - b*x
			squares += residual * residual
		}
		unit, base := math.Sqrt(squares/float64(n-2))/math.Abs(b), 1/float64(m)+1/float64(n)
		root := func(from, c float64) float64 {
			p, q, r := 1-c*c/sxx, from-c*c*mean/sxx, from*from-c*c*(base+mean*mean/sxx)
			return (q + math.Sqrt(q*q-p*r)) / p
		}
		decision := student(level, n-2) * unit * math.Sqrt(base+mean*mean/sxx)

		r := fit(t, csv, dataset.Spec{}, level, recipe.None)
		l := find(r, "", m)
		near(t, "the decision response", l.DecisionResponse, a+b*decision)
		near(t, "the decision limit", l.Decision.At, decision)
		near(t, "the detection limit", l.Detection.At, root(decision, student(level, n-2)*unit))
		near(t, "the quantification limit", l.Quantification.At, root(0, 3*student((1+level)/2, n-2)*unit))
		if l.Falling != (b < 0) {
			t.Errorf("falling is %v for the slope %g", l.Falling, b)
		}
		for i, s := range fixture.Must(Standards(r, r.Data.Inputs[0])) {
			near(t, "a back-calculated value", s.BackCalculated, (ys[i]-a)/b)
			if xs[i] > 0 {
				near(t, "a recovery", s.Recovery, (ys[i]-a)/b/xs[i])
			} else if !math.IsNaN(s.Recovery) {
				t.Errorf("a blank has the recovery %g", s.Recovery)
			}
		}
	}
}

// Each limit must satisfy its definition under weighted least squares, done here with dense matrices.
func TestCurvesSatisfyTheDefinitions(t *testing.T) {
	identity, even := func(y float64) float64 { return y }, func(float64) float64 { return 1 }
	line := func(x, _ float64) []float64 { return []float64{1, x} }
	for _, c := range []struct {
		formula, errors string
		row             func(x, z float64) []float64
		truth           []float64
		undo, errorAt   func(float64) float64
	}{
		{"y ~ x + I(x^2)", "", func(x, _ float64) []float64 { return []float64{1, x, x * x} }, []float64{5, -1, 0.03}, identity, even},
		{"y ~ x * z", "", func(x, z float64) []float64 { return []float64{1, x, z, x * z} }, []float64{1, -1, 2, 1}, identity, even},
		{"y ~ sqrt(x)", "", func(x, _ float64) []float64 { return []float64{1, math.Sqrt(x)} }, []float64{1, 1}, identity, even},
		{"log(y) ~ x", "", line, []float64{1, 0.5}, math.Exp, even},
		{"y ~ x", "e", line, []float64{1, 2}, identity, func(x float64) float64 { return 0.5 + x }},
		{"y ~ x", "0.5 + sqrt(x)", line, []float64{1, 2}, identity, func(x float64) float64 { return 0.5 + math.Sqrt(x) }},
	} {
		t.Run(c.formula+" "+c.errors, func(t *testing.T) {
			const n, held, replicates = 22, 2.0, 2
			random, p := rand.New(rand.NewPCG(5, 6)), len(c.truth)
			csv, design, response := "x,z,e,y\n", mat.NewDense(n, p, nil), mat.NewVecDense(n, nil)
			for i := range n {
				x, z := float64(i/2), float64(i%3)
				row, e := mat.NewVecDense(p, c.row(x, z)), c.errorAt(x)
				y := mat.Dot(row, mat.NewVecDense(p, c.truth)) + 0.1*e*random.NormFloat64()
				csv += fmt.Sprintf("%g,%g,%g,%.17g\n", x, z, e, c.undo(y))
				row.ScaleVec(1/e, row)
				design.SetRow(i, row.RawVector().Data)
				response.SetVec(i, y/e)
			}
			var weights, residual mat.VecDense
			var covariance mat.Dense
			covariance.Mul(design.T(), design)
			if weights.SolveVec(design, response) != nil || covariance.Inverse(&covariance) != nil {
				t.Fatal("the design is singular")
			}
			residual.MulVec(design, &weights)
			residual.SubVec(&residual, response)
			quantile := func(x, probability float64) float64 {
				row := mat.NewVecDense(p, c.row(x, held))
				spread := mat.Inner(row, &covariance, row) + math.Pow(c.errorAt(x), 2)/replicates
				variance := mat.Dot(&residual, &residual) / float64(n-p) * spread
				return c.undo(mat.Dot(row, &weights) + student(probability, n-p)*math.Sqrt(variance))
			}

			r := fit(t, csv, dataset.Spec{Formula: c.formula, Errors: c.errors}, 0.95, recipe.None)
			l := find(r, map[bool]string{true: "z=2"}[len(r.Data.Inputs) > 1], replicates)
			far := map[bool]float64{true: 0.95, false: 0.05}[quantile(1, 0.5) > quantile(0, 0.5)]
			near(t, "the decision response", l.DecisionResponse, quantile(0, far))
			near(t, "the curve at the decision limit", quantile(l.Decision.At, 0.5), quantile(0, far))
			near(t, "the band at the detection limit", quantile(l.Detection.At, 1-far), quantile(0, far))
			x := l.Quantification.At
			slope := math.Abs(quantile(x*1.00001, 0.5)-quantile(x*0.99999, 0.5)) / (2e-5 * x)
			near(t, "the half-width over the slope", (quantile(x, 0.975)-quantile(x, 0.025))/2/slope, x/3)
		})
	}
}

// Under noise that grows, about 5% of blanks must be detected and about 5% of samples at the detection limit missed.
func TestErrorRatesUnderGrowingNoise(t *testing.T) {
	const trials = 60
	random, sd := rand.New(rand.NewPCG(7, 8)), func(x float64) float64 { return math.Hypot(1, 0.5*x) }
	var falsePositives, misses float64
	for range trials {
		csv := "x,y\n"
		for i := range 36 {
			x := []float64{0, 1, 3, 10, 100, 1000}[i%6]
			csv += fmt.Sprintf("%g,%.6f\n", x, 20+10*x+sd(x)*random.NormFloat64())
		}
		l := find(fit(t, csv, dataset.Spec{}, 0.95, recipe.Learn), "", 1)
		falsePositives += distuv.Normal{Mu: 20, Sigma: 1}.Survival(l.DecisionResponse) / trials
		misses += distuv.Normal{Mu: 20 + 10*l.Detection.At, Sigma: sd(l.Detection.At)}.CDF(l.DecisionResponse) / trials
	}
	if !(falsePositives > 0.02 && falsePositives < 0.08 && misses > 0.02 && misses < 0.08) {
		t.Errorf("%.3f of blanks are detected, and %.3f of samples missed", falsePositives, misses)
	}
}

func TestAbsentLimitsSayWhy(t *testing.T) {
	const weak, sharp = "x,y\n1,5\n2,7\n3,4\n4,8\n5,6\n", "x,y\n1,10.1\n2,19.9\n4,40.2\n8,79.7\n16,161\n32,319\n"
	const hook = "x,y\n0,0.2\n1,8.8\n2,16.1\n3,21.2\n4,23.9\n5,25.1\n6,23.8\n"
	for _, c := range []struct{ csv, formula, want string }{
		{weak, "y ~ x", "There is no detection limit: no reading is 95% sure"},
		{weak, "y ~ x", "There is no quantification limit: no x is known to within a third"},
		{weak, "y ~ x", "Beyond the highest standard"},
		{sharp, "log(y) ~ log(x)", "There is no decision limit: the model has no value for a blank"},
		{sharp, "log(y) ~ log(x)", "no floor of noise"},
		{hook, "y ~ x + I(x^2)", "Above x = 4.7"},
	} {
		r := fit(t, c.csv, dataset.Spec{Formula: c.formula}, 0.95, recipe.None)
		if notes := fmt.Sprint(find(r, "", 1).Notes(r.Data.Variables[r.Data.Inputs[0]])); !strings.Contains(notes, c.want) {
			t.Errorf("%s: %s lacks %q", c.formula, notes, c.want)
		}
	}
}
