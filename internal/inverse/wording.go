package inverse

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
)

// Line is one row of a solution, spelled for reading.
type Line struct{ Crossing, Latent, Observation, Remark string }

// Lines spells the solution as the rows of a table, the most useful first.
func (s *Solution) Lines(v dataset.Variable) (lines []Line) {
	switch {
	case s.Arrival != nil && s.Arrival.Read:
		lines = s.arrived(v)
	case s.Timed:
		lines = s.outlook(v)
	default:
		for _, c := range s.ForReading(v) {
			lines = append(lines, s.line(c, v))
		}
	}
	for _, c := range s.Chances {
		way := "of rising to it"
		if s.Arrival != nil && s.Arrival.Stuck {
			way = "already reached"
		} else if s.Above {
			way = "of falling to it"
		}
		lines = append(lines, Line{"by " + v.Format(c.By), spellChance(c.Latent), spellChance(c.Observation), way})
	}
	return lines
}

func spellChance(p float64) string {
	switch {
	case p < 0.005:
		return "under 1% chance"
	case p >= 0.995:
		return "over 99% chance"
	}
	return strconv.Itoa(int(math.Round(100*p))) + "% chance"
}

func (s *Solution) line(c Crossing, v dataset.Variable) (l Line) {
	scale := v.Max - v.Min
	if s.Timed && c.At >= s.Last { // a crossing that is hours away needs its time of day
		scale = min(scale, (c.At-s.Last)/4)
	}
	l.Crossing, l.Latent, l.Observation = c.describe(v, scale)
	if !c.Found() {
		l.Crossing = s.Absence(v)
	}
	if before, _ := c.Outside(v); before && v.IsMoment() {
		l.Remark = "extrapolated, before the data"
	} else if s.Unsupported(c, v) {
		l.Remark = "extrapolated"
	}
	return l
}

// Unsupported reports whether a crossing lies beyond the data, or at a phase that they lack.
func (s *Solution) Unsupported(c Crossing, v dataset.Variable) bool {
	before, after := c.Outside(v)
	_, unseen := slices.BinarySearch(s.Unseen, c.At)
	return before || after || unseen
}

// arrived spells a series whose readings have reached the value, and then where its mean goes on to cross, unless they are stuck there.
func (s *Solution) arrived(v dataset.Variable) []Line {
	a := s.Arrival
	lines := []Line{{v.Format(a.At), text.Undefined, text.Undefined, "reached: read at or " + a.Side() + " it since then"}}
	if a.At == s.Last {
		lines[0].Remark = "reached by the last reading"
	}
	if next := s.Next(math.Nextafter(s.Last, math.Inf(1))); !a.Stuck && !math.IsNaN(next.At) {
		trend := s.line(next, v)
		trend.Remark = "the mean crosses it"
		lines = append(lines, trend)
	}
	return lines
}

// outlook spells a series in two lines at most: what lies ahead, and the latest crossing in the data.
func (s *Solution) outlook(v dataset.Variable) []Line {
	past, ahead := s.split()
	next := s.Next(s.Last)
	coming := s.line(next, v)
	switch coming.Remark = ""; {
	case len(ahead) == 0:
		coming.Crossing, coming.Remark = s.notAhead(v), "now "+s.Side()+" it"
	case s.soonUnsearched(v) && len(ahead) == 1:
		coming.Remark = "then perhaps more crossings"
	case s.soonUnsearched(v):
		coming.Remark = "then at least " + text.Count(len(ahead)-1, "more crossing")
	case len(ahead) > 1:
		coming.Remark = "then " + text.Count(len(ahead)-1, "more crossing")
	}
	if len(past) == 0 {
		if len(ahead) > 0 && s.Above { // a disk that has always been over its limit must not look safe
			coming.Remark = strings.TrimSuffix("now above it, "+coming.Remark, ", ")
		}
		return []Line{coming}
	}
	latest := s.line(s.around(past[len(past)-1]), v)
	latest.Remark = "in the data"
	if len(past) > 1 {
		latest.Remark = "latest of " + text.Count(len(past), "crossing") + " so far"
	}
	if len(ahead) > 0 && s.Arrival == nil {
		return []Line{coming, latest}
	}
	latest.Remark = s.Side() + " it since then"
	if len(past) > 1 {
		latest.Remark += "; " + strconv.Itoa(len(past)-1) + " earlier"
	}
	if len(ahead) > 0 {
		coming.Remark = strings.TrimSuffix("crosses back, "+coming.Remark, ", ")
		return []Line{latest, coming}
	}
	coming.Crossing, coming.Remark = strings.Replace(coming.Crossing, "reached", "again", 1), ""
	if !next.Found() || next.Observation.To == s.around(past[len(past)-1]).Observation.To {
		return []Line{latest}
	}
	return []Line{latest, coming}
}

// split returns the crossings before the last row, and those from it on.
func (s *Solution) split() (past, ahead []float64) {
	at, _ := slices.BinarySearch(s.Crossings, s.Last)
	return s.Crossings[:at], s.Crossings[at:]
}

// Side says on which side of the value the mean is at the last row.
func (s *Solution) Side() string {
	if s.Above {
		return "above"
	}
	return "below"
}

// Recurs reports whether there may be crossings ahead that are not listed.
func (s *Solution) Recurs() bool {
	return slices.ContainsFunc(s.Unsearched, func(r Range) bool { return r.To > s.Last })
}

// soonUnsearched is Recurs, unless the search went to the end of the calendar or as far as it ever goes.
func (s *Solution) soonUnsearched(v dataset.Variable) bool {
	end := s.Searched().To
	return s.Recurs() && end-s.Last < horizonSpans/2*(v.Max-v.Min) && (!v.IsMoment() || end < LatestDate/v.Unit)
}

// notAhead says how surely the mean does not cross after the last row.
func (s *Solution) notAhead(v dataset.Variable) string {
	for _, r := range s.Unsearched {
		if r.To > s.Last {
			return "not reached by " + v.Within(max(r.From, s.Last), r.From-s.Last)
		}
	}
	if len(s.Crossings) == 0 && len(s.Observation) == 0 {
		return "never"
	}
	return "not reached"
}

// Reached says whether a crossing is one of the mean, of a band alone, or of neither.
func (s *Solution) Reached(c Crossing) string {
	switch {
	case !math.IsNaN(c.At):
		return "yes"
	case c.Found():
		return "possibly"
	case s.Recurs() || (!s.Timed && len(s.Unsearched) > 0):
		return "not within"
	default:
		return "never"
	}
}
