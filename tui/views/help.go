package views

import (
	"fmt"
	"image"
	"slices"

	"github.com/charmbracelet/bubbles/help"
	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"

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

// newHelp returns a help bubble in a theme's styles.
func newHelp(theme chart.Theme) help.Model {
	keys, plain := theme.In(chart.Accent), theme.In(chart.Default)
	styles := help.Styles{ShortKey: keys, ShortDesc: theme.In(chart.Muted), ShortSeparator: plain, FullKey: keys, FullDesc: plain}
	return help.Model{ShortSeparator: "  ", Styles: styles}
}

func helpEntry(theme chart.Theme, keys, words string) key.Binding {
	return key.NewBinding(key.WithKeys(keys), key.WithHelp(theme.Spell(keys), theme.Spell(words)))
}

func renderGroup(theme chart.Theme, group Group) string {
	var entries []key.Binding
	for _, b := range group.Bindings {
		entries = append(entries, helpEntry(theme, fmt.Sprintf("%-7s", theme.Spell(b.Key.Help().Key)), b.Key.Help().Desc))
	}
	return newHelp(theme).FullHelpView([][]key.Binding{entries})
}

// ShortHelp returns a row of the bindings that belong in the footer: as many as leave room for those always shown.
func ShortHelp(theme chart.Theme, width int, bindings []Binding, always ...key.Help) string {
	bubble := newHelp(theme)
	var shown, last []key.Binding
	for _, h := range always {
		last = append(last, helpEntry(theme, h.Key, h.Desc))
	}
	width -= lipgloss.Width(bubble.ShortHelpView(last))
	for _, b := range bindings {
		next := helpEntry(theme, b.Key.Help().Key, b.Footer)
		if needed := lipgloss.Width(next.Help().Key + " " + next.Help().Desc + bubble.ShortSeparator); b.Footer != "" && needed <= width {
			shown = append(shown, next)
			width -= needed
		}
	}
	return bubble.ShortHelpView(append(shown, last...))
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
			column = s.Place(s.Heading(column, group.Title), renderGroup(s.Theme(), group))
		}
	}
	hint := "Latent: the curve itself. Observation: a new noisy reading.  Esc back"
	if h.pages > 1 {
		hint += "  ↓ more"
	}
	s.Print(last, muted(hint))
}
