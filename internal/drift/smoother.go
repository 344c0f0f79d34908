package drift

import (
	"slices"
	"sync"
)

// smoothedRows is how many rows a smoother works out together.
const smoothedRows = 32

// smoother gives, for each row, what the rows up to it and the rows from it on say of the state.
// It keeps that for every column only in the stretches that are asked about.
type smoother struct {
	stretches   []func() smoothed
	information []matrix // the covariance of a pull, by row
}

// smoothed holds the states and the pulls of some rows, by row and then column.
type smoothed struct {
	columns       int
	states, pulls []vector
}

// newSmoother passes over the rows once each way, to learn what each stretch starts from.
func (f *filter) newSmoother(values [][]float64) *smoother {
	n, columns := len(values), len(values[0])
	s := &smoother{stretches: make([]func() smoothed, (n-1)/smoothedRows+1), information: f.information()}
	states, later := make([]vector, columns), make([]vector, columns)
	white := borrowMatrix(n, columns)
	defer white.release()
	var starts [][]vector
	for i := range f.gains {
		if i%smoothedRows == 0 {
			starts = append(starts, slices.Clone(states))
		}
		f.gains[i].observe(states, values[i], white.rows[i])
	}
	pulls := make([]vector, columns)
	for k, start := range slices.Backward(starts) {
		from, to, end := k*smoothedRows, min((k+1)*smoothedRows, n), slices.Clone(later)
		s.stretches[k] = sync.OnceValue(func() smoothed { return smooth(f.gains[from:to], values[from:to], start, end) })
		for i := to - 1; i >= from; i-- {
			f.gains[i].recall(later, white.rows[i], pulls)
		}
	}
	return s
}

func (s *smoother) at(row int) (states, pulls []vector) {
	return s.stretches[row/smoothedRows]().at(row % smoothedRows)
}

func (s smoothed) at(row int) (states, pulls []vector) {
	return s.states[row*s.columns:][:s.columns], s.pulls[row*s.columns:][:s.columns]
}

// smooth works out some rows, given the states before them and what later rows say. It overwrites both.
func smooth(gains []gain, values [][]float64, states, later []vector) smoothed {
	columns := len(states)
	s := smoothed{columns, make([]vector, len(gains)*columns), make([]vector, len(gains)*columns)}
	white := borrowMatrix(len(gains), columns)
	defer white.release()
	for i := range gains {
		gains[i].observe(states, values[i], white.rows[i])
		copy(s.states[i*columns:], states)
	}
	for i := len(gains) - 1; i >= 0; i-- {
		gains[i].recall(later, white.rows[i], s.pulls[i*columns:])
	}
	return s
}

// recall carries what later rows say of each column's state back over one row, given that row's standardised surprises.
// It writes the pulls: a state x with covariance P just before the row is best estimated as x + P·pull.
func (g *gain) recall(later []vector, white []float64, pulls []vector) {
	levelDecay, hold, carry, rateDecay := g.levelDecay, g.hold, g.carry, g.rateDecay
	loading, k0, k1, k2, scale := g.loading, g.update[0], g.update[1], g.update[2], g.scale
	for j, surprise := range white[:len(later)] {
		s, p := &later[j], &pulls[j]
		own := scale*surprise - (k0*s[0] + k1*s[1] + k2*s[2])
		l, n, r := s[0]+loading*own, s[1]+own, s[2]
		p[0], p[1], p[2] = l, n, r
		s[0], s[1], s[2] = levelDecay*l, hold*n, carry*n+rateDecay*r
	}
}

// information returns the covariance of the pull at each row.
func (f *filter) information() []matrix {
	all := make([]matrix, len(f.gains))
	var later matrix
	for i := len(all) - 1; i >= 0; i-- {
		g, m := &f.gains[i], &all[i]
		// With the update k and the view h, m is (I − hkᵀ)·later·(I − khᵀ) + hhᵀ·scale².
		h, moved := g.sees(), later.times(g.update)
		own := g.update.dot(moved) + g.scale*g.scale
		for a := range m {
			for b := range m {
				m[a][b] = later[a][b] - h[a]*moved[b] - moved[a]*h[b] + own*h[a]*h[b]
			}
		}
		x, y, z := g.backward(m[0]), g.backward(m[1]), g.backward(m[2])
		for a := range later {
			later[a] = g.backward(vector{x[a], y[a], z[a]})
		}
	}
	return all
}
