package text_test

import (
	"math"
	"testing"

	"github.com/credible/credible/internal/text"
)

func TestSpelling(t *testing.T) {
	_, unknown := text.Find("column", "wieght", []string{"height", "weight", "age"})
	_, ambiguous := text.Find("level", "north", []string{"North", "NORTH"})
	for _, c := range [][2]string{
		{text.Number(12. / 13), "0.9231"}, {text.Number(123456.7), "123457"}, {text.Number(9999.7), "10000"},
		{text.Number(-1.5e-9), "-1.5e-9"},
		{text.Number(math.NaN()), "–"}, {text.Within(440.15008, 0.129), "440.15"}, {text.Within(1700000004.26, 1.2), "1700000004.3"},
		{text.Within(3e-17, 0.5), "0"}, {text.Exact(0.1 + math.Nextafter(0.2, 1)), "0.30000000000000004"}, {text.Fixed(-0.001, 1), "0.0"},
		{text.Percent(0.999999), ">99.99%"}, {text.Percent(0.9996), "99.96%"}, {text.Percent(1), "100%"},
		{text.Count(1200, "row"), "1,200 rows"},
		{text.ASCII("τ → 2 ± 1, 東"), `tau -> 2 +- 1, \u6771`},
		{unknown.Error(), `unknown column "wieght"; did you mean "weight"? known: height, weight, age`},
		{ambiguous.Error(), `the level "north" could be any of North, NORTH; match the letter case`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}
