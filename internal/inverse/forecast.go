package inverse

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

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
		f = forecast{g.scan(g.sampleAll(g.fill(g.after(g.distances(g.spacing/2, end)), 1, 0))).ranges(), math.Inf(1)}
	} else {
		f = (&cycles{gauge: g, scanned: map[float64]*scan{}}).forecast()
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
