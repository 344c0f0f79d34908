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
type tally struct {
	means      [][]float64 // by sum and column
	cross      []vector    // each sum's covariance with the state
	covariance triangle
}

// add adds a multiple of one element of the state to each sum.
func (t *tally) add(factor float64, multiples []float64, element int, states []vector, p *matrix) {
	for a := range multiples {
		x := factor * multiples[a]
		for b := range a + 1 {
			y := factor * multiples[b]
			t.covariance[a][b] += x*t.cross[b][element] + y*t.cross[a][element] + x*y*p[element][element]
		}
		for j := range states {
			t.means[a][j] += x * states[j][element]
		}
	}
	for a := range multiples {
		for e := range t.cross[a] {
			t.cross[a][e] += factor * multiples[a] * p[element][e]
		}
	}
}

// observe conditions the sums on a row, given each column's surprise there.
func (t *tally) observe(g *gain, surprises []float64) {
	seen := make([]float64, len(t.cross))
	for a := range seen {
		seen[a] = t.cross[a].dot(g.sees())
		share := seen[a] * g.scale * g.scale
		floats.AddScaled(t.means[a], share, surprises)
		floats.AddScaled(t.covariance[a][:a+1], -share, seen[:a+1])
		for e, k := range g.update {
			t.cross[a][e] -= seen[a] * k
		}
	}
}

// Average returns the weights that best fit the curve plus the rate's integral
// over the rows, plus each track's mean level. Unlike the raw weights, these are
// identified however the rate wanders. Steps are no part of them.
func (n *Node) Average() []Estimate { return n.average() }

func (n *Node) newAverage() []Estimate {
	rows, values, projection := n.model.table.rows, n.values(), n.model.table.projection(n.model.others)
	p, columns := len(projection[0]), len(values[0])
	t := &tally{newMatrix(p, columns), make([]vector, p), newMatrix(p, p)}
	states, before, surprises := make([]vector, columns), make([]vector, columns), make([]float64, columns)
	var covariance matrix
	for _, track := range n.model.table.tracks {
		var precision float64
		for _, r := range rows[track.from:track.to] {
			precision += 1 / r.noise
		}
		for i := track.from; i < track.to; i++ {
			g := &n.filter.gains[i]
			if i > track.from { // only what the integral gains between rows counts, which leaves out the steps
				t.add(-1, projection[i], integral, states, &covariance)
			}
			grown := n.growth.between[i]
			advance(&covariance, &n.levelMoves[i], &n.rateMoves[i], n.level.Diffusion*grown, n.rate.Diffusion*grown)
			for a := range t.cross {
				t.cross[a] = g.forward(t.cross[a])
			}
			for j := range states {
				before[j] = g.forward(states[j])
				surprises[j] = g.absorb(&states[j], values[i][j])
			}
			t.add(1, projection[i], integral, before, &covariance)
			t.add(g.loading/(rows[i].noise*precision), projection[track.from], level, before, &covariance)
			t.observe(g, surprises)
			covariance = n.filter.covariances[i]
		}
	}
	t.covariance.factor()
	estimates := make([]Estimate, p)
	for a, left := range t.means {
		floats.Scale(-1, left)
		left[len(n.columns)+a]++
		estimates[a] = n.withoutSeasons(left, 0)
		estimates[a].Loadings = slices.Concat(estimates[a].Loadings, t.covariance[a])
	}
	return estimates
}
