package analysis

import (
	"cmp"
	"math"

	"github.com/credible/credible/internal/dataset"
)

// Timetable is when a series is read, as far as its cycles show: on weekdays, say, or in office hours.
type Timetable struct {
	// Period is the longest cycle with a part that is never read, or 0.
	Period float64

	slice  dataset.Slice
	clock  dataset.Variable
	cycles []unseenPhases
}

// Timetable returns that of a series along a slice of its time.
func (r *Result) Timetable(slice dataset.Slice) Timetable {
	t := Timetable{slice: slice, clock: r.Data.Variables[slice.Axis]}
	for _, u := range r.unseenPhases() {
		turns := u.turns(slice.At(t.clock.Max)) - u.turns(slice.At(t.clock.Min))
		if len(u.gaps) > 0 && u.regular && turns > 0 {
			u.period = cmp.Or(u.period, (t.clock.Max-t.clock.Min)/turns)
			t.cycles = append(t.cycles, u)
			t.Period = max(t.Period, u.period)
		}
	}
	return t
}

// Pause returns the times of reading on each side of a time at which the series is never read. Otherwise both are the time itself.
func (t Timetable) Pause(time float64) (from, to float64) {
	from, to = time, time
	for range t.cycles { // a night may end in a weekend
		for _, c := range t.cycles {
			from, to = t.leave(c, from, 0), t.leave(c, to, 1)
		}
	}
	return from, to
}

// leave moves a time that is in a gap of a cycle to the gap's start, for an end of 0, or to its end, for 1.
func (t Timetable) leave(c unseenPhases, time float64, end int) float64 {
	const slack = 1e-6 // of a turn, within which a time is at an edge
	turns := c.turns(t.slice.At(time))
	for _, gap := range c.gaps {
		if into, width := phase(turns-gap.Lo), gap.Hi-gap.Lo; into > slack && into < width-slack {
			edge := turns - into + float64(end)*width
			for range 4 { // months and years are not all of one length
				time += (edge - c.turns(t.slice.At(time))) * c.period
			}
			if t.clock.IsMoment() {
				return math.Round(time*t.clock.Unit) / t.clock.Unit
			}
			return time
		}
	}
	return time
}
