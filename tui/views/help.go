package views

import (
	"image"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/chart"
	"github.com/credible/credible/tui/session"
)

// Group is a titled list of bindings.
type Group struct {
	Title    string
	Bindings []Binding
}

// MouseHelp lists what the mouse does.
var MouseHelp = Group{"Mouse, in the Fit view", []Binding{
	Bind("click", "left", "drag the probe or a point"),
	Bind("click", "right", "add a point; exclude one"),
	Bind("wheel", "wheel", "zoom"),
}}

// Help is a dialog that shows keys in columns, a page at a time if they do not fit.
type Help struct {
	Groups      []Group
	page, pages int
}

// Press implements [Dialog].
func (h *Help) Press(pressed tea.KeyMsg) session.Intent {
	switch pressed.String() {
	case "down", "right", "pgdown", " ", "j":
		h.page = (h.page + 1) % max(h.pages, 1)
	case "up", "left", "pgup", "k":
		h.page = max(h.page-1, 0)
	default:
		return dismiss
	}
	return nil
}

// columns puts each group in the first column of a height that has room for it.
func (h *Help) columns(height int) (columns [][]Group) {
	var used []int
	for _, group := range h.Groups {
		rows := len(group.Bindings) + 1
		at := slices.IndexFunc(used, func(n int) bool { return n+rows <= height })
		if at < 0 {
			at = len(used)
			columns, used = append(columns, nil), append(used, 0)
		}
		columns[at] = append(columns[at], group)
		used[at] += rows
	}
	return columns
}

// Draw implements [Dialog].
func (h *Help) Draw(s *chart.Screen, body, foot image.Rectangle) {
	const width, height = 39, 22
	area, last := chart.SplitBottom(body.Union(foot), 1)
	s.Clear(area.Union(last))
	columns, across := h.columns(min(area.Dy(), height)), max(1, area.Dx()/width)
	h.pages = (len(columns) + across - 1) / across
	h.page = min(h.page, h.pages-1)
	for _, groups := range columns[h.page*across : min(len(columns), (h.page+1)*across)] {
		var column image.Rectangle
		column, area = chart.SplitLeft(area, width)
		column, _ = chart.SplitRight(column, 2)
		for _, group := range groups {
			column = s.Heading(column, group.Title)
			for _, b := range group.Bindings {
				keys, words := chart.SplitLeft(column, max(8, s.Width(chart.Plain(b.Key.Help().Key))+1))
				s.Print(keys, chart.In(chart.Accent, b.Key.Help().Key))
				s.Print(words, chart.Plain(b.Key.Help().Desc))
				_, column = chart.SplitTop(column, 1)
			}
		}
	}
	hint := "Latent: the curve itself. Observation: a new noisy reading.  Esc back"
	if h.pages > 1 {
		hint += "  ↓ more"
	}
	s.Print(last, muted(hint))
}
