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

// cycles follows a gauge through seasons. It scans only the first cycle, and those in which
// the peaks or the troughs come to reach the value or cease to. The ones between are all alike.
type cycles struct {
	gauge
	scanned map[float64]*scan
}

func (c *cycles) cycle(k float64) *scan {
	if c.scanned[k] == nil {
		c.scanned[k] = c.scan(c.sampleAll(c.cycleGrid(k)))
	}
	return c.scanned[k]
}

func (c *cycles) forecast() forecast {
	first := c.firstCycle()
	shape := means(first)
	extremes := [2]float64{first[floats.MaxIdx(shape)].x, first[floats.MinIdx(shape)].x}
	for side, phase := range extremes {
		c.findChanges(sign{side, true}, phase, math.MaxInt)
	}
	if c.band == nil {
		return c.crossings()
	}
	// A rising band is past the value once its bottom is above it, which comes first at a peak.
	past, phase := sign{1, false}, extremes[0]
	if shape[0] > c.y {
		past, phase = sign{0, false}, extremes[1]
	}
	if !c.cycle(0).has(past) {
		c.findChanges(past, phase, 1)
	}
	return forecast{c.cutAtPassage(c.runs(), past), math.Inf(1)}
}

// order returns the cycles that were scanned.
func (c *cycles) order() []float64 { return slices.Sorted(maps.Keys(c.scanned)) }

// crossings lists those of the mean, until that has cost too much.
func (c *cycles) crossings() forecast {
	f := forecast{known: math.Inf(1)}
	budget, ks := crossingPoints, append(c.order(), math.Inf(1))
	for i, next := range ks[1:] {
		k := ks[i]
		f.ranges = append(f.ranges, c.cycle(k).ranges()...)
		goesOn := c.cycle(k).holds() && (math.IsInf(next, 1) || c.cycle(next).holds())
		for k++; goesOn && k < next; k++ {
			budget -= len(c.firstCycle())
			if budget < 0 {
				f.known = c.last + k*c.period
				return f
			}
			f.ranges = append(f.ranges, c.cycle(k).ranges()...)
		}
	}
	return f
}

// runs returns a range for each run of cycles in which the band holds the value, over the dips between.
func (c *cycles) runs() (ranges []Range) {
	ks := c.order()
	holds := func(i int) bool { return i >= 0 && c.cycle(ks[i]).holds() }
	for i, k := range ks {
		if holds(i) && !holds(i-1) {
			ranges = append(ranges, Range{c.cycle(k).ranges()[0].From, math.Inf(1)})
		}
		if !holds(i) && holds(i-1) {
			final := c.cycle(ks[i-1]).ranges()
			ranges[len(ranges)-1].To = final[len(final)-1].To
		}
	}
	return ranges
}

// cutAtPassage ends a range where the whole band is first past the value, and starts another where it next holds the value.
// The curve has crossed by then, however often later dips take it back.
func (c *cycles) cutAtPassage(ranges []Range, past sign) []Range {
	ks := c.order()
	first := slices.IndexFunc(ks, func(k float64) bool { return c.cycle(k).has(past) })
	if first < 0 || c.cycle(ks[first]).zeros[past.side]() == nil {
		return ranges
	}
	k := ks[first]
	_, passed := c.timetable.Pause(c.cycle(k).zeros[past.side]()[0])
	at := slices.IndexFunc(ranges, func(r Range) bool { return r.From <= passed && passed < r.To })
	for later := k; at >= 0 && later <= k+1; later++ {
		for _, r := range c.cycle(later).ranges() {
			if r.From > passed && r.From <= ranges[at].To {
				return slices.Replace(ranges, at, at+1, Range{ranges[at].From, passed}, Range{r.From, ranges[at].To})
			}
		}
	}
	return ranges
}

// findChanges scans the cycles on both sides of the first few changes in whether a margin ever has a sign.
// The margin at one phase guides it.
func (c *cycles) findChanges(n sign, phase float64, most int) {
	guide := func(k float64) float64 {
		return c.margins(c.at(phase + math.Floor(k)*c.period))[n.side]
	}
	var ks, ys []float64
	for _, d := range c.distances(c.period, max(c.horizon-c.last, 2*c.period)) {
		ks = append(ks, math.Round(d/c.period))
	}
	ks = slices.Compact(ks)
	for _, k := range ks {
		ys = append(ys, guide(k))
	}
	between := func(k float64) float64 {
		whole, part := math.Modf(k)
		return (1-part)*guide(whole) + part*guide(whole+1)
	}
	guesses, state := numeric.Zeros(between, ks, ys, 1e-4), c.cycle(0).has(n)
	if state != n.of(ys[0]) { // the guide is wrong from the start
		guesses = slices.Insert(guesses, 0, 0)
	}
	for _, k := range guesses[:min(most, len(guesses))] {
		c.bracket(n, math.Floor(k), state, ks[len(ks)-1])
		state = !state
	}
}

// bracket scans outwards from a guess, and then by halves, until it has the last cycle in one state and the first in the other.
func (c *cycles) bracket(n sign, guess float64, before bool, lastCycle float64) {
	unchanged := func(k float64) bool { return c.cycle(k).has(n) == before }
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
