package table

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// A role is what a row below the header is.
type role int

const (
	ignoredRow role = iota // blank, or faulty
	dataRow
	summaryRow // totals, a footnote or the header again: left out and reported
)

// summaries holds the rules that tell totals and footnotes from data.
type summaries struct {
	textColumn  int       // position of the first column of text, or -1
	identifiers bool      // that column never repeats, so Mean in it is a summary and not a level
	levels      []string  // labels that are ordinary levels of that column
	plainStarts [256]bool // see findPlainStarts
	lines       []int     // rows that only the head as a whole shows to be summaries, ascending
}

func (s *summaries) lastSummaryLine() int {
	if len(s.lines) == 0 {
		return 0
	}
	return s.lines[len(s.lines)-1]
}

// A label ranks a word by how surely it marks a summary row.
type label uint8

const (
	noLabel      label = iota
	otherLabel         // Max, Count: a summary only where a number belongs
	averageLabel       // also a rating
	totalLabel         // also a kind of eclipse
	certainLabel
)

var labels = [...][]string{
	otherLabel:   {"min", "max", "minimum", "maximum", "count", "sd", "std", "stdev", "std dev", "all"},
	averageLabel: {"mean", "average", "avg", "median", "mittelwert", "moyenne", "overall"},
	totalLabel:   {"total", "sum", "summe", "gesamt", "insgesamt", "totale", "totaal", "totalt", "somme", "suma", "итого"},
	certainLabel: {"grand total", "subtotal", "sub-total", "sub total", "totals", "gesamtergebnis",
		"total général", "total general", "合計", "合计", "总计"},
}

// labelStarts[a%32][b] is the surest label that starts with the bytes a and b, in either letter case.
var labelStarts = func() (starts [32][256]label) {
	for kind, words := range labels {
		for _, word := range words {
			starts[word[0]%32][word[1]] = label(kind)
			starts[word[0]%32][word[1]&^('a'-'A')] = label(kind)
		}
	}
	return starts
}()

func labelOf(content []byte) label {
	if len(content) < 2 || content[0] < utf8.RuneSelf && labelStarts[content[0]%32][content[1]] == noLabel {
		return noLabel
	}
	content = bytes.TrimSuffix(content, []byte(":"))
	for kind := range labels {
		if cell.EqualsAny(content, labels[kind]...) {
			return label(kind)
		}
	}
	return noLabel
}

// leadAt skips the spaces and the quote that may precede a cell's text.
func leadAt(text []byte, at int) int {
	for text[at] == ' ' {
		at++
	}
	if text[at] == '"' {
		at++
	}
	return at
}

// mayBeLabel reports whether the raw cell at text[at:] could be a label in a column of text.
func mayBeLabel(text []byte, at int) bool {
	at = leadAt(text, at)
	return text[at]-'#' >= utf8.RuneSelf-'#' || labelStarts[text[at]%32][text[at+1]] >= averageLabel
}

// findPlainStarts notes the first bytes that show a row to be data,
// provided that its first text column holds no label.
func (l *layout) findPlainStarts() {
	for c := byte('#'); c < utf8.RuneSelf; c++ {
		l.plainStarts[c] = c != l.delimiter && (l.textColumn == 0 || ascii.IsDigit(c) || c == '-' || c == '.')
	}
	if len(l.header) > 0 && len(l.header[0]) > 0 {
		l.plainStarts[l.header[0][0]] = false
	}
	for _, cells := range l.banners {
		if isWord(cells[0]) {
			l.plainStarts[cells[0][0]] = false
		}
	}
}

// isPlainName is the next test for a row that lacks a plain start, as when a column called host holds host1 and host2.
// It reports whether a raw first cell is bare text that is no heading.
func (l *layout) isPlainName(raw []byte) bool {
	isBare := func(c byte) bool { return c >= '#' && c < utf8.RuneSelf }
	return l.textColumn == 0 && len(l.banners) == 0 && len(raw) > 0 && isBare(raw[0]) && isBare(raw[len(raw)-1]) &&
		!slices.ContainsFunc(l.header, func(name []byte) bool { return bytes.Equal(name, raw) })
}

// roleOf classifies a row, and refuses one whose cells cannot be matched to the columns.
func (l *layout) roleOf(r *row, line int) (role, error) {
	lead, content := 0, r.cell(0)
	for len(content) == 0 {
		lead++
		if lead >= r.width() {
			return ignoredRow, nil
		}
		content = r.cell(lead)
	}
	if _, listed := slices.BinarySearch(l.lines, line); listed {
		return summaryRow, nil
	}
	if !l.stated && !l.plainStarts[content[0]] && l.isOtherHeader(r) {
		return ignoredRow, headerChanges(line)
	}
	if !l.stated && l.isSummary(r, lead, content) {
		return summaryRow, nil
	}
	width := l.width()
	if !l.stated && l.delimiter == whitespace && r.width() != width && (l.repeatsBanner(r) || l.isProse(r)) {
		return summaryRow, nil
	}
	for i := r.width() - 1; i >= width; i-- {
		if extra := r.cell(i); len(extra) > 0 {
			if l.hasTrailingComment(r) {
				break
			}
			return ignoredRow, source.Errorf(line, "the row has %d cells but the table has %d, so %s has no column; "+
				"put quotes around a cell that contains the delimiter, or set --delimiter or --header", i+1, width, excerpt(extra))
		}
	}
	if l.delimiter == whitespace && r.width() == 1 && width > 2 && cell.IsDate(content) {
		return ignoredRow, source.Errorf(line, "the date has a line to itself; write it at the start of each row that it belongs to")
	}
	if l.delimiter == whitespace && r.width() < width {
		return ignoredRow, source.Errorf(line, "the row has %d of %d cells, and spaces do not show which are missing; "+
			"write NA for those, or set --delimiter", r.width(), width)
	}
	return dataRow, nil
}

// isSummary judges a row by its first filled cell, at position lead, and by its first text column.
func (l *layout) isSummary(r *row, lead int, content []byte) bool {
	if l.textColumn >= 0 && l.isSummaryLabel(r.cell(l.textColumn)) {
		return true
	}
	if lead == 0 && l.plainStarts[content[0]] {
		return false
	}
	if l.repeatsHeader(r) || l.repeatsBanner(r) {
		return true
	}
	index := lead - l.columns[0].position
	if lead == l.textColumn || index < 0 || index >= len(l.columns) {
		return false
	}
	if l.columns[index].Kind == Text {
		return labelOf(content) >= totalLabel && l.textColumn < lead
	}
	return startsWithLabel(content) || index == 0 && l.isNote(r, lead)
}

// isSummaryLabel judges a cell of the first text column.
func (l *layout) isSummaryLabel(content []byte) bool {
	kind := labelOf(content)
	return kind == certainLabel ||
		(kind == totalLabel || kind == averageLabel && l.identifiers) && !cell.EqualsAny(content, l.levels...)
}

// startsWithLabel accepts Mean, Total 2024 and Q1 total.
func startsWithLabel(content []byte) bool {
	if !ascii.IsLetter(content[0]) && content[0] < 0x80 {
		return false
	}
	firstWord, _, _ := bytes.Cut(content, []byte(" "))
	lastWord := content[bytes.LastIndexByte(content, ' ')+1:]
	return labelOf(content) != noLabel || labelOf(firstWord) >= totalLabel || labelOf(lastWord) >= totalLabel
}

// repeatsHeader reports whether a row is the header, or the part of it that a log had before it gained columns.
func (l *layout) repeatsHeader(r *row) bool {
	if len(l.header) == 0 || !bytes.Equal(r.cell(0), l.header[0]) {
		return false
	}
	if len(l.header) == 1 {
		return l.textColumn < 0 && !cell.IsValue(l.header[0])
	}
	extent := newHeadRow(r, 0, 0).extent
	return extent > 1 && extent <= len(l.header) && r.startsWith(l.header[:extent])
}

// isOtherHeader reports whether a row names the columns anew, so that the rows below it may mean something else.
func (l *layout) isOtherHeader(r *row) bool {
	isFirst := func(name []byte) bool { return bytes.Equal(name, r.cell(0)) }
	return slices.ContainsFunc(l.header, isFirst) && sharesNames(r, l.header) && !l.repeatsHeader(r) && !l.repeatsBanner(r) &&
		slices.ContainsFunc(l.columns, func(c *column) bool { return c.Kind != Text && isWord(r.cell(c.position)) })
}

// mayNotBeData reports whether a row might not be data, before the columns' kinds are known.
func (l *layout) mayNotBeData(r headRow) bool {
	lead := l.columns[0].position
	return r.line > l.firstLine && (labelOf(r.cell(lead)) >= totalLabel || l.repeatsHeader(r.row) || l.repeatsBanner(r.row) ||
		len(r.cell(lead)) > 0 && l.isNote(r.row, lead))
}

// inferSummaries learns from the head which labels are levels. If the head is
// the whole table, it also finds a last row of totals that has no known label.
func (l *layout) inferSummaries(rows []headRow, whole bool) {
	l.textColumn = -1
	if i := slices.IndexFunc(l.columns, func(c *column) bool { return c.Kind == Text }); i >= 0 {
		l.textColumn = l.columns[i].position
		cells := appendPresent(nil, rows, l.textColumn)
		l.identifiers = len(cells) > 5 && distinct(cells) == len(cells)
		l.findLevels(rows)
	}
	l.findPlainStarts()
	if last := len(rows) - 1; whole && last >= 2 && l.isUnlabelledTotal(rows[last], rows[:last]) {
		l.lines = append(l.lines, rows[last].line)
	}
}

// findLevels notes the labels that are ordinary levels: they have data below them and do not sum the rows above.
func (l *layout) findLevels(rows []headRow) {
	var totals []string
	start := 0
	for i, r := range rows {
		content := r.cell(l.textColumn)
		if labelOf(content) < averageLabel {
			continue
		}
		hasDataBelow := slices.ContainsFunc(rows[i+1:], func(b headRow) bool {
			return b.filled > 1 && labelOf(b.cell(l.textColumn)) == noLabel
		})
		if sums, _ := l.countSums(r, rows[start:i]); sums > 0 && i-start > 1 && !cell.EqualsAny(content, l.levels...) {
			totals = append(totals, string(content))
		} else if hasDataBelow && !cell.EqualsAny(content, totals...) && !cell.EqualsAny(content, l.levels...) {
			l.levels = append(l.levels, string(content))
		}
		start = i + 1
	}
}

// isUnlabelledTotal reports whether r sums the rows above it, and is set apart
// by an empty cell or, with two sums or more, by a text of its own.
func (l *layout) isUnlabelledTotal(r headRow, above []headRow) bool {
	position := max(l.textColumn, l.columns[0].position)
	mark := r.cell(position)
	if cell.IsValue(mark) || slices.ContainsFunc(above, func(a headRow) bool { return bytes.Equal(a.cell(position), mark) }) {
		return false
	}
	sums, numbers := l.countSums(r, above)
	if len(mark) > 0 && startsWithLabel(mark) {
		return sums > 0
	}
	return len(above) > 2 && sums > 0 && sums == numbers && (sums > 1 || len(mark) == 0)
}

// countSums counts r's numbers, and those that are the sum of their column in above.
func (l *layout) countSums(r headRow, above []headRow) (sums, numbers int) {
	for _, c := range l.columns {
		as := max(c.convention, cell.DecimalPoint)
		total, ok := c.parse(r.cell(c.position), as)
		if !ok || c.Kind != Number {
			continue
		}
		sum, terms := 0.0, 0
		for _, a := range above {
			if value, ok := c.parse(a.cell(c.position), as); ok && value != 0 {
				sum, terms = sum+value, terms+1
			}
		}
		numbers++
		if terms > 1 && math.Abs(sum-total) <= 1e-9*math.Abs(total) {
			sums++
		}
	}
	return sums, numbers
}
