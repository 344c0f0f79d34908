//go:build unix

package tui

import (
	"io"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
)

// painter writes the rows of each frame that differ from those on screen, as soon as it is given the frame. It writes in
// the background, so a slow terminal holds up no key, and skips the frames that are overtaken meanwhile.
type painter struct {
	out    io.Writer
	writer sync.WaitGroup

	mutex  sync.Mutex
	wanted []string // the newest frame, until it is taken to be written
	shown  []string
	busy   bool // whether the writer is running
}

// paint asks for a frame of the window's height. Its last column must be blank, since erasing the rest of a row clears that.
func (p *painter) paint(frame string) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.wanted = strings.Split(frame, "\n")
	if !p.busy {
		p.busy = true
		p.writer.Go(p.write)
	}
}

// forget makes the next frame be written whole, for when something else has changed the screen.
func (p *painter) forget() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.wanted, p.shown = nil, nil
}

// finish waits until nothing is left to write.
func (p *painter) finish() { p.writer.Wait() }

func (p *painter) write() {
	for changes := p.next(); changes != nil; changes = p.next() {
		_, _ = p.out.Write(changes) // a terminal that has gone sends SIGHUP
	}
}

// next returns what turns the screen into the newest frame, or nil if it is that already.
func (p *painter) next() (changes []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for y, row := range p.wanted {
		if y < len(p.shown) && row == p.shown[y] {
			continue
		}
		changes = append(changes, ansi.CursorPosition(1, y+1)...)
		changes = append(changes, row...)
		changes = append(changes, ansi.EraseLineRight...)
	}
	if p.wanted != nil {
		p.wanted, p.shown = nil, p.wanted
	}
	p.busy = changes != nil
	return changes
}
