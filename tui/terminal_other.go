//go:build !unix

package tui

import (
	"context"

	tea "github.com/charmbracelet/bubbletea"
)

// show runs a model in the console until it quits. Bubble Tea paints, because it sets a Windows console up only for its
// own renderer. The background is never asked for: key events are read rather than bytes, so a reply would be taken as typing.
func show(ctx context.Context, m *model, _ bool) error {
	_, err := tea.NewProgram(m, tea.WithContext(ctx), tea.WithoutSignalHandler(),
		tea.WithAltScreen(), tea.WithMouseCellMotion(), tea.WithFPS(120)).Run()
	return err
}
