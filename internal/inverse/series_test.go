package inverse_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/regression"
)

const day = 86400

// daily returns a table of dates, with a host and a load for the formulas that want them. Its noise has the sd 0.3.
func daily(days, hosts int, curve func(day, host, load float64) float64) string {
	random := rand.New(rand.NewPCG(1, 2))
	var csv strings.Builder
	csv.WriteString("date,host,load,y\n")
	for i := range days * hosts {
		load := random.Float64()
		if y := curve(float64(i/hosts), float64(i%hosts), load) + 0.3*random.NormFloat64(); !math.IsNaN(y) {
			fmt.Fprintf(&csv, "%s,h%d,%.3f,%.3f\n", time.Unix(int64(20000+i/hosts)*day, 0).UTC().Format(time.DateOnly), i%hosts, load, y)
		}
	}
	return csv.String()
}

func fitWith(t testing.TB, csv, formula string, change func(*recipe.Settings)) *analysis.Result {
	data := fixture.Must(dataset.Load(t.Context(), fixture.Table(t, csv), dataset.Spec{Formula: formula}, dataset.Reading{}))
	settings := recipe.Settings{Repeat: 1, Level: 0.95}
	if change != nil {
		change(&settings)
	}
	return fixture.Must(analysis.Prepare(data).Fit(settings))
}

func week(day float64) float64 { return 2*math.Sin(2*math.Pi*day/7) + math.Cos(4*math.Pi*day/7) }

func walk() func(day, _, _ float64) float64 {
	random, level := rand.New(rand.NewPCG(3, 4)), 50.0
	return func(_, _, _ float64) float64 {
		level += random.NormFloat64()
		return level
	}
}

func TestSeriesAgreeWithBruteForce(t *testing.T) {
	gap := func(d, _, _ float64) float64 {
		if d > 30 && d < 60 {
			return math.NaN()
		}
		return 40 + 0.2*d + week(d)
	}
	for name, c := range map[string]struct {
		hosts         int
		formula, hold string
		curve         func(day, host, load float64) float64
	}{
		"line":           {1, "y ~ date", "", func(d, _, _ float64) float64 { return 40 + 0.2*d }},
		"walk":           {1, "y ~ date", "", walk()},
		"sawtooth":       {1, "y ~ date", "", func(d, _, _ float64) float64 { return 35 + math.Mod(d, 25) }},
		"rising season":  {1, "y ~ date", "", func(d, _, _ float64) float64 { return 40 + 0.15*d + week(d) }},
		"falling season": {1, "y ~ date", "", func(d, _, _ float64) float64 { return 62 - 0.15*d + week(d) }},
		"level season":   {1, "y ~ date", "", func(d, _, _ float64) float64 { return 50 + week(d) }},
		"written season": {1, "y ~ date + season(date, 1w, 2)", "", func(d, _, _ float64) float64 { return 40 + 0.15*d + week(d) }},
		"gap":            {1, "y ~ date", "", gap},
		"parabola":       {1, "y ~ poly(date, 2)", "", func(d, _, _ float64) float64 { return 61 - (d-120)*(d-120)/600 }},
		"root":           {1, "y ~ sqrt(date)", "", func(d, _, _ float64) float64 { return 36 + 2*math.Sqrt(d) }},
		"other input":    {1, "y ~ date + load", "load=3", func(d, _, load float64) float64 { return 30 + 0.1*d + 6*load }},
		"tracks":         {2, "y ~ date * host", "host=h1", func(d, host, _ float64) float64 { return 20 + 20*host + 0.2*host*d }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := fitWith(t, daily(90, c.hosts, c.curve), c.formula, nil)
			slice := fixture.Must(r.Data.Slice("date", c.hold))
			v := r.Data.Variables[slice.Axis]
			if r.Series == nil {
				t.Fatal("not fitted as a series")
			}
			agreeWithBruteForce(t, r, slice, inverse.Range{From: v.Min, To: v.Max + 120*day}, 37, 44, 48.7, 50, 52.6, 53.5, 57, 60, 66)
		})
	}
}

func TestLongSeriesAgreesWithBruteForce(t *testing.T) {
	r := fitWith(t, daily(3000, 1, walk()), "y ~ date", nil)
	slice := fixture.Must(r.Data.Slice("", ""))
	v := r.Data.Variables[slice.Axis]
	agreeWithBruteForce(t, r, slice, inverse.Range{From: v.Min, To: v.Max}, r.Shown[200].Y, r.Shown[1500].Y, r.Shown[2900].Y)
}

func TestSeriesIsSolvedAlongAnotherInput(t *testing.T) {
	r := fitWith(t, daily(60, 1, func(d, _, load float64) float64 { return 30 + 0.1*d + 6*load }), "y ~ date + load", nil)
	slice := fixture.Must(r.Data.Slice("load", "date=+20d"))
	agreeWithBruteForce(t, r, slice, inverse.Range{From: -5, To: 5}, 20, 40, 55)
	if s := solveOn(r, slice, 40); len(s.Crossings) != 1 || math.Abs(s.Crossings[0]-0.35) > 0.1 || len(s.Unsearched) > 0 {
		t.Errorf("crossings %v, unsearched %v", s.Crossings, s.Unsearched)
	}
}

func solveOn(r *analysis.Result, slice dataset.Slice, y float64, by ...float64) inverse.Solution {
	solver, row := fixture.Must(inverse.New(r, slice.Axis, 1)), analysis.Query(slice.Held)
	row.Y = y
	return fixture.Must(fixture.Must(solver, solver.AskBy(by)).Solve(row))
}

// agreeWithBruteForce compares solutions with predictions on a fine grid.
func agreeWithBruteForce(t *testing.T, r *analysis.Result, slice dataset.Slice, over inverse.Range, ys ...float64) {
	const steps = 700
	step := (over.To - over.From) / steps
	predict := func(x float64) analysis.Prediction { return fixture.Must(r.PredictAt(slice.At(x))) }
	var grid []analysis.Prediction
	for i := range steps {
		grid = append(grid, predict(over.From+(float64(i)+0.5)*step))
	}
	within := func(ranges []inverse.Range, x float64) bool {
		return slices.ContainsFunc(ranges, func(r inverse.Range) bool { return r.From <= x && x <= r.To })
	}
	// A curve is at y if it passes y there, smoothly or by a jump.
	passes := func(x, y float64, curve func(analysis.Prediction) float64) bool {
		before, after := curve(predict(x-step/1000))-y, curve(predict(x+step/1000))-y
		return before*after <= 0 || math.Abs(before) < 1e-3
	}
	for _, y := range ys {
		s := solveOn(r, slice, y)
		for i, p := range grid[1:] {
			x := p.Point[slice.Axis]
			listed := slices.ContainsFunc(s.Crossings, func(c float64) bool { return c >= x-step && c <= x })
			if (grid[i].Centre < y) != (p.Centre < y) && !listed && (x < s.Last || !within(s.Unsearched, x)) {
				t.Errorf("y = %v: missed a crossing in step %d", y, i)
			}
			for _, band := range []struct {
				analysis.Spread
				ranges []inverse.Range
			}{{p.Latent, s.Latent}, {p.Observation, s.Observation}} {
				depth := min(y-band.Lower, band.Upper-y) / (band.Upper - band.Lower)
				dip := x > s.Last && (r.Series.Found.Seasons[1] > 0.02 || r.Data.Design.ShortestPeriod(slice.Axis) > 0)
				if in := within(band.ranges, x); (depth > 0.01 && !in) || (depth < -0.01 && in && !dip) {
					t.Errorf("y = %v, step %d: the band is %v, but the ranges say %v", y, i, band.Spread, in)
				}
			}
		}
		for _, x := range s.Crossings {
			if !passes(x, y, func(p analysis.Prediction) float64 { return p.Centre }) {
				t.Errorf("y = %v: the mean is %v at a crossing", y, predict(x).Centre)
			}
		}
		for _, found := range s.Latent {
			for _, x := range []float64{found.From, found.To} {
				if x > over.From && x < over.To && !passes(x, y, func(p analysis.Prediction) float64 { return p.Latent.Lower }) &&
					!passes(x, y, func(p analysis.Prediction) float64 { return p.Latent.Upper }) {
					t.Errorf("y = %v: the band is %v at the end of a range", y, predict(x).Latent)
				}
			}
		}
	}
}

func TestSeriesTableLeadsWithWhatIsAhead(t *testing.T) {
	sawtooth := func(d, _, _ float64) float64 { return 35 + math.Mod(d, 25) }
	r := fitWith(t, daily(90, 1, sawtooth), "y ~ date", nil)
	slice := fixture.Must(r.Data.Slice("", ""))
	for y, want := range map[float64][]string{
		55.5: {"2025-01-07 ", "2024-12-18 latest of 6 crossings so far"},
		45.5: {"2024-12-28 above it since then; 6 earlier", "not again "},
		10:   {"not reached now above it"},
	} {
		s := solveOn(r, slice, y)
		var got []string
		for _, line := range s.Lines(r.Data.Variables[slice.Axis]) {
			date, _, _ := strings.Cut(line.Crossing, "T")
			got = append(got, date+" "+line.Remark)
		}
		if !slices.Equal(got, want) {
			t.Errorf("y = %v: got %q, want %q", y, got, want)
		}
	}
}

func TestChanceFollowsTheReflectionPrinciple(t *testing.T) {
	// A level that takes a million days to revert is a random walk, here with a variance of 1 a day. The prior rules out any slope.
	r := fitWith(t, daily(40, 1, walk()), "y ~ date", func(s *recipe.Settings) {
		s.Series.Drift.Level = recipe.Wander{SD: math.Sqrt(1e6 / 2), Time: "1000000"}
		s.Noise = regression.Known(0.001)
		s.Own = []recipe.OwnPrior{{Weight: "date", Normal: regression.Normal{SD: 1e-9}}}
	})
	slice := fixture.Must(r.Data.Slice("", ""))
	last := r.Data.Variables[slice.Axis].Max
	now := fixture.Must(r.PredictAt(slice.At(last))).Centre
	for _, c := range []struct{ rise, days float64 }{{2, 4}, {-5, 30}, {8, 100}, {30, 2000}} {
		got := solveOn(r, slice, now+c.rise, last+c.days*day).Chances[0]
		curve := 2 * distuv.UnitNormal.Survival(math.Abs(c.rise)/math.Sqrt(c.days))
		// Seen once a day, a walk behaves as if the value were 0.5826 of a day's sd further off.
		daily := 2 * distuv.UnitNormal.Survival((math.Abs(c.rise)+0.5826)/math.Sqrt(c.days))
		if math.Abs(got.Latent-curve) > 0.02 || math.Abs(got.Observation-daily) > 0.025 {
			t.Errorf("%+v: got %+v, want %.3f and %.3f", c, got, curve, daily)
		}
	}
}

func TestChanceOfAPlainModel(t *testing.T) {
	// So tight a prior fixes the curve at 0, and leaves independent readings.
	r := fixture.Fit(t, "x,y\n1,0\n2,1\n3,-1\n4,0\n", "", regression.Scale(1e-9), regression.Known(1))
	slice := fixture.Must(r.Data.Slice("", ""))
	for y, readings := range map[float64]float64{2: 10, -3: 400, 3.7: 9000} {
		got := solveOn(r, slice, y, 4+readings).Chances[0]
		if want := 1 - math.Pow(distuv.UnitNormal.CDF(math.Abs(y)), readings); got.Latent > 0 || math.Abs(got.Observation-want) > 0.025 {
			t.Errorf("y = %v: got %+v, want %.3f", y, got, want)
		}
	}
	if fixture.Must(inverse.New(r, slice.Axis, 1)).AskBy([]float64{3}) == nil {
		t.Error("an input before the last row was accepted")
	}
}

func BenchmarkSeries(b *testing.B) {
	for name, c := range map[string]struct {
		days  int
		curve func(day, host, load float64) float64
	}{
		"line":   {300, func(d, _, _ float64) float64 { return 0.1 * d }},
		"season": {300, func(d, _, _ float64) float64 { return 0.1*d + week(d) }},
		"walk":   {300, walk()},
		"long":   {10_000, func(d, _, _ float64) float64 { return 0.004*d + week(d) }},
	} {
		r := fitWith(b, daily(c.days, 1, c.curve), "y ~ date", nil)
		slice := fixture.Must(r.Data.Slice("", ""))
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				solveOn(r, slice, 50)
			}
		})
	}
}

func TestSeasonalRangeIsThatOfTheFirstPassage(t *testing.T) {
	for _, way := range []float64{1, -1} {
		curve := func(d float64) float64 { return 50 + way*(0.1*d+week(d)) }
		r := fitWith(t, daily(90, 1, func(d, _, _ float64) float64 { return curve(d) }), "y ~ date", nil)
		slice := fixture.Must(r.Data.Slice("", ""))
		start := r.Data.Variables[slice.Axis].Min
		for _, rise := range []float64{12, 13.1, 14.5} {
			truth := 89.0
			for 0.1*truth+week(truth) < rise {
				truth += 0.01
			}
			s := solveOn(r, slice, 50+way*rise)
			got := s.Next(s.Last).Latent
			// The troughs take over a month longer than the peaks to get there.
			if from, to := (got.From-start)/day, (got.To-start)/day; !(from <= truth && truth <= to && to < truth+22) {
				t.Errorf("by %v: the curve first passes on day %.1f, but the range is %.1f to %.1f", way*rise, truth, from, to)
			}
		}
	}
}

func TestSolvingASeriesStopsWithItsContext(t *testing.T) {
	csv := daily(200, 1, func(day, _, _ float64) float64 { return day/10 + math.Sin(2*math.Pi*day/7) })
	r := fitWith(t, csv, "y ~ date", func(*recipe.Settings) {})
	solver := fixture.Must(inverse.New(r, 1, 1))
	var cancel context.CancelFunc
	solver.Context, cancel = context.WithCancel(t.Context())
	cancel()
	if _, err := solver.Solve(fixture.Must(r.Target(dataset.Point{0, 0}, 10))); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
