package drift

// Covariance returns that of the level plus the integral at two points, given
// the weights and the seasons, in units of σ².
func (n *Node) Covariance(a, b Point) float64 {
	if a.track != b.track {
		return 0
	}
	if a.time > b.time {
		a, b = b, a
	}
	h, rows := vector{1, 1, 0}, n.model.table.rows
	earlier, later := n.bridge(a, h), n.bridge(b, h)
	var unseen float64
	switch {
	case a.time == b.time:
		unseen = earlier.unseen
	case b.row < b.span.from: // both are before the first row, from which the processes run backwards
		var gained matrix
		reversed := vector{1, -1, 0}
		n.glide(&gained, rows[b.span.from].time-b.time, n.growth.at[b.span.from])
		unseen = reversed.dot(n.glide(new(matrix), b.time-a.time, 0).forward(gained.times(reversed)))
	}
	// cross is the covariance of the earlier quantity with the state, carried forwards through the filter.
	cross, time := earlier.cross, earlier.time
	for i := earlier.row + 1; i <= later.row; i++ {
		g := &n.filter.gains[i]
		cross, time = n.glide(new(matrix), rows[i].time-time, 0).forward(cross), rows[i].time
		seen := cross.dot(g.sees())
		for e, k := range g.update {
			cross[e] -= k * seen
		}
	}
	cross = n.glide(new(matrix), later.time-time, 0).forward(cross)
	covariance := cross.dot(later.of)
	if !later.beyond {
		cross = n.glide(new(matrix), rows[later.row+1].time-later.time, 0).forward(cross)
		covariance -= cross.dot(n.smoother().information[later.row+1].times(later.future))
	}
	return covariance + unseen
}
