package drift

import (
	"math"
	"slices"
	"sync"
)

// Until returns the model of the rows before a time, at no more than the given
// number of the same nodes. It is nil if a track has no rows by then.
func (m *Model) Until(time float64, most int) *Model {
	end, whole, t := m.clock.spans(time), m.table, new(table)
	var kept []int
	for i, r := range whole.rows {
		if r.time+r.width/2 < end {
			kept = append(kept, i)
		}
	}
	t.rows, t.design, t.y, t.waves = pick(whole.rows, kept), pick(whole.design, kept), pick(whole.y, kept), pick(whole.waves, kept)
	t.tracks = findTracks(t.rows)
	if len(t.tracks) < len(whole.tracks) {
		return nil
	}
	later := func(j Jump) bool { return j.Time >= time }
	earlier := &Model{Floor: m.Floor, table: t, learned: m.learned, others: m.others, clock: m.clock, cycles: m.cycles}
	earlier.contrasts, earlier.noise, earlier.values = m.contrasts, m.noise, new(sync.Map)
	earlier.times = max(1, int(float64(m.times)*min(end, 1)))
	earlier.Steps, earlier.Spikes = slices.DeleteFunc(slices.Clone(m.Steps), later), slices.DeleteFunc(slices.Clone(m.Spikes), later)
	growths := map[*growth]*growth{}
	weights := make([]float64, len(m.Nodes))
	for i, n := range m.Nodes {
		weights[i] = n.Weight
	}
	for i, weight := range Thin(weights, most) {
		if weight > 0 {
			n := *m.Nodes[i]
			n.model, n.LogPrior, n.Weight = earlier, n.LogPrior+math.Log(weight/n.Weight), weight
			n.levelMoves, n.rateMoves = pick(n.levelMoves, kept), pick(n.rateMoves, kept)
			if growths[n.growth] == nil {
				growths[n.growth] = &growth{n.growth.power, pick(n.growth.at, kept), pick(n.growth.between, kept)}
			}
			n.growth = growths[n.growth]
			n.whiten()
			earlier.Nodes = append(earlier.Nodes, &n)
		}
	}
	return earlier
}

func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for k, i := range places {
		picked[k] = all[i]
	}
	return picked
}
