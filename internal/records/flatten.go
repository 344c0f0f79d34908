package records

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/credible/credible/internal/cell"
)

// A flattener turns objects into rows, and learns the columns as it goes.
type flattener struct {
	columns    []Column
	byName     map[string]int
	maxColumns int
	rows       int

	cells [][]byte // of the current row, by column
	path  []byte   // the current key, after its parents'
	next  int      // the column that follows the latest, which is most often the next to be named
	plain []byte

	named []int // the column of each value of the latest record
}

func newFlattener(maxColumns int) *flattener {
	return &flattener{byName: map[string]int{}, maxColumns: maxColumns}
}

// column returns the position of the current key, which it adds if it is new.
func (f *flattener) column() (int, error) {
	at := f.next
	if at >= len(f.columns) || f.columns[at].Name != string(f.path) {
		var known bool
		at, known = f.byName[string(f.path)]
		if !known {
			at = len(f.columns)
			if at == f.maxColumns {
				return 0, fmt.Errorf("the records have more than the limit of %d different keys", f.maxColumns)
			}
			f.byName[string(f.path)] = at
			f.columns = append(f.columns, Column{Name: string(f.path)})
		}
	}
	for len(f.cells) <= at {
		f.cells = append(f.cells, nil)
	}
	f.next = at + 1
	return at, nil
}

// appendRecord reads one object and appends its row, without a line break.
func (f *flattener) appendRecord(text []byte, d *jsontext.Decoder) ([]byte, error) {
	if kind := d.PeekKind(); kind != '{' && kind != 0 {
		return text, errors.New(`this is not an object; write each record like {"x": 1, "y": 2}`)
	}
	for i := range f.cells {
		f.cells[i] = f.cells[i][:0]
	}
	f.path, f.next = f.path[:0], 0
	f.named = f.named[:0]
	if err := f.readObject(d); err != nil {
		return text, err
	}
	if len(f.cells) == 0 || len(f.cells[0]) == 0 { // a blank row would not be counted
		text = append(text, cell.Gap...)
	}
	for i, content := range f.cells {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(text, content...)
	}
	return text, nil
}

func (f *flattener) readObject(d *jsontext.Decoder) error {
	_, err := d.ReadToken()
	for parent := len(f.path); err == nil && d.PeekKind() != '}'; {
		var key jsontext.Value
		if key, err = d.ReadValue(); err != nil {
			break
		}
		f.path = append(f.path[:parent], f.unquote(key)...)
		if d.PeekKind() == '{' {
			f.path = append(f.path, '.')
			err = f.readObject(d)
		} else {
			err = f.readCell(d)
		}
	}
	if err == nil {
		_, err = d.ReadToken()
	}
	return err
}

func (f *flattener) readCell(d *jsontext.Decoder) error {
	value, err := d.ReadValue()
	if err != nil {
		return err
	}
	at, err := f.column()
	if err != nil {
		return err
	}
	content, c := f.cells[at], &f.columns[at]
	if len(content) > 0 {
		return fmt.Errorf("the field %q comes twice; rename or remove one", c.Name)
	}
	f.cells[at] = f.appendCell(content, c, value)
	f.named = append(f.named, at)
	return nil
}

// appendCell appends any value but an object, and notes its kind in the column.
func (f *flattener) appendCell(text []byte, c *Column, value []byte) []byte {
	switch value[0] {
	case 'n':
		return text
	case '"':
		c.Strings = true
		return cell.AppendQuoted(text, f.unquote(value))
	case 't', 'f', '[':
		c.Strings = true
		return cell.AppendQuoted(text, value)
	}
	c.Numbers = true
	return append(text, value...)
}

// adopt fits the shape of the latest record to the columns. It fails unless each value has a column to itself.
func (f *flattener) adopt(s *shape) bool {
	s.slots = slices.Repeat([]int{-1}, len(f.cells))
	for i, at := range f.named {
		if s.slots[at] >= 0 {
			return false
		}
		s.slots[at] = i
	}
	return len(f.named) > 0
}

// appendValues appends the row of a record that matched an adopted shape, with its line break.
func (f *flattener) appendValues(text []byte, s *shape) []byte {
	start := len(text)
	for at, slot := range s.slots {
		if slot >= 0 {
			text = f.appendCell(text, &f.columns[at], s.values[slot])
		}
		if len(text) == start { // a blank row would not be counted
			text = append(text, cell.Gap...)
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '\n'
	return text
}

// unquote returns the text of a JSON string, which is valid until the next call.
func (f *flattener) unquote(quoted []byte) []byte {
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	f.plain, _ = jsontext.AppendUnquote(f.plain[:0], quoted) // the decoder has checked all but its UTF-8
	return f.plain
}

// writeEach writes records up to the end of their array, or of the input.
func (f *flattener) writeEach(w io.Writer, d *decoder) error {
	var text []byte
	err := d.eachItem(itemReader{
		closer: '}',
		decode: func() (err error) {
			if len(text) > blockBytes { // a run of one shape ends with the decoder's buffer, if not before
				if _, err := w.Write(text); err != nil {
					return err
				}
				text = text[:0]
			}
			if text, err = f.appendRecord(text, d.Decoder); err != nil {
				return fmt.Errorf("in record %d, %w", f.rows+1, explain(err, ""))
			}
			text = append(text, '\n')
			f.rows++
			return nil
		},
		adopt: f.adopt,
		take: func(s *shape) bool {
			text = f.appendValues(text, s)
			f.rows++
			return true
		},
	})
	if err == nil || errors.Is(err, io.EOF) {
		_, err = w.Write(text)
	}
	return err
}

// forget drops the columns from a position on.
func (f *flattener) forget(from int) {
	for _, c := range f.columns[from:] {
		delete(f.byName, c.Name)
	}
	f.columns, f.cells = f.columns[:from], f.cells[:min(len(f.cells), from)]
}
