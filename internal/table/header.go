package table

import (
	"bytes"
	"slices"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
)

// A heading is the part of a table above its data.
type heading struct {
	names    *headRow // nil if there is no header
	groups   *headRow // the row above the header, whose cells stand in for empty names
	data     []headRow
	doubtful []int // lines under the header that are left out as units, though they name no known unit
}

// A profile describes the lower rows of the head, which are surely data. The upper rows are compared with it.
type profile struct {
	dialect
	width  int
	valued []bool // by position: mostly numbers or dates
}

func newProfile(d dialect, rows []headRow) profile {
	const sample = 60
	var lower []headRow // spread out, so that a footer is a small part of them
	for i := max(len(rows)/3, min(1, len(rows)-1)); i < len(rows); i += 1 + len(rows)/sample {
		lower = append(lower, rows[i])
	}
	p := profile{dialect: d, width: commonest(rows, headRow.width)}
	var cells [][]byte
	for i := range p.width {
		cells = appendPresent(cells[:0], lower, i)
		values := countFunc(cells, func(content []byte) bool { return cell.IsValue(content) || cell.ResemblesValue(content) })
		p.valued = append(p.valued, values > 0 && 2*values >= len(cells))
	}
	return p
}

// cellCounts classifies the cells that a row has in the columns of numbers or dates.
type cellCounts struct{ values, nearValues, words int }

func (p profile) countCells(r headRow) (c cellCounts) {
	for i, valued := range p.valued {
		switch content := r.cell(i); {
		case !valued || cell.IsMissingText(content):
		case cell.IsMissingValue(content) && !ascii.IsLetter(content[0]): // Na and missing may be names
		case cell.IsValue(content):
			c.values++
		case cell.ResemblesValue(content):
			c.nearValues++
		default:
			c.words++
		}
	}
	return c
}

// headerScore gives a row two points for each name within the table's width, less one if the row is too wide.
func (p profile) headerScore(r headRow) int {
	if r.extent > p.width {
		return min(r.filled, p.width)*2 - 1
	}
	return r.filled * 2
}

// isTitle reports whether a row is too short to be part of the table.
func (p profile) isTitle(r headRow) bool {
	if p.delimiter == whitespace {
		return r.width() != p.width && r.width() != p.width-1
	}
	return r.filled == 1 && len(r.cell(0)) > 0 && countFunc(p.valued[1:], func(v bool) bool { return v }) > 0
}

// findHeading divides rows into a header and data. There must be at least one row.
func (p profile) findHeading(rows []headRow) heading {
	if !slices.Contains(p.valued, true) {
		top := max(slices.IndexFunc(rows, func(r headRow) bool { return r.width() >= p.width && 2*r.filled > p.width }), 0)
		return heading{names: &rows[top], data: rows[top+1:]}
	}
	rows = rows[p.blockEnd(rows):]
	rows = rows[p.notesEnd(rows):]
	start := slices.IndexFunc(rows, p.hasValues)
	if start < 0 {
		start = len(rows)
	}
	h := p.chooseNames(rows, start)
	if start < len(rows)-1 && p.isNumericHeader(rows[start], rows[start+1:], h.names) {
		return heading{names: &rows[start], data: rows[start+1:]}
	}
	return h
}

func (p profile) hasValues(r headRow) bool {
	c := p.countCells(r)
	return c.values > 0 && (p.delimiter != whitespace || r.width() == p.width || c.words == 0)
}

// notesEnd returns the index of a header that follows notes with values, such as "Samples,12",
// or 0 if there is none. Such a header is wider than the notes, or has a blank line above it.
func (p profile) notesEnd(rows []headRow) int {
	start, fullest := slices.IndexFunc(rows, p.hasValues), 0
	reach := max(trialRows, slices.IndexFunc(rows, func(r headRow) bool { return cell.IsValue(r.cell(0)) }))
	for i := 0; i < min(len(rows)-1, reach) && start >= 0; i++ {
		r := rows[i]
		if r.extent > p.width {
			continue
		}
		afterGap := i > 0 && r.line > rows[i-1].nextLine
		if i > start && (r.filled > fullest || r.filled == fullest && afterGap) {
			c := p.countCells(r)
			if c.words > 0 && c.values+c.nearValues == 0 && (r.filled > fullest || p.countCells(rows[start]).words > 0) {
				return i
			}
		}
		fullest = max(fullest, r.filled)
	}
	return 0
}

// chooseNames picks the header among rows[:start], which have no values.
func (p profile) chooseNames(rows []headRow, start int) heading {
	var h heading
	for i := range start {
		r := &rows[i]
		c := p.countCells(*r)
		switch {
		case h.names == nil && p.isDataWithoutValues(rows[i:]):
			return heading{data: rows[i:]}
		case h.names == nil, p.delimiter != whitespace && p.isTitle(*h.names) && p.isTitle(*r):
			h.names = r
		case c.words > 0 && p.outranks(*r, *h.names):
			h.groups, h.names, h.doubtful = h.names, r, nil
		case p.isUnits(*r):
		case c.words > 0 && p.headerScore(*r) == p.headerScore(*h.names) && p.followsTitle(*r, *h.names):
			h.groups, h.names, h.doubtful = nil, r, nil
		case c.nearValues == 0 && (c.words > 1 || c.words == 1 && r.filled == 1 && p.width > 1):
			h.doubtful = append(h.doubtful, r.line)
		default:
			h.data = rows[i:]
			return h
		}
	}
	h.data = rows[start:]
	return h
}

// isDataWithoutValues reports whether the first of rows has only missing or dirty cells where values belong.
func (p profile) isDataWithoutValues(rows []headRow) bool {
	r, c := rows[0], p.countCells(rows[0])
	if c.words > 0 || p.isTitle(r) {
		return false
	}
	if c.nearValues > 1 { // may be names such as 10 mg and 20 mg
		return len(rows) > 1 && p.countCells(rows[1]).nearValues > 0
	}
	return c.nearValues == 1 || r.filled == p.width || r.filled > 0 && cell.IsMissingText(r.cell(r.extent-1))
}

// outranks reports whether r is surely a better header than a row above it.
func (p profile) outranks(r, above headRow) bool {
	for i, valued := range p.valued {
		if valued && len(above.cell(i)) == 0 && len(r.cell(i)) > 0 && r.extent <= p.width && (i > 0 || !p.isUnits(r)) {
			return true
		}
	}
	if above.extent > p.width && p.delimiter == whitespace {
		return !p.isTitle(r)
	}
	isProse := p.width == 1 && bytes.ContainsRune(above.whole(), ' ') && !bytes.ContainsAny(r.whole(), " ([")
	return p.headerScore(r) > p.headerScore(above) || isProse ||
		p.headerScore(r) == p.headerScore(above) && hasRepeats(above) && !hasRepeats(r)
}

// followsTitle reports whether the row above r is a title that happens to have as many cells.
func (p profile) followsTitle(r, above headRow) bool {
	if p.delimiter == whitespace {
		return r.line > above.nextLine || p.countCells(r).words > 1
	}
	spaced := []byte{p.delimiter, ' '}
	return r.line > above.nextLine || bytes.Contains(above.whole(), spaced) && !bytes.Contains(r.whole(), spaced)
}

func hasRepeats(r headRow) bool {
	var cells [][]byte
	for i := range r.width() {
		if content := r.cell(i); len(content) > 0 {
			cells = append(cells, content)
		}
	}
	return distinct(cells) < len(cells)
}

// isUnits reports whether a row holds units, or a rule drawn under the header.
func (p profile) isUnits(r headRow) bool {
	units := 0
	for i := range r.width() {
		content := r.cell(i)
		switch isValued := i < p.width && p.valued[i]; {
		case len(content) == 0:
		case isValued && cell.IsValue(content):
			return false
		case len(bytes.Trim(content, "-=:+")) == 0, cell.EqualsAny(content, "unit", "units"),
			isValued && !cell.ResemblesNumber(content) && cell.IsUnit(string(content)),
			!isValued && (content[0] == '(' || content[0] == '['):
			units++
		}
	}
	return 2*units > r.filled || 2*units == r.filled && p.countCells(r).words > 1
}

// isNumericHeader reports whether the first row with values is a header such
// as country,2019,2020 or pandas' ,0,1,2.
func (p profile) isNumericHeader(r headRow, below []headRow, above *headRow) bool {
	if above != nil && !p.isTitle(*above) && (p.headerScore(*above) >= p.headerScore(r) || 2*above.filled > p.width) {
		return false
	}
	if c := p.countCells(r); c.words > 0 {
		return !cell.IsDate(r.cell(0)) || !cell.IsDate(below[0].cell(0)) || c.words > c.values
	}
	years, counted := 0, 0
	for i, valued := range p.valued {
		value, ok := cell.ReadNumber(r.cell(i), cell.Unsettled)
		switch {
		case !valued || !ok:
		case isYear(r.cell(i)) && !slices.ContainsFunc(below, func(b headRow) bool { return isYear(b.cell(i)) }):
			years++
		case int(value) == counted:
			counted++
		default:
			return false
		}
	}
	if years > 0 {
		return counted == 0 && (years > 1 || !p.valued[0])
	}
	return counted == r.filled && len(r.cell(0)) == 0 && string(below[0].cell(0)) == "0"
}

func isYear(content []byte) bool {
	return len(content) == 4 && ascii.DigitCount(content) == 4 && string(content) >= "1800" && string(content) <= "2100"
}
