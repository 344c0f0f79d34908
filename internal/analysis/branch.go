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
	scale := (b.Latent.To - b.Latent.From) / 4
	if !(scale < math.Inf(1)) {
		scale = v.Max - v.Min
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
