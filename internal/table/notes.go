package table

import (
	"bytes"
	"slices"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// notes holds what tells the lines around a table from its rows.
type notes struct {
	banners       [][][]byte // the cells of a footer, and of the lines above the data that a program may print again
	headerComment []byte     // the comment that names the columns, if one does
	passedOver    []int      // lines above the data that could be rows, and so are reported
}

// isWord reports whether a cell is filled, and neither a value, an attempt at one, nor a mark for a missing one.
func isWord(content []byte) bool {
	digits := bytes.TrimLeft(content, "+-.")
	return !cell.IsMissingValue(content) && (len(digits) == 0 || !ascii.IsDigit(digits[0])) &&
		!cell.IsValue(content) && !cell.ResemblesValue(content)
}

func (r *row) cells() [][]byte {
	cells := make([][]byte, newHeadRow(r, 0, 0).extent)
	for i := range cells {
		cells[i] = bytes.Clone(r.cell(i))
	}
	return cells
}

// startsWith reports whether the row's first cells are these.
func (r *row) startsWith(cells [][]byte) bool {
	for i, content := range cells {
		if !bytes.Equal(r.cell(i), content) {
			return false
		}
	}
	return true
}

// countValues counts the numbers and dates that a row has in the columns that hold them.
func (l *layout) countValues(r *row) int {
	return countFunc(l.columns, func(c *column) bool {
		content := r.cell(c.position)
		return c.Kind != Text && !cell.IsMissingValue(content) && !isWord(content)
	})
}

// isNote reports whether a row is a remark, such as "Source: census" or an instrument's closing line.
// It starts with a word where a value belongs, and does not have the shape of a row.
func (l *layout) isNote(r *row, lead int) bool {
	content := r.cell(lead)
	if len(l.columns) < 2 {
		return false
	}
	if l.delimiter == whitespace {
		hasKey := content[len(content)-1] == ':'
		return (hasKey || r.width() != l.width() && !l.hasTrailingComment(r)) && isWord(content)
	}
	isPhrase := r.width() == 1 || bytes.ContainsAny(content, " :")
	return isPhrase && newHeadRow(r, 0, 0).filled == 1 && isWord(content)
}

// isProse reports whether a row has only words, in a table that has values.
func (l *layout) isProse(r *row) bool {
	return !slices.ContainsFunc(r.cells(), func(content []byte) bool { return !isWord(content) }) &&
		slices.ContainsFunc(l.columns, func(c *column) bool { return c.Kind != Text })
}

func (l *layout) hasTrailingComment(r *row) bool {
	return l.delimiter == whitespace && bytes.HasPrefix(r.cell(l.width()), []byte("#"))
}

func (l *layout) repeatsBanner(r *row) bool {
	return slices.ContainsFunc(l.banners, func(cells [][]byte) bool { return r.startsWith(cells) && len(r.cell(len(cells))) == 0 })
}

// findNotes learns from the rows above the data.
func (l *layout) findNotes(h head, p profile, rows []headRow, top heading) {
	const bannerLines = 8
	above := rows[:slices.IndexFunc(rows, func(r headRow) bool { return r.line >= l.firstLine })]
	for i, r := range above {
		c := p.countCells(r)
		isHeader := top.names != nil && r.line == top.names.line
		switch {
		case i >= len(above)-bannerLines && (c.words > 0 && c.values == 0 || isHeader && c.words > 0):
			l.banners = append(l.banners, r.cells())
		case !isHeader && c.values > 0 && c.words == 0 && r.filled > 1 && (2*r.filled > p.width || cell.IsValue(r.cell(0))):
			l.passedOver = append(l.passedOver, r.line)
		}
	}
	from := 0
	if top.names != nil {
		from = top.names.line
		if text := h.line(from); l.isComment(text) {
			l.headerComment = bytes.Clone(cell.Trim(text))
		}
	}
	line := 0
	for text := range bytes.Lines(h.before(l.firstLine)) {
		line++
		if line > from && l.isComment(text) && (from > 0 || startsWithHashLabel(text)) && l.isReported(text) && l.hasValue(text) {
			l.passedOver = append(l.passedOver, line)
		}
	}
	slices.Sort(l.passedOver)
}

func (l *layout) hasValue(comment []byte) bool {
	return slices.ContainsFunc(l.splitLine(comment, 0).cells(), cell.IsValue)
}

// blockEnd returns how many rows make up an instrument's block of settings, such as "Scans: 8", above rows that start with a value.
// Settings without a colon count only if a line such as XYDATA closes the block.
func (p profile) blockEnd(rows []headRow) (end int) {
	hasSettings := false
	for i, r := range rows {
		key := r.cell(0)
		switch {
		case !p.valued[0] || p.width < 2:
			return 0
		case i == 0 && p.delimiter == whitespace && 2*r.width() < p.width && len(rows) > 1 && rows[1].width() == p.width:
			end = 1 // a title, even if it is numbers, such as the first and last year
		case len(key) > 0 && !isWord(key) && p.countCells(r).values > 0:
			return end
		case p.isSetting(r):
			end, hasSettings = i+1, true
		case p.countCells(r).values > 0:
			hasSettings = hasSettings || r.filled == 2
		case hasSettings && r.filled == 1 && len(key) > 0:
			end = i + 1
		}
	}
	return 0
}

// isSetting reports whether a row is a key, a colon or an equals sign, and what it is set to.
func (p profile) isSetting(r headRow) bool {
	endsKey := func(content []byte) bool {
		return bytes.HasSuffix(content, []byte(":")) || bytes.HasSuffix(content, []byte("="))
	}
	isPhrase := r.filled == 1 || p.delimiter == whitespace
	return (endsKey(r.cell(0)) || isPhrase && bytes.Contains(r.whole(), []byte(": "))) && !endsKey(r.whole())
}

// sharesNames reports whether a row is a form of the header: it has no values, and two of the names or all of a shorter one.
func sharesNames(r *row, header [][]byte) bool {
	shared := 0
	for i := range r.width() {
		content := r.cell(i)
		if cell.IsValue(content) {
			return false
		}
		if len(content) > 0 && slices.ContainsFunc(header, func(name []byte) bool { return bytes.Equal(name, content) }) {
			shared++
		}
	}
	return shared > 1
}

func headerChanges(line int) error {
	return source.Errorf(line, "a different header starts here; split the file at this line, or read from it with --header %d", line)
}

// joinSections reads a log whose header gains columns as one table, in which the early rows lack the late columns.
// It refuses a heading that would pass over the rows of any other table.
func (p profile) joinSections(rows []headRow, top heading) (heading, error) {
	if top.names == nil || len(top.data) == 0 || !slices.Contains(p.valued, true) {
		return top, nil
	}
	names, valueRows := top.names.cells(), 0
	for i := 0; rows[i].line < top.names.line; i++ {
		r := rows[i]
		if p.countCells(r).values == 0 && p.countCells(rows[i+1]).values > 0 && sharesNames(r.row, names) {
			if !top.names.startsWith(r.cells()) || p.delimiter == whitespace && r.extent != len(names) {
				return top, headerChanges(top.names.line)
			}
			top.data, top.doubtful = rows[i+1:], nil
			break
		}
		if r.filled > 1 && cell.IsValue(r.cell(0)) && p.countCells(r).words == 0 {
			valueRows++
		}
		if valueRows > 2 {
			return top, headerChanges(top.names.line)
		}
	}
	for i, r := range top.data {
		if r.extent > top.names.extent && p.delimiter != whitespace && r.startsWith(names) && sharesNames(r.row, names) {
			top.names, names = &top.data[i], r.cells()
		}
	}
	return top, nil
}
