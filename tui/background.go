//go:build unix

package tui

import (
	"context"
	"os"
	"sync/atomic"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

// replyPatience is how long after the query the program stays for the reply, which would otherwise go to the shell.
const replyPatience = time.Second

// backgroundQuery asks the terminal for its background colour, and keeps the program there until the reply is in.
type backgroundQuery struct {
	send    func(tea.Msg)
	due     context.Context // ends when the reply comes or is overdue
	settle  context.CancelFunc
	asked   atomic.Bool
	leaving bool
}

func newBackgroundQuery(ctx context.Context, send func(tea.Msg)) *backgroundQuery {
	due, settle := context.WithCancel(ctx)
	return &backgroundQuery{send: send, due: due, settle: settle}
}

func (q *backgroundQuery) awaited() bool { return q.asked.Load() && q.due.Err() == nil }

// filter is for [tea.WithFilter]. It asks at the first message, when the terminal no longer echoes, and puts off any
// message that hands the terminal back while the reply is awaited.
func (q *backgroundQuery) filter(_ tea.Model, msg tea.Msg) tea.Msg {
	switch msg.(type) {
	case tea.QuitMsg, tea.InterruptMsg, tea.SuspendMsg:
		q.leaving = q.awaited()
		if q.leaving {
			context.AfterFunc(q.due, func() { q.send(msg) })
			return nil
		}
	case tea.KeyMsg, tea.MouseMsg:
		if q.leaving {
			return nil
		}
	default:
		if !q.asked.Swap(true) {
			_, _ = os.Stdout.WriteString(ansi.RequestBackgroundColor) // without a reply the theme stays as it is
			time.AfterFunc(replyPatience, q.settle)
		}
	}
	return msg
}
