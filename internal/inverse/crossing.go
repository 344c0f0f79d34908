package inverse

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/text"
)

// Crossing is where the mean reaches a value, with the ranges of input whose bands
// hold the value there. A band can do so without the mean; missing parts are NaN.
type Crossing struct {
	At                  float64
	Latent, Observation Range
}

// InOrder returns the solution in order along the input. A value that was not
// reached gives a single crossing with every part missing.
func (s *Solution) InOrder() []Crossing { return s.InOrderInto(nil) }

// InOrderInto is InOrder in the memory of spare.
func (s *Solution) InOrderInto(spare []Crossing) []Crossing {
	crossings := spare[:0]
	nan := math.NaN()
	missing := Range{nan, nan}
	crossed := func(r Range) bool {
		i := sort.SearchFloat64s(s.Crossings, r.From)
		return i < len(s.Crossings) && s.Crossings[i] <= r.To
	}
	for _, x := range s.Crossings {
		crossings = append(crossings, s.around(x))
	}
	for _, r := range s.Latent {
		if !crossed(r) {
			crossings = append(crossings, Crossing{nan, r, holding(s.Observation, r.From)})
		}
	}
	for _, r := range s.Observation {
		i := sort.Search(len(s.Latent), func(i int) bool { return s.Latent[i].From >= r.From })
		if !crossed(r) && (i == len(s.Latent) || s.Latent[i].From > r.To) {
			crossings = append(crossings, Crossing{nan, missing, r})
		}
	}
	if len(crossings) == 0 {
		return append(crossings, Crossing{nan, missing, missing})
	}
	slices.SortStableFunc(crossings, func(a, b Crossing) int {
		return cmp.Or(cmp.Compare(a.Observation.From, b.Observation.From), cmp.Compare(a.Latent.From, b.Latent.From))
	})
	return crossings
}

// around returns a crossing with its ranges.
func (s *Solution) around(x float64) Crossing {
	return Crossing{x, holding(s.Latent, x), holding(s.Observation, x)}
}

// holding returns the one of some rising ranges that holds x, or NaNs.
func holding(ranges []Range, x float64) Range {
	if i := sort.Search(len(ranges), func(i int) bool { return ranges[i].To >= x }); i < len(ranges) && ranges[i].From <= x {
		return ranges[i]
	}
	return Range{math.NaN(), math.NaN()}
}

// ForReading returns the crossings in and after the data in order, and then those before the data, latest first.
func (s *Solution) ForReading(v dataset.Variable) []Crossing {
	var leading, earlier []Crossing
	for _, c := range s.InOrder() {
		if before, _ := c.Outside(v); before {
			earlier = append(earlier, c)
		} else {
			leading = append(leading, c)
		}
	}
	slices.Reverse(earlier)
	return append(leading, earlier...)
}

// Searched returns the extent of the search. An end is open if nothing can lie beyond it.
func (s *Solution) Searched() Range { return searchedOf(s.Unsearched) }

// Absence says how surely a value that was not found is not reached: "never" only if that is proved.
func (s *Solution) Absence(v dataset.Variable) string {
	searched := s.Searched()
	switch {
	case len(s.Unsearched) == 0:
		return "never"
	case searched.width() < 0:
		return "not within the search, which could not follow the curve"
	case searched == searchedOf(nil):
		return "not within the search, which skips " + s.Unsearched[0].roughly(v)
	case math.IsInf(searched.width(), 0):
		return "not within the range " + searched.roughly(v)
	}
	return "not within " + searched.roughly(v)
}

// roughly spells a range of the search, which may be vast or tiny.
func (r Range) roughly(v dataset.Variable) string {
	scale := (v.Max - v.Min) / 10
	for _, end := range []float64{r.From, r.To} {
		if v.Kind == formula.Number && math.Abs(end) > 1e6*scale && !math.IsInf(end, 0) && r.width() > math.Abs(end)/2 {
			return r.describe(v, math.Abs(end))
		}
	}
	if r.width() < 1e-9*scale {
		return "the place nearest " + v.Within(r.From, scale)
	}
	return r.describe(v, min(scale, r.width()))
}

// describe spells a range as precisely as a scale warrants.
func (r Range) describe(v dataset.Variable, scale float64) string {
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

// Describe spells the crossing for reading, to the precision that its ranges warrant.
func (c Crossing) Describe(v dataset.Variable) (crossing, latent, observation string) {
	return c.describe(v, v.Max-v.Min)
}

// describe takes the scale to use if neither range has two ends.
func (c Crossing) describe(v dataset.Variable, scale float64) (crossing, latent, observation string) {
	for _, r := range []Range{c.Observation, c.Latent} {
		if r.width() < math.Inf(1) {
			scale = r.width() / 4
		}
	}
	crossing = "no crossing"
	if !math.IsNaN(c.At) {
		crossing = v.Within(c.At, scale)
	}
	return crossing, c.Latent.describe(v, scale), c.Observation.describe(v, scale)
}

// Found reports whether the mean or a band reaches the value.
func (c Crossing) Found() bool {
	return !math.IsNaN(c.At) || !math.IsNaN(c.Latent.From) || !math.IsNaN(c.Observation.From)
}

// Nearest returns the crossing nearest to x, or the first if the mean does not cross.
// It is one before the data only if there is no other.
func Nearest(crossings []Crossing, v dataset.Variable, x float64) Crossing {
	rank := func(c Crossing) int {
		switch {
		case math.IsNaN(c.At):
			return 2
		case c.At < v.Min:
			return 1
		}
		return 0
	}
	return slices.MinFunc(crossings, func(a, b Crossing) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(math.Abs(a.At-x), math.Abs(b.At-x)))
	})
}

// Outside reports whether the crossing, or else the whole range, lies beyond the data.
func (c Crossing) Outside(v dataset.Variable) (before, after bool) {
	if math.IsNaN(c.At) {
		return c.Observation.To < v.Min, c.Observation.From > v.Max
	}
	return c.At < v.Min, c.At > v.Max
}

// Ahead returns the first crossing from start onwards, and the first range of each band, cut off at start.
func (s *Solution) Ahead(start float64) Crossing {
	first := func(ranges []Range) Range {
		if i := slices.IndexFunc(ranges, func(r Range) bool { return r.To >= start }); i >= 0 {
			return Range{max(ranges[i].From, start), ranges[i].To}
		}
		return Range{math.NaN(), math.NaN()}
	}
	ahead := Crossing{math.NaN(), first(s.Latent), first(s.Observation)}
	if i, _ := slices.BinarySearch(s.Crossings, start); i < len(s.Crossings) {
		ahead.At = s.Crossings[i]
	}
	return ahead
}

// Next is Ahead, but with ranges that go on to the end of those around the crossing.
func (s *Solution) Next(start float64) Crossing {
	next := s.Ahead(start)
	if own := s.around(next.At); !math.IsNaN(own.Latent.To + own.Observation.To) {
		next.Latent.To, next.Observation.To = own.Latent.To, own.Observation.To
	}
	return next
}
