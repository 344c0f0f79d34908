package source

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

// ErrChanged means that the bytes of a file are no longer those that were opened.
var ErrChanged = errors.New("the file changed while it was being read; try again once it is complete")

// File opens a path. Reading gives one version of the file, or else [ErrChanged]: a small file
// is copied to memory, and a large one is checked as it is read. A FIFO or a device behaves as a [Pipe].
func File(path string) (*Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, InFile(path, err)
	}
	source, err := fromFile(path, file)
	if err != nil || source.closer == nil {
		_ = file.Close() // only read from
	}
	return source, InFile(path, err)
}

func fromFile(path string, file *os.File) (*Source, error) {
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("this is a folder; name a data file inside it")
	case !info.Mode().IsRegular():
		source := Pipe(path, file)
		source.pipe.owned = file
		return source, nil
	case info.Size() == 0: // as under /proc, where a file has text all the same
		content, err := io.ReadAll(file)
		return &Source{name: path, data: bytes.NewReader(content), size: int64(len(content)), opened: info}, err
	}
	checked := newCheckedFile(file, info)
	if info.Size() > memoryLimit {
		// Knowing the end tells a file that was added to from one that was written again with the same start.
		_, err := checked.ReadAt(make([]byte, 1), info.Size()-1)
		return &Source{name: path, data: checked, size: info.Size(), opened: info, closer: file}, err
	}
	content := make([]byte, info.Size())
	_, err = checked.ReadAt(content, 0)
	return &Source{name: path, data: bytes.NewReader(content), size: info.Size(), opened: info}, err
}

// Outdated reports whether the source is a file whose path no longer leads to what was opened.
func (s *Source) Outdated() bool {
	if s.opened == nil {
		return false
	}
	now, err := os.Stat(s.name)
	return err != nil || !sameVersion(s.opened, now)
}

func sameVersion(a, b os.FileInfo) bool {
	return os.SameFile(a, b) && a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
}

// Verify returns [ErrChanged] if what has been read of a large file is no longer in it.
func (s *Source) Verify() error {
	if checked, ok := s.data.(*checkedFile); ok {
		return checked.verify()
	}
	return nil
}

// Extends reports whether a file starts with all the bytes of an earlier version.
func (s *Source) Extends(earlier *Source) bool {
	before, after := make([]byte, pageBytes), make([]byte, pageBytes)
	for at := int64(0); at < earlier.size; at += pageBytes {
		size := int(min(pageBytes, earlier.size-at))
		n, _ := earlier.ReadAt(before[:size], at) // a failure reads less
		m, _ := s.ReadAt(after[:size], at)
		if n < size || m < size || !bytes.Equal(before[:size], after[:size]) {
			return false
		}
	}
	return true
}

// pageBytes is how much of a file has one checksum. Reads of whole pages need no copy.
const pageBytes = 64 << 10

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// checkedFile reads the bytes that a file had when it was opened, and ignores any added since. A page must
// match its first reading, and the first readings are confirmed together as soon as there is one of every page.
type checkedFile struct {
	file    *os.File
	opened  os.FileInfo
	sums    []atomic.Uint64 // by page: 0 until it is read, and then its checksum plus 1
	unread  atomic.Int64    // pages
	changed atomic.Bool
	kept    [31]keptPage // by page number, in rotation
}

// A keptPage was read for a part of it. The next read most often wants the rest.
type keptPage struct {
	mu    sync.Mutex
	start int64
	text  []byte
}

func newCheckedFile(file *os.File, opened os.FileInfo) *checkedFile {
	f := &checkedFile{file: file, opened: opened, sums: make([]atomic.Uint64, (opened.Size()+pageBytes-1)/pageBytes)}
	f.unread.Store(int64(len(f.sums)))
	return f
}

func (f *checkedFile) ReadAt(b []byte, offset int64) (int, error) {
	end := min(offset+int64(len(b)), f.opened.Size())
	if offset >= end {
		return 0, io.EOF
	}
	for at := offset; at < end; {
		size, err := f.readSome(b[at-offset:end-offset], at)
		if err != nil {
			return 0, err
		}
		at += int64(size)
	}
	if n := int(end - offset); n < len(b) {
		return n, io.EOF
	}
	return len(b), nil
}

// readSome reads as many whole pages as fit, or else part of one.
func (f *checkedFile) readSome(b []byte, offset int64) (int, error) {
	within := offset % pageBytes
	if whole := len(b) / pageBytes * pageBytes; within == 0 && whole > 0 {
		return whole, f.readPages(b[:whole], offset)
	}
	start := offset - within
	kept := &f.kept[start/pageBytes%int64(len(f.kept))]
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if len(kept.text) == 0 || kept.start != start || f.changed.Load() {
		size := int(min(pageBytes, f.opened.Size()-start))
		kept.start, kept.text = start, slices.Grow(kept.text[:0], size)[:size]
		if err := f.readPages(kept.text, start); err != nil {
			kept.text = kept.text[:0]
			return 0, err
		}
	}
	return copy(b, kept.text[within:]), nil
}

func (f *checkedFile) readPages(pages []byte, offset int64) error {
	if _, err := f.file.ReadAt(pages, offset); errors.Is(err, io.EOF) {
		f.changed.Store(true)
	} else if err != nil {
		return err
	}
	for at := 0; at < len(pages) && !f.changed.Load(); at += pageBytes {
		sum := uint64(crc32.Checksum(pages[at:min(at+pageBytes, len(pages))], castagnoli)) + 1
		known := &f.sums[(offset+int64(at))/pageBytes]
		if known.CompareAndSwap(0, sum) && f.unread.Add(-1) == 0 {
			return f.verify()
		}
		if known.Load() != sum {
			f.changed.Store(true)
		}
	}
	if f.changed.Load() {
		return ErrChanged
	}
	return nil
}

// verify reads the known pages again, if the file was written to after it was opened.
func (f *checkedFile) verify() error {
	now, err := f.file.Stat()
	if err != nil || sameVersion(f.opened, now) {
		return err
	}
	page := make([]byte, pageBytes)
	for i := range f.sums {
		if f.sums[i].Load() == 0 {
			continue
		}
		at := int64(i) * pageBytes
		if err := f.readPages(page[:min(pageBytes, f.opened.Size()-at)], at); err != nil {
			return err
		}
	}
	// A line that went on past the old end was read in part.
	seam := page[:2]
	if n, _ := f.file.ReadAt(seam, f.opened.Size()-1); n == len(seam) && !bytes.ContainsAny(seam, "\r\n") {
		f.changed.Store(true)
		return ErrChanged
	}
	return nil
}
