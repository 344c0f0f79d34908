package views

import (
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

func muted(words string) chart.Span { return chart.In(chart.Muted, words) }

// drawFault writes the first of some errors over the top of an area, and reports whether there was one.
func drawFault(s *chart.Screen, area image.Rectangle, errs ...error) bool {
	err := cmp.Or(errs...)
	if err != nil {
		s.Paragraph(area, chart.In(chart.Warning, session.Sentence(err)))
	}
	return err != nil
}

// NoteSpan marks the words of a note by how serious it is.
func NoteSpan(n diagnose.Note, words string) chart.Span {
	if n.Serious() {
		return chart.In(chart.Warning, "⚠ "+words)
	}
	return chart.Plain("· " + words)
}

// labelled returns an item of a legend.
func labelled(sample chart.Span, name string) chart.Line {
	return chart.Line{sample, chart.Plain(" " + name)}
}

// pointer marks the row at a cursor with a glyph, since colour and bold may be off.
func pointer(here bool) string {
	if here {
		return "▸ "
	}
	return "  "
}

// scrollTo returns the first of the rows to show so that the cursor is among them, near the middle.
func scrollTo(cursor, count, rows int) int { return max(0, min(cursor-rows/2, count-rows)) }

// sideWidth returns the width of a view's panel of numbers, or 0 if there is no room for one.
func sideWidth(area image.Rectangle) int {
	if area.Dx() < 68 {
		return 0
	}
	return min(max(30, area.Dx()*3/10), 48)
}

// entry is a row of a panel: any keys that change it, a label, and a value at the right.
type entry struct {
	keys  string
	label chart.Span
	value chart.Line
}

// section is a headed list of entries.
type section struct {
	title   string
	legend  []chart.Line
	entries []entry
	names   []string // that its labels must be told from, if they are the user's
}

func (sec *section) add(label chart.Span, value ...chart.Span) {
	sec.entries = append(sec.entries, entry{"", label, value})
}

func (sec *section) addKeyed(keys, label string, value ...chart.Span) {
	sec.entries = append(sec.entries, entry{keys, chart.Plain(label), value})
}

// limit keeps at most rows entries, counting the rest.
func (sec *section) limit(rows int) {
	if kept := max(rows, 1) - 1; len(sec.entries) > kept+1 {
		sec.entries = append(sec.entries[:kept], entry{label: more(len(sec.entries) - kept)})
	}
}

func more(count int) chart.Span { return muted(fmt.Sprintf("… %d more", count)) }

// crowded reports whether an entry's label and value do not fit on one row.
func (e entry) crowded(s *chart.Screen, width int) bool {
	return s.Width(e.label)+1+s.Width(e.value...) > width
}

// unfold gives long names a row of their own, in each section for all of whose names there are spare rows.
func unfold(s *chart.Screen, area image.Rectangle, sections []section) []section {
	sections = slices.Clone(sections)
	for i, sec := range sections {
		if sec.names == nil {
			continue
		}
		var entries []entry
		for _, e := range sec.entries {
			if len(e.value) > 0 && e.crowded(s, area.Dx()) {
				entries = append(entries, entry{label: e.label})
				e.label = chart.Span{}
			}
			entries = append(entries, e)
		}
		if height(sections...)+len(entries)-len(sec.entries) <= area.Dy() {
			sections[i].entries = entries
		}
	}
	return sections
}

// asciiArrows are short enough for the column of keys, unlike the arrows' names.
var asciiArrows = strings.NewReplacer("←→", "<>", "↑↓", "^v")

// drawSections stacks sections, with blank rows between them if there is room, and returns the rows below.
// It writes cells directly: 40 rows take 0.05 ms so, and 0.42 ms through lipgloss, in a frame of about 2 ms.
func drawSections(s *chart.Screen, area image.Rectangle, sections ...section) image.Rectangle {
	sections = unfold(s, area, sections)
	gap := 0
	if area.Dy()-height(sections...) >= len(sections)-1 {
		gap = 1
	}
	for _, sec := range sections {
		area = s.Heading(area, sec.title, sec.legend...)
		names := s.Abbreviator(sec.names)
		for i, e := range sec.entries {
			label, _ := chart.SplitRight(s.PrintRight(chart.Row(area, i), e.value...), 1)
			if s.Theme().ASCII {
				e.keys = asciiArrows.Replace(e.keys)
			}
			if e.keys != "" {
				label = s.Print(label, chart.In(chart.Accent, fmt.Sprintf("%-3s", e.keys)))
			}
			s.Print(label, names.Fit(e.label, label.Dx()))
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

// spellWeight returns the mean and width of weight j.
func spellWeight(r *analysis.Result, j int) string {
	w := r.Posterior.Weight(j)
	scale := r.Scale(w)
	return text.Within(w.Centre(), scale) + " ± " + text.Number(scale)
}

// spellBriefly returns a mean and its width, to two digits of the width.
func spellBriefly(r *analysis.Result, d regression.Distribution) string {
	scale := text.Round(r.Scale(d), 2)
	digits := 2 + max(0, int(math.Floor(math.Log10(max(math.Abs(d.Centre()), scale)))-math.Floor(math.Log10(scale))))
	return text.Digits(d.Centre(), min(digits, 12)) + " ± " + text.Number(scale)
}

// tabulate evaluates a density at each column of a chart of it, and returns a function that looks the values up.
func tabulate(density func(float64) float64, x plotdata.Range, width int) func(float64) float64 {
	points := plotdata.Sample(density, x.Centres(max(width-1, 1)))
	return func(at float64) float64 {
		return points[min(max(int(x.Fraction(at)*float64(len(points))), 0), len(points)-1)].Y
	}
}
