package regression_test

import (
	"errors"
	"fmt"
	"math"
	"math/big"
	"testing"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distmv"

	"gonum.org/v1/gonum/mat"

	"github.com/credible/credible/regression"
)

var (
	lessonRows, lessonY     = line(-1, 0, 1), []float64{-1, 1, 3}
	evidenceRows, evidenceY = line(1, 2, 3, 4, 5), []float64{2.5, 3.8, 4.5, 6.2, 8}
)

func known(tau, sigma float64) regression.Model {
	return regression.Model{Prior: regression.Scale(tau), Noise: regression.Known(sigma)}
}

func TestLessonFractions(t *testing.T) {
	repeated, priorOnly := known(2, 1), known(2, 1)
	repeated.Repeat, priorOnly.PriorOnly = 2, true
	for name, c := range map[string]struct {
		model          regression.Model
		mean, variance [2]float64
	}{
		"lesson":     {known(2, 1), [2]float64{12. / 13, 16. / 9}, [2]float64{4. / 13, 4. / 9}},
		"repeated":   {repeated, [2]float64{24. / 25, 32. / 17}, [2]float64{4. / 25, 4. / 17}},
		"prior only": {priorOnly, [2]float64{0, 0}, [2]float64{4, 4}},
		"strong":     {known(0.5, 1), [2]float64{3. / 7, 2. / 3}, [2]float64{1. / 7, 1. / 6}},
	} {
		p := must(regression.Fit(lessonRows, lessonY, c.model))
		for j := range 2 {
			near(t, name+" mean", p.Weight(j).Mean(), c.mean[j], 1e-15)
			near(t, name+" variance", p.Covariance()[j][j], c.variance[j], 1e-15)
			near(t, name+" precision", p.Precision()[j][j], 1/c.variance[j], 1e-15)
		}
		near(t, name+" covariance", p.Covariance()[0][1], 0, 0)
	}
	p := must(regression.Fit(lessonRows, lessonY, known(2, 1)))
	for x, want := range map[float64][2]float64{0: {4. / 13, 17. / 13}, 2: {244. / 117, 361. / 117}} {
		near(t, "latent sd", must(p.Latent([]float64{1, x})).SD(), math.Sqrt(want[0]), 1e-15)
		near(t, "observation sd", must(p.Observation([]float64{1, x})).SD(), math.Sqrt(want[1]), 1e-15)
	}
}

func TestProvedEvidence(t *testing.T) {
	proved := 4 * math.Sqrt2 / (math.Pi * math.Pi * math.Sqrt(66961*math.Pi)) * math.Exp(-1674761./1674025)
	p := must(regression.Fit(evidenceRows, evidenceY, known(3, 0.5)))
	near(t, "evidence", math.Exp(p.LogEvidence()), proved, 1e-13)
	near(t, "intercept", p.Weight(0).Mean(), 64404./66961, 1e-14)
	near(t, "slope", p.Weight(1).Mean(), 450072./334805, 1e-14)

	integrate := func(f func(w []float64) float64) float64 {
		return quad.Fixed(func(a float64) float64 {
			return quad.Fixed(func(b float64) float64 { return f([]float64{a, b}) }, 0, 2.7, 120, nil, 0)
		}, -3.5, 5.5, 80, nil, 0)
	}
	book := isotropic(evidenceRows, evidenceY, 3)
	joint := func(w []float64) float64 { return math.Exp(book.logJoint(w, 0.5)) }
	near(t, "integral of prior × likelihood", integrate(joint), proved, 1e-10)
	near(t, "integral of the posterior", integrate(func(w []float64) float64 { return joint(w) / math.Exp(p.LogEvidence()) }), 1, 1e-10)

	c := p.Covariance()
	reported, _ := distmv.NewNormal([]float64{p.Weight(0).Mean(), p.Weight(1).Mean()}, mat.NewSymDense(2, append(c[0], c[1]...)), nil)
	near(t, "posterior density", reported.Prob([]float64{0.3, 1.4}), joint([]float64{0.3, 1.4})/proved, 1e-11)
}

func TestKnownNoiseMatchesTheTextbook(t *testing.T) {
	random := seeded(1)
	for trial := range 150 {
		n, p := 1+random.IntN(30), 1+random.IntN(6)
		if trial%25 == 0 {
			p = 20
		}
		rows, y := simulate(random, n, p, 1)
		tau, sigma := math.Exp(random.NormFloat64()), math.Exp(random.NormFloat64()/2)
		book, model := isotropic(rows, y, tau), known(tau, sigma)
		for i := range book.errors {
			book.errors[i] = 0.5 + random.Float64()
		}
		if j := random.IntN(2 * p); j < p {
			book.mean[j] = 3
			book.cov.SetSym(j, j, 0.04)
			model.Prior = model.Prior.With(j, regression.Normal{Mean: 3, SD: 0.2})
		}
		compareKnown(t, fmt.Sprint("trial ", trial), must(solve(rows, y, book.errors).Posterior(model)), book, sigma)
	}
}

func compareKnown(t *testing.T, name string, got *regression.Posterior, book textbook, sigma float64) {
	t.Helper()
	mean, cov, logEvidence := book.at(sigma)
	precision, gotCov, gotPrecision := invert(cov), got.Covariance(), got.Precision()
	near(t, name+" evidence", got.LogEvidence(), logEvidence, 1e-9)
	for i := range gotCov {
		near(t, name+" mean", (got.Weight(i).Mean()-mean.AtVec(i))/math.Sqrt(cov.At(i, i)), 0, 1e-7)
		for j := range gotCov {
			near(t, name+" covariance", (gotCov[i][j]-cov.At(i, j))/math.Sqrt(cov.At(i, i)*cov.At(j, j)), 0, 1e-8)
			near(t, name+" precision", (gotPrecision[i][j]-precision.At(i, j))/math.Sqrt(precision.At(i, i)*precision.At(j, j)), 0, 1e-8)
		}
	}
}

func TestAutoPriorKeepsItsScaleOnASubset(t *testing.T) {
	rows, y := simulate(seeded(2), 12, 3, 1)
	whole := solve(rows, y, nil)
	for _, shown := range []int{1, 2, 7, 12} {
		book := automatic(rows, y, constant(12, 1), 2)
		book.rows, book.y = rows[:shown], y[:shown]
		subset := must(whole.Subset(sumsOf(batch(book.rows, book.y, nil))))
		got := must(subset.Posterior(regression.Model{Prior: regression.Auto(2), Noise: regression.Known(0.7)}))
		compareKnown(t, fmt.Sprint(shown, " rows"), got, book, 0.7)
	}
}

func TestOwnPriorUnderAuto(t *testing.T) {
	// The auto prior applies to intercept + x̄·slope, the level at the mean input.
	rows, y := line(2001, 2002, 2003, 2004), []float64{5, 8, 8, 11}
	const level, slope = 100 * 4.5, 0.25 // variances: (10·s)² and 0.5²
	book := isotropic(line(-1.5, -0.5, 0.5, 1.5), y, 1)
	book.mean, book.cov = []float64{8, 1}, mat.NewSymDense(2, []float64{level, 0, 0, slope})
	mean, cov, logEvidence := book.at(1)

	prior := regression.Prior{}.With(1, regression.Normal{Mean: 1, SD: 0.5})
	p := must(regression.Fit(rows, y, regression.Model{Prior: prior, Noise: regression.Known(1)}))
	near(t, "slope", p.Weight(1).Mean(), mean.AtVec(1), 1e-12)
	near(t, "level sd", must(p.Latent([]float64{1, 2002.5})).SD(), math.Sqrt(cov.At(0, 0)), 1e-12)
	near(t, "evidence", p.LogEvidence(), logEvidence, 1e-12)
}

func TestSequentialEqualsBatch(t *testing.T) {
	// Yesterday's posterior, as today's prior, must give the posterior of all the rows.
	rows, y := simulate(seeded(3), 20, 3, 1)
	first := must(regression.Fit(rows[:8], y[:8], known(2, 0.8)))
	book := isotropic(rows[8:], y[8:], 1)
	for i, row := range first.Covariance() {
		book.mean[i] = first.Weight(i).Mean()
		for j, c := range row {
			book.cov.SetSym(i, j, c)
		}
	}
	mean, cov, logEvidence := book.at(0.8)

	merged := sumsOf(batch(rows[:5], y[:5], nil), batch(rows[5:8], y[5:8], nil))
	must(0, merged.Merge(sumsOf(batch(rows[8:], y[8:], nil))))
	all := must(must(regression.NewSolver(merged, nil)).Posterior(known(2, 0.8)))
	for j := range 3 {
		near(t, "mean", all.Weight(j).Mean(), mean.AtVec(j), 1e-12)
		near(t, "sd", all.Weight(j).SD(), math.Sqrt(cov.At(j, j)), 1e-12)
	}
	near(t, "evidence", all.LogEvidence(), first.LogEvidence()+logEvidence, 1e-12)
}

// exactMean solves the normal equations for N(0, τ²) weights and σ = 1 in rationals.
func exactMean(rows [][]*big.Rat, y []float64, tau float64) []float64 {
	p := len(rows[0])
	system := make([][]*big.Rat, p)
	for i := range system {
		for j := range p + 1 {
			sum := new(big.Rat)
			if i == j {
				sum.SetFloat64(1 / (tau * tau))
			}
			for k, row := range rows {
				right := new(big.Rat).SetFloat64(y[k])
				if j < p {
					right = row[j]
				}
				sum.Add(sum, new(big.Rat).Mul(row[i], right))
			}
			system[i] = append(system[i], sum)
		}
	}
	for j, pivot := range system {
		for i, row := range system {
			factor := new(big.Rat).Quo(row[j], pivot[j])
			for k := 0; k <= p && i != j; k++ {
				row[k].Sub(row[k], new(big.Rat).Mul(factor, pivot[k]))
			}
		}
	}
	mean := make([]float64, p)
	for j, row := range system {
		mean[j], _ = new(big.Rat).Quo(row[p], row[j]).Float64()
	}
	return mean
}

func TestScalePriorOnRawPowersOfUnixTime(t *testing.T) {
	const origin = 1_700_000_000
	for _, n := range []int{2, 30} {
		var shifted [][]float64
		var raw [][]*big.Rat
		var y []float64
		for i := range n {
			u, x := float64(60*i), big.NewRat(int64(origin+60*i), 1)
			square := new(big.Rat).Mul(x, x)
			shifted = append(shifted, []float64{1, u, u * u, u * u * u})
			raw = append(raw, []*big.Rat{big.NewRat(1, 1), x, square, new(big.Rat).Mul(square, x)})
			y = append(y, math.Sin(float64(i)/9))
		}
		var basis regression.Basis
		for pass := 1; pass <= 3; pass++ {
			for power := 3; power >= pass; power-- {
				basis = append(basis, regression.Shear{Column: power, From: power - 1, By: origin})
			}
		}
		solver := must(regression.NewSolver(sumsOf(batch(shifted, y, nil)), basis))
		for _, tau := range []float64{0x1p-20, 2, 0x1p40} {
			p := must(solver.Posterior(known(tau, 1)))
			for j, want := range exactMean(raw, y, tau) {
				got := p.Weight(j) // a mean that is a vanishing part of its sd is held to that
				near(t, fmt.Sprintf("n=%d τ=%g weight %d", n, tau, j), got.Mean(), want, 1e-10+1e-16*got.SD()/math.Abs(want))
			}
		}
	}
}

func TestLargeBatchesAgreeWithSmallOnes(t *testing.T) {
	// Large batches take the float64 path where that is safe; small ones never do.
	for _, sigma := range []float64{1, 1e-9} {
		random := seeded(4)
		rows, y := simulate(random, 5000, 4, sigma)
		errs := make([]float64, len(y))
		var pieces []regression.Batch
		for i := range rows {
			rows[i] = append(rows[i], float64(max(0, i%40-38))) // a sparse column
			rows[i][1] += 1e6
			errs[i] = float64(int(1) << random.IntN(3))
			if i%500 == 499 {
				pieces = append(pieces, batch(rows[i-499:i+1], y[i-499:i+1], errs[i-499:i+1]))
			}
		}
		model := regression.Model{Prior: regression.Flat()}
		want := must(must(regression.NewSolver(sumsOf(pieces...), nil)).Posterior(model))
		got := must(solve(rows, y, errs).Posterior(model))
		for j := range 5 {
			near(t, "mean", (got.Weight(j).Mean()-want.Weight(j).Mean())/want.Weight(j).SD(), 0, 1e-3*1e-9/sigma+1e-10)
			near(t, "sd", got.Weight(j).SD(), want.Weight(j).SD(), 1e-11/sigma)
		}
	}
}

func TestDependentColumnsStayUncertain(t *testing.T) {
	var rows [][]float64
	y := []float64{1, 2.2, 2.9, 4.1, 5}
	for _, celsius := range []float64{10.1, 12.3, 15.7, 18.9, 21.3} {
		rows = append(rows, []float64{1, celsius, celsius*1.8 + 32})
	}
	solver := solve(rows, y, nil)
	if solver.Dependent(1) || !solver.Dependent(2) {
		t.Fatal("only °F should be dependent")
	}
	p := must(solver.Posterior(regression.Model{}))
	alone := must(regression.Fit(line(10.1, 12.3, 15.7, 18.9, 21.3), y, regression.Model{}))
	near(t, "sd where °F agrees", must(p.Latent([]float64{1, 20, 68})).SD(), must(alone.Latent([]float64{1, 20})).SD(), 1e-9)
	if sd := must(p.Latent([]float64{1, 20, 50})).SD(); sd < 10 {
		t.Errorf("sd where °F disagrees = %v, want it wide", sd)
	}
	var column *regression.ColumnError
	_, err := solver.Posterior(regression.Model{Prior: regression.Flat()})
	if !errors.As(err, &column) || column.Column != 2 || !errors.Is(err, regression.ErrImproper) {
		t.Errorf("flat prior gave %v", err)
	}
}

func TestNoRows(t *testing.T) {
	solver := must(regression.NewSolver(must(regression.NewSums(2)), nil))
	p := must(solver.Posterior(known(2, 1)))
	near(t, "sd", p.Weight(1).SD(), 2, 1e-15)
	near(t, "evidence", p.LogEvidence(), 0, 0)
	near(t, "default noise", must(solver.Posterior(regression.Model{})).Noise().Mean(), 1, 1e-10)
}

func TestBadInputIsAnError(t *testing.T) {
	fit := func(rows [][]float64, y []float64, m regression.Model) error {
		_, err := regression.Fit(rows, y, m)
		return err
	}
	model := func(m regression.Model) error { return fit(lessonRows, lessonY, m) }
	_, shortRow := must(regression.Fit(lessonRows, lessonY, known(2, 1))).Latent([]float64{1})
	_, badShear := regression.NewSolver(sumsOf(batch(lessonRows, lessonY, nil)), regression.Basis{{Column: 2}})
	_, tooMany := regression.NewSums(501)
	sums := must(regression.NewSums(2))
	for name, err := range map[string]error{
		"lengths":        fit(lessonRows, lessonY[:2], regression.Model{}),
		"ragged":         fit([][]float64{{1, 2}, {1}}, lessonY[:2], regression.Model{}),
		"no rows":        fit(nil, nil, regression.Model{}),
		"NaN":            fit(line(1, math.NaN(), 3), lessonY, regression.Model{}),
		"infinite y":     fit(lessonRows, []float64{1, 2, math.Inf(1)}, regression.Model{}),
		"huge":           fit(line(1, 2, 1e200), lessonY, regression.Model{}),
		"tiny":           fit(line(1e-200, 2e-200, 3e-200), lessonY, regression.Model{}),
		"zero τ":         model(known(0, 1)),
		"zero c":         model(regression.Model{Prior: regression.Auto(0)}),
		"negative σ":     model(known(1, -1)),
		"NaN σ":          model(known(1, math.NaN())),
		"repeat":         model(regression.Model{Repeat: -1}),
		"unknown weight": model(regression.Model{Prior: regression.Flat().With(2, regression.Normal{SD: 1})}),
		"flat, no rows":  model(regression.Model{Prior: regression.Flat(), PriorOnly: true}),
		"flat, n = p":    fit(lessonRows[:2], lessonY[:2], regression.Model{Prior: regression.Flat()}),
		"zero error":     sums.Add(batch(lessonRows, lessonY, []float64{1, 0, 1})),
		"NaN in a batch": sums.Add(batch(line(1, math.NaN(), 3), lessonY, nil)),
		"merge":          sums.Merge(must(regression.NewSums(3))),
		"zero Sums":      new(regression.Sums).Add(regression.Batch{Y: lessonY}),
		"short row":      shortRow,
		"shear":          badShear,
		"too many":       tooMany,
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
	if sums.Rows() != 0 {
		t.Errorf("refused batches left %d rows", sums.Rows())
	}
}

func TestTuneFindsTheClosedFormMaximum(t *testing.T) {
	// For y ~ N(w, 1) the evidence is greatest at τ² = ȳ² − 1/n, if that is positive.
	ones := [][]float64{{1}, {1}, {1}, {1}}
	near(t, "τ", must(solve(ones, []float64{2, 3, 4, 3}, nil).Tune(known(1, 1))), math.Sqrt(9-0.25), 1e-6)
	near(t, "τ at zero", must(solve(ones, []float64{1, -1, 0.5, 0}, nil).Tune(known(1, 1))), 0, 0)
}
