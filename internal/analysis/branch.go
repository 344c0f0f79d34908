package analysis

import (
	"cmp"
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
)

// Branch is one crossing with the ranges around it, or a range that the mean
// does not cross. What it lacks is NaN.
type Branch struct {
	Crossing            float64
	Latent, Observation Range
}

// Branches returns the solution in order along the input. One that is never
// reached has a single branch that lacks everything.
func (s *Solution) Branches() (branches []Branch) {
	nan := math.NaN()
	around := func(ranges []Range, x float64) Range {
		if i := slices.IndexFunc(ranges, func(r Range) bool { return x >= r.From && x <= r.To }); i >= 0 {
			return ranges[i]
		}
		return Range{nan, nan}
	}
	for _, x := range s.Crossings {
		branches = append(branches, Branch{x, around(s.Latent, x), around(s.Observation, x)})
	}
	for _, r := range s.Latent {
		if !slices.ContainsFunc(branches, func(b Branch) bool { return b.Latent == r }) {
			branches = append(branches, Branch{nan, r, around(s.Observation, r.From)})
		}
	}
	for _, r := range s.Observation {
		if !slices.ContainsFunc(branches, func(b Branch) bool { return b.Observation == r }) {
			branches = append(branches, Branch{nan, Range{nan, nan}, r})
		}
	}
	if branches == nil {
		return []Branch{{nan, Range{nan, nan}, Range{nan, nan}}}
	}
	slices.SortStableFunc(branches, func(a, b Branch) int {
		return cmp.Or(cmp.Compare(a.Observation.From, b.Observation.From), cmp.Compare(a.Latent.From, b.Latent.From))
	})
	return branches
}

// Describe spells the branch for reading, to the precision that its ranges warrant.
func (b Branch) Describe(v dataset.Variable) (crossing, latent, observation string) {
	scale := v.Max - v.Min
	for _, r := range []Range{b.Observation, b.Latent} {
		if width := r.To - r.From; width < math.Inf(1) {
			scale = width / 4
		}
	}
	spell := func(r Range) string {
		switch from, to := math.IsInf(r.From, 0), math.IsInf(r.To, 0); {
		case math.IsNaN(r.From):
			return text.Undefined
		case from && to:
			return "anywhere"
		case from:
			return "up to " + v.Within(r.To, scale)
		case to:
			return v.Within(r.From, scale) + " onwards"
		default:
			return v.Within(r.From, scale) + " to " + v.Within(r.To, scale)
		}
	}
	switch {
	case !math.IsNaN(b.Crossing):
		crossing = v.Within(b.Crossing, scale)
	case math.IsNaN(b.Observation.From):
		crossing = "never"
	default:
		crossing = "no crossing"
	}
	return crossing, spell(b.Latent), spell(b.Observation)
}

// Nearest returns the branch whose crossing is nearest to x, or the first if none has one.
func Nearest(branches []Branch, x float64) Branch {
	nearest := branches[0]
	for _, b := range branches {
		if math.Abs(b.Crossing-x) < math.Abs(nearest.Crossing-x) || math.IsNaN(nearest.Crossing) {
			nearest = b
		}
	}
	return nearest
}

// Outside reports whether the crossing, or else the whole range, lies beyond the data.
func (b Branch) Outside(v dataset.Variable) (before, after bool) {
	if math.IsNaN(b.Crossing) {
		return b.Observation.To < v.Min, b.Observation.From > v.Max
	}
	return b.Crossing < v.Min, b.Crossing > v.Max
}

// Ahead returns the first input from start onwards at which the mean reaches the
// value, and at which each band holds it. Each is NaN if there is none.
func (s *Solution) Ahead(start float64) (crossing, latent, observation float64) {
	first := func(ranges []Range) float64 {
		if i := slices.IndexFunc(ranges, func(r Range) bool { return r.To >= start }); i >= 0 {
			return max(ranges[i].From, start)
		}
		return math.NaN()
	}
	crossing = math.NaN()
	if i, _ := slices.BinarySearch(s.Crossings, start); i < len(s.Crossings) {
		crossing = s.Crossings[i]
	}
	return crossing, first(s.Latent), first(s.Observation)
}
