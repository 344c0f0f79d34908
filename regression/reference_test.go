package regression_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/regression"
)

// textbook is the model computed the slow, obvious way, as an independent answer.
type textbook struct {
	rows      [][]float64
	y, errors []float64
	mean      []float64     // m₀
	cov       *mat.SymDense // S₀
}

func isotropic(rows [][]float64, y []float64, tau float64) textbook {
	p := len(rows[0])
	b := textbook{rows: rows, y: y, errors: constant(len(y), 1), mean: make([]float64, p), cov: mat.NewSymDense(p, nil)}
	for j := range p {
		b.cov.SetSym(j, j, tau*tau)
	}
	return b
}

// automatic is the auto prior for rows that start with an intercept.
func automatic(rows [][]float64, y, errors []float64, c float64) textbook {
	b := isotropic(rows, y, 1)
	b.errors = errors
	weights := make([]float64, len(y))
	for i, e := range errors {
		weights[i] = 1 / (e * e)
	}
	var variance float64
	b.mean[0], variance = stat.PopMeanVariance(y, weights)
	gram := mat.NewSymDense(len(b.mean), nil)
	for i, row := range rows {
		gram.SymRankOne(gram, weights[i], vector(row))
	}
	b.cov.ScaleSym(c*c*variance*floats.Sum(weights), invert(gram))
	return b
}

func vector(x []float64) *mat.VecDense { return mat.NewVecDense(len(x), x) }

func constant(n int, x float64) []float64 {
	values := make([]float64, n)
	floats.AddConst(x, values)
	return values
}

func invert(a *mat.SymDense) *mat.SymDense {
	var chol mat.Cholesky
	var inverse mat.SymDense
	if !chol.Factorize(a) || chol.InverseTo(&inverse) != nil {
		panic("singular test matrix")
	}
	return &inverse
}

// at returns the posterior and the log evidence for a known σ.
func (b textbook) at(sigma float64) (mean *mat.VecDense, cov *mat.SymDense, logEvidence float64) {
	precision := invert(b.cov)
	var shift mat.VecDense
	shift.MulVec(precision, vector(b.mean))
	for i, row := range b.rows {
		w := math.Pow(sigma*b.errors[i], -2)
		precision.SymRankOne(precision, w, vector(row))
		shift.AddScaledVec(&shift, w*b.y[i], vector(row))
	}
	cov, mean = invert(precision), new(mat.VecDense)
	mean.MulVec(cov, &shift)
	// Bayes' rule at any one point gives the evidence.
	w := mean.RawVector().Data
	posterior, _ := distmv.NewNormal(w, cov, nil)
	return mean, cov, b.logJoint(w, sigma) - posterior.LogProb(w)
}

func (b textbook) logJoint(w []float64, sigma float64) float64 {
	prior, _ := distmv.NewNormal(b.mean, b.cov, nil)
	sum := prior.LogProb(w)
	for i, row := range b.rows {
		sum += distuv.Normal{Mu: floats.Dot(row, w), Sigma: sigma * b.errors[i]}.LogProb(b.y[i])
	}
	return sum
}

// mixed is a predictive distribution as a long list of normals.
type mixed struct {
	logWeights []float64 // of σ, normalised
	normals    []distuv.Normal
	logMass    float64
}

// predict integrates σ over [lo, hi] under the prior density, on a fixed dense
// rule; lo = hi means that σ is known. The reading has noise σ·e.
func (b textbook) predict(row []float64, e, lo, hi float64, prior func(sigma float64) float64) mixed {
	nodes, weights := []float64{math.Log(lo)}, []float64{1 / lo}
	if hi > lo {
		nodes, weights = make([]float64, 500), make([]float64, 500)
		quad.Legendre{}.FixedLocations(nodes, weights, math.Log(lo), math.Log(hi))
	}
	var m mixed
	for i, t := range nodes {
		sigma := math.Exp(t)
		mean, cov, logEvidence := b.at(sigma)
		variance := mat.Inner(vector(row), cov, vector(row)) + sigma*sigma*e*e
		m.logWeights = append(m.logWeights, logEvidence+math.Log(weights[i]*sigma*prior(sigma)))
		m.normals = append(m.normals, distuv.Normal{Mu: mat.Dot(mean, vector(row)), Sigma: math.Sqrt(variance)})
	}
	m.logMass = floats.LogSumExp(m.logWeights)
	floats.AddConst(-m.logMass, m.logWeights)
	return m
}

func (m mixed) expect(f func(distuv.Normal) float64) float64 {
	var sum float64
	for i, n := range m.normals {
		sum += math.Exp(m.logWeights[i]) * f(n)
	}
	return sum
}

func (m mixed) mean() float64 { return m.expect(func(n distuv.Normal) float64 { return n.Mu }) }

func (m mixed) sd() float64 {
	mean := m.mean()
	return math.Sqrt(m.expect(func(n distuv.Normal) float64 { return n.Variance() + (n.Mu-mean)*(n.Mu-mean) }))
}

func (m mixed) cdf(x float64) float64 {
	return m.expect(func(n distuv.Normal) float64 { return n.CDF(x) })
}

func (m mixed) logDensity(x float64) float64 {
	terms := make([]float64, len(m.normals))
	for i, n := range m.normals {
		terms[i] = m.logWeights[i] + n.LogProb(x)
	}
	return floats.LogSumExp(terms)
}

// simulate returns n rows of an intercept and p−1 inputs, with unit weights.
func simulate(random *rand.Rand, n, p int, sigma float64) (rows [][]float64, y []float64) {
	for range n {
		row := constant(p, 1)
		for j := 1; j < p; j++ {
			row[j] = float64(j)*random.NormFloat64() + 1
		}
		rows, y = append(rows, row), append(y, floats.Sum(row)+sigma*random.NormFloat64())
	}
	return rows, y
}

func line(x ...float64) [][]float64 {
	rows := make([][]float64, len(x))
	for i := range x {
		rows[i] = []float64{1, x[i]}
	}
	return rows
}

func batch(rows [][]float64, y, errors []float64) regression.Batch {
	b := regression.Batch{Columns: make([][]float64, len(rows[0])), Y: y, Errors: errors}
	for _, row := range rows {
		for j, x := range row {
			b.Columns[j] = append(b.Columns[j], x)
		}
	}
	return b
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func sumsOf(batches ...regression.Batch) *regression.Sums {
	sums := must(regression.NewSums(len(batches[0].Columns)))
	for _, b := range batches {
		must(0, sums.Add(b))
	}
	return sums
}

func solve(rows [][]float64, y, errors []float64) *regression.Solver {
	return must(regression.NewSolver(sumsOf(batch(rows, y, errors)), nil))
}

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

// near checks to a relative tolerance, or an absolute one where want is 0.
func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	limit := tolerance * math.Abs(want)
	if want == 0 {
		limit = tolerance
	}
	if !(math.Abs(got-want) <= limit) {
		t.Errorf("%s = %.16g, want %.16g", what, got, want)
	}
}
