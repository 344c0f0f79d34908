package columnar

import (
	"errors"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// A Vector is a stretch of one column, as numbers or as text. Its memory is reused.
type Vector struct {
	Numbers []float64 // NaN for a null
	// Codes gives each row's spelling. Rows share one if the file has a dictionary. Code 0 is a null, and is empty.
	Codes []int32
	text  []byte
	ends  []int
}

// Spellings returns how many codes there are.
func (v *Vector) Spellings() int { return len(v.ends) - 1 }

// Spelling returns the text of a code.
func (v *Vector) Spelling(code int32) []byte { return v.text[v.ends[code]:v.ends[code+1]] }

// Text returns the spelling of a row's value.
func (v *Vector) Text(row int) []byte { return v.Spelling(v.Codes[row]) }

// add spells a value and returns its code.
func (v *Vector) add(c *Column, value parquet.Value) int32 {
	v.text = c.spell(v.text, value)
	v.ends = append(v.ends, len(v.text))
	return int32(v.Spellings() - 1)
}

// A Cursor reads one column from top to bottom, and holds one page of it at a time.
type Cursor struct {
	column Column
	asText bool
	pages  pageReader
	page   parquet.Page

	left   int // rows of the page
	taken  int // values of the page's array
	values parquet.ValueReader
	buffer []parquet.Value

	dictionary parquet.Dictionary // the latest that a page had
	entries    []float64          // its numbers
	codes      []int32            // or else its codes in the current vector, which are 0 until they are needed
	coded      []int32            // where those are not 0
}

// Cursor starts reading a column that is not Nested. One of Text must be read asText.
func (f *File) Cursor(column int, asText bool) *Cursor {
	return &Cursor{column: f.Columns[column], asText: asText, pages: pageReader{leaf: f.Columns[column].leaf, groups: f.groups}}
}

// ReadAhead makes the cursor unpack each page in the background, and so hold two.
func (c *Cursor) ReadAhead() { c.pages.early = true }

// Read replaces v with the next rows, which the file must have.
func (c *Cursor) Read(v *Vector, rows int) (err error) {
	defer blameFile(&err)
	defer catch(&err)
	*v = Vector{Numbers: v.Numbers[:0], Codes: v.Codes[:0], text: v.text[:0], ends: append(v.ends[:0], 0, 0)}
	c.forgetCodes()
	for rows > 0 && err == nil {
		n := min(rows, c.left)
		switch {
		case n == 0:
			err = c.turnPage()
		case c.asText && c.page.Dictionary() != nil:
			c.readCodes(v, n)
		case !c.asText && c.column.isArray():
			c.readArray(v, n)
		default:
			n, err = c.readValues(v, n)
		}
		rows -= n
		c.left -= n
	}
	return err
}

// readValues is the general path. It returns how many rows it read.
func (c *Cursor) readValues(v *Vector, rows int) (int, error) {
	rows = min(rows, 512)
	c.buffer = slices.Grow(c.buffer[:0], rows)
	n, err := c.values.ReadValues(c.buffer[:rows])
	if n == 0 {
		return 0, errors.Join(io.ErrUnexpectedEOF, err)
	}
	for _, value := range c.buffer[:n] {
		switch {
		case c.asText && value.IsNull():
			v.Codes = append(v.Codes, 0)
		case c.asText:
			v.Codes = append(v.Codes, v.add(&c.column, value))
		case value.IsNull():
			v.Numbers = append(v.Numbers, math.NaN())
		default:
			v.Numbers = append(v.Numbers, c.column.number(value))
		}
	}
	return n, nil
}

// readCodes appends the next rows of a page with a dictionary, and spells each entry once.
func (c *Cursor) readCodes(v *Vector, rows int) {
	start := len(v.Codes)
	v.Codes = slices.Grow(v.Codes, rows)[:start+rows]
	codes := v.Codes[start:]
	levels, filled := c.nextLevels(rows)
	for i, index := range c.nextIndexes(filled) {
		if c.codes[index] == 0 {
			c.codes[index] = v.add(&c.column, c.dictionary.Index(index))
			c.coded = append(c.coded, index)
		}
		codes[i] = c.codes[index]
	}
	c.taken += filled
	spread(codes, filled, levels, c.column.filledLevel, 0)
}

func (c *Cursor) forgetCodes() {
	for _, index := range c.coded {
		c.codes[index] = 0
	}
	c.coded = c.coded[:0]
}

func (c *Cursor) turnPage() error {
	parquet.Release(c.page)
	c.page = nil
	page, err := c.pages.next()
	if err != nil {
		return err
	}
	c.page, c.left, c.values = page, int(page.NumValues()), page.Values()
	c.taken = 0
	if dictionary := page.Dictionary(); dictionary != nil && dictionary != c.dictionary {
		c.adopt(dictionary)
	}
	return nil
}

func (c *Cursor) adopt(dictionary parquet.Dictionary) {
	c.dictionary = dictionary
	size := dictionary.Len()
	if c.asText {
		c.forgetCodes()
		c.codes = slices.Grow(c.codes[:0], size)[:size]
	} else if c.column.isArray() {
		c.entries = slices.Grow(c.entries[:0], size)[:size]
		c.column.convert(c.entries, dictionary.Page(), 0)
	}
}
