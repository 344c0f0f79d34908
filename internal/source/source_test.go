package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/gzip"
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

// readAll streams a source in small pieces.
func readAll(t *testing.T, s *Source, last bool) (string, error) {
	inside, err := s.Text(t.Context())
	must(t, err)
	var all []byte
	stream, piece := inside.Stream(last), make([]byte, 5000)
	for {
		n, err := stream.Fill(t.Context(), piece)
		all = append(all, piece[:n]...)
		if err != nil || n < len(piece) {
			return string(all), err
		}
	}
}

func TestStreamUndoesItsContainer(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := io.WriteString(w, "é,1\n")
	must(t, errors.Join(err, w.Close()))
	for name, data := range map[string]string{"plain": "é,1\n", "gzip": packed.String(), "UTF-16": "\xff\xfe\xe9\x00,\x001\x00\n\x00"} {
		for _, s := range []*Source{Bytes("f", []byte(data)), Pipe("f", iotest.OneByteReader(strings.NewReader(data)))} {
			if got, err := readAll(t, s, true); err != nil || strings.TrimPrefix(got, "\ufeff") != "é,1\n" {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	}
	_, err = readAll(t, Bytes("f", packed.Bytes()[:packed.Len()-3]), false)
	if err == nil || strings.Count(err.Error(), "cut short") != 1 {
		t.Errorf("a truncated archive gave %v", err)
	}
}

// The text has several members, goes round the pieces more than once, and ends with a piece or within one.
func TestInflatingAhead(t *testing.T) {
	var lines bytes.Buffer
	for i := 0; lines.Len() < 20*pieceBytes; i++ {
		fmt.Fprintf(&lines, "%d,%s\n", i, strings.Repeat("x", i%500))
	}
	for _, want := range [][]byte{lines.Bytes()[:20*pieceBytes], lines.Bytes()[:19*pieceBytes+7]} {
		var packed bytes.Buffer
		for member := range slices.Chunk(want, 3_000_000) {
			w := gzip.NewWriter(&packed)
			_, err := w.Write(member)
			must(t, errors.Join(err, w.Close()))
		}
		for _, lost := range []int{0, 3, packed.Len() / 2} {
			inside, err := Bytes("f", packed.Bytes()[:packed.Len()-lost]).Text(t.Context())
			must(t, err)
			stream, block := inside.Stream(false), make([]byte, 300_000)
			stream.InflateAhead(t.Context())
			var got []byte
			for n := len(block); n == len(block) && err == nil; got = append(got, block[:n]...) {
				n, err = stream.Fill(t.Context(), block)
			}
			if (err != nil) != (lost > 0) || !bytes.HasPrefix(want, got) || lost == 0 && len(got) < len(want) {
				t.Errorf("%d bytes lost: read %d of %d, %v", lost, len(got), len(want), err)
			}
		}
	}
}

func TestLargePipeIsSpooledUnlessLast(t *testing.T) {
	want := strings.Repeat("1,2345\n", memoryLimit/6)
	for _, last := range []bool{false, true} {
		s := Pipe("f", strings.NewReader(want))
		got, err := readAll(t, s, last)
		if spooled := s.pipe.store.file != nil; err != nil || got != want || spooled == last {
			t.Errorf("last %v: %d of %d bytes, spooled %v, %v", last, len(got), len(want), spooled, err)
		}
		got, err = readAll(t, s, last)
		if errors.Is(err, errPipeSpent) != last || !last && got != want {
			t.Errorf("last %v: the second reading gave %d bytes, %v", last, len(got), err)
		}
		must(t, s.Close())
	}
}
