package report

import (
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/source"
)

// appendRowCells appends the cells that identify a row in a table: its place in a file, which is nil if the row was typed,
// and some of its inputs.
func appendRowCells(cells []field, d *dataset.Data, file *dataset.Query, variables []int, row dataset.Row) []field {
	if file != nil {
		cells = append(cells, word("line", dataset.LineName(row.Line)))
	}
	if file != nil && file.LabelColumn != "" {
		cells = append(cells, label(file.LabelColumn, row.Label))
	}
	for _, v := range variables {
		cells = append(cells, word(d.Variables[v].Name, d.Variables[v].Echo(row.Point[v])))
	}
	return cells
}

// appendLine appends a row's line, and the number of its column if it was stacked.
func appendLine(fields []field, place int) []field {
	line, column := source.Locate(place)
	extend(&fields, "line", numberField).number = float64(line)
	if column > 0 {
		fields = append(fields, number("column", float64(column)))
	}
	return fields
}

// appendOrigin appends a row's place in a file, if it has one, for JSON and CSV.
func appendOrigin(fields []field, file *dataset.Query, row *dataset.Row) []field {
	if file != nil {
		fields = appendLine(fields, row.Line)
	}
	if file != nil && file.LabelColumn != "" {
		fields = append(fields, word("label", row.Label))
	}
	return fields
}
