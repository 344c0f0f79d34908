package tui

import (
	"context"
	"fmt"
	"image"
	"math"
	"reflect"

	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
)

// priorView answers: does the prior matter?
type priorView struct {
	*stage
	jobs  *jobs
	first int // the first weight shown

	task    task
	asked   *fit
	scales  plotdata.Range // of log₁₀ scale
	swept   swept
	err     error
	weights map[int][]plotdata.Band
	probed  memo[probedKey, []plotdata.Band]
	verdict memo[probedKey, string]
}

type swept struct {
	*plotdata.Sweep
	fit *fit
}

type probedKey struct {
	sweep *plotdata.Sweep
	fit   *fit
	probe float64
}

func (v *priorView) title() string { return "Prior" }

func (v *priorView) bindings() []binding {
	return []binding{bind("k j", "k j", "previous, next weights", func(_ *model, which int) { v.first += direction(which) }).inFooter("weights")}
}

// sameButScale reports whether two fits differ in nothing but the prior scale.
func sameButScale(a, b *fit) bool {
	plain := func(f *fit) recipe.Settings {
		s := f.Result.Settings
		s.Prior, s.Tune = s.Prior.WithScale(1), false
		return s
	}
	return a != nil && a.Result.Prepared == b.Result.Prepared && reflect.DeepEqual(plain(a), plain(b))
}

// prepare sweeps again only if more than the scale has changed, so that the
// curves hold still while the marker moves along them.
func (v *priorView) prepare() {
	f := v.fit
	now := math.Log10(f.Result.Model.Prior.Scale())
	inRange := v.scales.Contains(now) || math.IsInf(now, 0)
	if sameButScale(v.asked, f) && inRange {
		return
	}
	if v.asked == nil || v.asked.Data != f.Data || v.asked.Result.Model.Prior.Kind() != f.Result.Model.Prior.Kind() || !inRange {
		v.scales = plotdata.Range{Min: math.Floor(now) - 2, Max: math.Floor(now) + 3}
		if f.Result.Model.Prior.Kind() != regression.ScalePrior { // the auto prior starts to pull near 1/√n
			v.scales = plotdata.Span(math.Floor(-math.Log10(float64(f.Data.Count))/2)-2, 2, math.Floor(now)-1, math.Ceil(now)+1)
		}
	}
	v.asked = f
	scales := v.scales
	start(v.jobs, &v.task, glance/2, func(ctx context.Context) (swept, error) {
		sweep, err := plotdata.NewSweep(ctx, scales, 41, f.Result.Refit)
		if err == nil {
			sweep.Weight(0, f.Result.Settings.Level) // readies each posterior for intervals, off the drawing goroutine
		}
		return swept{sweep, f}, err
	}, func(result swept, err error) { v.swept, v.err, v.weights = result, err, map[int][]plotdata.Band{} })
}

func (v *priorView) draw(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	if v.err != nil {
		s.Paragraph(area, chart.In(chart.Warning, sentence(v.err.Error())))
		return
	}
	if v.swept.Sweep == nil || v.swept.fit.Data != f.Data {
		s.Print(area, chart.In(chart.Muted, "Fitting across prior scales…"))
		return
	}
	top, area := chart.SplitTop(area, 1+min(1, 170/max(area.Dx(), 1)))
	s.Paragraph(top, chart.Bold(v.verdict.get(probedKey{nil, f, v.camera.probe}, func() string { return priorVerdict(f, v.camera.probe) })))
	left, right := chart.Beside(area, area.Dx()/2-1)
	if area.Dx() < 60 {
		left, right = image.Rectangle{}, area
	}
	v.drawWeights(s, left)

	right, _ = chart.SplitBottom(right, chart.AxisRows)
	upper, lower := chart.SplitTop(right, right.Dy()/2)
	bands := v.probed.get(probedKey{v.swept.Sweep, f, v.camera.probe}, func() []plotdata.Band {
		return f.Scene.Swept(v.swept.Sweep, v.camera.probe)
	})
	evidence, y := v.swept.Evidence(), plotdata.Span()
	for _, p := range evidence {
		y = y.Include(p.Y)
	}
	y.Min = max(y.Min, y.Max-40) // far below the peak, the shape says nothing more
	y = y.Pad(0.08)
	gutter := max(chart.Gutter(y, lower.Dy()-1), chart.Gutter(bandRange(bands), upper.Dy()-1))
	// One item, so that neither band is ever labelled without the other.
	legend := chart.Line{s.Swatch(chart.LatentBand), chart.Plain(" latent  "), s.Swatch(chart.ObservationBand), chart.Plain(" observation")}
	title := "At " + f.place(v.camera.probe)
	if s.Width(chart.Plain(title))+s.Width(legend...)+2 > upper.Dx() {
		title = "At " + f.Scene.Axis.Format(v.camera.probe)
	}
	v.drawBands(s, s.Heading(upper, title, legend), gutter, bands)

	peak := chart.Line{chart.In(chart.Muted, "no peak here")}
	if !math.IsNaN(v.swept.Peak.X) {
		peak = chart.Line{s.Symbol(chart.Diamond, chart.Good), chart.Plain(" peak at " + text.Digits(math.Pow(10, v.swept.Peak.X), 3))}
	}
	plot := v.plot(s, s.Heading(lower, "Log evidence", peak), gutter, y)
	plot.Cursor(math.Log10(f.Result.Model.Prior.Scale()), chart.Data)
	plot.Curve(evidence, latentPen)
	plot.Mark(v.swept.Peak, chart.Diamond, chart.Good)
	v.drawAxis(plot)
}

func (v *priorView) plot(s *chart.Screen, area image.Rectangle, gutter int, y plotdata.Range) chart.Plot {
	return s.Plot(area, gutter, plotdata.Span(v.swept.LogScales...), y)
}

func (v *priorView) drawAxis(plot chart.Plot) {
	name := "c"
	if v.swept.fit.Result.Model.Prior.Kind() == regression.ScalePrior {
		name = "τ"
	}
	plot.Axis(name, plotdata.LogTicks, plotdata.Span(math.Log10(v.fit.Result.Model.Prior.Scale())))
}

func bandRange(bands []plotdata.Band) plotdata.Range {
	y := plotdata.Span()
	for _, b := range bands {
		y = y.Include(b.Observation.Interval.Min, b.Observation.Interval.Max)
	}
	return y.Pad(0.04)
}

func (v *priorView) drawBands(s *chart.Screen, area image.Rectangle, gutter int, bands []plotdata.Band) chart.Plot {
	plot := v.plot(s, area, gutter, bandRange(bands))
	plot.Bands(plotdata.Resample(bands, plot.X.Centres(plot.Area.Dx())))
	plot.Cursor(math.Log10(v.fit.Result.Model.Prior.Scale()), chart.Data)
	plot.Curve(plotdata.Series(bands, func(b plotdata.Band) float64 { return b.Mean }), meanPen)
	return plot
}

func (v *priorView) drawWeights(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	area, _ = chart.SplitBottom(area, chart.AxisRows)
	count := min(len(f.Data.Weights), area.Dy()/7, 5)
	if count == 0 {
		count = min(area.Dy(), 1)
	}
	v.first = min(max(v.first, 0), len(f.Data.Weights)-count)
	gutter := 0
	for j := v.first; j < v.first+count; j++ {
		if v.weights[j] == nil {
			v.weights[j] = v.swept.Weight(j, f.Result.Settings.Level)
		}
		gutter = max(gutter, chart.Gutter(bandRange(v.weights[j]), area.Dy()/count))
	}
	for i := range count {
		var own image.Rectangle
		own, area = chart.SplitTop(area, area.Dy()/(count-i))
		j := v.first + i
		plot := v.drawBands(s, s.Heading(own, f.Data.Weights[j], chart.Line{chart.Plain(f.spellWeight(j))}), gutter, v.weights[j])
		if i == count-1 {
			v.drawAxis(plot)
		}
	}
}

// priorVerdict compares priors three times narrower and wider than the present one.
func priorVerdict(f *fit, probe float64) string {
	if f.Result.Fitted() == 0 {
		return "With no data, the prior is the whole answer."
	}
	scale, name := f.Result.Model.Prior.Scale(), f.priorName()
	if math.IsInf(scale, 0) {
		return "A flat prior has no scale. These are auto priors, which approach it at the right."
	}
	narrow, narrowErr := f.Result.Refit(scale / 3)
	wide, wideErr := f.Result.Refit(scale * 3)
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
		compare(weight, narrow.Weight(j), wide.Weight(j), f.Result.Posterior.Sketch().Weight(j))
	}
	if r, ok := f.readAt(probe); ok {
		a, _ := f.Result.Under(narrow).At(r.Row) // the row was just predicted
		b, _ := f.Result.Under(wide).At(r.Row)
		compare("the prediction at "+f.place(probe), a.Latent, b.Latent, r.latent)
	}
	span := fmt.Sprintf("from a third to three times %s", name)
	switch {
	case worst < 0.1:
		return fmt.Sprintf("The prior hardly matters: %s, nothing moves by a tenth of its sd.", span)
	case worst < 1:
		return fmt.Sprintf("The prior matters a little: %s, %s changes by %s of its sd.", span, what, text.Digits(worst, 2))
	default:
		return fmt.Sprintf("The prior matters: %s, %s changes by %s sds. Choose it with care.", span, what, text.Digits(worst, 2))
	}
}
