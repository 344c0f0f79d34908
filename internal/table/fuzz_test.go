package table

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// checkReads asserts that any bytes give a table or an *Error, and that what is read is sound.
func checkReads(t *testing.T, data []byte, o Options) {
	checkError := func(err error) {
		if fault, ok := errors.AsType[*source.Error](err); err != nil && (!ok || strings.Contains(fault.Message, "internal error")) {
			t.Fatalf("unexplained error: %v", err)
		}
	}
	table, err := Open(t.Context(), source.Bytes("f", data), o)
	checkError(err)
	if err != nil {
		return
	}
	defer func() { must(t, table.Close()) }()
	names := map[string]bool{"": true}
	for _, c := range table.Columns() {
		if names[c.Name] || text.Sanitize(c.Name) != c.Name {
			t.Fatalf("bad name %q", c.Name)
		}
		names[c.Name] = true
	}
	all, err := scanAll(t, table, Request{Fields: allFields(table)})
	checkError(err)
	if err != nil {
		return
	}
	var lines []int
	must(t, table.eachRow(t.Context(), func(_ *row, line int) error { lines = append(lines, line); return nil }))
	if !slices.Equal(lines, all.lines) {
		t.Fatalf("Scan read lines %v and Records %v", all.lines, lines)
	}
	if table.source.Seekable() && table.sheet == "" && !table.bareReturns {
		checkShortcuts(t, table, append(bytes.Clone(data), '\n'))
	}
}

// checkShortcuts asserts that each shortcut agrees with its general path.
func checkShortcuts(t *testing.T, table *Table, text []byte) {
	l := *table.layout
	l.firstLine = 1
	c := chunk{text: text, line: 1, lines: bytes.Count(text, newline)}
	var quick, general grid
	general.text = text
	quickErr, generalErr := quick.load(&l, c), general.addEach(&l, c)
	sameRows := slices.Equal(quick.lines, general.lines) && slices.Equal(quick.skipped, general.skipped)
	if !sameRows || (quickErr == nil) != (generalErr == nil) {
		t.Fatalf("rows %v, %v by the shortcut; %v, %v in general", quick.lines, quickErr, general.lines, generalErr)
	}
	parser := table.newBatcher(Request{Fields: allFields(table)})
	parser.grid = quick
	parser.convertPlain()
	for _, f := range parser.fields {
		if f.Kind != Number {
			continue
		}
		done, _ := f.readAll(t.Context(), &quick)
		for i, got := range slices.Clone(f.values[:done]) {
			if err := f.readCell(t.Context(), &general, i); err != nil || math.Float64bits(got) != math.Float64bits(f.values[i]) {
				t.Fatalf("line %d: %v by the shortcut; %v, %v in general", quick.lines[i], got, f.values[i], err)
			}
		}
	}
	end := l.lastRowEnd(text[:len(text)/2])
	if generalErr == nil {
		if err := general.addEach(&l, chunk{text: text[:end], line: 1}); err != nil {
			t.Fatalf("cut inside a row at %d: %v", end, err)
		}
	}
}

func FuzzTable(f *testing.F) {
	for _, form := range slices.Concat(formats, layouts, surroundings, values) {
		f.Add([]byte(form.file), uint8(0))
	}
	options := []Options{
		{}, {Header: "none"}, {Header: "2"}, {Delimiter: "space"},
		{Delimiter: ",", Decimal: "comma", DateOrder: "mdy"}, {Delimiter: "."},
	}
	f.Fuzz(func(t *testing.T, data []byte, choice uint8) { checkReads(t, data, options[int(choice)%len(options)]) })
}

func FuzzSheet(f *testing.F) {
	f.Add(sheetMarkup)
	f.Fuzz(func(t *testing.T, markup string) { checkReads(t, []byte(withSheet(t, markup, 0)), Options{}) })
}
