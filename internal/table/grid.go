package table

import (
	"bytes"
	"slices"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/columnar"
	"github.com/credible/credible/internal/kernel"
	"github.com/credible/credible/internal/source"
)

// A grid is the data rows of one chunk, divided into cells. Its memory is reused.
type grid struct {
	text    []byte
	marks   []int32
	current row
	rows    []kernel.Span
	lines   []int              // where each row starts
	skipped []int              // lines of rows that are not data and worth reporting
	bad     *BadLines          // takes the faulty rows, unless it is nil
	wide    *grid              // the rows before they were stacked
	vectors []*columnar.Vector // those of the chunk
}

// row returns a view that is valid until the next call.
func (g *grid) row(s kernel.Span) *row {
	g.current.text, g.current.marks = g.text, g.marks[s.At:s.At+s.Width+1]
	return &g.current
}

// load divides a chunk. After an error the grid holds the rows before the faulty one.
func (g *grid) load(l *layout, c chunk) error {
	if l.stack != nil {
		return g.loadStacked(l.stack, c)
	}
	g.skipped = g.skipped[:0]
	g.vectors = c.vectors
	if c.vectors != nil && c.text == nil {
		g.loadNumbers(c)
		return nil
	}
	for ; c.line < l.firstLine && len(c.text) > 0; c.line, c.lines = c.line+1, c.lines-1 {
		if _, reported := slices.BinarySearch(l.passedOver, c.line); reported {
			g.skipped = append(g.skipped, c.line)
		}
		c.text = c.text[lineEnd(c.text, 0):]
	}
	g.text = c.text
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
		if l.isComment(c.text[at:]) {
			end := lineEnd(g.text, at)
			if l.isReported(g.text[at:end]) {
				g.skipped = append(g.skipped, line)
			}
			at, line = end, line+1
			continue
		}
		start := len(g.marks)
		marks, breaks, err := l.split(g.marks, c.text, at)
		g.marks = marks
		if err != nil && g.bad.admit(source.Errorf(line, "%v", err)) {
			at, line = lineEnd(g.text, at), line+1
			continue
		}
		if err != nil {
			return source.Errorf(line+breaks, "%v", err)
		}
		if err := g.add(l, kernel.Span{At: int32(start), Width: int32(len(marks) - start - 1)}, line); err != nil {
			return err
		}
		at, line = int(marks[len(marks)-1])+1, line+breaks
	}
	return nil
}

// add keeps a row if it is data.
func (g *grid) add(l *layout, s kernel.Span, line int) error {
	role, err := l.roleOf(g.row(s), line)
	switch role {
	case dataRow:
		g.rows, g.lines = append(g.rows, s), append(g.lines, line)
	case summaryRow:
		g.skipped = append(g.skipped, line)
	}
	if err != nil && g.bad.admit(err) {
		return nil
	}
	return err
}

// addRegular adds the rows that markRegular found.
func (g *grid) addRegular(l *layout, c chunk, width int) error {
	plain := width == l.width() && c.line > l.lastSummaryLine()
	for i := 0; i < c.lines; i++ {
		if plain {
			i += g.addPlain(l, c, width, i)
			if i == c.lines {
				break
			}
		}
		if err := g.add(l, kernel.Span{At: int32(i * width), Width: int32(width)}, c.line+i); err != nil {
			return err
		}
	}
	return nil
}

// addPlain adds regular rows, from the given one, for as long as their first
// bytes show them to be data. It returns how many it added.
func (g *grid) addPlain(l *layout, c chunk, width, from int) int {
	text, marks, n := g.text, g.marks, len(g.rows)
	rows, lines := g.rows[n:n+c.lines-from], g.lines[n:n+c.lines-from]
	added := 0
	for at := from * width; added < len(rows); added, at = added+1, at+width {
		start := int(marks[at]) + 1
		if !l.plainStarts[text[start]] && !l.plainStarts[text[leadAt(text, start)]] && !l.isPlainName(text[start:marks[at+1]]) {
			break
		}
		if l.textColumn >= 0 && mayBeLabel(text, int(marks[at+l.textColumn])+1) {
			break
		}
		rows[added], lines[added] = kernel.Span{At: int32(at), Width: int32(width)}, c.line+from+added
	}
	g.rows, g.lines = g.rows[:n+added], g.lines[:n+added]
	return added
}

// markRegular marks every delimiter and line break at once. It succeeds if
// the lines are of one width, with no comments and no quote that hides a mark.
func (g *grid) markRegular(l *layout, c chunk) (width int, ok bool) {
	if c.lines == 0 || l.delimiter == whitespace && !isSingleSpaced(c.text) {
		return 0, false
	}
	g.marks = slices.Grow(g.marks[:0], min(c.lines*l.width(), len(c.text))+128)
	g.marks = ascii.AppendMarks(append(g.marks, -1), c.text, l.delimiter)
	cells := len(g.marks) - 1
	width = cells / c.lines
	if width*c.lines != cells {
		return 0, false
	}
	marks := g.marks
	for i := width; i < len(marks); i += width {
		if c.text[marks[i]] != '\n' {
			return 0, false
		}
	}
	return width, !g.hasComment(l.dialect, width) && g.quotesWrapCells() && (l.delimiter != whitespace || !g.hasBlankCell())
}

// isSingleSpaced reports whether a whitespace table may divide at every space:
// it does not look aligned, and has no tabs, bare returns or times of day.
func isSingleSpaced(text []byte) bool {
	has := func(c byte) bool { return bytes.IndexByte(text, c) >= 0 }
	return !bytes.Contains(text[:min(len(text), 256)], []byte("  ")) && !has('\t') && !has(':') &&
		(!has('\r') || bytes.Count(text, []byte("\r")) == bytes.Count(text, []byte("\r\n")))
}

func (g *grid) hasBlankCell() bool {
	for _, mark := range g.marks[:len(g.marks)-1] {
		if g.text[mark+1] <= ' ' {
			return true
		}
	}
	return false
}

func (g *grid) hasComment(d dialect, width int) bool {
	if !d.percents && bytes.IndexByte(g.text, '#') < 0 && bytes.IndexByte(g.text, '`') < 0 {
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
