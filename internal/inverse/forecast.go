package inverse

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/numeric"
)

// crossingPoints is about how many points are spent on listing the crossings of one cycle after another.
const crossingPoints = 100

// forecast is what a gauge shows after the last row.
type forecast struct {
	ranges []Range
	known  float64 // up to where the ranges are complete
}

// until returns the ranges that start by a limit, with an open end for one that passes it.
func (f *forecast) until(limit float64) (ranges []Range) {
	for _, r := range f.ranges {
		if r.From > limit {
			f.known = min(f.known, limit)
			break
		}
		if r.To >= limit {
			r.To = math.Inf(1)
		}
		ranges = append(ranges, r)
	}
	if !math.IsInf(f.known, 1) {
		f.known = min(f.known, limit)
	}
	return ranges
}

// distances returns lengths of time that grow geometrically from the first up to the limit, and faster once they dwarf the data.
func (s *series) distances(first, limit float64) []float64 {
	all := []float64{0}
	for d := first; d < limit; {
		all = append(all, d)
		switch {
		case d > 1e4*s.span && s.straight:
			d *= 100
		case d > 30*s.span:
			d *= 3
		default:
			d *= 1.6
		}
	}
	return append(all, limit)
}

func (s *series) after(distances []float64) []float64 {
	floats.AddConst(s.last, distances)
	return distances
}

// cycleGrid covers one of the cycles after the last row, which are counted from 0.
func (s *series) cycleGrid(cycle float64) []float64 {
	if cycle == 0 {
		return s.fill(s.after(s.distances(s.spacing/2, s.period)), 1, s.wave)
	}
	return s.fill([]float64{s.last + cycle*s.period, s.last + (cycle+1)*s.period}, 1, s.wave)
}

func (g gauge) forecast() (f forecast) {
	end := g.horizon - g.last
	if g.period == 0 {
		f = forecast{g.scan(g.sampleAll(g.fill(g.after(g.distances(g.spacing/2, end)), 1, 0))).ranges, math.Inf(1)}
	} else {
		f = (&cycles{gauge: g, scanned: map[float64]findings{}}).forecast()
	}
	// So far out, a straight formula leaves each margin monotonic: one that is negative and not rising stays so.
	before, far := g.margins(g.at(g.last+end/2)), g.margins(g.at(g.horizon))
	if g.period > 0 {
		whole := g.period * math.Floor(end/g.period/2)
		before, far = g.margins(g.at(g.last+whole)), g.margins(g.at(g.last+2*whole))
	}
	settled := func(side int) bool { return far[side] < 0 && far[side] <= before[side]+1e-6*math.Abs(before[side]) }
	if !g.straight || (!settled(0) && !settled(1)) {
		f.known = min(f.known, g.horizon)
	}
	return f
}

// cycles follows a gauge through seasons. It scans only the first cycle, and those in which
// the peaks or the troughs come to reach the value or cease to. The ones between are all alike.
type cycles struct {
	gauge
	scanned map[float64]findings
}

func (c *cycles) cycle(k float64) findings {
	found, known := c.scanned[k]
	if !known {
		found = c.scan(c.sampleAll(c.cycleGrid(k)))
		c.scanned[k] = found
	}
	return found
}

func (c *cycles) forecast() forecast {
	c.cycle(0)
	first := c.firstCycle()
	shape := means(first)
	for side, at := range [2]int{floats.MaxIdx(shape), floats.MinIdx(shape)} {
		c.findChanges(side, first[at].x)
	}
	f := forecast{known: math.Inf(1)}
	budget := crossingPoints
	ks := slices.Sorted(maps.Keys(c.scanned))
	for i, k := range ks {
		found := c.cycle(k).ranges
		if len(found) == 0 {
			continue
		}
		next := math.Inf(1)
		if i+1 < len(ks) {
			next = ks[i+1]
		}
		goesOn := math.IsInf(next, 1) || len(c.cycle(next).ranges) > 0
		if c.band != nil {
			whole := Range{found[0].From, found[len(found)-1].To}
			if goesOn {
				whole.To = math.Inf(1)
			}
			if goesOn && i+1 < len(ks) {
				whole.To = c.cycle(next).ranges[0].From
			}
			f.ranges = append(f.ranges, whole)
			continue
		}
		f.ranges = append(f.ranges, found...)
		for k++; goesOn && k < next; k++ {
			budget -= len(first)
			if budget < 0 {
				f.known = c.last + k*c.period
				return f
			}
			f.ranges = append(f.ranges, c.cycle(k).ranges...)
		}
	}
	return f
}

// findChanges scans the cycles on both sides of each change in whether one margin is ever positive. The margin at one phase guides it.
func (c *cycles) findChanges(side int, phase float64) {
	guide := func(k float64) float64 {
		return c.margins(c.at(phase + math.Floor(k)*c.period))[side]
	}
	var ks, ys []float64
	for _, d := range c.distances(c.period, max(c.horizon-c.last, 2*c.period)) {
		ks = append(ks, math.Round(d/c.period))
	}
	ks = slices.Compact(ks)
	for _, k := range ks {
		ys = append(ys, guide(k))
	}
	lastCycle := ks[len(ks)-1]
	state := c.cycle(0).reaches[side]
	if state != (ys[0] >= 0) { // the guide is wrong from the start
		c.bracket(side, 0, state, lastCycle)
		state = !state
	}
	between := func(k float64) float64 {
		whole, part := math.Modf(k)
		return (1-part)*guide(whole) + part*guide(whole+1)
	}
	for _, k := range numeric.Zeros(between, ks, ys, 1e-4) {
		c.bracket(side, math.Floor(k), state, lastCycle)
		state = !state
	}
}

// bracket scans outwards from a guess, and then by halves, until it has the last cycle in one state and the first in the other.
func (c *cycles) bracket(side int, guess float64, before bool, lastCycle float64) {
	unchanged := func(k float64) bool { return c.cycle(k).reaches[side] == before }
	low, high := guess, guess
	for step := 1.0; !unchanged(low) && low > 0; step *= 2 {
		high = low
		low = max(low-step, 0)
	}
	for step := 1.0; unchanged(high) && high < lastCycle; step *= 2 {
		low = high
		high = min(high+step, lastCycle)
	}
	for high-low > 1 && unchanged(low) != unchanged(high) {
		if middle := math.Floor((low + high) / 2); unchanged(middle) {
			low = middle
		} else {
			high = middle
		}
	}
}
