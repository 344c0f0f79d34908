package source

import (
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
)

// spool is append-only storage: in memory up to memoryLimit bytes, and beyond that all in a
// temporary file that vanishes with the process. It is safe for concurrent use.
type spool struct {
	mu     sync.RWMutex
	memory []byte
	file   *os.File
	size   int64
	closed bool
}

func (s *spool) Write(b []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return 0, os.ErrClosed
	}
	if s.size+int64(len(b)) <= memoryLimit && s.file == nil {
		if len(s.memory)+len(b) > cap(s.memory) { // append's small steps would leave several times the size as garbage
			s.memory = slices.Grow(s.memory, min(max(len(b), 3*len(s.memory)), memoryLimit-len(s.memory)))
		}
		s.memory = append(s.memory, b...)
	} else if err := s.spill(b); err != nil {
		return 0, fmt.Errorf("cannot keep the data in a temporary file: %w", err)
	}
	s.size += int64(len(b))
	return len(b), nil
}

// spill appends to the file, which at first takes over what is in memory.
func (s *spool) spill(b []byte) error {
	if s.file == nil {
		file, err := vanishingFile()
		if err != nil {
			return err
		}
		if _, err := file.Write(s.memory); err != nil {
			_ = file.Close() // a temporary file
			return err
		}
		s.file, s.memory = file, nil
	}
	_, err := s.file.Write(b)
	return err
}

func (s *spool) ReadAt(b []byte, offset int64) (int, error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.closed {
		return 0, os.ErrClosed
	}
	if s.file != nil {
		return s.file.ReadAt(b, offset)
	}
	n := copy(b, s.memory[min(offset, int64(len(s.memory))):])
	if n < len(b) {
		return n, io.EOF
	}
	return n, nil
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
