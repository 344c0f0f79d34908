package table

import (
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/credible/credible/internal/source"
)

// BadLines are the lines that a lenient table passes over. It is safe for concurrent use.
type BadLines struct {
	mu     sync.Mutex
	lines  map[int]bool
	last   *source.Error
	sealed bool
}

// Lenient returns a view of the table that passes over the known lines, and over any
// that a scan cannot read, rather than failing. It shares the table's source.
func (t *Table) Lenient(known []*source.Error) (*Table, *BadLines) {
	view := *t
	view.bad = &BadLines{lines: map[int]bool{}}
	for _, fault := range known {
		view.bad.admit(fault)
	}
	return &view, view.bad
}

// Seal returns the lines so far and the fault in the last of them. Later scans, of other columns, add no more.
func (b *BadLines) Seal() (lines []int, last *source.Error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.sealed = true
	return slices.Sorted(maps.Keys(b.lines)), b.last
}

// admit reports whether an error is the fault of one line, and so can be passed over. A nil set admits none.
func (b *BadLines) admit(err error) bool {
	if b == nil {
		return false
	}
	fault, ok := errors.AsType[*source.Error](err)
	if !ok || !fault.OfOneLine() {
		return false
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.sealed {
		b.lines[fault.Line] = true
		if b.last == nil || fault.Line > b.last.Line {
			b.last = fault
		}
	}
	return true
}

// remove takes the bad lines out of a grid, and out of the values that were read from it.
func (b *BadLines) remove(g *grid, fields [][]float64) {
	if b == nil {
		return
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.lines) == 0 {
		return
	}
	kept := 0
	for i, line := range g.lines {
		if b.lines[line] {
			continue
		}
		g.rows[kept], g.lines[kept] = g.rows[i], line
		for _, values := range fields {
			values[kept] = values[i]
		}
		kept++
	}
	g.rows, g.lines = g.rows[:kept], g.lines[:kept]
	for f := range fields {
		fields[f] = fields[f][:kept]
	}
}
