package regression

import (
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dd"
)

// roundingMargin is the relative error assumed of an input: enough for a value
// that was computed and then saved with fifteen digits.
const roundingMargin = 8 * epsilon

// factor is the least-squares summary of a set of rows: ΦᵀΦ = RᵀR, where R has
// one row for each column that does not depend on earlier ones.
type factor struct {
	rows      int
	columns   []dd.Vector // of R, without their trailing zeros
	pivots    []int       // the independent columns
	response  dd.Vector   // y in the coordinates of R's rows
	ones      dd.Vector   // likewise a column of ones
	residual  dd.Float    // sum of squares left by least squares
	solution  dd.Vector   // a least-squares solution
	exact     bool        // whether the residuals are zero to rounding
	rounded   bool        // whether some sums have only float64 precision
	logErrors float64
	quantum   float64 // the last decimal place that y uses
	floor     float64 // the least σ, for the whitened rows of a series

	// The remaining fields weight each row by 1/error².
	totalWeight  float64
	spreads      []float64 // the standard deviation of each column
	meanResponse float64   // ȳ, or 0 without an intercept
	spread       float64   // s, the typical distance of y from meanResponse
	rmsResponse  float64
}

func newFactor(s *Sums, basis Basis) *factor {
	p := s.weights
	f := &factor{rows: s.rows, rounded: s.rounded, logErrors: s.logErrors.Hi, quantum: math.Pow10(-s.decimals)}
	rounding := inputRounding(s, basis)
	f.columns, f.pivots = make([]dd.Vector, 0, p), make([]int, 0, p)
	floatColumns := make([][]float64, 0, p) // of the pivots

	// eliminate regresses column j, or the response, on the pivots so far.
	eliminate := func(j int) (column dd.Vector, residual dd.Float, negligible bool) {
		column = f.coordinates(func(k int) dd.Float { return s.cross.at(k+1, j+1) })
		residual = s.cross.at(j+1, j+1).Sub(column.Dot(column))
		limit, rest := rounding[j], column.Floats()
		for k, above := range slices.Backward(floatColumns) {
			coefficient := rest[k] / above[k]
			floats.AddScaled(rest[:k], -coefficient, above[:k])
			limit += math.Abs(coefficient) * rounding[f.pivots[k]]
		}
		return column, residual, residual.Hi <= limit*limit || len(f.pivots) == s.rows
	}
	for j := range p {
		column, residual, dependent := eliminate(j)
		if !dependent {
			column = append(column, residual.Sqrt())
			f.pivots = append(f.pivots, j)
			floatColumns = append(floatColumns, column.Floats())
		}
		f.columns = append(f.columns, column)
	}
	f.response, f.residual, f.exact = eliminate(p)
	if f.residual.Hi < 0 || f.rank() == s.rows {
		f.residual = dd.Float{}
	}
	f.ones = f.coordinates(func(k int) dd.Float { return s.cross.at(k+1, 0) })
	f.solution = f.backSubstitute(f.response)
	f.describe(s)
	return f
}

// emptyFactor is the factor of no rows, which is made only if a prior is asked for alone.
type emptyFactor struct {
	once   sync.Once
	factor *factor
}

func (e *emptyFactor) get(weights int, basis Basis) *factor {
	e.once.Do(func() {
		none, _ := NewSums(weights) // a solver has a valid number
		e.factor = newFactor(none, basis)
	})
	return e.factor
}

// inputRounding bounds the norm of the rounding error in each column and in the
// response. A shifted column inherits the error of the value before the shift.
func inputRounding(s *Sums, basis Basis) []float64 {
	own := make([]float64, s.weights+1)
	for j := range own {
		own[j] = roundingMargin * math.Sqrt(s.cross.at(j+1, j+1).Hi)
	}
	rounding := slices.Clone(own)
	for _, shear := range basis {
		rounding[shear.Column] += math.Abs(shear.By) * own[shear.From]
	}
	return rounding
}

// describe records the means and spreads that scale the default priors.
func (f *factor) describe(s *Sums) {
	f.spreads, f.spread = make([]float64, s.weights), 1
	total := s.cross.at(0, 0)
	f.totalWeight = total.Hi
	if s.rows == 0 {
		return
	}
	moments := func(j int) (mean, sd, rms float64) {
		first, second := s.cross.at(j+1, 0).Div(total), s.cross.at(j+1, j+1).Div(total)
		sd, rms = math.Sqrt(max(0, second.Sub(first.Mul(first)).Hi)), math.Sqrt(second.Hi)
		if sd <= roundingMargin*rms {
			sd = 0
		}
		return first.Hi, sd, rms
	}
	for j := range f.spreads {
		_, f.spreads[j], _ = moments(j)
	}
	mean, sd, rms := moments(s.weights)
	f.rmsResponse = rms
	if first, _, _ := moments(0); first == 1 && f.spreads[0] == 0 {
		f.meanResponse = mean
	} else {
		sd = rms
	}
	f.spread = firstPositive(sd, math.Abs(f.meanResponse), 1)
}

func firstPositive(candidates ...float64) float64 {
	return candidates[slices.IndexFunc(candidates, func(x float64) bool { return x > 0 })]
}

func (f *factor) rank() int { return len(f.pivots) }

// typicalError is mean(1/error²)^(−½).
func (f *factor) typicalError() float64 {
	if f.rows == 0 {
		return 1
	}
	return math.Sqrt(float64(f.rows) / f.totalWeight)
}

// coordinates solves Rᵀx = b over the pivots, given b by column number.
func (f *factor) coordinates(b func(column int) dd.Float) dd.Vector {
	x := make(dd.Vector, f.rank(), f.rank()+1)
	for k, j := range f.pivots {
		column := f.columns[j]
		x[k] = b(j).Sub(column.Dot(x[:k])).Div(column[k])
	}
	return x
}

// backSubstitute solves Rv = b, with zeros for the dependent columns.
func (f *factor) backSubstitute(b dd.Vector) dd.Vector {
	v, rest := make(dd.Vector, len(f.columns)), slices.Clone(b)
	for k, j := range slices.Backward(f.pivots) {
		v[j] = rest[k].Div(f.columns[j][k])
		rest.AddScaled(v[j].Neg(), f.columns[j][:k])
	}
	return v
}

// image returns Rv: the fitted values of the coefficients v, in the coordinates of R's rows.
func (f *factor) image(v dd.Vector) dd.Vector {
	image := make(dd.Vector, f.rank())
	for j, column := range f.columns {
		image.AddScaled(v[j], column)
	}
	return image
}

// products returns the sums of products of the columns and then the response.
func (f *factor) products() [][]float64 {
	columns := append(slices.Clip(f.columns), f.response)
	products := symmetric(len(columns), func(i, j int) float64 {
		shared := min(len(columns[i]), len(columns[j]))
		return columns[i][:shared].Dot(columns[j][:shared]).Hi
	})
	products[len(f.columns)][len(f.columns)] += f.residual.Hi
	return products
}

func (f *factor) dependent(column int) bool {
	_, independent := slices.BinarySearch(f.pivots, column)
	return !independent
}
