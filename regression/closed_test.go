package regression_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/credible/credible/regression"
)

func TestEvidenceOfMergedAndRepeatedRowsWithErrors(t *testing.T) {
	const tau, sigma, repeat = 2, 0.7, 3
	x, y, errors := []float64{-1, 0, 2}, []float64{0.5, 1, 4}, []float64{0.5, 3, 5}
	sums := sumsOf(batch(line(x[:1]...), y[:1], errors[:1]))
	must(0, sums.Merge(sumsOf(batch(line(x[1:]...), y[1:], errors[1:]))))
	model := known(tau, sigma)
	model.Repeat = repeat
	got := must(must(regression.NewSolver(sums, nil)).Posterior(model)).LogEvidence()

	// With every repeat written out, y is normal with covariance τ²ΦΦᵀ + σ²·diag(errors²).
	n := repeat * len(y)
	covariance, all := mat.NewSymDense(n, nil), make([]float64, n)
	for i := range n {
		all[i] = y[i/repeat]
		for j := range i + 1 {
			covariance.SetSym(i, j, tau*tau*(1+x[i/repeat]*x[j/repeat]))
		}
		sd := sigma * errors[i/repeat]
		covariance.SetSym(i, i, covariance.At(i, i)+sd*sd)
	}
	dense, _ := distmv.NewNormal(make([]float64, n), covariance, nil)
	near(t, "log evidence", got, dense.LogProb(all), 1e-12)
}

// At x = ±1, least squares gives the independent weights 1 and 2, each with variance σ²/2.
func TestPriorConflictCountsEveryWeight(t *testing.T) {
	distance, degrees := must(regression.Fit(line(-1, 1), []float64{-1, 3}, known(2, 1))).PriorConflict(1)
	near(t, "distance", distance, (1+4)/(4+0.5), 1e-14)
	near(t, "degrees of freedom", degrees, 2, 0)
}

// The lesson's weights are independent, with means 12/13 and 16/9 and variances 4/13 and 4/9.
func TestPlusScalesTheOtherNoise(t *testing.T) {
	p := must(regression.Fit(lessonRows, lessonY, known(2, 1)))
	sum := p.Weight(0).WithNoise(2).Plus(-3, p.Weight(1).WithNoise(1))
	near(t, "mean", sum.Mean(), 12./13-3*16./9, 1e-14)
	near(t, "sd", sum.SD(), math.Sqrt(4./13+4+9*(4./9+1)), 1e-14)
}
