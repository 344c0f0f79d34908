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
	turns func(point []float64) float64
	gaps  []numeric.Interval // in turns; the last may pass 1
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
		phases[i] = phase(math.Round(phase(turns[i])*1e6) / 1e6)
	}
	slices.Sort(phases)
	phases = slices.Compact(phases)
	step := min(medianStep(turns), 0.25)
	least := max(1.75*step, 1/float64(16*harmonics))
	if 2*len(phases) > len(rows) { // scattered phases, rather than a timetable
		count := float64(len(phases))
		least = max(least, (math.Log(count)+5)/count)
	}
	phases = append(phases, phases[0]+1)
	for i, to := range phases[1:] {
		if from := phases[i]; to-from > least {
			u.gaps = append(u.gaps, numeric.Interval{Lo: from + step/2, Hi: to - step/2})
		}
	}
	return u
}

// medianStep returns the median distance between neighbours among the distinct values, which it reorders.
func medianStep(values []float64) float64 {
	slices.Sort(values)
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
	return slices.ContainsFunc(u.gaps, func(gap numeric.Interval) bool { return gap.Holds(at) || gap.Holds(at+1) })
}

// UnseenPhase reports whether a point is in a part of a season or other cycle, written or found, that was never observed.
func (r *Result) UnseenPhase(p dataset.Point) bool {
	holds := func(u unseenPhases) bool { return u.hold(p) }
	return slices.ContainsFunc(r.Prepared.support().phases, holds) || (r.Series != nil && slices.ContainsFunc(r.Series.unseen(), holds))
}

// foundPhases returns the unseen phases of the seasons that a series has.
func (s *Series) foundPhases(rows []dataset.Row) (unseen []unseenPhases) {
	for i, season := range s.Seasons {
		if s.Found.Seasons[i] > 1-Likely {
			unseen = append(unseen, newUnseenPhases(func(p []float64) float64 {
				if season.Cycles != nil {
					return season.Cycles(p[s.Timeline.Variable])
				}
				return p[s.Timeline.Variable] / season.Period
			}, 1, rows))
		}
	}
	return unseen
}
