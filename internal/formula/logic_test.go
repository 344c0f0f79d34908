package formula_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/formula"
)

// verdicts applies a condition to four rows, of which the last has only a y.
func verdicts(text string) ([]float64, error) {
	nan := math.NaN()
	rows := map[string][]float64{"x": {1, 2, 3, nan}, "y": {0, 1, 0, 1}, "g": {0, 1, 0, nan}, "t": {0, 43200, 86400, nan}}
	c, err := formula.NewCondition(text, columns)
	if err != nil {
		return nil, err
	}
	var values [][]float64
	var levels [][]string
	for _, v := range c.Variables() {
		values, levels = append(values, append(rows[v.Name], 0, 0, 0, 0)[:4]), append(levels, []string{"a", `it's "b"`})
	}
	return c.NewTester().Test(values, levels, 4), c.CheckLevels(levels)
}

var conditions = map[string]string{
	`x >= 2`:                     "0 1 1 NaN",
	`!x == 2`:                    "1 0 1 NaN",
	`x<-1 + 3`:                   "1 0 0 NaN",
	`x > 1 & y == 0`:             "0 0 1 0",
	`x > 2 || y`:                 "0 1 1 1",
	`x == 1 | x == 2 && FALSE`:   "1 0 0 NaN",
	`!y & x < 3`:                 "1 0 0 0",
	`x %in% c(-1, 2:3)`:          "0 1 1 0",
	`2 * x %in% 1 == 2`:          "1 0 0 0",
	`!g %in% c("a")`:             "0 1 0 1",
	`"a" != g`:                   "0 1 0 NaN",
	`g == 'it\'s "b"'`:           "0 1 0 NaN",
	`is.na(g) == TRUE`:           "0 0 0 1",
	`is.na(sqrt(x - 2))`:         "1 0 0 1",
	`t > "1970-01-01"`:           "0 1 1 NaN",
	`t - "1970-01-02" < -0.7`:    "1 0 0 NaN",
	`t + 1 %in% 1 >= t`:          "1 1 1 NaN",
	`t %in% "1970-01-01 12:00"`:  "0 1 0 0",
	`(x > 1) + (y == 1) >= "2" `: "0 1 0 NaN",
}

func TestConditionsFollowRsPrecedenceAndMissingValues(t *testing.T) {
	for text, want := range conditions {
		if got, err := verdicts(text); err != nil || fmt.Sprint(got) != "["+want+"]" {
			t.Errorf("%s: %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestComparisonsAreTerms(t *testing.T) {
	for text, want := range map[string][]float64{
		`I(z > 3)`:                      {0, 0, 1, 0, 1, 1},
		`(z > 3):id`:                    {0, 0, 3, 0, 5, 6},
		`I((z > 3) * (z - 3))`:          {0, 0, 1, 0, 2, 6},
		`I(g != "b")`:                   {1, 0, 1, 1, 0, 1},
		`g %in% c("b", "c")`:            {0, 1, 1, 0, 1, 1},
		`I(t >= "2001-09-09 13:46:40")`: {0, 1, 1, 1, 1, 1},
		`I((t < "2002-01-01") * (t - "2001-09-08 01:46:40"))`: {1, 1.5, 2, 0, 0, 0},
	} {
		for name, got := range raw(t, "y ~ 0 + "+text) {
			if !slices.Equal(got, want) {
				t.Errorf("%s: %s is %v, want %v", text, name, got, want)
			}
		}
	}
}

func TestMisplacedLogicIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`y ~ z + x > 3`:           "inside I()",
		`y ~ x + (1 | g)`:         "--by",
		`y ~ I(t > 2026-04-01)`:   "in quotes",
		`y ~ I(g > "a")`:          "no order",
		`y ~ I(is.na(x))`:         "--where",
		`y ~ I(x + "2026-04-01")`: "column of dates",
		`y ~ "my col"`:            "backticks",
		`y ~ I(g == "d")`:         "unknown level",
	} {
		d, _, err := design(text)
		if err == nil {
			err = d.CheckLevels([][]string{nil, {"a", "b", "c"}})
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func FuzzCondition(f *testing.F) {
	for seed := range conditions {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := verdicts(text)
		if err != nil {
			if fault, ok := errors.AsType[*formula.Error](err); !ok || fault.From > fault.To || fault.To > len(fault.Formula) {
				t.Fatalf("%q: error %#v has no place", text, err)
			}
			return
		}
		denied, err := verdicts("!(" + text + ")")
		for i := 0; err == nil && i < len(got); i++ {
			if got[i]*denied[i] != 0 && !math.IsNaN(got[i]) || math.IsNaN(got[i]) != math.IsNaN(denied[i]) || got[i] == denied[i] {
				t.Fatalf("%q is %v, and its denial %v", text, got, denied)
			}
		}
	})
}
