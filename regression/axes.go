package regression

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/credible/credible/internal/dd"
)

// axis is a direction in which the coefficients can move, with its image: how
// the fitted values move. Every operation is applied to both.
type axis struct{ direction, image dd.Vector }

func (a axis) addScaled(c dd.Float, b axis) {
	a.direction.AddScaled(c, b.direction)
	a.image.AddScaled(c, b.image)
}

// gain is the precision that the data give to this axis at unit noise.
func (a axis) gain() float64 { return a.image.Dot(a.image).Hi }

// orthonormalise makes the images of first orthonormal, and those of rest
// orthogonal to them. It returns the log of the factor on the volume that first spans.
func orthonormalise(first, rest []axis) (logVolume float64, err error) {
	before := make([]float64, len(first))
	for k, a := range first {
		before[k] = a.gain()
	}
	for k, a := range first {
		gain := a.image.Dot(a.image)
		if !(gain.Hi > 1e-56*before[k]) {
			return 0, fmt.Errorf("the rows do not determine every weight, so %w", ErrImproper)
		}
		scale := dd.From(1).Div(gain.Sqrt())
		logVolume += math.Log(scale.Hi)
		a.direction.Scale(scale)
		a.image.Scale(scale)
		for _, later := range [][]axis{first[k+1:], rest} {
			for _, b := range later {
				b.addScaled(b.image.Dot(a.image).Neg(), a)
			}
		}
	}
	return logVolume, nil
}

// diagonalise rotates axes among themselves until their images, which span
// rank dimensions, are orthogonal, and sorts them by falling gain.
//
// One-sided Jacobi rotations keep the relative accuracy of the smallest gains,
// which a prior on raw powers of a year needs. Each angle is found in float64,
// whose rounding perturbs only the prior, and is applied in double-double.
func diagonalise(axes []axis, rank int) {
	const tolerance = 4e-15
	images := make([][]float64, len(axes))
	norms := make([]float64, len(axes))
	measure := func(k int) {
		images[k] = axes[k].image.Floats()
		norms[k] = math.Sqrt(floats.Dot(images[k], images[k]))
	}
	preconditioned := len(axes) < 16
	for sweep, rotated := 0, rank > 0; rotated && sweep < 60; sweep++ {
		sortByGain(axes)
		for k := range axes {
			measure(k)
		}
		rotated = false
		vanished := 1e-20 * norms[rank-1]
	pairs:
		for i := range axes {
			for j := i + 1; j < len(axes); j++ {
				overlap := floats.Dot(images[i], images[j])
				if min(norms[i], norms[j]) <= vanished || !(math.Abs(overlap) > tolerance*norms[i]*norms[j]) {
					continue
				}
				rotated = true
				if !preconditioned {
					preconditioned = true
					rotateBySVD(axes, images)
					break pairs
				}
				rotate(axes[i], axes[j], (norms[j]-norms[i])*(norms[j]+norms[i])/(2*overlap))
				measure(i)
				measure(j)
			}
		}
	}
	sortByGain(axes)
}

func sortByGain(axes []axis) {
	type ranked struct {
		axis
		gain float64
	}
	order := make([]ranked, 0, 8)
	for _, a := range axes {
		order = append(order, ranked{a, a.gain()})
	}
	slices.SortStableFunc(order, func(a, b ranked) int { return cmp.Compare(b.gain, a.gain) })
	for k, r := range order {
		axes[k] = r.axis
	}
}

// rotate turns a and b through the smaller angle θ with cot 2θ = cotangent.
func rotate(a, b axis, cotangent float64) {
	tan := math.Copysign(1, cotangent) / (math.Abs(cotangent) + math.Hypot(1, cotangent))
	cos := 1 / math.Hypot(1, tan)
	sin := cos * tan
	for _, pair := range [][2]dd.Vector{{a.direction, b.direction}, {a.image, b.image}} {
		x, y := pair[0], pair[1]
		for i := range x {
			x[i], y[i] = x[i].Scale(cos).Sub(y[i].Scale(sin)), x[i].Scale(sin).Add(y[i].Scale(cos))
		}
	}
}

// rotateBySVD does most of diagonalise's work at once, in float64.
func rotateBySVD(axes []axis, images [][]float64) {
	var svd mat.SVD
	if !svd.Factorize(mat.NewDense(len(axes), len(images[0]), slices.Concat(images...)), mat.SVDFullU) {
		return
	}
	var u mat.Dense
	svd.UTo(&u)
	old := slices.Clone(axes)
	for k := range axes {
		axes[k] = axis{make(dd.Vector, len(old[k].direction)), make(dd.Vector, len(old[k].image))}
		for i, a := range old {
			axes[k].addScaled(dd.From(u.At(i, k)), a)
		}
	}
}
