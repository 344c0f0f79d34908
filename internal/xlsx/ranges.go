package xlsx

import (
	"bytes"

	"github.com/credible/credible/internal/source"
)

// maxMerges is listed for users in docs/files.md.
const maxMerges = 1 << 21

// A place is where a cell is, counting from 1.
type place struct{ line, column int }

// corners reads a range such as A2:B5.
func corners(reference []byte) (first, last place) {
	read := func(name []byte) place {
		return place{smallInteger(name[bytes.LastIndexFunc(name, func(r rune) bool { return r < '0' || r > '9' })+1:]), columnNumber(name)}
	}
	from, to, _ := bytes.Cut(reference, []byte(":"))
	return read(from), read(to)
}

// merges are a sheet's cells that span rows. A sheet lists them after its rows.
type merges struct {
	lastLines map[place]int // by the top left cell
	firstData int           // the first row with a number. Headings above it are not repeated.
}

func (m *merges) add(reference []byte) error {
	first, last := corners(reference)
	if last.line > first.line && last.line >= m.firstData {
		m.lastLines[first] = last.line
	}
	if len(m.lastLines) > maxMerges {
		return source.Errorf(0, "the sheet has more than the limit of %d merged ranges; unmerge them", maxMerges)
	}
	return nil
}

// A label is a merged cell, as it was written, which stands in the rows below it too.
type label struct {
	text     []byte
	lastLine int
}

// keepLabel remembers the cell just written if it is a merged label. A number to the right
// of an unmerged cell may be a result for the whole group, and must not count several times.
func (u *sheetUnpacker) keepLabel(text []byte, isNumber bool) {
	lastLine, merged := u.known.lastLines[place{u.line, u.column}]
	if merged && (!isNumber || !u.hasUnmerged) {
		u.labels[u.column] = label{bytes.Clone(text), lastLine}
	}
	u.hasUnmerged = u.hasUnmerged || !merged
}

// addLabel fills the empty cell just begun, if a label spans it.
func (u *sheetUnpacker) addLabel() {
	if l := u.labels[u.written]; u.line <= l.lastLine && u.line >= u.known.firstData {
		u.text = append(u.text, l.text...)
	}
}

// Uncalculated is written for a formula that has no saved result. It resembles a number, so that
// a column of them is not taken for text, but cannot be read as one.
const Uncalculated = "=0?"

// isUncalculated reports whether the current cell is a formula, or a part of an array formula, that has no result.
func (u *sheetUnpacker) isUncalculated(stored content, kind string) bool {
	if !stored.hasFormula && u.line > u.lastArrayLine {
		return false
	}
	if stored.arrayEnd.line >= u.line {
		u.lastArrayLine = max(u.lastArrayLine, stored.arrayEnd.line)
		for column := u.column; column <= min(stored.arrayEnd.column, maxColumns); column++ {
			u.arrayLines[column] = stored.arrayEnd.line
		}
	}
	if !stored.hasFormula && u.line > u.arrayLines[u.column] {
		return false
	}
	if len(stored.text) == 0 {
		return stored.hasFormula && (kind != "str" || !stored.hasValue) // a result may be the empty text
	}
	return u.recalculates && kind != "s" && string(stored.text) == "0"
}
