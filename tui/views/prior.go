package views

import (
	"fmt"
	"image"
	"math"
	"reflect"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// Prior answers: does the prior matter?
type Prior struct {
	state   *session.ViewState
	jobs    *session.Jobs
	first   int // the first weight shown
	asked   sweepKey
	swept   session.Derived[sweepKey, swept]
	picture session.Derived[priorKey, priorPicture]
}

type sweepKey struct {
	fit    *session.Fit
	scales plotdata.Range // of log₁₀ scale
}

// swept is a fit repeated across prior scales.
type swept struct {
	sweep *plotdata.Sweep
	fit   *session.Fit
}

// shownWeights is the weights of a sweep that have a chart each.
type shownWeights struct {
	swept        swept
	first, count int
}

type priorKey struct {
	shown shownWeights
	fit   *session.Fit
	probe float64
}

// priorPicture is all that the view reads from the posteriors.
type priorPicture struct {
	key        priorKey
	verdict    string
	prediction []plotdata.Band
	weights    [][]plotdata.Band
	spelled    []string // each weight at the present scale
}

// About implements [View].
func (v *Prior) About() (title, question string) {
	return "Prior", "Does the prior matter? Towards the left it decides, and towards the right the data do. " +
		"The dotted line is the present scale."
}

// Bindings implements [View].
func (v *Prior) Bindings() []Binding {
	return []Binding{Bind("k j", "k j", "previous, next weights", moving(&v.first)...).InFooter("weights")}
}

// sameButScale reports whether two fits differ in nothing but the prior scale.
func sameButScale(a, b *session.Fit) bool {
	plain := func(s recipe.Settings) recipe.Settings {
		s.Prior, s.Tune = s.Prior.WithScale(1), false
		return s
	}
	return a != nil && a.Data == b.Data && reflect.DeepEqual(plain(a.Settings), plain(b.Settings))
}

// follow asks for another sweep only if more than the scale has changed, so that the curves hold still while the marker moves.
func (k sweepKey) follow(f *session.Fit) sweepKey {
	now := math.Log10(f.Prior.Scale())
	inRange := k.scales.Contains(now) || math.IsInf(now, 0)
	switch {
	case inRange && sameButScale(k.fit, f):
		return k
	case inRange && k.fit != nil && k.fit.Data == f.Data && k.fit.Prior.Kind() == f.Prior.Kind():
		return sweepKey{f, k.scales}
	case f.Prior.Kind() == regression.ScalePrior:
		return sweepKey{f, plotdata.Range{Min: math.Floor(now) - 2, Max: math.Floor(now) + 3}}
	default: // the auto prior starts to pull near 1/√n
		return sweepKey{f, plotdata.Span(math.Floor(-math.Log10(float64(f.Data.Count))/2)-2, 2, math.Floor(now)-1, math.Ceil(now)+1)}
	}
}

func (k sweepKey) sweep(w session.Worker) (swept, error) {
	sweep, err := plotdata.NewSweep(w.Context, k.scales, 41, w.Scene(k.fit).Result.Refit)
	return swept{sweep, k.fit}, err
}

// priorLayout returns the areas of the verdict, the weights and the two charts beside them, without the axes below.
func priorLayout(area image.Rectangle) (verdict, left, right image.Rectangle) {
	verdict, area = chart.SplitTop(area, 1+min(1, 170/max(area.Dx(), 1)))
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	if area.Dx() < 60 {
		return verdict, image.Rectangle{}, area
	}
	left, right = chart.Beside(area, area.Dx()/2-1)
	return verdict, left, right
}

// Prepare implements [View].
func (v *Prior) Prepare(_ *chart.Screen, area image.Rectangle) {
	f := v.state.Fit
	v.asked = v.asked.follow(f)
	v.swept.Request(v.jobs, v.asked, v.asked.sweep)
	_, left, _ := priorLayout(area)
	count := min(len(f.Data.Weights), max(left.Dy()/7, min(left.Dy(), 1)), 5)
	v.first = min(max(v.first, 0), len(f.Data.Weights)-count)
	if swept := v.swept.Value; swept.sweep != nil && swept.fit.Data == f.Data {
		key, previous := priorKey{shownWeights{swept, v.first, count}, f, v.state.Camera.Probe}, v.picture.Value
		v.picture.Request(v.jobs, key, func(w session.Worker) (priorPicture, error) { return newPriorPicture(w, key, previous), nil })
	}
}

func newPriorPicture(w session.Worker, key priorKey, previous priorPicture) priorPicture {
	scene, sweep, level := w.Scene(key.fit), key.shown.swept.sweep, key.fit.Settings.Level
	p := priorPicture{key: key, verdict: priorVerdict(w, key.fit, key.probe), prediction: scene.Swept(sweep, key.probe)}
	for i := range key.shown.count {
		p.spelled = append(p.spelled, spellWeight(scene.Result, key.shown.first+i))
		if key.shown == previous.key.shown {
			p.weights = previous.weights
		} else {
			p.weights = append(p.weights, sweep.Weight(key.shown.first+i, level))
		}
	}
	return p
}

// Draw implements [View].
func (v *Prior) Draw(s *chart.Screen, area image.Rectangle) {
	p := &v.picture.Value
	f, sweep := p.key.fit, p.key.shown.swept.sweep
	if drawFault(s, area, v.swept.Err, v.picture.Err) {
		return
	}
	if f == nil || f.Data != v.state.Fit.Data {
		s.Print(area, muted("Fitting across prior scales…"))
		return
	}
	verdict, left, right := priorLayout(area)
	s.Paragraph(verdict, chart.Bold(p.verdict))
	p.drawWeights(s, left)

	upper, lower := chart.SplitTop(right, right.Dy()/2)
	evidence, y := sweep.Evidence(), plotdata.Span()
	for _, point := range evidence {
		y = y.Include(point.Y)
	}
	y.Min = max(y.Min, y.Max-40) // far below the peak, the shape says nothing more
	y = y.Pad(0.08)
	gutter := max(chart.Gutter(y, lower.Dy()-1), chart.Gutter(bandRange(p.prediction), upper.Dy()-1))
	// One item, so that neither band is ever labelled without the other.
	legend := append(labelled(s.Swatch(chart.LatentBand), "latent  "), labelled(s.Swatch(chart.ObservationBand), "observation")...)
	title := "At " + f.Place(p.key.probe)
	if s.Width(chart.Plain(title))+s.Width(legend...)+2 > upper.Dx() {
		title = "At " + f.Axis.Format(p.key.probe)
	}
	p.drawBands(s, s.Heading(upper, title, legend), gutter, p.prediction)

	peak := chart.Line{muted("no peak here")}
	if !math.IsNaN(sweep.Peak.X) {
		peak = labelled(s.Symbol(chart.Diamond, chart.Good), "peak at "+text.Digits(math.Pow(10, sweep.Peak.X), 3))
	}
	plot := s.Plot(s.Heading(lower, "Log evidence", peak), gutter, plotdata.Span(sweep.LogScales...), y)
	plot.Cursor(math.Log10(f.Prior.Scale()), chart.Data)
	plot.Curve(evidence, latentPen)
	plot.Mark(sweep.Peak, chart.Diamond, chart.Good)
	p.drawAxis(plot)
}

func (p *priorPicture) drawAxis(plot chart.Plot) {
	name := "c"
	if p.key.shown.swept.fit.Prior.Kind() == regression.ScalePrior {
		name = "τ"
	}
	plot.Axis(name, plotdata.LogTicks, plotdata.Span(math.Log10(p.key.fit.Prior.Scale())))
}

func bandRange(bands []plotdata.Band) plotdata.Range {
	y := plotdata.Span()
	for _, b := range bands {
		y = y.Include(b.Observation.Interval.Min, b.Observation.Interval.Max)
	}
	return y.Pad(0.04)
}

func (p *priorPicture) drawBands(s *chart.Screen, area image.Rectangle, gutter int, bands []plotdata.Band) chart.Plot {
	plot := s.Plot(area, gutter, plotdata.Span(p.key.shown.swept.sweep.LogScales...), bandRange(bands))
	plot.Bands(plotdata.Resample(bands, plot.X.Centres(plot.Area.Dx())))
	plot.Cursor(math.Log10(p.key.fit.Prior.Scale()), chart.Data)
	plot.Curve(meanOf(bands), meanPen)
	return plot
}

func (p *priorPicture) drawWeights(s *chart.Screen, area image.Rectangle) {
	gutter := 0
	for _, bands := range p.weights {
		gutter = max(gutter, chart.Gutter(bandRange(bands), area.Dy()/len(p.weights)))
	}
	var plot chart.Plot
	for i, bands := range p.weights {
		var own image.Rectangle
		own, area = chart.SplitTop(area, area.Dy()/(len(p.weights)-i))
		own = s.Heading(own, p.key.fit.Data.Weights[p.key.shown.first+i], chart.Line{chart.Plain(p.spelled[i])})
		plot = p.drawBands(s, own, gutter, bands)
	}
	p.drawAxis(plot)
}

// priorVerdict compares priors three times narrower and wider than the present one.
func priorVerdict(w session.Worker, f *session.Fit, probe float64) string {
	scene, scale := w.Scene(f), f.Prior.Scale()
	if f.Fitted == 0 {
		return "With no data, the prior is the whole answer."
	}
	if math.IsInf(scale, 0) {
		return "A flat prior has no scale. These are auto priors, which approach it at the right."
	}
	narrow, narrowErr := scene.Result.Refit(scale / 3)
	wide, wideErr := scene.Result.Refit(scale * 3)
	if narrowErr != nil || wideErr != nil {
		return "The prior is at the limit of what can be computed."
	}
	worst, what := 0.0, ""
	compare := func(label string, a, b, now regression.Distribution) {
		shift := max(math.Abs(a.Centre()-b.Centre()), math.Abs(a.HalfWidth()-b.HalfWidth())) / now.HalfWidth()
		if shift > worst {
			worst, what = shift, label
		}
	}
	narrow, wide = narrow.Sketch(), wide.Sketch()
	for j, weight := range f.Data.Weights[:min(len(f.Data.Weights), 50)] {
		compare(weight, narrow.Weight(j), wide.Weight(j), scene.Result.Posterior.Sketch().Weight(j))
	}
	if r, ok := w.Read(f, probe); ok {
		a, _ := scene.Result.Under(narrow).At(r.Prediction.Row) // the row was just predicted
		b, _ := scene.Result.Under(wide).At(r.Prediction.Row)
		compare("the prediction at "+f.Place(probe), a.Latent.Fitted, b.Latent.Fitted, r.Latent.Fitted)
	}
	span := "from a third to three times " + f.PriorName()
	switch {
	case worst < 0.1:
		return fmt.Sprintf("The prior hardly matters: %s, nothing moves by a tenth of its sd.", span)
	case worst < 1:
		return fmt.Sprintf("The prior matters a little: %s, %s changes by %s of its sd.", span, what, text.Digits(worst, 2))
	default:
		return fmt.Sprintf("The prior matters: %s, %s changes by %s sds. Choose it with care.", span, what, text.Digits(worst, 2))
	}
}
