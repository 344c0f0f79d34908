package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/plotdata"
)

// panel is one plot along a scene's axis.
type panel struct {
	*plot.Plot
	scene   *scene.Scene
	letters lettering
	legend  legend
	yLabel  string
	x, y    plotdata.Scale
}

type drawable interface {
	plot.Plotter
	plot.Thumbnailer
}

// layer hides a plotter's range from the plot, whose axes are already chosen.
type layer struct{ plot.Plotter }

// painter draws straight onto a panel.
type painter func(c draw.Canvas, p *plot.Plot)

func (paint painter) Plot(c draw.Canvas, p *plot.Plot) { paint(c, p) }

func newPanel(s *scene.Scene, letters lettering, x plotdata.Scale) *panel {
	p := &panel{Plot: plot.New(), scene: s, letters: letters, x: x}
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Padding, axis.Tick.Length, axis.Label.Padding = 0, 3, 3
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = letters.style(10, ink).Font, letters.style(8.5, ink).Font
		axis.Label.TextStyle.Handler, axis.Tick.Label.Handler = letters, letters
	}
	p.X.Min, p.X.Max, p.X.Scale = x.Min, x.Max, placer(x)
	grid := draw.LineStyle{Color: gridLine, Width: 0.5}
	p.Add(&plotter.Grid{Vertical: grid, Horizontal: grid})
	return p
}

func (p *panel) setY(y plotdata.Scale) {
	p.y = y
	p.Y.Min, p.Y.Max, p.Y.Scale = y.Min, y.Max, placer(y)
}

// drawYLabel writes the label at the left of an area, and returns the rest of it.
// The plot's own label would take room from the top of a log axis.
func (p *panel) drawYLabel(c draw.Canvas) draw.Canvas {
	const belowAxis = 14
	style := p.letters.style(10, ink)
	axis := draw.Crop(c, 0, 0, belowAxis, 0)
	if p.X.Label.Text != "" {
		axis.Min.Y += belowAxis
	}
	if long := style.Width(p.yLabel); long > c.Size().Y {
		style.Font.Size = max(style.Font.Size*c.Size().Y/long-0.1, 6)
	}
	label := shorten(p.yLabel, style, c.Size().Y)
	style.Rotation, style.XAlign = math.Pi/2, draw.XCenter
	c.FillText(style, vg.Point{X: c.Min.X, Y: min(axis.Center().Y, c.Max.Y-style.Width(label)/2)}, label)
	c.Min.X += 15 - p.letters.shrink
	return c
}

func (p *panel) holds(at plotdata.Point) bool {
	return p.x.Contains(at.X) && p.y.Contains(at.Y)
}

// setTicks gives each axis as many ticks as there is room to label.
func (p *panel) setTicks(room vg.Point) {
	set := func(axis *plot.Axis, ticks []plotdata.Tick) {
		var marks plot.ConstantTicks
		for _, tick := range ticks {
			marks = append(marks, plot.Tick(tick))
		}
		axis.Tick.Marker = marks
	}
	var ticks []plotdata.Tick
	for most := 10; most >= 2; most-- {
		ticks = p.scene.Ticks(p.x.Range, most)
		crowds := func(t plotdata.Tick) bool {
			return (p.X.Tick.Label.Width(t.Label)+10)*vg.Length(len(ticks)) > room.X-40
		}
		if !slices.ContainsFunc(ticks, crowds) {
			break
		}
	}
	set(&p.X, ticks)
	set(&p.Y, p.y.Ticks(min(max(int(room.Y/20), 4), 8)))
}

// add draws items, and lists them together in the legend the first time that their label is seen.
func (p *panel) add(label string, items ...drawable) {
	entry := legendEntry{label: label}
	for _, item := range items {
		p.Add(layer{item})
		entry.samples = append(entry.samples, item)
	}
	if len(items) > 0 {
		p.legend.add(entry)
	}
}

// addText writes above a point and to its right, or on the other sides where there is no room.
func (p *panel) addText(label string, at plotdata.Point, colour color.Color) {
	if !p.holds(at) {
		return
	}
	p.Add(painter(func(c draw.Canvas, in *plot.Plot) {
		x, y := in.Transforms(&c)
		style := p.letters.style(8, colour)
		place := vg.Point{X: x(at.X) + 3, Y: y(at.Y) + 1.3*style.Font.Size}
		if place.Y > c.Max.Y {
			place.Y = y(at.Y) - 1
		}
		if place.X+style.Width(label) > c.Max.X {
			place.X -= style.Width(label) + 6
		}
		c.FillText(style, place, label)
	}))
}

// unbroken splits a curve at its gaps.
func unbroken(points []plotdata.Point) (runs []plotter.XYs) {
	gap := true
	for _, point := range points {
		if !numeric.Finite(point.Y) || !numeric.Finite(point.X) {
			gap = true
			continue
		}
		if gap {
			runs, gap = append(runs, nil), false
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], plotter.XY(point))
	}
	return runs
}

func pen(colour color.Color, width vg.Length, dashes ...vg.Length) draw.LineStyle {
	return draw.LineStyle{Color: colour, Width: width, Dashes: dashes}
}

func curve(style draw.LineStyle, points ...plotdata.Point) (lines []drawable) {
	for _, run := range unbroken(points) {
		lines = append(lines, &plotter.Line{XYs: run, LineStyle: style})
	}
	return lines
}

// marks returns those of some points that are in the panel, or nothing if none are.
func (p *panel) marks(style draw.GlyphStyle, points ...plotdata.Point) []drawable {
	scatter := &plotter.Scatter{GlyphStyle: style}
	for _, at := range points {
		if p.holds(at) {
			scatter.XYs = append(scatter.XYs, plotter.XY(at))
		}
	}
	if len(scatter.XYs) == 0 {
		return nil
	}
	return []drawable{scatter}
}

func (p *panel) addBand(label string, bands []plotdata.Band, interval func(plotdata.Band) plotdata.Range, colour color.Color) {
	lowers := unbroken(plotdata.Series(bands, func(b plotdata.Band) float64 { return interval(b).Min }))
	uppers := unbroken(plotdata.Series(bands, func(b plotdata.Band) float64 { return interval(b).Max }))
	for i := range min(len(lowers), len(uppers)) {
		slices.Reverse(uppers[i])
		p.add(label, &plotter.Polygon{XYs: []plotter.XYs{append(lowers[i], uppers[i]...)}, Color: colour})
	}
}
