package source

import (
	"bytes"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/credible/credible/internal/parallel"
)

var errPipeSpent = errors.New("the piped input was already read and not kept")

// pipe makes a stream readable at any offset by remembering it.
type pipe struct {
	input     io.Reader
	owned     io.Closer // the input, if this package opened it
	store     spool
	following sync.Once

	inputLock sync.Mutex // held while blocked on input; guards buffer
	buffer    []byte

	mu sync.Mutex
	pipeState
}

// pipeState is what has arrived so far.
type pipeState struct {
	start   []byte        // the first bytes, which tell the container
	wrapped bool          // that is not plain text
	size    int64         // bytes stored
	lines   int64         // bytes up to the last line break
	end     error         // why no more will be stored; io.EOF is the normal end
	changed chan struct{} // closed and replaced when any of these changes
}

func (p *pipe) state() pipeState {
	p.mu.Lock()
	defer p.mu.Unlock()
	state := p.pipeState
	if p.end != nil {
		state.lines = p.size
	} else if p.wrapped {
		state.lines = 0
	}
	return state
}

// record notes that data was stored, and that the input ended if end is not nil.
func (p *pipe) record(data []byte, end error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.start) < magicBytes {
		p.start = append(p.start, data[:min(len(data), magicBytes-len(p.start))]...)
		p.wrapped = containerOf(p.start) != plainText
	}
	if i := bytes.LastIndexAny(data, "\r\n"); i >= 0 {
		p.lines = p.size + int64(i) + 1
	}
	p.size += int64(len(data))
	if p.end == nil {
		p.end = end
	}
	close(p.changed)
	p.changed = make(chan struct{})
}

// pull stores one more read of the input, unless more than size bytes are stored already.
func (p *pipe) pull(size int64) {
	p.inputLock.Lock()
	defer p.inputLock.Unlock()
	if state := p.state(); state.size > size || state.end != nil {
		return
	}
	n, end := p.readInput()
	if _, err := p.store.Write(p.buffer[:n]); err != nil {
		n, end = 0, err
	}
	p.record(p.buffer[:n], end)
}

func (p *pipe) readInput() (n int, err error) {
	defer parallel.Recover(&err)
	return p.input.Read(p.buffer)
}

// drain stores the input until it ends.
func (p *pipe) drain() {
	for state := p.state(); state.end == nil; state = p.state() {
		p.pull(state.size)
	}
}

// ReadAt blocks until the bytes have arrived or the input has ended.
func (p *pipe) ReadAt(b []byte, offset int64) (int, error) {
	state := p.state()
	for ; state.size < offset+int64(len(b)) && state.end == nil; state = p.state() {
		p.pull(state.size)
	}
	n, err := p.store.ReadAt(b, offset)
	if errors.Is(err, io.EOF) {
		err = state.end
	}
	return n, err
}

func (p *pipe) Close() error {
	p.record(nil, os.ErrClosed)
	if p.owned != nil {
		_ = p.owned.Close() // only read from
	}
	return p.store.Close()
}

// detach stops the storing, so that the caller can read the input directly. It
// fails if the input has ended, or if bytes beyond offset have been stored.
func (p *pipe) detach(offset int64) bool {
	p.inputLock.Lock()
	defer p.inputLock.Unlock()
	if state := p.state(); state.size > offset || state.end != nil {
		return false
	}
	p.record(nil, errPipeSpent)
	return true
}

// lastReader reads what a pipe has stored and then takes over its input.
type lastReader struct {
	pipe     *pipe
	offset   int64
	detached bool
}

func (r *lastReader) Read(b []byte) (int, error) {
	stored := r.pipe.state().size - r.offset
	r.detached = r.detached || stored == 0 && r.pipe.detach(r.offset)
	if r.detached {
		return r.pipe.input.Read(b)
	}
	// If nothing was stored, the failed detach shows that a byte or the end is ready, so this never waits.
	n, err := r.pipe.ReadAt(b[:min(int64(len(b)), max(stored, 1))], r.offset)
	r.offset += int64(n)
	return n, err
}
