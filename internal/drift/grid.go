package drift

import "slices"

// maxScouted is the most design columns that the scout integrates out; any more keep their least-squares weights.
const maxScouted = 64

// grid is a table with the ladders of scales laid out along its rows.
type grid struct {
	*table
	level, rate ladder
	levelMoves  [][]levelMove // for each time of the ladder
	rateMoves   [][]rateMove
	cycles      []cycle
	noise       noise
	precision   float64 // of all the rows

	basis     [][]float64 // by row; it spans the design
	residuals []float64
}

func newGrid(t *table, level, rate ladder, cycles []cycle, n noise) *grid {
	g := &grid{table: t, level: level, rate: rate, cycles: cycles, noise: n}
	for _, time := range level.times {
		g.levelMoves = append(g.levelMoves, levelMoves(t.rows, time))
	}
	for _, time := range rate.times {
		g.rateMoves = append(g.rateMoves, rateMoves(t.rows, time))
	}
	for _, r := range t.rows {
		g.precision += 1 / r.noise
	}
	g.basis, g.residuals = t.orthonormal()
	return g
}

// place is a pair of rungs.
type place struct{ level, rate rung }

func (g *grid) scales(p place, growth *growth) scales {
	return scales{g.level.process(p.level), g.rate.process(p.rate), g.levelMoves[p.level.time], g.rateMoves[p.rate.time], growth}
}

// values returns by row the seasonal columns, the given design and then y.
func (t *table) values(columns []seasonal, growth *growth, design [][]float64, y []float64) [][]float64 {
	values := newMatrix(len(t.rows), len(columns)+len(design[0])+1)
	for i, v := range values {
		fillSeasonal(v, columns, t.waves[i], slowCosine(t.rows[i].time), growth.at[i])
		copy(v[len(columns):], design[i])
		v[len(v)-1] = y[i]
	}
	return values
}

// narrowed returns the rows with at most the given number of columns.
func narrowed(rows [][]float64, most int) [][]float64 {
	rows = slices.Clone(rows)
	for i, r := range rows {
		rows[i] = r[:min(len(r), most)]
	}
	return rows
}
