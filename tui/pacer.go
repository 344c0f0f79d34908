//go:build unix

package tui

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// framePatience is the longest that a frame is put off.
const framePatience = 10 * time.Millisecond

// pacer puts frames off while a fit is on its way. They seldom show anything new, and drawing them holds up the one that does.
type pacer struct {
	owed   bool // whether a frame has been put off
	timing bool // whether an overdue is on its way
}

// overdue is the message that ends the wait.
type overdue struct{}

// after reports whether to draw after a message, and returns any command that must be run so that a frame comes later.
func (p *pacer) after(msg tea.Msg, fitting bool) (draw bool, timer tea.Cmd) {
	if msg == (overdue{}) {
		draw = p.owed
		*p = pacer{}
		return draw, nil
	}
	p.owed = fitting
	if fitting && !p.timing {
		p.timing = true
		timer = tea.Tick(framePatience, func(time.Time) tea.Msg { return overdue{} })
	}
	return !fitting, timer
}
