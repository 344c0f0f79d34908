package drift

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"
)

// Node is a series at one set of scales, where it is an ordinary regression.
type Node struct {
	// Weight is the node's share of the posterior under a vague prior on the weights.
	Weight float64
	// LogPrior makes up for the nodes that this one stands for.
	LogPrior float64
	// White holds the design columns and then y, whitened and with the seasons integrated out.
	White [][]float64
	// Rows is how many independent readings White is worth, and LogScale the sum of their log sds.
	Rows     int
	LogScale float64

	model *Model
	scales
	strengths strengths
	sigma     float64 // the likeliest
	columns   []seasonal
	filter    filter
	last      [][]vector  // each track's final states
	seasons   triangle    // the factor of the seasonal weights' precision
	explained [][]float64 // for each column of White, the seasonal weights that best fit it
	smoother  func() *smoother
	average   func() []Estimate
}

// values returns the node's columns by row. Nodes that differ only in their drift share them.
func (n *Node) values() [][]float64 {
	key := valuesKey{growth: n.growth}
	for c, s := range n.strengths {
		key.shape[c] = strength{size: min(s.size, 1), change: min(s.change, 1)}
	}
	t := n.model.table
	return n.model.shared(key, func() [][]float64 { return t.values(n.columns, n.growth, t.design, t.y) })
}

// shared builds a matrix once for all the nodes that ask for it by the same key.
func (m *Model) shared(key any, build func() [][]float64) [][]float64 {
	once, _ := m.values.LoadOrStore(key, sync.OnceValue(build))
	return once.(func() [][]float64)()
}

type projectionKey struct{}

type valuesKey struct {
	growth *growth
	shape  strengths
}

func (n *Node) whiten() {
	rows, k := n.model.table.rows, len(n.columns)
	n.filter, n.last = filter{covariances: make([]matrix, len(rows))}, nil
	n.filter.run(rows, n.scales)
	values := n.values()
	// The prior on each seasonal weight is one more row.
	whiteSeasons := borrowMatrix(k, len(rows)+k)
	defer whiteSeasons.release()
	white := slices.Concat(whiteSeasons.rows, newMatrix(len(values[0])-k, len(rows)+k))
	n.filter.whiten(values, white, func(i int, states []vector) {
		if i == len(rows)-1 || rows[i+1].first {
			n.last = append(n.last, append([]vector(nil), states...))
		}
	})
	typical := n.filter.typical()
	for j, c := range n.columns {
		white[j][len(rows)+j] = 1 / math.Sqrt(c.variance*typical)
	}
	n.seasons = gram(white[:k])
	n.seasons.factor()
	n.explained = newMatrix(len(white)-k, k)
	for c, column := range white[k:] {
		weights := n.explained[c]
		for j := range weights {
			weights[j] = floats.Dot(white[j], column)
		}
		n.seasons.solve(weights)
		n.seasons.solveTransposed(weights)
		for j, w := range weights {
			floats.AddScaled(column, -w, white[j])
		}
	}
	n.White, n.Rows = slices.Clone(white[k:]), n.filter.scored
	n.LogScale = (n.filter.logDeterminant + n.filter.logPriorVariance(n.columns)) / 2
	for j, row := range n.seasons {
		n.LogScale += math.Log(row[j])
	}
	for _, contrast := range n.model.contrasts { // their noise is known, so scale it to be σ
		for j, x := range contrast {
			n.White[j] = append(n.White[j], x*n.sigma)
		}
		n.Rows++
		n.LogScale -= math.Log(n.sigma)
	}
	n.average = sync.OnceValue(n.newAverage)
	n.smoother = sync.OnceValue(func() *smoother { return n.filter.newSmoother(n.values()) })
}

// logEvidence is up to a constant that all nodes share.
func (n *Node) logEvidence(sigma noise) float64 {
	l := gram(n.White)
	l.factor()
	return sigma.judge(l, 0, n.Rows, 2*n.LogScale).logEvidence
}

// Loadings returns the most loadings that any of the node's estimates has.
func (n *Node) Loadings() int { return len(n.columns) + len(n.White) - 1 }

// Drift returns the node's level and rate, in the caller's time and in units of σ.
func (n *Node) Drift() (level, rate Process) {
	span := n.model.clock.span
	return Process{n.level.Diffusion / span, n.level.Time * span}, Process{n.rate.Diffusion / (span * span * span), n.rate.Time * span}
}

// Growth returns the power of the level by which every sd grows, and the
// factor that this puts on the sd of the newest readings.
func (n *Node) Growth() (power, newest float64) {
	tracks := n.model.table.tracks
	for _, track := range tracks {
		newest += n.growth.at[track.to-1] / float64(len(tracks))
	}
	return n.growth.power, math.Sqrt(newest)
}

// Seasons returns the places, among those offered, of the seasons that the node has.
func (n *Node) Seasons() (places []int) {
	for c, cycle := range n.model.cycles {
		if n.strengths[c].size > 0 {
			places = append(places, cycle.index)
		}
	}
	return places
}

// Shortest returns the period of the shortest wave that shapes the seasons, or 0 if no
// node has any. A wave that bends the curve far less than another does cannot turn it.
func (m *Model) Shortest() (period float64) {
	periods, sizes := make([]float64, waveCount(m.cycles)), make([]float64, waveCount(m.cycles))
	for _, c := range m.cycles {
		for j, k := range c.harmonics {
			periods[c.offset+j] = c.Period / math.Abs(k)
		}
	}
	for _, n := range m.Nodes {
		for j, weight := range n.seasonalWeights() {
			sizes[n.columns[j].wave] += n.Weight * math.Abs(weight)
		}
	}
	var sharpest float64
	for w, size := range sizes {
		sharpest = max(sharpest, size/(periods[w]*periods[w]))
	}
	for w, size := range sizes {
		if size/(periods[w]*periods[w]) > sharpest/3 {
			period = min(cmp.Or(period, periods[w]/2), periods[w]/2) // half, for the fainter waves
		}
	}
	if period > 0 {
		period = max(period, slices.Min(periods))
	}
	return period
}

// leastSquares returns the design's weights under a vague prior, and the norm of the whitened residuals.
func (n *Node) leastSquares() (weights []float64, misfit float64) {
	l, last := gram(n.White), len(n.White)-1
	l.factor()
	weights = l[last][:last]
	l[:last].solveTransposed(weights)
	return weights, l[last][last]
}

// seasonalWeights returns the best estimate of the seasonal columns' weights, under a vague prior on the design's.
func (n *Node) seasonalWeights() []float64 {
	design, _ := n.leastSquares()
	weights := slices.Clone(n.explained[len(design)])
	for j, w := range design {
		floats.AddScaled(weights, -w, n.explained[j])
	}
	return weights
}
