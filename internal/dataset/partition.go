package dataset

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

const (
	// MaxGroups is the most groups in a table.
	MaxGroups = 100_000
	// replayRows is the most rows in a batch that a partition gives back.
	replayRows = 8192
)

// maxHeldBytes is how much of a partition stays in memory. The rest goes to a temporary file. Tests lower it.
var maxHeldBytes = 32 << 20

// numbering gives each distinct text a number, in the order they are met.
type numbering struct {
	names   []string
	numbers map[string]int
}

func (n *numbering) number(name string) int {
	number, known := n.numbers[name]
	if !known {
		if n.numbers == nil {
			n.numbers = map[string]int{}
		}
		number = len(n.names)
		n.numbers[name], n.names = number, append(n.names, name)
	}
	return number
}

// partition holds some fields of a table's rows, parsed and sorted into groups, so
// that each group can be read many times at the cost of its own rows alone.
// A row is stored as its line and then its values, in eight bytes each.
type partition struct {
	table  *table.Table
	fields []table.Field // the last names the group, and is not stored
	levels []numbering   // by field
	parts  []part        // by the group's number
	held   int           // bytes in memory
	spill  *source.Source
	writer *bufio.Writer // of the spill, while the partition is filled
	size   int64         // of the spill

	unnamed, skipped Tally
}

// part is the rows of one group, in file order.
type part struct {
	rows    int
	spilled []extent
	held    []byte
}

type extent struct{ offset, size int64 }

func newPartition(t *table.Table, fields []table.Field) *partition {
	return &partition{table: t, fields: fields, levels: make([]numbering, len(fields))}
}

func (p *partition) groups() *numbering { return &p.levels[len(p.fields)-1] }

// fill runs read, which adds every batch.
func (p *partition) fill(read func() error) (err error) {
	p.spill, err = source.Written(p.table.Name(), func(w io.Writer) error {
		p.writer = bufio.NewWriterSize(w, 1<<16)
		return read()
	})
	return err
}

// add stores the rows of a batch that have a group. It renumbers the batch's levels.
func (p *partition) add(b *table.Batch) error {
	if err := p.renumber(b); err != nil {
		return err
	}
	for _, line := range b.Skipped {
		p.skipped.Add(line)
	}
	p.parts = append(p.parts, make([]part, len(p.groups().names)-len(p.parts))...)
	stored, groups := b.Values[:len(p.fields)-1], b.Values[len(p.fields)-1]
	for i, line := range b.Lines {
		if math.IsNaN(groups[i]) {
			p.unnamed.Add(line)
			continue
		}
		part := &p.parts[int(groups[i])]
		row := binary.NativeEndian.AppendUint64(part.held, uint64(line))
		for _, values := range stored {
			row = binary.NativeEndian.AppendUint64(row, math.Float64bits(values[i]))
		}
		part.held = row
		part.rows++
	}
	p.held += 8 * len(p.fields) * len(b.Lines)
	if p.held > maxHeldBytes {
		return p.spillAll()
	}
	return nil
}

// tooManyError reports a column with more than MaxGroups values.
type tooManyError struct{ error }

func (e tooManyError) Unwrap() error { return e.error }

func (p *partition) renumber(b *table.Batch) error {
	for f, names := range b.Levels {
		if names == nil {
			continue
		}
		numbers := slices.Repeat([]float64{-1}, len(names)) // a level may be left without rows
		for i, level := range b.Values[f] {
			if math.IsNaN(level) {
				continue
			}
			if numbers[int(level)] < 0 {
				numbers[int(level)] = float64(p.levels[f].number(names[int(level)]))
			}
			b.Values[f][i] = numbers[int(level)]
		}
		if f == len(p.fields)-1 && len(p.levels[f].names) > MaxGroups {
			message := fmt.Sprintf("this has more than %s different values, the limit with --by; use a coarser column, or split the file",
				text.Integer(MaxGroups))
			return tooManyError{&source.Error{File: p.table.Name(), Column: p.table.Columns()[p.fields[f].Column].Name, Message: message}}
		}
	}
	return nil
}

func (p *partition) spillAll() error {
	for i := range p.parts {
		if part := &p.parts[i]; len(part.held) > 0 {
			part.spilled = append(part.spilled, extent{p.size, int64(len(part.held))})
			p.size += int64(len(part.held))
			_, _ = p.writer.Write(part.held) // Flush returns the error
			part.held = nil
		}
	}
	p.held = 0
	return p.writer.Flush()
}

// replay visits the rows of a group in batches, which are the visitor's to keep or change.
func (p *partition) replay(ctx context.Context, group int, visit func(*table.Batch) error) error {
	part, width := &p.parts[group], 8*len(p.fields)
	most := replayRows * width
	var buffer []byte
	for _, e := range part.spilled {
		for e.size > 0 {
			size := int(min(e.size, int64(most-len(buffer))))
			buffer = slices.Grow(buffer, size)[:len(buffer)+size]
			if _, err := p.spill.ReadAt(buffer[len(buffer)-size:], e.offset); err != nil {
				return err
			}
			e = extent{e.offset + int64(size), e.size - int64(size)}
			if len(buffer) == most {
				if err := p.visitRows(ctx, buffer, visit); err != nil {
					return err
				}
				buffer = buffer[:0]
			}
		}
	}
	if err := p.visitRows(ctx, buffer, visit); err != nil {
		return err
	}
	return p.visitRows(ctx, part.held, visit)
}

func (p *partition) visitRows(ctx context.Context, stored []byte, visit func(*table.Batch) error) error {
	for rows := range slices.Chunk(stored, replayRows*8*len(p.fields)) {
		if err := visit(p.decode(rows)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (p *partition) decode(stored []byte) *table.Batch {
	width, fields := 8*len(p.fields), len(p.fields)-1
	count := len(stored) / width
	b := &table.Batch{Lines: make([]int, count), Values: make([][]float64, fields, fields+2), Levels: make([][]string, fields)}
	for i := range b.Lines {
		b.Lines[i] = int(binary.NativeEndian.Uint64(stored[i*width:]))
	}
	for f := range fields {
		values, names := make([]float64, count), p.levels[f].names
		own := numbering{names: []string{}}
		for i := range values {
			values[i] = math.Float64frombits(binary.NativeEndian.Uint64(stored[i*width+8*(f+1):]))
			if math.IsNaN(values[i]) {
				b.Missing = true
			} else if names != nil {
				values[i] = float64(own.number(names[int(values[i])]))
			}
		}
		b.Values[f] = values
		if p.fields[f].AsText {
			b.Levels[f] = own.names
		}
	}
	return b
}

func (p *partition) close() error {
	if p.spill == nil {
		return nil
	}
	return p.spill.Close()
}

func cloneBatch(_ int, b *table.Batch) (*table.Batch, error) { return b.Clone(), nil }
