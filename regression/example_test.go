package regression_test

import (
	"context"
	"fmt"
	"log"
	"math"

	"github.com/credible/credible/regression"
)

// Three points, a prior scale of 2 and a known noise of 1.
func Example() {
	rows := [][]float64{{1, -1}, {1, 0}, {1, 1}} // intercept, x
	model := regression.Model{Prior: regression.Scale(2), Noise: regression.Known(1)}
	posterior, err := regression.Fit(rows, []float64{-1, 1, 3}, model)
	if err != nil {
		log.Fatal(err)
	}
	curve, _ := posterior.Latent([]float64{1, 0})
	reading, _ := posterior.Observation([]float64{1, 0})
	fmt.Printf("slope %.4f ± %.4f\n", posterior.Weight(1).Mean(), posterior.Weight(1).SD())
	fmt.Printf("at x = 0: latent sd %.4f, observation sd %.4f\n", curve.SD(), reading.SD())
	// Output:
	// slope 1.7778 ± 0.6667
	// at x = 0: latent sd 0.5547, observation sd 1.1435
}

// Rows arrive in batches, and one solver answers several priors.
func ExampleSolver() {
	sums, _ := regression.NewSums(2)
	for _, batch := range []regression.Batch{
		{Columns: [][]float64{{1, 1, 1}, {1, 2, 3}}, Y: []float64{2.5, 3.8, 4.5}},
		{Columns: [][]float64{{1, 1}, {4, 5}}, Y: []float64{6.2, 8}},
	} {
		if err := sums.Add(batch); err != nil {
			log.Fatal(err)
		}
	}
	solver, _ := regression.NewSolver(sums, nil)
	for _, prior := range []regression.Prior{regression.Auto(10), regression.Scale(0.3)} {
		posterior, _ := solver.Posterior(regression.Model{Prior: prior})
		lower, upper := posterior.Weight(1).Interval(0.95)
		fmt.Printf("slope from %.3f to %.3f, noise %.3f\n", lower, upper, posterior.Noise().Mean())
	}
	// Output:
	// slope from 0.961 to 1.717, noise 0.519
	// slope from -0.258 to 1.464, noise 4.037
}

// A disk gains about 1% a day, and is cleaned on day 20.
func ExampleFitSeries() {
	var series regression.Series
	for day := range 40 {
		t := float64(day)
		used := 50 + t + 0.3*math.Sin(t*t)
		if day >= 20 {
			used -= 25
		}
		series.Readings = append(series.Readings, regression.Reading{Time: t, Row: []float64{1, t}, Y: used})
	}
	posterior, err := regression.FitSeries(context.Background(), series, regression.Model{})
	if err != nil {
		log.Fatal(err)
	}
	step := posterior.Features().Steps[0]
	curve, _ := posterior.At(regression.Input{Row: []float64{1, 60}, Time: 60})
	fmt.Printf("a step of %.0f on day %.0f; %.1f a day; %.0f on day 60\n", step.Size, step.Time, posterior.Weight(1).Mean(), curve.Mean())
	// Output: a step of -25 on day 20; 1.0 a day; 85 on day 60
}
