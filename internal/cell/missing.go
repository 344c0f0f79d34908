package cell

import "bytes"

// IsMissingText reports whether a cell is missing in a column of any kind.
// Case matters, since Na and Nan are real levels.
func IsMissingText(cell []byte) bool {
	switch string(cell) {
	case "", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", `\N`:
		return true
	}
	return cell[0] == '*' && len(cell) >= 3 && len(bytes.Trim(cell, "*")) == 0 || cell[0] == '#' && IsSpreadsheetError(cell)
}

// IsMissingValue reports whether a cell is missing in a column of numbers or dates.
func IsMissingValue(cell []byte) bool {
	return IsMissingText(cell) || len(cell) <= 7 &&
		EqualsAny(cell, "na", "n/a", "n.a.", "nan", "-nan", "nat", "null", "none", "missing", "-", "--", "–", "—", ".", "..", "?")
}

// IsSpreadsheetError reports whether a cell is an error code such as #DIV/0!.
func IsSpreadsheetError(cell []byte) bool {
	switch string(cell) {
	case "#N/A", "#NA", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!", "#ERROR!",
		"#NV", "#WERT!", "#BEZUG!", "#ZAHL!", "#VALEUR!", "#NOM?", "#NOMBRE!", "#N/D", "#¡DIV/0!", "#¡VALOR!":
		return true
	}
	return false
}
