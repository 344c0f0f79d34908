package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// BenchmarkKey times a key at 240×60 with learned noise, until the view has all that it derives from the new fit.
// Checks, which run after the frame, are left out.
func BenchmarkKey(b *testing.B) {
	for _, data := range []struct {
		name         string
		rows, inputs int
		keys         string
	}{
		{"rows=3", 3, 1, ""},
		{"rows=200000", 200_000, 1, ""},
		{"inputs=20", 20_000, 20, ""},
		{"weights=200", 20_000, 199, ""},
		{"uneven", 20_000, 1, "N"},
	} {
		b.Run(data.name, func(b *testing.B) {
			u := open(b, synthetic(b, data.rows, data.inputs), "y ~ .").keys("=").answer("noise=learn").keys(data.keys)
			u.resize(240, 60).theme = trueColour
			for view, title := range []string{"Fit", "Weights", "Prior", "Checks", "Data", "target"} {
				u.session.Jobs.Patient = true
				u.keys(fmt.Sprint(view%5 + 1))
				if title == "target" {
					u.keys("y").answer("1")
				}
				b.Run(title, func(b *testing.B) { u.timeKeys(b, "left", "right") })
			}
		})
	}
}

// timeKeys presses keys in turn, and draws the first frame and the last of each.
func (u *user) timeKeys(b *testing.B, keys ...string) {
	u.session.Jobs.Patient = false
	var first time.Duration
	for i := 0; b.Loop(); i++ {
		began := time.Now()
		_, cmd := u.Update(keyMessage(keys[i%len(keys)]))
		u.View()
		first += time.Since(began)
		if !u.settled() {
			u.land(cmd)
			u.View()
		}
	}
	b.ReportMetric(float64(first.Microseconds())/1000/float64(b.N), "ms/first-frame")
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
					u.keys("R "+c.view).timeKeys(b, strings.Fields(c.keys)...)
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
