package tui

import (
	"image"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/chart"
)

type choice struct {
	label, detail string
	ticked        bool
}

// picker chooses from a list.
type picker struct {
	title   string
	choices []choice
	several bool
	cursor  int
	choose  func(labels []string)
}

func (p *picker) press(m *model, key tea.KeyMsg) {
	const page = 10
	moves := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page, "home": -len(p.choices), "end": len(p.choices)}
	if len(p.choices) == 0 {
		m.overlay = nil
		return
	}
	p.cursor = min(max(p.cursor+moves[key.String()], 0), len(p.choices)-1)
	switch key.String() {
	case " ":
		p.choices[p.cursor].ticked = p.several && !p.choices[p.cursor].ticked
	case "enter":
		m.overlay = nil
		p.choose(p.chosen())
	case "f":
		m.editFormula(0)
	case "esc", "q":
		if m.overlay = nil; m.fit == nil {
			m.jobs.send(tea.Quit)
		}
	}
}

// chosen returns the ticked choices, or else the one at the cursor.
func (p *picker) chosen() (labels []string) {
	for _, c := range p.choices {
		if c.ticked {
			labels = append(labels, c.label)
		}
	}
	if labels == nil {
		return []string{p.choices[p.cursor].label}
	}
	return labels
}

// scrollTo returns the first of the rows to show so that the cursor is among them, near the middle.
func scrollTo(cursor, count, rows int) int { return max(0, min(cursor-rows/2, count-rows)) }

// pointer marks the row at a cursor with a glyph, since colour and bold may be off.
func pointer(here bool) chart.Span {
	if here {
		return chart.In(chart.Accent, "▸ ")
	}
	return chart.Plain("  ")
}

func (p *picker) draw(s *chart.Screen, body, foot image.Rectangle) {
	hint := "↑↓ move  Enter choose  Esc back"
	if p.several {
		hint = "↑↓ move  Space tick several  Enter choose  Esc back"
	}
	s.Clear(chart.Row(foot, foot.Dy()-1))
	s.Print(chart.Row(foot, foot.Dy()-1), chart.In(chart.Muted, hint))
	var labels, details int
	for _, c := range p.choices {
		labels, details = max(labels, s.Width(chart.Plain(c.label))), max(details, s.Width(chart.Plain(c.detail)))
	}
	labels = min(labels, body.Dx()/2)
	inside := s.Dialog(body, image.Pt(max(labels+details+8, s.Width(chart.Plain(p.title))+2), len(p.choices)), p.title)
	first := scrollTo(p.cursor, len(p.choices), inside.Dy())
	for i, c := range p.choices[first:min(len(p.choices), first+inside.Dy())] {
		here := first+i == p.cursor
		rest := s.Print(chart.Row(inside, i), pointer(here))
		if p.several {
			rest = s.Print(rest, chart.In(chart.Accent, map[bool]string{true: "[x] ", false: "[ ] "}[c.ticked]))
		}
		label, detail := chart.SplitLeft(rest, labels+2)
		s.Print(label, chart.Span{Text: c.label, Style: chart.Style{Bold: here}})
		s.Print(detail, chart.In(chart.Muted, c.detail))
	}
}
