package drift

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// projection returns by row what a unit of the series there adds to the
// least-squares weights, summed over that row and the later ones of its track.
// The weights of other inputs take no part.
func (t *table) projection(others []int) [][]float64 {
	p := len(t.design[0])
	columns := newMatrix(p, len(t.rows))
	for i, r := range t.rows {
		for j, x := range t.design[i] {
			columns[j][i] = x / math.Sqrt(r.noise)
		}
	}
	for _, j := range others {
		clear(columns[j])
	}
	l := gram(columns)
	l.factor()
	sums := newMatrix(len(t.rows), p)
	for i, sum := range slices.Backward(sums) {
		floats.AddScaled(sum, 1/t.rows[i].noise, t.design[i])
		l.solve(sum)
		l.solveTransposed(sum)
		if i+1 < len(sums) && !t.rows[i+1].first {
			floats.Add(sum, sums[i+1])
		}
	}
	return sums
}

// tally is sums of the drift over time, which the filter estimates beside its state.
// Their estimates are linear in the columns, so it finds the weight that each gives to each row.
type tally struct {
	cross      []vector // each sum's covariance with the state
	covariance triangle
}

// add adds a multiple of one element of the state, whose covariance is p, to each sum.
func (t *tally) add(factor float64, multiples []float64, element int, p *matrix) {
	for a := range multiples {
		x := factor * multiples[a]
		for b := range a + 1 {
			y := factor * multiples[b]
			t.covariance[a][b] += x*t.cross[b][element] + y*t.cross[a][element] + x*y*p[element][element]
		}
	}
	for a := range multiples {
		for e := range t.cross[a] {
			t.cross[a][e] += factor * multiples[a] * p[element][e]
		}
	}
}

// observe conditions the sums on a row. It writes how far a unit surprise there moves each.
func (t *tally) observe(g *gain, moves []float64) {
	for a := range moves {
		moves[a] = t.cross[a].dot(g.sees())
		floats.AddScaled(t.covariance[a][:a+1], -moves[a]*g.scale*g.scale, moves[:a+1])
		for e, k := range g.update {
			t.cross[a][e] -= moves[a] * k
		}
	}
	floats.Scale(g.scale*g.scale, moves)
}

// Average returns the weights that best fit the curve plus the rate's integral
// over the rows, plus each track's mean level. Unlike the raw weights, these are
// identified however the rate wanders. Steps are no part of them.
func (n *Node) Average() []Estimate { return n.average() }

func (n *Node) newAverage() []Estimate {
	table, values := n.model.table, n.values()
	projection := n.model.shared(projectionKey{}, func() [][]float64 { return table.projection(n.model.others) })
	p := len(projection[0])
	t, moves, left := &tally{make([]vector, p), newMatrix(p, p)}, newMatrix(len(values), p), newMatrix(p, len(values[0]))
	var covariance matrix
	for _, track := range table.tracks {
		var precision float64
		for _, r := range table.rows[track.from:track.to] {
			precision += 1 / r.noise
		}
		levelShare := func(i int) float64 { return n.filter.gains[i].loading / (table.rows[i].noise * precision) }
		for i := track.from; i < track.to; i++ {
			g, grown := &n.filter.gains[i], n.growth.between[i]
			if i > track.from { // only what the integral gains between rows counts, which leaves out the steps
				t.add(-1, projection[i], integral, &covariance)
			}
			advance(&covariance, &n.levelMoves[i], &n.rateMoves[i], n.level.Diffusion*grown, n.rate.Diffusion*grown)
			for a := range t.cross {
				t.cross[a] = g.forward(t.cross[a])
			}
			t.add(1, projection[i], integral, &covariance)
			t.add(levelShare(i), projection[track.from], level, &covariance)
			t.observe(g, moves[i])
			covariance = n.filter.covariances[i]
		}
		// The same steps backwards give each row's weight; later is that of the state after the row.
		for a := range left {
			var later vector
			for i := track.to - 1; i >= track.from; i-- {
				g := &n.filter.gains[i]
				weight := moves[i][a] + g.update.dot(later)
				floats.AddScaled(left[a], -weight, values[i])
				later[level] += levelShare(i)*projection[track.from][a] - g.loading*weight
				later[integral] += projection[i][a] - weight
				later = g.backward(later)
				later[integral] -= projection[i][a]
			}
		}
	}
	t.covariance.factor()
	estimates := make([]Estimate, p)
	for a := range left {
		left[a][len(n.columns)+a]++
		estimates[a] = n.withoutSeasons(left[a], 0)
		n.seasons.solve(estimates[a].Loadings)
		estimates[a].Loadings = slices.Concat(estimates[a].Loadings, t.covariance[a])
	}
	return estimates
}
