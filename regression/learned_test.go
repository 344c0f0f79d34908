package regression_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/regression"
)

func logUniform(p regression.NoisePrior) func(float64) float64 {
	return func(sigma float64) float64 { return 1 / (sigma * math.Log(p.Upper/p.Lower)) }
}

func TestLearnedNoiseMatchesDenseIntegration(t *testing.T) {
	for name, c := range map[string]struct {
		tau     float64
		noise   regression.Noise
		density func(sigma float64) float64
	}{
		"learn":       {3, regression.Learn(), nil},
		"two modes":   {0.3, regression.Learn(), nil},
		"exponential": {3, regression.Exponential(2), distuv.Exponential{Rate: 0.5}.Prob},
		"half-normal": {3, regression.HalfNormal(2), func(s float64) float64 { return 2 * distuv.Normal{Sigma: 2}.Prob(s) }},
		"inv-gamma": {3, regression.InverseGamma(2, 3), func(s float64) float64 {
			return 2 * s * distuv.InverseGamma{Alpha: 2, Beta: 3}.Prob(s*s)
		}},
	} {
		p := must(regression.Fit(evidenceRows, evidenceY, regression.Model{Prior: regression.Scale(c.tau), Noise: c.noise}))
		prior := p.Noise().Prior()
		if c.density == nil {
			c.density = logUniform(prior)
		}
		row := []float64{1, 7}
		want := isotropic(evidenceRows, evidenceY, c.tau).predict(row, 1, 0.02, min(prior.Upper, 3000), c.density)
		got := must(p.Observation(row))
		near(t, name+" evidence", p.LogEvidence(), want.logMass, 1e-10)
		near(t, name+" mean", got.Mean(), want.mean(), 1e-10)
		near(t, name+" quick mean", p.MeanAt(row), want.mean(), 1e-10)
		near(t, name+" sd", got.SD(), want.sd(), 1e-10)
		for _, q := range []float64{1e-6, 0.025, 0.4, 0.975} {
			x := got.Quantile(q)
			near(t, name+" quantile", want.cdf(x), q, 1e-8)
			near(t, name+" CDF", got.CDF(x), q, 1e-8)
			near(t, name+" above", got.Above(x), 1-q, 1e-8)
			near(t, name+" density", got.LogDensity(x), want.logDensity(x), 1e-8)
			near(t, name+" sketch", want.cdf(must(p.Sketch().Observation(row)).Quantile(q))-q, 0, 5e-4)
		}
	}
}

func TestFlatPriorGivesStudentIntervals(t *testing.T) {
	for _, n := range []int{3, 4, 5, 12, 200, 20000} {
		rows, y := simulate(seeded(5), n, 2, 0.5)
		x := batch(rows, y, nil).Columns[1]
		intercept, slope := stat.LinearRegression(x, y, nil, false)
		var squares float64
		for i := range x {
			squares += (y[i] - intercept - slope*x[i]) * (y[i] - intercept - slope*x[i])
		}
		nu := float64(n - 2)
		student := distuv.StudentsT{Mu: slope, Sigma: math.Sqrt(squares / nu / (stat.Variance(x, nil) * float64(n-1))), Nu: nu}

		p := must(regression.Fit(rows, y, regression.Model{Prior: regression.Flat()}))
		name, got := fmt.Sprint("n=", n), p.Weight(1)
		lower, upper := got.Interval(0.95)
		near(t, name+" lower", student.CDF(lower), 0.025, 1e-8)
		near(t, name+" upper", student.CDF(upper), 0.975, 1e-9)
		near(t, name+" centre", got.Centre(), slope, 1e-10)
		near(t, name+" density", got.LogDensity(upper), student.LogProb(upper), 1e-8)
		near(t, name+" noise quantile", distuv.ChiSquared{K: nu}.CDF(squares/math.Pow(p.Noise().Quantile(0.1), 2)), 0.9, 1e-9)
		if math.IsNaN(got.Mean()) != (n == 3) || math.IsNaN(got.SD()) != (n <= 4) || !math.IsNaN(p.LogEvidence()) {
			t.Errorf("%s: mean %v, sd %v, evidence %v: only what does not exist should be NaN", name, got.Mean(), got.SD(), p.LogEvidence())
		}
		if n > 4 {
			near(t, name+" sd", got.SD(), student.StdDev(), 1e-11)
		}
	}
}

func TestDefaultPredictionsIgnoreUnitsAndOrigin(t *testing.T) {
	want := must(must(regression.Fit(evidenceRows, evidenceY, regression.Model{})).Observation([]float64{1, 6}))
	wantLower, _ := want.Interval(0.95)
	for _, c := range []struct{ xScale, xShift, yScale, yShift float64 }{{1e9, 0, 1e-12, 0}, {1, 1.7e9, 1, 1e4}, {-1e-30, 0, 1e40, -3e40}} {
		var x, y []float64
		for i, row := range evidenceRows {
			x, y = append(x, row[1]*c.xScale+c.xShift), append(y, evidenceY[i]*c.yScale+c.yShift)
		}
		got := must(must(regression.Fit(line(x...), y, regression.Model{})).Observation([]float64{1, 6*c.xScale + c.xShift}))
		lower, _ := got.Interval(0.95)
		near(t, "mean", (got.Mean()-c.yShift)/c.yScale, want.Mean(), 1e-10)
		near(t, "sd", got.SD()/c.yScale, want.SD(), 1e-10)
		near(t, "lower", (lower-c.yShift)/c.yScale, wantLower, 1e-10)
	}
}

func TestDefaultIntervalsCover(t *testing.T) {
	const trials = 5000
	for _, c := range []struct {
		n     int
		sigma float64
	}{{5, 0.01}, {5, 10}, {8, 1}, {40, 3}} {
		random := seeded(6)
		var latent, observation float64
		for range trials {
			rows, y := simulate(random, c.n, 2, c.sigma)
			curve := must(must(regression.Fit(rows, y, regression.Model{})).Sketch().Latent([]float64{1, 2.5}))
			if math.Abs(curve.CDF(3.5)-0.5) < 0.475 {
				latent++
			}
			if math.Abs(curve.WithNoise(1).CDF(3.5+c.sigma*random.NormFloat64())-0.5) < 0.475 {
				observation++
			}
		}
		t.Logf("%+v: latent %.4f, observation %.4f", c, latent/trials, observation/trials)
		near(t, fmt.Sprint(c, " latent coverage"), latent/trials-0.95, 0, 0.01)
		near(t, fmt.Sprint(c, " observation coverage"), observation/trials-0.95, 0, 0.01)
	}
}

func TestBandsDoNotCollapse(t *testing.T) {
	for name, c := range map[string]struct {
		rows    [][]float64
		y       []float64
		repeat  int
		quantum float64
	}{
		"exact fit":          {line(1, 2, 3, 4), []float64{41, 42, 43, 44}, 1, 1},
		"exact decimals":     {line(1, 2, 3, 4), []float64{0.1, 0.2, 0.1 + 0.2, 0.4}, 1, 0.1},
		"two rows, repeated": {line(1, 2), []float64{3, 5}, 50, 1},
		"the same row twice": {line(1, 1), []float64{3.25, 3.25}, 1, 0.01},
		"all zero":           {line(1, 2, 3), []float64{0, 0, 0}, 1, 1},
	} {
		p := must(regression.Fit(c.rows, c.y, regression.Model{Repeat: c.repeat}))
		near(t, name+" floor", p.Noise().Prior().Lower, c.quantum/math.Sqrt(12), 1e-12)
		if lower, upper := must(p.Observation(c.rows[0])).Interval(0.95); !(upper-lower > c.quantum) {
			t.Errorf("%s: band from %v to %v", name, lower, upper)
		}
	}
}

func TestLeaveOneOutEqualsRefits(t *testing.T) {
	for name, c := range map[string]struct {
		n, repeat int
		auto      bool
		sigma     float64 // 0 learns it
		outlier   float64
	}{
		"known":             {7, 1, false, 0.7, 0},
		"known, repeated":   {7, 3, true, 0.7, 0},
		"known, n < p":      {2, 1, false, 0.7, 0},
		"learned":           {7, 1, true, 0, 0},
		"learned, repeated": {7, 2, false, 0, 0},
		"learned, many":     {60, 1, true, 0, 0},
		"learned, more":     {250, 1, false, 0, 0},
		"learned, a score":  {20, 1, true, 0, 1.5},
		"many, repeated":    {50, 3, true, 0, 1},
		"many, outlier":     {100, 1, true, 0, 2.5},
		"learned, outlier":  {12, 1, true, 0, 100},
	} {
		random := seeded(7)
		rows, y := simulate(random, c.n, 3, 0.5)
		y[0] += c.outlier
		errs := make([]float64, c.n)
		for i := range rows {
			errs[i] = 0.5 + random.Float64()
			rows[i] = append(rows[i], float64(max(0, 1-(i-1)*(i-1)))) // row 1 alone decides this weight
		}
		book, model := isotropic(rows, y, 2), regression.Model{Prior: regression.Scale(2), Repeat: c.repeat}
		if c.auto {
			book, model.Prior = automatic(rows, y, errs, 10), regression.Auto(10)
		}
		if c.sigma > 0 {
			model.Noise = regression.Known(c.sigma)
		}
		p := must(solve(rows, y, errs).Posterior(model))
		for i := range min(c.n, 5) {
			without := func(x []float64) []float64 { return slices.Repeat(slices.Delete(slices.Clone(x), i, i+1), c.repeat) }
			book.rows, book.y, book.errors = slices.Repeat(slices.Delete(slices.Clone(rows), i, i+1), c.repeat), without(y), without(errs)
			prior := p.Noise().Prior()
			want := book.predict(rows[i], errs[i], max(prior.Lower, 0.01), prior.Upper, func(s float64) float64 { return 1 / s })
			got := must(p.LeaveOneOut(rows[i], y[i], errs[i]))
			what := fmt.Sprintf("%s, row %d", name, i)
			near(t, what+" density", got.LogDensity-want.logDensity(y[i]), 0, 1e-8)
			near(t, what+" probability", got.Probability-want.cdf(y[i]), 0, 1e-8)
			near(t, what+" residual", got.Residual, y[i]-want.mean(), 1e-7)
		}
	}
}

func TestFlatLeaveOneOutRefusesARowItNeeds(t *testing.T) {
	rows, y := line(8, 8, 8, 8, 19), []float64{6, 5, 7, 8, 12}
	p := must(regression.Fit(rows, y, regression.Model{Prior: regression.Flat()}))
	if _, err := p.LeaveOneOut(rows[4], y[4], 1); !errors.Is(err, regression.ErrImproper) {
		t.Errorf("leverage 1 gave %v", err)
	}
	// The other three rows at x = 8 have mean 20/3 and variance 7/3.
	want := distuv.StudentsT{Mu: 20. / 3, Sigma: math.Sqrt(7. / 3 * 4 / 3), Nu: 2}
	near(t, "density", must(p.LeaveOneOut(rows[0], y[0], 1)).LogDensity, want.LogProb(6), 1e-9)
}

func TestLeaveOneOutRefusesWhatRoundingWouldDecide(t *testing.T) {
	rows, y := line(1, 2, 3, 4, 5), []float64{1e9, 2.1, 2.9, 4.2, 5}
	p := must(regression.Fit(rows, y, regression.Model{Prior: regression.Scale(1)}))
	if out, err := p.LeaveOneOut(rows[0], y[0], 1); !errors.Is(err, regression.ErrScales) {
		t.Errorf("got %+v, %v", out, err)
	}
}

func TestDrawsFollowThePosterior(t *testing.T) {
	const count = 30000
	random := seeded(8)
	lesson := must(regression.Fit(lessonRows, lessonY, known(2, 1)))
	reading := must(lesson.Observation([]float64{1, 0}))
	readings := make([]float64, count)
	for i := range readings {
		readings[i] = reading.Value(lesson.Draw(random), random)
	}
	near(t, "variance of readings", stat.Variance(readings, nil), 17./13, 3*math.Sqrt(2./count))

	p := must(regression.Fit(evidenceRows, evidenceY, regression.Model{Prior: regression.Scale(0.3)}))
	var slopes, sigmas []float64
	for range count {
		draw := p.Draw(random)
		slopes, sigmas = append(slopes, p.Weight(1).Value(draw, nil)), append(sigmas, draw.Noise)
	}
	slices.Sort(slopes)
	slices.Sort(sigmas)
	for _, q := range []float64{0.02, 0.3, 0.5, 0.9} {
		tolerance := 4 * math.Sqrt(q*(1-q)/count)
		near(t, "slope", p.Weight(1).CDF(slopes[int(q*count)])-q, 0, tolerance)
		near(t, "σ", p.Noise().CDF(sigmas[int(q*count)])-q, 0, tolerance)
	}
}

// Under the auto prior, intervals come from a table, whose corners are the curve far out and a reading at the centre.
func TestIntervalsUnderTheAutoPrior(t *testing.T) {
	for _, n := range []int{4, 6, 30} {
		for _, scale := range []float64{10, 1, 0.2} {
			rows, y := simulate(seeded(3), n, 2, 0.3)
			book := automatic(rows, y, slices.Repeat([]float64{1}, n), scale)
			p := must(regression.Fit(rows, y, regression.Model{Prior: regression.Auto(scale)}))
			for _, c := range []struct{ x, noise float64 }{{0, 1}, {0, 0}, {2, 1}, {-50, 0}, {50, 30}} {
				row := []float64{1, c.x}
				want := book.predict(row, c.noise, 0.005, p.Noise().Prior().Upper, func(s float64) float64 { return 1 / s })
				lower, upper := must(p.Latent(row)).WithNoise(c.noise).Interval(0.95)
				what := fmt.Sprint(n, " rows, scale ", scale, ", at ", c)
				near(t, what+": below", want.cdf(lower), 0.025, 1e-8)
				near(t, what+": within", want.cdf(upper)-want.cdf(lower), 0.95, 1e-9)
			}
		}
	}
}
