package regression

import (
	"fmt"
	"slices"

	"github.com/credible/credible/internal/dd"
	"github.com/credible/credible/internal/numeric"
)

// Basis says how the columns that a caller supplies were derived from the
// model's own: by applying each shear in turn. Priors are stated, and weights
// reported, for the model's columns; every row passed to this package is in
// the derived ones. A nil Basis means that they are the same.
//
// This lets a caller supply 1, x−2000, (x−2000)² for the model 1, x, x², so
// that no digits are lost in forming the powers.
type Basis []Shear

// Shear subtracts By times column From from column Column.
type Shear struct {
	Column, From int
	By           float64
}

func (b Basis) check(weights int) error {
	for _, s := range b {
		if min(s.Column, s.From) < 0 || max(s.Column, s.From) >= weights || s.Column == s.From || !numeric.Finite(s.By) {
			return fmt.Errorf("the shear %+v needs a finite factor and two different columns below %d", s, weights)
		}
	}
	return nil
}

// toWeights turns coefficients of the derived columns into the model's weights.
func (b Basis) toWeights(coefficients dd.Vector) dd.Vector {
	w := slices.Clone(coefficients)
	for _, s := range slices.Backward(b) {
		w[s.From] = w[s.From].Sub(w[s.Column].Scale(s.By))
	}
	return w
}

// fromWeights is the inverse of toWeights.
func (b Basis) fromWeights(weights dd.Vector) dd.Vector {
	v := slices.Clone(weights)
	for _, s := range b {
		v[s.From] = v[s.From].Add(v[s.Column].Scale(s.By))
	}
	return v
}

func unitVector(size, index int) dd.Vector {
	v := make(dd.Vector, size)
	v[index] = dd.From(1)
	return v
}
