package source

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"sync/atomic"

	"github.com/credible/credible/internal/parallel"
)

// A Text is a source whose container is known.
type Text struct {
	*Source
	container container
	// Encoding is what --encoding named, or else unsettled. Whoever reads the text settles it, and decodes.
	Encoding Encoding
}

// Text reads the first bytes of the source to learn how it wraps its text.
func (s *Source) Text(ctx context.Context) (Text, error) {
	start := make([]byte, magicBytes)
	n, err := Text{Source: s}.Stream(false).Fill(ctx, start)
	return Text{Source: s, container: containerOf(start[:n])}, err
}

// IsZip reports whether the source is a zip archive, which has parts in place of one text.
func (t Text) IsZip() bool { return t.container == zipped }

// Seekable reports whether Size and ReadAt describe the text itself. Other text must be streamed.
func (t Text) Seekable() bool {
	return t.pipe == nil && t.container == plainText && t.Encoding.streamed == nil
}

// A Stream reads a text in order, with gzip, UTF-16 and a named encoding undone.
type Stream struct {
	text      Text
	raw       countingReader
	unwrapped io.Reader  // nil before the first read
	ahead     *readAhead // nil unless another goroutine does the reading
}

// Stream reads from the start. With last, a pipe stops keeping its input and cannot be read again.
func (t Text) Stream(last bool) *Stream {
	s := &Stream{text: t}
	switch {
	case t.pipe == nil:
		s.raw.inner = io.NewSectionReader(t, 0, t.size)
	case last:
		s.raw.inner = &lastReader{pipe: t.pipe}
	default:
		s.raw.inner = io.NewSectionReader(t, 0, math.MaxInt64)
	}
	return s
}

// Consumed returns how many bytes of the source have been read.
func (s *Stream) Consumed() int64 { return s.raw.count.Load() }

// Fill reads until data is full or the text ends. A read that waits on a pipe is
// abandoned when ctx is done, so after an error the caller must not touch data.
func (s *Stream) Fill(ctx context.Context, data []byte) (int, error) {
	if s.ahead != nil {
		return s.ahead.fill(ctx, data)
	}
	if s.text.pipe == nil {
		return s.read(data)
	}
	var size int
	done := make(chan error, 1)
	go func() {
		var err error
		size, err = s.read(data)
		done <- err
	}()
	select {
	case err := <-done:
		return size, err
	case <-ctx.Done():
		return 0, ctx.Err()
	}
}

func (s *Stream) read(data []byte) (size int, err error) {
	defer parallel.Recover(&err)
	if s.unwrapped == nil {
		s.unwrapped, err = unwrap(&s.raw, s.text.container, s.text.Encoding.streamed)
	}
	if err == nil {
		size, err = Fill(s.unwrapped, data)
	}
	if err != nil && s.text.container == gzipped && !errors.Is(err, ErrChanged) {
		err = fmt.Errorf("the gzip data is damaged or cut short (%w); copy or download it again", err)
	}
	return size, err
}

// Fill reads until data is full or r ends, which is no error. With io.ReadFull, that
// end would look the same as an io.ErrUnexpectedEOF from a truncated archive.
func Fill(r io.Reader, data []byte) (size int, err error) {
	for size < len(data) && err == nil {
		var n int
		n, err = r.Read(data[size:])
		size += n
	}
	if err == io.EOF {
		err = nil
	}
	return size, err
}

// countingReader counts bytes for progress reports.
type countingReader struct {
	inner io.Reader
	count atomic.Int64
}

func (r *countingReader) Read(b []byte) (int, error) {
	n, err := r.inner.Read(b)
	r.count.Add(int64(n))
	return n, err
}
