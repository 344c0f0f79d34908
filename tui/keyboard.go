//go:build unix

package tui

import (
	"bytes"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
)

const (
	// replyPause is how long keys that could begin the reply are held back for the rest of it.
	replyPause = 300 * time.Millisecond

	replyStart = "\x1b]11;"
)

var (
	wholeReply   = regexp.MustCompile(`^\x1b\]11;([^\a\x1b]*)(?:\a|\x1b\\)$`)
	partialReply = regexp.MustCompile(`^\x1b\]11;[[:xdigit:]rg:/#]{0,32}\x1b?$`)
)

// keyboard is the terminal's input, less the reply to a [backgroundQuery]. The reply may be cut at any byte, and its
// first bytes are also keys: Esc, ] and 1.
type keyboard struct {
	*os.File
	query   *backgroundQuery
	onReply func(light bool)

	mutex    sync.Mutex
	answered bool
	held     []byte // what may be the start of the reply
	typed    bool   // whether held began with an Esc that ended a read, as the key does
	released int    // how many bytes of held have been sent as keys; the rest of a reply is still recognised after them
	reads    int
}

// Read implements [io.Reader]. It reads the terminal once, and may return no bytes.
func (k *keyboard) Read(p []byte) (int, error) {
	fresh := make([]byte, len(p)-min(len(k.held), len(replyStart))) // leaves room for held bytes that prove to be keys
	n, err := k.File.Read(fresh)
	return copy(p, k.strip(fresh[:n], n == len(fresh))), err
}

// strip returns the keys in the bytes of one read, which was cut short if it filled its buffer.
func (k *keyboard) strip(fresh []byte, cut bool) (keys []byte) {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	k.reads++
	for _, b := range fresh {
		keys = k.take(keys, b)
	}
	if len(fresh) > 0 && len(k.held) == 1 && !cut {
		k.typed = true
	}
	switch {
	case !k.typed:
	case k.answered:
		k.release()
		k.forget()
	case len(k.held) == 1 && !k.query.awaited():
		k.release()
	default:
		k.releaseAfterPause()
	}
	return keys
}

// take adds a byte to the reply, or else appends it to keys.
func (k *keyboard) take(keys []byte, b byte) []byte {
	if len(k.held) == 0 && b != ansi.ESC {
		return append(keys, b)
	}
	longer := append(k.held, b)
	if strings.HasPrefix(replyStart, string(longer)) || partialReply.Match(longer) {
		k.held = longer
		return keys
	}
	if reply := wholeReply.FindSubmatch(longer); reply != nil {
		k.forget()
		k.accept(string(reply[1]))
		return keys
	}
	broken := k.held
	if k.typed {
		k.release()
	} else if len(broken) < len(replyStart) {
		keys = append(keys, broken...)
	}
	k.forget()
	if len(broken) > len(replyStart) && bytes.HasSuffix(broken, []byte{ansi.ESC}) { // a key follows a reply that never ended
		keys = k.take(keys, ansi.ESC)
	}
	return k.take(keys, b)
}

func (k *keyboard) accept(spelled string) {
	if colour := ansi.XParseColor(spelled); colour != nil {
		red, green, blue, _ := colour.RGBA()
		k.onReply(3*red+6*green+blue > 10*0x8000)
	}
	k.answered = true
	k.query.settle()
}

func (k *keyboard) forget() {
	k.held, k.typed, k.released = nil, false, 0
}

// release sends the held bytes as keys, unless they are surely the reply. As bytes, Esc and a key would be read as Alt.
func (k *keyboard) release() {
	for ; k.released < len(k.held) && len(k.held) < len(replyStart); k.released++ {
		key := tea.KeyMsg{Type: tea.KeyEsc}
		if k.released > 0 {
			key = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{rune(k.held[k.released])}}
		}
		k.query.send(key)
	}
}

func (k *keyboard) releaseAfterPause() {
	reads := k.reads
	time.AfterFunc(replyPause, func() {
		k.mutex.Lock()
		defer k.mutex.Unlock()
		if k.reads == reads {
			k.release()
		}
	})
}
