package source

import (
	"math"
	"strconv"
	"strings"
)

// A row is known by its line. Stacking makes several rows of one line, so each of those is known
// by a number that also holds its column. Such numbers rise in reading order, and are exact as floats.
const (
	firstCell  = min(1<<52, math.MaxInt/8+1)
	columnBits = 14
)

// CellLine returns what stands for the line of the row that is made from one cell. Columns count from 1.
func CellLine(line, column int) int { return firstCell + line<<columnBits + column - 1 }

// Locate undoes [CellLine]. The column is 0 for an ordinary line.
func Locate(place int) (line, column int) {
	if place < firstCell || place-firstCell >= firstCell {
		return place, 0
	}
	return (place - firstCell) >> columnBits, place&(1<<columnBits-1) + 1
}

// LineName spells a line as 3, or a cell's as 3:2.
func LineName(place int) string {
	line, column := Locate(place)
	if column == 0 {
		return strconv.Itoa(line)
	}
	return strconv.Itoa(line) + ":" + strconv.Itoa(column)
}

// ParseLine undoes [LineName].
func ParseLine(name string) (place int, ok bool) {
	before, after, isCell := strings.Cut(strings.TrimSpace(name), ":")
	line, err := strconv.Atoi(before)
	if err != nil || line < 1 || line >= firstCell {
		return 0, false
	}
	if !isCell {
		return line, true
	}
	column, err := strconv.Atoi(after)
	return CellLine(line, column), err == nil && column >= 1 && column <= 1<<columnBits && line < firstCell>>columnBits
}
