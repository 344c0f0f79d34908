package table

import (
	"bytes"
	"context"
	"slices"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// Detection sees at least this much of a source, or all of it.
const (
	headBytes = 64 << 10
	headLines = 50 // besides comments, unless that takes more than maxRowBytes
)

// A head is the first lines of a source, as UTF-8 that ends in a line break.
type head struct {
	text        []byte
	whole       bool // nothing follows
	bareReturns bool
}

// A headRow is a row of the head that is not blank.
type headRow struct {
	*row
	line, nextLine int
	filled         int // cells that are not empty
	extent         int // cells up to the last of those
}

func readHead(ctx context.Context, s source.Text, headerLine int) (head, error) {
	stream, size := s.Stream(false), headBytes
	if s.Seekable() {
		size = int(min(s.Size()+1, headBytes))
	}
	for h := (head{}); ; size = len(h.text) {
		start := len(h.text)
		h.text = slices.Grow(h.text, size+1)
		n, err := stream.Fill(ctx, h.text[start:start+size])
		h.text, h.whole = h.text[:start+n], n < size
		if err != nil {
			return head{}, err
		}
		if err := source.CheckIsText(h.text); err != nil {
			return head{}, err
		}
		h.bareReturns = hasBareReturns(h.text)
		if h.whole || len(h.text) > maxRowBytes || h.uncommentedLines()-headLines >= headerLine || ctx.Err() != nil {
			return h.decoded(s.Encoding)
		}
	}
}

// hasBareReturns reports whether most lines end in CR alone.
func hasBareReturns(text []byte) bool {
	count := func(end string) int { return bytes.Count(text, []byte(end)) }
	returns, newlines := count("\r"), count("\n")
	return returns > newlines && returns-count("\r\n")-count("\r\r\n") > newlines
}

func (h head) uncommentedLines() int {
	end := "\n"
	if h.bareReturns {
		end = "\r"
	}
	return bytes.Count(h.text, []byte(end)) - bytes.Count(h.text, []byte(end+"#"))
}

// decoded cuts the text to whole lines and decodes it.
func (h head) decoded(encoding source.Encoding) (head, error) {
	if h.bareReturns {
		returnsToNewlines(h.text)
	}
	if h.whole && !bytes.HasSuffix(h.text, newline) {
		h.text = append(h.text, '\n')
	}
	encoding = encoding.Settled(h.text)
	h.text = bytes.TrimPrefix(h.text, []byte(byteOrderMark))
	end := bytes.LastIndexByte(h.text, '\n') + 1
	if len(h.text)-end > maxRowBytes {
		return h, rowTooLong(1 + bytes.Count(h.text, newline))
	}
	h.text = encoding.Decode(h.text[:end])
	return h, nil
}

// before returns the text above a 1-based line.
func (h head) before(number int) []byte {
	end := 0
	for ; number > 1 && end < len(h.text); number-- {
		end = lineEnd(h.text, end)
	}
	return h.text[:end]
}

// line returns a 1-based line with its break, or nothing past the end.
func (h head) line(number int) []byte { return h.before(number + 1)[len(h.before(number)):] }

// rows splits up to limit rows, from a line on, without comments and blank
// rows. It stops at a faulty quote, and returns that error too.
func (h head) rows(d dialect, fromLine, limit int) (rows []headRow, err error) {
	var marks []int32
	for at, line := 0, 1; at < len(h.text) && len(rows) < limit; {
		if line < fromLine || d.isComment(h.text[at:]) {
			at, line = lineEnd(h.text, at), line+1
			continue
		}
		start, breaks := len(marks), 0
		if marks, breaks, err = d.split(marks, h.text, at); err != nil {
			return rows, source.Errorf(line+breaks, "%v", err)
		}
		if len(marks)-start-1 > maxColumns {
			return rows, source.Errorf(line, "the row has more than the limit of %d columns", maxColumns)
		}
		if r := newHeadRow(&row{h.text, marks[start:]}, line, line+breaks); r.filled > 0 {
			rows = append(rows, r)
		}
		at, line = int(marks[len(marks)-1])+1, line+breaks
	}
	return rows, nil
}

func newHeadRow(r *row, line, nextLine int) headRow {
	h := headRow{row: r, line: line, nextLine: nextLine}
	for i := range r.width() {
		if len(r.cell(i)) > 0 {
			h.filled, h.extent = h.filled+1, i+1
		}
	}
	return h
}

// splitLine splits one line that ends in a break. It is one cell if a quote is faulty.
func (d dialect) splitLine(text []byte, line int) headRow {
	marks, _, err := d.split(nil, text, 0)
	if err != nil {
		marks = append(marks[:1], int32(len(text)-1))
	}
	return newHeadRow(&row{text, marks}, line, line+1)
}

// commonest returns the most frequent measure among rows, the larger on a tie.
// Rows with a digit go first, since titles and notes seldom have one.
func commonest(rows []headRow, measure func(headRow) int) int {
	votes := map[int]int{}
	best := 0
	for _, r := range rows {
		m, weight := measure(r), 1
		if bytes.ContainsAny(r.whole(), "0123456789") {
			weight = 4
		}
		votes[m] += weight
		if votes[m] > votes[best] || votes[m] == votes[best] && m > best {
			best = m
		}
	}
	return best
}

// whole returns the row's text, undivided.
func (r *row) whole() []byte { return cell.Trim(r.text[r.marks[0]+1 : r.marks[r.width()]]) }
