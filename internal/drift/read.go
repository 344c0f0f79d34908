package drift

import (
	"sort"

	"gonum.org/v1/gonum/floats"
)

// Part is a set of the terms of a series.
type Part uint8

// The terms beside the design.
const (
	Level    Part = 1 << iota
	Integral      // of the rate, with the steps
	Rate
	Seasons
)

// Point is a time on a track, ready to be read at any node.
type Point struct {
	time  float64
	track int // its place among the tracks
	span  stretch
	row   int // the last at or before the time; span.from−1 if there is none
	waves []float64
	slow  float64 // the slowest cosine
}

// Locate returns the point at a time, and whether the series has the track.
func (m *Model) Locate(time float64, track int) (Point, bool) {
	rows := m.table.rows
	p := Point{time: m.clock.spans(time), waves: make([]float64, waveCount(m.cycles))}
	p.slow = slowCosine(p.time)
	for i, span := range m.table.tracks {
		if rows[span.from].track == track {
			p.track, p.span = i, span
		}
	}
	p.row = p.span.from - 1 + sort.Search(p.span.to-p.span.from, func(i int) bool { return rows[p.span.from+i].time > p.time })
	fillWaves(p.waves, m.cycles, m.clock, row{when: time, count: 1})
	return p, p.span.to > 0
}

// Estimate is a quantity given the weights w and σ: it is normal, with mean
// Offset + Row·w and variance (Variance + |Loadings|²)·σ².
type Estimate struct {
	Offset float64
	Row    []float64
	// Loadings are on independent normals that the node's estimates share.
	Loadings []float64
	// Variance is that of the drift, which [Paths] draws jointly over time.
	Variance float64
	// Growth is the factor on the variance of the noise there.
	Growth float64
}

// lastingRate is the least time of a learned rate that counts as the series' rate. A briefer one is only a smooth wander.
const lastingRate = 0.02

// Columns counts the node's seasonal columns, the design's and y.
func (n *Node) Columns() int { return len(n.columns) + len(n.White) }

// Read returns the sum of row·w and some parts at a point. The estimate has the memory of left, which
// must hold a zero for each of the node's columns, and is set to what the drift does not explain of each.
func (n *Node) Read(left []float64, p Point, row []float64, parts Part) Estimate {
	e := n.ReadMean(left, p, row, parts)
	n.seasons.solve(e.Loadings)
	return e
}

// ReadMean is Read at a third of the cost, but the estimate's Loadings are of no use.
func (n *Node) ReadMean(left []float64, p Point, row []float64, parts Part) Estimate {
	k := len(n.columns)
	growth := n.growth.at[max(p.row, p.span.from)]
	if parts&Seasons != 0 {
		fillSeasonal(left, n.columns, p.waves, p.slow, growth)
	}
	copy(left[k:], row)
	var h vector
	for element, part := range [...]Part{Level, Integral, Rate} {
		if parts&part != 0 {
			h[element] = 1
		}
	}
	h[rate] /= n.model.clock.span
	if n.model.learned && n.rate.Time < lastingRate {
		h[rate] = 0
	}
	b := n.bridge(p, h)
	if b.beyond {
		b.subtract(left, n.last[p.track], nil)
	} else {
		s := n.smoother()
		states, _ := s.at(b.row)
		_, pulls := s.at(b.row + 1)
		b.subtract(left, states, pulls)
		b.variance -= b.future.dot(s.information[b.row+1].times(b.future))
	}
	e := n.withoutSeasons(left, max(b.variance, 0)+b.unseen)
	e.Growth = growth
	return e
}

// withoutSeasons integrates the seasonal weights out of a quantity that has the
// given loading on each column, and the given variance besides. It overwrites the loadings, which the seasons' triangle must then solve.
func (n *Node) withoutSeasons(left []float64, variance float64) Estimate {
	seasonal, rest := left[:len(n.columns)], left[len(n.columns):]
	for c := range rest {
		rest[c] -= floats.Dot(seasonal, n.explained[c])
	}
	last := len(rest) - 1
	return Estimate{Offset: -rest[last], Loadings: seasonal, Variance: variance, Row: rest[:last]}
}

// glide returns the transition over a gap from a row, and advances p over it.
func (n *Node) glide(p *matrix, gap, growth float64) transition {
	l, r := moveLevel(gap, n.level.Time), moveRate(gap, n.rate.Time)
	advance(p, &l, &r, n.level.Diffusion*growth, n.rate.Diffusion*growth)
	return newTransition(&l, &r)
}

// bridge says how a part of the state at some point is estimated: from the
// filter's state after one row, and from the pull of the rows after that.
type bridge struct {
	row          int
	beyond       bool // whether the track ends with that row
	time         float64
	of, cross    vector // the part of the state then, and its covariance with the state
	past, future vector
	variance     float64 // given the rows up to that one
	unseen       float64 // a variance that no row can lessen
}

func (n *Node) bridge(p Point, h vector) bridge {
	rows := n.model.table.rows
	if p.row < p.span.from { // the processes run backwards as they do forwards, but for the integral's sign
		var gained matrix
		h[integral] = -h[integral]
		atStart := n.glide(&gained, rows[p.span.from].time-p.time, n.growth.at[p.span.from]).backward(h)
		atStart[integral] = -atStart[integral]
		p.row, p.time = p.span.from, rows[p.span.from].time
		b := n.bridge(p, atStart)
		b.unseen += h.dot(gained.times(h))
		return b
	}
	b := bridge{row: p.row, time: p.time, of: h, beyond: p.row+1 == p.span.to}
	covariance, r := n.filter.covariances[p.row], rows[p.row]
	b.past = n.glide(&covariance, p.time-r.time, n.growthAfter(p.row, p.span)).backward(h)
	b.cross = covariance.times(h)
	b.variance = h.dot(b.cross)
	if !b.beyond {
		b.future = n.glide(new(matrix), rows[p.row+1].time-p.time, 0).forward(b.cross)
	}
	if r.width > 0 && !b.beyond { // only the block's mean is known
		_, _, within := average(r.count, r.width, n.level.Time)
		b.unseen = h[level] * h[level] * n.level.Diffusion * n.growth.at[p.row] * within
	}
	return b
}

// growthAfter returns the factor on the drift from a row to the next of its track, if there is one.
func (n *Node) growthAfter(row int, track stretch) float64 {
	if row+1 < track.to {
		return n.growth.between[row+1]
	}
	return n.growth.at[row]
}

// subtract takes from each column's value the estimate that it would give, were it the series.
func (b *bridge) subtract(values []float64, states, pulls []vector) {
	subtractDots(values, &b.past, states)
	if !b.beyond {
		subtractDots(values, &b.future, pulls)
	}
}

func subtractDots(values []float64, v *vector, others []vector) {
	x, y, z := v[0], v[1], v[2]
	others = others[:len(values)]
	for j := range values {
		values[j] -= x*others[j][0] + y*others[j][1] + z*others[j][2]
	}
}
