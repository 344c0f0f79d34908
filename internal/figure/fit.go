package figure

import (
	"math"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

func (p *panel) addPrediction(c Chart, xs []float64, bands []plotdata.Band) {
	s := c.Scene
	p.setY(c.Frame.Y)
	level := text.Level(s.Result.Settings.Level)
	p.addBand("observation, "+level, bands, func(b plotdata.Band) plotdata.Range { return b.Observation.Interval }, observationFill)
	p.addBand("latent, "+level, bands, func(b plotdata.Band) plotdata.Range { return b.Latent.Interval }, latentFill)
	p.addSteps()
	p.addErrorBars()
	_, levels, _ := s.Groups()
	means := make([][]drawable, max(len(levels), 1))
	for group := range levels {
		means[group] = curve(pen(groupColours[group], 1.2), s.GroupMean(group, xs)...)
	}
	centre := plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Mean })
	dense := len(s.Dots) > 150 // enough to bury the curve
	if levels == nil && !dense {
		p.add(s.CentreName(), curve(pen(ink, 1.2), centre...)...)
	}
	p.addDots(s.Dots, means)
	if levels == nil && dense {
		p.add(s.CentreName(), curve(pen(ink, 0.8), centre...)...)
	}
	p.addTargets(c.Targets)
}

// addSteps marks each sudden change of a series, and gives the sizes of a few.
func (p *panel) addSteps() {
	steps := p.scene.Steps()
	for _, step := range steps {
		foot := plotdata.Point{X: step.Time, Y: p.Y.Min}
		p.add("step", curve(pen(stepLine, 0.8, 1.5, 2), foot, plotdata.Point{X: step.Time, Y: p.Y.Max})...)
		sign := "+"
		if step.Size < 0 {
			sign = "−"
		}
		if len(steps) <= 8 {
			p.addText(sign+text.Digits(math.Abs(step.Size), 2), foot, stepLine)
		}
	}
}

// addErrorBars shows errors that a column states as they stand. Others are only relative, and are scaled by σ.
func (p *panel) addErrorBars() {
	const most = 500
	s := p.scene
	if s.Data.Errors == nil || len(s.Dots) > most {
		return
	}
	label, scale, transform := "± "+s.Data.SpellErrors(), 1.0, s.Result.Transform()
	if !s.Data.Errors.IsExtraColumn() {
		label, scale = "± σ × "+s.Data.SpellErrors(), s.Result.NoiseEstimate()
	}
	bars := errorBars{&plotter.YErrorBars{LineStyle: pen(errorBarLine, 0.7), CapWidth: 4}}
	for _, d := range s.Dots {
		fitted, reach := transform.Apply(d.Y), scale*d.Row.Error
		if d.Excluded || !p.holds(d.Point) || !(reach > 0) {
			continue
		}
		low, high := transform.Undo(fitted-reach), transform.Undo(fitted+reach)
		bars.XYs = append(bars.XYs, plotter.XY(d.Point))
		bars.YErrors = append(bars.YErrors, struct{ Low, High float64 }{d.Y - low, high - d.Y})
	}
	p.add(label, bars)
}

type errorBars struct{ *plotter.YErrorBars }

// Thumbnail implements [plot.Thumbnailer].
func (e errorBars) Thumbnail(c *draw.Canvas) {
	x := c.Center().X
	c.StrokeLine2(e.LineStyle, x, c.Min.Y, x, c.Max.Y)
	for _, y := range []vg.Length{c.Min.Y, c.Max.Y} {
		c.StrokeLine2(e.LineStyle, x-e.CapWidth/2, y, x+e.CapWidth/2, y)
	}
}

// addDots draws the rows. Each group shares its entry in the legend with its curve, if there are curves.
func (p *panel) addDots(dots []scene.Dot, curves [][]drawable) {
	radius := vg.Length(min(max(7/math.Pow(float64(len(dots)), 0.25), 0.6), 2.4)) * (1 - p.letters.shrink/6)
	those := func(style draw.GlyphStyle, include func(scene.Dot) bool) []drawable {
		var points []plotdata.Point
		for _, d := range dots {
			if include(d) {
				points = append(points, d.Point)
			}
		}
		return p.marks(style, points...)
	}
	_, levels, _ := p.scene.Groups()
	if levels == nil {
		levels = []string{"data"}
	}
	for group, label := range levels {
		style := draw.GlyphStyle{Color: groupColours[group], Radius: radius, Shape: groupShapes[group]}
		items := those(style, func(d scene.Dot) bool { return d.Group == group && !d.Excluded && !d.Hidden })
		if curves != nil {
			items = append(items, curves[group]...)
		}
		p.add(label, items...)
	}
	unused := draw.GlyphStyle{Color: grey, Radius: radius, Shape: draw.RingGlyph{}}
	p.add("not used", those(unused, func(d scene.Dot) bool { return d.Hidden })...)
	spike := draw.GlyphStyle{Color: stepLine, Radius: radius + 2, Shape: draw.RingGlyph{}}
	p.add("spike", those(spike, func(d scene.Dot) bool { return d.Spike })...)
	excluded := draw.GlyphStyle{Color: grey, Radius: 3, Shape: draw.CrossGlyph{}}
	p.add("excluded", those(excluded, func(d scene.Dot) bool { return d.Excluded })...)
}

func (p *panel) addSpreads(c Chart, bands []plotdata.Band) {
	name := c.Scene.SpreadName()
	p.setY(c.Frame.SD)
	p.yLabel = "predictive " + name
	if c.Scene.Result.LacksSD() || p.letters.shrink > 0 { // there is no room for more
		p.yLabel = name
	}
	latent := plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Latent.SD })
	observation := plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Observation.SD })
	p.add("latent "+name, curve(pen(latentLine, 1.2), latent...)...)
	p.add("observation "+name, curve(pen(observationLine, 1.2, 5, 2.5), observation...)...)
}

// addResiduals draws each row less the curve at its own inputs, on the scale of the fit.
func (p *panel) addResiduals() {
	r := p.scene.Result
	sketch := r.Under(r.Posterior.Sketch())
	var dots []scene.Dot
	var furthest float64
	for _, d := range p.scene.Dots {
		if d.Excluded || !p.x.Contains(d.X) {
			continue
		}
		if at, err := sketch.At(*d.Row); err == nil {
			d.Y = d.Row.Y - at.Latent.FittedCentre()
			dots, furthest = append(dots, d), max(furthest, math.Abs(d.Y))
		}
	}
	p.setY(plotdata.Linear(plotdata.Span(-furthest, furthest).Pad(0.08)))
	p.yLabel = "residual"
	if r.Transformed() {
		p.yLabel = "residual of " + r.Data.Design.Response()
	}
	p.add("", curve(pen(grey, 0.7), plotdata.Point{X: p.X.Min}, plotdata.Point{X: p.X.Max})...)
	p.addDots(dots, nil)
}
