package regression_test

import (
	"fmt"
	"testing"

	"github.com/credible/credible/regression"
)

func BenchmarkAdd(b *testing.B) {
	for _, p := range []int{2, 21, 200} {
		for _, sigma := range []float64{1, 1e-9} { // the second needs extended precision
			rows, y := simulate(seeded(1), 4096, p, sigma)
			data, sums := batch(rows, y, nil), must(regression.NewSums(p))
			b.Run(fmt.Sprintf("weights=%d/noise=%g", p, sigma), func(b *testing.B) {
				for b.Loop() {
					must(0, sums.Add(data))
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(y)), "ns/row")
			})
		}
	}
}

func BenchmarkPosterior(b *testing.B) {
	for _, size := range [][2]int{{5, 2}, {100, 2}, {5000, 21}, {5000, 200}} {
		rows, y := simulate(seeded(1), size[0], size[1], 1)
		sums := sumsOf(batch(rows, y, nil))
		for name, prior := range map[string]regression.Prior{"auto": regression.Auto(10), "scale": regression.Scale(2)} {
			model, solver := regression.Model{Prior: prior}, must(regression.NewSolver(sums, nil))
			posterior, next := must(solver.Posterior(model)), 0
			for step, run := range map[string]func(){
				"first":    func() { must(must(regression.NewSolver(sums, nil)).Posterior(model)) },
				"again":    func() { must(solver.Posterior(model)).Weight(0).Interval(0.95) },
				"interval": func() { must(posterior.Observation(rows[0])).Interval(0.95) },
				"loo": func() {
					next = (next + 1) % len(y)
					must(posterior.LeaveOneOut(rows[next], y[next], 1))
				},
			} {
				b.Run(fmt.Sprintf("%dx%d/%s/%s", size[0], size[1], name, step), func(b *testing.B) {
					for b.Loop() {
						run()
					}
				})
			}
		}
	}
}

func BenchmarkFit(b *testing.B) {
	for _, size := range [][2]int{{3, 2}, {1_000_000, 2}, {1_000_000, 21}} {
		rows, y := simulate(seeded(1), size[0], size[1], 1)
		b.Run(fmt.Sprintf("%dx%d", size[0], size[1]), func(b *testing.B) {
			for b.Loop() {
				must(regression.Fit(rows, y, regression.Model{}))
			}
		})
	}
}

// BenchmarkSmallAnswer is the engine's work for one of many groups.
func BenchmarkSmallAnswer(b *testing.B) {
	for _, n := range []int{10, 100} {
		rows, y := simulate(seeded(1), n, 2, 1)
		sums := sumsOf(batch(rows, y, nil))
		for _, scored := range []int{0, n} {
			b.Run(fmt.Sprintf("rows=%d/scored=%d", n, scored), func(b *testing.B) {
				for b.Loop() {
					posterior := must(must(regression.NewSolver(sums, nil)).Posterior(regression.Model{}))
					for j := range 2 {
						posterior.Weight(j).Interval(0.95)
						posterior.Weight(j).Above(0)
					}
					for i := range scored {
						must(posterior.LeaveOneOut(rows[i], y[i], 1))
					}
				}
			})
		}
	}
}
