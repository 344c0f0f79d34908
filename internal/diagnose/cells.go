package diagnose

import (
	"fmt"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/table"
)

// cellNotes says which numbers were taken for missing values, and what unit sizes were converted to.
func cellNotes(d *dataset.Data) (notes []Note) {
	for i, c := range d.Table().Columns() {
		if codes := d.Table().FoundCodes(i); len(codes) > 0 && d.Reads(i) {
			listed := table.SpellCodes(codes, " or ")
			notes = append(notes, Note{
				Code:    MissingCode,
				Finding: fmt.Sprintf("Took %s in %s for a missing value, as it is far outside the rest.", listed, c.Name),
				Remedy:  "If it is real, give --missing none.",
			})
		}
	}
	for _, v := range d.Variables {
		if cell.IsSize(v.Measure) && v.Measure != "K" && v.Measure != "M" { // those may be kelvins or molar, and nothing was converted
			notes = append(notes, Note{Code: SizeUnit, Finding: fmt.Sprintf("%s is in %s, the unit of its first row.", v.Name, v.Measure)})
		}
	}
	return notes
}
