package dataset

import (
	"context"
	"io"
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
)

// Edits are changes made by hand, laid over a table that stays as it was. They
// are immutable, and name cells by line and column so that they outlast a
// change of formula.
type Edits struct {
	Excluded Lines
	cells    map[int]map[string]string // as they would be saved
	added    int
}

// Set returns the edits with some cells of one line replaced.
func (e Edits) Set(line int, cells map[string]string) Edits {
	row := maps.Collect(maps.All(e.cells[line]))
	maps.Copy(row, cells)
	e.cells = maps.Collect(maps.All(e.cells))
	e.cells[line] = row
	return e
}

// Add returns the edits with one more row, and that row's line. In a table with groups, one of the cells names the row's group.
func (e Edits) Add(cells map[string]string) (Edits, int) {
	line := firstAdded + e.added
	e.added++
	return e.Set(line, cells), line
}

// ChangeValues reports whether any row was added or altered, which a command
// line cannot reproduce.
func (e Edits) ChangeValues() bool { return len(e.cells) > 0 }

// Edited reports whether a line was added or altered.
func (e Edits) Edited(line int) bool { return e.cells[line] != nil }

// Equal reports whether two sets of edits are the same.
func (e Edits) Equal(other Edits) bool {
	return slices.Equal(e.Excluded, other.Excluded) && maps.EqualFunc(e.cells, other.cells, maps.Equal)
}

// apply overwrites the edited cells of a batch, whose fields are the given variables.
func (e Edits) apply(b *table.Batch, fields []formula.Variable) {
	for line, cells := range e.cells {
		row, found := slices.BinarySearch(b.Lines, line)
		for f := 0; found && f < len(fields); f++ {
			cell, edited := cells[fields[f].Name]
			switch {
			case !edited:
			case fields[f].Kind == formula.Category:
				if !slices.Contains(b.Levels[f], cell) {
					b.Levels[f] = append(b.Levels[f], cell)
				}
				b.Values[f][row] = float64(slices.Index(b.Levels[f], cell))
			default:
				value, ok := parseScalar(fields[f].Kind, cell)
				if !ok {
					value, b.Missing = math.NaN(), true
				}
				b.Values[f][row] = value
			}
		}
	}
}

// addedBatch returns the added rows, empty until the edits are applied.
func (e Edits) addedBatch(fields int) *table.Batch {
	b := &table.Batch{Levels: make([][]string, fields), Missing: true}
	for i := range e.added {
		b.Lines = append(b.Lines, firstAdded+i)
	}
	for range fields {
		b.Values = append(b.Values, slices.Repeat([]float64{math.NaN()}, e.added))
	}
	return b
}

// Save writes the edited table as CSV, with all its columns and groups and without the
// excluded rows. It returns the options that read the same values from that.
func (d *Data) Save(ctx context.Context, w io.Writer) (table.Options, error) {
	edits := d.Spec.Edits
	changes := table.Changes{Omits: edits.Excluded.Contains, Cells: edits.cells, Added: edits.addedBatch(0).Lines}
	columns := Columns(d.table, "")
	last := len(columns) - 1 // the row number, which is saved only if it is used
	if d.Spec.Filter.reads(d.table, last) ||
		d.Errors.readsColumn(last) || slices.ContainsFunc(d.Variables, func(v Variable) bool { return v.Column == last }) {
		changes.RowNumber, changes.NumberWithin = columns[last].Name, d.Spec.By
	}
	if len(edits.Excluded) > 0 {
		changes.Compared = d.comparedLevels()
	}
	return d.table.Save(ctx, w, changes)
}

// comparedLevels returns, for each column of text that is read, whether the filter or the formula names a level.
func (d *Data) comparedLevels() map[int]func(level string) bool {
	variables := d.Design.Variables()
	condition, _ := d.Spec.Filter.Condition(d.table) // data were loaded with it
	if condition != nil {
		variables = slices.Concat(variables, condition.Variables())
	}
	names := func(level string) bool { return d.Design.Names(level) || (condition != nil && condition.Names(level)) }
	compared := map[int]func(string) bool{}
	for _, v := range variables {
		if v.Kind == formula.Category && d.table.Columns()[v.Column].Kind == table.Text {
			compared[v.Column] = names
		}
	}
	return compared
}
