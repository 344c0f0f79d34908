package drift

import (
	"cmp"
	"slices"
)

// findJumps marks the rows, and returns their grid. Jumps and seasons distort
// each other's estimates, so it takes the clearest jumps first and looks again.
func (m *Model) findJumps(fine *table, lay func() *grid, o Options, rounding, spacing float64) *grid {
	g := lay()
	for round := 0; round < 4; round++ {
		changes := fine.changes(g.unexplained(fine), rounding, spacing)
		m.times = len(changes)
		var jumps []jump
		if o.FindJumps {
			least := float64(leastScore)
			if round == 0 && len(m.cycles) > 0 {
				least = max(least, slices.MaxFunc(changes, func(a, b change) int { return cmp.Compare(a.score, b.score) }).score/4)
			}
			jumps = withoutGrowth(fine.groupJumps(changes, pickJumps(changes, least)), changes)
			jumps = clearest(jumps, len(changes))
		}
		for _, time := range o.Steps {
			for k, c := range changes {
				if r := fine.rows[c.from]; !r.first && fine.rows[c.from-1].when < time && time <= r.when {
					jumps = append(jumps, jump{role: step, first: k, last: k, size: c.size})
				}
			}
		}
		slices.SortFunc(jumps, func(a, b jump) int { return cmp.Compare(a.first, b.first) })
		m.Steps, m.Spikes = nil, nil
		for _, j := range slices.Compact(jumps) {
			if j.role == step {
				r := fine.rows[changes[j.last].from]
				m.Steps = append(m.Steps, Jump{r.when, r.track, j.size})
			} else {
				r := fine.rows[changes[j.first].from]
				m.Spikes = append(m.Spikes, Jump{r.when, r.track, j.size})
			}
		}
		if !fine.mark(jumps, changes) {
			break
		}
		g = lay()
	}
	return g
}

// unexplained returns y, at the rows that the grid summarises, less a first estimate of the seasons.
func (g *grid) unexplained(fine *table) []float64 {
	y := slices.Clone(fine.y)
	if len(g.cycles) == 0 {
		return y
	}
	growth := newGrowth(g.rows, nil, 0)
	columns, _, weights := g.weighSeasons(g.walk(), growth, strengths{}, false).estimate()
	for i := range y {
		for j, c := range columns {
			y[i] -= weights[j] * fine.waves[i][c.wave]
		}
	}
	return y
}
