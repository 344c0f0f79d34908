package inverse_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/regression"
)

func solve(r *analysis.Result, y float64, replicates int) inverse.Solution {
	slice := fixture.Must(r.Data.Slice("", ""))
	row := analysis.Query(slice.Held)
	row.Y = y
	return fixture.Must(fixture.Must(inverse.New(r, slice.Axis, replicates)).Solve(row))
}

func TestSolveMatchesFiellersInterval(t *testing.T) {
	// x̄ = 3, ȳ = 5, slope 1.34, Sxx = 10, residual sum of squares 0.424.
	r := fixture.Fit(t, "x,y\n1,2.5\n2,3.8\n3,4.5\n4,6.2\n5,8.0\n", "", regression.Flat(), regression.Learn())
	spread := math.Pow(distuv.StudentsT{Sigma: 1, Nu: 3}.Quantile(0.975), 2) * 0.424 / 3
	fieller := func(y, own float64) []float64 {
		a, b, c := 1.34*1.34-spread/10, -2*1.34*(y-5), (y-5)*(y-5)-spread*(own+1./5)
		root := math.Sqrt(b*b - 4*a*c)
		return []float64{3 + (-b-root)/(2*a), 3 + (-b+root)/(2*a)}
	}
	many, _ := inverse.New(r, 1, 4)
	many.ManyValues = true
	for i, y := range append([]float64{-400, 5, 7.3}, floats.Span(make([]float64, 300), 2, 20)...) {
		s, _ := many.Solve(dataset.Row{Point: dataset.Point{0, 0}, Y: y, Error: math.NaN()})
		if i < 3 {
			s = solve(r, y, 4)
		}
		got := []float64{s.Crossings[0], s.Latent[0].From, s.Latent[0].To, s.Observation[0].From, s.Observation[0].To}
		want := slices.Concat([]float64{3 + (y-5)/1.34}, fieller(y, 0), fieller(y, 1./4))
		if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-8*max(1, math.Abs(b)) }) ||
			len(s.Observation) != 1 {
			t.Errorf("y = %v: %v, want %v", y, got, want)
		}
	}
}

// A cubic has one crossing of most values, and three of those between its turns.
func TestManyValuesMissNoCrossing(t *testing.T) {
	r := fixture.Fit(t, "x,y\n-2,-2\n-1,2\n0,0\n1,-2\n2,2\n3,18\n", "y ~ poly(x, 3)", regression.Flat(), regression.Known(0.01))
	many, _ := inverse.New(r, 1, 1)
	many.ManyValues = true
	for y := -6.0005; y < 6; y += 0.003 {
		s, _ := many.Solve(dataset.Row{Point: dataset.Point{0, 0}, Y: y, Error: math.NaN()})
		want := 1
		if math.Abs(y) < 2 {
			want = 3
		}
		if len(s.Crossings) != want || slices.ContainsFunc(s.Crossings, func(x float64) bool { return math.Abs(x*x*x-3*x-y) > 1e-8 }) {
			t.Fatalf("x³ − 3x = %v at %v", y, s.Crossings)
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
		for _, x := range solve(fixture.Fit(t, c.csv, c.formula, regression.Flat(), regression.Known(0.01)), c.y, 1).Crossings {
			got = append(got, fmt.Sprintf("%.7g", math.Round(x*1e12)/1e12+0))
		}
		if joined := strings.ReplaceAll(strings.Join(got, " "), "-0 ", "0 "); joined != c.want {
			t.Errorf("%s = %v: %q, want %q", c.formula, c.y, joined, c.want)
		}
	}
	root := fixture.Fit(t, "x,y\n1,1\n4,2\n9,3\n", "y ~ sqrt(x)", regression.Flat(), regression.Known(1))
	if s := solve(root, 0, 1); s.Latent[0].From != 0 {
		t.Errorf("the range should end at the edge of the domain: %v", s.Latent)
	}
}

func TestSolveFindsSeasonalCrossings(t *testing.T) {
	csv := "x,y\n"
	for i := range 40 {
		csv += fmt.Sprintf("%v,%v\n", float64(i)/4, float64(i)/40+math.Sin(math.Pi*float64(i)/2))
	}
	// x/10 + sin 2πx first reaches 5 just after x = 40, last leaves it before 60, and crosses twice a cycle between.
	crossings := solve(fixture.Fit(t, csv, "y ~ x + season(x, 1, 1)", regression.Flat(), regression.Known(0.01)), 5, 1).Crossings
	if len(crossings) != 41 {
		t.Errorf("%d crossings, want 41: %v", len(crossings), crossings)
	}
	for _, x := range crossings {
		if y := x/10 + math.Sin(2*math.Pi*x); math.Abs(y-5) > 1e-8 {
			t.Errorf("the curve is %v at %v", y, x)
		}
	}
}

func TestSolveLimitsItsSearchAmongCountlessCycles(t *testing.T) {
	r := fixture.Fit(t, "x,y\n0,1\n1.3,2\n2e9,3\n4e9,5\n9e30,9\n", "y ~ x + season(x, 4, 1)", regression.Prior{}, regression.Known(1))
	solver := fixture.Must(inverse.New(r, r.Data.Inputs[0], 1))
	row := analysis.Query(dataset.Point{0, 0})
	row.Y = 1000
	if s := fixture.Must(solver.Solve(row)); len(s.Unsearched) == 0 || len(solver.Notes()) == 0 {
		t.Errorf("unsearched %v, notes %v", s.Unsearched, solver.Notes())
	}
}
