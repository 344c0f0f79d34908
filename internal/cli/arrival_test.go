package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"
)

func TestADiskAtItsLimitHasReachedIt(t *testing.T) {
	const days = 70
	date := func(day int) string {
		return time.Date(2026, time.January, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
	}
	for name, c := range map[string]struct {
		limit, noise float64
		since        int
		before       func(day float64) float64
		after        float64
	}{
		"full for weeks":     {100, 0.2, 50, func(d float64) float64 { return 59.8 + 0.8*d }, 100},
		"just full":          {100, 0.2, 68, func(d float64) float64 { return 45.4 + 0.8*d }, 100},
		"suddenly full":      {100, 0.3, 66, func(d float64) float64 { return 60 + 0.2*d }, 100},
		"full after seasons": {100, 0.2, 55, func(d float64) float64 { return 70 + 0.45*d + 3*math.Sin(2*math.Pi*d/7) }, 100},
		"always full":        {100, 0, 0, nil, 100},
		"no space free":      {0, 0.2, 50, func(d float64) float64 { return 40.2 - 0.8*d }, 0},
		"one reading past":   {100, 1.5, 69, func(d float64) float64 { return 60 + 0.5*d }, 100.2},
	} {
		random, table := rand.New(rand.NewPCG(1, 2)), "date,used\n"
		for day := range days {
			y := c.after
			if day < c.since {
				y = c.before(float64(day)) + c.noise*random.NormFloat64()
			}
			table += fmt.Sprintf("%s,%.1f\n", date(day), y)
		}
		out, _, _ := run(t, table, "solve", "-", "--y", fmt.Sprint(c.limit))
		_, rows, _ := strings.Cut(out, "observation 95%\n")
		if first, _, _ := strings.Cut(rows, "\n"); !strings.Contains(first, date(c.since)) || !strings.Contains(first, "reached") {
			t.Errorf("%s: want it reached on %s:\n%s", name, date(c.since), rows)
		}
		s := runJSON(t, table, "solve", "-", "--y", fmt.Sprint(c.limit))["solutions"].([]any)[0].(record)
		if s["reached_at"] != date(c.since) || s["ahead"].(record)["crossing"] != date(days-1) {
			t.Errorf("%s: reached at %v, and ahead %v", name, s["reached_at"], s["ahead"])
		}
		if s := runJSON(t, table, "solve", "-", "--y", "101")["solutions"].([]any)[0].(record); s["reached_at"] != nil {
			t.Errorf("%s: 101 was reached at %v", name, s["reached_at"])
		}
	}
}
