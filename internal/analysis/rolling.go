package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/regression"
)

const (
	// Origins is how many times a series is forecast from, evenly over its later half.
	Origins = 5
	// maxForecasts is about the most rows that are scored from each.
	maxForecasts = 200
	// surprise is the share of a forecast's density that is spread over the whole range of
	// the data, so that the rows after one unforeseeable step cannot decide a ranking.
	surprise = 0.01
)

// schedule says which rows are forecast from which origin. Leave-one-out would
// flatter a series, since a row's neighbours on both sides give it away.
type schedule struct {
	name    string // of the time
	origins []float64
	times   map[int]float64 // of each row, by line
	stride  uint64
}

func newSchedule(r *Result) *schedule {
	s := &schedule{times: make(map[int]float64, len(r.Shown)), stride: uint64(1 + len(r.Shown)/(2*Origins*maxForecasts))}
	s.name = r.Data.Variables[r.Series.Timeline.Variable].Name
	var times []float64
	for _, row := range r.Shown {
		time := row.Point[r.Series.Timeline.Variable]
		s.times[row.Line] = time
		times = append(times, time)
	}
	slices.Sort(times)
	times = slices.Compact(times)
	for k := range Origins {
		if at := len(times) * (Origins + k) / (2 * Origins); at >= 3 {
			s.origins = append(s.origins, times[at])
		}
	}
	s.origins = slices.Compact(s.origins)
	return s
}

// origin returns the place of the latest origin that a row is forecast from, or −1 if the row is not scored.
func (s *schedule) origin(row dataset.Row) int {
	time, known := s.times[row.Line]
	if !known || row.Extreme || (uint64(row.Place)*0x9e3779b97f4a7c15>>32)%s.stride != 0 {
		return -1
	}
	return sort.Search(len(s.origins), func(k int) bool { return s.origins[k] > time }) - 1
}

// forecast predicts each scheduled row from the rows before its origin.
func (r *Result) forecast(ctx context.Context, s *schedule) (*Checks, error) {
	leftOut := slices.Repeat([]regression.LeftOut{notScored}, len(r.Shown))
	_, ys := dataset.Designs(r.Shown)
	least, most := slices.Min(ys), slices.Max(ys)
	anything := distuv.StudentsT{Mu: (least + most) / 2, Sigma: cmp.Or(most-least, 1) / 2, Nu: 1}
	scored := make([][]int, len(s.origins)) // the places of each origin's rows
	for i := range r.Shown {
		if k := s.origin(r.Shown[i]); k >= 0 {
			scored[k] = append(scored[k], i)
		}
	}
	err := parallel.Each(ctx, len(s.origins), 1, func(k int) error {
		posterior := r.before(s, s.origins[k])
		if posterior == nil {
			return nil
		}
		earlier := r.Under(posterior)
		return parallel.Each(ctx, len(scored[k]), 32, func(j int) error {
			i := scored[k][j]
			row := r.Shown[i]
			if at, err := earlier.At(row); err == nil {
				reading := at.Observation.Fitted
				leftOut[i] = regression.LeftOut{
					LogDensity:  math.Log((1-surprise)*reading.Density(row.Y) + surprise*anything.Prob(row.Y)),
					Probability: reading.CDF(row.Y),
					Residual:    row.Y - at.Latent.Fitted.Centre(),
					Leverage:    math.NaN(),
				}
			}
			return nil
		})
	})
	c := r.newChecks(leftOut)
	c.Rolling, c.Unscored = true, 0
	return c, err
}

// before returns the posterior of the rows before a time, or nil if they are too few for one.
func (r *Result) before(s *schedule, origin float64) *regression.Posterior {
	var solver *regression.Solver
	if r.Series != nil && r.Data.Variables[r.Series.Timeline.Variable].Name == s.name {
		solver, _ = r.Solver.Until(origin)
	} else if r.Series == nil {
		later := func(row dataset.Row) bool { return s.times[row.Line] >= origin }
		sums, _ := dataset.Sum(slices.DeleteFunc(slices.Clone(r.Shown), later), len(r.Data.Weights))
		solver, _ = r.Solver.Subset(sums)
	}
	posterior, _ := solver.Posterior(r.Model) // a nil solver is an error too
	return posterior
}
