package drift

import (
	"math"
	"math/cmplx"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// TestALearnedNodeIsItsGaussianProcess checks what a stated drift cannot reach: random
// walks, growth and changing seasons. The weights are held at zero, which leaves the process alone.
func TestALearnedNodeIsItsGaussianProcess(t *testing.T) {
	const n, period = 48, 4
	random, level := rand.New(rand.NewPCG(1, 1)), 10.0
	readings := make([]Reading, n)
	for i := range readings {
		level *= math.Exp(0.05 + 0.05*random.NormFloat64())
		season := []float64{0.3, -0.1, 0.1, -0.3}[i%period] * (1 + float64(i)/n)
		readings[i] = Reading{Time: float64(i), Row: []float64{1}, Y: level * (1 + season + 0.02*random.NormFloat64()), Error: 1}
	}
	m, err := Fit(t.Context(), readings, Options{Learn: true, Grow: true, Seasons: []Season{{Period: period}}, LastPlace: 1e-9})
	if err != nil {
		t.Fatal(err)
	}
	full := func(n *Node) bool { return n.growth.power > 0 && n.strengths[0].change > 0 && n.rate.Diffusion > 0 }
	if !slices.ContainsFunc(m.Nodes, full) {
		t.Fatal("no node has everything")
	}
	for _, node := range m.Nodes {
		k := denseCovariance(node, n+6, period)
		observed := mat.NewSymDense(n, nil)
		observed.CopySym(k)
		y := mat.NewVecDense(n, nil)
		for i, r := range readings {
			observed.SetSym(i, i, k.At(i, i)+node.growth.at[i])
			y.SetVec(i, r.Y)
		}
		var factor mat.Cholesky
		factor.Factorize(observed)
		if math.Abs(2*node.LogScale-factor.LogDet()) > 1e-5 {
			t.Errorf("log determinant %v, want %v", 2*node.LogScale, factor.LogDet())
		}
		for _, i := range []int{0, 17, n - 1, n + 5} {
			var solved mat.VecDense
			across := mat.NewVecDense(n, mat.Row(nil, i, k)[:n])
			if err := factor.SolveVecTo(&solved, across); err != nil {
				t.Fatal(err)
			}
			point, _ := m.Locate(float64(i), 0)
			got := node.Read(make([]float64, node.Columns()), point, []float64{1}, Level|Integral|Seasons)
			mean, variance := mat.Dot(&solved, y), k.At(i, i)-mat.Dot(&solved, across)
			if math.Abs(got.Offset/mean-1) > 1e-5 || math.Abs((got.Variance+floats.Dot(got.Loadings, got.Loadings))/variance-1) > 1e-4 {
				t.Errorf("at %d: %+v, want mean %v and variance %v", i, got, mean, variance)
			}
		}
	}
}

// denseCovariance sums the effect of every innovation on every pair of times, by Simpson's rule.
func denseCovariance(node *Node, times, period int) *mat.SymDense {
	rows := len(node.growth.at)
	span := float64(rows - 1)
	k := mat.NewSymDense(times, nil)
	add := func(variance float64, effect func(time float64) float64) {
		v := mat.NewVecDense(times, nil)
		for i := range times {
			v.SetVec(i, effect(float64(i)/span))
		}
		k.SymRankOne(k, variance, v)
	}
	kick := func(at, from, levelVariance, rateVariance float64) {
		after := func(effect func(lag float64) float64) func(float64) float64 {
			return func(time float64) float64 {
				if time < from {
					return 0
				}
				return effect(time - at)
			}
		}
		add(levelVariance, after(func(lag float64) float64 { return math.Exp(-lag / node.level.Time) }))
		add(rateVariance, after(func(lag float64) float64 {
			return min(node.rate.Time, 1e12) * -math.Expm1(-lag/min(node.rate.Time, 1e12))
		}))
	}
	start := func(p Process) float64 { return p.Diffusion * stationary(p.Time) * node.growth.at[0] }
	kick(0, 0, start(node.level), start(node.rate))
	const parts = 32
	for i := 1; i < times; i++ {
		grown := (node.growth.at[min(i-1, rows-1)] + node.growth.at[min(i, rows-1)]) / 2
		for s := range parts + 1 {
			weight := float64(2 + 2*(s%2))
			if s%parts == 0 {
				weight = 1
			}
			weight *= grown / (3 * parts * span)
			kick((float64(i-1)+float64(s)/parts)/span, float64(i)/span, weight*node.level.Diffusion, weight*node.rate.Diffusion)
		}
	}
	for _, c := range node.columns {
		harmonic := node.model.cycles[0].harmonics[c.wave]
		add(c.variance*node.filter.typical(), func(time float64) float64 {
			wave := cmplx.Exp(complex(0, 2*math.Pi*math.Abs(harmonic)*(time-1)*span/float64(period)))
			size := math.Cos(math.Pi*float64(c.change)*min(time, 1)) * math.Sqrt(node.growth.at[min(int(time*span+0.5), rows-1)])
			if harmonic < 0 {
				return size * imag(wave)
			}
			return size * real(wave)
		})
	}
	return k
}

func TestABlockHasTheCovarianceOfItsMean(t *testing.T) {
	const count = 9
	for _, time := range []float64{0.02, 0.3, 5, 3000} {
		var own, outside float64 // with itself, and with the level one unit after its middle
		for i := range count {
			at := float64(i)/(count-1) - 0.5
			outside += math.Exp(-(1-at)/time) / count
			for j := range count {
				own += time / 2 * math.Exp(-math.Abs(float64(i-j))/(count-1)/time) / (count * count)
			}
		}
		loading, extra, _ := average(count, 1, time)
		if math.Abs(loading*loading*time/2+extra-own) > 1e-4 || math.Abs(loading*math.Exp(-1/time)-outside) > 1e-7 {
			t.Errorf("time %v: loading %v and extra %v, for a variance of %v", time, loading, extra, own)
		}
	}
}
