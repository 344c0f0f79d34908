package figure

import (
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

// panel is one plot. Its legend goes in a row above it, so as to hide nothing.
type panel struct {
	*plot.Plot
	letters lettering
	legend  []legendEntry
}

type legendEntry struct {
	label     string
	thumbnail plot.Thumbnailer
}

type drawable interface {
	plot.Plotter
	plot.Thumbnailer
}

// layer hides a plotter's range from the plot, whose axes are already chosen.
type layer struct{ plot.Plotter }

func newPanel(s *scene.Scene, letters lettering, x, y plotdata.Scale) *panel {
	p := &panel{Plot: plot.New(), letters: letters}
	set := func(axis *plot.Axis, r plotdata.Scale, ticks []plotdata.Tick) {
		axis.Min, axis.Max, axis.Padding = r.Min, r.Max, 0
		axis.Scale = placer(r)
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = font.From(sans, 10), font.From(sans, 9)
		axis.Label.TextStyle.Handler, axis.Tick.Label.Handler = letters, letters
		axis.Tick.Length = 4
		var marks plot.ConstantTicks
		for _, tick := range ticks {
			marks = append(marks, plot.Tick(tick))
		}
		axis.Tick.Marker = marks
	}
	set(&p.X, x, s.Ticks(x.Range, 8))
	set(&p.Y, y, y.Ticks(6))
	return p
}

func (p *panel) drawLegend(c draw.Canvas) draw.Canvas {
	const row, swatch = 13, 16
	style := p.letters.style(8.5, ink)
	at := vg.Point{X: c.Min.X + 40, Y: c.Max.Y}
	for _, entry := range p.legend {
		if at.X+swatch+style.Width(entry.label) > c.Max.X {
			at = vg.Point{X: c.Min.X + 40, Y: at.Y - row}
		}
		box := vg.Rectangle{Min: vg.Point{X: at.X, Y: at.Y - 9}, Max: vg.Point{X: at.X + swatch, Y: at.Y - 1}}
		entry.thumbnail.Thumbnail(&draw.Canvas{Canvas: c.Canvas, Rectangle: box})
		c.FillText(style, vg.Point{X: at.X + swatch + 4, Y: at.Y}, entry.label)
		at.X += swatch + style.Width(entry.label) + 16
	}
	c.Max.Y = at.Y - row - 2
	return c
}

// add draws an item, and lists it in the legend the first time that its label is seen.
func (p *panel) add(label string, item drawable) {
	p.Add(layer{item})
	if label != "" && !slices.ContainsFunc(p.legend, func(e legendEntry) bool { return e.label == label }) {
		p.legend = append(p.legend, legendEntry{label, item})
	}
}

func (p *panel) addPrediction(s *scene.Scene, xs []float64, bands []plotdata.Band) {
	level := text.Level(s.Result.Settings.Level)
	p.addBand("observation, "+level, bands, func(b plotdata.Band) plotdata.Range { return b.Observation.Interval }, observationFill)
	p.addBand("latent, "+level, bands, func(b plotdata.Band) plotdata.Range { return b.Latent.Interval }, latentFill)
	_, levels, held := s.Groups()
	for group := range levels {
		if group != held {
			p.addCurve("", s.GroupMean(group, xs), groupColours[group], 4, 2)
		}
	}
	for _, step := range s.Steps() {
		p.addCurve("step", []plotdata.Point{{X: step.Time, Y: p.Y.Min}, {X: step.Time, Y: p.Y.Max}}, stepLine, 1.5, 2.5)
	}
	p.addCurve(s.CentreName(), plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Mean }), ink)

	radius := vg.Length(min(max(7/math.Pow(float64(len(s.Dots)), 0.25), 0.6), 3))
	if levels == nil {
		levels = []string{"data"}
	}
	addDots := func(label string, colour color.Color, radius vg.Length, shape draw.GlyphDrawer, include func(scene.Dot) bool) {
		dots := &plotter.Scatter{GlyphStyle: draw.GlyphStyle{Color: colour, Radius: radius, Shape: shape}}
		for _, d := range s.Dots {
			if include(d) && d.X >= p.X.Min && d.X <= p.X.Max && d.Y >= p.Y.Min && d.Y <= p.Y.Max {
				dots.XYs = append(dots.XYs, plotter.XY(d.Point))
			}
		}
		if len(dots.XYs) > 0 {
			p.add(label, dots)
		}
	}
	for group, label := range levels {
		inGroup := func(d scene.Dot) bool { return d.Group == group && !d.Excluded && !d.Hidden }
		addDots(label, groupColours[group], radius, groupShapes[group], inGroup)
	}
	addDots("not used", grey, radius, draw.RingGlyph{}, func(d scene.Dot) bool { return d.Hidden })
	addDots("spike", stepLine, radius+2, draw.RingGlyph{}, func(d scene.Dot) bool { return d.Spike })
	addDots("excluded", grey, 3, draw.CrossGlyph{}, func(d scene.Dot) bool { return d.Excluded })
}

// unbroken splits a curve at its gaps.
func unbroken(points []plotdata.Point) (runs []plotter.XYs) {
	gap := true
	for _, point := range points {
		if !numeric.Finite(point.Y) {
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

func (p *panel) addCurve(label string, points []plotdata.Point, colour color.Color, dashes ...vg.Length) {
	for _, run := range unbroken(points) {
		p.add(label, &plotter.Line{XYs: run, LineStyle: draw.LineStyle{Color: colour, Width: 1.2, Dashes: dashes}})
	}
}

func (p *panel) addBand(label string, bands []plotdata.Band, interval func(plotdata.Band) plotdata.Range, colour color.Color) {
	lowers := unbroken(plotdata.Series(bands, func(b plotdata.Band) float64 { return interval(b).Min }))
	uppers := unbroken(plotdata.Series(bands, func(b plotdata.Band) float64 { return interval(b).Max }))
	for i := range min(len(lowers), len(uppers)) {
		slices.Reverse(uppers[i])
		p.add(label, &plotter.Polygon{XYs: []plotter.XYs{append(lowers[i], uppers[i]...)}, Color: colour})
	}
}
