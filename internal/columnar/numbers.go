package columnar

import (
	"bytes"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// Numbers are taken straight from the arrays of a page where they can be. A parquet.Value for each takes five times as long.

// isArray reports whether the column is stored as machine numbers.
func (c *Column) isArray() bool {
	return c.physical == parquet.Double || c.physical == parquet.Float || c.physical == parquet.Int32 || c.physical == parquet.Int64
}

// convert fills in the values of a page that has no dictionary, from a position on. Nulls have no position.
func (c *Column) convert(into []float64, page parquet.Page, from int) {
	data := page.Data()
	switch c.physical {
	case parquet.Double:
		copy(into, slices.Clip(data.Double())[from:][:len(into)])
	case parquet.Float:
		widen(into, data.Float()[from:])
	case parquet.Int32:
		convertIntegers(into, data.Int32()[from:], c.fromInteger)
	default:
		convertIntegers(into, data.Int64()[from:], c.fromInteger)
	}
}

func widen[T float32 | int32 | int64](into []float64, values []T) {
	for i, value := range slices.Clip(values)[:len(into)] {
		into[i] = float64(value)
	}
}

func convertIntegers[T int32 | int64](into []float64, values []T, number func(int64) float64) {
	if number == nil {
		widen(into, values)
		return
	}
	for i, value := range slices.Clip(values)[:len(into)] {
		into[i] = number(int64(value))
	}
}

// nextLevels returns the definition levels of the page's next rows, which are nil if none is null, and how many have values.
func (c *Cursor) nextLevels(rows int) (levels []byte, filled int) {
	levels = c.page.DefinitionLevels()
	if len(levels) == 0 {
		return nil, rows
	}
	levels = levels[len(levels)-c.left:][:rows]
	filled = bytes.Count(levels, []byte{c.column.filledLevel})
	if filled == rows {
		return nil, rows
	}
	return levels, filled
}

// nextIndexes returns the places in the dictionary of the page's next values.
func (c *Cursor) nextIndexes(count int) []int32 {
	data := c.page.Data()
	return slices.Clip(data.Int32())[c.taken:][:count]
}

// readArray appends the page's next rows.
func (c *Cursor) readArray(v *Vector, rows int) {
	start := len(v.Numbers)
	v.Numbers = slices.Grow(v.Numbers, rows)[:start+rows]
	numbers := v.Numbers[start:]
	levels, filled := c.nextLevels(rows)
	if c.page.Dictionary() == nil {
		c.column.convert(numbers[:filled], c.page, c.taken)
	} else {
		for i, index := range c.nextIndexes(filled) {
			numbers[i] = c.entries[index]
		}
	}
	c.taken += filled
	spread(numbers, filled, levels, c.column.filledLevel, math.NaN())
}

// spread moves the first filled values to the rows whose level says that they have one.
func spread[T any](values []T, filled int, levels []byte, filledLevel byte, null T) {
	for row := len(levels) - 1; row >= filled; row-- {
		if levels[row] == filledLevel {
			filled--
			values[row] = values[filled]
		} else {
			values[row] = null
		}
	}
}
