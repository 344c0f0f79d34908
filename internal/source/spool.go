package source

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// spool is append-only storage: memoryLimit bytes in memory and the rest in a
// temporary file that vanishes with the process. It is safe for concurrent use.
type spool struct {
	mu     sync.RWMutex
	memory []byte
	file   *os.File
	size   int64
	closed bool
}

func (s *spool) Write(b []byte) (_ int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, os.ErrClosed
	}
	kept := min(len(b), memoryLimit-len(s.memory))
	if kept < len(b) && s.file == nil {
		s.file, err = vanishingFile()
	}
	if kept < len(b) && err == nil {
		_, err = s.file.Write(b[kept:])
	}
	if err != nil {
		return 0, fmt.Errorf("cannot keep the data in a temporary file: %w", err)
	}
	if len(s.memory)+kept > memoryLimit/16 { // growing by steps would leave several times the limit as garbage
		s.memory = slices.Grow(s.memory, memoryLimit-len(s.memory))
	}
	s.memory = append(s.memory, b[:kept]...)
	s.size += int64(len(b))
	return len(b), nil
}

func (s *spool) ReadAt(b []byte, offset int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.closed {
		return 0, os.ErrClosed
	}
	n := copy(b, s.memory[min(offset, int64(len(s.memory))):])
	if n == len(b) {
		return n, nil
	}
	if s.file == nil {
		return n, io.EOF
	}
	more, err := s.file.ReadAt(b[n:], offset+int64(n)-memoryLimit)
	return n + more, err
}

func (s *spool) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	file := s.file
	s.memory, s.file, s.closed = nil, nil, true
	if file == nil {
		return nil
	}
	return file.Close()
}
