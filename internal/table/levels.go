package table

import (
	"context"
	"errors"
	"math"
	"math/bits"
	"slices"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
)

// A levelSet numbers the distinct texts of one field in one batch, or in all that one worker reads.
type levelSet struct {
	names      []string
	batch      int32
	cumulative bool

	// The rest outlasts a batch, since a column of many groups has most of them in every batch.
	levels     []level
	texts      []string         // by level
	byName     map[string]int32 // each of these gives a level, or missingLevel
	byCell     map[string]int32 // by raw spelling, for cells that are not short
	short      shortCells
	convention cell.Convention // under which the cells were read
}

// A level has a text's index in the names of the latest batch that had it.
type level struct{ batch, index int32 }

// missingLevel stands for a missing value.
const missingLevel = -1

// maxRemembered bounds the spellings that are carried from one batch to the next.
const maxRemembered = 1 << 15

// A shortCell is a raw cell of up to 16 bytes. The zero value matches none.
type shortCell struct {
	head, tail uint64
	sizePlus1  int32
}

// shortCellAt returns text[start:end] as a key, if it is short enough.
func shortCellAt(text []byte, start, end int) (key shortCell, ok bool) {
	size := end - start
	if size > 16 || end < 16 {
		return key, false
	}
	headSize := size - 8
	headSize &^= headSize >> 31 // max(headSize, 0) without a branch to mispredict
	head := ascii.WordAt(text, end-16) & ascii.LastBytes[headSize&15]
	tail := ascii.WordAt(text, end-8) & ascii.LastBytes[(size-headSize)&15]
	return shortCell{head, tail, int32(size + 1)}, true
}

// shortCells gives the levels of short cells, several times faster than a map does. It is a hash table with linear probing.
type shortCells struct {
	slots []shortSlot // a power of two of them, under half in use
	count int
}

type shortSlot struct {
	head, tail       uint64 // with the next, a shortCell, which would be padded
	sizePlus1, level int32
}

// slot returns the place of a key, which is empty if the key is not there.
func (c *shortCells) slot(key shortCell) *shortSlot {
	const golden = 0x9e3779b97f4a7c15
	high, low := bits.Mul64(key.head*golden+key.tail, golden)
	for at := (high ^ low) * golden >> 32; ; at++ {
		s := &c.slots[at&uint64(len(c.slots)-1)]
		if (s.tail == key.tail && s.head == key.head && s.sizePlus1 == key.sizePlus1) || s.sizePlus1 == 0 {
			return s
		}
	}
}

func (c *shortCells) add(key shortCell, level int32) {
	*c.slot(key) = shortSlot{key.head, key.tail, key.sizePlus1, level}
	c.count++
	if 2*c.count < len(c.slots) {
		return
	}
	old := c.slots
	c.slots = make([]shortSlot, 2*len(old))
	for _, s := range old {
		if s.sizePlus1 > 0 {
			*c.slot(shortCell{s.head, s.tail, s.sizePlus1}) = s
		}
	}
}

func newLevelSet(cumulative bool) *levelSet {
	s := &levelSet{names: []string{}, batch: 1, cumulative: cumulative, byName: map[string]int32{}, byCell: map[string]int32{}}
	s.short.slots = make([]shortSlot, 256)
	return s
}

// start readies the set for another batch.
func (s *levelSet) start(convention cell.Convention) {
	full := !s.cumulative && s.short.count+len(s.byCell) > maxRemembered
	if full || convention != s.convention {
		clear(s.byCell)
		clear(s.short.slots)
		s.short.count, s.convention = 0, convention
	}
	if full {
		clear(s.byName)
		s.levels, s.texts = s.levels[:0], s.texts[:0]
	}
	if !s.cumulative {
		s.batch++
		s.names = make([]string, 0, len(s.names))
	}
}

func (s *levelSet) levelOf(text string) int32 {
	name := levelName(text)
	number, known := s.byName[name]
	if !known {
		number = int32(len(s.levels))
		s.byName[name], s.levels, s.texts = number, append(s.levels, level{}), append(s.texts, name)
	}
	return number
}

func (s *levelSet) indexOf(number int32) float64 {
	l := &s.levels[number]
	if l.batch != s.batch {
		*l = level{s.batch, int32(len(s.names))}
		s.names = append(s.names, s.texts[number])
	}
	return float64(l.index)
}

// listed returns the names so far. Appending to them leaves the set's alone.
func (s *levelSet) listed() []string { return slices.Clip(s.names) }

func (f *fieldReader) readLevels(ctx context.Context, g *grid) (done int, err error) {
	set := f.levels
	set.start(f.current)
	for i, s := range g.rows {
		var start, end int
		at := int(s.At) + f.position
		if f.position < int(s.Width) {
			start, end = int(g.marks[at])+1, int(g.marks[at+1])
		}
		var number int32
		var known bool
		key, isShort := shortCellAt(g.text, start, end)
		if isShort {
			slot := set.short.slot(key)
			number, known = slot.level, slot.sizePlus1 > 0
		} else {
			number, known = set.byCell[string(g.text[start:end])]
		}
		if !known {
			number, err = f.readLevel(ctx, g.text[start:end])
			switch {
			case errors.Is(err, errUnreadable):
				if err := f.refuse(g, i); err != nil {
					return i, err
				}
				continue
			case err != nil:
				return i, err
			case isShort:
				set.short.add(key, number)
			default:
				set.byCell[string(g.text[start:end])] = number
			}
		}
		switch {
		case number == missingLevel:
			f.values[i], f.missing = math.NaN(), true
		case known && set.cumulative: // every level was listed as it was met
			f.values[i] = float64(number)
		default:
			f.values[i] = set.indexOf(number)
		}
	}
	return len(g.rows), nil
}

// readLevel is the general path for a raw cell of text.
func (f *fieldReader) readLevel(ctx context.Context, raw []byte) (int32, error) {
	if f.table.unreadable(cellText(raw)) != "" {
		return missingLevel, errUnreadable
	}
	text, missing, err := f.clean(ctx, cellText(raw))
	if err != nil || missing {
		return missingLevel, err
	}
	return f.levels.levelOf(text), nil
}
