package table

import (
	"bytes"
	"context"
	"slices"

	"github.com/credible/credible/internal/cell"
)

// MayStartLate reports whether a column is empty in the head of the source, and the rest has not been searched.
func (t *Table) MayStartLate() bool {
	return !t.emptyIsFinal && slices.ContainsFunc(t.columns, func(c *column) bool { return c.Kind == Empty })
}

// WithLateColumns returns the table with a kind for each column that has its first values beyond the head.
// It may read the whole source. The result shares t's source and need not be closed.
func (t *Table) WithLateColumns(ctx context.Context) (*Table, error) {
	if !t.MayStartLate() {
		return t, nil
	}
	cells := map[*column][][]byte{}
	waiting := slices.DeleteFunc(slices.Clone(t.columns), func(c *column) bool { return c.Kind != Empty })
	// A faulty row ends the search, and is left for the scan to report.
	_ = t.eachRow(ctx, func(r *row, _ int) error {
		waiting = slices.DeleteFunc(waiting, func(c *column) bool {
			content := r.cell(c.position)
			if cell.IsMissingValue(content) {
				return false
			}
			cells[c] = append(cells[c], bytes.Clone(content))
			return len(cells[c]) == lateCells
		})
		if len(waiting) == 0 {
			return errFound
		}
		return nil
	})
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	settled, l := *t, *t.layout
	l.columns, l.emptyIsFinal = slices.Clone(l.columns), true
	for i, c := range l.columns {
		if cells[c] != nil {
			late := &column{Column: Column{Name: c.Name}, position: c.position}
			late.infer(cells[c], l.settings)
			late.trustPoints = c.trustPoints && late.Kind != Date
			l.columns[i] = late
		}
	}
	settled.layout, settled.unpacked = &l, nil
	return &settled, nil
}

// lateCells is how many values settle the kind of a column that starts late.
const lateCells = 200
