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
	f.scored = 0
	var p matrix
	variances := logSum{product: 1}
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
			variances.add(variance)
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
	f.logDeterminant = variances.total()
}

// whiten writes each column's standardised surprises. Values are held by row and
// white by column. After each row it shows the columns' states to visit, unless that is nil.
func (f *filter) whiten(values, white [][]float64, visit func(row int, states []vector)) {
	states, surprises := make([]vector, len(white)), make([]float64, len(white))
	for i := range f.gains {
		f.gains[i].observe(states, values[i], surprises)
		for j, surprise := range surprises {
			white[j][i] = surprise
		}
		if visit != nil {
			visit(i, states)
		}
	}
}

// observe carries each column's state over the row, and writes its standardised surprise.
func (g *gain) observe(states []vector, values, white []float64) {
	levelDecay, hold, carry, rateDecay := g.levelDecay, g.hold, g.carry, g.rateDecay
	loading, k0, k1, k2, scale := g.loading, g.update[0], g.update[1], g.update[2], g.scale
	white = white[:len(states)]
	for j, value := range values[:len(states)] {
		s := &states[j]
		l, n, r := levelDecay*s[0], hold*s[1]+carry*s[2], rateDecay*s[2]
		surprise := value - loading*l - n
		s[0], s[1], s[2] = l+k0*surprise, n+k1*surprise, r+k2*surprise
		white[j] = scale * surprise
	}
}
