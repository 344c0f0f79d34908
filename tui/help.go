package tui

import (
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/chart"
)

// helpSection is a titled list of keys and what they do.
type helpSection struct {
	title   string
	entries [][2]string
}

func newHelpSection(title string, bindings []binding) helpSection {
	section := helpSection{title: title}
	for _, b := range bindings {
		section.entries = append(section.entries, [2]string{b.Help().Key, b.Help().Desc})
	}
	return section
}

// helpSections returns the keys of the given views, the global ones and the mouse.
func (m *model) helpSections(views ...view) (sections []helpSection) {
	for _, v := range views {
		if own := v.bindings(); len(own) > 0 {
			sections = append(sections, newHelpSection("In the "+v.title()+" view", own))
		}
	}
	for _, group := range m.global {
		sections = append(sections, newHelpSection(group.title, group.bindings))
	}
	return append(sections, helpSection{"Mouse, in the Fit view", mouseHelp})
}

// help shows the keys in columns, a page at a time if they do not fit.
type help struct {
	sections    []helpSection
	page, pages int
}

func (m *model) showHelp(int) { m.overlay = &help{sections: m.helpSections(m.views[m.current])} }

func (h *help) press(m *model, key tea.KeyMsg) {
	switch key.String() {
	case "down", "right", "pgdown", " ", "j":
		h.page = (h.page + 1) % max(h.pages, 1)
	case "up", "left", "pgup", "k":
		h.page = max(h.page-1, 0)
	default:
		m.overlay = nil
	}
}

// columns puts each section in the first column of a height that has room for it.
func (h *help) columns(height int) (columns [][]helpSection) {
	var used []int
	for _, section := range h.sections {
		rows := len(section.entries) + 1
		at := slices.IndexFunc(used, func(n int) bool { return n+rows <= height })
		if at < 0 {
			at, columns, used = len(used), append(columns, nil), append(used, 0)
		}
		columns[at], used[at] = append(columns[at], section), used[at]+rows
	}
	return columns
}

func (h *help) draw(s *chart.Screen, body, foot image.Rectangle) {
	const width, height = 39, 22
	area, last := chart.SplitBottom(body.Union(foot), 1)
	s.Clear(area.Union(last))
	columns, across := h.columns(min(area.Dy(), height)), max(1, area.Dx()/width)
	h.pages = (len(columns) + across - 1) / across
	h.page = min(h.page, h.pages-1)
	for _, sections := range columns[h.page*across : min(len(columns), (h.page+1)*across)] {
		var column image.Rectangle
		column, area = chart.SplitLeft(area, width)
		column, _ = chart.SplitRight(column, 2)
		for _, section := range sections {
			column = s.Heading(column, section.title)
			for _, entry := range section.entries {
				keys, words := chart.SplitLeft(column, max(8, s.Width(chart.Plain(entry[0]))+1))
				s.Print(keys, chart.In(chart.Accent, entry[0]))
				s.Print(words, chart.Plain(entry[1]))
				_, column = chart.SplitTop(column, 1)
			}
		}
	}
	hint := "Latent: the curve itself. Observation: a new noisy reading.  Esc back"
	if h.pages > 1 {
		hint += "  ↓ more"
	}
	s.Print(last, chart.In(chart.Muted, hint))
}
