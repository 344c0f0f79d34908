// Package source presents a file, a pipe or gzip as text that can be read again.
//
// A [Source] is the bytes, and [Source.Text] finds how they wrap their text. Plain
// text of known size can be read at any offset, and any text as a [Stream]. A pipe
// is kept as it is read, and [Source.Snapshot] gives the lines that have arrived.
package source

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"os"
)

// memoryLimit is the size up to which a file or a pipe is held in memory.
const memoryLimit = 4 << 20

// A Source is bytes that can be read again and again. It is safe for concurrent use.
type Source struct {
	name    string
	data    io.ReaderAt
	size    int64       // of data, unless it is a pipe
	pipe    *pipe       // nil if the size is known
	partial bool        // a snapshot that more bytes will follow
	closer  io.Closer   // may be nil
	opened  os.FileInfo // of a regular file, when it was opened
}

// Bytes returns a source that reads data, which must not change afterwards.
func Bytes(name string, data []byte) *Source {
	return &Source{name: name, data: bytes.NewReader(data), size: int64(len(data))}
}

// Pipe returns a source that reads r once, as far as needed, and remembers
// it: a few megabytes in memory, or else all in an unlinked temporary file.
func Pipe(name string, r io.Reader) *Source {
	p := &pipe{input: r, buffer: make([]byte, 64<<10), pipeState: pipeState{changed: make(chan struct{})}}
	return &Source{name: name, data: p, pipe: p, closer: p}
}

// Written returns a source of the bytes that write produces, kept as a [Pipe] keeps its input.
func Written(name string, write func(io.Writer) error) (*Source, error) {
	store := &spool{}
	if err := write(store); err != nil {
		_ = store.Close() // a temporary file
		return nil, err
	}
	return &Source{name: name, data: store, size: store.size, closer: store}, nil
}

// Size returns the number of bytes in the source, or 0 for a pipe.
func (s *Source) Size() int64 { return s.size }

// Piped reports whether the source is a pipe, or a snapshot of one.
func (s *Source) Piped() bool {
	_, piped := s.data.(*pipe)
	return piped
}

// OnlyCopy reports whether the source is a pipe whose bytes may exist nowhere else, unlike a file redirected to the program.
func (s *Source) OnlyCopy() bool {
	p, piped := s.data.(*pipe)
	if !piped {
		return false
	}
	file, ok := p.input.(*os.File)
	if !ok {
		return true
	}
	info, err := file.Stat()
	return err != nil || !info.Mode().IsRegular()
}

// Partial reports whether the source is a snapshot that more bytes will follow.
func (s *Source) Partial() bool { return s.partial }

// ReadAt reads the bytes as they are stored. On a pipe it waits for them.
func (s *Source) ReadAt(b []byte, offset int64) (int, error) { return s.data.ReadAt(b, offset) }

// Name returns the name that messages use for the source.
func (s *Source) Name() string { return s.name }

// Close releases the source's file. It does not close the reader given to [Pipe].
func (s *Source) Close() error {
	if s.closer == nil {
		return nil
	}
	return s.closer.Close()
}

// Follow starts draining a pipe in the background. It does nothing for a file.
func (s *Source) Follow() {
	if s.pipe != nil {
		s.pipe.following.Do(func() { go s.pipe.drain() })
	}
}

// Snapshot returns the complete lines that have arrived, their size in bytes,
// and whether the input has ended. Compressed and UTF-16 input shows nothing
// until it ends. A file is its own snapshot. A snapshot need not be closed.
func (s *Source) Snapshot() (snap *Source, size int64, done bool) {
	if s.pipe == nil {
		return s, s.size, true
	}
	state := s.pipe.state()
	if state.end != nil && !errors.Is(state.end, io.EOF) {
		return &Source{name: s.name, data: s.pipe, pipe: s.pipe}, state.lines, true // reading it reports the failure
	}
	done = state.end != nil
	return &Source{name: s.name, data: s.pipe, size: state.lines, partial: !done}, state.lines, done
}

// Wait blocks until a snapshot would be larger than size, the input ends or ctx is done.
func (s *Source) Wait(ctx context.Context, size int64) error {
	for s.pipe != nil {
		state := s.pipe.state()
		if state.lines > size || state.end != nil {
			break
		}
		select {
		case <-state.changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// Whole waits for the end of a pipe and returns a source of known size.
func (s *Source) Whole(ctx context.Context) (*Source, error) {
	s.Follow()
	if err := s.Wait(ctx, math.MaxInt64); err != nil {
		return nil, err
	}
	snap, _, _ := s.Snapshot()
	if snap.pipe != nil {
		return nil, snap.pipe.state().end
	}
	return snap, nil
}
