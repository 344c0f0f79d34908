// Package derive works a small posterior out in fractions, as a textbook would.
package derive

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Derivation is the textbook route to a known-noise posterior, in rational
// arithmetic, with each number spelled as a fraction where that is short.
type Derivation struct {
	PriorPrecision, DataPrecision, Precision [][]string
	Covariance                               [][]string
	Pull, Mean                               [][]string // columns; Covariance × Pull = Mean
	PullName                                 string
}

// Limits of a derivation that is worth reading.
const (
	maxDerivedWeights = 3
	maxDerivedRows    = 200
)

type rationalMatrix [][]*big.Rat

func newRationalMatrix(rows, columns int) rationalMatrix {
	m := make(rationalMatrix, rows)
	for i := range m {
		for range columns {
			m[i] = append(m[i], new(big.Rat))
		}
	}
	return m
}

// decimal returns the number that a user would have typed for x: 1/10 for 0.1.
func decimal(x float64) *big.Rat {
	r, _ := new(big.Rat).SetString(strconv.FormatFloat(x, 'e', 13, 64)) // x is finite
	return r
}

func product(factors ...*big.Rat) *big.Rat {
	result := big.NewRat(1, 1)
	for _, f := range factors {
		result.Mul(result, f)
	}
	return result
}

func inverseSquare(x float64) *big.Rat { return new(big.Rat).Inv(product(decimal(x), decimal(x))) }

// New returns the derivation, or nil unless the model is small and its noise known and of one shape.
func New(r *analysis.Result) *Derivation {
	p, prior := len(r.Data.Weights), r.Model.Prior
	if !r.Posterior.Noise().Known() || r.Posterior.NoiseGrowth() != nil || p > maxDerivedWeights || r.Data.Count > maxDerivedRows {
		return nil
	}
	// Each matrix has one more column, for the precision times the mean.
	before, data := newRationalMatrix(p, p+1), newRationalMatrix(p, p+1)
	weight := product(inverseSquare(r.NoiseEstimate()), big.NewRat(int64(r.Settings.Repeat), 1))
	for _, row := range r.Shown {
		values, rowWeight := rawRow(r, row), product(weight, inverseSquare(row.Error))
		for i := range p {
			for j, value := range values {
				data[i][j].Add(data[i][j], product(values[i], value, rowWeight))
			}
		}
	}
	switch prior.Kind() {
	case regression.AutoPrior:
		if !fillAutoPrior(r, before) {
			return nil
		}
	case regression.ScalePrior, regression.FlatPrior:
		fillIndependentPrior(r, before)
	}
	return derive(before, data)
}

// rawRow returns a row's design in the model's own columns, and then its response.
func rawRow(r *analysis.Result, row dataset.Row) []*big.Rat {
	raw := append(slices.Clone(row.Design), row.Y)
	for _, shear := range slices.Backward(r.Data.Design.Shears()) {
		moved := shear.By * raw[shear.From]
		raw[shear.Column] += moved
		if math.Abs(raw[shear.Column]) < 1e-14*math.Abs(moved) {
			raw[shear.Column] = 0
		}
	}
	values := make([]*big.Rat, len(raw))
	for j, x := range raw {
		values[j] = decimal(x)
	}
	return values
}

func fillIndependentPrior(r *analysis.Result, m rationalMatrix) {
	for j := 0; j < len(m) && r.Model.Prior.Kind() == regression.ScalePrior; j++ {
		m[j][j] = inverseSquare(r.Model.Prior.Scale())
	}
	for _, own := range r.Settings.Own {
		j, _ := recipe.FindWeight(own.Weight, r.Data.Weights) // the fit found it
		m[j][j] = inverseSquare(own.SD)
		m[j][len(m)] = product(m[j][j], decimal(own.Mean))
	}
}

// fillAutoPrior takes the prior from the engine, so only to its precision.
func fillAutoPrior(r *analysis.Result, m rationalMatrix) bool {
	prior := r.Prior()
	if prior == nil {
		return false
	}
	for i, row := range prior.Precision() {
		for j, x := range row {
			if m[i][j].SetFloat64(x) == nil {
				return false
			}
			m[i][len(m)].Add(m[i][len(m)], product(m[i][j], decimal(prior.Weight(j).Mean())))
		}
	}
	return true
}

func derive(before, data rationalMatrix) *Derivation {
	p := len(before)
	// Reducing [Λ | pull | I] leaves [I | m | Σ].
	system := newRationalMatrix(p, 2*p+1)
	d := &Derivation{PriorPrecision: before.spell(0, p), DataPrecision: data.spell(0, p), PullName: "Φᵀy/σ²"}
	for i, row := range system {
		for j := range p + 1 {
			row[j].Add(before[i][j], data[i][j])
		}
		row[p+1+i].SetInt64(1)
		if before[i][p].Sign() != 0 {
			d.PullName = "S₀⁻¹m₀+Φᵀy/σ²"
		}
	}
	d.Precision, d.Pull = system.spell(0, p), system.spell(p, p+1)
	for j, pivot := range system {
		if pivot[j].Sign() <= 0 {
			return nil
		}
		scale := new(big.Rat).Inv(pivot[j])
		for _, x := range pivot {
			x.Mul(x, scale)
		}
		for i, row := range system {
			factor := product(row[j])
			for k := 0; k < len(row) && i != j; k++ {
				row[k].Sub(row[k], product(factor, pivot[k]))
			}
		}
	}
	d.Mean, d.Covariance = system.spell(p, p+1), system.spell(p+1, 2*p+1)
	return d
}

func (m rationalMatrix) spell(from, to int) [][]string {
	cells := make([][]string, len(m))
	for i, row := range m {
		for _, x := range row[from:to] {
			cells[i] = append(cells[i], spellRational(x))
		}
	}
	return cells
}

func spellRational(x *big.Rat) string {
	const short = 8 // characters
	if x.Num().BitLen() < 32 && x.Denom().BitLen() < 32 && len(x.RatString()) <= short {
		return x.RatString()
	}
	rounded, _ := x.Float64()
	return text.Number(rounded)
}

// PriorPrecision spells 1/τ², as a fraction where that is short.
func PriorPrecision(tau float64) string { return spellRational(inverseSquare(tau)) }
