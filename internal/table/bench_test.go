package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/xuri/excelize/v2"

	"github.com/credible/credible/internal/source"
)

// generated returns a header and rows, repeating at most 100,000 distinct ones.
func generated(header string, rows int, row func(r *rand.Rand, i int) string) []byte {
	r := rand.New(rand.NewPCG(1, 2))
	var body bytes.Buffer
	distinct := min(rows, 100_000)
	for i := range distinct {
		body.WriteString(row(r, i))
	}
	return append([]byte(header), bytes.Repeat(body.Bytes(), rows/distinct)...)
}

func twoNumbers(format string, rows int) []byte {
	return generated("", rows, func(r *rand.Rand, _ int) string {
		return fmt.Sprintf(format, r.NormFloat64()*3, r.NormFloat64()*10)
	})
}

func wide(rows int) []byte {
	return generated("", rows, func(r *rand.Rand, _ int) string {
		cells := make([]string, 21)
		for i := range cells {
			cells[i] = fmt.Sprintf("%.6f", r.NormFloat64())
		}
		return strings.Join(cells, ",") + "\n"
	})
}

func gzipOf(t testing.TB, data []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(data)
	must(t, err)
	must(t, w.Close())
	return packed.Bytes()
}

func largeWorkbook(t testing.TB, rows int) []byte {
	return workbookOf(t, func(f *excelize.File) {
		w, err := f.NewStreamWriter("Sheet1")
		must(t, err)
		r := rand.New(rand.NewPCG(1, 2))
		for i := range rows {
			must(t, w.SetRow(fmt.Sprint("A", i+1), []any{r.NormFloat64(), r.NormFloat64()}))
		}
		must(t, w.Flush())
	})
}

func savedFile(t testing.TB, data []byte) string {
	path := filepath.Join(t.TempDir(), "data")
	must(t, os.WriteFile(path, data, 0o600))
	return path
}

// openAndScan reads the first columns of a source, or all of them if there are fewer.
func openAndScan(b *testing.B, s *source.Source, columns int) {
	table, err := Open(b.Context(), s, Options{})
	must(b, err)
	fields := allFields(table)
	request := Request{Fields: fields[:min(columns, len(fields))], Last: true}
	must(b, Scan(b.Context(), table, request, func(int, *Batch) (int, error) { return 0, nil }, func(int) error { return nil }))
	must(b, table.Close())
	must(b, s.Close())
}

func BenchmarkScan(b *testing.B) {
	const million = 1_000_000
	numbers := func(format string) func() []byte { return func() []byte { return twoNumbers(format, 2*million) } }
	labelled := func(label func(r *rand.Rand, i int) string) func() []byte {
		return func() []byte {
			return generated("x,y\n", 2*million, func(r *rand.Rand, i int) string {
				return fmt.Sprintf("%s,%.6f\n", label(r, i), r.NormFloat64())
			})
		}
	}
	pick := func(levels ...string) func(*rand.Rand, int) string {
		return func(r *rand.Rand, _ int) string { return levels[r.IntN(len(levels))] }
	}
	for _, c := range []struct {
		name    string
		columns int
		data    func() []byte
	}{
		{"tall", 2, func() []byte { return twoNumbers("%.6f,%.6f\n", 10*million) }},
		{"wide", 21, func() []byte { return wide(million) }},
		{"unused", 2, func() []byte { return wide(million) }},
		{"quoted", 2, numbers("\"%.6f\",\"%.6f\"\n")},
		{"crlf", 2, numbers("%.6f,%.6f\r\n")},
		{"spaces", 2, numbers("%.6f %.6f\n")},
		{"aligned", 2, numbers("%12.6f %12.6f\n")},
		{"digits17", 2, numbers("%v,%v\n")},
		{"exponents", 2, numbers("%.18e,%.18e\n")},
		{"commas", 2, func() []byte { return bytes.ReplaceAll(numbers("%.6f;%.6f\n")(), []byte("."), []byte(",")) }},
		{"dates", 2, labelled(func(_ *rand.Rand, i int) string { return time.Unix(int64(i)*997, 0).UTC().Format(time.RFC3339) })},
		{"levels", 2, labelled(pick("Adelie", "Gentoo", "Chinstrap"))},
		{"quotedText", 2, labelled(pick(`"Doe, J."`, `"Müller, K."`, "Roe"))},
		{"missing", 2, labelled(pick("1.25", "-17.5", "3", "NA", ""))},
		{"gzip", 2, func() []byte { return gzipOf(b, numbers("%.6f,%.6f\n")()) }},
		{"xlsx", 2, func() []byte { return largeWorkbook(b, 200_000) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := c.data()
			path := savedFile(b, data)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				s, err := source.File(path)
				must(b, err)
				openAndScan(b, s, c.columns)
			}
		})
	}
}

func BenchmarkPipe(b *testing.B) {
	data := twoNumbers("%.6f,%.6f\n", 2_000_000)
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		r, w, err := os.Pipe()
		must(b, err)
		go func() {
			_, _ = w.Write(data) // a failure shows in the reader
			_ = w.Close()
		}()
		openAndScan(b, source.Pipe("pipe", r), 2)
		must(b, r.Close())
	}
}

func BenchmarkOpen(b *testing.B) {
	for _, rows := range []int{10, 300, 1_000_000} {
		b.Run(fmt.Sprint(rows, "rows"), func(b *testing.B) {
			s := source.Bytes("data", twoNumbers("%.6f,%.6f\n", rows))
			for b.Loop() {
				_, err := Open(b.Context(), s, Options{})
				must(b, err)
			}
		})
	}
}
