package tui

import (
	"math"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

func TestKeyStepsThroughLogAxes(t *testing.T) {
	u := open(t, "example:assay", "")
	for _, want := range [][2]bool{{true, true}, {false, false}, {true, false}, {false, true}} {
		if plot := u.plot(); plot.X.Log != want[0] || plot.Y.Log != want[1] {
			t.Fatalf("the axes are %v and %v; want logs %v", plot.X, plot.Y, want)
		}
		u.keys("o")
	}
	if command := u.keys("u").session.Command().String(); !strings.Contains(command, "--log y") || u.plot().X.Log {
		t.Errorf("after an undo the command is %s, and the axis %v", command, u.plot().X)
	}
}

func TestLogAxisMovesByRatios(t *testing.T) {
	u := open(t, "example:assay", "").keys("g").answer("10")
	if probe := u.keys("L L").camera().Probe; probe != 100 {
		t.Errorf("ten steps from 10 end at %v", probe)
	}
	decades := func() float64 { return math.Log10(u.camera().Frame.X.Max / u.camera().Frame.X.Min) }
	before, place := decades(), u.camera().Frame.X.Fraction(100)
	if x := u.keys("+").camera().Frame.X; math.Abs(1.5*decades()-before) > 1e-9 || math.Abs(x.Fraction(100)-place) > 1e-9 {
		t.Errorf("zooming gave %v", x)
	}
	u.keys("0 H H H H H H H H H H").sees("At conc = 0.001 ")
	if x := u.camera().Frame.X; !x.Contains(0.001) || math.Abs(decades()-before) > 1e-9 {
		t.Errorf("panning gave %v", x)
	}
	u.keys("g").answer("-1").sees("a log axis has no place for -1")
}

func TestMouseOnLogAxes(t *testing.T) {
	u := open(t, "example:assay", "")
	if probe := u.point(tea.MouseActionPress, tea.MouseButtonLeft, 2, 5000).camera().Probe; math.Abs(math.Log(probe/2)) > 0.15 {
		t.Errorf("a click at 2 put the probe at %v", probe)
	}
	dots := u.point(tea.MouseActionPress, tea.MouseButtonRight, 200, 50).fit().Dots
	if added := dots[len(dots)-1].Point; len(dots) != 25 || math.Abs(math.Log(added.X/200)) > 0.15 || math.Abs(math.Log(added.Y/50)) > 0.5 {
		t.Errorf("a click at (200, 50) added %v", added)
	}
}

func TestACalibrationWithABlankStaysStraight(t *testing.T) {
	u := open(t, writeFile(t, "x,y\n0,3.3\n0.5,14\n1,22\n5,107\n10,199\n50,1009\n100,2029\n500,10468\n"), "")
	if plot := u.plot(); plot.X.Log || plot.Y.Log {
		t.Errorf("the axes are %v and %v", plot.X, plot.Y)
	}
}
