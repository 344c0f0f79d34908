package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/credible/credible/internal/cell"
)

// inUnit reads a typed number, bare or with a unit, in the variable's own unit. It reports whether it was a number at all.
func (v Variable) inUnit(typed string) (value float64, isNumber bool, err error) {
	number, written := cell.CutUnit([]byte(strings.TrimSpace(typed)))
	value, isNumber = cell.ParseNumber(string(number))
	unit := string(written)
	if !isNumber || unit == "" || v.Measure == "" && (cell.IsCurrency(unit) || cell.Names(v.Name, unit)) {
		return value, isNumber, nil
	}
	if converted, ok := cell.Convert(value, unit, v.Measure); ok {
		return converted, true, nil
	}
	if v.Measure == "" && unit == "%" {
		return 0, true, fmt.Errorf("write %q without the sign, as the data hold it: 41%% is 0.41 in a workbook", typed)
	}
	if v.Measure == "" {
		return 0, true, fmt.Errorf("%s needs a number, not %q: its cells have no unit, so write it bare, on their scale", v.Name, typed)
	}
	return 0, true, fmt.Errorf("%s is in %q, and %q is not; convert it", v.Name, v.Measure, typed)
}

// ParseResponse reads a typed value of the response, which may have a unit if the response is one column.
func (d *Data) ParseResponse(typed string) (float64, error) {
	response := Variable{}
	response.Name = d.Design.Response()
	if all := d.Responses(); len(all) == 1 {
		v := d.Variables[all[0]]
		if !d.Design.Transform().None() || strings.Trim(response.Name, "`") == v.Name {
			response = v
		}
	}
	value, isNumber, err := response.inUnit(typed)
	if !isNumber {
		return 0, fmt.Errorf("%q is not a number", typed)
	}
	return value, err
}

// Reads reports whether the formula or the errors use a column of the table.
func (d *Data) Reads(column int) bool {
	return slices.ContainsFunc(d.Variables, func(v Variable) bool { return v.Column == column }) ||
		d.Spec.Errors != "" && strings.Contains(strings.ToLower(d.Spec.Errors), strings.ToLower(d.table.Columns()[column].Name))
}
