package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Data is a table as one formula sees it. It is immutable.
type Data struct {
	Name      string
	Spec      Spec     // with the formula, the columns and the group filled in
	Groups    []string // the names of all the table's groups, sorted as levels are; nil if it is not split
	Design    *formula.Design
	Weights   []string
	Variables []Variable
	Inputs    []int   // which variables are inputs
	Errors    *Errors // nil without any
	Solver    *regression.Solver
	Timeline  *Timeline // nil if no input can be a time
	// Strata are the sums of sampled data by their signal; nil unless the sample hints that the noise grows with it.
	Strata *regression.Strata

	Count int // of the rows fitted
	// Rows are in file order: all of them, or a sample if there are more than MaxRows.
	Rows     []Row
	Excluded []Row // up to MaxRows of them, without Design
	// Suspects are the other rows of sampled data that lie furthest from the curve, in file order.
	Suspects []Row
	// Dropped rows miss a value, and Skipped ones are totals or notes.
	Dropped, Skipped Tally
	ExcludedCount    int
	Filtered         int // how many rows the filter left out; they count as nothing else

	table       *table.Table
	chosenCells map[string]string
}

// MaxRows is the most rows that are kept in full.
const MaxRows = 10_000

// Row is one row of the data.
type Row struct {
	Line   int
	Place  int // the line that it would be on in a file of its group alone, which tells what rows are neighbours
	Point  Point
	Y      float64 // the response, with any transform
	Error  float64 // 1 without a column of errors
	Design []float64
	Label  string // of a row from a [Query], if its table has a spare column of text
	// OffScale is the reading of a row from a [Query], if the transform has no value for it. Y is then NaN.
	OffScale *float64
	// Extreme marks a row kept beside a sample for its extreme value or residual. It is no part of the sample.
	Extreme bool
}

// Point holds a value for each variable. Only the inputs matter to a prediction, and any [Errors.Extras] that follow.
type Point []float64

// Sampled reports whether Rows is only a sample.
func (d *Data) Sampled() bool { return d.Count > MaxRows }

// Table returns the table that the data were read from.
func (d *Data) Table() *table.Table { return d.table }

// Responses returns the variables that the response is made from.
func (d *Data) Responses() (variables []int) {
	for v, variable := range d.Variables {
		if variable.Response {
			variables = append(variables, v)
		}
	}
	return variables
}

// OutOfRange reports whether any input is outside the range of the data.
func (d *Data) OutOfRange(p Point) bool {
	return slices.ContainsFunc(d.Inputs, func(v int) bool { return p[v] < d.Variables[v].Min || p[v] > d.Variables[v].Max })
}

// Variable is a column that the formula uses, with what the data hold of it.
type Variable struct {
	formula.Variable
	Min, Max float64
	// Typical is the upper median, or the first of the commonest levels. For a variable
	// that no answer holds still, it may be that of a sample.
	Typical float64
	Levels  []string
	Measure string // what its cells are counted in, such as kg or %; "" if they do not say
	// Unit is the seconds in one stored unit of a date, a year or a Unix time, and otherwise 0.
	Unit float64
	// Latest is what a time such as +30d counts from.
	Latest float64
}

// Format spells a value for reading, precisely enough to place it among the data.
func (v Variable) Format(x float64) string {
	if v.IsUnixTime() {
		return v.AsDate().Format(x * v.Unit)
	}
	if v.Kind == formula.Number || (v.Kind == formula.Date && x != math.Round(x)) {
		return v.Within(x, (v.Max-v.Min)/10)
	}
	return v.Exact(x)
}

// Echo spells a value that a user gave, with all the digits that they are likely to have typed.
func (v Variable) Echo(x float64) string {
	if v.IsUnixTime() {
		return v.AsDate().Echo(math.Round(x*v.Unit*1e3) / 1e3)
	}
	if v.Kind == formula.Number {
		return text.Within(x, min(math.Abs(x), v.Max-v.Min)/1e6)
	}
	return v.Exact(x)
}

// Within spells an estimate of a number or date, as precisely as its uncertainty warrants.
func (v Variable) Within(x, uncertainty float64) string {
	switch {
	case v.IsUnixTime():
		return v.AsDate().Within(x*v.Unit, uncertainty*v.Unit)
	case v.Kind != formula.Date:
		return text.Within(x, uncertainty)
	case uncertainty > formula.SecondsPerDay/4:
		return v.Exact(math.Floor(x/formula.SecondsPerDay) * formula.SecondsPerDay)
	case uncertainty > 600:
		return v.Exact(math.Round(x/60) * 60)
	default:
		return v.Exact(math.Round(x))
	}
}

// Exact spells a value so that Parse restores it.
func (v Variable) Exact(x float64) string {
	switch {
	case math.IsNaN(x):
		return text.Undefined
	case v.Kind == formula.Category:
		return v.Levels[int(x)]
	case v.Kind == formula.Date:
		return cell.FormatDate(x)
	default:
		return text.Exact(x)
	}
}

// Parse reads a value typed for the variable.
func (v Variable) Parse(typed string) (float64, error) {
	typed = strings.TrimSpace(typed)
	if v.Kind == formula.Category {
		if number, ok := cell.ParseNumber(typed); ok && !slices.Contains(v.Levels, typed) {
			typed = text.Exact(number)
		}
		level, err := text.Find("level of "+v.Name, typed, v.Levels)
		return float64(level), err
	}
	if value, isOffset, err := v.parseOffset(typed); isOffset {
		return value, err
	}
	if value, isNumber, err := v.inUnit(typed); isNumber && v.Kind == formula.Number {
		return value, err
	}
	if value, ok := parseScalar(v.Kind, typed); ok {
		return value, nil
	}
	if seconds, ok := cell.ParseDate(typed); ok && v.IsUnixTime() {
		return seconds * math.Round(1/v.Unit), nil
	}
	if v.IsMoment() {
		return 0, fmt.Errorf("%s needs a date such as %s or +30d, not %q", v.Name, v.Echo(v.Max), typed)
	}
	return 0, fmt.Errorf("%s needs a number, not %q", v.Name, typed)
}

func parseScalar(kind formula.Kind, typed string) (float64, bool) {
	switch {
	case kind != formula.Date:
		return cell.ParseNumber(typed)
	case ascii.DigitCount([]byte(typed)) >= len("2024031"):
		return cell.ReadDate([]byte(typed), cell.YearFirst)
	default:
		return cell.ParseDate(typed)
	}
}

// cachedRows is how many rows are evaluated at a time, so that their columns stay in cache.
const cachedRows = 256

// DesignRows returns the design row of each point. If a transform has no finite
// value at some, their rows are not finite, and the first is reported.
func DesignRows(e *formula.Evaluator, points []Point) ([][]float64, *formula.RowError) {
	rows := make([][]float64, 0, len(points))
	var first *formula.RowError
	for part := range slices.Chunk(points, cachedRows) {
		columns, fault := e.Columns(transpose(part), len(part))
		if fault != nil && first == nil {
			first, fault.Row = fault, fault.Row+len(rows)
		}
		rows = append(rows, transpose(columns)...)
	}
	return rows, first
}

// ByVariable returns the values of each variable in some rows.
func ByVariable(rows []Row) [][]float64 { return byVariable(rows, new(arena)) }

func byVariable(rows []Row, memory *arena) [][]float64 {
	if len(rows) == 0 {
		return nil
	}
	columns := memory.columns(len(rows[0].Point), len(rows))
	for from := 0; from < len(rows); from += tileRows {
		tile := rows[from:min(from+tileRows, len(rows))]
		for v, column := range columns {
			for i := range tile {
				column[from+i] = tile[i].Point[v]
			}
		}
	}
	return columns
}

// tileRows is how many rows stay in the nearest cache while each column takes its share of them.
const tileRows = 32

func transpose[R ~[]float64](rows []R) [][]float64 {
	if len(rows) == 0 {
		return nil
	}
	columns := new(arena).columns(len(slices.MinFunc(rows, func(a, b R) int { return len(a) - len(b) })), len(rows))
	for from := 0; from < len(rows); from += tileRows {
		tile := rows[from:min(from+tileRows, len(rows))]
		for j, column := range columns {
			column = column[from:][:len(tile)]
			for i, row := range tile {
				column[i] = row[j]
			}
		}
	}
	return columns
}
