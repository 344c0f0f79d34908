package columnar

import (
	"errors"
	"io"
	"math"

	"github.com/parquet-go/parquet-go"
)

// A Vector is a stretch of one column, as numbers or as text. Its memory is reused.
type Vector struct {
	Numbers []float64 // NaN for a null
	text    []byte
	ends    []int
}

// Text returns the spelling of a row's value, which is empty for a null.
func (v *Vector) Text(row int) []byte { return v.text[v.ends[row]:v.ends[row+1]] }

// A Cursor reads one column from top to bottom, and holds one page of it at a time.
type Cursor struct {
	column Column
	asText bool
	groups []parquet.RowGroup // those not yet begun
	pages  parquet.Pages
	page   parquet.Page

	left    int       // rows of the page
	doubles []float64 // those rows, if the page has nothing else
	values  parquet.ValueReader
	buffer  [512]parquet.Value
}

// Cursor starts reading a column that is not Nested. One of Text must be read asText.
func (f *File) Cursor(column int, asText bool) *Cursor {
	return &Cursor{column: f.Columns[column], asText: asText, groups: f.groups}
}

// Read replaces v with the next rows, which the file must have.
func (c *Cursor) Read(v *Vector, rows int) (err error) {
	defer blameFile(&err)
	v.Numbers, v.text, v.ends = v.Numbers[:0], v.text[:0], append(v.ends[:0], 0)
	for rows > 0 && err == nil {
		n := min(rows, c.left)
		switch {
		case n == 0:
			err = c.turnPage()
		case c.doubles != nil:
			v.Numbers, c.doubles = append(v.Numbers, c.doubles[:n]...), c.doubles[n:]
		default:
			n, err = c.readValues(v, min(n, len(c.buffer)))
		}
		rows -= n
		c.left -= n
	}
	return err
}

func (c *Cursor) readValues(v *Vector, most int) (int, error) {
	n, err := c.values.ReadValues(c.buffer[:most])
	if n == 0 {
		return 0, errors.Join(io.ErrUnexpectedEOF, err)
	}
	for _, value := range c.buffer[:n] {
		switch {
		case c.asText:
			if !value.IsNull() {
				v.text = c.column.spell(v.text, value)
			}
			v.ends = append(v.ends, len(v.text))
		case value.IsNull():
			v.Numbers = append(v.Numbers, math.NaN())
		default:
			v.Numbers = append(v.Numbers, c.column.number(value))
		}
	}
	return n, nil
}

// turnPage moves to the next page, or else to the start of the next row group.
func (c *Cursor) turnPage() (err error) {
	parquet.Release(c.page)
	c.page, c.doubles = nil, nil
	if c.pages == nil {
		if len(c.groups) == 0 {
			return io.ErrUnexpectedEOF
		}
		c.pages, c.groups = c.groups[0].ColumnChunks()[c.column.leaf].Pages(), c.groups[1:]
	}
	page, err := c.pages.ReadPage()
	if errors.Is(err, io.EOF) {
		err = c.pages.Close()
		c.pages = nil
		return err
	} else if err != nil {
		return err
	}
	c.page, c.left, c.values = page, int(page.NumValues()), page.Values()
	if !c.asText && page.Dictionary() == nil && page.Type().Kind() == parquet.Double && page.NumNulls() == 0 {
		data := page.Data()
		c.doubles = data.Double()
	}
	return nil
}
