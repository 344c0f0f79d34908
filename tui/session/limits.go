package session

import (
	"fmt"

	"github.com/credible/credible/internal/limits"
	"github.com/credible/credible/internal/text"
)

// ShowLimits states the limits of a calibration, and moves the probe to the detection limit.
func ShowLimits(s *Session) {
	f := s.View.Fit
	s.View.Say("Finding the limits…")
	find := func(Worker) (limits.Limits, error) { return limits.Find(f.result, f.Slice, 1) }
	start(s.Jobs, &s.solving, glance, find, func(l limits.Limits, err error) {
		if err != nil {
			s.complain(err)
			return
		}
		s.steer(func(v *ViewState) {
			if l.Detection.At <= f.Axis.Max {
				v.Camera.jump(v.Fit, l.Detection.At)
			}
			v.Say(describeLimits(f, l))
		})
	})
}

func describeLimits(f *Fit, l limits.Limits) string {
	decision := l.Decision.String()
	if l.Decision.Exists() {
		decision += fmt.Sprintf(" (%s %s %s)", f.Data.Design.Reading(), l.Side(), l.Threshold())
	}
	words := fmt.Sprintf("%s limits of %s: decision %s, detection %s, quantification %s.",
		text.Level(f.Settings.Level), f.Axis.Name, decision, l.Detection, l.Quantification)
	if notes := l.Notes(f.Axis); notes != nil {
		words += " " + notes[0].Finding
	}
	return words
}
