package views

import (
	"image"
	"math"
	"slices"

	"github.com/credible/credible/internal/derive"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

var (
	priorPen     = chart.Pen{Colour: chart.Data, ASCII: '.', Quiet: true}
	posteriorPen = chart.Pen{Colour: chart.Latent, ASCII: '#', Quiet: true}
)

// Weights answers: what did we learn?
type Weights struct {
	state      *session.ViewState
	jobs       *session.Jobs
	across, up int // the weights on the two axes; up counts from the one after across
	asked      weightsKey
	picture    session.Derived[weightsKey, weightsPicture]
}

// pair is what the axes of the contours are fitted for. Its weights are the same if there is only one.
type pair struct {
	source, formula    string
	across, up, refits int
}

type weightsKey struct {
	fit         *session.Fit
	pair        pair
	zoom        float64 // since the pair was chosen
	chart, side image.Rectangle
	theme       chart.Theme
}

// narrow reports whether the list of weights must be brief to leave room for their names.
func (k weightsKey) narrow() bool { return k.side.Dx() < 64 }

func (k weightsKey) spellChance(p float64) string {
	switch {
	case !k.narrow():
		return text.Chance(p)
	case p > 0.99:
		return ">99%"
	case p < 0.01:
		return "<1%"
	default:
		return text.Fixed(100*p, 0) + "%"
	}
}

// weightsPicture is all that the view reads from the posterior.
type weightsPicture struct {
	key        weightsKey
	x, y       plotdata.Range
	rows       map[int]chart.Line // of the weights that can be in sight
	derivation string             // rendered; "" if there is none

	centre                          plotdata.Point
	outline, inner, prior, baseline []plotdata.Point
	correlation, sd                 float64
	priorSD                         float64 // 0 if the prior is on the chart
	density, noiseDensity           func(float64) float64
	noiseRange                      plotdata.Range
	noiseInterval                   string
}

// About implements [View].
func (v *Weights) About() (title, question string) {
	if f := v.state.Fit; f != nil && f.Series != nil {
		return "Weights", "What did we learn? In a series the weights are averages over the rows, and the rate now may differ: see view 6."
	}
	return "Weights", "What did we learn? The shaded ellipse is the posterior, with its likeliest half brighter. " +
		"A tilt means that the two weights trade off."
}

// Bindings implements [View].
func (v *Weights) Bindings() []Binding {
	return []Binding{
		Bind("k j", "k j", "weight on the vertical axis", moving(&v.up)...).InFooter("pair"),
		Bind("K J", "K J", "weight on the horizontal", moving(&v.across)...),
	}
}

// Zoom scales both axes about the posterior's centre.
func (v *Weights) Zoom(factor float64) { v.asked.zoom = min(max(v.asked.zoom*factor, 1e-150), 1e150) }

// Framing reports whether the axes are still being worked out. Each frame builds on the last, so the next key should wait.
func (v *Weights) Framing() bool { return v.picture.Pending() }

func wrap(i, n int) int { return (i%n + n) % n }

// Prepare implements [View].
func (v *Weights) Prepare(s *chart.Screen, area image.Rectangle) {
	f := v.state.Fit
	n := len(f.Data.Weights)
	across, up := wrap(v.across, n), wrap(v.across+1+wrap(v.up, max(n-1, 1)), n)
	plotted := pair{f.State.Recipe.Source, f.Data.Spec.Formula, across, up, v.state.Camera.Refits}
	key := weightsKey{fit: f, pair: plotted, zoom: 1, side: area, theme: s.Theme()}
	if key.pair == v.asked.pair {
		key.zoom = v.asked.zoom
	}
	if area.Dx() >= 68 {
		key.chart, key.side = chart.Beside(area, min(max(48, area.Dx()*2/5), 76))
	}
	v.asked = key
	previous := v.picture.Value
	v.picture.Request(v.jobs, key, func(w session.Worker) (weightsPicture, error) { return newWeightsPicture(w, key, previous), nil })
}

func newWeightsPicture(w session.Worker, key weightsKey, previous weightsPicture) weightsPicture {
	f, across, up := key.fit, key.pair.across, key.pair.up
	r, level := w.Scene(f).Result, f.Settings.Level
	posterior, prior := r.Posterior.Sketch(), r.Prior()
	p := weightsPicture{key: key, rows: map[int]chart.Line{}}
	if r.Series == nil {
		p.derivation = renderDerivation(key.theme, key.side.Dx(), derive.New(r))
	}
	p.centre = plotdata.Point{X: posterior.Weight(across).Centre(), Y: posterior.Weight(up).Centre()}
	p.frame(previous, r.Posterior, prior)
	for j := max(0, up-key.side.Dy()); j < min(len(f.Data.Weights), up+key.side.Dy()); j++ {
		weight, plotted := r.Posterior.Weight(j), j == across || j == up
		scale := r.Scale(weight)
		p.rows[j] = chart.Line{
			{Text: pointer(plotted) + f.Data.Weights[j], Style: chart.Style{Bold: plotted}},
			chart.Plain(text.Within(weight.Centre(), scale)),
			chart.Plain(text.Interval(weight.Interval(level))),
			chart.Plain(key.spellChance(weight.Above(0))),
			chart.Plain(text.Number(scale)),
		}
	}
	if noise := r.Posterior.Noise(); !noise.Known() {
		p.noiseInterval = text.Interval(noise.Interval(level))
		p.noiseRange = plotdata.Span(noise.Quantile(0.001), min(noise.Quantile(0.999), 5*noise.Quantile(0.5))).Pad(0.05)
		p.noiseRange.Min = max(p.noiseRange.Min, 0)
		p.noiseDensity = tabulate(noise.Density, p.noiseRange, key.side.Dx())
	}
	if across == up {
		p.density = tabulate(r.Posterior.Weight(0).Density, p.x, key.chart.Dx())
		if prior != nil {
			p.prior = plotdata.Sample(prior.Weight(0).Density, p.x.Centres(key.chart.Dx()-1))
		}
		return p
	}
	contour := func(of *regression.Posterior, level float64) []plotdata.Point {
		return plotdata.Contour(of.Weight(across), of.Weight(up), level)
	}
	p.outline, p.inner = contour(posterior, level), contour(posterior, min(0.5, level))
	p.correlation, p.sd = posterior.Weight(across).Correlation(posterior.Weight(up)), posterior.Weight(up).HalfWidth()
	if prior != nil {
		p.prior = contour(prior.Sketch(), level)
		if !slices.ContainsFunc(p.prior, func(at plotdata.Point) bool { return p.x.Contains(at.X) && p.y.Contains(at.Y) }) {
			p.priorSD = prior.Weight(up).HalfWidth()
		}
	}
	if old := f.Baseline(); old != nil && old.Data.Spec.Formula == f.Data.Spec.Formula && len(old.Data.Weights) == len(f.Data.Weights) {
		p.baseline = contour(w.Scene(old).Result.Posterior.Sketch(), level)
	}
	return p
}

// frame fits the axes to a new pair. They then hold still, unless they are zoomed or the posterior leaves them.
func (p *weightsPicture) frame(previous weightsPicture, posterior, prior *regression.Posterior) {
	p.x, p.y = previous.x, previous.y
	factor := p.key.zoom
	if p.key.pair == previous.key.pair {
		factor /= previous.key.zoom
	}
	if p.key.pair != previous.key.pair || !p.x.Contains(p.centre.X) || !p.y.Contains(p.centre.Y) {
		p.x, p.y = pairAxes(posterior, prior, p.key.pair)
	}
	if x, y := p.x.Zoom(p.centre.X, factor), p.y.Zoom(p.centre.Y, factor); factor != 1 && max(x.Width(), y.Width()) < 1e150 {
		p.x, p.y = x.Pad(0), y.Pad(0)
	}
}

// pairAxes returns axes for a posterior, and for the prior too unless that would shrink the posterior to a dot.
func pairAxes(posterior, prior *regression.Posterior, of pair) (x, y plotdata.Range) {
	const level, widest = 0.99, 8
	x, y = plotdata.Span(posterior.Weight(of.across).Interval(level)), plotdata.Span(posterior.Weight(of.up).Interval(level))
	if prior != nil {
		wideX, wideY := x.Include(prior.Weight(of.across).Interval(level)), y.Include(prior.Weight(of.up).Interval(level))
		if wideX.Width() < widest*x.Width() && wideY.Width() < widest*y.Width() {
			return wideX.Pad(0.03), wideY.Pad(0.03)
		}
	}
	return x.Pad(0.3), y.Pad(0.3)
}

// Draw implements [View].
func (v *Weights) Draw(s *chart.Screen, area image.Rectangle) {
	p := &v.picture.Value
	f, side := p.key.fit, v.asked.side
	if drawFault(s, area, v.picture.Err) || f == nil {
		return
	}
	if !v.asked.chart.Empty() {
		p.drawPair(s, v.asked.chart)
	}
	var below int // the rows kept for what follows the weights
	switch {
	case p.derivation != "":
		below = 2 + 2*(1+len(f.Data.Weights)) // a heading, a gap and two rows of labelled matrices
	case !f.NoiseKnown:
		below = min(side.Dy()*2/5, 14)
	}
	side = drawSections(s, side, priorSection(f))
	if side.Dy() < 26 {
		side.Min.Y--
	}
	if side.Dy()-below < 4 {
		below = 0
	}
	list, side := chart.SplitTop(side, min(len(f.Data.Weights)+2, side.Dy()-below))
	var explained []chart.Line
	if !math.IsNaN(f.RSquared) {
		explained = []chart.Line{{muted("R² "), chart.Plain(text.Share(f.RSquared))}}
	}
	heading := "Weights"
	if !f.Transform().None() {
		heading += " of " + f.Data.Design.Response()
	}
	p.drawList(s, s.Heading(list, heading, explained...))
	if side.Dy() > below {
		_, side = chart.SplitTop(side, 1)
	}
	switch {
	case below == 0:
	case p.derivation != "":
		s.Place(s.Heading(side, "Derivation", chart.Line{muted("precisions add")}), p.derivation)
	default:
		side, _ = chart.SplitTop(side, 16)
		title := "Noise σ"
		if f.Uneven != nil {
			title = "Least noise σ"
		}
		side = s.Heading(side, title, chart.Line{chart.Plain(text.Number(f.Noise)), muted(" (" + p.noiseInterval + ")")})
		s.Density(side, "σ", p.noiseRange, p.noiseDensity)
	}
}

// priorSection names both the scale and the precision, which are so often confused.
func priorSection(f *session.Fit) section {
	sec := section{title: "Prior"}
	switch scale := f.Prior.Scale(); f.Prior.Kind() {
	case regression.ScalePrior:
		precision := chart.Bold(derive.PriorPrecision(scale))
		sec.addKeyed("←→", "scale τ (an sd)", chart.Bold(text.Number(scale)), chart.Plain("   precision 1/τ² "), precision)
	case regression.AutoPrior:
		share := chart.Bold(text.Percent(f.PriorShare))
		sec.addKeyed("←→", "scale "+f.PriorName(), chart.Plain("precision "), share, chart.Plain(" of all"))
	case regression.FlatPrior:
		sec.addKeyed("←→", "flat", chart.Plain("scale ∞   precision 0"))
	}
	return sec
}

func (p *weightsPicture) drawList(s *chart.Screen, area image.Rectangle) {
	f := p.key.fit
	positive := "positive"
	if p.key.narrow() {
		positive = "> 0"
	}
	rows := []chart.Line{{
		chart.Plain(""), muted("mean"), muted(text.Level(f.Settings.Level) + " interval"), muted(positive), muted(f.WidthName()),
	}}
	count := len(f.Data.Weights)
	shown := min(count, area.Dy()-1)
	if shown < count {
		shown = max(shown-1, 1)
	}
	first := scrollTo(p.key.pair.up, count, shown)
	for j := first; j < first+shown; j++ {
		rows = append(rows, p.rows[j])
	}
	below := s.Table(area, rows)
	if shown < count {
		s.Print(below, chart.Plain(pointer(false)), more(count-shown), chart.In(chart.Accent, "  k j"), muted(" scroll"))
	}
}

func (p *weightsPicture) drawPair(s *chart.Screen, area image.Rectangle) {
	f, prior := p.key.fit, labelled(s.Stroke(priorPen), "prior")
	if p.density != nil {
		area = s.Heading(area, "Density", prior, labelled(s.Swatch(chart.LatentBand), "posterior"))
		s.Density(area, f.Data.Weights[0], p.x, p.density).Curve(p.prior, priorPen)
		return
	}
	area = s.Heading(area, text.Level(f.Settings.Level), prior, labelled(s.Swatch(chart.ObservationBand), "posterior"))
	s.Print(s.PrintRight(area, muted(" correlation "+text.Fixed(p.correlation, 3))), chart.Plain(f.Data.Weights[p.key.pair.up]))
	_, area = chart.SplitTop(area, 1)
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	plot := s.Plot(area, chart.Gutter(p.y, area.Dy()), p.x, p.y)
	plot.Regions(p.outline, p.inner)
	var remark string
	if p.prior == nil {
		remark = "prior: flat"
	} else if !plot.Curve(p.prior, priorPen) && p.priorSD > 0 {
		remark = "prior off chart: sd " + text.Digits(p.priorSD, 4)
		if len(remark) >= plot.Area.Dx() {
			remark = "prior off chart"
		}
	}
	plot.Curve(p.baseline, baselinePen)
	if math.Abs(p.correlation) > 0.97 || p.sd < p.y.Width()/25 { // too thin to shade
		plot.Curve(p.outline, posteriorPen)
	}
	plot.Mark(p.centre, chart.GroupMarker(0), chart.Default)
	plot.Remark(chart.In(chart.Data, remark))
	plot.Axis(f.Data.Weights[p.key.pair.across], plotdata.Ticks, plotdata.Span())
}
