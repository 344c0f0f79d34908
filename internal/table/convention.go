package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// lateConvention caches the result of searching beyond the head for a column's convention.
type lateConvention struct {
	mu       sync.Mutex
	searched bool
	found    cell.Convention
}

var errFound = errors.New("found")

// settle finds a column's convention from the first cell in the whole source that shows it.
func (t *Table) settle(ctx context.Context, c *column) (cell.Convention, error) {
	c.late.mu.Lock()
	defer c.late.mu.Unlock()
	if c.late.searched || !c.searchable {
		return cmp.Or(c.late.found, c.fallback), nil
	}
	if c.firstDay != 0 {
		err := t.checkOneYear(ctx, c)
		c.late.searched, c.late.found = err == nil, cell.MonthFirst
		return c.late.found, err
	}
	err := t.eachRow(ctx, func(r *row, _ int) error {
		c.late.found = c.evidence(r.cell(c.position))
		if c.late.found != cell.Unsettled {
			return errFound
		}
		return nil
	})
	if err != nil && !errors.Is(err, errFound) {
		return cell.Unsettled, err
	}
	c.late.searched = true
	return cmp.Or(c.late.found, c.fallback), nil
}

// A valueReader reads the cells of one column of numbers or dates, in one goroutine.
type valueReader struct {
	*column
	table   *Table
	current cell.Convention
	asked   bool // whether the table has been asked to settle the convention
}

func (t *Table) newValueReader(column int) valueReader {
	c := t.columns[column]
	return valueReader{column: c, table: t, current: c.convention}
}

// read returns a cell's value, or false if it is invalid or ambiguous.
// An error comes only from reading ahead to settle the convention.
func (v *valueReader) read(ctx context.Context, content []byte) (value float64, ok bool, err error) {
	if value, ok = v.parse(content, v.current); ok || v.current != cell.Unsettled {
		return value, ok, nil
	}
	r := cell.ReadBothWays(v.parse, content)
	if r.Valid && !v.asked {
		if v.current, err = v.table.settle(ctx, v.column); err != nil {
			return 0, false, err
		}
		v.asked = true
		return v.read(ctx, content)
	}
	return r.Value, r.Valid && !r.Ambiguous, nil
}

// clean spells a cell canonically if it has a value, and otherwise returns its text.
func (v *valueReader) clean(ctx context.Context, content []byte) (text string, missing bool, err error) {
	if v.Kind == Text {
		return string(content), cell.IsMissingText(content), nil
	}
	value, ok, err := v.read(ctx, content)
	if !ok && err == nil && v.Kind != Date { // a level has the name that it would have in saved data
		loose := *v
		loose.column = v.copied()
		loose.position, loose.fallback = v.position, v.fallback
		loose.stateUnit(string(v.unit))
		value, ok, err = loose.read(ctx, content)
	}
	switch {
	case !ok:
		return string(content), cell.IsMissingValue(content), err
	case v.Kind == Date:
		return cell.FormatDate(value), false, nil
	case value >= 1<<53 && ascii.DigitCount(content) == len(content):
		return string(content), false, nil // an identifier, which rounding would merge with others
	}
	return cell.FormatNumber(value), false, nil
}

// fault explains why read refused a cell that is not missing.
func (v *valueReader) fault(content []byte, line int) error {
	if problem := v.table.unreadable(content); problem != "" {
		return &source.Error{Line: line, Column: v.table.columnAt(v.column, line), Message: problem}
	}
	r, isDate := cell.ReadBothWays(v.parse, content), v.Kind == Date
	problem, needsFlag := v.unitFault(content)
	switch {
	case v.yearInDoubt:
		r.Valid, r.Ambiguous = true, true
		problem = "could start or end with the year; say which with --date-order ymd, dmy or mdy"
	case !r.Valid && problem != "":
	case r.Ambiguous && isDate:
		problem = "could start with the day or the month; say which with --date-order dmy or --date-order mdy"
	case r.Ambiguous:
		problem = "could have a decimal mark or a thousands separator; name the decimal mark with --decimal point or --decimal comma"
	case r.Valid && isDate:
		problem = "is not a date in this column's order (" + orderNames[v.current] + "); correct the cell or set --date-order"
	case r.Valid:
		problem = "is not a number with this column's decimal " + decimalNames[v.current] + "; correct the cell or set --decimal"
	case isDate:
		problem = "is not a date; write it like 2024-01-31 or 2024-01-31T14:30:00+01:00, or leave it empty"
	default:
		problem = "is not a number; correct the cell or leave it empty"
	}
	if !r.Valid && line == v.table.firstLine && !v.table.byRecord && (v.table.header == nil || !cell.ResemblesValue(content)) {
		problem += ", or name the header's line with --header"
	}
	name := v.table.columnAt(v.column, line)
	message := excerpt(content) + " " + problem
	return &source.Error{Line: line, Column: name, Message: message, NeedsFlag: r.Ambiguous || needsFlag, Record: v.table.byRecord}
}

// excerpt quotes the start of a cell for a message.
func excerpt(content []byte) string {
	const most = 40
	if start := fmt.Sprintf("%.*s", most, content); len(start) < len(content) {
		return `"` + text.Sanitize(start) + `…"`
	}
	return `"` + text.Sanitize(string(content)) + `"`
}
