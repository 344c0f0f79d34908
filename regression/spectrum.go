package regression

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/kernel"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/parallel"
)

// spectrum writes the coefficients as origin + Σ θₖ·directions[k], where the θₖ
// are independent under both the prior and the data. Given σ, the posterior is
// then one scalar update for each.
type spectrum struct {
	origin     dd.Vector // the prior mean
	directions []dd.Vector
	inWeights  [][]float64 // [j][k] is how weight j moves along direction k
	estimates  dd.Vector   // of θ by least squares; 0 where the data say nothing
	groups     []*group
	// logVolume is what the likelihood leaves out for the flat directions. It differs between fits of the same rows.
	logVolume float64

	data    *factor
	gains   []float64
	rounded parallel.Lazy[[][]float64]
}

// group is a run of directions with the same prior and the same gain, which
// therefore shrink alike. The auto and flat priors have only one.
type group struct {
	from, to int
	flat     bool
	gain     float64
	signal   float64 // Σ gain·estimate²
}

// newSpectrum takes over the prior's directions.
func newSpectrum(prior gaussian, data *factor, basis Basis) (*spectrum, error) {
	if len(prior.flat) > data.rank() {
		return nil, fmt.Errorf("the rows determine only %d of %d weights, so %w", data.rank(), len(prior.flat), ErrImproper)
	}
	axes := make([]axis, 0, len(prior.mean))
	for _, direction := range append(prior.flat, prior.proper...) {
		axes = append(axes, axis{direction, data.image(direction)})
	}
	flat := len(prior.flat)
	logVolume, err := orthonormalise(axes[:flat], axes[flat:])
	if err != nil {
		return nil, err
	}
	diagonalise(axes[flat:], data.rank()-flat)

	s := &spectrum{origin: prior.mean, estimates: make(dd.Vector, len(axes)), inWeights: square(len(axes))}
	s.logVolume = logVolume
	gains := make([]float64, len(axes))
	for k, a := range axes[:data.rank()] {
		gains[k] = a.gain()
		if !numeric.Finite(gains[k]) || gains[k] == 0 {
			return nil, ErrScales
		}
	}
	// The images are orthogonal to 15 digits; a second pass brings the estimates to 30.
	rest := slices.Clone(data.response)
	rest.AddScaled(dd.From(-1), data.image(prior.mean))
	for range 2 {
		for k, a := range axes[:data.rank()] {
			step := rest.Dot(a.image).Div(dd.From(gains[k]))
			s.estimates[k] = s.estimates[k].Add(step)
			rest.AddScaled(step.Neg(), a.image)
		}
	}
	s.directions = make([]dd.Vector, len(axes))
	for k, a := range axes {
		s.directions[k] = a.direction
		for j, w := range basis.toWeights(a.direction) {
			s.inWeights[j][k] = w.Hi
		}
		s.extendGroups(k, k < flat, gains[k])
	}
	s.data, s.gains = data, gains
	return s, nil
}

// round returns the directions in float64, or nil if a row's product with one would cancel to less than a
// hundredth of its terms. Each four are cut off where all of them end in zeros, as they do under the auto prior.
func (s *spectrum) round() (rounded [][]float64) {
	norms := make([]float64, len(s.gains))
	for j, column := range s.data.columns {
		norms[j] = floats.Norm(column.Floats(), 2)
	}
	for k, direction := range s.directions {
		terms := floats.MulTo(make([]float64, len(norms)), direction.Floats(), norms)
		if !(floats.Norm(terms, 2) < 100*math.Sqrt(s.gains[k])) {
			return nil
		}
		rounded = append(rounded, direction.Floats())
	}
	for some := range slices.Chunk(rounded, 4) {
		used := len(norms)
		for used > 1 && !slices.ContainsFunc(some, func(direction []float64) bool { return direction[used-1] != 0 }) {
			used--
		}
		for k := range some {
			some[k] = some[k][:used]
		}
	}
	return rounded
}

func (s *spectrum) extendGroups(k int, flat bool, gain float64) {
	last := len(s.groups) - 1
	if last < 0 || s.groups[last].flat != flat || gain < s.groups[last].gain*(1-1e-14) {
		s.groups = append(s.groups, &group{from: k, flat: flat, gain: gain})
		last++
	}
	s.groups[last].to = k + 1
	s.groups[last].signal += gain * s.estimates[k].Hi * s.estimates[k].Hi
}

func (g *group) size() float64 { return float64(g.to - g.from) }

// appendLoadings appends how the curve at a row moves along each direction.
func (s *spectrum) appendLoadings(loadings, row []float64) []float64 {
	loadings = slices.Grow(loadings, len(s.directions))
	rounded := s.rounded.Get(s.round)
	if rounded == nil {
		for _, direction := range s.directions {
			loadings = append(loadings, direction.DotFloats(row).Hi)
		}
		return loadings
	}
	for ; len(rounded) >= 4; rounded = rounded[4:] {
		p, q, r, s := kernel.FourDots(row[:len(rounded[0])], rounded[0], rounded[1], rounded[2], rounded[3])
		loadings = append(loadings, p, q, r, s)
	}
	for _, direction := range rounded {
		loadings = append(loadings, overlap(direction, row))
	}
	return loadings
}

// share holds a linear quantity's sums over one group: Σ loading² and Σ loading·estimate.
type share struct{ squared, estimated float64 }

func (s *spectrum) appendShares(shares []share, loadings []float64) []share {
	shares = slices.Grow(shares, len(s.groups))
	for _, g := range s.groups {
		var sum share
		for k := g.from; k < g.to; k++ {
			sum.squared += loadings[k] * loadings[k]
			sum.estimated += loadings[k] * s.estimates[k].Hi
		}
		shares = append(shares, sum)
	}
	return shares
}
