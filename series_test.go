package main

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

// daily writes n days from 1 March 2026 of a value.
func daily(n int, value func(day int) float64) string {
	var b strings.Builder
	b.WriteString("date,used\n")
	for day := range n {
		fmt.Fprintf(&b, "%s,%.3f\n", time.Date(2026, time.March, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), value(day))
	}
	return b.String()
}

type seriesAnswer struct {
	Series *struct {
		Seasons     []struct{ Name string }
		Description string
	}
	Steps, Spikes []struct {
		Time string
		Size float64
	}
	Now         struct{ Level, Rate float64 }
	Weights     []struct{ Mean, SD float64 }
	Predictions []struct {
		Inputs        struct{ Date string }
		Mean          float64
		Upper         float64 `json:"observation_upper"`
		ObservationSD float64 `json:"observation_sd"`
	}
	Solutions []struct{ Group string }
	Notes     []struct{ Message string }
	Models    []struct{ Formula string }
	Loo       struct{ Method string }
}

func askSeries(t *testing.T, table string, args ...string) (a seriesAnswer) {
	t.Helper()
	out := execute(exec.Command(binary, append(slices.Insert(args, 1, "-"), "--format", "json")...), table)
	if err := json.Unmarshal([]byte(out.stdout), &a); err != nil {
		t.Fatalf("%v: %s", args, out.stderr)
	}
	return a
}

func TestASeriesIsTakenApartUnasked(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	truth := func(day int) float64 { return 40 + 0.5*float64(day) + 4*float64(day%7/5) - 30*float64(min(day/50, 1)) }
	for name, failed := range map[string][]int{"one": {70}, "first": {0}, "last": {89}, "a week": {20, 21, 22, 23, 24, 25, 26}} {
		table := daily(90, func(day int) float64 {
			if slices.Contains(failed, day) {
				return 0
			}
			return truth(day) + 0.3*random.NormFloat64()
		})
		a := askSeries(t, table, "predict", "--at", "+2w")
		said := regexp.MustCompile(`^weekly season; rising by .* a day; 1 drop of about (29|30|31); 1 spike`)
		if !said.MatchString(a.Series.Description) || math.Abs(a.Now.Rate-0.5) > 0.02 {
			t.Errorf("%s failed: %s", name, a.Series.Description)
			continue
		}
		if p := a.Predictions[0]; p.Inputs.Date != "2026-06-12" || math.Abs(p.Mean-truth(103)) > 0.6 || a.Steps[0].Time != "2026-04-20" {
			t.Errorf("%s failed: %+v after %+v, want %v", name, p, a.Steps, truth(103))
		}
	}
}

func TestOnlyAnUnstatedSeriesGetsDrift(t *testing.T) {
	random, level := rand.New(rand.NewPCG(2, 2)), 0.0
	walk := func(int) float64 {
		level += random.NormFloat64()
		return level
	}
	numbered := func(name string, x func(i int) float64, y func(i int) float64) string {
		table := name + ",y\n"
		for i := range 400 {
			table += fmt.Sprintf("%.0f,%.3f\n", x(i), y(i))
		}
		return table
	}
	from := func(first, step float64) func(int) float64 {
		return func(i int) float64 { return first + step*float64(i) }
	}
	noise := func(int) float64 { return random.NormFloat64() }
	bent := func(i int) float64 { return math.Sqrt(float64(i)+20) + 0.05*random.NormFloat64() }
	dated := daily(60, walk)
	for _, c := range []struct {
		table, flags string
		want         bool
	}{
		{dated, "", true}, {dated, "--prior auto(3)", true}, {dated, "--prior flat --drift learn", true},
		{dated, "--plain --seasons 1w", true}, {dated, "--noise 1 --drift none --steps learn", true},
		{dated, "--plain", false}, {dated, "--prior flat", false}, {dated, "--noise 1", false}, {dated, "--prior-scale 9", false},
		{dated, "--drift none --steps none --seasons none", false}, {daily(30, func(int) float64 { return 5 }), "", false},
		{numbered("year", from(1600, 1), noise), "", true}, {numbered("timestamp", from(1.7e9, 60), noise), "", true},
		{numbered("mass", from(1600, 1), noise), "", false}, {numbered("dose", from(0, 1), bent), "", false},
		{numbered("k", from(400, -1), walk), "", true},
		{numbered("k", func(i int) float64 { return float64(i * 7 % 400) }, walk), "", false},
	} {
		a := askSeries(t, c.table, append([]string{"fit"}, strings.Fields(c.flags)...)...)
		if (a.Series != nil) != c.want || (a.Loo.Method == "forecasts") != c.want {
			t.Errorf("%.12q %s: series is %v, scored by %s", c.table, c.flags, a.Series != nil, a.Loo.Method)
		}
	}
}

func TestALongSeriesDoesNotDependOnTheOrderOfItsRows(t *testing.T) {
	const n = 60_000
	random, level := rand.New(rand.NewPCG(3, 3)), 0.0
	lines := make([]string, n)
	for i := range lines {
		level += 0.1 * random.NormFloat64()
		lines[i] = fmt.Sprintf("%s,%.3f\n", time.Unix(1.7e9+60*int64(i), 0).UTC().Format(time.RFC3339), level+random.NormFloat64())
	}
	forecast := func() (mean, sd float64) {
		p := askSeries(t, "date,y\n"+strings.Join(lines, ""), "predict", "--at", "+10000m").Predictions[0]
		return p.Mean, p.ObservationSD
	}
	mean, sd := forecast()
	// The walk gains a variance of 100 in that time, and its unknown slope a sixth more.
	if math.Abs(mean-level) > 6 || math.Abs(sd/math.Sqrt(118)-1) > 0.25 {
		t.Errorf("%v ± %v from the level %v", mean, sd, level)
	}
	for _, reorder := range []func(){
		func() { slices.Reverse(lines) },
		func() { random.Shuffle(n, func(i, j int) { lines[i], lines[j] = lines[j], lines[i] }) },
	} {
		reorder()
		if otherMean, otherSD := forecast(); math.Abs(otherMean-mean) > 1e-6*sd || math.Abs(otherSD/sd-1) > 1e-6 {
			t.Errorf("%v ± %v became %v ± %v", mean, sd, otherMean, otherSD)
		}
	}
}

func TestASeriesRanksModelsByTheirForecasts(t *testing.T) {
	random, level := rand.New(rand.NewPCG(4, 4)), 0.0
	table := daily(200, func(int) float64 {
		level += 0.2 + random.NormFloat64()
		return level
	})
	if best := askSeries(t, table, "compare", "used ~ spline(date, 40)", "used ~ date").Models[0]; best.Formula != "used ~ date" {
		t.Errorf("%s was ranked first", best.Formula)
	}
}

func TestAFullDiskComesFirst(t *testing.T) {
	table, random := "date,host,used\n", rand.New(rand.NewPCG(5, 5))
	for day := 1; day <= 28; day++ {
		for i, host := range []string{"falling", "full", "later", "soon"} {
			rate := []float64{-1, 2.5, 0.5, 1.5}[i]
			table += fmt.Sprintf("2026-02-%02d,%s,%.1f\n", day, host, 50+rate*float64(day)+0.3*random.NormFloat64())
		}
	}
	if got := fmt.Sprint(askSeries(t, table, "solve", "--y", "100").Solutions); got != "[{full} {soon} {later} {falling}]" {
		t.Error(got)
	}
}

func TestOneCleanupDoesNotDecideARanking(t *testing.T) {
	random := rand.New(rand.NewPCG(6, 6))
	table := daily(100, func(day int) float64 { return 40 + 0.5*float64(day) - 25*float64(day/72) + 0.3*random.NormFloat64() })
	if best := askSeries(t, table, "compare", "used ~ spline(date, 20)", "used ~ 1 + date").Models[0]; best.Formula != "used ~ 1 + date" {
		t.Errorf("%s was ranked first", best.Formula)
	}
}

func TestOutagesResetsAndRotations(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	noisy := func(x float64) float64 { return x + 0.2*random.NormFloat64() }
	ending := func(code float64) func(int) float64 {
		return func(day int) float64 {
			if day > 92 {
				return code
			}
			return noisy(40 + 0.5*float64(day))
		}
	}
	for name, c := range map[string]struct {
		value      func(day int) float64
		rate, most float64 // most bounds a reading 60 days on
	}{
		"zeros at the end": {ending(0), 0.5, 125},
		"codes at the end": {ending(-1), 0.5, 125},
		"resets to zero":   {func(day int) float64 { return float64(day%40) * noisy(100) / 100 }, 1, 90},
		"a rotation":       {func(day int) float64 { return noisy(50 + 3*float64(day%10)) }, 3, 100},
		"a quick rotation": {func(day int) float64 { return noisy(50 + 5*float64(day%4)) }, 5, 100},
	} {
		a := askSeries(t, daily(100, c.value), "predict", "--at", "+60d")
		if math.Abs(a.Now.Rate/c.rate-1) > 0.1 || a.Predictions[0].Upper > c.most {
			t.Errorf("%s: %s, with readings up to %v", name, a.Series.Description, a.Predictions[0].Upper)
		}
	}
}

func TestASeriesNamesTheRowsThatSwayIt(t *testing.T) {
	random := rand.New(rand.NewPCG(8, 8))
	table := daily(60, func(day int) float64 { return 40 + 0.5*float64(day) + 0.3*random.NormFloat64() })
	for want, changed := range map[string]string{
		"line 62, 2062-04-30, is far": table + "2062-04-30,70\n",
		"The last reading jumps":      table + "2026-04-30,30\n",
		"exactly repeat another":      table + table[len("date,used\n"):],
	} {
		if notes := fmt.Sprint(askSeries(t, changed, "fit").Notes); !strings.Contains(notes, want) {
			t.Errorf("%s lacks %q", notes, want)
		}
	}
}
