package views

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// switchedOn is the style of an experiment in progress.
var switchedOn = chart.Style{Fore: chart.Data, Bold: true}

func (v *Fit) drawSide(s *chart.Screen, area image.Rectangle) {
	sections, score := v.numbers.Value, scoreSection(v.state)
	if v.state.Fit.Timed { // its score always has room, so that the rest holds still
		sections, score = append(slices.Clip(sections), score), section{}
	}
	if target := v.layout.target; len(target.entries) > 0 && len(sections) > 0 {
		sections = slices.Insert(slices.Clone(sections), 1, target)
		for height(sections...) > area.Dy() && len(sections) > 2 {
			sections = sections[:len(sections)-1]
		}
	}
	area = drawSections(s, area, sections...)
	if len(score.entries) > 0 && area.Dy() >= 4 {
		area = drawSections(s, area, score)
	}
	if notes := v.state.Notes(); len(notes) > 0 && area.Dy() >= 3 {
		area = s.Heading(area, "Notes")
		for _, n := range notes {
			area = s.Paragraph(area, NoteSpan(n, n.Finding))
		}
	}
	glossary := []chart.Line{
		{s.Swatch(chart.LatentBand), muted(" where the curve itself lies")},
		{s.Swatch(chart.ObservationBand), muted(" where a new reading will")},
		{chart.In(chart.Data, "━━"), muted(" the range of the data")},
		{muted(" ┊ the probe")},
	}
	if area.Dy() >= len(glossary)+3 {
		_, area = chart.SplitBottom(area, len(glossary)+2)
		area = s.Heading(area, "Key")
		for i, line := range glossary {
			s.Print(chart.Row(area, i), line...)
		}
	}
}

// sections returns the part of the side panel that is read from the posterior.
func (k probeKey) sections(w session.Worker) ([]section, error) {
	f, rows := k.fit, k.size.Y
	if f.Series != nil {
		return k.seriesSections(w), nil
	}
	if f.Timed {
		rows -= scoreRows
	}
	withIntervals := rows >= 26 || (len(f.Data.Weights) <= 2 && !f.Timed && !f.MayBeUneven() && f.Baseline() == nil && rows >= 20)
	others := []section{assumptions(f), probeSection(w, f, k.probe, withIntervals)}
	if held := heldSection(f); len(held.entries) > 0 {
		held.limit(max(2, rows/8))
		others = append(others, held)
	}
	wanted := min(len(f.Data.Weights), 6) + 2 // by the posterior, ahead of a slope and of switches that are off
	if rows-height(others...) < wanted {
		others[0].entries = slices.DeleteFunc(others[0].entries, entry.switchedOff)
	}
	if _, compared := w.Difference(f, k.probe); compared || len(f.Data.Weights) <= 2 {
		wanted = 3
	}
	others = slices.Insert(others, 2, k.contrastSections(w, rows-height(others...)-wanted)...)
	return slices.Insert(others, 1, posteriorSection(w, f, rows-height(others...)-1)), nil
}

func (e entry) switchedOff() bool { return slices.Equal(e.value, chart.Line{muted("off")}) }

func assumptions(f *session.Fit) section {
	sec := section{title: "Assumptions"}
	switch {
	case f.Prior.Kind() != regression.ScalePrior:
		sec.addKeyed("←→", "prior", chart.Bold(f.PriorName()))
	case f.Settings.Tune:
		sec.addKeyed("←→", "prior scale τ", chart.Bold(text.Number(f.Prior.Scale())), muted(" tuned"))
	default:
		sec.addKeyed("←→", "prior scale τ", chart.Bold(text.Number(f.Prior.Scale())))
	}
	if len(f.Settings.Own) > 0 {
		sec.addKeyed("=", "own priors", chart.Plain(text.Integer(len(f.Settings.Own))))
	}
	remark := " learned"
	if f.NoiseKnown {
		remark = " known"
	} else if f.Grows() {
		remark = " typical"
	}
	name := "noise σ"
	if f.Uneven != nil {
		name = "least σ"
	}
	sec.addKeyed("↑↓", name, chart.Bold(text.Number(f.Noise)), muted(remark))
	sec.addUneven(f)
	if f.Data.Spec.Errors != "" {
		sec.add(chart.Plain("   × each row's"), chart.Plain(f.Data.Spec.Errors))
	}
	toggle := func(on bool, words string) chart.Span {
		if on {
			return chart.Span{Text: words, Style: switchedOn}
		}
		return muted("off")
	}
	if f.Timed {
		sec.addSeriesAssumptions(f)
	}
	if !f.Timed || f.Settings.Repeat > 1 {
		sec.addKeyed("r", "repeat", toggle(f.Settings.Repeat > 1, "× "+text.Integer(f.Settings.Repeat)))
	}
	if !f.Timed || f.Settings.PriorOnly {
		sec.addKeyed("p", "prior only", toggle(f.Settings.PriorOnly, "on"))
	}
	return sec
}

func posteriorSection(w session.Worker, f *session.Fit, rows int) section {
	pinned, weights := f.Baseline(), f.Data.Weights
	sec := section{title: "Posterior", legend: []chart.Line{{muted("mean ± sd")}}, names: weights}
	if f.Series != nil {
		sec.title = "On average"
	}
	if f.TailsDominate {
		sec.legend[0][0].Text = "± half 68% interval"
	}
	if !f.Transform().None() {
		sec.legend = []chart.Line{{muted("of " + f.Data.Design.Response())}}
	}
	for j, name := range weights {
		if len(sec.entries) > rows { // it will be cut, and need only be counted
			sec.add(chart.Plain(name))
			continue
		}
		sec.add(chart.Plain(name), chart.Plain(spellWeight(w.Scene(f).Result, j)))
		if pinned != nil && 2*len(weights) < rows && slices.Contains(pinned.Data.Weights, name) {
			was := spellWeight(w.Scene(pinned).Result, slices.Index(pinned.Data.Weights, name))
			sec.add(chart.In(chart.Baseline, "  was"), chart.In(chart.Baseline, was))
		}
	}
	sec.limit(rows - 1)
	if last := len(sec.entries) - 1; last < len(weights)-1 {
		sec.entries[last].value = chart.Line{muted("in view "), chart.In(chart.Accent, "2")}
	}
	if len(sec.entries) < rows-1 && !math.IsNaN(f.RSquared) {
		sec.add(chart.Plain("R²"), beforeAndAfter(text.Share(cmp.Or(pinned, f).RSquared), text.Share(f.RSquared))...)
	}
	if pinned != nil && pinned.Transform() != f.Transform() { // each evidence is on the scale of its fit
		pinned = nil
	}
	sec.add(chart.Plain("log evidence"), beforeAndAfter(text.Within(cmp.Or(pinned, f).LogEvidence, 1), text.Within(f.LogEvidence, 1))...)
	return sec
}

// beforeAndAfter shows a number of the fit, after the baseline's if that differs.
func beforeAndAfter(was, now string) chart.Line {
	if was != now {
		return chart.Line{chart.In(chart.Baseline, was+" → "), chart.Plain(now)}
	}
	return chart.Line{chart.Plain(now)}
}

func probeSection(w session.Worker, f *session.Fit, probe float64, withIntervals bool) section {
	now, exists := w.Read(f, probe)
	was := now
	if pinned := f.Baseline(); pinned != nil {
		was, _ = w.Read(pinned, probe)
	}
	sec := section{title: "At " + f.Place(probe)}
	if now.Prediction.Extrapolated {
		sec.legend = []chart.Line{{chart.In(chart.Warning, "extrapolated")}}
		if f.Series != nil && f.OverTime && probe > f.Axis.Max {
			sec.legend = []chart.Line{{muted("forecast")}}
		}
	}
	mean := func(r session.Reading) string { return text.Within(r.Prediction.Centre, r.LatentSD) }
	sec.add(chart.Plain(f.CentreName), beforeAndAfter(mean(was), mean(now))...)
	spread := func(colour chart.Colour, name string, was, now float64, interval analysis.Spread) {
		sec.add(chart.In(colour, name+" "+f.PredictionWidthName()), beforeAndAfter(text.Number(was), text.Number(now))...)
		if withIntervals && exists {
			sec.add(muted("  "+text.Level(f.Settings.Level)), muted(text.Interval(interval.Lower, interval.Upper)))
		}
	}
	spread(chart.Latent, "latent", was.LatentSD, now.LatentSD, now.Prediction.Latent)
	spread(chart.Observation, "observation", was.ObservationSD, now.ObservationSD, now.Prediction.Observation)
	return sec
}

func heldSection(f *session.Fit) section {
	keys := []chart.Line{{chart.In(chart.Accent, "x"), muted(" axis")}, {chart.In(chart.Accent, "v"), muted(" values")}}
	sec := section{title: "Holding", legend: keys}
	for _, v := range f.Data.Others(f.Slice) {
		sec.names = append(sec.names, f.Data.Variables[v].Name)
		sec.add(chart.Plain(f.Data.Variables[v].Name), chart.Plain(f.Data.Variables[v].Format(f.Slice.Held[v])))
	}
	return sec
}
