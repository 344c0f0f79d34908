package table

import (
	"context"
	"errors"
	"sync"

	"github.com/credible/credible/internal/ascii"
)

// A convention is one of the two ways to read a column's numbers or dates.
type convention uint8

const (
	unsettled convention = iota
	first
	second

	decimalPoint, decimalComma = first, second
	dayFirst, monthFirst       = first, second
)

// point returns the decimal mark. While unsettled it equals no byte.
func (c convention) point() rune { return [...]rune{-1, '.', ','}[c] }

// groupsWith reports whether separator may stand between thousands.
func (c convention) groupsWith(separator byte) bool {
	return separator == ' ' || separator == '\'' || c == decimalPoint && separator == ',' || c == decimalComma && separator == '.'
}

// A reading is what a cell means before its column's convention is known.
type reading struct {
	value     float64
	valid     bool
	free      bool       // the spelling has no part that conventions differ on
	ambiguous bool       // valid both ways, with different values
	settles   convention // the only way that it is valid, if there is just one
}

func readBothWays(parse func([]byte, convention) (float64, bool), content []byte) reading {
	if value, ok := parse(content, unsettled); ok {
		return reading{value: value, valid: true, free: true}
	}
	a, okFirst := parse(content, first)
	b, okSecond := parse(content, second)
	switch {
	case okFirst && okSecond:
		return reading{value: a, valid: true, ambiguous: a != b}
	case okFirst:
		return reading{value: a, valid: true, settles: first}
	case okSecond:
		return reading{value: b, valid: true, settles: second}
	}
	return reading{}
}

// lateConvention remembers the search for a convention that the head left unsettled.
type lateConvention struct {
	mu       sync.Mutex
	searched bool
	found    convention
}

var errFound = errors.New("found")

// settle finds a column's convention from the first cell in the whole source that shows it.
func (t *Table) settle(ctx context.Context, c *column) (convention, error) {
	c.late.mu.Lock()
	defer c.late.mu.Unlock()
	if c.late.searched || !c.searchable {
		return c.late.found, nil
	}
	err := t.eachRow(ctx, func(r *row, _ int) error {
		if c.late.found = c.evidence(r.cell(c.position)); c.late.found != unsettled {
			return errFound
		}
		return nil
	})
	if err != nil && !errors.Is(err, errFound) {
		return unsettled, err
	}
	c.late.searched = true
	return c.late.found, nil
}

// A valueReader reads the cells of one column of numbers or dates, in one goroutine.
type valueReader struct {
	*column
	table   *Table
	current convention
	asked   bool // whether the table has been asked to settle the convention
}

func (t *Table) newValueReader(column int) valueReader {
	c := t.columns[column]
	return valueReader{column: c, table: t, current: c.convention}
}

// read returns a cell's value, or false if it has none or more than one.
// The error is that of reading ahead to settle the convention.
func (v *valueReader) read(ctx context.Context, content []byte) (value float64, ok bool, err error) {
	if value, ok = v.parse(content, v.current); ok || v.current != unsettled {
		return value, ok, nil
	}
	r := readBothWays(v.parse, content)
	if r.valid && !v.asked {
		if v.current, err = v.table.settle(ctx, v.column); err != nil {
			return 0, false, err
		}
		v.asked = true
		return v.read(ctx, content)
	}
	return r.value, r.valid && !r.ambiguous, nil
}

// clean spells a cell canonically if it has a value, and otherwise returns its text.
func (v *valueReader) clean(ctx context.Context, content []byte) (text string, missing bool, err error) {
	if v.Kind == Text {
		return string(content), isMissingText(content), nil
	}
	value, ok, err := v.read(ctx, content)
	switch {
	case !ok:
		return string(content), isMissingValue(content), err
	case v.Kind == Date:
		return FormatDate(value), false, nil
	case value >= 1<<53 && ascii.DigitCount(content) == len(content):
		return string(content), false, nil // an identifier, which rounding would merge with others
	}
	return formatNumber(value), false, nil
}

// fault explains why read refused a cell that is not missing.
func (v *valueReader) fault(content []byte, line int) error {
	r, isDate := readBothWays(v.parse, content), v.Kind == Date
	var problem string
	switch {
	case r.ambiguous && isDate:
		problem = "could start with the day or the month; say which with --date-order dmy or --date-order mdy"
	case r.ambiguous:
		problem = "could have a decimal mark or a thousands separator; name the decimal mark with --decimal point or --decimal comma"
	case r.valid && isDate:
		problem = "is not a date in this column's order (" + [...]string{first: "dmy", second: "mdy"}[v.current] + "); correct the cell or set --date-order"
	case r.valid:
		problem = "is not a number with this column's decimal " + [...]string{first: "point", second: "comma"}[v.current] + "; correct the cell or set --decimal"
	case isDate:
		problem = "is not a date; write it like 2024-01-31 or 2024-01-31T14:30:00+01:00, or leave it empty"
	default:
		problem = "is not a number; correct the cell or leave it empty"
	}
	if !r.valid && line == v.table.firstLine && (v.table.header == nil || !resemblesValue(content)) {
		problem += ", or name the header's line with --header"
	}
	return &Error{Line: line, Column: v.Name, Message: excerpt(content) + " " + problem}
}
