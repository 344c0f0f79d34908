package tui

import (
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/key"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
	"github.com/credible/credible/tui/views"
)

// smallest is the least window that shows a chart.
var smallest = image.Pt(40, 12)

var prominent = chart.Style{Fore: chart.Accent, Bold: true}

// layout divides the window. The footer's height does not depend on its message, so that the charts hold still.
func (m *model) layout() (header, body, foot image.Rectangle) {
	header, body = chart.SplitTop(image.Rect(1, 0, max(m.size.X, smallest.X)-1, max(m.size.Y, smallest.Y)), 1)
	if m.size.Y >= 30 {
		_, body = chart.SplitTop(body, 1)
	}
	footRows := 3
	if m.size.X >= 180 || m.size.Y < 16 {
		footRows = 2
	}
	if m.session.View.Tour.Active() && m.size.X < 120 {
		footRows++
	}
	body, foot = chart.SplitBottom(body, footRows)
	return header, body, foot
}

// View implements [tea.Model]. It leaves the last column blank.
func (m *model) View() string {
	s := &m.screen
	s.Reset(m.size, m.theme)
	if m.size.X < smallest.X || m.size.Y < smallest.Y {
		words := fmt.Sprintf("Credible needs %d×%d; this window is %d×%d.", smallest.X, smallest.Y, m.size.X, m.size.Y)
		s.Paragraph(image.Rect(0, 0, max(m.size.X-1, 0), m.size.Y), chart.Plain(words))
		return s.String()
	}
	header, body, foot := m.layout()
	m.drawHeader(s, header)
	switch middle := chart.Row(body, body.Dy()/2); {
	case m.session.View.Fit != nil:
		m.view().Draw(s, body)
	case m.dialog != nil:
	case m.session.Status().Live:
		s.Print(middle, chart.In(chart.Muted, "Waiting for rows…"))
	default:
		s.Print(middle, chart.In(chart.Muted, "Reading "+m.session.Present().Recipe.Source+"…  Esc stops."))
	}
	if m.static {
		s.Paragraph(foot, m.message())
		return s.String()
	}
	message, keys := chart.SplitBottom(foot, 1)
	s.Paragraph(message, m.message())
	m.drawKeys(s, keys)
	if m.dialog != nil {
		m.dialog.Draw(s, body, foot)
	}
	return s.String()
}

func (m *model) drawHeader(s *chart.Screen, area image.Rectangle) {
	f, status := m.session.View.Fit, statusSpan(m.session.Status())
	brand := chart.Span{Text: "credible  ", Style: prominent}
	if f == nil {
		s.Print(area, brand, status)
		return
	}
	model, rows := chart.Bold(f.Data.Spec.Formula), chart.In(chart.Muted, "  "+f.Rows)
	if group := f.GroupName(); group != "" {
		model.Text = group + "  " + model.Text
	}
	if f.Data.Filtered > 0 { // which must show even where the count of rows does not fit
		model.Text += "  [filtered]"
	}
	if !m.static {
		needed := 1 + 9*len(offered(m.session, m.views))
		if f.Timed { // for the count of rows, which a backtest changes
			needed += s.Width(rows)
		}
		area = m.drawTabs(s, area, area.Dx()-s.Width(model, status) >= needed || area.Dx() >= 110)
	}
	if status.Text != "" {
		area = s.PrintRight(area, chart.Plain(" "), status)
	}
	name := chart.Plain(filepath.Base(f.Data.Name) + "  ")
	for _, line := range []chart.Line{{brand, name, model, rows}, {name, model, rows}, {model, rows}, {model}} {
		if s.Width(line...) <= area.Dx() || len(line) == 1 {
			s.Print(area, line...)
			return
		}
	}
}

// statusSpan shows the progress of a load, or that rows are still arriving.
func statusSpan(status session.Status) chart.Span {
	switch {
	case status.Changing && !status.Live:
		bar := strings.Repeat("█", status.Progress/100) + strings.Repeat("░", 10-status.Progress/100)
		return chart.In(chart.Accent, fmt.Sprintf("%s %d%%", bar, status.Progress/10))
	case status.Fault != nil:
		return chart.In(chart.Warning, "⚠ stopped")
	case status.Live:
		return chart.In(chart.Good, "● live")
	default:
		return chart.Span{}
	}
}

// drawTabs writes the views at the right, with all their names or only the current one's, and returns the room that is left.
func (m *model) drawTabs(s *chart.Screen, area image.Rectangle, named bool) image.Rectangle {
	m.tabs = make([]image.Rectangle, len(m.views))
	gap := chart.Plain(" ")
	if m.size.X >= 100 {
		gap.Text = "  "
	}
	for i, view := range slices.Backward(offered(m.session, m.views)) {
		title, _ := view.About()
		tab := chart.Line{gap, chart.In(chart.Muted, fmt.Sprint(i+1))}
		if i == m.session.Tab {
			tab[1] = chart.Span{Text: fmt.Sprintf("[%d %s]", i+1, title), Style: prominent}
		} else if named {
			tab = append(tab, chart.Plain(" "+title))
		}
		if _, checks := view.(*views.Checks); checks && slices.ContainsFunc(m.session.View.Notes(), diagnose.Note.Serious) {
			tab = append(tab, chart.In(chart.Warning, "!"))
		}
		rest := s.PrintRight(area, tab...)
		m.tabs[i] = image.Rect(rest.Max.X, area.Min.Y, area.Max.X, area.Max.Y)
		area = rest
	}
	area, _ = chart.SplitRight(area, 1)
	return area
}

// footer is the row of keys as last rendered, with all that it depends on.
type footer struct {
	key  footerKey
	text string
}

type footerKey struct {
	theme                    chart.Theme
	width, tab               int
	fitted                   bool
	timed, asSeries, grouped bool
	tour                     key.Help
}

func (m *model) drawKeys(s *chart.Screen, area image.Rectangle) {
	v := &m.session.View
	now := footerKey{theme: m.theme, width: area.Dx(), tab: m.session.Tab, fitted: v.Fit != nil}
	if now.fitted {
		now.timed, now.asSeries = v.Fit.Timed, v.Fit.AsSeries()
		now.grouped = v.Fit.Grouped()
	}
	switch {
	case v.Tour.Active():
		now.tour = key.Help{Key: "Esc", Desc: "end tour"}
	case v.Fit != nil && v.Fit.State.Recipe.Source == examples.Lesson && !v.Tour.Offered:
		now.tour = key.Help{Key: "T", Desc: "tour"}
	}
	if now != m.footer.key {
		always := []key.Help{now.tour, {Key: "?", Desc: "help"}, {Key: "q", Desc: "quit"}}
		if now.tour.Key == "" {
			always = always[1:]
		}
		m.footer = footer{now, views.ShortHelp(m.theme, area.Dx(), m.bindings(), always...)}
	}
	s.Place(area, m.footer.text)
}

// message is a fault, or else the tour, what the last key did, the view's question or the most serious note.
func (m *model) message() chart.Span {
	v, fault := &m.session.View, m.session.Status().Fault
	switch _, question := m.view().About(); {
	case v.Message.Warning:
		return chart.In(chart.Warning, v.Message.Text)
	case fault != nil:
		return chart.In(chart.Warning, session.Sentence(fault))
	case v.Tour.Active():
		return chart.Bold(v.Tour.Words)
	case v.Message.Text != "" || v.Fit == nil:
		return chart.Plain(v.Message.Text)
	case question != "":
		return chart.Plain(question)
	case len(v.Notes()) == 0 && len(v.Fit.Layout.Steps()) > 0:
		return chart.Plain("Latent band: the curve itself, if no further step comes. Observation band: a new reading, " +
			"allowing for more steps like those flagged.")
	case len(v.Notes()) == 0:
		level := text.Level(v.Fit.Settings.Level)
		return chart.Plain("Latent band: the curve itself. Observation band: a new reading. Each is " + level + ".")
	case m.static:
		return views.NoteSpan(v.Notes()[0], v.Notes()[0].Message())
	default:
		return views.NoteSpan(v.Notes()[0], v.Notes()[0].KeyMessage())
	}
}
