package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// BenchmarkKey times Update and View for a key at 240×60 with learned noise.
// Checks, which run after the frame, are left out.
func BenchmarkKey(b *testing.B) {
	for _, data := range []struct{ name, source, formula string }{
		{"rows=3", "example:lesson", ""},
		{"rows=200000", synthetic(b, 200_000, 1), ""},
		{"inputs=20", synthetic(b, 20_000, 20), "y ~ ."},
	} {
		for view, title := range []string{"Fit", "Weights", "Prior", "Checks", "Data"} {
			b.Run(data.name+"/"+title, func(b *testing.B) {
				u := open(b, data.source, data.formula).resize(240, 60).keys("=").answer("noise=learn").keys(fmt.Sprint(view + 1))
				u.theme = trueColour
				u.session.Jobs.Patient = false
				for i := 0; b.Loop(); i++ {
					_, cmd := u.Update(keyMessage([]string{"left", "right"}[i%2]))
					u.land(cmd)
					u.View()
				}
			})
		}
	}
}

// BenchmarkTargetKey is BenchmarkKey with a target.
func BenchmarkTargetKey(b *testing.B) {
	for name, source := range map[string]string{"plain": synthetic(b, 20_000, 1), "series": "example:disk"} {
		b.Run(name, func(b *testing.B) {
			u := open(b, source, "").resize(240, 60).keys("y").answer("100")
			u.theme = trueColour
			u.session.Jobs.Patient = false
			for i := 0; b.Loop(); i++ {
				_, cmd := u.Update(keyMessage([]string{"left", "right"}[i%2]))
				u.land(cmd)
				u.View()
			}
		})
	}
}

// BenchmarkSeriesKey times a key and its opposite on a series, as BenchmarkKey does. The first three need no new search for scales.
func BenchmarkSeriesKey(b *testing.B) {
	for _, rows := range []int{45, 300, 10_000, 1_000_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			u := open(b, hourly(b, rows), "").resize(240, 60)
			u.theme = trueColour
			u.session.Jobs.Patient = false
			for _, c := range []struct{ name, view, keys string }{
				{"prior", "1", "left right"}, {"probe", "1", "h l"}, {"plain", "1", "i i"}, {"drift", "1", "> > > > < < < <"},
				{"backtest", "1", ", , , , . . . ."},
				{"Weights", "2", "left right"}, {"Prior", "3", "left right"}, {"Checks", "4", "left right"},
				{"Data", "5", "left right"}, {"Parts", "6", "left right"},
			} {
				b.Run(c.name, func(b *testing.B) {
					keys := strings.Fields(c.keys)
					u.keys("R " + c.view)
					var first time.Duration
					for i := 0; b.Loop(); i++ {
						began := time.Now()
						_, cmd := u.Update(keyMessage(keys[i%len(keys)]))
						u.View()
						first += time.Since(began)
						u.land(cmd)
						u.View()
					}
					b.ReportMetric(float64(first.Microseconds())/1000/float64(b.N), "ms/first-frame")
				})
			}
		})
	}
}

// BenchmarkDrag times one movement of a point, from the mouse to the frame.
func BenchmarkDrag(b *testing.B) {
	for _, rows := range []int{30, 10_000} {
		b.Run(fmt.Sprint("rows=", rows), func(b *testing.B) {
			u := open(b, synthetic(b, rows, 1), "").resize(240, 60)
			u.theme = trueColour
			dot := u.fit().Dots[0]
			u.point(tea.MouseActionPress, tea.MouseButtonLeft, dot.X, dot.Y)
			u.session.Jobs.Patient = false
			for i := 0; b.Loop(); i++ {
				_, cmd := u.Update(tea.MouseMsg{X: 80 + i%9, Y: 15 + i%5, Action: tea.MouseActionMotion, Button: tea.MouseButtonLeft})
				u.land(cmd)
				u.View()
			}
		})
	}
}

// land waits until the fit on screen is the one wanted.
func (u *user) land(first tea.Cmd) {
	u.await(make(chan tea.Msg, 64), first, func() bool { return u.settled() })
}
