package table

import (
	"context"
	"math"

	"github.com/credible/credible/internal/ascii"
)

// A levelSet numbers the distinct texts of one field in one batch.
type levelSet struct {
	names  []string
	byName map[string]float64
	byCell map[string]float64 // by raw spelling
	recent [256]recentLevel   // answers for short cells, several times faster than a map
}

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

func (s *levelSet) reset() {
	clear(s.byName)
	clear(s.byCell)
	s.names, s.recent = []string{}, [256]recentLevel{}
}

func (s *levelSet) indexOf(text string) float64 {
	name := levelName(text)
	index, ok := s.byName[name]
	if !ok {
		index = float64(len(s.names))
		s.byName[name], s.names = index, append(s.names, name)
	}
	return index
}

func (f *fieldReader) readLevels(ctx context.Context, g *grid) (done int, err error) {
	f.levels.reset()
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
		if f.values[i], err = f.readLevel(ctx, g.text[start:end]); err != nil {
			return i, err
		}
		*recent = recentLevel{key, f.values[i]}
	}
	return len(g.rows), nil
}

// readLevel is the general path for a raw cell of text.
func (f *fieldReader) readLevel(ctx context.Context, raw []byte) (float64, error) {
	if index, ok := f.levels.byCell[string(raw)]; ok {
		return index, nil
	}
	text, missing, err := f.clean(ctx, cellText(raw))
	index := math.NaN()
	f.missing = f.missing || missing
	if !missing {
		index = f.levels.indexOf(text)
	}
	f.levels.byCell[string(raw)] = index
	return index, err
}
