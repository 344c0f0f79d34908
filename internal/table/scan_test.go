package table

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/credible/credible/internal/source"
)

// repeated returns a header, enough copies of row to fill some blocks, and a tail; and the tail's line.
func repeated(header, row string, blocks int, tail string) (file []byte, tailLine int) {
	text := header + strings.Repeat(row, blocks*blockBytes/len(row))
	return []byte(text + tail), strings.Count(text, "\n") + 1
}

func ignore(int, *Batch) (int, error) { return 0, nil }
func discard(int) error               { return nil }

func TestBatchesDependOnlyOnTheBytes(t *testing.T) {
	var file strings.Builder
	var want scanned
	file.WriteString("g,y\n")
	cells := []string{"plain", `"a,b"`, "\"two\nlines\"", `5" nail`, "\"\n# no comment\n\"\"\"", `""`}
	levels := []string{"'plain'", "'a,b'", "'two␊lines'", `'5" nail'`, `'# no comment␊"'`, "_"}
	for i, line := 0, 2; file.Len() < 3*blockBytes; i++ {
		text := fmt.Sprintf("%s,%d\n", cells[i%len(cells)], i)
		if i%11 == 0 {
			text += "# a \"comment\n"
		}
		file.WriteString(text)
		want.rows, want.lines = append(want.rows, fmt.Sprint(levels[i%len(levels)], " ", i)), append(want.lines, line)
		line += strings.Count(text, "\n")
	}
	data := []byte(file.String())
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for cores, s := range map[int]*source.Source{
		1: source.Bytes("f", data),
		2: source.Pipe("f", iotest.HalfReader(strings.NewReader(file.String()))),
		3: source.Bytes("f", gzipOf(t, data)),
		8: source.Bytes("f", data),
	} {
		runtime.GOMAXPROCS(cores)
		table := opened(t, s)
		got, err := scanAll(t, table, Request{Fields: allFields(table), Last: true})
		must(t, err)
		if want.sizes == nil {
			want.sizes = got.sizes
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%d cores: batches of %v differ from the rows written, or from %v", cores, got.sizes, want.sizes)
		}
	}
}

func TestCellsBeyondTheHead(t *testing.T) {
	const pad = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx"
	for _, c := range []struct{ name, row, tail, first, last string }{
		{"comma settles", "1,234", "2,5", "1.234", "2.5"},
		{"point settles", "1,234", "2.5", "1234", "2.5"},
		{"after whole numbers", "7", "1.234;\n2,5", "7", "2.5"},
		{"day settles", "01/02/2024", "13/02/2024", "2024-02-01", "2024-02-13"},
		{"Windows-1252", "a", "caf\xe9", "'a'", "'café'"},
		{"UTF-8", "a", "café", "'a'", "'café'"},
		{"totals", "a", "Total", "'a'", "'a'"},
		{"dirty", "1.5", "about 1.5", "", `error…line @, column "v": "about 1.5"`},
		{"unsettled", "7", "1,234", "", "error…line @…--decimal"},
	} {
		t.Run(c.name, func(t *testing.T) {
			data, line := repeated("v;pad;n\n", c.row+";"+pad+";1\n", 2, c.tail+";;1\n")
			for _, s := range []*source.Source{source.Bytes("f", data), source.Pipe("f", strings.NewReader(string(data)))} {
				all, err := scanAll(t, opened(t, s), Request{Fields: []Field{{}}, Last: true})
				if err != nil {
					expect(t, "error: "+err.Error(), strings.Replace(c.last, "@", fmt.Sprint(line), 1))
					continue
				}
				expect(t, all.rows[0]+" "+all.rows[len(all.rows)-1], c.first+" "+c.last)
			}
		})
	}
}

func TestLongGzipCutShort(t *testing.T) {
	data, _ := repeated("x,y\n", "1.5,"+strings.Repeat("a", 200)+"\n", 3, "")
	packed := gzipOf(t, data)
	expect(t, describe(t, source.Bytes("f", packed[:len(packed)*2/3]), Options{}), "error…cut short")
}

func TestUnusedColumnsCauseNoError(t *testing.T) {
	table := opened(t, source.Bytes("f", []byte("a;b;c;y\n1,234;01/02/2024;1;5\n2,345;02/03/2024;inf;6\n")))
	all, err := scanAll(t, table, Request{Fields: []Field{{Column: 3}}})
	must(t, err)
	expect(t, strings.Join(all.rows, "; "), "5; 6")
}

func TestAnyColumnAsText(t *testing.T) {
	table := opened(t, source.Bytes("f", []byte("n,d\n4.0,31 Jan 2024\n4,2024-01-31\n5+,NA\n9007199254740993,2024-02-01\n")))
	all, err := scanAll(t, table, Request{Fields: []Field{{Column: 0, AsText: true}, {Column: 1, AsText: true}}})
	must(t, err)
	expect(t, strings.Join(all.rows, "; "), "'4' '2024-01-31'; '4' '2024-01-31'; '5+' _; '9007199254740993' '2024-02-01'")
}

func TestScanReportsTheFirstFailureAndProgress(t *testing.T) {
	data, _ := repeated("x,y\n", "1.5,2.5\n", 5, "")
	table := opened(t, source.Bytes("f", data))
	var progress []int64
	request := Request{Fields: allFields(table), Progress: func(done, total int64) { progress = append(progress, total-done) }}
	must(t, Scan(t.Context(), table, request, ignore, discard))
	if len(progress) != 6 || progress[5] != 0 {
		t.Errorf("bytes left at each report: %v", progress)
	}

	var merged []int
	err := Scan(t.Context(), table, request, func(_ int, b *Batch) (int, error) {
		if b.Index >= 2 {
			panic(fmt.Sprint("batch ", b.Index))
		}
		return b.Index, nil
	}, func(index int) error { merged = append(merged, index); return nil })
	if err == nil || !strings.Contains(err.Error(), "batch 2") || !slices.Equal(merged, []int{0, 1}) {
		t.Errorf("merged %v and then got %v", merged, err)
	}
	if err := Scan(t.Context(), table, request, ignore, func(int) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("a failing merge gave %v", err)
	}
	if err := Scan(t.Context(), table, Request{Fields: []Field{{Column: 2}}}, ignore, discard); err == nil {
		t.Error("a column that does not exist was scanned")
	}
}

func TestLargePipeIsKeptUnlessLast(t *testing.T) {
	temporary := t.TempDir()
	t.Setenv("TMPDIR", temporary)
	data, line := repeated("x,y\n", "1.5,"+strings.Repeat("a", 200)+"\n", 20, "")
	for _, last := range []bool{false, true} {
		s := source.Pipe("f", strings.NewReader(string(data)))
		table := opened(t, s)
		request := Request{Fields: allFields(table), Last: last}
		all, err := scanAll(t, table, request)
		must(t, err)
		again, err := scanAll(t, table, request)
		if len(all.rows) != line-2 || (err != nil) != last || !last && !reflect.DeepEqual(all, again) {
			t.Errorf("last %v: %d rows, then %d rows and %v", last, len(all.rows), len(again.rows), err)
		}
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
		must(t, s.Close())
	}
}

func TestSnapshotsOfALivePipe(t *testing.T) {
	r, w := io.Pipe()
	s := source.Pipe("f", r)
	s.Follow()
	var size int64
	for _, step := range []struct{ written, want string }{
		{"g,y\na,", "error…no rows"},
		{"1\nb,2", "g|y: 'a' 1"},
		{"5\n\"c\n", "g|y: 'a' 1; 'b' 25"},
		{"d\",3\ne,4", "g|y: 'a' 1; 'b' 25; 'c␊d' 3"},
		{"", "g|y: 'a' 1; 'b' 25; 'c␊d' 3; 'e' 4"},
	} {
		if step.written == "" {
			must(t, w.Close())
		} else {
			_, err := io.WriteString(w, step.written)
			must(t, err)
		}
		must(t, s.Wait(t.Context(), size))
		snap, grown, done := s.Snapshot()
		size = grown
		if done != (step.written == "") {
			t.Errorf("after %q, done is %v", step.written, done)
		}
		expect(t, describe(t, snap, Options{}), step.want)
	}
}

func TestFailingPipeIsNotAShortTable(t *testing.T) {
	s := source.Pipe("f", io.MultiReader(strings.NewReader("1,2\n3,4\n"), iotest.ErrReader(io.ErrUnexpectedEOF)))
	s.Follow()
	must(t, s.Wait(t.Context(), 100))
	snap, _, _ := s.Snapshot()
	expect(t, describe(t, snap, Options{}), "error: f: unexpected EOF")
}

func TestStalledPipeCanBeCancelled(t *testing.T) {
	stalled, w := io.Pipe()
	defer func() { must(t, w.Close()) }()
	data, _ := repeated("x,y\n", "1.5,2.5\n", 1, "")
	table := opened(t, source.Pipe("f", io.MultiReader(strings.NewReader(string(data)), stalled)))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := Scan(ctx, table, Request{}, ignore, func(int) error { cancel(); return nil }); !errors.Is(err, context.Canceled) {
		t.Errorf("Scan gave %v", err)
	}
	if _, err := Open(ctx, source.Pipe("f", stalled), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("Open gave %v", err)
	}
	if err := source.Pipe("f", stalled).Wait(ctx, 0); !errors.Is(err, context.Canceled) {
		t.Errorf("Wait gave %v", err)
	}
}

func TestFilesChangedOnDisk(t *testing.T) {
	large, _ := repeated("x,y\n", "1.5,2.5\n", 17, "")
	for want, data := range map[string][]byte{clean: []byte(formats[0].file), "error…changed while": large} {
		path := savedFile(t, data)
		s, err := source.File(path)
		must(t, err)
		must(t, os.WriteFile(path, []byte("x,y\n0,0\n"), 0o600))
		expect(t, describe(t, s, Options{}), want)
		must(t, s.Close())
	}
}
