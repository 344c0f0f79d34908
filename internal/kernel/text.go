package kernel

import "slices"

// AppendMarks appends the position of every delimiter and line break in a leading part of the text, and returns that part's length.
func AppendMarks(positions []int32, text []byte, delimiter byte) (_ []int32, done int) {
	for {
		positions = slices.Grow(positions, 64)
		count, next := marks(positions[len(positions):cap(positions)], text, done, delimiter)
		if next <= done {
			return positions, done
		}
		positions, done = positions[:len(positions)+count], next
	}
}

// A Span locates the cells of a row: they lie strictly between Width+1 marks, from number At on.
type Span struct{ At, Width int32 }

// Decimals converts the cell at one position of each row into values, and returns how many it converted.
// It rounds correctly, and stops at a cell that is not a plain decimal of moderate size, perhaps quoted or with an exponent.
// The point is negative if a cell may have none. The spans must lie within the marks, and those within the text.
func Decimals(values []float64, text []byte, marks []int32, rows []Span, position int, point rune) int {
	return decimals(values[:len(rows)], text, marks, rows, position, point)
}
