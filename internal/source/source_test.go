package source

import (
	"io"
	"testing"
)

func TestLiveGzipShowsNothingUntilItEnds(t *testing.T) {
	const start = "\x1f\x8b\x08\x00\n\n"
	r, w := io.Pipe()
	s := Pipe("f", r)
	s.Follow()
	for _, written := range []string{start, ""} { // the empty write returns once the first is stored
		_, err := io.WriteString(w, written)
		must(t, err)
	}
	if _, size, done := s.Snapshot(); size != 0 || done {
		t.Errorf("before the end: %d bytes, done %v", size, done)
	}
	must(t, w.Close())
	must(t, s.Wait(t.Context(), 0))
	if _, size, done := s.Snapshot(); size != int64(len(start)) || !done {
		t.Errorf("after the end: %d bytes, done %v", size, done)
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
