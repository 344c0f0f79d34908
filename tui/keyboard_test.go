//go:build unix

package tui

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// hear gives a keyboard each read and then a pause, and returns what came of them: bytes, <keys> and (whether it is light).
func hear(t *testing.T, awaited bool, pause time.Duration, reads ...string) string {
	heard := make(chan string, 100)
	synctest.Test(t, func(t *testing.T) {
		query := newBackgroundQuery(t.Context(), func(msg tea.Msg) { heard <- fmt.Sprintf("<%v>", msg) })
		query.asked.Store(awaited)
		k := &keyboard{query: query, onReply: func(light bool) { heard <- fmt.Sprintf("(%v)", light) }}
		for _, read := range reads {
			heard <- string(k.strip([]byte(read), false))
			time.Sleep(pause)
		}
	})
	var all strings.Builder
	for range len(heard) {
		all.WriteString(<-heard)
	}
	return all.String()
}

func TestReplyIsNeverTyped(t *testing.T) {
	for reply, want := range map[string]string{
		"\x1b]11;rgb:ffff/fefe/f0f0\a": "(true)", "\x1b]11;rgb:1c/1c/1c\x1b\\": "(false)", "\x1b]11;rgba:ffff/ffff/ffff/ffff\a": "(true)",
	} {
		for first := 1; first < len(reply); first++ {
			for second := first; second < len(reply); second++ {
				got := hear(t, true, replyPause/2, "a"+reply[:first], reply[first:second], reply[second:], "b")
				if got != "a"+want+"b" {
					t.Errorf("%q cut at %d and %d gave %q", reply, first, second, got)
				}
			}
			// After a long pause, a lone Esc has to be taken for the key.
			got := hear(t, true, time.Minute, reply[:first], reply[first:])
			if got != want && (first > 1 || got != "<esc>"+want) {
				t.Errorf("%q paused at %d gave %q", reply, first, got)
			}
		}
	}
}

func TestKeysThatResembleTheReply(t *testing.T) {
	for _, c := range []struct {
		awaited bool
		pause   time.Duration
		reads   []string
		want    string
	}{
		{true, time.Second, []string{"\x1b"}, "<esc>"},
		{false, 0, []string{"\x1b"}, "<esc>"},
		{true, 0, []string{"\x1b", "q"}, "<esc>q"},
		{true, 0, []string{"\x1b", "\x1b[D\x1b[C"}, "<esc>\x1b[D\x1b[C"},
		{true, time.Second, []string{"\x1b", "]", "1"}, "<esc><]><1>"},
		{true, 0, []string{"\x1b]11;rgb:0/0/0\a", "\x1b", "]"}, "(false)<esc>]"},
		{true, 0, []string{"\x1b]11;rgb:ff", "q"}, "q"},
		{true, 0, []string{"\x1b]11;rgb:ff", "\x1b[D"}, "\x1b[D"},
	} {
		if got := hear(t, c.awaited, c.pause, c.reads...); got != c.want {
			t.Errorf("%q gave %q, want %q", c.reads, got, c.want)
		}
	}
}
