package drift

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
)

// Paths draws the drift jointly at some points. It is safe for concurrent use.
type Paths struct {
	model  *Model
	points []Point
	order  []int // of the points, by track and time
}

// NewPaths prepares to draw at the points.
func (m *Model) NewPaths(points []Point) *Paths {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(points[a].track, points[b].track), cmp.Compare(points[a].time, points[b].time))
	})
	return &Paths{m, points, order}
}

// Draw returns the error in a node's estimate of the level plus the integral at
// each point, in units of σ. It simulates a series of drift and noise alone, and
// estimates that one's drift, whose errors have the same distribution.
func (ps *Paths) Draw(n *Node, random *rand.Rand) []float64 {
	rows := ps.model.table.rows
	errors, simulated := make([]float64, len(ps.points)), newMatrix(len(rows), 1)
	waiting := ps.order
	for _, track := range ps.model.table.tracks {
		var state vector
		state[level] = math.Sqrt(n.level.Diffusion*n.growth.at[track.from]*n.levelMoves[track.from].variance) * random.NormFloat64()
		state[rate] = math.Sqrt(n.rate.Diffusion*n.growth.at[track.from]*n.rateMoves[track.from].variance) * random.NormFloat64()
		early := 0
		for early < len(waiting) && ps.points[waiting[early]].span == track && ps.points[waiting[early]].row < track.from {
			early++
		}
		reversed, time := state, rows[track.from].time // with the integral's sign changed
		for _, i := range slices.Backward(waiting[:early]) {
			reversed, time = n.wander(reversed, time-ps.points[i].time, n.growth.at[track.from], random), ps.points[i].time
			errors[i] = reversed[level] - reversed[integral]
		}
		waiting, time = waiting[early:], rows[track.from].time
		for r := track.from; r < track.to; r++ {
			state, time = n.wander(state, rows[r].time-time, n.growth.between[r], random), rows[r].time
			noise := n.growth.at[r] * (rows[r].noise + n.level.Diffusion*max(n.levelMoves[r].extra, 0))
			simulated[r][0] = n.filter.gains[r].sees().dot(state) + math.Sqrt(noise)*random.NormFloat64()
			for ; len(waiting) > 0 && ps.points[waiting[0]].span == track && ps.points[waiting[0]].row == r; waiting = waiting[1:] {
				next := ps.points[waiting[0]].time
				state, time = n.wander(state, next-time, n.growthAfter(r, track), random), next
				errors[waiting[0]] = state[level] + state[integral]
			}
		}
	}
	s := smooth(n.filter.gains, simulated, make([]vector, 1), make([]vector, 1))
	for i, p := range ps.points {
		b := n.bridge(p, vector{1, 1, 0})
		b.subtract(errors[i:i+1], s.states[b.row:], s.pulls[min(b.row+1, len(rows)-1):])
	}
	return errors
}

// wander draws the state after a gap.
func (n *Node) wander(state vector, gap, growth float64, random *rand.Rand) vector {
	var q matrix
	state = n.glide(&q, gap, growth).forward(state)
	state[level] += math.Sqrt(q[level][level]) * random.NormFloat64()
	if q[rate][rate] > 0 {
		kick, share := math.Sqrt(q[rate][rate])*random.NormFloat64(), q[integral][rate]/q[rate][rate]
		state[rate] += kick
		state[integral] += share*kick + math.Sqrt(max(0, q[integral][integral]-share*q[integral][rate]))*random.NormFloat64()
	}
	return state
}
