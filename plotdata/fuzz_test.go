package plotdata_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// arguments deals out awkward values, and the fuzzer's own.
type arguments struct {
	*rand.Rand
	x, y float64
	n    int
}

func pick[T any](a arguments, choices ...T) T { return choices[a.IntN(len(choices))] }

func (a arguments) number() float64 {
	size := pick(a, a.x, a.y, a.x, a.y, 0, 0.5, 1, 1e9, 1e17, 1e17+512, 1e299, 1e-299, 5e-324, math.MaxFloat64, math.Inf(1), math.NaN())
	return pick(a, size, size, -size)
}

func (a arguments) count() int {
	return pick(a, a.n%300, 0, 1, 2, 7, 40, -1, math.MinInt, math.MaxInt32, math.MaxInt)
}

func (a arguments) span() plotdata.Range { return plotdata.Range{Min: a.number(), Max: a.number()} }

func (a arguments) numbers() []float64 {
	return pick(a, nil, []float64{1, a.number()}, []float64{a.number(), a.number(), a.number()})
}

func fitAt(scale float64, noise regression.Noise) (*regression.Posterior, error) {
	rows := [][]float64{{1, -1}, {1, 0}, {1, 1}, {1, 2}}
	return regression.Fit(rows, []float64{-1, 1, 3, 4}, regression.Model{Prior: regression.Scale(scale), Noise: noise})
}

// FuzzEveryFunction fails on a panic or a hang, or if there are more ticks than were asked for.
func FuzzEveryFunction(f *testing.F) {
	for seed := range uint64(1000) {
		f.Add(seed, -2.5, 40.0, 9)
	}
	known, err := fitAt(2, regression.Known(1))
	learned, otherErr := fitAt(2, regression.Learn())
	if err != nil || otherErr != nil {
		f.Fatal(err, otherErr)
	}
	f.Fuzz(func(t *testing.T, seed uint64, x, y float64, n int) {
		a := arguments{rand.New(rand.NewPCG(seed, 0)), x, y, n}
		callAxes(t, a)
		callSeries(a, pick(a, nil, new(regression.Posterior), known, learned), known.Weight(0), known.Weight(1), learned.Weight(1))
	})
}

func callAxes(t *testing.T, a arguments) {
	r, most := a.span(), a.count()
	_, rowTicks := plotdata.RowTicks(r, a.count(), most)
	for _, ticks := range [][]plotdata.Tick{rowTicks, plotdata.Ticks(r, most), plotdata.LogTicks(r, most), plotdata.DateTicks(r, most)} {
		if len(ticks) > max(most, 0) {
			t.Errorf("%v has %d ticks, want at most %d", r, len(ticks), most)
		}
	}
	plotdata.Step(a.number())
	plotdata.DateStep(a.number())
	plotdata.Snap(a.number(), a.number())
	_ = plotdata.Span(a.numbers()...).Include(a.numbers()...).Pad(a.number()).Zoom(a.number(), a.number()).Contains(a.number())
	_ = r.At(r.Fraction(r.Width()))
	r.Grid(a.count())
	r.Centres(a.count())
	plotdata.Histogram(a.numbers(), r, a.count())
	plotdata.Sample(pick(a, nil, math.Sqrt), a.numbers())
}

func callSeries(a arguments, p *regression.Posterior, distributions ...regression.Distribution) {
	distributions = append(distributions, regression.Distribution{})
	measure := plotdata.Measure{Level: a.number(), HalfWidth: pick(a, false, true)}
	rows := pick(a, nil, [][]float64{a.numbers(), a.numbers()})
	measure.Band(a.number(), pick(a, distributions...), pick(a, distributions...))
	plotdata.Contour(pick(a, distributions...), pick(a, distributions...), a.number())
	plotdata.Curves(p, a.numbers(), rows, a.count(), a.Uint64())
	bands := plotdata.Bands(p, a.numbers(), rows, measure)
	plotdata.Series(plotdata.Resample(bands, a.numbers()), pick(a, nil, func(b plotdata.Band) float64 { return b.Mean }))

	fit := pick(a, nil,
		func(float64) (*regression.Posterior, error) { return p, nil },
		func(float64) (*regression.Posterior, error) { return nil, errors.New("no fit") },
		func(scale float64) (*regression.Posterior, error) { return fitAt(scale, regression.Known(1)) })
	sweep, _ := plotdata.NewSweep(pick(a, nil, context.Background()), a.span(), a.count(), fit)
	if sweep != nil {
		sweep.LogScales = pick(a, sweep.LogScales, nil)
	}
	sweep = pick(a, sweep, sweep, new(plotdata.Sweep))
	sweep.Evidence()
	sweep.Weight(a.count(), a.number())
	sweep.Prediction(a.numbers(), a.number())
	sweep.Each(pick(a, nil, func(x float64, _ *regression.Posterior) plotdata.Band { return plotdata.Gap(x) }))
}

func TestWhatDoesNotExistIsAGap(t *testing.T) {
	sweep, err := plotdata.NewSweep(t.Context(), plotdata.Range{Min: -1, Max: 1}, 3, func(scale float64) (*regression.Posterior, error) {
		return fitAt(scale, regression.Known(1))
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, bands := range [][]plotdata.Band{
		sweep.Weight(-1, 0.9), sweep.Weight(2, 0.9), sweep.Each(nil), plotdata.Bands(nil, []float64{-1, 0, 1}, nil, plotdata.Measure{}),
	} {
		if len(bands) != 3 || bands[2].X != 1 || !math.IsNaN(bands[2].Mean) {
			t.Errorf("got %v, want gaps at -1, 0 and 1", bands)
		}
	}
}
