package inverse

import (
	"cmp"
	"math"
	"slices"

	"github.com/credible/credible/internal/numeric"
)

// The most points that one search tries: in the data, and on each side of them with few weights.
const (
	pointsInside = 4_000_000
	pointsBeyond = 20_000
	halvingCost  = 16 // points that halving a stretch counts as
)

// maxSingular ends the work on a formula that seems singular everywhere, such as sqrt(x - x).
const maxSingular = 1000

// search gathers one solution from the stretches of a line.
type search struct {
	*Solution
	line     *line
	reading  reading
	margin   float64 // of the reading's band beyond the latent one
	budget   int     // points left to try
	singular int     // stretches halved for their singularities
	skipped  []Range // neither searched nor ruled out for the bands
}

// search returns a solution with what the line has of its Y.
func (l *line) search(s Solution, of reading) Solution {
	(&search{Solution: &s, line: l, reading: of, margin: l.margin(of)}).run()
	return s
}

func (s *search) run() {
	s.budget = pointsInside
	s.visit(s.line.inside, true)
	s.outwards(s.line.after, false, len(s.Crossings))
	s.outwards(s.line.before, true, 0)

	for i, x := range s.Crossings {
		s.Crossings[i] = snap(x)
	}
	slices.Sort(s.Crossings)
	s.Crossings = slices.Compact(s.Crossings)
	s.Unsearched, s.skipped = merged(s.Unsearched), merged(s.skipped)
	s.Latent, s.Observation = s.opened(s.aligned(s.Latent)), s.opened(s.aligned(s.Observation))
	if len(s.Crossings) == 0 && len(s.Observation) == 0 { // "never" speaks for the bands too
		s.Unsearched = s.skipped
	}
}

// outwards searches one side of the data. A cycling curve is followed far only until there are more
// than some crossings, or a band holds the value and the mean will not.
func (s *search) outwards(stretches []*stretch, backwards bool, crossings int) {
	s.budget = min(pointsBeyond, 20*pointsBeyond/len(s.line.result.Data.Weights))
	for i, next := range stretches {
		if i > 0 && s.line.cycles {
			onlyBands := len(s.Observation) > 0 && (backwards || !next.bound().mean.Holds(s.Y))
			if len(s.Crossings) > crossings || onlyBands {
				s.budget = 0
			}
		}
		s.visit(next, backwards)
	}
}

func (s *search) visit(at *stretch, backwards bool) {
	bound := at.bound()
	if !bound.band.Plus(numeric.Interval{Lo: -s.margin, Hi: s.margin}).Holds(s.Y) || at.width() == 0 {
		return
	}
	var g *grid
	var halves []*stretch
	if s.budget > 0 && (s.singular < maxSingular || !math.IsInf(s.line.steps(at.Range), 1)) {
		g, halves = at.divide()
	}
	switch {
	case g != nil:
		s.budget -= len(g.xs)
		s.collect(s.line.survey(at, g))
	case halves != nil:
		s.budget -= halvingCost
		if math.IsInf(s.line.steps(at.Range), 1) {
			s.singular++
		}
		first, second := halves[0], halves[1]
		if backwards {
			first, second = second, first
		}
		s.visit(first, backwards)
		s.visit(second, backwards)
	case at.indivisible() && s.line.section.OnlyJumps(numeric.Between(at.From, at.To)): // the curve takes no value in between
	default:
		s.skipped = append(s.skipped, at.Range)
		if bound.mean.Holds(s.Y) {
			s.Unsearched = append(s.Unsearched, at.Range)
		}
	}
}

func (s *search) collect(found *survey) {
	for _, p := range found.pieces {
		s.Crossings = append(s.Crossings, p.mean.Crossings(s.Y)...)
		s.Latent = append(s.Latent, p.containing(reading{}, s.Y)...)
		s.Observation = append(s.Observation, p.containing(s.reading, s.Y)...)
	}
	for _, gap := range found.gaps {
		s.visit(gap, false)
	}
}

// snap makes zero of an input that has closed in on it.
func snap(x float64) float64 {
	if math.Abs(x) < smallest {
		return 0
	}
	return x
}

// merged sorts ranges and joins those that touch.
func merged(ranges []Range) []Range {
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.From, b.From) })
	joined := ranges[:0]
	for _, r := range ranges {
		r = Range{snap(r.From), snap(r.To)}
		if last := len(joined) - 1; last >= 0 && r.From <= joined[last].To {
			joined[last].To = max(joined[last].To, r.To)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// aligned merges ranges, and stretches each to a crossing that it misses only by rounding, as it may when the fit is exact.
func (s *search) aligned(ranges []Range) []Range {
	for i, r := range ranges {
		rounding := 1e-8*(s.line.span+math.Abs(r.From-s.line.centre)) + 1e-15*math.Abs(r.From)
		at, _ := slices.BinarySearch(s.Crossings, r.From)
		if r.width() > rounding || len(s.Crossings) == 0 {
			continue
		}
		if at == len(s.Crossings) || (at > 0 && r.From-s.Crossings[at-1] < s.Crossings[at]-r.To) {
			at--
		}
		if x := s.Crossings[at]; math.Abs(x-r.From) <= 2*rounding {
			ranges[i] = Range{min(r.From, x), max(r.To, x)}
		}
	}
	return merged(ranges)
}

// opened makes infinite the ends of ranges that run to where the search stopped.
func (s *search) opened(ranges []Range) []Range {
	if last := len(ranges) - 1; last >= 0 {
		searched := searchedOf(s.skipped)
		if ranges[0].From <= searched.From {
			ranges[0].From = math.Inf(-1)
		}
		if ranges[last].To >= searched.To {
			ranges[last].To = math.Inf(1)
		}
	}
	return ranges
}

// searchedOf returns what lies between the endless ones of some rising stretches.
func searchedOf(unsearched []Range) Range {
	searched := Range{math.Inf(-1), math.Inf(1)}
	for _, r := range unsearched {
		if math.IsInf(r.From, -1) {
			searched.From = r.To
		}
		if math.IsInf(r.To, 1) {
			searched.To = r.From
		}
	}
	return searched
}
