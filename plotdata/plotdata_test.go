package plotdata_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

func fit(tau float64, x ...float64) (*regression.Posterior, error) {
	rows := [][]float64{{1, x[0]}, {1, x[1]}, {1, x[2]}}
	return regression.Fit(rows, []float64{-1, 1, 3}, regression.Model{Prior: regression.Scale(tau), Noise: regression.Known(1)})
}

// Both bands widen away from the three points at −1, 0 and 1.
func ExampleBands() {
	rows := [][]float64{{1, -1}, {1, 0}, {1, 1}}
	posterior, _ := regression.Fit(rows, []float64{-1, 1, 3}, regression.Model{Prior: regression.Scale(2), Noise: regression.Known(1)})

	xs := plotdata.Range{Min: 0, Max: 2}.Grid(3)
	var design [][]float64
	for _, x := range xs {
		design = append(design, []float64{1, x})
	}
	for _, b := range plotdata.Bands(posterior, xs, design, plotdata.Measure{Level: 0.95}) {
		fmt.Printf("x = %v: latent sd %.3f, observation sd %.3f\n", b.X, b.Latent.SD, b.Observation.SD)
	}
	// Output:
	// x = 0: latent sd 0.555, observation sd 1.144
	// x = 1: latent sd 0.867, observation sd 1.324
	// x = 2: latent sd 1.444, observation sd 1.757
}

func ExampleTicks() {
	fmt.Println(plotdata.Ticks(plotdata.Range{Min: -0.07, Max: 0.83}, 5))
	// Output: [{0 0} {0.2 0.2} {0.4 0.4} {0.6 0.6} {0.8 0.8}]
}

func TestTicksAreRoundDistinctAndInside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 3000 {
		width := math.Pow(10, 60*random.Float64()-30)
		from := width * random.NormFloat64() * math.Pow(10, float64(random.IntN(9)))
		r, rows, most := plotdata.Range{Min: from, Max: from + width}, 3+random.IntN(40), 4+random.IntN(8)
		fitted, rowTicks := plotdata.RowTicks(r, rows, most)
		if !fitted.Contains(r.At(0.031)) || !fitted.Contains(r.At(0.969)) {
			t.Fatalf("%v became %v", r, fitted)
		}
		for axis, ticks := range map[plotdata.Range][]plotdata.Tick{r: plotdata.Ticks(r, most), fitted: rowTicks} {
			if len(ticks) == 0 || len(ticks) > most {
				t.Fatalf("%v: %d ticks of at most %d", axis, len(ticks), most)
			}
			for _, tick := range ticks {
				var read float64
				if _, err := fmt.Sscan(tick.Label, &read); err != nil || read != tick.Value || !axis.Pad(1e-6).Contains(read) {
					t.Fatalf("%v: tick %v", axis, tick)
				}
			}
		}
	}
	for _, r := range []plotdata.Range{{1, 1}, {2, 1}, {math.NaN(), 1}, {0, math.Inf(1)}} {
		if ticks := plotdata.Ticks(r, 5); ticks != nil {
			t.Errorf("%v has ticks %v", r, ticks)
		}
	}
}

func TestDateTicks(t *testing.T) {
	start := time.Date(2025, 12, 30, 21, 10, 0, 0, time.UTC)
	for span, want := range map[time.Duration]string{
		7 * time.Hour: "22:00|31 Dec|02:00|04:00|", 24 * 20 * time.Hour: "5 Jan|12 Jan|19 Jan|",
		24 * 300 * time.Hour: "Jan 2026|Mar 2026|May 2026|Jul 2026|Sep 2026|", 24 * 365 * 30 * time.Hour: "2030|2040|2050|",
	} {
		var got string
		for _, tick := range plotdata.DateTicks(plotdata.Range{Min: float64(start.Unix()), Max: float64(start.Add(span).Unix())}, 5) {
			got += tick.Label + "|"
		}
		if got != want {
			t.Errorf("%v: %s, want %s", span, got, want)
		}
	}
}

func TestContourIsALevelSetOfThePosterior(t *testing.T) {
	p, _ := fit(2, 0, 1, 2) // Λ = [13/4 3; 3 21/4], m = (−84/129, 220/129)
	for _, point := range plotdata.Contour(p.Weight(0), p.Weight(1), 0.9) {
		a, b := point.X+84./129, point.Y-220./129
		if distance := 13./4*a*a + 6*a*b + 21./4*b*b; math.Abs(distance+2*math.Log(0.1)) > 1e-9 {
			t.Fatalf("%v is at squared distance %v", point, distance)
		}
	}
}

func TestCurvesBendSmoothly(t *testing.T) {
	at := func(tau float64) [][]plotdata.Point {
		p, _ := fit(tau, 0, 1, 2)
		return plotdata.Curves(p, []float64{3, 4}, [][]float64{{1, 3}}, 5, 7)
	}
	before, after := at(2), at(2.01)
	for k := range before {
		if moved := math.Abs(after[k][0].Y - before[k][0].Y); moved == 0 || moved > 0.02 || !math.IsNaN(after[k][1].Y) {
			t.Errorf("curve %d went from %v to %v", k, before[k], after[k])
		}
	}
}

func TestSweepFindsThePeakOfTheEvidence(t *testing.T) {
	sweep, err := plotdata.NewSweep(t.Context(), plotdata.Range{Min: -2, Max: 3}, 41, func(tau float64) (*regression.Posterior, error) {
		return regression.Fit([][]float64{{1}}, []float64{5}, regression.Model{Prior: regression.Scale(tau), Noise: regression.Known(3)})
	})
	if err != nil || math.Abs(sweep.Peak.X-math.Log10(4)) > 1e-3 { // τ² = 5² − 3²
		t.Errorf("peak %v, %v", sweep.Peak, err)
	}
}
