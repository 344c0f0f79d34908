package tui

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
)

// smallest is the least window that shows a chart.
var smallest = image.Pt(40, 12)

// View implements [tea.Model].
func (m *model) View() string {
	s := &m.screen
	s.Reset(m.size, m.theme)
	if m.size.X < smallest.X || m.size.Y < smallest.Y {
		s.Paragraph(s.Bounds(), chart.Plain(fmt.Sprintf("Credible needs %d×%d; this window is %d×%d.", smallest.X, smallest.Y, m.size.X, m.size.Y)))
		return s.String()
	}
	page := image.Rect(1, 0, m.size.X-1, m.size.Y)
	header, rest := chart.SplitTop(page, 1)
	if m.size.Y >= 30 {
		_, rest = chart.SplitTop(rest, 1)
	}
	body, foot := chart.SplitBottom(rest, m.footRows())
	m.drawHeader(s, header)
	if m.fit != nil {
		m.views[m.current].draw(s, body)
	} else if m.overlay == nil {
		s.Print(chart.Row(body, body.Dy()/2), chart.In(chart.Muted, m.waitingWords()))
	}
	m.drawFoot(s, foot)
	if p, ok := m.overlay.(*prompt); ok && p.fault != nil {
		foot.Min.Y -= 2 // room to point at the place and to explain
	}
	if m.overlay != nil {
		m.overlay.draw(s, body, foot)
	}
	return s.String()
}

// footRows is the height of the message and the keys. It depends only on the
// window, so that the charts hold still.
func (m *model) footRows() int {
	rows := 3
	if m.size.X >= 180 || m.size.Y < 16 {
		rows = 2
	}
	if m.tour.active() && m.size.X < 120 {
		rows++
	}
	return rows
}

func (m *model) waitingWords() string {
	if m.bench.arrived.live {
		return "Waiting for rows…"
	}
	return "Reading " + m.bench.present().Source + "…  Esc stops."
}

func (m *model) drawHeader(s *chart.Screen, area image.Rectangle) {
	m.tabs = m.tabs[:0]
	if m.fit != nil && !m.static {
		area = m.drawTabs(s, area)
	}
	status := m.status()
	if m.fit == nil {
		s.Print(area, chart.Span{Text: "credible  ", Style: chart.Style{Fore: chart.Accent, Bold: true}}, status)
		return
	}
	model, rows := chart.Bold(m.fit.Data.Spec.Formula), chart.In(chart.Muted, "  "+m.fit.Result.DescribeRows())
	name := chart.Plain(filepath.Base(m.fit.Data.Name) + "  ")
	brand := chart.Span{Text: "credible  ", Style: chart.Style{Fore: chart.Accent, Bold: true}}
	if status.Text != "" {
		area = s.PrintRight(area, chart.Plain(" "), status)
	}
	for _, line := range []chart.Line{{brand, name, model, rows}, {name, model, rows}, {model, rows}, {model}} {
		if s.Width(line...) <= area.Dx() || len(line) == 1 {
			s.Print(area, line...)
			return
		}
	}
}

// status shows the progress of a load, or that rows are still arriving.
func (m *model) status() chart.Span {
	switch b := m.bench; {
	case b.changing() && !b.arrived.live:
		const cells = 10
		done := int(b.progress.Load())
		return chart.In(chart.Accent, fmt.Sprintf("%s%s %d%%", strings.Repeat("█", done*cells/1000), strings.Repeat("░", cells-done*cells/1000), done/10))
	case b.inputFault() != nil:
		return chart.In(chart.Warning, "⚠ stopped")
	case b.arrived.live:
		return chart.In(chart.Good, "● live")
	default:
		return chart.Span{}
	}
}

// drawTabs writes the views at the right, and returns the room that is left.
func (m *model) drawTabs(s *chart.Screen, area image.Rectangle) image.Rectangle {
	named := area.Dx()-s.Width(chart.Plain(m.fit.Data.Spec.Formula+m.status().Text)) >= 46 || area.Dx() >= 110
	m.tabs = make([]image.Rectangle, len(m.views))
	for i := len(m.views) - 1; i >= 0; i-- {
		tab := chart.Line{chart.In(chart.Muted, fmt.Sprint(" ", i+1))}
		if i == m.current {
			tab = chart.Line{chart.Plain(" "), {Text: fmt.Sprintf("[%d %s]", i+1, m.views[i].title()), Style: chart.Style{Fore: chart.Accent, Bold: true}}}
		} else if named {
			tab = append(tab, chart.Plain(" "+m.views[i].title()))
		}
		if _, checks := m.views[i].(*checksView); checks && slices.ContainsFunc(m.notes(), diagnose.Note.Serious) {
			tab = append(tab, chart.In(chart.Warning, "!"))
		}
		if m.size.X >= 100 {
			tab = append(chart.Line{chart.Plain(" ")}, tab...)
		}
		rest := s.PrintRight(area, tab...)
		m.tabs[i], area = image.Rect(rest.Max.X, area.Min.Y, area.Max.X, area.Max.Y), rest
	}
	area, _ = chart.SplitRight(area, 1)
	return area
}

func (m *model) drawFoot(s *chart.Screen, area image.Rectangle) {
	if m.static {
		s.Paragraph(area, m.currentMessage())
		return
	}
	message, keys := chart.SplitBottom(area, 1)
	s.Paragraph(message, m.currentMessage())

	item := func(keys, word string) chart.Line {
		return chart.Line{chart.In(chart.Accent, keys), chart.In(chart.Muted, " "+word+"  ")}
	}
	always := append(item("?", "help"), item("q", "quit")...)
	switch {
	case m.tour.active():
		always = append(item("Esc", "end tour"), always...)
	case m.fit != nil && m.fit.state.Source == examples.Lesson && !m.tour.offered:
		always = append(item("T", "tour"), always...)
	}
	for _, b := range m.activeBindings() {
		if b.footer == "" || (m.fit == nil && !b.early) {
			continue
		}
		if next := item(b.Help().Key, b.footer); s.Width(next...)+s.Width(always...)-2 <= keys.Dx() {
			keys = s.Print(keys, next...)
		}
	}
	always[len(always)-1].Text = " quit"
	s.Print(keys, always...)
}

// questions holds what each view answers, shown when there is nothing else to say.
var questions = map[string]string{
	"Weights": "What did we learn? The shaded ellipse is the posterior, with its likeliest half brighter. A tilt means that the two weights trade off.",
	"Prior":   "Does the prior matter? Towards the left it decides, and towards the right the data do. The dotted line is the present scale.",
	"Checks":  "Can we believe it? Each row is predicted from all the others. A sound model leaves no pattern, and covers as often as it says.",
	"Data":    "What went in? Residuals are of each row predicted from the others; influence is how far the fit leans on it.",
}

// currentMessage is the tour, or what the last key did, or the most serious note.
func (m *model) currentMessage() chart.Span {
	switch {
	case m.message.Fore == chart.Warning:
		return m.message
	case m.bench.inputFault() != nil:
		return chart.In(chart.Warning, sentence(m.bench.inputFault().Error()))
	case m.tour.active():
		return chart.Bold(m.tour.words)
	case m.message.Text != "" || m.fit == nil:
		return m.message
	}
	if question, ok := questions[m.views[m.current].title()]; ok {
		return chart.Plain(question)
	}
	if notes := m.notes(); len(notes) > 0 {
		if m.static {
			return noteSpan(notes[0], notes[0].Message())
		}
		return noteSpan(notes[0], notes[0].KeyMessage())
	}
	level := text.Level(m.fit.Result.Settings.Level)
	return chart.Plain(fmt.Sprintf("Latent band: the curve itself. Observation band: a new reading. Each is %s.", level))
}

func noteSpan(n diagnose.Note, words string) chart.Span {
	if n.Serious() {
		return chart.In(chart.Warning, "⚠ "+words)
	}
	return chart.Plain("· " + words)
}
