package views

import (
	"strings"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// contrastSections returns the slope at the probe, and its difference from the pinned point, where they exist.
// If room is short, the difference takes the place of the slope.
func (k probeKey) contrastSections(w session.Worker, rows int) (sections []section) {
	f := k.fit
	if slope, ok := w.Slope(f, k.probe); ok {
		sec := k.contrastSection(slope)
		if pinned := f.Baseline(); pinned != nil && k.size.Y >= 26 {
			if was, ok := w.Slope(pinned, k.probe); ok && was.Name == slope.Name {
				interval := text.Interval(was.Latent.Lower, was.Latent.Upper)
				sec.add(chart.In(chart.Baseline, "  was "+was.Value()), chart.In(chart.Baseline, interval))
			}
		}
		sections = append(sections, sec)
	}
	if difference, ok := k.differenceSection(w); ok {
		sections = append(sections, difference)
	}
	for height(sections...) > rows && len(sections) > 0 {
		sections = sections[1:]
	}
	return sections
}

func (k probeKey) differenceSection(w session.Worker) (section, bool) {
	difference, ok := w.Difference(k.fit, k.probe)
	if !ok {
		return section{}, false
	}
	sec := k.contrastSection(difference)
	sec.add(chart.In(chart.Baseline, "from "+difference.From))
	return sec, true
}

func (k probeKey) contrastSection(c session.Contrast) section {
	sec := section{title: strings.ToUpper(c.Name[:1]) + c.Name[1:], legend: []chart.Line{{muted(c.Upward)}}}
	if k.fit.ContrastScale != "" {
		sec.add(muted("of " + k.fit.ContrastScale))
	}
	value, interval := strings.TrimSpace(c.Value()+" "+c.Unit), text.Interval(c.Latent.Lower, c.Latent.Upper)
	if labelled := text.Level(k.fit.Settings.Level) + ": " + interval; len(value)+len(labelled)+2 <= k.size.X {
		interval = labelled
	}
	if len(value)+len(interval) >= k.size.X {
		sec.add(chart.Plain(value))
		value = ""
	}
	sec.add(chart.Plain(value), muted(interval))
	return sec
}

// addUneven adds the rows that say how the noise varies.
func (sec *section) addUneven(f *session.Fit) {
	switch {
	case f.Uneven != nil:
		sec.addKeyed("N", "shape", chart.Bold(f.Uneven.Shape.Brief))
		if f.Uneven.Shape.How != "" {
			sec.add(chart.Plain("   σ rises to"), chart.Plain(text.Number(f.Uneven.Top)))
		}
	case f.MayBeUneven():
		sec.addKeyed("N", "shape", chart.Span{Text: "even", Style: switchedOn})
	}
}
