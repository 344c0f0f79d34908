package plotdata_test

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/credible/credible/plotdata"
)

func logScale(from, to float64) plotdata.Scale {
	return plotdata.Scale{Range: plotdata.Span(from, to), Log: true}
}

func TestLogScaleWorksInRatios(t *testing.T) {
	s := logScale(1, 10000)
	for name, c := range map[string][2]float64{
		"At":                 {s.At(0.25), 10},
		"Fraction":           {s.Fraction(1000), 0.75},
		"Fractions":          {s.Fractions()(100), 0.5},
		"Share":              {s.Share(plotdata.Span(5, 500)), 0.5},
		"Share, below zero":  {s.Share(plotdata.Span(-5, 10)), 0.25},
		"Pad":                {s.Pad(0.25).Min, 0.1},
		"Zoom":               {s.Zoom(100, 0.5).Max, 1000},
		"Pan":                {s.Pan(10, 30).Max, 30000},
		"Centres":            {s.Centres(2)[1], 1000},
		"Grid":               {s.Grid(5)[2], 100},
		"Include, with zero": {s.Include(0, -1, 0.5).Min, 0.5},
		"WidthAt":            {s.WidthAt(10), (s.At(0.25+1e-5) - s.At(0.25-1e-5)) / 2e-5},
	} {
		if !(math.Abs(c[0]/c[1]-1) < 1e-7) {
			t.Errorf("%s gives %v, not %v", name, c[0], c[1])
		}
	}
	if f := s.Fraction(-3); !(f < -1) || math.IsInf(f, 0) {
		t.Errorf("a negative value lies at %v, where a line to it cannot be clipped", f)
	}
}

func TestLogScaleTicks(t *testing.T) {
	for want, ticks := range map[string][]plotdata.Tick{
		"1 10 100 1000":       logScale(0.7, 1500).Ticks(8),
		"0.1 0.2 0.5 1 2 5":   logScale(0.09, 6).Ticks(8),
		"1 3 10 30":           logScale(0.9, 60).Ticks(5),
		"300 350 400":         logScale(290, 410).Ticks(4),
		"0.01 1 100 10000":    logScale(0.005, 2e4).Ticks(4),
		"0.001 0.01 0.1 1 10": logScale(0.001, 10).Ticks(9),
	} {
		var labels []string
		for _, tick := range ticks {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("the ticks are %s, not %s", got, want)
		}
	}
}

func TestLogRowTicksKeepTheRange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		from := math.Pow(10, 20*random.Float64()-10)
		s, rows := logScale(from, from*math.Pow(10, 0.01+12*random.Float64())), 3+random.IntN(50)
		fitted, ticks := s.RowTicks(rows, 6)
		if !fitted.Contains(s.At(0.041)) || !fitted.Contains(s.At(0.959)) || len(ticks) == 0 || len(ticks) > 6 {
			t.Fatalf("%v in %d rows became %v, with %v", s, rows, fitted, ticks)
		}
		for _, tick := range ticks {
			if _, within := math.Modf(fitted.Fraction(tick.Value) * float64(rows)); fitted != s && math.Abs(within-0.5) > 1e-6 {
				t.Fatalf("%v in %d rows has %s off the middle of its row", fitted, rows, tick.Label)
			}
		}
	}
}
