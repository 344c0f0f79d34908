package analysis

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
)

// unseenPhases is the parts of a cycle that no row falls in, such as the night in readings from office hours.
type unseenPhases struct {
	turns  func(point []float64) float64
	period float64            // along the time of a series; 0 until that is known
	gaps   []numeric.Interval // in turns, from one row's phase to the next; the last may pass 1
	reach  float64            // how far a row speaks for the phases beside it
	// regular reports that the rows come in cycle after cycle, so that the gaps are a habit and not a want of data.
	regular bool
}

func phase(turns float64) float64 { return turns - math.Floor(turns) }

// newUnseenPhases finds the gaps between the rows' phases that are wider than the usual step
// between rows, than a small part of the fastest harmonic, and than chance would leave.
func newUnseenPhases(turnsAt func([]float64) float64, harmonics int, rows []dataset.Row) unseenPhases {
	u := unseenPhases{turns: turnsAt}
	if len(rows) == 0 {
		return u
	}
	turns, phases := make([]float64, len(rows)), make([]float64, len(rows))
	for i, row := range rows {
		turns[i] = turnsAt(row.Point)
		phases[i] = phase(turns[i])
	}
	slices.Sort(turns)
	slices.Sort(phases)
	phases = slices.CompactFunc(phases, func(a, b float64) bool { return math.Round(a*1e6) == math.Round(b*1e6) })
	u.regular = isRegular(turns)
	step := min(medianStep(turns), 0.25)
	u.reach = step / 2
	least := max(1.75*step, 1/float64(16*harmonics))
	if 2*len(phases) > len(rows) { // scattered phases, rather than a timetable
		count := float64(len(phases))
		least = max(least, (math.Log(count)+5)/count)
	}
	phases = append(phases, phases[0]+1)
	for i, to := range phases[1:] {
		if from := phases[i]; to-from > least {
			u.gaps = append(u.gaps, numeric.Interval{Lo: from, Hi: to})
		}
	}
	return u
}

// isRegular reports whether some rising turns span more than one cycle, and under half of that span lacks whole cycles.
func isRegular(turns []float64) bool {
	var missed float64
	for i, to := range turns[1:] {
		if gap := to - turns[i]; gap > 1 {
			missed += gap
		}
	}
	span := turns[len(turns)-1] - turns[0]
	return span > 1.25 && missed < span/2
}

// medianStep returns the median distance between neighbours among the distinct values, which rise. It overwrites them.
func medianStep(values []float64) float64 {
	values = slices.Compact(values)
	steps := make([]float64, len(values)-1)
	for i := range steps {
		steps[i] = values[i+1] - values[i]
	}
	return formula.Landmarks(steps, 3, len(steps))[1]
}

func (u unseenPhases) hold(p dataset.Point) bool {
	if len(u.gaps) == 0 {
		return false
	}
	at := phase(u.turns(p))
	return slices.ContainsFunc(u.gaps, func(gap numeric.Interval) bool {
		into := phase(at - gap.Lo)
		return into >= u.reach && into <= gap.Hi-gap.Lo-u.reach
	})
}

// unseenPhases returns those of every cycle, written or found.
func (r *Result) unseenPhases() []unseenPhases {
	if r.Series == nil {
		return r.Prepared.support().phases
	}
	return slices.Concat(r.Prepared.support().phases, r.Series.unseen())
}

// UnseenPhase reports whether a point is in a part of a season or other cycle, written or found, that was never observed.
func (r *Result) UnseenPhase(p dataset.Point) bool {
	holds := func(u unseenPhases) bool { return u.hold(p) }
	return slices.ContainsFunc(r.Prepared.support().phases, holds) || (r.Series != nil && slices.ContainsFunc(r.Series.unseen(), holds))
}

// foundPhases returns the unseen phases of the seasons that a series has. With a daily
// season the week counts too, since a weekday's shape says nothing of a weekend that was never read.
func (s *Series) foundPhases(rows []dataset.Row) (unseen []unseenPhases) {
	var daily bool
	for i, season := range s.Seasons {
		found := s.Found.Seasons[i] > 1-Likely
		daily = daily || (found && season.Name == "daily")
		turns := func(p []float64) float64 {
			if season.Cycles != nil {
				return season.Cycles(p[s.Timeline.Variable])
			}
			return p[s.Timeline.Variable] / season.Period
		}
		if !found && (!daily || season.Name != "weekly") {
			continue
		}
		u := newUnseenPhases(turns, 1, rows)
		u.period = season.Period
		if found || u.regular {
			unseen = append(unseen, u)
		}
	}
	return unseen
}
