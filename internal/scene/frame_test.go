package scene_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/regression"
)

const (
	standards = "x,y\n0,0.2\n2,4.1\n4,7.7\n6,12.3\n8,15.8\n"
	wide      = "x,y\n0.1,7\n0.3,11\n1,26\n3,64\n10,207\n30,590\n100,2030\n"
)

func lay(t *testing.T, csv, formula string, prior regression.Prior) *scene.Scene {
	t.Helper()
	r := fixture.Fit(t, csv, formula, prior, regression.Known(1))
	return scene.New(r, fixture.Must(r.Data.Slice("", "")), nil)
}

func TestMargins(t *testing.T) {
	if x := lay(t, standards, "y ~ x", regression.Flat()).Frame().X; x.Min != 0 || x.Max <= 8 || x.Max > 12 {
		t.Errorf("a calibration from 0 to 8 is shown on %v", x)
	}
	if x := lay(t, "x,y\n0,-1\n1,1\n2,3\n", "y ~ x", regression.Scale(2)).Frame().X; x.Min != -2 || x.Max != 4 {
		t.Errorf("a lesson from 0 to 2 is shown on %v", x)
	}
	dated := lay(t, "day,y\n2026-01-01,1\n2026-01-11,3\n2026-01-21,4\n", "y ~ day", regression.Flat())
	if x, data := dated.Frame().X, dated.Extent(); x.Fraction(data.Min) > 0.03 || x.Fraction(data.Max) > 0.8 {
		t.Errorf("the dates take from %v to %v of the axis", x.Fraction(data.Min), x.Fraction(data.Max))
	}
}

func TestChoiceOfLogAxes(t *testing.T) {
	counting := "x,y\n"
	for i := 1; i <= 2000; i++ {
		counting += fmt.Sprintf("%d,%d\n", i, 3*i+i%7)
	}
	for _, c := range []struct{ csv, formula, asked, want, caveat string }{
		{wide, "y ~ x", "", "xy", ""},
		{wide, "y ~ x", "none", "none", ""},
		{wide, "y ~ x", "y", "y", ""},
		{wide, "y ~ log(x)", "", "x", ""},
		{wide + "0,5\n", "y ~ x", "", "none", ""},
		{counting, "y ~ x", "", "none", ""},
		{standards, "log(y) ~ x", "", "y", ""},
		{standards, "y ~ log(x + 1)", "", "none", ""},
		{"x,y\n1,1\n2,3\n3,4\n5,4\n", "y ~ poly(log10(x), 2)", "", "x", ""},
		{standards, "y ~ x", "xy", "xy", "1 point at or below 0, off the log axis"},
		{"x,y\n-1,1\n-2,3\n-3,4\n", "y ~ x", "xy", "y", "no log axis: x is not a positive number"},
	} {
		s := lay(t, c.csv, c.formula, regression.Flat()).WithLogs(c.asked)
		if caveat := strings.Join(s.Caveats(), "; "); s.Logs.String() != c.want || caveat != c.caveat {
			t.Errorf("%s, asked for %q: the log axes are %v, not %s, with the caveat %q", c.formula, c.asked, s.Logs, c.want, caveat)
		}
		frame := s.Frame()
		for _, d := range s.Dots {
			if placed := d.X > 0 || !s.Logs.X; placed && (!frame.X.Contains(d.X) || !frame.Y.Contains(d.Y)) {
				t.Errorf("%s, asked for %q: %v is outside %v", c.formula, c.asked, d.Point, frame)
			}
		}
	}
}

func TestBandBelowZeroLeavesALogFrameToTheData(t *testing.T) {
	s := lay(t, standards, "y ~ x", regression.Flat()).WithLogs("y")
	if lower := s.Bands([]float64{0})[0].Observation.Interval.Min; lower >= 0 {
		t.Fatalf("the band stops at %v", lower)
	}
	if y := s.Frame().Y; !(y.Min > 0.02) || math.IsInf(y.Max, 0) {
		t.Errorf("readings from 0.2 to 15.8 are shown on %v", y)
	}
}
