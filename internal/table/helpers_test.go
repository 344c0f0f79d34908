package table

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func opened(t testing.TB, s *source.Source) *Table {
	t.Helper()
	table, err := Open(t.Context(), s, Options{})
	must(t, err)
	t.Cleanup(func() { must(t, table.Close()) })
	return table
}

func allFields(table *Table) []Field {
	fields := make([]Field, len(table.columns))
	for i := range fields {
		fields[i].Column = i
	}
	return fields
}

// scanned is a whole scan, with each row's cells spelled out and joined by spaces.
type scanned struct {
	rows           []string
	lines, skipped []int
	sizes          []int // rows in each batch
}

func scanAll(t testing.TB, table *Table, r Request) (all scanned, err error) {
	err = Scan(t.Context(), table, r, func(_ int, b *Batch) (scanned, error) {
		part := scanned{lines: append([]int(nil), b.Lines...), skipped: b.Skipped}
		cells := make([]string, len(r.Fields))
		for row := range b.Lines {
			for i, f := range r.Fields {
				switch value := b.Values[i][row]; {
				case math.IsNaN(value) && b.Missing:
					cells[i] = "_"
				case b.Levels[i] != nil:
					cells[i] = "'" + b.Levels[i][int(value)] + "'"
				case table.columns[f.Column].Kind == Date:
					cells[i] = cell.FormatDate(value)
				default:
					cells[i] = cell.FormatNumber(value)
				}
			}
			part.rows = append(part.rows, strings.Join(cells, " "))
		}
		return part, nil
	}, func(part scanned) error {
		all.rows, all.lines = append(all.rows, part.rows...), append(all.lines, part.lines...)
		all.skipped, all.sizes = append(all.skipped, part.skipped...), append(all.sizes, len(part.rows))
		return nil
	})
	return all, err
}

// describe reads every column and returns "names: row; row", any skipped lines, or the error.
func describe(t testing.TB, s *source.Source, o Options) string {
	table, err := Open(t.Context(), s, o)
	if err != nil {
		return "error: " + err.Error()
	}
	defer func() { must(t, table.Close()) }()
	all, err := scanAll(t, table, Request{Fields: allFields(table)})
	if err != nil {
		return "error: " + err.Error()
	}
	var names []string
	for _, c := range table.Columns() {
		names = append(names, c.Name)
	}
	text := strings.Join(names, "|") + ": " + strings.Join(all.rows, "; ")
	if len(all.skipped) > 0 {
		text += fmt.Sprint(" skipped ", all.skipped)
	}
	return text
}

// expect compares a description. In a wanted error, … stands for any text.
func expect(t testing.TB, got, want string) {
	t.Helper()
	matches := got == want
	if strings.HasPrefix(want, "error") {
		rest := got
		for part := range strings.SplitSeq(want, "…") {
			_, rest, matches = strings.Cut(rest, part)
			if !matches {
				break
			}
		}
	}
	if !matches {
		t.Errorf("\n got %.300s\nwant %s", got, want)
	}
}

func workbookOf(t testing.TB, populate func(f *excelize.File)) []byte {
	f := excelize.NewFile()
	populate(f)
	data, err := f.WriteToBuffer()
	must(t, err)
	must(t, f.Close())
	return data.Bytes()
}
