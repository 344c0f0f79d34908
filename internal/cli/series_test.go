package cli

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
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
