package table

import (
	"context"
	"errors"
	"math"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
)

// A levelSet numbers the distinct texts of one field in one batch.
type levelSet struct {
	names []string
	batch int
	// The maps outlast a batch, since a column of many groups has most of them in every batch.
	byName     map[string]*level
	byCell     map[string]*level // by raw spelling; nil for a missing value
	convention cell.Convention   // under which the cells were read
	recent     [256]recentLevel  // answers for short cells, several times faster than a map
}

// A level is a text, with its number in the latest batch that had it.
type level struct {
	name  string
	batch int
	index float64
}

// maxRemembered bounds the spellings that are carried from one batch to the next.
const maxRemembered = 1 << 15

type recentLevel struct {
	key   shortCell
	index float64
}

// A shortCell is a raw cell of up to 16 bytes. The zero value matches none.
type shortCell struct {
	head, tail uint64
	sizePlus1  int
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
	return shortCell{head, tail, size + 1}, true
}

func (k shortCell) slot() uint8 { return uint8((k.head*31 + k.tail) * 0x9e3779b97f4a7c15 >> 56) }

func (s *levelSet) reset(convention cell.Convention) {
	if len(s.byCell) > maxRemembered || convention != s.convention {
		clear(s.byName)
		clear(s.byCell)
	}
	s.convention = convention
	s.batch++
	s.names, s.recent = make([]string, 0, len(s.names)), [256]recentLevel{}
}

func (s *levelSet) levelOf(text string) *level {
	name := levelName(text)
	if s.byName[name] == nil {
		s.byName[name] = &level{name: name}
	}
	return s.byName[name]
}

func (s *levelSet) indexOf(l *level) float64 {
	if l.batch != s.batch {
		l.batch, l.index = s.batch, float64(len(s.names))
		s.names = append(s.names, l.name)
	}
	return l.index
}

func (f *fieldReader) readLevels(ctx context.Context, g *grid) (done int, err error) {
	f.levels.reset(f.current)
	for i, s := range g.rows {
		var start, end int
		at := int(s.at) + f.position
		if f.position < int(s.width) {
			start, end = int(g.marks[at])+1, int(g.marks[at+1])
		}
		key, isShort := shortCellAt(g.text, start, end)
		recent := &f.levels.recent[key.slot()]
		if isShort && recent.key == key {
			f.values[i] = recent.index
			continue
		}
		f.values[i], err = f.readLevel(ctx, g.text[start:end])
		if err == nil {
			*recent = recentLevel{key, f.values[i]}
		} else if errors.Is(err, errUnreadable) {
			err = f.refuse(g, i)
		}
		if err != nil {
			return i, err
		}
	}
	return len(g.rows), nil
}

// readLevel is the general path for a raw cell of text.
func (f *fieldReader) readLevel(ctx context.Context, raw []byte) (float64, error) {
	l, known := f.levels.byCell[string(raw)]
	if !known {
		if f.table.unreadable(cellText(raw)) != "" {
			return 0, errUnreadable
		}
		text, missing, err := f.clean(ctx, cellText(raw))
		if err != nil {
			return 0, err
		}
		if !missing {
			l = f.levels.levelOf(text)
		}
		f.levels.byCell[string(raw)] = l
	}
	if l == nil {
		f.missing = true
		return math.NaN(), nil
	}
	return f.levels.indexOf(l), nil
}
