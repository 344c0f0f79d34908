package dataset

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/credible/credible/internal/table"
)

// replay visits the rows of a group in batches, which are the visitor's to keep or change.
func (p *partition) replay(ctx context.Context, group int, memory *arena, visit func(*table.Batch) error) error {
	part, width := &p.parts[group], p.width()
	spilled, held := slices.Clone(part.spilled), p.order[part.from:part.to]
	var buffer []byte
	for left := part.rows; left > 0; left -= blockRows {
		b, filled := p.newBatch(min(left, blockRows), memory), 0
		for len(spilled) > 0 && filled < len(b.Lines) {
			e := &spilled[0]
			size := min(e.size, int64((len(b.Lines)-filled)*width))
			buffer = slices.Grow(buffer[:0], int(size))[:size]
			if _, err := p.spill.ReadAt(buffer, e.offset); err != nil {
				return err
			}
			for row := range slices.Chunk(buffer, width) {
				decodeRow(b, filled, row)
				filled++
			}
			*e = extent{e.offset + size, e.size - size}
			if e.size == 0 {
				spilled = spilled[1:]
			}
		}
		p.gather(b, filled, held[:len(b.Lines)-filled])
		held = held[len(b.Lines)-filled:]
		p.localise(b)
		if err := cmp.Or(ctx.Err(), visit(b)); err != nil {
			return err
		}
	}
	return nil
}

func (p *partition) newBatch(rows int, memory *arena) *table.Batch {
	fields := len(p.fields) - 1
	return &table.Batch{Lines: memory.ints.take(rows), Values: memory.columns(fields, rows), Levels: make([][]string, fields)}
}

// gather decodes rows from memory into a batch, from a given row of it on. The rows
// are scattered, and a short loop for each column lets the processor fetch many at once.
func (p *partition) gather(b *table.Batch, from int, places []uint32) {
	blocks, width := p.blocks, uint32(p.width())
	word := func(place, at uint32) uint64 {
		return binary.NativeEndian.Uint64(blocks[place/blockRows].stored[place%blockRows*width+8*at:])
	}
	for i, place := range places {
		b.Lines[from+i] = int(word(place, 0))
	}
	for f, values := range b.Values {
		for i, place := range places {
			values[from+i] = math.Float64frombits(word(place, uint32(f+1)))
		}
	}
}

func decodeRow(b *table.Batch, i int, stored []byte) {
	b.Lines[i] = int(binary.NativeEndian.Uint64(stored))
	for f, values := range b.Values {
		values[i] = math.Float64frombits(binary.NativeEndian.Uint64(stored[8*(f+1):]))
	}
}

// localise gives a batch that was decoded its own levels, and notes whether it lacks any value.
func (p *partition) localise(b *table.Batch) {
	for f, values := range b.Values {
		b.Missing = b.Missing || slices.ContainsFunc(values, math.IsNaN)
		names, own := p.levels[f].names, numbering{names: []string{}}
		for i := 0; names != nil && i < len(values); i++ {
			if !math.IsNaN(values[i]) {
				values[i] = float64(own.number(names[int(values[i])]))
			}
		}
		if p.fields[f].AsText {
			b.Levels[f] = own.names
		}
	}
}
