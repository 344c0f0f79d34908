package audit

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestSortMatchesTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	special := []float64{0, math.Copysign(0, -1), math.Inf(1), math.Inf(-1), math.MaxFloat64, -5e-324, 1, math.Nextafter(1, 2)}
	for name, next := range map[string]func() float64{
		"normal":   random.NormFloat64,
		"ties":     func() float64 { return math.Round(3 * random.NormFloat64()) },
		"constant": func() float64 { return -7 },
		"narrow":   func() float64 { return 1e9 + 1e-5*random.NormFloat64() },
		"strays":   func() float64 { return []float64{1 + 1e-12*random.Float64(), -1e300}[random.IntN(100)/99] },
		"special":  func() float64 { return special[random.IntN(len(special))] },
	} {
		for _, n := range []int{1, 2, 5000} {
			values := make([]float64, n)
			for i := range values {
				values[i] = next()
			}
			want, original := slices.Sorted(slices.Values(values)), slices.Clone(values)
			sorted := newAuditor(nil, n).sort(values)
			for rank := range want {
				if sorted.at(rank) != want[rank] {
					t.Fatalf("%s: %v at rank %d of %d, want %v", name, sorted.at(rank), rank, n, want[rank])
				}
			}
			sorted.normalise()
			for i, x := range original[:min(n, 50)] {
				below, _ := slices.BinarySearch(want, x)
				ties := len(slices.DeleteFunc(slices.Clone(want), func(other float64) bool { return other != x }))
				rank := distuv.UnitNormal.CDF(values[i])*(float64(n)+0.25) + 0.375
				if want := float64(below) + float64(ties+1)/2; !(math.Abs(rank-want) < 1e-6) {
					t.Fatalf("%s: %v has the rank %v of %d, want %v", name, x, rank, n, want)
				}
			}
		}
	}
}

type student struct{ distuv.StudentsT }

func (s student) SD() float64 { return s.StdDev() }

func (s student) Density(x float64) float64 { return s.Prob(x) }

func TestScoresAreCloseInHeavyTails(t *testing.T) {
	for _, freedom := range []float64{1, 3, 100} {
		d := student{distuv.StudentsT{Mu: 5, Sigma: 0.1, Nu: freedom}}
		s := newScorer(d)
		for z := -7.0; z < 7; z += 0.013 {
			got, want := s.score(d.Quantile(distuv.UnitNormal.CDF(z))), min(max(z, -maxScore), maxScore)
			if !(math.Abs(got-want) < 1e-4*(1+z*z)) {
				t.Fatalf("with %v degrees of freedom: %v, want %v", freedom, got, want)
			}
		}
	}
}
