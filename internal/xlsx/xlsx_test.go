package xlsx

import (
	"context"
	"errors"
	"io"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workbookOf opens a workbook that excelize wrote, with the given cells in its first sheet.
func workbookOf(t *testing.T, cells map[string]any, adjust func(f *excelize.File)) *Workbook {
	f := excelize.NewFile()
	for reference, value := range cells {
		must(t, f.SetCellValue("Sheet1", reference, value))
	}
	if adjust != nil {
		adjust(f)
	}
	data, err := f.WriteToBuffer()
	must(t, err)
	must(t, f.Close())
	w, err := Open(t.Context(), source.Bytes("f", data.Bytes()))
	must(t, err)
	return w
}

func expectCSV(t *testing.T, w *Workbook, decimal cell.Convention, want string) {
	t.Helper()
	unpacked, err := w.Unpack(t.Context(), "f", w.sheets[0], decimal)
	must(t, err)
	got, err := io.ReadAll(io.NewSectionReader(unpacked, 0, unpacked.Size()))
	must(t, errors.Join(err, unpacked.Close()))
	if string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLinesAreTheRowsOfTheSheet(t *testing.T) {
	w := workbookOf(t, map[string]any{"A1": "# note", "A2": "say \"a\"\nb", "C2": true, "B4": 1.234, "A5": -2e-7}, nil)
	expectCSV(t, w, cell.Unsettled, "# note\n\"say \"\"a\"\" b\",,TRUE\n\n,1.2340,\n-0.0000002,,\n")
}

func TestNumbersTakeTheDecimalMark(t *testing.T) {
	expectCSV(t, workbookOf(t, map[string]any{"A1": 2.5}, nil), cell.DecimalComma, "\"2,5\"\n")
}

// Excel numbers 28 February 1900 as day 59 and 1 March as day 61.
func TestDatesAroundTheFalseLeapDay(t *testing.T) {
	w := workbookOf(t, map[string]any{"A1": 1, "A2": 59, "A3": 61}, func(f *excelize.File) {
		style, err := f.NewStyle(&excelize.Style{NumFmt: 14})
		must(t, err)
		must(t, f.SetCellStyle("Sheet1", "A1", "A3", style))
	})
	expectCSV(t, w, cell.Unsettled, "1900-01-01\n1900-02-28\n1900-03-01\n")
}

func TestCancelledWriteFails(t *testing.T) {
	w := workbookOf(t, map[string]any{"A1": 1}, nil)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := w.Unpack(ctx, "f", w.sheets[0], cell.Unsettled); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
