package main

import (
	"encoding/xml"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// svgElement is a path or a text.
type svgElement struct {
	Path  string `xml:"d,attr"`
	Style string `xml:"style,attr"`
	Text  string `xml:",chardata"`
}

var svgVertex = regexp.MustCompile(`[ML]([^,]+),([^A-Z]+)`)

func (e svgElement) vertices() (points [][2]float64) {
	for _, match := range svgVertex.FindAllStringSubmatch(e.Path, -1) {
		points = append(points, [2]float64{must(strconv.ParseFloat(match[1], 64)), must(strconv.ParseFloat(match[2], 64))})
	}
	return points
}

// svgAxis holds the labels of an axis's ticks, and where the ticks are on the page.
type svgAxis struct{ values, places []float64 }

func (a svgAxis) value(place float64) float64 {
	last := len(a.places) - 1
	return a.values[0] + (place-a.places[0])*(a.values[last]-a.values[0])/(a.places[last]-a.places[0])
}

// readFigure returns the points of each colour's shapes, measured against the ticks of their panel as a reader would.
func readFigure(path string) map[string][][2]float64 {
	var page struct {
		Group struct {
			Elements []svgElement `xml:",any"`
		} `xml:"g"`
	}
	must(0, xml.Unmarshal(must(os.ReadFile(path)), &page))
	var axes []svgAxis // x and then y, for each panel so far
	var axis svgAxis
	shapes := map[string][][2]float64{}
	for _, e := range page.Group.Elements {
		points := e.vertices()
		label, notNumber := strconv.ParseFloat(e.Text, 64)
		switch {
		case notNumber == nil:
			axis.values = append(axis.values, label)
		case strings.Contains(e.Style, "stroke:#000000") && len(axis.places) < len(axis.values):
			axis.places = append(axis.places, points[0][len(axes)%2])
		case strings.Contains(e.Style, "stroke:#000000"): // the axis's own line ends it
			axes, axis = append(axes, axis), svgAxis{}
		case len(axes) > 0 && len(points) > 0:
			colour := e.Style[strings.Index(e.Style, "#"):][:7]
			if strings.Contains(e.Path, "A") { // a circle starts at its right
				var radius float64
				must(fmt.Sscanf(e.Path[strings.Index(e.Path, "A"):], "A%f", &radius))
				points[0][0] -= radius
			}
			for _, p := range points {
				shapes[colour] = append(shapes[colour], [2]float64{axes[len(axes)-2].value(p[0]), axes[len(axes)-1].value(p[1])})
			}
		}
	}
	return shapes
}

// unclipped leaves out the highest and lowest points of an outline, where the panel may have cut it.
func unclipped(outline [][2]float64) [][2]float64 {
	lowest, highest := math.Inf(1), math.Inf(-1)
	for _, p := range outline {
		lowest, highest = min(lowest, p[1]), max(highest, p[1])
	}
	return slices.DeleteFunc(outline, func(p [2]float64) bool { return p[1] == lowest || p[1] == highest })
}

func TestFigureDrawsTheClosedForms(t *testing.T) {
	const observationBand, latentBand, meanLine, dots = "#DBE8F9", "#9CC2F2", "#1B2330", "#D55E00"
	const latentLine, observationLine = "#1259C3", "#0A7F7A"
	dir := t.TempDir()
	write(t, dir, "errors.csv", "x,y,e\n0,1,1\n1,2,0.5\n2,6,0.5\n3,7,0.5\n4,8,2\n")
	for _, c := range []struct {
		arguments string
		rows      [][3]float64 // x, y and the sd of y
		prior     float64      // the precision of each weight
		noise     float64      // the sd of a new reading
		quantile  float64      // the half-width of a band, in sds
	}{
		{"example:lesson", [][3]float64{{-1, -1, 1}, {0, 1, 1}, {1, 3, 1}}, 0.25, 1, 1.959964},
		{
			"errors.csv 'y ~ x' --errors e --noise 1 --prior flat --level 0.8",
			[][3]float64{{0, 1, 1}, {1, 2, 0.5}, {2, 6, 0.5}, {3, 7, 0.5}, {4, 8, 2}},
			0, math.Sqrt(5 / 13.25), 1.281552, // a new reading has the mean of the rows' precisions
		},
	} {
		// The normal equations of a weighted line.
		a, b, d, sumY, sumXY := c.prior, 0.0, c.prior, 0.0, 0.0
		for _, row := range c.rows {
			x, y, w := row[0], row[1], 1/(row[2]*row[2])
			a, b, d, sumY, sumXY = a+w, b+w*x, d+w*x*x, sumY+w*y, sumXY+w*x*y
		}
		mean := func(x float64) float64 { return (d*sumY - b*sumXY + x*(a*sumXY-b*sumY)) / (a*d - b*b) }
		latent := func(x float64) float64 { return math.Sqrt((d - 2*b*x + a*x*x) / (a*d - b*b)) }
		observation := func(x float64) float64 { return math.Hypot(latent(x), c.noise) }

		shell(t, dir, "credible plot "+c.arguments+" -o figure.svg")
		shapes := readFigure(filepath.Join(dir, "figure.svg"))
		expect := func(name string, points [][2]float64, count int, want func(float64) float64) {
			if len(points) < count {
				t.Errorf("%s: %s has %d points", c.arguments, name, len(points))
			}
			for _, p := range points {
				if math.Abs(p[1]-want(p[0])) > 5e-3 { // the file keeps five digits of each place
					t.Fatalf("%s: %s is %v at %v, want %v", c.arguments, name, p[1], p[0], want(p[0]))
				}
			}
		}
		expect("the mean", shapes[meanLine], 300, mean)
		expect("the latent sd", shapes[latentLine], 300, latent)
		expect("the observation sd", shapes[observationLine], 300, observation)
		for colour, sd := range map[string]func(float64) float64{latentBand: latent, observationBand: observation} {
			edges := map[float64][][2]float64{} // by their side of the mean
			for _, p := range unclipped(shapes[colour]) {
				side := math.Copysign(1, p[1]-mean(p[0]))
				edges[side] = append(edges[side], p)
			}
			for _, side := range []float64{-1, 1} {
				expect("an edge of "+colour, edges[side], 300, func(x float64) float64 { return mean(x) + side*c.quantile*sd(x) })
			}
		}
		expect("the data", shapes[dots], len(c.rows), func(x float64) float64 { return c.rows[int(math.Round(x-c.rows[0][0]))][1] })
	}
}

func TestFigureCrossesOutExcludedRows(t *testing.T) {
	const grey = "#5D6675"
	dir := t.TempDir()
	write(t, dir, "data.csv", "x,y\n0,1\n1,2\n2,6\n3,7\n4,8\n")
	shell(t, dir, "credible plot data.csv --exclude 4 -o figure.svg")
	shapes := readFigure(filepath.Join(dir, "figure.svg"))
	var x, y float64 // the middle of the four ends of the cross
	for _, end := range shapes[grey] {
		x, y = x+end[0]/4, y+end[1]/4
	}
	if math.Hypot(x-2, y-6) > 5e-3 {
		t.Errorf("the cross is at (%v, %v), want (2, 6)", x, y)
	}
}
