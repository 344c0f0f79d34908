package drift

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// ExactRows is the most rows that are all filtered one by one.
	ExactRows = 600
	// rawRows is how many of a longer series' newest rows are. Before them, blocks
	// double in size after every rawRows/4 of them.
	rawRows = 256
)

// blocks divides the rows into blocks that widen with age. A block never
// joins the rows on both sides of a jump.
func (t *table) blocks() (blocks []stretch) {
	raw := float64(max(16, rawRows/len(t.tracks)))
	for _, track := range slices.Backward(t.tracks) {
		var newer, size float64 // readings after the open block, and in it
		to := track.to
		for i := track.to - 1; i >= track.from; i-- {
			r := t.rows[i]
			size += r.count
			wanted := 1.0
			for newer >= raw && wanted*raw/2 <= newer {
				wanted *= 2
			}
			boundary := r.first || r.role == step || (r.role == spike) != (t.rows[i-1].role == spike)
			if boundary || size >= wanted {
				blocks = append(blocks, stretch{i, to})
				newer += size
				to, size = i, 0
			}
		}
	}
	slices.Reverse(blocks)
	return blocks
}

// summarise returns the table with each block replaced by its weighted mean.
func (t *table) summarise() *table {
	if len(t.rows) <= ExactRows {
		return t
	}
	blocks := t.blocks()
	s := &table{
		rows:   make([]row, len(blocks)),
		design: newMatrix(len(blocks), len(t.design[0])),
		y:      make([]float64, len(blocks)),
		waves:  newMatrix(len(blocks), len(t.waves[0])),
	}
	for b, block := range blocks {
		first, last := t.rows[block.from], t.rows[block.to-1]
		mean := row{when: first.when, track: first.track, first: first.first, role: first.role}
		mean.width = last.time - first.time + (first.width+last.width)/2
		var precision, later float64
		for _, r := range t.rows[block.from:block.to] {
			precision += 1 / r.noise
			later += (r.time - first.time) / r.noise
			mean.count += r.count
		}
		mean.noise, mean.time = 1/precision, first.time+later/precision
		for i := block.from; i < block.to; i++ {
			share := mean.noise / t.rows[i].noise
			s.y[b] += share * t.y[i]
			floats.AddScaled(s.design[b], share, t.design[i])
			floats.AddScaled(s.waves[b], share, t.waves[i])
		}
		s.rows[b] = mean
	}
	s.tracks = findTracks(s.rows)
	return s
}
