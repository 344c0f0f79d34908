package formula_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/interp"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
)

var (
	columns = []formula.Column{
		{Name: "y"}, {Name: "x"}, {Name: "z"}, {Name: "g", Kind: formula.Category}, {Name: "my col"},
		{Name: "t", Kind: formula.Date}, {Name: "id", Reserved: true},
	}
	table = map[string][]float64{
		"y": {1, 2, 3, 4, 5, 6}, "x": {2001, 2002, 2004, 2007, 2011, 2016}, "z": {3, 1, 4, 1, 5, 9}, "g": {0, 1, 2, 0, 1, 2},
		"my col": {1, 1, 2, 2, 3, 3}, "t": {1e9, 1e9 + 43200, 1e9 + 86400, 2e9, 2e9, 2e9}, "id": {1, 2, 3, 4, 5, 6},
	}
)

func design(text string) (*formula.Design, [][]float64, error) {
	parsed, err := formula.Parse(text)
	if err != nil {
		return nil, nil, err
	}
	model, err := parsed.Bind(columns)
	if err != nil {
		return nil, nil, err
	}
	survey := formula.Survey{Fair: 6}
	for _, v := range model.Variables() {
		values, levels := table[v.Name], []string(nil)
		if v.Kind == formula.Category {
			values, levels = table["g"], []string{"a", "b", "c"}
		}
		survey.Values, survey.Levels = append(survey.Values, values), append(survey.Levels, levels)
	}
	d, err := model.Design(survey)
	return d, survey.Values, err
}

// raw evaluates a formula's columns and undoes their shears.
func raw(t *testing.T, text string) map[string][]float64 {
	d, values, err := design(text)
	if err != nil {
		t.Fatal(err)
	}
	evaluated, _ := d.NewEvaluator().Columns(values, 6)
	for j := range evaluated {
		evaluated[j] = slices.Clone(evaluated[j])
	}
	for _, s := range slices.Backward(d.Shears()) {
		for i := range 6 {
			evaluated[s.Column][i] += s.By * evaluated[s.From][i]
		}
	}
	named := map[string][]float64{}
	for j, name := range d.Weights() {
		named[name] = evaluated[j]
	}
	return named
}

func TestWeightsFollowRsConventions(t *testing.T) {
	for text, want := range map[string]string{
		"y ~ x":                        "intercept x",
		"y ~ 1":                        "intercept",
		"y ~ 0 + x":                    "x",
		"y ~ x - 1":                    "x",
		"y ~ -1 + g + x":               "g[a] g[b] g[c] x",
		"y ~ x:z + g + x":              "intercept g[b] g[c] x x:z",
		"y ~ x*g":                      "intercept x g[b] g[c] x:g[b] x:g[c]",
		"y ~ g + g:x":                  "intercept g[b] g[c] g[a]:x g[b]:x g[c]:x",
		"y ~ g/x":                      "intercept g[b] g[c] g[a]:x g[b]:x g[c]:x",
		"y ~ (x + z)/id":               "intercept x z x:z:id",
		"y ~ x/z/id":                   "intercept x x:z x:z:id",
		"y ~ g + x %in% g":             "intercept g[b] g[c] x:g[a] x:g[b] x:g[c]",
		"y ~ (x + z) %in% id":          "intercept x:id z:id",
		"y ~ id %in% (x + z)":          "intercept id:x:z",
		"y ~ x*z - z":                  "intercept x x:z",
		"y ~ (x + z + id)^2":           "intercept x z id x:z x:id z:id",
		"y ~ .":                        "intercept x z g[b] g[c] my col t",
		"log(y) ~ . - g - `my col`":    "intercept x z t",
		"y ~ x + I(x^2) + x**3":        "intercept x x^2 x^3",
		"y ~ x + poly(x, degree = 2)":  "intercept x x^2",
		"y ~ poly(log(z), 2)":          "intercept log(z) log(z)^2",
		"y ~ I(x / z) + sqrt(z + 1)":   "intercept x/z sqrt(z+1)",
		"Y ~ X + factor(z)":            "intercept x z[b] z[c]",
		"y ~ spline(x, 2)":             "intercept spline(x,2)[1] spline(x,2)[2]",
		"y ~ season(t, 90m)":           "intercept season(t,90m)[sin1] season(t,90m)[cos1]",
		"y ~ season(t, 365.25 / 2, 1)": "intercept season(t,182.625)[sin1] season(t,182.625)[cos1]",
	} {
		if d, _, err := design(text); err != nil || strings.Join(d.Weights(), " ") != want {
			t.Errorf("%s: got %v, %v; want %s", text, d, err, want)
		}
	}
}

func TestShearsRestoreTheNamedColumns(t *testing.T) {
	x, z, g := table["x"], table["z"], table["g"]
	for text, c := range map[string]struct {
		weight string
		want   func(i int) float64
	}{
		"y ~ I(x^3) + x + I(x^2)": {"x^3", func(i int) float64 { return x[i] * x[i] * x[i] }},
		"y ~ poly(x, 2) * z":      {"x^2:z", func(i int) float64 { return x[i] * x[i] * z[i] }},
		"y ~ poly(x, 2) * g":      {"x^2:g[c]", func(i int) float64 { return x[i] * x[i] * math.Floor(g[i]/2) }},
		"y ~ 0 + g + poly(x, 2)":  {"x^2", func(i int) float64 { return x[i] * x[i] }},
		"y ~ x + I(x^3)":          {"x^3", func(i int) float64 { return x[i] * x[i] * x[i] }},
		"y ~ I(-z^2 + 2 * z)":     {"-z^2+2*z", func(i int) float64 { return 2*z[i] - z[i]*z[i] }},
		"y ~ log(z, base = 3)":    {"log(z,3)", func(i int) float64 { return math.Log(z[i]) / math.Log(3) }},
		"y ~ cos(pi * z)":         {"cos(pi*z)", func(i int) float64 { return math.Pow(-1, z[i]) }},
		"y ~ t":                   {"t", func(i int) float64 { return (table["t"][i] - 1e9) / 86400 }},
		"y ~ season(x, 7, 2)":     {"season(x,7)[cos2]", func(i int) float64 { return math.Cos(4 * math.Pi * x[i] / 7) }},
	} {
		column := raw(t, text)[c.weight]
		for i := range 6 {
			if math.Abs(column[i]-c.want(i)) > 1e-11*max(1, math.Abs(c.want(i))) {
				t.Errorf("%s, row %d: %v, want %v", text, i, column[i], c.want(i))
			}
		}
	}
}

func TestSplinesAreNaturalCubics(t *testing.T) {
	d, _, err := design("y ~ spline(x, 3)")
	if err != nil {
		t.Fatal(err)
	}
	knots := []float64{2001, 2002 + 2*2./3, 2007 + 4./3, 2016} // thirds of the data, as R's quantile gives them
	xs := []float64{1990, 2001, 2002.5, 2005, 2008.4, 2015, 2016, 2030}
	got, _ := d.NewEvaluator().Columns([][]float64{nil, xs}, len(xs))
	for k := 1; k <= 3; k++ {
		var want interp.NaturalCubic
		heights := make([]float64, 4)
		heights[k] = 1
		if err := want.Fit(knots, heights); err != nil {
			t.Fatal(err)
		}
		for i, x := range xs {
			inside := min(max(x, 2001), 2016)
			if y := want.Predict(inside) + (x-inside)*want.PredictDerivative(inside); math.Abs(got[k][i]-y) > 1e-10 {
				t.Errorf("function %d at %v: %v, want %v", k, x, got[k][i], y)
			}
		}
	}
}

func TestErrorsPointAtThePlace(t *testing.T) {
	for text, want := range map[string][2]string{
		"y ~ x + zz":                           {"zz", `did you mean "z"`},
		"y ~ my col":                           {"col", "backticks"},
		"y ~ x +":                              {"", "expected a column"},
		"y x":                                  {"x", "expected ~"},
		"y ~ poly(x, 0)":                       {"0", "whole number"},
		"y ~ poly(x)":                          {"poly(x)", "poly(x, 2)"},
		"y ~ lg(x)":                            {"lg(x)", `did you mean "log"`},
		"y ~ log(g)":                           {"g", "holds text"},
		"y ~ 1 / z":                            {"1 / z", "inside I()"},
		"y ~ 2 * x":                            {"2", "inside I()"},
		"y ~ x + y":                            {"y", "cannot also be an input"},
		"t ~ x":                                {"t", "cannot be the response"},
		"y ~ x + factor(x)":                    {"x", "both as a number and as a category"},
		"y ~ x $ z":                            {"$", "unexpected"},
		"y ~ 0":                                {"0", "no terms"},
		"y ~ spline(z, 5)":                     {"z", "only 5 distinct values"},
		"y ~ season(x, 12h)":                   {"12h", "no known unit"},
		"y ~ season(t, 2 fortnights)":          {"2 fortnights", "not a length of time"},
		"y ~ season(t, 0h)":                    {"0h", "positive"},
		"y ~ season(x, -1, 1)":                 {"-1", "positive"},
		"y ~ poly(x,30):poly(z,30)":            {"z", "more than 500 weights"},
		"y ~ " + strings.Repeat("(", 40) + "x": {"(", "nested"},
		"y ~ " + strings.Repeat("x+", 20_000):  {"", "longer than"},
	} {
		var fault *formula.Error
		_, _, err := design(text)
		if !errors.As(err, &fault) || fault.Formula[fault.From:fault.To] != want[0] || !strings.Contains(fault.Message, want[1]) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

func TestNamesWithOperatorsAreNotCalculations(t *testing.T) {
	var columns []formula.Column
	for _, name := range []string{"x", "peak", "area", "peak-area", "mg/L", "CO2(ppm)", "log(x)", "-1", "pi"} {
		columns = append(columns, formula.Column{Name: name})
	}
	for text, want := range map[string]string{
		"peak-area ~ x":       "write `peak-area` for the column, or else `peak`-`area`",
		"x ~ sqrt(Peak-Area)": "write `peak-area` for the column",
		"peak ~ log(x)":       "write `log(x)` for the column, or else log(`x`)",
		"`peak-area` ~ x-1":   "[peak-area x]",
		"`peak`-`area` ~ x":   "[peak area x]",
		"peak - area ~ x":     "[peak area x]",
		"CO2(ppm) ~ mg/l + x": "[CO2(ppm) mg/L x]",
		"peak ~ I(pi * x)":    "[peak pi x]",
	} {
		parsed, err := formula.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var names []string
		model, err := parsed.Bind(columns)
		for i := 0; err == nil && i < len(model.Variables()); i++ {
			names = append(names, model.Variables()[i].Name)
		}
		if got := fmt.Sprint(names, err); !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func TestChangeDegree(t *testing.T) {
	for _, c := range []struct {
		from string
		step int
		want string
	}{
		{"y ~ x", 1, "y ~ poly(x, 2)"},
		{"log(y) ~ x + I(x^2) + g", 1, "log(y) ~ poly(x, 3) + g"},
		{"y ~ poly(x, 2) * factor(z)", -1, "y ~ x + factor(z) + x:factor(z)"},
		{"y ~ 0 + spline(x, 3)", 1, "y ~ 0 + spline(x, 4)"},
		{"y ~ log(x) + season(x, 2)", 1, "y ~ poly(log(x), 2) + season(x, 2, 1)"},
	} {
		d, _, err := design(c.from)
		if err != nil {
			t.Fatal(err)
		}
		if got, err := d.ChangeDegree("x", c.step); got != c.want {
			t.Errorf("%s: got %q, %v; want %q", c.from, got, err, c.want)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for _, seed := range []string{
		"y ~ x*g + poly(z, 2) - 1", "log(y) ~ (.)^2", "y ~ spline(x,2):season(t,7,2) + I(x^2*z)", "y~`my col`+factor(id)",
		"log(y, 2) ~ g/x + z %in% g + sin(pi*x)",
		`y ~ I((x > 3) * (x - 3)) + (g == "a"):z`, `y ~ I(!g %in% c('a', "b") | t >= "2020-01-01" && z %in% 1:3)`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		d, values, err := design(text)
		if err != nil {
			var fault *formula.Error
			if !errors.As(err, &fault) || fault.From > fault.To || fault.To > len(fault.Formula) {
				t.Fatalf("%q: error %#v has no place", text, err)
			}
			return
		}
		if columns, _, _ := d.NewEvaluator().Both(values, 6); len(columns) != len(d.Weights()) || len(columns) > formula.MaxWeights {
			t.Fatalf("%q: %d columns for %v", text, len(columns), d.Weights())
		}
		if axis := len(d.Variables()) - 1; d.Variables()[axis].Kind != formula.Category {
			section := d.Section(axis, make([]float64, axis+1), 0, 1)
			section.Enclose(-1, math.Inf(1))
			if steps := section.Steps(numeric.Interval{Lo: -1, Hi: 2}); steps < 0 {
				t.Fatalf("%q needs %v steps", text, steps)
			}
		}
		if next, err := d.ChangeDegree("x", 1); err == nil && len(next) < 20_000 {
			if _, err := formula.Parse(next); err != nil && !strings.Contains(err.Error(), "nested") {
				t.Fatalf("%q became %q: %v", text, next, err)
			}
		}
	})
}

func TestShortestPeriodIsThatOfTheHighestHarmonic(t *testing.T) {
	for text, want := range map[string]float64{
		"y ~ x":                                0,
		"y ~ season(x, 12, 3) + season(x, 10)": 4,
		"y ~ season(t, 12h, 2)":                6 * 3600,
		"y ~ season(t, period = 1 week)":       7 * 86400,
		"y ~ season(t, 7, 2)":                  3.5 * 86400,
	} {
		d, _, err := design(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := d.ShortestPeriod(1); got != want {
			t.Errorf("%s: %v, want %v", text, got, want)
		}
	}
}

func TestDurationTakesTheUnitOfANumber(t *testing.T) {
	parsed, _ := formula.Parse("y ~ season(x, 6mo)")
	model, _ := parsed.Bind(columns)
	d, err := model.Design(formula.Survey{Values: [][]float64{table["y"], table["x"]}, Fair: 6, Units: []float64{0, 365.25 * 86400}})
	if err != nil || !slices.Equal(d.Periods(1), []float64{0.5}) {
		t.Errorf("six months in years: %v, %v", d, err)
	}
}
