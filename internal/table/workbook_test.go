package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"github.com/credible/credible/internal/source"
)

func setRows(t testing.TB, f *excelize.File, sheet, corner string, rows ...[]any) {
	_, err := f.NewSheet(sheet)
	must(t, err)
	column, top, err := excelize.CellNameToCoordinates(corner)
	must(t, err)
	for i, row := range rows {
		content, err := excelize.CoordinatesToCellName(column, top+i)
		must(t, err)
		must(t, f.SetSheetRow(sheet, content, &row))
	}
}

func TestWorkbooks(t *testing.T) {
	book := string(workbookOf(t, func(f *excelize.File) {
		setRows(t, f, "Sheet1", "A1", []any{"Read me"}, []any{"Exported today"})
		setRows(t, f, "Data", "B2", []any{"A title"}, nil, []any{"x", "y"},
			[]any{1, 2.5}, []any{2, "4"}, []any{3, -6.25}, []any{"Total", 0.25})
		setRows(t, f, "Types", "A1", []any{"g", "n", "b"},
			[]any{"a, \"b\" <&>\nc", 1.234, true}, []any{"_x_", 0.123456789012345}, []any{nil, 1e-20, false})
		setRows(t, f, "Marks", "A1", []any{"n"}, []any{1.234}, []any{"2,5"}, []any{"3,5"})
	}))
	checkForms(t, []form{
		{name: "first table", file: book, want: clean + " skipped [8]"},
		{
			name:    "by name",
			file:    book,
			options: Options{Sheet: "types"},
			want:    `g|n|b: 'a, "b" <&> c' 1.234 'TRUE'; '_x_' 0.123456789012345 _; _ 1e-20 'FALSE'`,
		},
		{name: "by number", file: book, options: Options{Sheet: "1"}, want: "Read me: 'Exported today'"},
		{name: "no such sheet", file: book, options: Options{Sheet: "9"}, want: `error…--sheet…"Data"`},
		{name: "stored numbers have no thousands", file: book, options: Options{Sheet: "Marks"}, want: "error…line 2…--decimal"},
		{
			name:    "stored numbers and decimal commas",
			file:    book,
			options: Options{Sheet: "Marks", Decimal: "comma"},
			want:    "n: 1.234; 2.5; 3.5",
		},
		{name: "cut short", file: book[:len(book)/2], want: "error…damaged"},
		{name: "empty", file: string(workbookOf(t, func(*excelize.File) {})), want: "error…no data"},
	})
}

func TestStackedSheets(t *testing.T) {
	book := string(workbookOf(t, func(f *excelize.File) {
		setRows(t, f, "Sheet1", "A1", []any{"run", "room"}, []any{1, 20}, []any{2, 21})
		setRows(t, f, "Plate", "B2", []any{"A title"}, nil, []any{"x", "Rep 1", "Rep\n2"},
			[]any{0, 0.5, "1.5"}, []any{1, nil, 2}, []any{2, 3, "#DIV/0!"}, []any{5, 4})
		setRows(t, f, "Stray", "A1", []any{"x", "Rep 1", "Rep 2"}, []any{0, 1, 2}, []any{1, 2, 3}, []any{2, 3, "oops"})
	}))
	checkForms(t, []form{
		{
			name:    "gaps, text and short rows",
			file:    book,
			options: Options{Sheet: "Plate", Stack: "Rep*"},
			want:    "x|name|value: 0 'Rep 1' 0.5; 0 'Rep 2' 1.5; 1 'Rep 2' 2; 2 'Rep 1' 3; 5 'Rep 1' 4",
		},
		{name: "a stray cell", file: book, options: Options{Sheet: "Stray", Stack: "Rep*"}, want: `error…line 4…"Rep 2"…oops`},
		{name: "on another sheet", file: book, options: Options{Stack: "Rep*"}, want: "error…sheet Sheet1…--sheet…run, room"},
	})
}

func TestWorkbookDates(t *testing.T) {
	for _, from1904 := range []bool{false, true} {
		book := workbookOf(t, func(f *excelize.File) {
			must(t, f.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: &from1904}))
			setRows(t, f, "Sheet1", "A1", []any{"t", "n"},
				[]any{time.Date(2024, 2, 1, 0, 0, 0, 0, time.UTC), 3}, []any{time.Date(2024, 2, 3, 8, 20, 1, 0, time.UTC), 4})
			for content, code := range map[string]string{"A2": "dd/mm/yy", "B2": `[Red]0 "days"`} {
				style, err := f.NewStyle(&excelize.Style{CustomNumFmt: &code})
				must(t, err)
				must(t, f.SetCellStyle("Sheet1", content, content, style))
			}
		})
		expect(t, describe(t, source.Bytes("f", book), Options{}), "t|n: 2024-02-01 3; 2024-02-03T08:20:01Z 4")
	}
}

// withSheet returns a workbook whose only sheet is the given XML, declared to have extra more bytes.
func withSheet(t testing.TB, markup string, extra uint64) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for name, content := range map[string]string{
		"xl/workbook.xml":            `<workbook><sheets><sheet name="S" id="1"/></sheets></workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="1" Target="/xl/s.xml"/></Relationships>`,
	} {
		part, err := w.Create(name)
		must(t, err)
		_, err = io.WriteString(part, content)
		must(t, err)
	}
	size := uint64(len(markup))
	part, err := w.CreateRaw(&zip.FileHeader{Name: "xl/s.xml", CompressedSize64: size, UncompressedSize64: size + extra})
	must(t, err)
	_, err = io.WriteString(part, markup)
	must(t, err)
	must(t, w.Close())
	return out.String()
}

const sheetMarkup = `<?xml version="1.0"?><x:worksheet><x:sheetData>
<x:row><x:c t='inlineStr'><x:is><x:r><x:t>a</x:t></x:r><x:r><x:t>&#233;_x0041_</x:t></x:r><x:rPh><x:t>hint</x:t></x:rPh></x:is></x:c>
<x:c t="str"><x:f>A1&gt;2</x:f><x:v>y</x:v></x:c></x:row>
<x:row r="3"><x:c><x:v>1</x:v></x:c><x:c t="e"><x:v>#DIV/0!</x:v></x:c></x:row><x:row r="4"/>
<x:row><x:c s="7"/><x:c r="B5"><x:f>1+1</x:f><x:v>0.30000000000000004</x:v></x:c></x:row>
</x:sheetData></x:worksheet>`

func TestSheetMarkup(t *testing.T) {
	row := func(content string) string { return fmt.Sprintf("<row>%s</row>", content) }
	checkForms(t, []form{
		{name: "other writers", file: withSheet(t, sheetMarkup, 0), want: "aéA|y: 1 _; _ 0.30000000000000004"},
		{name: "unfinished", file: withSheet(t, sheetMarkup[:len(sheetMarkup)-40], 0), want: "error…damaged"},
		{name: "unknown text", file: withSheet(t, row(`<c t="s"><v>3</v></c>`), 0), want: "error…damaged"},
		{name: "no result", file: withSheet(t, row(`<c><v>1</v></c>`)+row(`<c><f>A1</f></c>`), 0), want: "error…line 2…formula"},
		{name: "too large", file: withSheet(t, "", 2<<30+1), want: "error…limit of 2048 MB"},
	})
}

func TestHiddenSheetIsReadOnlyOnRequest(t *testing.T) {
	book := string(workbookOf(t, func(f *excelize.File) {
		setRows(t, f, "Lookup", "A1", []any{"k"}, []any{1})
		setRows(t, f, "Data", "A1", []any{"y"}, []any{2})
		must(t, f.SetSheetVisible("Lookup", false))
	}))
	checkForms(t, []form{
		{name: "by default", file: book, want: "y: 2"},
		{name: "by name", file: book, options: Options{Sheet: "Lookup"}, want: "k: 1"},
	})
}
