package inverse_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/regression"
)

// table has x at each of xs, a second input z, and y = f(x) with a little noise.
func table(xs []float64, f func(x float64) float64) string {
	var csv strings.Builder
	csv.WriteString("x,z,y\n")
	for i, x := range xs {
		fmt.Fprintf(&csv, "%v,%v,%v\n", x, 1+i%3, f(x)+math.Sin(float64(i*i))/10)
	}
	return csv.String()
}

func evenly(count int, step float64) (xs []float64) {
	for i := range count {
		xs = append(xs, float64(i)*step)
	}
	return xs
}

// agrees reports whether ranges hold x just when the band there holds y.
func agrees(ranges []inverse.Range, x float64, band analysis.Spread, y float64) bool {
	depth := min(y-band.Lower, band.Upper-y)
	held := slices.ContainsFunc(ranges, func(r inverse.Range) bool { return r.From <= x && x <= r.To })
	return math.Abs(depth) < 1e-6 || (depth > 0) == held
}

func TestSolveAgreesWithBruteForceOnRandomFormulas(t *testing.T) {
	terms := []string{
		"x", "poly(x, 7)", "spline(x, 25)", "spline(log(x), 9)", "sin(x^2)", "cos(40*x)", "sin(1/x)", "I(1/x)", "I(1/(x - 3.3))",
		"log(x)", "sqrt(x)", "abs(x - 2.5)", "abs(sin(3*x))", "season(x, 0.7, 4)", "x:season(x, 1.3, 2)", "z:sin(x*z*5)",
		"exp(-300*(x - 0.5)^2)", "I(x^x/1e9)", "log(abs(x - 5.1))", "season(x^2, 3, 2):cos(7*x)", "I(1/(1.1 + sin(9*x)))",
	}
	seeds := []uint64{226} // whose band turns twice in a step where its mean does not
	for seed := range uint64(len(terms)) {
		seeds = append(seeds, seed)
	}
	for _, seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 1))
		along := func(share float64) float64 { return 0.01 * math.Pow(1000, share) }
		xs := []float64{along(0), along(1)}
		for range 150 {
			xs = append(xs, along(random.Float64()))
		}
		formula := "y ~ " + terms[seed%uint64(len(terms))]
		for range random.IntN(3) {
			formula += " + " + terms[random.IntN(len(terms))]
		}
		r := fixture.Fit(t, table(xs, func(x float64) float64 { return math.Sin(3*math.Log(x)) + random.NormFloat64()/3 }),
			formula, regression.Prior{}, regression.Learn())
		slice := fixture.Must(r.Data.Slice("x", ""))
		dense := evenly(8000, 1./8000)
		for i, share := range dense {
			dense[i] = along(share)
		}
		predictions, err := r.Predict(r.Queries(slice.Along(dense)), analysis.Question{Threshold: math.NaN()}, nil)
		if err != nil {
			t.Fatal(formula, err)
		}
		solver := fixture.Must(inverse.New(r, slice.Axis, 1))
		solver.ManyValues = seed%2 == 0
		for range 3 {
			row := analysis.Query(slice.Held)
			row.Y = predictions[random.IntN(len(dense))].Mean + 1e-7
			s := fixture.Must(solver.Solve(row))
			for i, p := range predictions[1:] {
				from, to := dense[i], dense[i+1]
				pole := strings.Contains(formula, "3.3") && from < 3.3 && to > 3.3
				if !pole && (p.Mean < row.Y) != (predictions[i].Mean < row.Y) &&
					!slices.ContainsFunc(s.Crossings, func(x float64) bool { return x >= from && x <= to }) {
					t.Fatalf("seed %d, %s = %v: no crossing from %v to %v", seed, formula, row.Y, from, to)
				}
				if !agrees(s.Latent, to, p.Latent, row.Y) || !agrees(s.Observation, to, p.Observation, row.Y) {
					t.Fatalf("seed %d, %s = %v: the bands at %v are %v and %v", seed, formula, row.Y, to, p.Latent, p.Observation)
				}
			}
			for _, x := range s.Crossings {
				p := fixture.Must(r.PredictAt(slice.At(x)))
				if x > 0.01 && x < 10 && math.Abs(p.Mean-row.Y) > 1e-5 && math.Abs(x-5.1) > 1e-9 {
					t.Fatalf("seed %d, %s = %v: the mean at the crossing %v is %v", seed, formula, row.Y, x, p.Mean)
				}
			}
		}
	}
}

func TestNeverIsSaidOnlyWhenProved(t *testing.T) {
	for _, c := range []struct {
		formula string
		curve   func(x float64) float64
		y       float64
		want    string
	}{
		{"y ~ poly(x, 2)", func(x float64) float64 { return x * x }, -50, "never"},
		{"y ~ sqrt(x)", math.Sqrt, -50, "never"},
		{"y ~ sin(x)", math.Sin, 5, "never"},
		{"y ~ spline(x, 3)", func(x float64) float64 { return (x - 10) * (x - 10) }, -50, "never"},
		{"y ~ poly(x, 2) + season(x, 3)", func(x float64) float64 { return x * x }, -50, "never"},
		{"y ~ x", func(x float64) float64 { return x }, 1e20, "not within"},
		{"y ~ log(x + 1)", math.Log1p, 500, "not within"},
	} {
		r := fixture.Fit(t, table(evenly(100, 0.2), c.curve), c.formula, regression.Flat(), regression.Learn())
		s := solve(r, c.y, 1)
		if got := s.Absence(r.Data.Variables[r.Data.Inputs[0]]); s.InOrder()[0].Found() || !strings.HasPrefix(got, c.want) {
			t.Errorf("%s = %v: %s, with %v; want %s", c.formula, c.y, got, s.InOrder(), c.want)
		}
	}
}

func TestAnExactFitHasOneRowForEachCrossing(t *testing.T) {
	r := fixture.Fit(t, "x,y\n1,1\n2,4\n3,9\n4,16\n5,25\n6,36\n7,49\n", "y ~ poly(x, 2)", regression.Flat(), regression.Known(1e-13))
	for _, y := range []float64{2, 10, 30, 1000} {
		s := solve(r, y, 1)
		rows := s.InOrder()
		if len(rows) != 2 || math.Abs(rows[1].At/math.Sqrt(y)-1) > 1e-9 || math.IsNaN(rows[0].Latent.From+rows[1].Observation.From) {
			t.Errorf("y = %v: %v", y, rows)
		}
	}
}

func TestEndlessCyclesAreOwnedUpTo(t *testing.T) {
	xs := []float64{-1, -0.7, -0.4, -0.2, 0.1, 0.3, 0.5, 0.9}
	csv := table(xs, func(x float64) float64 { return math.Sin(1 / x) })
	s := solve(fixture.Fit(t, csv, "y ~ 0 + sin(1/x)", regression.Flat(), regression.Known(0.1)), 0, 1)
	for k := 1.; k <= 300; k++ {
		for _, want := range []float64{-1 / (k * math.Pi), 1 / (k * math.Pi)} {
			if !slices.ContainsFunc(s.Crossings, func(x float64) bool { return math.Abs(x/want-1) < 1e-7 }) {
				t.Fatalf("no crossing at %v", want)
			}
		}
	}
	if !slices.ContainsFunc(s.Unsearched, func(r inverse.Range) bool { return r.From < 0 && r.To > 0 && r.To-r.From < 1e-2 }) {
		t.Errorf("unsearched: %v", s.Unsearched)
	}
}

func TestCrossingsBeforeTheDataComeLast(t *testing.T) {
	r := fixture.Fit(t, table(evenly(100, 0.2), math.Sin), "y ~ sin(x)", regression.Flat(), regression.Learn())
	s, axis := solve(r, 0.5, 1), r.Data.Variables[r.Data.Inputs[0]]
	if first := s.ForReading(axis)[0].At; s.Crossings[0] >= 0 || math.Abs(first-math.Pi/6) > 0.05 {
		t.Errorf("%v leads %v", first, s.Crossings)
	}
}

func BenchmarkHundredValuesOfASeason(b *testing.B) {
	csv := table(evenly(87600, 1), func(x float64) float64 { return x/5000 + math.Sin(x*2*math.Pi/24) })
	r := fixture.Fit(b, csv, "y ~ x + season(x, 24, 2)", regression.Prior{}, regression.Learn())
	slice := fixture.Must(r.Data.Slice("", ""))
	for b.Loop() {
		solver, row := fixture.Must(inverse.New(r, slice.Axis, 1)), analysis.Query(slice.Held)
		solver.ManyValues = true
		for _, row.Y = range evenly(100, 1./6) {
			fixture.Must(solver.Solve(row))
		}
	}
}

func BenchmarkHundredSeasonalPairs(b *testing.B) {
	csv := table(evenly(3650, 1), func(x float64) float64 { return x/3000 + math.Sin(x*2*math.Pi/365) })
	r := fixture.Fit(b, csv, "y ~ x + season(x, 365, 100)", regression.Prior{}, regression.Learn())
	for b.Loop() {
		solve(r, 1, 1)
	}
}
