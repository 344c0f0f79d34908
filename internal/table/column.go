package table

import (
	"bytes"

	"github.com/credible/credible/internal/cell"
)

// Kind is what a column holds.
type Kind int

// The kinds of column.
const (
	Number Kind = iota
	Date
	Text
	Empty // no value in the head of the source, or after WithLateColumns in any of it; scanned as Number
)

var kindNames = [...]string{"number", "date", "text", "empty"}

func (k Kind) String() string { return kindNames[k] }

// A Column has a unique name that is safe to print.
type Column struct {
	Name string
	Kind Kind
	// Index marks numbers that only count the rows, as --columns may state.
	Index bool
	// Incidental marks a column that no formula uses unless it names it, such as a label that every series shares.
	Incidental bool
}

// A column is a Column with the rules for reading its cells.
type column struct {
	Column
	position    int             // position in a row
	unit        []byte          // what its numbers are counted in
	convention  cell.Convention // as far as the flags and the head settle it
	trustPoints bool            // nothing in the file suggests that 1.234 means 1234
	searchable  bool            // the rest of the source may settle the convention
	late        lateConvention
	calendar

	shown     cell.Convention // what cells of the head prove, with no guess
	fallback  cell.Convention // what holds if no cell settles the convention
	needsUnit bool            // a bare number other than zero could be on another scale
	anySymbol bool            // stated without a unit, so currency and per-cent signs are dropped
	queried   bool            // it is read in the terms of fitted data
	codes     []float64       // stated to mean a missing value
	verdicts  verdicts

	statedLevels []string
}

func (c *column) parse(content []byte, as cell.Convention) (float64, bool) {
	if c.Kind == Date {
		return c.readDate(content, as)
	}
	return c.number(content, as)
}

// evidence returns the convention that a cell shows, if any.
func (c *column) evidence(content []byte) cell.Convention {
	r := cell.ReadBothWays(c.parse, content)
	if r.Ambiguous && c.trustPoints && bytes.IndexByte(content, '.') >= 0 {
		return cell.DecimalPoint
	}
	return r.Settles
}

// tally counts the readings of a column's cells.
type tally struct {
	valid, free int
	settles     [3]int // by convention
}

func (t *tally) add(r cell.Reading) bool {
	if r.Valid {
		t.valid++
		t.settles[r.Settles]++
	}
	if r.Free {
		t.free++
	}
	return r.Valid
}

// majority returns the convention that most cells show.
func (t tally) majority() cell.Convention {
	switch {
	case t.settles[cell.Second] > t.settles[cell.First]:
		return cell.Second
	case t.settles[cell.First] > 0:
		return cell.First
	}
	return cell.Unsettled
}

// inferKind sets the kind and the unit from the cells that are not missing. A column is numeric
// if half of them are numbers, so stray text among numbers is an error and not a category.
func (c *column) inferKind(cells [][]byte, suffixes string) tally {
	var numbers, dates tally
	var others [][]byte
	for _, content := range cells {
		if !numbers.add(cell.ReadBothWays(cell.ReadNumber, content)) && !dates.add(cell.ReadBothWays(cell.ReadDate, content)) {
			others = append(others, content)
		}
	}
	dated := dates.valid + countFunc(others, cell.ResemblesDate)
	switch {
	case len(cells) == 0:
		c.Kind = Empty
	case dated > numbers.valid && 2*dated >= len(cells):
		c.Kind = Date
		return dates
	case len(others) > 0 && c.adoptSize(cells, suffixes), len(others) == len(cells) && c.adoptUnit(cells):
		numbers = tally{}
		for _, content := range cells {
			numbers.add(cell.ReadBothWays(c.parse, content))
		}
	case 2*numbers.valid < len(cells) && !areMeasurements(cells, others, numbers.valid):
		c.Kind = Text
	default:
		c.adoptSymbol(cells)
	}
	return numbers
}

// adoptUnit reports whether all cells are numbers in one unit, and remembers it.
func (c *column) adoptUnit(cells [][]byte) bool {
	shared, _ := cell.UnitOf(cells[0])
	for _, content := range cells {
		if unit, ok := cell.UnitOf(content); !ok || !bytes.Equal(unit, shared) {
			return false
		}
	}
	c.unit = bytes.Clone(shared)
	return true
}

// areMeasurements reports whether a column with few clean numbers is still numeric,
// because its other cells resemble numbers (<0.5) or repeat a few codes (ND).
func areMeasurements(cells, others [][]byte, numbers int) bool {
	if 2*(numbers+countFunc(others, cell.ResemblesNumber)) >= len(cells) {
		return true
	}
	if numbers < 3 {
		return false
	}
	codes := distinct(others)
	return len(others) > 0 && distinct(cells)-codes > 2*codes
}

func countFunc[T any](items []T, match func(T) bool) (n int) {
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

func distinct(cells [][]byte) int {
	seen := map[string]bool{}
	for _, content := range cells {
		seen[string(content)] = true
	}
	return len(seen)
}

// appendPresent appends the cells at one position that are not missing.
func appendPresent(cells [][]byte, rows []headRow, position int) [][]byte {
	for _, r := range rows {
		if content := r.cell(position); !cell.IsMissingValue(content) {
			cells = append(cells, content)
		}
	}
	return cells
}

// infer sets the kind from the cells that are not missing, and the convention if a flag or the cells show it.
func (c *column) infer(cells [][]byte, s settings) {
	if c.inferCalendar(cells, s.dateOrder) {
		c.shown = c.convention
		return
	}
	counts := c.inferKind(cells, s.suffixes)
	c.convention = counts.majority()
	c.shown, c.codes = c.convention, s.codes
	c.searchable = c.Kind != Date || counts.free < counts.valid
	switch {
	case c.Kind == Date && s.dateOrder != cell.Unsettled:
		c.convention = s.dateOrder
	case c.Kind != Date && s.decimal != cell.Unsettled:
		c.convention = s.decimal
	}
}

// inferColumns sets each column's kind, and its convention if a flag or the rows show it.
func (l *layout) inferColumns(rows []headRow, s settings) {
	l.rowBytes = meanLength(rows)
	var cells [][]byte
	var shown [3]bool // conventions that some column of numbers shows
	for _, c := range l.columns {
		cells = appendPresent(cells[:0], rows, c.position)
		c.infer(cells, s)
		if c.Kind == Number && s.decimal == cell.Unsettled {
			shown[c.convention] = true
		}
	}
	// Semicolon files come from countries that write 1.234 for 1234.
	trustPoints := !shown[cell.DecimalComma] && (l.delimiter != ';' || shown[cell.DecimalPoint])
	for _, c := range l.columns {
		c.trustPoints = trustPoints && c.Kind != Date
		for i := 0; i < len(rows) && c.Kind == Number && c.convention == cell.Unsettled; i++ {
			if content := rows[i].cell(c.position); bytes.IndexByte(content, '.') >= 0 {
				c.convention = c.evidence(content)
			}
		}
	}
}
