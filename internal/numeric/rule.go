package numeric

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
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
	if 2*size > len(r.Nodes) {
		return r
	}
	// The Lanczos recurrence on the nodes gives the Jacobi matrix of the
	// polynomials that are orthogonal under r.
	centre := floats.Dot(r.Nodes, r.Weights)
	previous, current := make([]float64, len(r.Nodes)), make([]float64, len(r.Nodes))
	for i, w := range r.Weights {
		current[i] = math.Sqrt(w)
	}
	jacobi := mat.NewSymDense(size, nil)
	var coupling float64
	for k := range size {
		next := previous
		for i, x := range r.Nodes {
			next[i] = (x-centre)*current[i] - coupling*previous[i]
		}
		diagonal := floats.Dot(next, current)
		floats.AddScaled(next, -diagonal, current)
		jacobi.SetSym(k, k, diagonal)
		coupling = floats.Norm(next, 2)
		if !(coupling > 0) {
			return r
		}
		if k+1 < size {
			jacobi.SetSym(k, k+1, coupling)
		}
		floats.Scale(1/coupling, next)
		previous, current = current, next
	}
	var eigen mat.EigenSym
	if !eigen.Factorize(jacobi, true) {
		return r
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	gauss := Rule{eigen.Values(nil), mat.Row(nil, 0, &vectors)}
	floats.AddConst(centre, gauss.Nodes)
	floats.Mul(gauss.Weights, gauss.Weights)
	return gauss
}
