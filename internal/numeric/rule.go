package numeric

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"
)

// Rule approximates an expectation by Σ Weights[i]·f(Nodes[i]).
type Rule struct{ Nodes, Weights []float64 }

// Expect returns the expectation of f.
func (r Rule) Expect(f func(float64) float64) (sum float64) {
	for i, x := range r.Nodes {
		sum += r.Weights[i] * f(x)
	}
	return sum
}

// Gauss returns the rule of the given size that agrees with r, whose weights
// sum to 1, on polynomials of the highest possible degree (Golub and Welsch).
// It returns r itself if r is too small to be reduced.
func (r Rule) Gauss(size int) Rule {
	if 3*size > 2*len(r.Nodes) {
		return r
	}
	centre := floats.Dot(r.Nodes, r.Weights)
	diagonal, couplings := r.jacobi(centre, size)
	gauss := Rule{slices.Clone(diagonal), slices.Clone(couplings)}
	if !(floats.Min(couplings) > 0) || !new(gonum.Implementation).Dsterf(size, gauss.Nodes, gauss.Weights) {
		return r
	}
	// A weight is 1/Σp(x)², over the orthonormal polynomials p of the matrix.
	for i, x := range gauss.Nodes {
		previous, current, squares := 0.0, 1.0, 0.0
		for k, coupling := range couplings {
			squares += current * current
			previous, current = current*coupling, ((x-diagonal[k])*current-previous)/coupling
		}
		gauss.Nodes[i], gauss.Weights[i] = centre+x, 1/squares
	}
	floats.Scale(1/floats.Sum(gauss.Weights), gauss.Weights)
	return gauss
}

// jacobi returns the recurrence of the polynomials in x − centre that are orthonormal under r, by Lanczos's method.
func (r Rule) jacobi(centre float64, size int) (diagonal, couplings []float64) {
	diagonal, couplings = make([]float64, size), make([]float64, size)
	previous, current := make([]float64, len(r.Nodes)), make([]float64, len(r.Nodes))
	for i, w := range r.Weights {
		current[i] = math.Sqrt(w)
	}
	var coupling float64
	for k := range size {
		next := previous
		for i, x := range r.Nodes {
			next[i] = (x-centre)*current[i] - coupling*previous[i]
		}
		diagonal[k] = floats.Dot(next, current)
		floats.AddScaled(next, -diagonal[k], current)
		coupling = math.Sqrt(floats.Dot(next, next))
		couplings[k] = coupling
		floats.Scale(1/coupling, next)
		previous, current = current, next
	}
	return diagonal, couplings
}
