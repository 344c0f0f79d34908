package table

import (
	"bytes"

	"github.com/credible/credible/internal/cell"
)

// hasPercentComments reports whether text opens with a block of % comments.
// One such line alone may be a header, as in "% cover,y".
func hasPercentComments(text []byte) bool {
	lines, spaced := 0, false
	for line := range bytes.Lines(cell.Trim(text)) {
		line = cell.Trim(line)
		if len(line) == 0 {
			continue
		}
		if line[0] != '%' {
			break
		}
		lines++
		spaced = spaced || len(line) == 1 || bytes.ContainsAny(line, " \t")
	}
	return lines > 1 && spaced
}

// uncommented returns a comment without its marks.
func uncommented(comment []byte) []byte { return bytes.TrimLeft(comment, "#% \t") }

// commentedNames returns the header in a comment such as "# x y" above the data, if any.
// Only blank lines, rules and a comment of units may lie between them.
func (p profile) commentedNames(h head, firstData headRow) *headRow {
	const reach = 5
	line := firstData.line - 1
	for line > max(1, firstData.line-reach) && len(bytes.Trim(h.line(line), "#%-= \t\r\n")) == 0 {
		line--
	}
	names := p.namesInComment(h, line, firstData)
	if names == nil {
		return nil
	}
	areUnits := hasRepeats(*names) || p.isUnits(*names) && bytes.ContainsAny(names.whole(), "/([°%") // t and v alone may be names
	if !areUnits {
		return names
	}
	if above := p.namesInComment(h, line-1, firstData); above != nil && !hasRepeats(*above) {
		return above
	}
	return names
}

// namesInComment returns the names on a line if it is a comment that has one for every column.
func (p profile) namesInComment(h head, line int, firstData headRow) *headRow {
	text := h.line(line)
	if !bytes.HasPrefix(text, []byte("% ")) && !p.isComment(text) || text[0] == '`' {
		return nil
	}
	body := uncommented(text)
	candidates := []headRow{p.splitLine(body, line), p.splitLine(text, line)} // the mark may be a name, as in #,x,y
	if p.delimiter == whitespace {
		if startsPastFirstColumn(len(text)-len(body), h.line(firstData.line)) {
			return nil
		}
		candidates = candidates[:1]
		if bytes.IndexByte(body, ',') >= 0 {
			candidates[0] = dialect{delimiter: ','}.splitLine(body, line)
		}
	}
	for _, r := range candidates {
		c := p.countCells(r)
		isProse := p.width == 1 && bytes.ContainsRune(r.whole(), ' ') || bytes.ContainsAny(r.raw(0), ":=")
		if r.width() == p.width && len(r.cell(0)) > 0 && c.words > 0 && c.values == 0 && !isProse {
			return &r
		}
	}
	return nil
}

// startsPastFirstColumn reports whether a name with this indent stands over a later column of an aligned row.
func startsPastFirstColumn(indent int, data []byte) bool {
	r := dialect{delimiter: whitespace}.splitLine(data, 0)
	return r.width() > 2 && bytes.Contains(data, []byte("  ")) && indent > max(int(r.marks[2]), len("#   "))
}

// isReported reports whether a comment below the header is more than a remark:
// it could be a row of data, such as #3,4.5, or it is the header again.
func (l *layout) isReported(comment []byte) bool {
	if len(l.headerComment) > 0 && bytes.Equal(cell.Trim(comment), l.headerComment) {
		return true
	}
	if len(l.columns) < 2 {
		return false
	}
	whole := l.splitLine(comment, 0)
	if startsWithHashLabel(comment) && whole.extent == l.width() {
		return true
	}
	for _, r := range []headRow{whole, l.splitLine(uncommented(comment), 0)} {
		if r.extent <= l.width() && r.width() >= l.width() && l.countValues(r.row) > 0 {
			return true
		}
	}
	return false
}
