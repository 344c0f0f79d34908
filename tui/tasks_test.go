package tui

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/credible/credible/tui/session"
)

// With the posterior and the solver taken away, any computing panics. A task recovers from that; Update and View do not.
func TestOnlyTasksCompute(t *testing.T) {
	t.Chdir(t.TempDir())
	answers := map[string]string{"g": "40", "y": "3", "=": "level=0.5", "w": "out", "f": "y ~ x"}
	for _, opening := range []string{"lesson d b m", "lesson 2", "sine b left", "sine 2", "sine 3", "sine ] 4", "sine 5"} {
		example, keys, _ := strings.Cut(opening, " ")
		open := func() *user { return open(t, "example:"+example, "").keys("j " + keys) }
		for _, b := range open().bindings() {
			name := strings.Replace(b.Key.Keys()[0], " ", "space", 1)
			u := open()
			result := session.Worker{}.Scene(u.fit()).Result
			result.Posterior, result.Data.Solver = nil, nil
			u.sees("Weights").resize(100, 30).keys(name)
			if answer, asks := answers[name]; asks {
				u.answer(answer)
			}
			u.sees("example:")
		}
	}
}

func TestFastKeysEndWhereSlowOnesDo(t *testing.T) {
	source := synthetic(t, 4000, 12)
	for _, keys := range []string{
		"left left left left right up up left n b left",
		"] left l l H + j j space u U x x l 0 p l p",
		"down down n n up r , , . R left h",
		"a enter e down enter left g 7 enter m",
		"left 2 + j + + J - left",
	} {
		slow, fast := open(t, source, "y ~ .").keys(keys), open(t, source, "y ~ .")
		fast.session.Jobs.Patient = false
		fast.session.Jobs.Tick = time.Hour // so that no load counts as slow
		var commands []tea.Cmd
		for name := range strings.FieldsSeq(keys) {
			_, cmd := fast.Update(keyMessage(name))
			commands = append(commands, cmd)
		}
		fast.await(make(chan tea.Msg, 256), tea.Batch(commands...), func() bool { return fast.settled() && !fast.session.View.Stale() })
		end := func(u *user) string { // without the message, which tells of the last step that was shown
			return fmt.Sprint(u.session.Command(), u.camera().Frame, u.camera().Probe, strings.Split(u.View(), "\n")[:21])
		}
		if end(fast) != end(slow) {
			t.Errorf("%s ended, fast, at\n%s\nand slowly at\n%s", keys, end(fast), end(slow))
		}
	}
}

func TestShiftStepsByTen(t *testing.T) {
	lesson(t).keys("shift+up").sees("σ 10 known").keys("shift+down shift+down").sees("σ 0.1 known").keys("shift+left").sees("τ 0.2 ")
}

func TestDraggingAnAdjustedPointMovesItsReadingAsFar(t *testing.T) {
	// y = a + 10b exactly, so with b held at 2 the row (4, 5, 54) is drawn at 24.
	u := open(t, writeFile(t, "a,b,y\n1,1,11\n2,3,32\n3,2,23\n4,5,54\n5,0,5\n"), "y ~ a + b").resize(160, 60)
	u.keys("=").answer("flat 0.1").keys("0")
	u.point(tea.MouseActionPress, tea.MouseButtonLeft, 4, 24).point(tea.MouseActionMotion, tea.MouseButtonLeft, 4, 22)
	if y := u.fit().Data.Rows[3].Y; math.Abs(y-52) > 0.5 {
		t.Errorf("the reading became %v, want 52", y)
	}
}

func TestChecksThatMakeWayForAFitAreFinishedAfterwards(t *testing.T) {
	source := synthetic(t, 500, 1)
	for _, keys := range []string{"d", "= enter", "f +z enter"} { // the same result, an equal one, and none
		u := open(t, source, "")
		u.session.Jobs.Patient = false
		var commands []tea.Cmd
		for name := range strings.FieldsSeq("up " + keys) {
			_, cmd := u.Update(keyMessage(name))
			commands = append(commands, cmd)
		}
		u.await(make(chan tea.Msg, 256), tea.Batch(commands...), func() bool { return u.settled() && !u.session.View.Stale() })
		if !u.session.View.Checks.Fit.NoiseKnown {
			t.Errorf("after %s, the checks are of the first fit", keys)
		}
	}
}
