package tui

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"github.com/credible/credible/tui/chart"
)

// backgroundQuery asks the terminal for its background colour. Nothing waits for the answer.
const backgroundQuery = ansi.RequestBackgroundColor

// backgroundReply picks that answer out of the keys, which is how Bubble Tea
// delivers it: Alt+], then "11;rgb:RRRR/GGGG/BBBB", then Ctrl+G or Alt+\.
type backgroundReply struct {
	open bool
	text string
}

// absorb reports whether a key was part of the answer, and applies the answer to the theme.
func (r *backgroundReply) absorb(key tea.KeyMsg, theme *chart.Theme) bool {
	const start = "11;rgb"
	typed := r.text + string(key.Runes)
	switch {
	case key.String() == "alt+]":
		*r = backgroundReply{open: true}
	case !r.open:
		return false
	case key.Type == tea.KeyCtrlG || key.String() == `alt+\`:
		if colour := ansi.XParseColor(strings.TrimPrefix(r.text, "11;")); colour != nil {
			red, green, blue, _ := colour.RGBA()
			theme.Light = 3*red+6*green+blue > 10*0x8000
		}
		r.open = false
	case key.Type == tea.KeyRunes && len(typed) < 32 && (strings.HasPrefix(typed, start) || strings.HasPrefix(start, typed)):
		r.text = typed
	default:
		r.open = false
		return false
	}
	return true
}
