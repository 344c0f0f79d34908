//go:build unix

package tui

import (
	"bytes"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/vt"

	"github.com/credible/credible/tui/session"
)

func TestPaintedChangesLeaveWhatAWholeFrameWould(t *testing.T) {
	u, random := lesson(t), rand.New(rand.NewPCG(1, 1))
	u.theme = trueColour
	terminal := vt.NewEmulator(80, 24)
	p := painter{out: terminal}
	keys := strings.Fields("left up r d m h ? esc 1 2 3 4 5 f +")
	for range 40 {
		frame := u.keys(keys[random.IntN(len(keys))]).View()
		p.paint(frame)
		p.finish()
		whole := vt.NewEmulator(80, 24)
		must(whole.WriteString(strings.ReplaceAll(frame, "\n", "\r\n")))
		if terminal.Render() != whole.Render() {
			t.Fatalf("the terminal shows\n%s\nwant\n%s", terminal.String(), whole.String())
		}
	}
}

func TestOnlyChangedRowsArePainted(t *testing.T) {
	var out bytes.Buffer
	p := painter{out: &out}
	written := func(frame string) string {
		out.Reset()
		p.paint(frame)
		p.finish()
		return out.String()
	}
	written("one\ntwo")
	if same, other := written("one\ntwo"), written("one\n2"); same != "" || other != "\x1b[2;1H2\x1b[K" {
		t.Errorf("the same frame wrote %q, and another %q", same, other)
	}
	p.forget()
	if whole := written("one\n2"); !strings.Contains(whole, "one") {
		t.Errorf("a forgotten screen got only %q", whole)
	}
}

func TestASlowTerminalSkipsToTheNewestFrame(t *testing.T) {
	terminal, out := io.Pipe()
	p := painter{out: out}
	p.paint("first")
	must(terminal.Read(make([]byte, 1))) // so the painter is held part way through that frame
	p.paint("second")
	p.paint("third")
	go func() {
		p.finish()
		must(0, out.Close())
	}()
	if rest := string(must(io.ReadAll(terminal))); !strings.Contains(rest, "first") || strings.Contains(rest, "second") ||
		!strings.Contains(rest, "third") {
		t.Errorf("it wrote %q", rest)
	}
}

func TestAFrameThatIsPutOffIsDrawnOnce(t *testing.T) {
	var p pacer
	for i, step := range []struct {
		msg                  tea.Msg
		fitting, draw, timer bool
	}{
		{keyMessage("1"), false, true, false},
		{keyMessage("up"), true, false, true}, // a slow fit
		{keyMessage("up"), true, false, false},
		{overdue{}, true, true, false},
		{keyMessage("up"), true, false, true}, // a quick one
		{session.Finished(func() {}), false, true, false},
		{overdue{}, false, false, false},
	} {
		if draw, timer := p.after(step.msg, step.fitting); draw != step.draw || (timer != nil) != step.timer {
			t.Errorf("step %d: draw %v, timer %v", i, draw, timer != nil)
		}
	}
}
