package inverse

import (
	"cmp"
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
)

// Crossing is where the mean reaches a value, with the ranges of input whose bands
// hold the value there. A band can do so without the mean; missing parts are NaN.
type Crossing struct {
	At                  float64
	Latent, Observation Range
}

// InOrder returns the solution in order along the input. A value that is never
// reached gives a single crossing with every part missing.
func (s *Solution) InOrder() (crossings []Crossing) {
	nan := math.NaN()
	around := func(ranges []Range, x float64) Range {
		if i := slices.IndexFunc(ranges, func(r Range) bool { return x >= r.From && x <= r.To }); i >= 0 {
			return ranges[i]
		}
		return Range{nan, nan}
	}
	for _, x := range s.Crossings {
		crossings = append(crossings, Crossing{x, around(s.Latent, x), around(s.Observation, x)})
	}
	for _, r := range s.Latent {
		if !slices.ContainsFunc(crossings, func(c Crossing) bool { return c.Latent == r }) {
			crossings = append(crossings, Crossing{nan, r, around(s.Observation, r.From)})
		}
	}
	for _, r := range s.Observation {
		if !slices.ContainsFunc(crossings, func(c Crossing) bool { return c.Observation == r }) {
			crossings = append(crossings, Crossing{nan, Range{nan, nan}, r})
		}
	}
	if crossings == nil {
		return []Crossing{{nan, Range{nan, nan}, Range{nan, nan}}}
	}
	slices.SortStableFunc(crossings, func(a, b Crossing) int {
		return cmp.Or(cmp.Compare(a.Observation.From, b.Observation.From), cmp.Compare(a.Latent.From, b.Latent.From))
	})
	return crossings
}

// Describe spells the crossing for reading, to the precision that its ranges warrant.
func (c Crossing) Describe(v dataset.Variable) (crossing, latent, observation string) {
	scale := v.Max - v.Min
	for _, r := range []Range{c.Observation, c.Latent} {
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
	case !math.IsNaN(c.At):
		crossing = v.Within(c.At, scale)
	case math.IsNaN(c.Observation.From):
		crossing = "never"
	default:
		crossing = "no crossing"
	}
	return crossing, spell(c.Latent), spell(c.Observation)
}

// Nearest returns the crossing nearest to x, or the first if the mean never crosses.
func Nearest(crossings []Crossing, x float64) Crossing {
	nearest := crossings[0]
	for _, c := range crossings {
		if math.Abs(c.At-x) < math.Abs(nearest.At-x) || math.IsNaN(nearest.At) {
			nearest = c
		}
	}
	return nearest
}

// Outside reports whether the crossing, or else the whole range, lies beyond the data.
func (c Crossing) Outside(v dataset.Variable) (before, after bool) {
	if math.IsNaN(c.At) {
		return c.Observation.To < v.Min, c.Observation.From > v.Max
	}
	return c.At < v.Min, c.At > v.Max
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
