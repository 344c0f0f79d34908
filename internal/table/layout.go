package table

import (
	"slices"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// A layout is all that is detected from the head of a table.
type layout struct {
	dialect
	summaries
	notes
	columns   []*column
	firstLine int       // where the data may start
	rowBytes  int       // the mean length of the rows in the head
	header    [][]byte  // its cells, to recognise it when it is repeated
	preamble  string    // the lines above the data
	stated    bool      // by --columns, so that no kind is in doubt and no row is a summary
	stack     *stacking // nil unless the columns are those that --stack makes

	settings     settings
	emptyIsFinal bool // no rows remain unseen that could fill an Empty column
}

// width is the number of cells that a row may fill.
func (l *layout) width() int { return l.columns[len(l.columns)-1].position + 1 }

// headRows is how many rows of the head settle the kinds of columns.
const headRows = 2000

func detectLayout(h, tail head, s settings) (*layout, error) {
	if s.forms != nil {
		return statedLayout(h, s)
	}
	d, fromLine, err := detectDialect(h, s)
	if err != nil {
		return nil, err
	}
	rows, err := h.rows(d, fromLine, headRows)
	if len(rows) < 2 && err != nil {
		return nil, err
	}
	whole := h.whole && err == nil && len(rows) < headRows
	p, top, err := chooseHeading(h, d, rows, s)
	if err != nil {
		return nil, err
	}
	l := &layout{dialect: d, firstLine: top.data[0].line, settings: s, emptyIsFinal: whole}
	if len(top.doubtful) > 0 {
		l.firstLine, l.lines = top.doubtful[0], top.doubtful
	}
	l.preamble = string(h.before(l.firstLine))
	l.nameColumns(top)
	l.findNotes(h, p, rows, top)
	l.findFooter(tail, p)
	l.inferColumns(slices.DeleteFunc(slices.Clone(top.data), l.mayNotBeData), s)
	l.inferSummaries(top.data, whole)
	return l, nil
}

// chooseHeading applies --header, or else finds the header. The result has data.
func chooseHeading(h head, d dialect, rows []headRow, s settings) (p profile, top heading, err error) {
	if s.headerLine > 0 && len(cell.Trim(h.line(s.headerLine))) == 0 {
		return p, top, source.Errorf(s.headerLine, "--header names a line that is empty or not in the head of the file")
	}
	if len(rows) == 0 {
		return p, top, source.NoRows("there is no data in it")
	}
	p = newProfile(d, rows)
	switch {
	case s.noHeader:
		top.data = rows[max(slices.IndexFunc(rows, func(r headRow) bool { return !p.isTitle(r) }), 0):]
	case s.headerLine > 0:
		top = p.headingAt(h, rows, s.headerLine)
	default:
		top, err = p.joinSections(rows, p.detectHeading(h, rows))
	}
	if len(top.data) == 0 {
		return p, top, source.NoRows("there is a header but no rows of data")
	}
	return p, top, err
}

func (p profile) headingAt(h head, rows []headRow, line int) heading {
	top := heading{names: &rows[0], data: rows[1:]}
	if rows[0].line != line {
		names := p.splitLine(uncommented(h.line(line)), line)
		top = heading{names: p.commentedNames(h, rows[0]), data: rows}
		if top.names == nil || top.names.line != line {
			top.names = &names
		}
	}
	if len(top.data) > 1 && p.isUnits(top.data[0]) {
		top.data = top.data[1:]
	}
	return top
}

func (p profile) detectHeading(h head, rows []headRow) heading {
	top := p.findHeading(rows)
	if len(top.data) == 0 {
		return top
	}
	if top.names != nil {
		top.names = p.withPhrases(*top.names)
	}
	if top.names != nil && p.isTitle(*top.names) && !p.lacksRowNames(top) {
		top.names = p.joinedNames(*top.names, top.data[0])
	}
	if top.names == nil {
		top.names = p.commentedNames(h, top.data[0])
	}
	return top
}
