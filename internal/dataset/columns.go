package dataset

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Columns returns the columns that a formula may name: the table's, and then
// the row number. Row names and the columns that errors are made from are reserved.
func Columns(t *table.Table, errors string) []formula.Column {
	var columns []formula.Column
	for i, c := range t.Columns() {
		column := formula.Column{Name: c.Name}
		rowNames := i == 0 && c.Kind != table.Date && slices.Contains([]string{"row", "rownames", "Unnamed: 0"}, c.Name)
		column.Reserved = c.Kind == table.Empty || c.Index || c.Incidental || rowNames
		switch c.Kind {
		case table.Date:
			column.Kind = formula.Date
		case table.Text:
			column.Kind = formula.Category
		case table.Number, table.Empty:
		}
		columns = append(columns, column)
	}
	rowNumber := "row"
	for slices.ContainsFunc(columns, func(c formula.Column) bool { return strings.EqualFold(c.Name, rowNumber) }) {
		rowNumber += "_number"
	}
	columns = append(columns, formula.Column{Name: rowNumber, Reserved: true})
	reserveErrors(columns, errors)
	return columns
}

func columnNames(columns []formula.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.Name
	}
	return names
}

// NoFormulaError reports a table with no obvious formula.
type NoFormulaError struct {
	File    string
	Columns []formula.Column
	Try     string // a formula that would work; "" if there is none
}

func (e *NoFormulaError) Error() string {
	columns := text.List(columnNames(e.Columns), 30)
	if e.Try == "" {
		return fmt.Sprintf("%s has no column of numbers to predict; its columns are: %s", e.File, columns)
	}
	return fmt.Sprintf("%s needs a formula, such as '%s'; its columns are: %s", e.File, e.Try, columns)
}

// errorName matches the likely names of a column of errors, which is a poor response to suggest.
var errorName = regexp.MustCompile(`(?i)err|uncert|sigma|std|(^|[^a-z])(sd|se)($|[^a-z])`)

// defaultFormula returns the formula that the columns leave no doubt about.
func defaultFormula(t *table.Table, columns []formula.Column) (string, error) {
	file := t.Name()
	free := slices.DeleteFunc(slices.Clone(columns), func(c formula.Column) bool { return c.Reserved })
	var numbers, dates []string
	for _, c := range free {
		switch c.Kind {
		case formula.Number:
			numbers = append(numbers, c.Name)
		case formula.Date:
			dates = append(dates, c.Name)
		case formula.Category:
		}
	}
	spell := func(response, input string) string { return formula.Quote(response) + " ~ " + formula.Quote(input) }
	names := columnNames(columns)
	x, xErr := text.Find("column", "x", names)
	y, yErr := text.Find("column", "y", names)
	switch {
	case xErr == nil && yErr == nil:
		return spell(names[y], names[x]), nil
	case len(numbers) == 0:
		return "", &NoFormulaError{File: file, Columns: free}
	case len(numbers) == 1 && len(dates) == 0:
		rowNumber := columns[len(columns)-1]
		if columns[0].Name == "row" && columns[0].Kind == formula.Number {
			rowNumber = columns[0]
		}
		// An empty column may be the other half of a pair.
		if slices.ContainsFunc(t.Columns(), func(c table.Column) bool { return c.Kind == table.Empty }) {
			return "", &NoFormulaError{File: file, Columns: columns, Try: spell(numbers[0], rowNumber.Name)}
		}
		return spell(numbers[0], rowNumber.Name), nil
	}
	input, last := slices.Concat(dates, numbers)[0], len(numbers)-1
	if len(numbers)+len(dates) == 2 {
		return spell(numbers[last], input), nil
	}
	for last > 1 && errorName.MatchString(numbers[last]) {
		last--
	}
	return "", &NoFormulaError{File: file, Columns: free, Try: spell(numbers[last], input)}
}
