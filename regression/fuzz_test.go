package regression_test

import (
	"context"
	"math"
	"math/rand/v2"
	"reflect"
	"testing"

	"github.com/credible/credible/regression"
)

// oddNumbers are what a careless caller might pass.
var oddNumbers = []float64{0, 1, -1, 0.5, 2, 3, 1e-300, 1e300, -1e300, 1e-100, 1e100, math.NaN(), math.Inf(1), math.Inf(-1)}

// caller calls functions with arguments that are odd, nil, or the results of earlier calls.
type caller struct {
	*rand.Rand
	made map[reflect.Type][]reflect.Value
}

func (c *caller) argument(t reflect.Type) reflect.Value {
	if made := c.made[t]; len(made) > 0 && c.IntN(6) > 0 {
		return made[c.IntN(len(made))]
	}
	v := reflect.New(t).Elem()
	switch t.Kind() {
	case reflect.Float64:
		v.SetFloat(oddNumbers[c.IntN(1+c.IntN(len(oddNumbers)))])
	case reflect.Int:
		v.SetInt([]int64{-1, 0, 1, 2, 2, 2, math.MaxInt, math.MinInt}[c.IntN(8)])
	case reflect.Bool:
		v.SetBool(c.IntN(2) == 0)
	case reflect.Slice:
		for range []int{0, 1, 2, 2, 2, 5}[c.IntN(6)] {
			v = reflect.Append(v, c.argument(t.Elem()))
		}
	case reflect.Struct:
		for i := range t.NumField() {
			if t.Field(i).IsExported() && c.IntN(3) > 0 {
				v.Field(i).Set(c.argument(t.Field(i).Type))
			}
		}
	case reflect.Pointer:
		if c.IntN(2) == 0 && t != reflect.TypeFor[*rand.Rand]() {
			v = reflect.New(t.Elem())
		}
	default:
	}
	return v
}

func (c *caller) call(function reflect.Value) {
	arguments := make([]reflect.Value, function.Type().NumIn())
	for i := range arguments {
		arguments[i] = c.argument(function.Type().In(i))
	}
	for _, result := range function.Call(arguments) {
		if result.NumMethod() > 0 && result.Kind() != reflect.Interface || result.Type() == reflect.TypeFor[regression.Draw]() {
			c.made[result.Type()] = append(c.made[result.Type()], result)
		}
	}
}

func FuzzExportedFunctions(f *testing.F) {
	var functions []reflect.Value
	for _, function := range []any{
		regression.Fit, regression.FitSeries, regression.NewSums, regression.NewSolver, regression.ValidScale,
		regression.NewStrata, regression.Auto, regression.Scale, regression.Flat,
		regression.Learn, regression.Known, regression.Exponential, regression.HalfNormal, regression.InverseGamma,
	} {
		functions = append(functions, reflect.ValueOf(function))
	}
	for _, receiver := range []any{
		&regression.Sums{}, &regression.Solver{}, &regression.Posterior{}, regression.Distribution{}, regression.NoiseDistribution{},
		regression.Prior{}, regression.Noise{}, &regression.Paths{}, &regression.Strata{}, regression.Signal{},
	} {
		for method := range reflect.TypeOf(receiver).Methods() {
			functions = append(functions, method.Func)
		}
	}
	for seed := range uint64(40) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		c := &caller{seeded(seed), map[reflect.Type][]reflect.Value{}}
		rows, y := simulate(c.Rand, 1+c.IntN(12), 2, 1)
		sums := sumsOf(batch(rows, y, nil))
		solver := must(regression.NewSolver(sums, nil))
		for _, sound := range []any{c.Rand, sums, solver, must(solver.Posterior(regression.Model{}))} {
			c.made[reflect.TypeOf(sound)] = []reflect.Value{reflect.ValueOf(sound)}
		}
		c.made[reflect.TypeFor[context.Context]()] = []reflect.Value{reflect.ValueOf(t.Context())}
		series := regression.Series{Readings: wandering(c.Rand, 1+c.IntN(30), 1, 3), Seasons: weekly}
		if p, err := regression.FitSeries(t.Context(), series, regression.Model{}); err == nil {
			c.made[reflect.TypeOf(p)] = append(c.made[reflect.TypeOf(p)], reflect.ValueOf(p))
		}
		for range 500 {
			c.call(functions[c.IntN(len(functions))])
		}
	})
}
