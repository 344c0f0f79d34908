package cli

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/recipe"
)

func TestShuffledUnixTimesAreTheSameSeries(t *testing.T) {
	for _, c := range []struct {
		header          string
		rows, perSecond int
	}{{"time,used\n", 200, 1}, {"", 200, 1000}, {"ts,used\n", 12_000, 1}} {
		random := rand.New(rand.NewPCG(1, 2))
		var rows []string
		level := 50.0
		for i := range c.rows {
			level += 0.02 + 0.1*random.NormFloat64()
			rows = append(rows, fmt.Sprintf("%d,%.2f\n", (1767571200+3600*i)*c.perSecond, level+math.Sin(float64(i)*math.Pi/12)))
		}
		sorted := runJSON(t, c.header+strings.Join(rows, ""), "predict", "-", "--at", "+2d")
		random.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
		shuffled := runJSON(t, c.header+strings.Join(rows, ""), "predict", "-", "--at", "+2d")
		if shuffled["series"] == nil || !alike(sorted["predictions"], shuffled["predictions"]) {
			t.Errorf("%+v: sorted %v, shuffled %v", c, sorted["predictions"], shuffled["predictions"])
		}
	}
}

func TestAHostThatStoppedReportingIsStale(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := "time,host,used\n"
	const days = 70 // from a Monday to a Sunday
	for day := range days {
		date := time.Date(2026, time.January, 5+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		reads := []bool{true, day < days-2, day%7 < 5, day%7 == 0, day < days-10 && (day < 10 || day > 30)}
		for i, host := range []string{"live", "late", "weekdays", "weekly", "stopped"} {
			if reads[i] {
				table += fmt.Sprintf("%s,%s,%.1f\n", date, host, 50+0.3*float64(day)+0.3*random.NormFloat64())
			}
		}
	}
	for _, args := range [][]string{{"solve", "-", "--y", "100"}, {"fit", "-", "--by", "host"}} {
		_, notes, _ := run(t, table, args...)
		const want = "note (stale): host stopped: The readings stop at 2026-03-05, though others go on to 2026-03-15."
		if strings.Count(notes, "(stale)") != 1 || !strings.Contains(notes, want) {
			t.Errorf("%v: %s", args, notes)
		}
	}
}

func TestCrossingsAreDatedWhenTheSeriesIsRead(t *testing.T) {
	start := time.Date(2026, time.January, 5, 0, 0, 0, 0, time.UTC) // a Monday
	weekday := func(hour int) bool { return hour/24%7 < 5 }
	for name, c := range map[string]struct {
		reads func(hour int) bool
		curve func(hour int) float64
	}{
		"weekdays": {
			func(hour int) bool { return weekday(hour) && hour%24 == 0 },
			func(hour int) float64 { return 50 + 0.02*float64(hour) - 0.5*float64(hour/24%7) },
		},
		"office hours": {
			func(hour int) bool { return weekday(hour) && hour%24 >= 9 && hour%24 <= 17 },
			func(hour int) float64 { return 41 + 0.02*float64(hour) + 0.5*float64(hour%24) },
		},
	} {
		const hours = 8 * 168
		random, table := rand.New(rand.NewPCG(1, 2)), "time,used\n"
		for hour := range hours {
			if c.reads(hour) {
				at := start.Add(time.Duration(hour) * time.Hour)
				table += fmt.Sprintf("%s,%.3f\n", at.Format(time.RFC3339), c.curve(hour)+0.02*random.NormFloat64())
			}
		}
		for y := 77.1; y < 82; y += 0.9 {
			want := hours
			for !c.reads(want) || c.curve(want) < y {
				want++
			}
			answer := runJSON(t, table, "solve", "-", "--y", fmt.Sprint(y))
			dates := answer["solutions"].([]any)[0].(record)["crossing_dates"].([]any)
			at, _ := time.Parse(time.RFC3339, (dates[0].(string) + "T00:00:00Z")[:20])
			got := at.Sub(start).Hours()
			if math.Abs(got-float64(want)) > 1.1 || !slices.Contains(column(answer["notes"], "code"), "unseen-phase") {
				t.Errorf("%s, y = %v: crosses at %v, hour %v; want hour %d, and a note", name, y, dates[0], got, want)
			}
		}
	}
}

func TestPartOfOneCycleIsNoTimetable(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 2)), "date,used\n"
	for day := range 200 {
		date := time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		table += fmt.Sprintf("%s,%.3f\n", date, 50+0.2*float64(day)+0.01*random.NormFloat64())
	}
	out, notes, _ := run(t, table, "solve", "-", "used ~ date + season(date, 1y)", "--y", "92.5")
	if !strings.Contains(out, " 2026-08-01") || strings.Contains(notes, "unseen-phase") {
		t.Errorf("want a crossing on day 212.5:\n%s%s", out, notes)
	}
}

func TestStretchingTheDriftLeavesTheSearchAsItWas(t *testing.T) {
	random, table, level := rand.New(rand.NewPCG(1, 2)), "row,y\n", 0.0
	for i := range 200 {
		level += random.NormFloat64()
		table += fmt.Sprintf("%d,%.3f\n", i, level)
	}
	data := fixture.Must(dataset.Load(t.Context(), fixture.Table(t, table), dataset.Spec{}, dataset.Reading{}))
	prepared, slice := analysis.Prepare(data), fixture.Must(data.Slice("", ""))
	var unstretched float64
	for _, stretch := range []float64{0, 2, 4, 3, 0} {
		settings := recipe.Settings{Repeat: 1, Level: 0.95}
		settings.Series.Drift = recipe.Drift{Choice: recipe.Learn, Stretch: stretch}
		sd := fixture.Must(fixture.Must(prepared.Fit(settings)).PredictAt(slice.At(230))).Latent.SD
		unstretched = cmp.Or(unstretched, sd)
		if want := max(stretch, 1) * unstretched; math.Abs(sd/want-1) > 0.1 { // a random walk's forecast is all drift
			t.Errorf("stretched by %v: sd %v, want %v", stretch, sd, want)
		}
	}
}

func TestASeriesThatHasAlwaysBeenAboveTheValueSaysSo(t *testing.T) {
	random, table := rand.New(rand.NewPCG(1, 2)), "date,used\n"
	for day := range 40 {
		date := time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		table += fmt.Sprintf("%s,%.2f\n", date, 97-0.02*float64(day)+0.1*random.NormFloat64())
	}
	if out, _, _ := run(t, table, "solve", "-", "--y", "90"); !strings.Contains(out, "now above it") {
		t.Error(out)
	}
}

func TestGrowthThatCompoundsIsNoted(t *testing.T) {
	for _, c := range []struct {
		formula string
		curve   func(day float64) float64
		noted   bool
	}{
		{"gb ~ date", func(day float64) float64 { return 100 * math.Pow(1.03, day) }, true},
		{"log(gb) ~ date", func(day float64) float64 { return 100 * math.Pow(1.03, day) }, false},
		{"gb ~ date", func(day float64) float64 { return 100 + 10*day }, false},
		{"gb ~ date", func(day float64) float64 { return day*day - 50 }, false},
	} {
		random, table := rand.New(rand.NewPCG(1, 2)), "date,gb\n"
		for day := range 90 {
			date := time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			table += fmt.Sprintf("%s,%.1f\n", date, c.curve(float64(day))*(1+0.01*random.NormFloat64()))
		}
		if _, notes, _ := run(t, table, "predict", "-", c.formula, "--at", "+60d"); strings.Contains(notes, "'log(gb) ~ date'") != c.noted {
			t.Errorf("%s, ending at %v: %s", c.formula, c.curve(89), notes)
		}
	}
}
