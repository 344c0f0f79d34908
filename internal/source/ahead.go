package source

import "context"

// Text is inflated in pieces of this size, and at most this many pieces ahead of its reader.
const (
	pieceBytes  = 256 << 10
	piecesAhead = 16
)

// InflateAhead gives gzip a goroutine that does nothing but inflate until ctx is done, since every other stage waits
// for that one. It must precede the first read, and every Fill must then have this ctx. It leaves other text alone.
func (s *Stream) InflateAhead(ctx context.Context) {
	if s.text.container != gzipped {
		return
	}
	s.ahead = &readAhead{full: make(chan piece, piecesAhead), spare: make(chan []byte, piecesAhead)}
	for range piecesAhead {
		s.ahead.spare <- nil // allocated when first needed
	}
	go s.ahead.run(ctx, s.read)
}

// A readAhead passes pieces of text from one goroutine to another, and their memory back.
type readAhead struct {
	full    chan piece
	spare   chan []byte
	current piece
	used    int // bytes of current
}

type piece struct {
	text []byte
	last bool
	err  error // of the last
}

func (a *readAhead) run(ctx context.Context, fill func([]byte) (int, error)) {
	for ctx.Err() == nil {
		select {
		case text := <-a.spare:
			if text == nil {
				text = make([]byte, pieceBytes)
			}
			size, err := fill(text)
			last := err != nil || size < len(text)
			a.full <- piece{text[:size], last, err}
			if last {
				return
			}
		case <-ctx.Done():
		}
	}
}

// fill is [Stream.Fill].
func (a *readAhead) fill(ctx context.Context, data []byte) (size int, err error) {
	for {
		n := copy(data[size:], a.current.text[a.used:])
		size += n
		a.used += n
		switch {
		case a.used < len(a.current.text):
			return size, nil
		case a.current.last, size == len(data):
			return size, a.current.err
		}
		select {
		case next := <-a.full:
			if a.current.text != nil {
				a.spare <- a.current.text
			}
			a.current = next
			a.used = 0
		case <-ctx.Done():
			return size, ctx.Err()
		}
	}
}
