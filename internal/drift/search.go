package drift

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/parallel"
)

// ErrNoNode reports a series whose evidence cannot be computed at any scales.
var ErrNoNode = errors.New("the series has no finite evidence")

// candidate is a node of the grid, with the search's estimate of its worth.
type candidate struct {
	place
	growth      *growth
	strengths   strengths
	logEvidence float64
	weight      float64
	variance    float64 // the likeliest σ²
	width       float64 // the variance that it adds to a forecast
}

// search returns the nodes that hold the posterior, with weights that sum to 1,
// and the log evidence of the whole grid.
func (g *grid) search(ctx context.Context, grow bool) ([]candidate, float64, error) {
	even := newGrowth(g.rows, nil, 0)
	pilot, guess := g.pilot(even)

	growths := []*growth{even}
	if levels := g.levels(g.longestSeason(guess)); grow && levels != nil {
		for _, power := range []float64{0.5, 1} {
			// A power is worth a search of its own only if it spreads the scales by a quarter more than the last.
			if math.Pow(slices.Max(levels)/slices.Min(levels), power-growths[len(growths)-1].power) > 1.25 {
				growths = append(growths, newGrowth(g.rows, levels, power))
			}
		}
	}
	scouts, weighers := make([]*scout, len(growths)), make([]*weigher, len(growths))
	offsets := make([]float64, len(growths)) // from a scout's evidence to the true one
	err := parallel.Each(ctx, len(growths), 1, func(i int) error {
		weighers[i] = g.weighSeasons(pilot.best.place, growths[i], guess, true)
		s := weighers[i].newScout()
		s.visit(pilot.best.place)
		offsets[i] = -s.best.logEvidence
		s.spread(0)
		scouts[i] = s
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	height := func(i int) float64 {
		return scouts[i].best.logPosterior + offsets[i] + weighers[i].best.logPosterior
	}
	top := math.Inf(-1)
	for i := range growths {
		top = max(top, height(i))
	}
	err = parallel.Each(ctx, len(growths), 1, func(i int) error {
		if behind := top - height(i); behind < 2*depth {
			for _, r := range pilot.rated {
				if r.logPosterior > pilot.best.logPosterior-2*depth {
					scouts[i].visit(r.place)
				}
			}
			scouts[i].spread(depth - behind)
		}
		return nil
	})
	var all []candidate
	var logWeights []float64
	for i, s := range scouts {
		for _, r := range s.rated {
			for _, w := range weighers[i].weighed {
				logWeight := r.logPosterior + offsets[i] + w.logPosterior
				if logWeight > top-1.5*depth {
					all = append(all, candidate{
						place:       r.place,
						growth:      s.growth,
						strengths:   w.strengths,
						logEvidence: r.logEvidence + offsets[i] + w.logEvidence,
						variance:    r.variance,
						width:       s.width(r),
					})
					logWeights = append(logWeights, logWeight)
				}
			}
		}
	}
	if len(all) == 0 {
		return nil, 0, cmp.Or(err, ErrNoNode)
	}
	total := floats.LogSumExp(logWeights)
	for i := range all {
		all[i].weight = math.Exp(logWeights[i] - total)
	}
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Compare(a.width, b.width) })
	return all, total - math.Log(float64(len(growths))), err
}

// pilot finds the best region of the grid, and a guess at the seasons. Drift can
// pass for a slow season and hide it, so it looks both under a random walk and under no drift.
func (g *grid) pilot(even *growth) (best *scout, guess strengths) {
	height := math.Inf(-1)
	for _, start := range []place{g.walk(), {g.level.coarse()[0], g.rate.coarse()[0]}} {
		seasons := g.weighSeasons(start, even, strengths{}, false)
		if best != nil && !seasons.best.adds(guess, g.cycles) {
			break
		}
		s := seasons.newScout()
		s.survey()
		found := g.weighSeasons(s.best.place, even, seasons.best.strengths, false).best
		if own := found.logPosterior + s.best.logPosterior - s.best.logEvidence; own > height || best == nil {
			best, guess, height = s, found.strengths, own
		}
	}
	return best, guess
}

// walk returns the place nearest to a pure random walk.
func (g *grid) walk() place {
	if len(g.level.diffusions) == 0 {
		return place{rate: g.rate.coarse()[0]}
	}
	diffusion := max(1, len(g.level.diffusions)-2*g.level.perDecade)
	return place{rung{diffusion, len(g.level.times) - 1}, g.rate.coarse()[0]}
}

// longestSeason returns the period of the longest season that is present, in spans.
func (g *grid) longestSeason(s strengths) (longest float64) {
	for c, cycle := range g.cycles {
		if s[c].size > 0 {
			longest = max(longest, cycle.spans)
		}
	}
	return longest
}

// width returns the variance that a node adds to a reading a third of a span
// ahead, and through the average rate.
func (s *scout) width(r rating) float64 {
	const ahead = 1. / 3
	sc := s.scales(r.place, s.growth)
	drift := sc.level.Diffusion*moveLevel(ahead, sc.level.Time).variance + sc.rate.Diffusion*moveRate(ahead, sc.rate.Time).integralVariance
	last := len(s.rows) - 1
	return r.variance * s.growth.at[last] * (s.rows[last].noise + drift)
}
