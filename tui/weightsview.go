package tui

import (
	"fmt"
	"image"
	"math"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/derive"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
)

var (
	priorPen     = chart.Pen{Colour: chart.Data, ASCII: '.', Quiet: true}
	posteriorPen = chart.Pen{Colour: chart.Latent, ASCII: '#', Quiet: true}
)

// weightsView answers: what did we learn?
type weightsView struct {
	*stage
	across, up int // the weights on the two axes; up counts from the one after across

	framed     pairKey
	x, y       plotdata.Range
	prior      memo[*analysis.Result, *regression.Posterior]
	derivation memo[*analysis.Result, *derive.Derivation]
}

// pairKey is what the axes of the contours were fitted for.
type pairKey struct {
	source, formula string
	across, up      int
	refits          int
}

func (v *weightsView) title() string { return "Weights" }

func (v *weightsView) bindings() []binding {
	return []binding{
		bind("k j", "k j", "weight on the vertical axis", func(_ *model, which int) { v.up += direction(which) }).inFooter("pair"),
		bind("K J", "K J", "weight on the horizontal", func(_ *model, which int) { v.across += direction(which) }),
	}
}

func wrap(i, n int) int { return (i%n + n) % n }

// pair returns the two weights that are plotted; they are the same if there is only one.
func (v *weightsView) pair() (across, up int) {
	n := len(v.fit.Data.Weights)
	across = wrap(v.across, n)
	return across, wrap(across+1+wrap(v.up, max(n-1, 1)), n)
}

// priorOnly returns the prior as a posterior, or nil if it is flat.
func (v *weightsView) priorOnly() *regression.Posterior {
	return v.prior.get(v.fit.Result, v.fit.Result.Prior)
}

// prepare fits the axes to a new pair. They then hold still, unless the posterior leaves them.
func (v *weightsView) prepare() {
	across, up := v.pair()
	key, p := pairKey{v.fit.state.Source, v.fit.Data.Spec.Formula, across, up, v.camera.refits}, v.fit.Result.Posterior
	if key == v.framed && v.x.Contains(p.Weight(across).Centre()) && v.y.Contains(p.Weight(up).Centre()) {
		return
	}
	extent := func(p *regression.Posterior, j int) plotdata.Range {
		return plotdata.Span(p.Weight(j).Interval(0.99))
	}
	v.framed, v.x, v.y = key, extent(p, across), extent(p, up)
	const widest = 8 // a prior wider than this many posteriors would shrink the posterior to a dot
	if prior := v.priorOnly(); prior != nil {
		x, y := extent(prior, across), extent(prior, up)
		if x, y = x.Include(v.x.Min, v.x.Max), y.Include(v.y.Min, v.y.Max); x.Width() < widest*v.x.Width() && y.Width() < widest*v.y.Width() {
			v.x, v.y = x.Pad(0.03), y.Pad(0.03)
			return
		}
	}
	v.x, v.y = v.x.Pad(0.3), v.y.Pad(0.3)
}

func (v *weightsView) zoom(factor float64) {
	across, up := v.pair()
	x, y := v.x.Zoom(v.fit.Result.Posterior.Weight(across).Centre(), factor), v.y.Zoom(v.fit.Result.Posterior.Weight(up).Centre(), factor)
	if max(x.Width(), y.Width()) < 1e150 {
		v.x, v.y = x.Pad(0), y.Pad(0)
	}
}

func (v *weightsView) draw(s *chart.Screen, area image.Rectangle) {
	side := area
	if area.Dx() >= 68 {
		area, side = chart.Beside(area, min(max(44, area.Dx()*2/5), 76))
		v.drawPair(s, area)
	}
	f := v.fit
	derivation := v.derivation.get(f.Result, func() *derive.Derivation { return derive.New(f.Result) })
	var below int // the rows kept for what follows the weights
	switch {
	case derivation != nil:
		below = derivationRows(derivation)
	case !f.Result.Posterior.Noise().Known():
		below = min(side.Dy()*2/5, 14)
	}
	side = drawSections(s, side, v.priorSection(s))
	if side.Dy() < 26 {
		side.Min.Y--
	}
	if side.Dy()-below < 4 {
		below = 0
	}
	var list image.Rectangle
	list, side = chart.SplitTop(side, min(len(f.Data.Weights)+2, side.Dy()-below))
	v.drawWeights(s, list)
	if side.Dy() > below {
		_, side = chart.SplitTop(side, 1)
	}
	switch {
	case below == 0:
	case derivation != nil:
		drawDerivation(s, side, derivation)
	default:
		side, _ = chart.SplitTop(side, 16)
		v.drawNoise(s, side)
	}
}

// priorSection names both the scale and the precision, which are so often confused.
func (v *weightsView) priorSection(s *chart.Screen) section {
	sec, prior := section{title: "Prior"}, v.fit.Result.Model.Prior
	switch scale := prior.Scale(); prior.Kind() {
	case regression.ScalePrior:
		sec.addKeyed(s, "←→", "scale τ (an sd)", chart.Bold(text.Number(scale)), chart.Plain("   precision 1/τ² "), chart.Bold(derive.PriorPrecision(scale)))
	case regression.AutoPrior:
		sec.addKeyed(s, "←→", "scale "+v.fit.priorName(), chart.Plain("precision "), chart.Bold(text.Percent(v.fit.Result.Posterior.PriorShare())), chart.Plain(" of all"))
	case regression.FlatPrior:
		sec.addKeyed(s, "←→", "flat", chart.Plain("scale ∞   precision 0"))
	}
	return sec
}

func (v *weightsView) drawWeights(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	area = s.Heading(area, "Weights")
	across, up := v.pair()
	rows := []chart.Line{{chart.Plain(""), chart.In(chart.Muted, "mean"), chart.In(chart.Muted, text.Level(f.Result.Settings.Level)+" interval"), chart.In(chart.Muted, f.widthName())}}
	first := scrollTo(up, len(f.Data.Weights), area.Dy()-1)
	for j := first; j < min(len(f.Data.Weights), first+area.Dy()-1); j++ {
		w := f.Result.Posterior.Weight(j)
		scale, name := f.Result.Scale(w), chart.Span{Text: pointer(j == across || j == up).Text + f.Data.Weights[j], Style: chart.Style{Bold: j == across || j == up}}
		rows = append(rows, chart.Line{name, chart.Plain(text.Within(w.Centre(), scale)), chart.Plain(text.Interval(w.Interval(f.Result.Settings.Level))), chart.Plain(text.Number(scale))})
	}
	s.Table(area, rows)
}

func (v *weightsView) drawPair(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	across, up := v.pair()
	posterior, prior := f.Result.Posterior.Sketch(), v.priorOnly()
	legend := []chart.Line{{s.Stroke(priorPen), chart.Plain(" prior")}, {s.Swatch(chart.ObservationBand), chart.Plain(" posterior")}}
	if across == up {
		legend[1][0] = s.Swatch(chart.LatentBand)
		v.drawSingle(s, s.Heading(area, "Density", legend...))
		return
	}
	area = s.Heading(area, text.Level(f.Result.Settings.Level), legend...)
	correlation := posterior.Weight(across).Correlation(posterior.Weight(up))
	caption := s.PrintRight(area, chart.In(chart.Muted, " correlation "+text.Fixed(correlation, 3)))
	s.Print(caption, chart.Plain(f.Data.Weights[up]))
	_, area = chart.SplitTop(area, 1)
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	plot := s.Plot(area, chart.Gutter(v.y, area.Dy()), v.x, v.y)
	contour := func(p *regression.Posterior, level float64) []plotdata.Point {
		return plotdata.Contour(p.Weight(across), p.Weight(up), level)
	}
	outline := contour(posterior, f.Result.Settings.Level)
	plot.Regions(outline, contour(posterior, min(0.5, f.Result.Settings.Level)))
	remark := "prior: flat"
	if prior != nil {
		remark = ""
		if !plot.Curve(contour(prior.Sketch(), f.Result.Settings.Level), priorPen) {
			remark = fmt.Sprintf("prior off chart: sd %s", text.Digits(prior.Weight(up).HalfWidth(), 4))
		}
	}
	if pinned := v.pinned(); pinned != nil && pinned.Data.Spec.Formula == f.Data.Spec.Formula && len(pinned.Data.Weights) == len(f.Data.Weights) {
		plot.Curve(contour(pinned.Result.Posterior.Sketch(), f.Result.Settings.Level), baselinePen)
	}
	if math.Abs(correlation) > 0.97 || posterior.Weight(up).HalfWidth() < v.y.Width()/25 { // too thin to shade
		plot.Curve(outline, posteriorPen)
	}
	plot.Mark(plotdata.Point{X: posterior.Weight(across).Centre(), Y: posterior.Weight(up).Centre()}, chart.GroupMarker(0), chart.Default)
	plot.Remark(chart.In(chart.Data, remark))
	plot.Axis(f.Data.Weights[across], plotdata.Ticks, plotdata.Span())
}

func (v *weightsView) drawSingle(s *chart.Screen, area image.Rectangle) {
	plot := s.Density(area, v.fit.Data.Weights[0], v.x, v.fit.Result.Posterior.Weight(0).Density)
	if prior := v.priorOnly(); prior != nil {
		plot.Curve(plotdata.Sample(prior.Weight(0).Density, v.x.Centres(plot.Area.Dx())), priorPen)
	}
}

func (v *weightsView) drawNoise(s *chart.Screen, area image.Rectangle) {
	noise, level := v.fit.Result.Posterior.Noise(), v.fit.Result.Settings.Level
	area = s.Heading(area, "Noise σ", chart.Line{chart.Plain(text.Number(v.fit.Result.NoiseEstimate())), chart.In(chart.Muted, " ("+text.Interval(noise.Interval(level))+")")})
	x := plotdata.Span(noise.Quantile(0.001), min(noise.Quantile(0.999), 5*noise.Quantile(0.5))).Pad(0.05)
	x.Min = math.Max(x.Min, 0)
	s.Density(area, "σ", x, noise.Density)
}
