package table

import (
	"bytes"
	"slices"

	"github.com/credible/credible/internal/source"
)

// tailBytes is how far from the end of a source a footer may start.
const tailBytes = 16 << 10

// readTail returns the last whole lines of a source. It has none if the source goes on
// past its head and can only be read in order, or if the reading fails, as the scan will report.
func readTail(s source.Text, h head) head {
	if h.whole {
		return head{text: h.text[max(0, len(h.text)-tailBytes):]}.fromSecondLine()
	}
	if !s.Seekable() || s.Size() < tailBytes {
		return head{}
	}
	tail := head{text: make([]byte, tailBytes), whole: true, bareReturns: h.bareReturns}
	if n, _ := s.ReadAt(tail.text, s.Size()-tailBytes); n < tailBytes {
		return head{}
	}
	tail, _ = tail.fromSecondLine().decoded(s.Encoding) // too short to fail
	return tail
}

func (h head) fromSecondLine() head {
	h.text = h.text[bytes.IndexAny(h.text, "\r\n")+1:]
	return h
}

// findFooter learns a block of settings that ends the table. Each of its lines starts with a word
// where a value belongs, and the first follows a blank line or is a note. Between spaces, an unfinished
// last row, such as that of the current year, belongs to it.
func (l *layout) findFooter(tail head, p profile) {
	if p.width < 2 || !slices.Contains(p.valued, true) {
		return
	}
	rows, err := tail.rows(l.dialect, 1, tailBytes)
	if err != nil {
		return
	}
	start := len(rows)
	for i := len(rows) - 1; i > 0 && p.valued[0] && isWord(rows[i].cell(0)); i-- {
		if rows[i].line > rows[i-1].nextLine || l.isNote(rows[i].row, 0) {
			start = i
		}
	}
	if start > 1 && l.delimiter == whitespace && rows[start-1].width() < l.width() && rows[start-2].width() == l.width() {
		start--
	}
	for _, r := range rows[start:] {
		l.banners = append(l.banners, r.cells())
	}
}
