package regression_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/regression"
)

// denseSeries is a stated series as one Gaussian process, under Scale(tau) on a line.
type denseSeries struct {
	regression.Series
	tau float64
}

// rateIntegral is the covariance of the rate's integrals from 0 to a and to b.
func rateIntegral(w regression.Wander, a, b float64) float64 {
	g := func(x float64) float64 { return math.Abs(x)/w.Time + math.Expm1(-math.Abs(x)/w.Time) }
	return w.SD * w.SD * w.Time * w.Time * (g(a) + g(b) - g(a-b))
}

// functional is a weighted sum of the weights, and of the level, the integral and the steps at some times.
type functional struct {
	weights [2]float64
	taps    []tap
}

type tap struct {
	time                   float64
	track                  int
	level, integral, steps float64
}

func curveAt(time float64, track int) functional {
	return functional{[2]float64{1, time}, []tap{{time, track, 1, 1, 1}}}
}

func (d denseSeries) prior(a, b functional) float64 {
	sum := d.tau * d.tau * floats.Dot(a.weights[:], b.weights[:])
	for _, s := range a.taps {
		for _, t := range b.taps {
			if s.track != t.track {
				continue
			}
			level := d.Drift.Level
			sum += s.level*t.level*level.SD*level.SD*math.Exp(-math.Abs(s.time-t.time)/level.Time) +
				s.integral*t.integral*rateIntegral(d.Drift.Rate, s.time, t.time)
			for _, step := range d.Steps {
				if min(s.time, t.time) >= step {
					sum += s.steps * t.steps * 1e8
				}
			}
		}
	}
	return sum
}

func (d denseSeries) factor() (k mat.Cholesky, y *mat.VecDense) {
	n := len(d.Readings)
	covariance, y := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
	for i, a := range d.Readings {
		for j, b := range d.Readings {
			covariance.SetSym(i, j, d.prior(curveAt(a.Time, a.Track), curveAt(b.Time, b.Track)))
		}
		y.SetVec(i, a.Y)
	}
	for i, a := range d.Readings {
		covariance.SetSym(i, i, covariance.At(i, i)+d.Noise*d.Noise*a.Error*a.Error)
	}
	k.Factorize(covariance)
	return k, y
}

// posterior returns the mean of a, and its covariance with b.
func (d denseSeries) posterior(a, b functional) (mean, covariance float64) {
	k, y := d.factor()
	withA, withB, solved := mat.NewVecDense(y.Len(), nil), mat.NewVecDense(y.Len(), nil), new(mat.VecDense)
	for i, r := range d.Readings {
		withA.SetVec(i, d.prior(a, curveAt(r.Time, r.Track)))
		withB.SetVec(i, d.prior(b, curveAt(r.Time, r.Track)))
	}
	must(0, k.SolveVecTo(solved, withA))
	return mat.Dot(solved, y), d.prior(a, b) - mat.Dot(solved, withB)
}

// statedSeries has two tracks from time 0, with uneven times, one of them twice.
func statedSeries(steps ...float64) (denseSeries, *regression.Posterior) {
	random := seeded(3)
	drift := &regression.Drift{Level: regression.Wander{SD: 1.5, Time: 4}, Rate: regression.Wander{SD: 0.3, Time: 9}}
	d := denseSeries{regression.Series{Drift: drift, Noise: 0.5, Steps: steps, OnlyThese: true}, 3}
	for track := range 2 {
		for _, time := range []float64{0, 0.01, 1, 2.5, 2.5, 4, 7, 8, 12, 13, 13.5, 20} {
			y := time + 2*random.NormFloat64()
			reading := regression.Reading{Time: time, Track: track, Row: []float64{1, time}, Y: y, Error: 0.5 + random.Float64()}
			d.Readings = append(d.Readings, reading)
		}
	}
	random.Shuffle(len(d.Readings), func(i, j int) { d.Readings[i], d.Readings[j] = d.Readings[j], d.Readings[i] })
	model := regression.Model{Prior: regression.Scale(d.tau), Noise: regression.Known(d.Noise)}
	return d, must(regression.FitSeries(context.Background(), d.Series, model))
}

func lineAt(time float64, track int) regression.Input {
	return regression.Input{Row: []float64{1, time}, Time: time, Track: track}
}

func within(t *testing.T, what any, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%v: got %v, want %v within %v", what, got, want, tolerance)
	}
}

func TestAStatedSeriesIsItsGaussianProcess(t *testing.T) {
	for _, steps := range [][]float64{nil, {7, 13}} {
		d, p := statedSeries(steps...)
		tolerance := 1e-9 + 1e-5*float64(len(steps)) // the dense steps have a wide prior, not a flat one
		for _, time := range []float64{-6, 0, 0.5, 2.5, 6.9, 7, 12.2, 20, 45} {
			for track := range 2 {
				mean, variance := d.posterior(curveAt(time, track), curveAt(time, track))
				got := must(p.At(lineAt(time, track)))
				within(t, time, got.Mean(), mean, tolerance)
				within(t, time, p.MeanOf(lineAt(time, track), regression.CurveTerms), mean, tolerance)
				within(t, time, got.SD(), math.Sqrt(variance), tolerance)
			}
		}
		// The rate is the limit of a difference quotient, less the level.
		const h = 1e-3
		rate := functional{[2]float64{0, 1}, []tap{{20 + h, 1, 0, 0.5 / h, 0}, {20 - h, 1, 0, -0.5 / h, 0}}}
		mean, variance := d.posterior(rate, rate)
		got := must(p.Sum(regression.Input{Row: []float64{0, 1}, Time: 20, Track: 1}, regression.RateTerm))
		within(t, "rate", got.Mean(), mean, 1e-3)
		within(t, "sd of the rate", got.SD(), math.Sqrt(variance), 1e-3)
	}
}

func TestDifferencesInASeriesAreDense(t *testing.T) {
	d, p := statedSeries(8)
	times := []float64{-6, -2, 0, 5, 5.5, 9, 20, 30, 31}
	for _, a := range times {
		for i, b := range times {
			track := i % 4 / 3
			difference := functional{[2]float64{0, a - b}, []tap{{a, 0, 1, 1, 1}, {b, track, -1, -1, -1}}}
			mean, variance := d.posterior(difference, difference)
			got := must(p.Difference(lineAt(a, 0), lineAt(b, track)))
			within(t, []float64{a, b}, got.Mean(), mean, 1e-4)
			within(t, []float64{a, b}, got.SD()*got.SD(), variance, 1e-4)
		}
	}
}

func TestASeriesHasTheDenseEvidence(t *testing.T) {
	d, p := statedSeries()
	k, y := d.factor()
	var solved mat.VecDense
	must(0, k.SolveVecTo(&solved, y))
	within(t, "evidence", p.LogEvidence(), -(k.LogDet()+mat.Dot(&solved, y)+float64(y.Len())*math.Log(2*math.Pi))/2, 1e-9)
}

func TestTheWeightsOfASeriesAreItsAverageLine(t *testing.T) {
	d, p := statedSeries(8)
	var total, first, second float64
	var trackTotal, trackFirst [2]float64
	for _, r := range d.Readings {
		w := 1 / (r.Error * r.Error)
		total, first, second = total+w, first+w*r.Time, second+w*r.Time*r.Time
		trackTotal[r.Track] += w
		trackFirst[r.Track] += w * r.Time
	}
	// project returns the least-squares weights that a series with the given Σwy and Σwty has.
	project := func(a, b float64) [2]float64 {
		determinant := total*second - first*first
		return [2]float64{(second*a - first*b) / determinant, (total*b - first*a) / determinant}
	}
	var average [2]functional
	for j := range average {
		average[j].weights[j] = 1
		for _, r := range d.Readings {
			w := 1 / (r.Error * r.Error)
			level := project(w, w*trackFirst[r.Track]/trackTotal[r.Track])[j]
			average[j].taps = append(average[j].taps, tap{r.Time, r.Track, level, project(w, w*r.Time)[j], 0})
		}
	}
	for i := range average {
		for j := range average {
			mean, covariance := d.posterior(average[i], average[j])
			within(t, "weight", p.Weight(i).Mean(), mean, 1e-5)
			within(t, "covariance", p.Covariance()[i][j], covariance, 1e-5)
		}
	}
}

func TestPathsHaveTheDenseCovariance(t *testing.T) {
	d, p := statedSeries(8)
	times, tracks := []float64{30, -4, 5, 6, 22, -1, 5}, []int{0, 0, 0, 0, 0, 0, 1}
	var inputs []regression.Input
	for i, time := range times {
		inputs = append(inputs, lineAt(time, tracks[i]))
	}
	const count = 20_000
	paths, random, draws := must(p.Paths(inputs, nil)), seeded(1), make([][]float64, len(times)+1)
	for range count {
		path := paths.Draw(random)
		for i, x := range append(path.Latent, path.Observation[0]) {
			draws[i] = append(draws[i], x)
		}
	}
	for i := range times {
		for j := range i + 1 {
			mean, covariance := d.posterior(curveAt(times[i], tracks[i]), curveAt(times[j], tracks[j]))
			scale := stat.StdDev(draws[i], nil) * stat.StdDev(draws[j], nil)
			within(t, times[i], stat.Mean(draws[i], nil), mean, 0.03*stat.StdDev(draws[i], nil))
			within(t, []float64{times[i], times[j]}, stat.Covariance(draws[i], draws[j], nil), covariance, 0.04*scale)
		}
	}
	reading := must(p.At(inputs[0])).WithNoise(p.TypicalError())
	within(t, "sd of a reading with more steps", stat.StdDev(draws[len(times)], nil), reading.SD(), 0.04*reading.SD())
}

// wandering returns n daily readings of a line, a random walk, a weekly season and noise.
func wandering(random *rand.Rand, n int, walk, season float64) (readings []regression.Reading) {
	level := 200.0
	for i := range n {
		time := float64(i)
		level += 0.3 + walk*random.NormFloat64()
		y := level + season*float64(i%7/5) + random.NormFloat64()
		readings = append(readings, regression.Reading{Time: time, Row: []float64{1, time}, Y: y})
	}
	return readings
}

var weekly = []regression.Season{{Period: 7}}

func fitSeries(t testing.TB, readings []regression.Reading, seasons []regression.Season) *regression.Posterior {
	return must(regression.FitSeries(t.Context(), regression.Series{Readings: readings, Seasons: seasons}, regression.Model{}))
}

func TestForecastsCoverTheFuture(t *testing.T) {
	for _, c := range []struct {
		n, trials    int
		walk, season float64
	}{{20, 120, 1, 0}, {80, 100, 0, 0}, {80, 100, 1, 5}, {3000, 40, 0.2, 0}} {
		random, covered, all := seeded(uint64(c.n)), 0.0, 0.0
		for range c.trials {
			readings := wandering(random, c.n*4/3, c.walk, c.season)
			p := fitSeries(t, readings[:c.n], weekly)
			for i := c.n; i < len(readings); i += 1 + c.n/40 {
				all++
				if math.Abs(must(p.At(lineAt(readings[i].Time, 0))).WithNoise(1).CDF(readings[i].Y)-0.5) < 0.475 {
					covered++
				}
			}
		}
		within(t, c, covered/all, 0.95, 0.04)
	}
}

func TestASeriesDoesNotDependOnUnitsOriginOrOrder(t *testing.T) {
	for _, n := range []int{60, 2000} {
		readings := wandering(seeded(5), n, 0.7, 4)
		for i := n / 2; i < n; i++ {
			readings[i].Y -= 40
		}
		changed := slices.Clone(readings)
		for i, r := range readings {
			time := 1.7e9 + 86400*r.Time
			changed[n-1-i] = regression.Reading{Time: time, Row: []float64{1, r.Time - 17}, Y: r.Y / 37}
		}
		a, b := fitSeries(t, readings, weekly), fitSeries(t, changed, []regression.Season{{Period: 7 * 86400}})
		if f := a.Features(); len(f.Steps) != 1 || f.Steps[0].Time != float64(n/2) || f.Seasons[0] < 0.99 {
			t.Errorf("%d rows: found %+v", n, f)
		}
		for _, time := range []float64{3.5, float64(n + 20)} {
			want := must(a.At(lineAt(time, 0))).WithNoise(1)
			got := must(b.At(regression.Input{Row: []float64{1, time - 17}, Time: 1.7e9 + 86400*time})).WithNoise(1)
			within(t, n, 37*got.Quantile(0.975), want.Quantile(0.975), 1e-4*want.SD())
		}
	}
}

func TestBlocksKeepTheWeightOfAnotherInput(t *testing.T) {
	const n = 9000
	random := seeded(2)
	readings := wandering(random, n, 0.1, 0)
	for i := range readings {
		x := random.NormFloat64()
		readings[i].Row = append(readings[i].Row, x)
		readings[i].Y += 2 * x
	}
	w := must(regression.FitSeries(t.Context(), regression.Series{Readings: readings, Others: []int{2}}, regression.Model{})).Weight(2)
	within(t, "weight", w.Mean(), 2, 3*w.SD())
	within(t, "its sd", w.SD()*math.Sqrt(n), 1.25, 0.25) // 1 would be every row's worth
}

func BenchmarkSeries(b *testing.B) {
	for _, n := range []int{45, 300, 10_000} {
		readings := wandering(seeded(1), n, 0.5, 4)
		b.Run(fmt.Sprint("fit/", n), func(b *testing.B) {
			for b.Loop() {
				fitSeries(b, readings, weekly)
			}
		})
		p := fitSeries(b, readings, weekly)
		b.Run(fmt.Sprint("interval/", n), func(b *testing.B) {
			for b.Loop() {
				must(p.At(lineAt(20.5, 0))).WithNoise(1).Interval(0.95)
			}
		})
	}
}
