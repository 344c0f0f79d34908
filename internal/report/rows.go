package report

import (
	"strconv"

	"github.com/credible/credible/internal/dataset"
)

// These identify the row that an answer is for: by its place in a file, which is
// nil if the row was typed, and by some of its inputs.

func rowHeading(d *dataset.Data, file *dataset.Query, variables []int) (heading []string) {
	if file != nil {
		if heading = append(heading, "line"); file.LabelColumn != "" {
			heading = append(heading, leftAligned+file.LabelColumn)
		}
	}
	for _, v := range variables {
		heading = append(heading, d.Variables[v].Name)
	}
	return heading
}

func rowCells(d *dataset.Data, file *dataset.Query, variables []int, row dataset.Row) []string {
	cells := make([]string, 0, len(variables)+12)
	if file != nil {
		if cells = append(cells, strconv.Itoa(row.Line)); file.LabelColumn != "" {
			cells = append(cells, leftAligned+row.Label)
		}
	}
	for _, v := range variables {
		cells = append(cells, d.Variables[v].Echo(row.Point[v]))
	}
	return cells
}

func appendOrigin(fields []field, file *dataset.Query, row dataset.Row) []field {
	if file != nil {
		if fields = append(fields, number("line", float64(row.Line))); file.LabelColumn != "" {
			fields = append(fields, word("label", row.Label))
		}
	}
	return fields
}
