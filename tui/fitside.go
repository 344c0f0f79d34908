package tui

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
)

// entry is a row of a panel: a label at the left and a value at the right.
type entry struct{ label, value chart.Line }

// section is a headed list of entries.
type section struct {
	title   string
	legend  []chart.Line
	entries []entry
}

func (sec *section) add(label string, value ...chart.Span) {
	sec.entries = append(sec.entries, entry{chart.Line{chart.Plain(label)}, value})
}

func (sec *section) addKeyed(s *chart.Screen, keys, label string, value ...chart.Span) {
	if s.Width(chart.Plain(keys)) > 2 { // arrows have no short name in ASCII
		keys = map[string]string{"←→": "<>", "↑↓": "^v"}[keys]
	}
	sec.entries = append(sec.entries, entry{chart.Line{chart.In(chart.Accent, fmt.Sprintf("%-3s", keys)), chart.Plain(label)}, value})
}

// addWas follows the last entry with its value in the baseline.
func (sec *section) addWas(value string) {
	sec.entries = append(sec.entries, entry{chart.Line{chart.In(chart.Baseline, "  was")}, chart.Line{chart.In(chart.Baseline, value)}})
}

// limit keeps at most rows entries, counting the rest.
func (sec *section) limit(rows int) {
	if rows = max(rows, 1); len(sec.entries) > rows {
		more := entry{label: chart.Line{chart.In(chart.Muted, fmt.Sprintf("… %d more", len(sec.entries)-rows+1))}}
		sec.entries = append(sec.entries[:rows-1], more)
	}
}

// drawSections stacks sections, with blank rows between them if there is room, and returns the rows below.
func drawSections(s *chart.Screen, area image.Rectangle, sections ...section) image.Rectangle {
	gap := 0
	if area.Dy()-height(sections...) >= len(sections)-1 {
		gap = 1
	}
	for _, sec := range sections {
		area = s.Heading(area, sec.title, sec.legend...)
		for i, e := range sec.entries {
			label, _ := chart.SplitRight(s.PrintRight(chart.Row(area, i), e.value...), 1)
			last := len(e.label) - 1
			label = s.Print(label, e.label[:last]...)
			s.Print(label, s.Shorten(e.label[last], label.Dx()))
		}
		_, area = chart.SplitTop(area, len(sec.entries)+gap)
	}
	return area
}

func height(sections ...section) (rows int) {
	for _, sec := range sections {
		rows += 1 + len(sec.entries)
	}
	return rows
}

func (v *fitView) drawSide(s *chart.Screen, area image.Rectangle) {
	f := v.fit
	others := []section{f.assumptions(s), v.probeSection(area.Dy() >= 26 || (len(f.Data.Weights) <= 2 && v.pinned() == nil && area.Dy() >= 20))}
	if held := f.heldSection(); len(held.entries) > 0 {
		held.limit(max(2, area.Dy()/8))
		others = append(others, held)
	}
	posterior := v.posteriorSection(area.Dy() - height(others...) - 1)
	area = drawSections(s, area, slices.Insert(others, 1, posterior)...)
	if area.Dy() >= 4 && v.checks != nil && v.checks.Score.Rows > 0 {
		area = drawSections(s, area, v.checksSection())
	}
	if notes := v.notes(); len(notes) > 0 && area.Dy() >= 3 {
		area = s.Heading(area, "Notes")
		for _, n := range notes {
			area = s.Paragraph(area, noteSpan(n, n.Finding))
		}
	}
	drawGlossary(s, area)
}

func (v *fitView) checksSection() section {
	sec := section{title: "Each row left out"}
	if v.stale() {
		sec.legend = []chart.Line{{chart.In(chart.Muted, "stale")}}
	}
	sec.add("log density", chart.Plain(text.Within(v.checks.Score.LogDensity, 1)))
	sec.add("inside the "+text.Level(v.checkedFit.Result.Settings.Level)+" band", chart.Plain(text.Percent(v.checks.Score.Coverage())))
	return sec
}

// drawGlossary explains the chart at the foot of an area, if there is room to spare.
func drawGlossary(s *chart.Screen, area image.Rectangle) {
	lines := []chart.Line{
		{s.Swatch(chart.LatentBand), chart.In(chart.Muted, " where the curve itself lies")},
		{s.Swatch(chart.ObservationBand), chart.In(chart.Muted, " where a new reading will")},
		{chart.In(chart.Data, "━━"), chart.In(chart.Muted, " the range of the data")},
		{chart.In(chart.Muted, " ┊ the probe")},
	}
	if area.Dy() < len(lines)+3 {
		return
	}
	_, area = chart.SplitBottom(area, len(lines)+2)
	area = s.Heading(area, "Key")
	for i, line := range lines {
		s.Print(chart.Row(area, i), line...)
	}
}

func (f *fit) assumptions(s *chart.Screen) section {
	sec := section{title: "Assumptions"}
	prior, remark := f.Result.Model.Prior, ""
	if f.Result.Settings.Tune {
		remark = " tuned"
	}
	if prior.Kind() == regression.ScalePrior {
		sec.addKeyed(s, "←→", "prior scale τ", chart.Bold(text.Number(prior.Scale())), chart.In(chart.Muted, remark))
	} else {
		sec.addKeyed(s, "←→", "prior", chart.Bold(f.priorName()))
	}
	if len(f.Result.Settings.Own) > 0 {
		sec.addKeyed(s, "=", "own priors", chart.Plain(text.Integer(len(f.Result.Settings.Own))))
	}
	if remark = " learned"; f.Result.Posterior.Noise().Known() {
		remark = " known"
	}
	sec.addKeyed(s, "↑↓", "noise σ", chart.Bold(text.Number(f.Result.NoiseEstimate())), chart.In(chart.Muted, remark))
	if f.Data.Spec.Errors != "" {
		sec.add("   × each row's", chart.Plain(f.Data.Spec.Errors))
	}
	toggle := func(on bool, words string) chart.Span {
		if on {
			return chart.Span{Text: words, Style: chart.Style{Fore: chart.Data, Bold: true}}
		}
		return chart.In(chart.Muted, "off")
	}
	sec.addKeyed(s, "r", "repeat", toggle(f.Result.Settings.Repeat > 1, "× "+text.Integer(f.Result.Settings.Repeat)))
	sec.addKeyed(s, "p", "prior only", toggle(f.Result.Settings.PriorOnly, "on"))
	return sec
}

func (f *fit) spellWeight(j int) string {
	w := f.Result.Posterior.Weight(j)
	scale := f.Result.Scale(w)
	return text.Within(w.Centre(), scale) + " ± " + text.Number(scale)
}

func (v *fitView) posteriorSection(rows int) section {
	f, pinned := v.fit, v.pinned()
	sec := section{title: "Posterior", legend: []chart.Line{{chart.In(chart.Muted, "mean ± sd")}}}
	if f.Result.TailsDominate() {
		sec.legend[0][0].Text = "± half 68% interval"
	}
	for j, name := range f.Data.Weights {
		if len(sec.entries) > rows { // it will be cut, and need only be counted
			sec.add(name)
			continue
		}
		sec.add(name, chart.Plain(f.spellWeight(j)))
		if pinned != nil && 2*len(f.Data.Weights) < rows && slices.Contains(pinned.Data.Weights, name) {
			sec.addWas(pinned.spellWeight(slices.Index(pinned.Data.Weights, name)))
		}
	}
	sec.limit(rows - 1)
	sec.add("log evidence", v.beforeAndAfter(func(f *fit) string { return text.Within(f.Result.Posterior.LogEvidence(), 1) })...)
	return sec
}

// beforeAndAfter spells a number of the fit, after the baseline's if that differs.
func (v *fitView) beforeAndAfter(spell func(*fit) string) chart.Line {
	now := chart.Plain(spell(v.fit))
	if pinned := v.pinned(); pinned != nil && spell(pinned) != now.Text {
		return chart.Line{chart.In(chart.Baseline, spell(pinned)+" → "), now}
	}
	return chart.Line{now}
}

func (v *fitView) probeSection(withIntervals bool) section {
	f := v.fit
	sec := section{title: "At " + f.place(v.camera.probe)}
	readings := map[*fit]reading{}
	for _, each := range []*fit{f, v.pinned()} {
		if each != nil {
			readings[each], _ = each.readAt(v.camera.probe)
		}
	}
	r := readings[f]
	if r.Extrapolated {
		sec.legend = []chart.Line{{chart.In(chart.Warning, "extrapolated")}}
	}
	sec.add("mean", v.beforeAndAfter(func(f *fit) string { return text.Within(readings[f].Centre, readings[f].latentSD) })...)
	coloured := func(colour chart.Colour, label string, value ...chart.Span) {
		sec.entries = append(sec.entries, entry{chart.Line{chart.In(colour, label)}, value})
	}
	interval := func(lower, upper float64) {
		if withIntervals && !math.IsNaN(r.Centre) {
			coloured(chart.Muted, "  "+text.Level(f.Result.Settings.Level), chart.In(chart.Muted, text.Interval(lower, upper)))
		}
	}
	coloured(chart.Latent, "latent "+f.widthName(), v.beforeAndAfter(func(f *fit) string { return text.Number(readings[f].latentSD) })...)
	interval(r.Latent.Lower, r.Latent.Upper)
	coloured(chart.Observation, "observation "+f.widthName(), v.beforeAndAfter(func(f *fit) string { return text.Number(readings[f].observationSD) })...)
	interval(r.Observation.Lower, r.Observation.Upper)
	return sec
}

func (f *fit) heldSection() section {
	sec := section{title: "Holding", legend: []chart.Line{{chart.In(chart.Accent, "x"), chart.In(chart.Muted, " axis")}, {chart.In(chart.Accent, "v"), chart.In(chart.Muted, " values")}}}
	for _, v := range f.Data.Others(f.Scene.Slice) {
		sec.add(f.Data.Variables[v].Name, chart.Plain(f.Data.Variables[v].Format(f.Scene.Slice.Held[v])))
	}
	return sec
}
