package residual

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/regression"
)

// The engine's answer comes from sums in double-double.
func TestSplineFitAgreesWithTheEngine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, draw := range map[string]func() float64{
		"normal":      random.NormFloat64,
		"Unix times":  func() float64 { return 1.7e9 + float64(random.IntN(1e5)) },
		"skewed":      func() float64 { return math.Exp(random.NormFloat64()) },
		"two values":  func() float64 { return float64(random.IntN(2)) },
		"five values": func() float64 { return 0.1 * float64(random.IntN(5)) },
		"mostly zero": func() float64 { return max(0, random.Float64()-0.6) },
	} {
		for _, n := range []int{30, 100, 1000} {
			x, y := make([]float64, n), make([]float64, n)
			for i := range x {
				x[i], y[i] = draw(), random.NormFloat64()
			}
			columns := dataset.NewBend(x, bendKnots, n).Columns(x, nil)
			sums, _ := regression.NewSums(len(columns))
			_ = sums.Add(regression.Batch{Columns: columns, Y: y}) // a fault would show as a wrong rank
			solver, _ := regression.NewSolver(sums, nil)
			want := splineFit{float64(solver.Rank()), floats.Dot(y, y) - solver.ResidualSumOfSquares()}
			_, got := fitSpline(append(columns, slices.Clone(y)))
			if got.added != want.added || math.Abs(got.explained-want.explained) > 1e-4 {
				t.Errorf("%s, %d rows: got %+v, want %+v", name, n, got, want)
			}
		}
	}
}
