// Package examples holds the built-in data sets and the models that go with them.
package examples

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Prefix marks a data argument as the name of an example.
const Prefix = "example:"

// Lesson is the data argument of the first example.
const Lesson = Prefix + "lesson"

// Series is the data argument of the example that has all the parts of a time series.
const Series = Prefix + "server"

// Example is a data set with its own defaults.
type Example struct {
	Name, About string
	Formula     string
	Errors      string // the column of each row's error
	Prior       regression.Prior
	Noise       regression.Noise
	CSV         func() string
}

// All returns the examples, simplest first.
func All() []Example {
	return []Example{
		{
			Name: "lesson", About: "three points; every number is a short fraction", Formula: "y ~ x",
			Prior: regression.Scale(2), Noise: regression.Known(1), CSV: fixed("x,y\n-1,-1\n0,1\n1,3\n"),
		}, {
			Name: "shifted", About: "the lesson off centre, so the weights correlate", Formula: "y ~ x",
			Prior: regression.Scale(2), Noise: regression.Known(1), CSV: fixed("x,y\n0,-1\n1,1\n2,3\n"),
		}, {
			Name: "evidence", About: "five points whose evidence is formally proved", Formula: "y ~ x",
			Prior: regression.Scale(3), Noise: regression.Known(0.5), CSV: fixed("x,y\n1,2.5\n2,3.8\n3,4.5\n4,6.2\n5,8.0\n"),
		},
		{Name: "sine", About: "synthetic: a noisy wave, for choosing a degree", Formula: "y ~ poly(x, 3)", CSV: sine},
		{
			Name: "calibration", About: "synthetic: a sensor's readings, with errors", Formula: "signal ~ concentration",
			Errors: "error", CSV: calibration,
		},
		{Name: "assay", About: "synthetic: three decades, with noise that grows", Formula: "area ~ conc", CSV: assay},
		{Name: "disk", About: "synthetic: a disk filling up, in per cent", Formula: "used ~ date", CSV: disk},
		{Name: "server", About: "synthetic: gigabytes, with a weekly season and a cleanup", Formula: "used ~ date", CSV: server},
		{Name: "growth", About: "synthetic: plant height at three sites", Formula: "height ~ days * site", CSV: growth},
	}
}

// Find returns the example that a data argument names, or nil if it names a file.
func Find(argument string) (*Example, error) {
	name, ok := strings.CutPrefix(argument, Prefix)
	if !ok {
		return nil, nil
	}
	all := All()
	var names []string
	for _, e := range all {
		names = append(names, e.Name)
	}
	i, err := text.Find("example", name, names)
	if err != nil {
		return nil, err
	}
	return &all[i], nil
}

func fixed(csv string) func() string { return func() string { return csv } }

// generate writes a table from seeded random numbers.
func generate(header string, rows int, seed uint64, row func(i int, random *rand.Rand) string) string {
	random := rand.New(rand.NewPCG(seed, 0))
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i, random))
	}
	return strings.Join(lines, "\n") + "\n"
}

func sine() string {
	return generate("x,y", 24, 1, func(i int, random *rand.Rand) string {
		x := (float64(i) + random.Float64()) / 4
		return fmt.Sprintf("%.2f,%.2f", x, math.Sin(x)+0.25*random.NormFloat64())
	})
}

func calibration() string {
	return generate("concentration,signal,error", 12, 2, func(i int, random *rand.Rand) string {
		concentration := float64(i / 2 * 2)
		rowError := 0.02 + 0.004*concentration
		return fmt.Sprintf("%g,%.3f,%.3f", concentration, 0.05+0.192*concentration+rowError*random.NormFloat64(), rowError)
	})
}

// assay has standards in triplicate, whose noise is 4% of the signal above a small floor.
func assay() string {
	standards := []float64{1, 3, 10, 30, 100, 300, 600, 1000}
	return generate("conc,area", 3*len(standards), 6, func(i int, random *rand.Rand) string {
		area := 5 + 20*standards[i/3]
		return fmt.Sprintf("%g,%.1f", standards[i/3], area+math.Hypot(1.5, 0.04*area)*random.NormFloat64())
	})
}

func disk() string {
	return generate("date,used", 45, 3, func(i int, random *rand.Rand) string {
		day := time.Date(2026, time.March, 1+i, 0, 0, 0, 0, time.UTC)
		return fmt.Sprintf("%s,%.1f", day.Format(time.DateOnly), 58+0.55*float64(i)+1.6*random.NormFloat64())
	})
}

// server is a disk whose level and rate wander, with logs that are cleared each Sunday and one large cleanup.
func server() string {
	const cleanup = 18
	logs := [...]float64{time.Sunday: 0, 5, 10, 14, 18, 21, 13}
	level, rate := 310.0, 1.5
	return generate("date,used", 60, 5, func(i int, random *rand.Rand) string {
		day := time.Date(2026, time.March, 1+i, 0, 0, 0, 0, time.UTC)
		rate += 0.03 + 0.1*random.NormFloat64()
		level += rate + 2*random.NormFloat64()
		if i == cleanup {
			level -= 60
		}
		return fmt.Sprintf("%s,%.1f", day.Format(time.DateOnly), level+logs[day.Weekday()]+random.NormFloat64())
	})
}

func growth() string {
	return generate("days,site,height", 45, 4, func(i int, random *rand.Rand) string {
		days, site := 5+random.IntN(50), i%3
		height := 4 + []float64{0.35, 0.6, 0.9}[site]*float64(days) + 2.5*random.NormFloat64()
		return fmt.Sprintf("%d,%s,%.1f", days, []string{"hill", "meadow", "river"}[site], height)
	})
}
