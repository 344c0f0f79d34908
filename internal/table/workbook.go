package table

import (
	"context"
	"errors"
	"slices"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/internal/xlsx"
)

// openWorkbook opens the requested sheet, or else the first visible one that holds a table.
func openWorkbook(ctx context.Context, s *source.Source, settings settings) (*Table, error) {
	whole, err := s.Whole(ctx)
	if err != nil {
		return nil, err
	}
	w, err := xlsx.Open(ctx, whole)
	if err != nil {
		return nil, err
	}
	sheets, err := w.Candidates(settings.sheet)
	if err != nil {
		return nil, err
	}
	for _, sheet := range sheets {
		t, err := openSheet(ctx, w, s.Name(), sheet, settings)
		switch {
		case errors.Is(err, source.ErrNoRows):
		case err != nil || slices.ContainsFunc(t.columns, func(c *column) bool { return c.Kind == Number || c.Kind == Date }):
			return t, err
		default:
			_ = t.Close() // a temporary file
		}
	}
	return openSheet(ctx, w, s.Name(), sheets[0], settings)
}

// openSheet unpacks a sheet to comma-separated text and opens that.
func openSheet(ctx context.Context, w *xlsx.Workbook, name string, s xlsx.Sheet, settings settings) (*Table, error) {
	unpacked, err := w.Unpack(ctx, name, s, settings.decimal)
	if err != nil {
		return nil, err
	}
	settings.sheet, settings.delimiter, settings.encoding = "", ',', source.UTF8
	t, err := open(ctx, unpacked, settings)
	if err != nil {
		_ = unpacked.Close() // a temporary file
		return nil, err
	}
	t.unpacked, t.sheet = unpacked, text.Sanitize(s.Name)
	return t, nil
}
