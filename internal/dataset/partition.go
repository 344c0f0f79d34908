package dataset

import (
	"bufio"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"

	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

const (
	// MaxGroups is the most groups in a table.
	MaxGroups = 100_000
	// blockRows is the most rows in a block of a partition, and in a batch that it gives back.
	blockRows = 8192
	// maxBlocks is the most blocks in memory, so that a row's place among them fits 32 bits.
	maxBlocks = 1 << 18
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

	naming sync.Mutex  // for the next two, while workers pack batches
	levels []numbering // by field, in the order that the workers meet them
	known  [][]int32   // by worker: for a cumulative field of groups, 1 more than the number of each level; 0 if it has none yet

	sorted []string // the groups' names, as levels are sorted
	parts  []part   // by the group's number
	blocks []block  // the rows in memory; those of one group are in file order
	order  []uint32 // their places, by group: a block's number times blockRows, plus a row's within it
	held   int      // bytes in memory
	spill  *source.Source
	writer *bufio.Writer // of the spill, while the partition is filled
	size   int64         // of the spill

	unnamed, skipped Tally
}

// part is the rows of one group, in file order.
type part struct {
	rows     int
	spilled  []extent
	from, to int32 // the rest, in the partition's order
}

type extent struct{ offset, size int64 }

// block is up to blockRows rows from one stretch of the file.
type block struct {
	groups []int32
	stored []byte
}

// packed is a batch that is ready to be added.
type packed struct {
	block            // of any size
	groupCount       int
	unnamed, skipped Tally
}

func newPartition(t *table.Table, fields []table.Field) *partition {
	return &partition{table: t, fields: fields, levels: make([]numbering, len(fields)), known: make([][]int32, table.Workers())}
}

func (p *partition) groups() *numbering { return &p.levels[len(p.fields)-1] }

// width returns the bytes in a row.
func (p *partition) width() int { return 8 * len(p.fields) }

// fill runs read, which adds every batch.
func (p *partition) fill(ctx context.Context, read func() error) (err error) {
	p.spill, err = source.Written(p.table.Name(), func(w io.Writer) error {
		p.writer = bufio.NewWriterSize(w, 1<<16)
		return read()
	})
	if err != nil {
		return err
	}
	p.sorted = slices.Clone(p.groups().names)
	sortLevels(p.sorted)
	err = p.cluster(ctx)
	p.sortHeld()
	return err
}

// cluster gathers the rows of each block by runs of sorted groups, so that neighbouring groups share what the processor has cached.
func (p *partition) cluster(ctx context.Context) error {
	const runs = 256
	runOf := make([]uint8, len(p.sorted))
	for i, name := range p.sorted {
		runOf[p.groups().numbers[name]] = uint8(i * runs / len(p.sorted))
	}
	width, spare := p.width(), sync.Pool{New: func() any { return new(block) }}
	return parallel.Each(ctx, len(p.blocks), 4, func(k int) error {
		b, was := p.blocks[k], spare.Get().(*block)
		defer spare.Put(was)
		was.groups, was.stored = append(was.groups[:0], b.groups...), append(was.stored[:0], b.stored...)
		var next [runs + 1]int
		for _, group := range was.groups {
			next[int(runOf[group])+1]++
		}
		for run := range runs {
			next[run+1] += next[run]
		}
		for i, group := range was.groups {
			at := next[runOf[group]]
			next[runOf[group]]++
			b.groups[at] = group
			copy(b.stored[at*width:][:width], was.stored[i*width:])
		}
		return nil
	})
}

// pack copies the rows of a batch that have a group, and renumbers its levels. Workers call it side by side.
func (p *partition) pack(worker int, b *table.Batch) (out packed, err error) {
	if out.groupCount, err = p.renumber(worker, b); err != nil {
		return out, err
	}
	for _, line := range b.Skipped {
		out.skipped.Add(line)
	}
	fields, width := b.Values[:len(p.fields)-1], p.width()
	groups, stored := make([]int32, 0, len(b.Lines)), make([]byte, width*len(b.Lines))
	for i, group := range b.Values[len(fields)][:len(b.Lines)] {
		if math.IsNaN(group) {
			out.unnamed.Add(b.Lines[i])
			continue
		}
		row := stored[width*len(groups):]
		binary.NativeEndian.PutUint64(row, uint64(b.Lines[i]))
		for f, values := range fields {
			binary.NativeEndian.PutUint64(row[8*(f+1):], math.Float64bits(values[i]))
		}
		groups = append(groups, int32(group))
	}
	out.block = block{groups, stored}
	return out, nil
}

// add stores the next batch.
func (p *partition) add(b packed) error {
	p.unnamed.Merge(b.unnamed)
	p.skipped.Merge(b.skipped)
	p.parts = append(p.parts, make([]part, max(0, b.groupCount-len(p.parts)))...)
	for from := 0; from < len(b.groups); from += blockRows {
		to := min(from+blockRows, len(b.groups))
		p.blocks = append(p.blocks, block{b.groups[from:to], b.stored[from*p.width() : to*p.width()]})
	}
	p.held += len(b.stored) + 8*len(b.groups) // with each row's group and place
	if p.held > maxHeldBytes || len(p.blocks) > maxBlocks {
		return p.spillAll()
	}
	return nil
}

// tooManyError reports a column with more than MaxGroups values.
type tooManyError struct{ error }

func (e tooManyError) Unwrap() error { return e.error }

// renumber turns a batch's levels into the partition's, and returns how many groups there are so far.
func (p *partition) renumber(worker int, b *table.Batch) (groups int, err error) {
	p.naming.Lock()
	defer p.naming.Unlock()
	for f, names := range b.Levels {
		if names == nil {
			continue
		}
		var known []int32 // a level may be left without rows, and then gets no number
		if p.fields[f].Cumulative {
			known = append(p.known[worker], make([]int32, len(names)-len(p.known[worker]))...)
			p.known[worker] = known
		} else {
			known = make([]int32, len(names))
		}
		values := b.Values[f]
		for i, level := range values {
			if math.IsNaN(level) {
				continue
			}
			if known[int(level)] == 0 {
				known[int(level)] = int32(1 + p.levels[f].number(names[int(level)]))
			}
			values[i] = float64(known[int(level)] - 1)
		}
	}
	groups = len(p.groups().names)
	if groups <= MaxGroups {
		return groups, nil
	}
	message := fmt.Sprintf("this has more than %s different values, the limit with --by; use a coarser column, or split the file",
		text.Integer(MaxGroups))
	column := p.table.Columns()[p.fields[len(p.fields)-1].Column].Name
	return groups, tooManyError{&source.Error{File: p.table.Name(), Column: column, Message: message}}
}

// sortHeld lists the rows in memory by group, with a counting sort. The rows themselves stay where they are.
func (p *partition) sortHeld() {
	next := make([]int32, len(p.parts))
	for _, b := range p.blocks {
		for _, group := range b.groups {
			next[group]++
		}
	}
	var total int32
	for group, count := range next {
		part := &p.parts[group]
		part.rows += int(count)
		part.from, part.to, next[group] = total, total+count, total
		total += count
	}
	order := slices.Grow(p.order[:0], int(total))[:total]
	for k, b := range p.blocks {
		for i, group := range b.groups {
			order[next[group]] = uint32(k*blockRows + i)
			next[group]++
		}
		p.blocks[k].groups = nil
	}
	p.order = order
}

// heldRow returns the row at one of the places in order.
func (p *partition) heldRow(place uint32) []byte {
	return p.blocks[place/blockRows].stored[int(place%blockRows)*p.width():][:p.width()]
}

func (p *partition) spillAll() error {
	p.sortHeld()
	for i := range p.parts {
		if part := &p.parts[i]; part.to > part.from {
			size := int64(part.to-part.from) * int64(p.width())
			part.spilled = append(part.spilled, extent{p.size, size})
			p.size += size
		}
	}
	for _, place := range p.order {
		_, _ = p.writer.Write(p.heldRow(place)) // Flush returns the error
	}
	p.blocks, p.held = nil, 0
	return p.writer.Flush()
}

func (p *partition) close() error {
	if p.spill == nil {
		return nil
	}
	return p.spill.Close()
}

func cloneBatch(_ int, b *table.Batch) (*table.Batch, error) { return b.Clone(), nil }
