package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

type unitsAnswer struct {
	Predictions []struct {
		Mean   *float64
		Median float64
		Lower  float64 `json:"observation_lower"`
		Upper  float64 `json:"observation_upper"`
		Above  float64 `json:"observation_above"`
	}
	HeldOut struct {
		LogDensity float64 `json:"log_density"`
		Coverage   float64
	} `json:"held_out"`
	Solutions []struct {
		Y           float64
		Crossings   []float64
		Observation [][2]*float64
	}
	Models []struct {
		Formula     string
		LogDensity  float64 `json:"loo_log_density"`
		Probability *float64
	}
	Now   struct{ Level, Rate float64 }
	Steps []struct{ Size float64 }
}

func askUnits(t *testing.T, table, command string, args ...string) (a unitsAnswer) {
	t.Helper()
	out := credible(table, slices.Concat([]string{command, "-", "--format", "json"}, args)...)
	if err := json.Unmarshal([]byte(out.stdout), &a); err != nil {
		t.Fatalf("%v: %s", args, out.stderr)
	}
	return a
}

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance*math.Abs(want)) {
		t.Errorf("%s is %v, not %v", what, got, want)
	}
}

// growing returns twelve readings that grow by a fifth a step, as columns x, y and w.
func growing() (table string, xs, ys []float64) {
	random := rand.New(rand.NewPCG(3, 3))
	table = "x,y,w\n"
	for i := range 12 {
		x := float64(i + 1)
		xs, ys = append(xs, x), append(ys, 10*math.Exp(0.2*x+0.1*random.NormFloat64()))
		table += fmt.Sprintf("%v,%v,%d\n", x, ys[i], 1+i%3)
	}
	return table, xs, ys
}

func mapped(values []float64, f func(float64) float64) (out []float64) {
	for _, x := range values {
		out = append(out, f(x))
	}
	return out
}

// textbook returns weighted least squares' prediction of a reading at x with an error.
func textbook(xs, ys, errors []float64, x, newError float64) distuv.StudentsT {
	weights := mapped(errors, func(e float64) float64 { return 1 / (e * e) })
	intercept, slope := stat.LinearRegression(xs, ys, weights, false)
	centre, spare := stat.Mean(xs, weights), float64(len(xs)-2)
	var total, spread, squares float64
	for i, w := range weights {
		total += w
		offset, residual := xs[i]-centre, ys[i]-intercept-slope*xs[i]
		spread += w * offset * offset
		squares += w * residual * residual
	}
	variance := squares / spare * (newError*newError + 1/total + (x-centre)*(x-centre)/spread)
	return distuv.StudentsT{Mu: intercept + slope*x, Sigma: math.Sqrt(variance), Nu: spare}
}

func TestATransformedResponseAnswersInItsOwnUnits(t *testing.T) {
	table, xs, ys := growing()
	ones, held := slices.Repeat([]float64{1}, len(xs)), write(t, t.TempDir(), "held.csv", "x,y\n5,30\n")
	for _, c := range []struct {
		response     string
		apply, slope func(float64) float64
	}{
		{"log(y)", math.Log, func(y float64) float64 { return 1 / y }},
		{"log2(y)", math.Log2, func(y float64) float64 { return 1 / y / math.Ln2 }},
		{"log(y, 10)", math.Log10, func(y float64) float64 { return 1 / y / math.Ln10 }},
		{"sqrt(y)", math.Sqrt, func(y float64) float64 { return 0.5 / math.Sqrt(y) }},
	} {
		t.Run(c.response, func(t *testing.T) {
			ask := func(command string, args ...string) unitsAnswer {
				return askUnits(t, table, command, append([]string{c.response + " ~ x", "--prior", "flat", "--plain"}, args...)...)
			}
			zs := mapped(ys, c.apply)
			want, a := textbook(xs, zs, ones, 5, 1), ask("predict", "--on", held, "--above", "25")
			wantNear(t, "the median", c.apply(a.Predictions[0].Median), want.Mu, 1e-8)
			wantNear(t, "the upper end", c.apply(a.Predictions[0].Upper), want.Quantile(0.975), 1e-7)
			wantNear(t, "the chance", a.Predictions[0].Above, want.Survival(c.apply(25)), 1e-7)
			wantNear(t, "the held-out score", a.HeldOut.LogDensity, want.LogProb(c.apply(30))+math.Log(c.slope(30)), 1e-7)
			if a.Predictions[0].Mean != nil {
				t.Error("there is a mean")
			}

			solution := ask("solve", "--y", "70").Solutions[0]
			wantNear(t, "the target", solution.Y, 70, 0)
			wantNear(t, "the curve at the crossing", textbook(xs, zs, ones, solution.Crossings[0], 1).Mu, c.apply(70), 1e-8)

			var leftOut float64
			for i, y := range ys {
				without := func(all []float64) []float64 { return slices.Delete(slices.Clone(all), i, i+1) }
				leftOut += textbook(without(xs), without(zs), ones[1:], xs[i], 1).LogProb(zs[i]) + math.Log(c.slope(y))
			}
			for _, m := range ask("compare", "y ~ x").Models {
				if m.Formula != "y ~ x" {
					wantNear(t, "the left-out score", m.LogDensity, leftOut, 1e-6)
				}
			}
		})
	}
}

func TestTheEdgesOfATransform(t *testing.T) {
	table, xs, ys := growing()
	hidden := askUnits(t, table, "predict", "I(log(y)) ~ x", "--at", "5", "--prior", "flat", "--plain").Predictions[0]
	wantNear(t, "the mean within I()", *hidden.Mean, textbook(xs, mapped(ys, math.Log), slices.Repeat([]float64{1}, 12), 5, 1).Mu, 1e-8)
	if p := askUnits(t, table, "predict", "sqrt(y) ~ x", "--at", "-30", "--above", "-1").Predictions[0]; p.Upper != 0 || p.Above != 1 {
		t.Errorf("a negative root gives %+v", p)
	}
	if out := credible(table, "solve", "-", "log(y) ~ x", "--y", "0"); out.status == 0 || !strings.Contains(out.stderr, "above 0") {
		t.Errorf("a target of 0 gives %+v", out)
	}
	held := write(t, t.TempDir(), "held.csv", "x,y\n5,27\n5,-1\n")
	wantNear(t, "coverage with a negative reading", askUnits(t, table, "predict", "log(y) ~ x", "--on", held).HeldOut.Coverage, 0.5, 0)
	if m := askUnits(t, table, "compare", "y ~ x", "log(y) ~ x", "--prior-scale", "5", "--noise", "1").Models[0]; m.Probability != nil {
		t.Error("priors on different scales give a probability")
	}
	for _, m := range askUnits(t, table+"-9,0,1\n", "compare", "y ~ x", "sqrt(y) ~ x").Models {
		if m.LogDensity > -13 { // null is read as 0
			t.Errorf("with a reading of 0, %s scores %v", m.Formula, m.LogDensity)
		}
	}
	lines := strings.Fields(credible(table, "sample", "-", "log(y) ~ x", "--at", "5", "--count", "20").stdout)
	column := slices.Index(strings.Split(lines[0], ","), "latent")
	wantNear(t, "a draw", must(strconv.ParseFloat(strings.Split(lines[20], ",")[column], 64)), 10*math.E, 0.2)
}

func TestASeriesOfLogarithmsIsToldInItsOwnUnits(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	truth := func(day int) float64 { return 100 * math.Exp(0.03*float64(day)) / float64(1+min(day/50, 1)) }
	table := daily(90, func(day int) float64 { return truth(day) * math.Exp(0.005*random.NormFloat64()) })
	response := strings.Split(strings.Fields(table)[0], ",")
	plain, logged := response[1]+" ~ "+response[0], "log("+response[1]+") ~ "+response[0]
	a := askUnits(t, table, "fit", logged)
	wantNear(t, "the level", a.Now.Level, truth(89), 0.01)
	wantNear(t, "the rate", a.Now.Rate, 0.03*truth(89), 0.05)
	wantNear(t, "the step", a.Steps[0].Size, -truth(50), 0.05)
	if best := askUnits(t, table, "compare", plain, logged).Models[0].Formula; best != logged {
		t.Errorf("the best model is %s", best)
	}
}

func TestErrorsAreEvaluatedAtThePointAsked(t *testing.T) {
	table, xs, ys := growing()
	for expression, errorAt := range map[string]func(x, w float64) float64{
		"x":            func(x, _ float64) float64 { return x },
		"sqrt(x)":      func(x, _ float64) float64 { return math.Sqrt(x) },
		"0.02*x + 0.1": func(x, _ float64) float64 { return 0.02*x + 0.1 },
		"1/w":          func(_, w float64) float64 { return 1 / w },
		"x/w":          func(x, w float64) float64 { return x / w },
	} {
		t.Run(expression, func(t *testing.T) {
			errors := mapped(xs, func(x float64) float64 { return errorAt(x, 1+math.Mod(x-1, 3)) })
			want := func(x, w float64) distuv.StudentsT { return textbook(xs, ys, errors, x, errorAt(x, w)) }
			model := []string{"y ~ x", "--errors", expression, "--prior", "flat"}
			file := write(t, t.TempDir(), "new.csv", "x,y,w\n2,40,2\n11,60,5\n")
			predicted := askUnits(t, table, "predict", append(model, "--on", file)...).Predictions
			solved := askUnits(t, table, "solve", append(model, "--on", file)...).Solutions
			for i, row := range [][3]float64{{2, 40, 2}, {11, 60, 5}} {
				x, y, w := row[0], row[1], row[2]
				wantNear(t, "the upper end", predicted[i].Upper, want(x, w).Quantile(0.975), 1e-7)
				around := solved[i].Observation[len(solved[i].Observation)-1]
				wantNear(t, "the band where the range starts", want(*around[0], w).Quantile(0.975), y, 1e-6)
				wantNear(t, "the band where it ends", want(*around[1], w).Quantile(0.025), y, 1e-6)
			}
			at := map[bool]string{true: "x=9,w=4", false: "9"}[strings.Contains(expression, "w")]
			typed := askUnits(t, table, "predict", append(model, "--at", "3", "--at", at)...).Predictions[1]
			wantNear(t, "the lower end", typed.Lower, want(9, 4).Quantile(0.025), 1e-7)
		})
	}
}

// A band that widens faster than the curve rises holds a value again far away, which no bound on the curve may rule out.
func TestSolveFollowsAnErrorThatOutgrowsTheCurve(t *testing.T) {
	table, _, _ := growing()
	ranges := askUnits(t, table, "solve", "y ~ x", "--errors", "x^2", "--noise", "0.01", "--y", "40").Solutions[0].Observation
	if len(ranges) != 3 || ranges[0][0] != nil || ranges[2][1] != nil {
		t.Errorf("there are %d ranges, not one at the crossing and an open one on each side", len(ranges))
	}
}
