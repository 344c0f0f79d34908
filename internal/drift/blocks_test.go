package drift

import (
	"math"
	"math/rand/v2"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// TestBlocksForecastAsEveryRowDoes logs the errors that docs/model.md reports.
func TestBlocksForecastAsEveryRowDoes(t *testing.T) {
	const n = 50_000
	random := rand.New(rand.NewPCG(1, 1))
	for name, p := range map[string][2]Process{
		"no drift": {{Time: 1}, {Time: 1}}, "random walk": {{0.01 * n, math.Inf(1)}, {Time: 1}},
		"fast level": {{0.3 * n, 10. / n}, {Time: 1}},
		"slow level": {{0.01 * n, 0.02}, {Time: 1}}, "rate": {{Time: 1}, {1e6, 0.15}},
	} {
		truth, readings := &Node{scales: scales{level: p[0], rate: p[1]}}, make([]Reading, n)
		var state vector
		for i := range readings {
			state = truth.wander(state, 1./n, 1, random)
			y := state[level] + state[integral] + random.NormFloat64()
			readings[i] = Reading{Time: float64(i), Row: []float64{1, float64(i)}, Y: y, Error: 1}
		}
		fine, c := newTable(readings)
		fine.waves = newMatrix(n, 0)
		var worstWidth, worstMean float64
		exact, blocked := forecaster(fine, c, p), forecaster(fine.summarise(), c, p)
		for _, ahead := range []float64{1, 100, 0.3 * n} {
			mean, sd := exact(n - 1 + ahead)
			blockMean, blockSD := blocked(n - 1 + ahead)
			worstWidth, worstMean = max(worstWidth, math.Abs(blockSD/sd-1)), max(worstMean, math.Abs(blockMean-mean)/sd)
		}
		t.Logf("%s: widths within %.2g, means within %.2g sds", name, worstWidth, worstMean)
		if !(worstWidth < 0.01 && worstMean < 0.05) {
			t.Errorf("%s: blocks forecast otherwise", name)
		}
	}
}

// forecaster predicts a reading of a line with the given drift, under a flat prior and a σ of 1.
func forecaster(t *table, c clock, p [2]Process) func(time float64) (mean, sd float64) {
	m := &Model{table: t, clock: c, values: new(sync.Map)}
	node := &Node{model: m}
	node.scales = scales{p[0], p[1], levelMoves(t.rows, p[0].Time), rateMoves(t.rows, p[1].Time), newGrowth(t.rows, nil, 0)}
	node.whiten()
	l := gram(node.White)
	l.factor()
	return func(time float64) (mean, sd float64) {
		point, _ := m.Locate(time, 0)
		e := node.Read(make([]float64, node.Columns()), point, []float64{1, time}, Level|Integral)
		l[:2].solve(e.Row)
		return e.Offset + floats.Dot(e.Row, l[2][:2]), math.Sqrt(1 + e.Variance + floats.Dot(e.Row, e.Row))
	}
}
