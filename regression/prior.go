package regression

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/dd"
)

// PriorKind names a family of priors on the weights.
type PriorKind int

// The priors made by [Auto], [Scale] and [Flat].
const (
	AutoPrior PriorKind = iota
	ScalePrior
	FlatPrior
)

// DefaultAutoScale is c in the default prior, Auto(c).
const DefaultAutoScale = 10

// Prior is a prior on the weights. The zero value is Auto(DefaultAutoScale).
type Prior struct {
	kind   PriorKind
	scale  float64
	stated bool // whether scale was given
	own    map[int]Normal
}

// Normal is a normal distribution.
type Normal struct{ Mean, SD float64 }

// Auto is a weak prior on the curve rather than on its weights: the mean is
// the constant ȳ and S₀ = (c·s)²(ΦᵀΦ/n)⁻¹, where s is the spread of y (or the
// known noise, if that is larger). Predictions do not change with units, origin
// or basis. ȳ is taken as 0 unless the first column is all ones. A column that
// depends on earlier ones gets an independent prior of c·s over its spread.
func Auto(c float64) Prior { return Prior{kind: AutoPrior, scale: c, stated: true} }

// Scale makes every weight N(0, τ²), in the data's own units.
func Scale(tau float64) Prior { return Prior{kind: ScalePrior, scale: tau, stated: true} }

// Flat is no prior at all. With learned noise it gives the classical t
// intervals. It has no evidence.
func Flat() Prior { return Prior{kind: FlatPrior} }

// With returns p with an independent prior of its own for one weight. Under
// Auto, that weight's column is regressed out, and the auto prior covers the
// curve that the other weights can then fit.
func (p Prior) With(weight int, own Normal) Prior {
	p.own = maps.Collect(maps.All(p.own))
	p.own[weight] = own
	return p
}

// WithScale returns p with another τ or c. A flat prior is unchanged.
func (p Prior) WithScale(scale float64) Prior {
	p.scale, p.stated = scale, true
	return p
}

// Kind returns the family of p.
func (p Prior) Kind() PriorKind { return p.kind }

// Scale returns τ or c, or +Inf for a flat prior.
func (p Prior) Scale() float64 {
	switch {
	case p.kind == FlatPrior:
		return math.Inf(1)
	case p.stated:
		return p.scale
	default:
		return DefaultAutoScale
	}
}

func (p Prior) check(weights int) error {
	for j, own := range p.own {
		if j < 0 || j >= weights {
			return fmt.Errorf("a prior is given for weight %d, but the model has %d", j, weights)
		}
		if !(math.Abs(own.Mean) <= largest) {
			return fmt.Errorf("a prior mean must be a number within ±1e100, not %v", own.Mean)
		}
		if err := checkScale("a prior standard deviation", own.SD); err != nil {
			return err
		}
	}
	if p.kind == FlatPrior {
		return nil
	}
	return checkScale("the prior scale", p.Scale())
}

// gaussian is a prior written as mean + Σ θₖ·directionₖ, in coefficients of the
// derived columns. θₖ is flat for the flat directions and N(0, unit²) for the
// proper ones, so changing the unit alone needs no new decomposition.
type gaussian struct {
	mean         dd.Vector
	flat, proper []dd.Vector
}

// expand writes p out for the data that reference summarises.
func (p Prior) expand(reference *factor, basis Basis, unit float64) (gaussian, error) {
	size := len(reference.columns)
	g := gaussian{mean: make(dd.Vector, size), proper: make([]dd.Vector, 0, size)}
	shared := make([]axis, 0, size) // the columns that the auto or flat prior covers
	var separate []axis             // the columns with independent priors
	var means dd.Vector             // of θ along each of those
	for j := range size {
		own, named := p.own[j]
		var direction dd.Vector
		var mean dd.Float
		switch {
		case named:
			direction = basis.fromWeights(unitVector(size, j))
			direction.Scale(dd.From(own.SD / unit))
			mean = dd.From(own.Mean).Div(dd.From(own.SD / unit))
		case p.kind == ScalePrior:
			direction = basis.fromWeights(unitVector(size, j))
		case !reference.dependent(j):
			direction = p.freeDirection(basis, size, j)
			shared = append(shared, axis{direction, reference.image(direction)})
			continue
		case p.kind == FlatPrior:
			return g, &ColumnError{Column: j, Err: ErrDependent}
		default:
			direction = p.freeDirection(basis, size, j)
			direction.Scale(dd.From(1 / columnSpread(reference, basis, j)))
		}
		separate = append(separate, axis{direction, reference.image(direction)})
		means = append(means, mean)
	}
	if _, err := orthonormalise(shared, separate); err != nil {
		return g, err
	}
	for k, a := range separate {
		g.mean.AddScaled(means[k], a.direction)
		g.proper = append(g.proper, a.direction)
	}
	for _, a := range shared {
		g.mean.AddScaled(a.image.Dot(reference.ones).Scale(reference.meanResponse), a.direction)
		if p.kind == FlatPrior {
			g.flat = append(g.flat, a.direction)
		} else {
			a.direction.Scale(dd.From(math.Sqrt(reference.totalWeight)))
			g.proper = append(g.proper, a.direction)
		}
	}
	return g, nil
}

// freeDirection moves derived column j while holding still the weights that
// have their own priors.
func (p Prior) freeDirection(basis Basis, size, j int) dd.Vector {
	direction := unitVector(size, j)
	if len(p.own) == 0 {
		return direction
	}
	weights := basis.toWeights(direction)
	for _, named := range slices.Sorted(maps.Keys(p.own)) {
		direction.AddScaled(weights[named].Neg(), basis.fromWeights(unitVector(size, named)))
	}
	return direction
}

// columnSpread is a column's standard deviation, else its magnitude, else 1.
func columnSpread(f *factor, basis Basis, j int) float64 {
	image := f.image(basis.fromWeights(unitVector(len(f.columns), j)))
	return firstPositive(f.spreads[j], math.Sqrt(image.Dot(image).Hi/f.totalWeight), 1)
}
