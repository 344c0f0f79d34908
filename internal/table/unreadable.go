package table

import (
	"errors"
	"math"
	"unicode/utf8"

	"github.com/credible/credible/internal/xlsx"
)

// errUnreadable stands for a cell that [Table.unreadable] refuses, until its line is known.
var errUnreadable = errors.New("unreadable cell")

// unreadable says why a cell has no value of any kind, or returns "" if it may have one.
func (t *Table) unreadable(content []byte) string {
	if t.sheet != "" && string(content) == xlsx.Uncalculated {
		return "the formula has no saved result; open the workbook in a spreadsheet, recalculate it and save it"
	}
	if !utf8.Valid(content) && !t.showsStrays {
		return excerpt(content) + " has bytes that mean nothing in the encoding that the file was read in; " +
			"name the right one with --encoding, such as shift_jis or windows-1250, or correct the cell"
	}
	return ""
}

// refuse returns the fault in a cell of row i, unless that row may pass, in which case the cell is missing.
func (f *fieldReader) refuse(g *grid, i int) error {
	f.values[i], f.missing = math.NaN(), true
	if f.forgive != nil && f.forgive(g.lines[i]) {
		return nil
	}
	fault := f.fault(g.row(g.rows[i]).cell(f.position), g.lines[i])
	if f.defers {
		f.deferred = append(f.deferred, lineFault{g.lines[i], fault})
	} else if !g.bad.admit(fault) {
		return fault
	}
	return nil
}
