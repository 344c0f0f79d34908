package table

import (
	"bytes"
	"math/bits"
	"slices"
)

// A grid is the data rows of one chunk, divided into cells. Its memory is reused.
type grid struct {
	text    []byte
	marks   []int32
	rows    []span
	lines   []int // where each row starts
	skipped []int // lines of rows that are not data and worth reporting
}

// A span locates a row's marks: width+1 of them from marks[at].
type span struct{ at, width int32 }

func (g *grid) row(s span) row { return row{g.text, g.marks[s.at : s.at+s.width+1]} }

// load divides a chunk. After an error the grid holds the rows before the faulty one.
func (g *grid) load(l *layout, c chunk) error {
	for ; c.line < l.firstLine && len(c.text) > 0; c.line, c.lines = c.line+1, c.lines-1 {
		c.text = c.text[lineEnd(c.text, 0):]
	}
	g.text, g.skipped = c.text, g.skipped[:0]
	g.rows, g.lines = slices.Grow(g.rows[:0], c.lines), slices.Grow(g.lines[:0], c.lines)
	if width, ok := g.markRegular(l, c); ok {
		return g.addRegular(l, c, width)
	}
	return g.addEach(l, c)
}

// addEach is the general path, which splits row by row.
func (g *grid) addEach(l *layout, c chunk) error {
	g.marks = g.marks[:0]
	for at, line := 0, c.line; at < len(c.text); {
		if c := c.text[at]; (c == '#' || c <= ' ') && l.isComment(g.text[at:]) {
			end := lineEnd(g.text, at)
			if l.resemblesRow(g.text[at:end]) {
				g.skipped = append(g.skipped, line)
			}
			at, line = end, line+1
			continue
		}
		start := len(g.marks)
		marks, breaks, err := l.split(g.marks, c.text, at)
		if g.marks = marks; err != nil {
			return faultf(line+breaks, "%v", err)
		}
		if err := g.add(l, span{int32(start), int32(len(marks) - start - 1)}, line); err != nil {
			return err
		}
		at, line = int(marks[len(marks)-1])+1, line+breaks
	}
	return nil
}

// add keeps a row if it is data.
func (g *grid) add(l *layout, s span, line int) error {
	role, err := l.roleOf(g.row(s), line)
	switch role {
	case dataRow:
		g.rows, g.lines = append(g.rows, s), append(g.lines, line)
	case summaryRow:
		g.skipped = append(g.skipped, line)
	}
	return err
}

// addRegular adds the rows that markRegular found.
func (g *grid) addRegular(l *layout, c chunk, width int) error {
	// With no label column and no spare cells, a row that starts like a number is data.
	plain := l.textColumn < 0 && width == l.width() && c.line > l.lastSummaryLine() && !l.numericHeader
	text, marks := g.text, g.marks
	for i := range c.lines {
		s := span{int32(i * width), int32(width)}
		if plain && text[marks[s.at]+1]-'-' <= '9'-'-' {
			g.rows, g.lines = append(g.rows, s), append(g.lines, c.line+i)
		} else if err := g.add(l, s, c.line+i); err != nil {
			return err
		}
	}
	return nil
}

// markRegular marks every delimiter and line break at once. It succeeds if
// the lines are of one width, with no comments and no quote that hides a mark.
func (g *grid) markRegular(l *layout, c chunk) (width int, ok bool) {
	if l.delimiter == whitespace || c.lines == 0 {
		return 0, false
	}
	g.marks = appendMarks(append(g.marks[:0], -1), c.text, l.delimiter)
	cells := len(g.marks) - 1
	if width = cells / c.lines; width*c.lines != cells {
		return 0, false
	}
	marks := g.marks
	for i := width; i < len(marks); i += width {
		if c.text[marks[i]] != '\n' {
			return 0, false
		}
	}
	return width, !g.hasComment(l.dialect, width) && g.quotesWrapCells()
}

func (g *grid) hasComment(d dialect, width int) bool {
	if bytes.IndexByte(g.text, '#') < 0 {
		return false
	}
	for i := 0; i < len(g.marks)-1; i += width {
		if d.isComment(g.text[g.marks[i]+1:]) {
			return true
		}
	}
	return false
}

// quotesWrapCells reports whether all quotes are pairs around single marked cells.
func (g *grid) quotesWrapCells() bool {
	text := g.text
	quotes := bytes.Count(text, quote)
	for i := 1; i < len(g.marks) && quotes > 0; i++ {
		start, end := g.marks[i-1]+1, g.marks[i]-1
		if text[start] != '"' || end <= start {
			continue
		}
		if text[end] == '\r' {
			end--
		}
		if end > start && text[end] == '"' {
			quotes -= 2
		}
	}
	return quotes == 0
}

// appendMarks appends the position of every delimiter and line break.
func appendMarks(marks []int32, text []byte, delimiter byte) []int32 {
	at := 0
	for ; at+64 <= len(text); at += 64 {
		found := markBits((*[64]byte)(text[at:]), uint64(delimiter)*eachByte)
		n, count := len(marks), bits.OnesCount64(found)
		marks = slices.Grow(marks, 64)
		// Writing eight at a time, needed or not, spares a mispredicted branch.
		for out := marks[n : n+64]; found != 0; out = out[8:] {
			eight, base := (*[8]int32)(out), int32(at)
			eight[0], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[1], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[2], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[3], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[4], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[5], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[6], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[7], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
		}
		marks = marks[:n+count]
	}
	for ; at < len(text); at++ {
		if text[at] == delimiter || text[at] == '\n' {
			marks = append(marks, int32(at))
		}
	}
	return marks
}

// markBits sets bit i if text[i] is a delimiter or a line break.
func markBits(text *[64]byte, delimiters uint64) uint64 {
	eight := func(at int) uint64 {
		const gather = 0x0002040810204081 // moves the eight high bits into the top byte
		return matchEither(wordAt(text[:], at), delimiters, '\n'*eachByte) * gather >> 56 << at
	}
	return eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
}
