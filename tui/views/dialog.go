package views

import (
	"image"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// Dialog takes the keys while it is open.
type Dialog interface {
	// Press returns what a key asks for, which may be nil.
	Press(tea.KeyMsg) session.Intent
	// Draw is given the views' area and the rows below it.
	Draw(s *chart.Screen, body, foot image.Rectangle)
}

// Open returns the dialog for what a session asks, or nil if it asks nothing.
func Open(request any) Dialog {
	switch request := request.(type) {
	case *session.Prompt:
		return newPrompt(request)
	case *session.Picker:
		return &picker{request: request, cursor: request.Cursor, ticked: map[int]bool{}}
	case *session.Confirmation:
		return confirmation{request}
	case Dialog:
		return request
	}
	return nil
}

func dismiss(s *session.Session) { s.Dialog = nil }

type confirmation struct{ request *session.Confirmation }

func (c confirmation) Press(pressed tea.KeyMsg) session.Intent {
	return func(s *session.Session) {
		dismiss(s)
		switch pressed.String() {
		case "y", "Y":
			c.request.Yes(s)
		case "w":
			session.Save(s)
		}
	}
}

func (c confirmation) Draw(s *chart.Screen, _, foot image.Rectangle) {
	s.Clear(foot)
	above, last := chart.SplitBottom(foot, 1)
	s.Paragraph(above, chart.Span{Text: c.request.Question, Style: chart.Style{Fore: chart.Warning, Bold: true}})
	s.Print(last, chart.Plain(c.request.Keys))
}

type picker struct {
	request *session.Picker
	cursor  int
	ticked  map[int]bool
}

func (p *picker) Press(pressed tea.KeyMsg) session.Intent {
	const page = 10
	count := len(p.request.Choices)
	if count == 0 {
		return dismiss
	}
	moves := map[string]int{"up": -1, "k": -1, "down": 1, "j": 1, "pgup": -page, "pgdown": page, "home": -count, "end": count}
	p.cursor = min(max(p.cursor+moves[pressed.String()], 0), count-1)
	return func(s *session.Session) {
		switch pressed.String() {
		case " ":
			p.ticked[p.cursor] = p.request.Several && !p.ticked[p.cursor]
		case "enter":
			dismiss(s)
			p.request.Choose(p.chosen())
		case "f":
			session.EditFormula(s)
		case "esc", "q":
			dismiss(s)
			if s.View.Fit == nil {
				session.Leave(s)
			}
		}
	}
}

// chosen returns the ticked choices, or else the one at the cursor.
func (p *picker) chosen() (labels []string) {
	for i, c := range p.request.Choices {
		if p.ticked[i] {
			labels = append(labels, c.Label)
		}
	}
	if labels == nil {
		return []string{p.request.Choices[p.cursor].Label}
	}
	return labels
}

func (p *picker) Draw(s *chart.Screen, body, foot image.Rectangle) {
	hint, choices := "↑↓ move  Enter choose  Esc back", p.request.Choices
	if p.request.Several {
		hint = "↑↓ move  Space tick several  Enter choose  Esc back"
	}
	previews := p.request.Previews
	if previews != nil && previews.Partial {
		hint += "  · first " + text.Count(previews.Rows, "row")
	}
	s.Clear(chart.Row(foot, foot.Dy()-1))
	s.Print(chart.Row(foot, foot.Dy()-1), muted(hint))
	var labels, details int
	var all []string
	for _, c := range choices {
		all = append(all, c.Label)
		labels, details = max(labels, s.Width(chart.Plain(c.Label))), max(details, s.Width(chart.Plain(c.Detail)))
	}
	labels = min(labels, body.Dx()/2)
	if previews != nil {
		labels = min(labels, body.Dx()/3)
		details = previewWidth
	}
	inside := s.Dialog(body, image.Pt(max(labels+details+8, s.Width(chart.Plain(p.request.Title))+2), len(choices)), p.request.Title)
	if hidden := len(choices) - inside.Dy(); hidden > 0 {
		s.PrintRight(chart.Row(inside, 0).Add(image.Pt(0, inside.Dy())), muted(" "+text.Integer(hidden)+" more "))
	}
	first, names := scrollTo(p.cursor, len(choices), inside.Dy()), s.Abbreviator(all)
	for i := first; i < min(len(choices), first+inside.Dy()); i++ {
		marks := pointer(i == p.cursor)
		if p.request.Several {
			marks += map[bool]string{true: "[x] ", false: "[ ] "}[p.ticked[i]]
		}
		label, detail := chart.SplitLeft(s.Print(chart.Row(inside, i-first), chart.In(chart.Accent, marks)), labels+2)
		s.Print(label, names.Fit(chart.Span{Text: choices[i].Label, Style: chart.Style{Bold: i == p.cursor}}, labels))
		if previews != nil {
			drawPreview(s, detail, choices[i].Detail, previews.Columns[choices[i].Label])
		} else {
			s.Print(detail, muted(choices[i].Detail))
		}
	}
}
