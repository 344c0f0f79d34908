package drift

import (
	"math"
	"slices"
)

// gain is how the filter treats one row. It does not depend on the data, so
// one serves every column.
type gain struct {
	transition
	loading float64
	update  vector  // how far a unit surprise moves the state
	scale   float64 // 1 ÷ the sd of the surprise; 0 for a step or a spike
}

// sees returns the vector h for which the row expects h·state.
func (g *gain) sees() vector { return vector{g.loading, 1, 0} }

// filter is a Kalman filter at one set of scales.
type filter struct {
	gains []gain
	// covariances holds that of the state after each row, unless it is nil.
	covariances    []matrix
	logDeterminant float64
	scored         int // rows that are neither steps nor spikes
}

// scales are a pair of processes, laid out along the rows.
type scales struct {
	level, rate Process
	levelMoves  []levelMove
	rateMoves   []rateMove
	growth      *growth
}

// run computes the gains, reusing the filter's memory.
func (f *filter) run(rows []row, s scales) {
	f.gains = slices.Grow(f.gains[:0], len(rows))[:len(rows)]
	f.logDeterminant, f.scored = 0, 0
	var p matrix
	product := 1.0 // one logarithm serves many rows
	for i := range rows {
		r, g, l, m := &rows[i], &f.gains[i], &s.levelMoves[i], &s.rateMoves[i]
		advance(&p, l, m, s.level.Diffusion*s.growth.between[i], s.rate.Diffusion*s.growth.between[i])
		g.transition, g.loading = newTransition(l, m), l.loading
		own := r.noise * s.growth.at[i]
		c0, c1, c2 := l.loading*p[0][0]+p[0][1], l.loading*p[1][0]+p[1][1], l.loading*p[2][0]+p[2][1]
		variance := max(l.loading*c0+c1+own+s.level.Diffusion*s.growth.at[i]*l.extra, own)
		switch r.role {
		case ordinary:
			precision := 1 / variance
			k0, k1, k2 := c0*precision, c1*precision, c2*precision
			g.update[0], g.update[1], g.update[2] = k0, k1, k2
			g.scale = math.Sqrt(precision)
			p[0][0], p[0][1], p[0][2] = p[0][0]-k0*c0, p[0][1]-k0*c1, p[0][2]-k0*c2
			p[1][1], p[1][2], p[2][2] = p[1][1]-k1*c1, p[1][2]-k1*c2, p[2][2]-k2*c2
			f.scored++
			product *= variance
			if product > 1e100 || product < 1e-100 {
				f.logDeterminant += math.Log(product)
				product = 1
			}
		case step: // the limit of an ever larger jump in the integral
			g.update, g.scale = vector{integral: 1}, 0
			p[0][1], p[1][1], p[1][2] = p[0][1]-c0, p[1][1]-2*c1+variance, p[1][2]-c2
		case spike:
			g.update, g.scale = vector{}, 0
		}
		p[1][0], p[2][0], p[2][1] = p[0][1], p[0][2], p[1][2]
		if f.covariances != nil {
			f.covariances[i] = p
		}
	}
	f.logDeterminant += math.Log(product)
}

// whiten writes each column's standardised surprises. Values are held by row and
// white by column. After each row it shows the columns' states to visit, unless that is nil.
func (f *filter) whiten(values, white [][]float64, visit func(row int, states []vector)) {
	states := make([]vector, len(white))
	for i := range f.gains {
		g := &f.gains[i]
		levelDecay, hold, carry, rateDecay := g.levelDecay, g.hold, g.carry, g.rateDecay
		loading, k0, k1, k2, scale := g.loading, g.update[0], g.update[1], g.update[2], g.scale
		for j, value := range values[i][:len(states)] {
			s := &states[j]
			l, n, r := levelDecay*s[0], hold*s[1]+carry*s[2], rateDecay*s[2]
			surprise := value - loading*l - n
			s[0], s[1], s[2] = l+k0*surprise, n+k1*surprise, r+k2*surprise
			white[j][i] = scale * surprise
		}
		if visit != nil {
			visit(i, states)
		}
	}
}

// recall carries what later rows say of the state back over one row, given that
// row's standardised surprise. A state x with covariance P just before the row
// is then best estimated as x + P·result.
func (g *gain) recall(later vector, white float64) vector {
	pull := g.scale*white - g.update.dot(later)
	return vector{later[0] + g.loading*pull, later[1] + pull, later[2]}
}

// smoother holds, for each row, what the rows up to it and the rows from it on say of the state.
type smoother struct {
	states, pulls [][]vector // by row and column
	information   []matrix   // the covariance of a pull
}

// smooth returns the states and the pulls of each column of values.
func (f *filter) smooth(values [][]float64) (states, pulls [][]vector) {
	n, columns := len(f.gains), len(values[0])
	states, pulls = make([][]vector, n), make([][]vector, n)
	storage, white := make([]vector, 2*n*columns), newMatrix(columns, n)
	f.whiten(values, white, func(i int, current []vector) {
		states[i], pulls[i] = storage[2*i*columns:][:columns], storage[(2*i+1)*columns:][:columns]
		copy(states[i], current)
	})
	later := make([]vector, columns)
	for i := n - 1; i >= 0; i-- {
		g := &f.gains[i]
		for j := range later {
			pulls[i][j] = g.recall(later[j], white[j][i])
			later[j] = g.backward(pulls[i][j])
		}
	}
	return states, pulls
}

// information returns the covariance of the pull at each row.
func (f *filter) information() []matrix {
	all := make([]matrix, len(f.gains))
	var later matrix
	for i := len(all) - 1; i >= 0; i-- {
		g := &f.gains[i]
		all[i] = sandwich(later, func(v vector) vector { return g.recall(v, 0) })
		for a, ha := range g.sees() {
			for b, hb := range g.sees() {
				all[i][a][b] += ha * hb * g.scale * g.scale
			}
		}
		later = sandwich(all[i], g.backward)
	}
	return all
}

// sandwich returns AmAᵀ for a symmetric m, given the product of A with a vector.
func sandwich(m matrix, a func(vector) vector) matrix {
	x, y, z := a(m[0]), a(m[1]), a(m[2])
	return matrix{a(vector{x[0], y[0], z[0]}), a(vector{x[1], y[1], z[1]}), a(vector{x[2], y[2], z[2]})}
}
