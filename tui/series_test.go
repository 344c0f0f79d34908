package tui

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/tui/session"
)

// hourly writes a random walk with a daily season and noise.
func hourly(t testing.TB, rows int) string {
	var b strings.Builder
	b.WriteString("time,load\n")
	random, level := rand.New(rand.NewPCG(2, 2)), 0.0
	for i := range rows {
		level += 0.3 * random.NormFloat64()
		load := level + 5*math.Sin(2*math.Pi*float64(i)/24) + random.NormFloat64()
		fmt.Fprintf(&b, "%s,%.2f\n", time.Date(1910, 1, 1, i, 0, 0, 0, time.UTC).Format(time.DateTime), load)
	}
	return writeFile(t, b.String())
}

// daily writes a reading for each of some days, in the order given.
func daily(t testing.TB, days []int, reading func(day int) float64) string {
	lines := "date,used\n"
	for _, day := range days {
		lines += fmt.Sprintf("%s,%.2f\n", time.Date(2026, 3, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly), reading(day))
	}
	return writeFile(t, lines)
}

func firstDays(count int) (days []int) {
	for day := range count {
		days = append(days, day)
	}
	return days
}

// wobble is a fixed stand-in for noise, within ±0.5.
func wobble(day int) float64 { return rand.New(rand.NewPCG(uint64(day), 7)).Float64() - 0.5 }

func server(t testing.TB) *user { return open(t, examples.Series, "") }

func (u *user) scene() *scene.Scene { return session.Worker{}.Scene(u.fit()) }

func (u *user) reading() session.Reading {
	r, _ := session.Worker{}.Read(u.fit(), u.camera().Probe)
	return r
}

func TestSeriesSaysWhatItFound(t *testing.T) {
	server(t).sees("weekly season", "1 drop of about", "▼", "Now", "2026-04-29", "a day", "forecast", "Past forecasts").
		keys("6").sees("Trend", "Season", "weekly", "Drift", "Rate", "▼").
		keys("4").sees("Forecast errors", "each forecast", "forecasts evidence").
		keys("i 6").sees("Press i to fit the rows as a series")
	spiky := daily(t, firstDays(40), func(day int) float64 { return map[int]float64{30: 40}[day] + float64(day) + wobble(day) })
	open(t, spiky, "").sees("1 spike passed over", "◆").keys("5 end up up up up up up up up up").sees("spike")
	lesson(t).keys("i").sees("not a time series").keys("5 tab").sees("[1 Fit]")
}

func TestPlainAndBack(t *testing.T) {
	u := server(t)
	frame, series := u.camera().Frame, u.reading()
	u.keys("i").sees("Independent noise claims", "times as wide", "plain, no drift")
	if u.fit().Series != nil || u.camera().Frame != frame || u.reading().ObservationSD >= series.ObservationSD {
		t.Errorf("the plain model should be narrower on the same axes:\n%s", u.View())
	}
	if u.keys("i").reading().Prediction.Observation.Upper != series.Prediction.Observation.Upper {
		t.Error("the series did not come back")
	}
	u.keys("> i r").sees("Rows × 2").keys("i").sees("× 1.5 learned")
	u.keys("4").sees("plain", "drift × 1.5")
}

func TestAssumptionsNeverChangeTheModel(t *testing.T) {
	for _, keys := range []string{"up", "down n", "n", "left", "r", "t", "p up p", "p r p"} {
		if u := server(t).keys(keys); u.fit().Series == nil || u.session.View.Message.Warning {
			t.Errorf("%s lost the series:\n%s", keys, u.View())
		}
		if u := server(t).keys("i " + keys); u.fit().Series != nil {
			t.Errorf("%s lost the plain model", keys)
		}
	}
	u := server(t).keys("=").answer("prior=flat").keys("2").sees("averages")
	if command := u.session.Present().Recipe.Command(""); !strings.Contains(fmt.Sprint(command), "--drift learn") {
		t.Errorf("%s would not reopen the series", command)
	}
}

func TestDriftKeysMoveTheFan(t *testing.T) {
	u := server(t)
	learned := u.reading().LatentSD
	smaller := u.keys("<").keys("< <").sees("Drift × 0.3").reading().LatentSD
	again := u.keys("> > >").reading().LatentSD
	larger := u.keys("> > >").sees("Drift × 3").reading().LatentSD
	if smaller > 0.6*learned || again != learned || larger < 2*learned {
		t.Errorf("the latent sd ahead was %v, then %v, %v and %v", learned, smaller, again, larger)
	}
	if u.keys("i").fit().NoiseKnown || u.keys("i").reading().LatentSD != larger {
		t.Error("σ should stay learned, and i should bring the drift back")
	}
	u.keys("i >").sees("This fit has no drift")
}

func TestBacktestHidesTheNewestRowsInAnyOrder(t *testing.T) {
	days := firstDays(40)
	slices.Reverse(days)
	// The last five readings are far above anything that the rest foretell.
	path := daily(t, days, func(day int) float64 {
		return float64(day) + wobble(day)/5*float64(min(1, max(0, 35-day))) + 50*float64(day/35)
	})
	u := open(t, path, "").keys(", , , , , , , ,").sees("32 of 40 rows", "holds 3 of the 8 hidden rows", "37.5%", "○")
	for i, dot := range u.fit().Dots {
		unscored := math.IsNaN(u.session.View.Surprise(i).Score)
		if dot.Hidden != (i < 8) || dot.Missed != (i < 5) || unscored != (i < 8 || i >= 24) {
			t.Errorf("row %d: hidden %v, missed %v, unscored %v", i, dot.Hidden, dot.Missed, unscored)
		}
	}
	u.keys(". . . . . . . .").sees("All 40 rows again").keys(".").sees("20 of 40 rows")
	if u.keys(strings.Repeat(", ", 20)).sees("needs at least these rows").fit().Series == nil {
		t.Error("the backtest went back further than a series can")
	}
}

func TestCurvesAndPartsFollowTheSeries(t *testing.T) {
	s := server(t).scene()
	var xs []float64
	for _, dot := range s.Dots {
		xs = append(xs, dot.X)
	}
	curves, parts := s.Curves(xs, 3), s.Parts(xs)
	for i, dot := range s.Dots { // the noise has an sd of 1, and the formula alone misses by tens
		sum := parts.Trend[i].Y + parts.Season[i].Y + parts.Drift[i].Y
		if !(math.Abs(sum-dot.Y) < 5 && math.Abs(curves[2][i].Y-dot.Y) < 8) {
			t.Errorf("row %d is %v, but its parts make %v and a path has %v", i, dot.Y, sum, curves[2][i].Y)
		}
	}
}

// hosts writes several series in one table: a rises by 1 a day, c by 3, and b, unless it is "", always has that reading.
func hosts(t testing.TB, b string) string {
	lines := "date,host,used\n"
	for day := range 30 {
		date := time.Date(2026, 3, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		lines += fmt.Sprintf("%s,a,%.2f\n%s,c,%.2f\n", date, float64(day)+wobble(day), date, 500+3*float64(day)+wobble(-day))
		if b != "" {
			lines += date + ",b," + b + "\n"
		}
	}
	return writeFile(t, lines)
}

func TestKeysStepThroughGroups(t *testing.T) {
	u := open(t, hosts(t, ""), "").sees("host a (1/2)", "rate 0.99", "{ } group")
	u.keys("}").sees("host c (2/2)", "rising by 3 a day", "30 rows")
	if !u.camera().Frame.Y.Contains(550) || u.camera().Frame.Y.Contains(10) {
		t.Errorf("the axes are still those of the other group: %v", u.camera().Frame.Y)
	}
	u.keys("]").sees("host c (2/2)", "poly(date, 2)").keys("u a enter").sees("host c (2/2)", "31 rows")
	u.keys("}").sees("host a (1/2)", "30 rows").keys("u").sees("host c (2/2)", "31 rows").keys("R").sees("host a (1/2)")
	u.keys("f").answer("used ~ date * host").sees("60 rows", "level 28.").keys("v").answer("host=c").sees("rising by 3 a day")
	u.keys("}").sees("no other group")
	open(t, hosts(t, ""), "").keys("]").sees("host a (1/2)", "poly(date, 2)")
	open(t, hosts(t, ""), "").walk(1, 150)
}

func TestAGroupWithoutAFitIsPassedOver(t *testing.T) {
	open(t, hosts(t, "NA"), "").keys("}").sees("host a (1/3)", "host b:").keys("}").sees("host c (3/3)")
}

func TestFastSeasonKeepsItsFullHeightInEveryColumn(t *testing.T) {
	s := open(t, hourly(t, 5000), "").scene()
	season := s.Parts(s.Samples(s.Covered(), 52)).Season // four days to a column, so even samples would all be at two hours
	for i := 0; i < len(season); i += 2 {
		if swing := math.Abs(season[i].Y - season[i+1].Y); swing < 9 {
			t.Fatalf("column %d swings by %v, not 10", i/2, swing)
		}
	}
}

func TestWritingASeries(t *testing.T) {
	path := hosts(t, "")
	t.Chdir(t.TempDir())
	server(t).keys("> w enter")
	open(t, path, "").keys("} a enter w").answer("c")
	for file, texts := range map[string][]string{
		"server-fit.svg":  {"Series: weekly season", ">step<"},
		"server-fit.json": {"learn(1.5)"},
		"c.svg":           {"host c, 31 rows"},
		"c.json":          {"--by host", "--group c"},
	} {
		for _, text := range texts {
			if !strings.Contains(string(must(os.ReadFile(file))), text) {
				t.Errorf("%s lacks %q", file, text)
			}
		}
	}
}
