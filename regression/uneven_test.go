package regression_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/regression"
)

// standards returns three readings at each of six levels over three decades.
func standards(random *rand.Rand, sd func(x float64) float64) (rows [][]float64, y []float64) {
	for i := range 18 {
		x := 5 * math.Pow(4, float64(i/3))
		rows, y = append(rows, []float64{1, x}), append(y, 1.5*x+sd(x)*random.NormFloat64())
	}
	return rows, y
}

func unevenSolver(rows [][]float64, y []float64) (*regression.Solver, float64) {
	solver := must(regression.NewSolver(sumsOf(batch(rows, y, nil)), nil))
	strata := regression.NewStrata(must(solver.Posterior(regression.Model{})).Signal(rows))
	must(0, strata.Add(batch(rows, y, nil)))
	uneven, factor, err := solver.WithUnevenNoise(strata)
	return must(uneven, err), factor
}

// weightedLine is the classical fit with the given variances: the log evidence under flat
// priors up to a constant, and Student's t for a new reading at x.
func weightedLine(rows [][]float64, y []float64, variance func(x float64) float64, x float64) (float64, distuv.StudentsT) {
	xs, weights := make([]float64, len(y)), make([]float64, len(y))
	var logVariances, squares, spread float64
	for i, row := range rows {
		xs[i], weights[i] = row[1], 1/variance(row[1])
		logVariances -= math.Log(weights[i])
	}
	intercept, slope := stat.LinearRegression(xs, y, weights, false)
	total, centre, degrees := floats.Sum(weights), stat.Mean(xs, weights), float64(len(y)-2)
	for i, w := range weights {
		misfit := y[i] - intercept - slope*xs[i]
		squares += w * misfit * misfit
		spread += w * (xs[i] - centre) * (xs[i] - centre)
	}
	scale := math.Sqrt(squares / degrees * (variance(x) + 1/total + (x-centre)*(x-centre)/spread))
	evidence := -(logVariances + math.Log(total*spread) + degrees*math.Log(squares)) / 2
	return evidence, distuv.StudentsT{Mu: intercept + slope*x, Sigma: scale, Nu: degrees}
}

// mixedLines mixes the classical fits of every shape, and returns the Bayes factor, and the probability and density of y at x.
func mixedLines(rows [][]float64, ys []float64, x, y float64) (factor, probability, density float64) {
	evenEvidence, even := weightedLine(rows, ys, func(float64) float64 { return 1 }, x)
	probability, density = even.CDF(y), even.Prob(y)
	for i := range 34 {
		variance := func(x float64) float64 {
			return 1 + math.Pow(math.Pow(10, float64(i%17)/4)*(x-5)/5115, float64(1+i/17))
		}
		evidence, reading := weightedLine(rows, ys, variance, x)
		odds := math.Exp(evidence-evenEvidence) / 34
		factor += odds
		probability += odds * reading.CDF(y)
		density += odds * reading.Prob(y)
	}
	return factor, probability / (1 + factor), density / (1 + factor)
}

func TestUnevenNoiseIsAMixtureOfWeightedFits(t *testing.T) {
	rows, y := standards(seeded(1), func(x float64) float64 { return 1 + 0.05*x })
	solver, factor := unevenSolver(rows, y)
	p := must(solver.Posterior(regression.Model{Prior: regression.Flat()}))
	for _, x := range []float64{5, 200, 9000} {
		reading := must(p.Observation([]float64{1, x}))
		wantFactor, probability, _ := mixedLines(rows, y, x, reading.Quantile(0.975))
		within(t, "log Bayes factor", math.Log(factor), math.Log(wantFactor), 1e-6)
		within(t, x, probability, 0.975, 0.002)
	}
	for _, i := range []int{4, 10} {
		out := must(p.LeaveOneOut(rows[i], y[i], 1))
		others, theirs := slices.Delete(slices.Clone(rows), i, i+1), slices.Delete(slices.Clone(y), i, i+1)
		_, probability, density := mixedLines(others, theirs, rows[i][1], y[i])
		within(t, "left-out probability", out.Probability, probability, 0.01)
		within(t, "left-out density", out.LogDensity, math.Log(density), 0.03)
	}
}
