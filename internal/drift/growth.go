package drift

import (
	"math"
	"slices"
)

// growth is the factor on every variance where the scales grow as a power of the level.
type growth struct {
	power   float64
	at      []float64 // each row
	between []float64 // each row and the one before
}

// levels returns a moving average of y over the window, or at least five times,
// with a geometric mean of 1. It is nil unless y is positive throughout.
func (t *table) levels(window float64) []float64 {
	sums, counts := make([]float64, len(t.rows)+1), make([]float64, len(t.rows)+1)
	for i, r := range t.rows {
		sums[i+1], counts[i+1] = sums[i], counts[i]
		if r.role == spike {
			continue
		}
		if t.y[i] < 0 {
			return nil
		}
		sums[i+1] += r.count * t.y[i]
		counts[i+1] += r.count
	}
	levels, logSum := make([]float64, len(t.rows)), 0.0
	for _, track := range t.tracks {
		moments := t.moments(track)
		time := func(m int) float64 { return t.rows[moments[m].from].time }
		last := len(moments) - 1
		var from, to int
		for m, moment := range moments {
			// Near an end the window slides inwards, so that it still holds a whole cycle.
			centre := max(min(time(m), time(last)-window/2), time(0)+window/2)
			for from < m-2 && time(from) < centre-window*(0.5+1e-9) {
				from++
			}
			for to < last && (to < m+2 || time(to+1) <= centre+window*(0.5+1e-9)) {
				to++
			}
			a, b := moments[from].from, moments[to].to
			mean := (sums[b] - sums[a]) / (counts[b] - counts[a])
			if !(mean > 0) {
				return nil
			}
			for i := moment.from; i < moment.to; i++ {
				levels[i] = mean
				logSum += math.Log(mean)
			}
		}
	}
	typical := math.Exp(logSum / float64(len(levels)))
	for i := range levels {
		levels[i] /= typical
	}
	return levels
}

// newGrowth makes every sd grow as levels^power.
func newGrowth(rows []row, levels []float64, power float64) *growth {
	g := &growth{power: power, at: slices.Repeat([]float64{1}, len(rows)), between: make([]float64, len(rows))}
	for i, r := range rows {
		if power != 0 {
			g.at[i] = math.Pow(levels[i], 2*power)
		}
		g.between[i] = g.at[i]
		if !r.first {
			g.between[i] = (g.at[i-1] + g.at[i]) / 2
		}
	}
	return g
}
