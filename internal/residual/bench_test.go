package residual_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/regression"
)

// soundFits fits some tables of a plane with even noise.
func soundFits(b *testing.B, tables, rows, inputs int) (fits []*analysis.Result) {
	random := rand.New(rand.NewPCG(1, 2))
	for range tables {
		var csv strings.Builder
		for j := range inputs {
			fmt.Fprintf(&csv, "x%d,", j)
		}
		csv.WriteString("y\n")
		for range rows {
			y := random.NormFloat64()
			for range inputs {
				x := 10 * random.Float64()
				y += x
				fmt.Fprintf(&csv, "%.4f,", x)
			}
			fmt.Fprintf(&csv, "%.4f\n", y)
		}
		fits = append(fits, fixture.Fit(b, csv.String(), "y ~ .", regression.Prior{}, regression.Learn()))
	}
	return fits
}

// BenchmarkChecks takes many small tables in turn, so that false alarms cost their share and no branch is learned.
func BenchmarkChecks(b *testing.B) {
	for _, size := range []struct{ tables, rows, inputs int }{{200, 100, 1}, {1, 20_000, 1}, {1, 20_000, 20}, {1, 20_000, 199}} {
		b.Run(fmt.Sprintf("%dx%d", size.rows, size.inputs), func(b *testing.B) {
			fits := soundFits(b, size.tables, size.rows, size.inputs)
			run := func(name string, check func(r *analysis.Result)) {
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					for i := 0; b.Loop(); i++ {
						check(fits[i%len(fits)])
					}
				})
			}
			run("examine", func(r *analysis.Result) { residual.Examine(r.Data) })
			run("notes", func(r *analysis.Result) { diagnose.Preview(r) })
			run("pilot", func(r *analysis.Result) { r.Data.Pilot(r.Data.Solver, r.Data.Rows, r.Data.Rows) })
			run("uneven", func(r *analysis.Result) { analysis.Prepare(r.Data).IsUneven() })
		})
	}
}
