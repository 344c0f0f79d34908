package main

import (
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// drawn runs plot, and returns the figure's shapes and its lines of text.
func drawn(t *testing.T, dir, arguments string) (map[string][][2]float64, []string) {
	t.Helper()
	path := filepath.Join(dir, "figure.svg")
	shell(t, dir, "credible plot "+arguments+" -o figure.svg")
	var page struct {
		Texts []string `xml:"g>text"`
	}
	must(0, xml.Unmarshal(must(os.ReadFile(path)), &page))
	return readFigure(path), page.Texts
}

func expectPoints(t *testing.T, name string, got [][2]float64, want ...[2]float64) {
	t.Helper()
	for _, w := range want {
		if !slices.ContainsFunc(got, func(p [2]float64) bool { return math.Hypot(p[0]-w[0], p[1]-w[1]) < 5e-3 }) {
			t.Errorf("%s: no point at %v among %v", name, w, got)
		}
	}
}

func expectLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	for _, line := range want {
		if !slices.Contains(got, line) {
			t.Errorf("no line %q among %q", line, got)
		}
	}
}

// Least squares gives y = 1 + 2x, with residuals 1, -1, -1, 1.
const fourRows = "x,y,e\n-3,-4,1\n-1,-2,1\n1,2,1\n3,8,1\n"

func TestFigureStatesTheFitInTheUsersWords(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "d.csv", fourRows)
	shapes, lines := drawn(t, dir, "d.csv 'y ~ x' --prior flat --noise 1 --panels residuals --title '<b>A & B</b>' --x-label 'dose ($)'")
	expectLines(t, lines, "<b>A & B</b>", "dose ($)", "y = (1.00 ± 0.50) + (2.00 ± 0.22) x; n = 4, R² = 0.9524")
	expectPoints(t, "residuals", shapes["#D55E00"], [2]float64{-3, 1}, [2]float64{-1, -1}, [2]float64{1, -1}, [2]float64{3, 1})
}

func TestFigureDrawsErrorBarsAndTargets(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "d.csv", fourRows)
	write(t, dir, "unknowns.csv", "sample,y\nwell,1\n")
	for _, target := range []string{"--y 1", "--on unknowns.csv"} {
		shapes, _ := drawn(t, dir, "d.csv 'y ~ x' --prior flat --noise 1 --errors e --panels fit --x-range=-4:4 --y-range=-10:10 "+target)
		expectPoints(t, "error bars", shapes["#707885"], [2]float64{3, 7}, [2]float64{3, 9}, [2]float64{-3, -5})
		// A band holds 1 where (2x)² = z²(variance + x²/20).
		const z = 1.959964
		latent, observation := z*math.Sqrt(0.25/(4-z*z/20)), z*math.Sqrt(1.25/(4-z*z/20))
		expectPoints(t, target, shapes["#B01C3A"], [2]float64{-4, 1}, [2]float64{4, 1}, [2]float64{0, -10},
			[2]float64{-latent, 1}, [2]float64{latent, 1}, [2]float64{-observation, 1}, [2]float64{observation, 1})
	}
}

func TestFigureHasAChartForEachGroup(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "d.csv", "x,y,g\n-1,0,a\n1,2,a\n-1,5,b\n1,1,b\n")
	_, lines := drawn(t, dir, "d.csv 'y ~ x' --by g --prior flat --noise 1 --size 200x100mm")
	expectLines(t, lines, "g a", "g b",
		"y = (1.00 ± 0.71) + (1.00 ± 0.71) x; n = 2, R² = 1.0000", "y = (3.00 ± 0.71) − (2.00 ± 0.71) x; n = 2, R² = 1.0000")
	if svg := string(must(os.ReadFile(filepath.Join(dir, "figure.svg")))); !strings.Contains(svg, `width="566.93pt" height="283.46pt"`) {
		t.Errorf("the page is not 200 by 100 mm: %.200s", svg)
	}
}

func TestFigureRefusesWhatItCannotDraw(t *testing.T) {
	for arguments, want := range map[string]string{
		"--size 100x30 -o f.svg":                                    "such as 120x90mm",
		"--size 9000x90mm -o f.png":                                 "from 50 to 600 mm",
		"--size 50x50mm --panels fit,sd,residuals,weights -o f.svg": "does not fit",
		"--panels fit,resid -o f.svg":                               "residuals",
		"--x-range 3:1 -o f.svg":                                    "lower first",
		"--y-range 0:3 --log y -o f.svg":                            "cannot reach 0",
		"--title A":                                                 "add -o",
	} {
		dir := t.TempDir()
		said := shell(t, dir, "! credible plot example:calibration "+arguments+" 2>&1").stdout
		if !strings.Contains(said, want) || len(must(os.ReadDir(dir))) > 0 {
			t.Errorf("%s: said %q, want %q and no file", arguments, said, want)
		}
	}
}

func TestFigureGrowsToHoldLongNames(t *testing.T) {
	dir, long := t.TempDir(), strings.Repeat("a long name ", 40)
	rows := "x," + long + "y,g\n"
	for i := range 36 {
		rows += fmt.Sprintf("%d,%d,%s%d\n", i, i*i%17, long, i%6)
	}
	write(t, dir, "d.csv", rows)
	_, lines := drawn(t, dir, "d.csv '`"+long+"y` ~ x + g' --plain --y 3 --y 4 --y 5")
	expectLines(t, lines, "latent sd", "x")
}
