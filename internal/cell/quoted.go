package cell

// Gap is a missing value that is not blank, in a column of any kind.
const Gap = "NA"

// AppendQuoted appends text as a quoted cell on one line, with a space for each line break. Empty text adds nothing.
func AppendQuoted(row, text []byte) []byte {
	if len(text) == 0 {
		return row
	}
	row = append(row, '"')
	for _, c := range text {
		switch c {
		case '"':
			row = append(row, '"')
		case '\n', '\r':
			c = ' '
		}
		row = append(row, c)
	}
	return append(row, '"')
}
