package session

import (
	"slices"

	"github.com/credible/credible/internal/scene"
)

// NextLogAxes steps through the choices of log axes that the data allow.
func NextLogAxes(s *Session) {
	now, possible := s.View.Fit.scene.Logs, s.View.Fit.scene.PossibleLogs()
	choices := slices.DeleteFunc([]scene.Logs{{}, {X: true}, {Y: true}, {X: true, Y: true}}, func(l scene.Logs) bool {
		return (l.X && !possible.X) || (l.Y && !possible.Y)
	})
	if len(choices) == 1 {
		s.View.Say("A log axis needs positive numbers, and neither axis has any.")
		return
	}
	chosen := choices[(slices.Index(choices, now)+1)%len(choices)]
	s.change(change.ofLogAxes, func(next *State) { next.Recipe.Log = chosen.String() })
}

func (c change) ofLogAxes() string {
	const rest = " The fit is the same. Press o for the next choice."
	switch f := c.after; f.scene.Logs {
	case scene.Logs{X: true}:
		return "Log axis for " + f.Axis.Name + "." + rest
	case scene.Logs{Y: true}:
		return "Log axis for " + f.Response() + "." + rest
	case scene.Logs{X: true, Y: true}:
		return "Both axes are logarithmic." + rest
	default:
		return "Both axes are linear." + rest
	}
}
