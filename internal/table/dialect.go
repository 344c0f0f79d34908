package table

import (
	"bytes"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// How much of the head each candidate delimiter is tried on.
const (
	trialRows  = 100
	trialCells = 200
)

// A trial is how well one delimiter explains the head.
type trial struct {
	delimiter byte
	rows      []headRow
	width     int     // the commonest
	fits      int     // rows of that width
	misfits   int     // rows that are divided, but to another width
	found     int     // numbers and dates among the cells of rows that fit
	values    float64 // their share of those cells
}

// detectDialect returns the dialect and the first line that may belong to the table.
func detectDialect(h head, s settings) (d dialect, fromLine int, err error) {
	d = dialect{delimiter: s.delimiter, bareReturns: h.bareReturns, hashLabels: hasHashLabels(h.text)}
	d.percents = hasPercentComments(h.text)
	fromLine = max(s.headerLine, 1)
	if declared, ok := declaredDelimiter(h.line(1)); ok {
		fromLine = max(fromLine, 2)
		if d.delimiter == 0 {
			d.delimiter = declared
		}
	}
	if d.delimiter == 0 {
		d.delimiter, err = detectDelimiter(h, d, max(fromLine, trialStart(h.text)), s)
	}
	return d, fromLine, err
}

// trialStart returns the line from which delimiters are tried. That is the first, unless a long
// block of words, which would fill the trial, lies above a run of lines that start with a number.
func trialStart(text []byte) int {
	const run = 10
	number, numeric := 0, 0
	for line := range bytes.Lines(text) {
		number++
		line = bytes.TrimLeft(line, " \t+-.")
		numeric++
		if len(line) == 0 || !ascii.IsDigit(line[0]) {
			numeric = 0
		}
		if numeric == run && number > trialRows/2 {
			return number - run // the header, if there is one
		}
		if numeric == run {
			break
		}
	}
	return 1
}

// declaredDelimiter reads Excel's sep=; line.
func declaredDelimiter(line []byte) (byte, bool) {
	line = bytes.Trim(line, "\"\r\n")
	if len(line) < 5 || !cell.EqualsAny(line[:4], "sep=") || len(bytes.Trim(line[5:], ",;\t\"")) > 0 {
		return 0, false
	}
	delimiter, err := parseDelimiter(string(line[4:5]))
	return delimiter, err == nil
}

// hasHashLabels reports whether lines that start like #12 are data and not comments.
// They are if there are several with digits, and no other line could be a row: each has no digit,
// or is a total, or is the first and lies above them.
func hasHashLabels(text []byte) bool {
	labels, others := 0, 0
	for line := range bytes.Lines(text) {
		hasDigit := bytes.ContainsAny(line, "0123456789")
		switch {
		case startsWithHashLabel(line) && hasDigit:
			labels++
		case line[0] == '#' || len(cell.Trim(line)) == 0:
		case hasDigit && labels+others > 0 && labelOf(line[:max(0, bytes.IndexAny(line, ",;\t| "))]) < totalLabel:
			return false
		default:
			others++
		}
	}
	return labels > 1
}

func detectDelimiter(h head, d dialect, fromLine int, s settings) (byte, error) {
	best := trial{delimiter: singleColumn}
	for _, d.delimiter = range []byte("\t;|,") {
		if bytes.IndexByte(h.text, d.delimiter) < 0 {
			continue
		}
		t := tryDelimiter(h, d, fromLine)
		if len(t.rows) == 0 && best.width == 0 && bytes.Count(h.text, []byte{d.delimiter}) >= maxColumns {
			return d.delimiter, nil // too many columns; the error comes when the head is split
		}
		if t.width > 1 && (t.fits > best.fits || t.fits == best.fits && t.values > best.values) {
			best = t
		}
	}
	d.delimiter = whitespace
	if bytes.ContainsAny(h.text, " \t") {
		if t := tryDelimiter(h, d, fromLine); t.width > 1 && t.beats(best) {
			best = t
		}
	}
	return best.orSingleColumn(s)
}

func tryDelimiter(h head, d dialect, fromLine int) trial {
	t := trial{delimiter: d.delimiter}
	t.rows, _ = h.rows(d, fromLine, trialRows) // a faulty quote only shortens the trial
	t.width = commonest(t.rows, headRow.width)
	cells := 0
	for i := len(t.rows) - 1; i >= 0; i-- {
		r := t.rows[i]
		if r.width() != t.width {
			t.misfits += min(r.width()-1, 1)
			continue
		}
		t.fits++
		for c := 0; c < t.width && cells < trialCells; c++ {
			if content := r.cell(c); !cell.IsMissingValue(content) {
				cells++
				if cell.IsValue(content) {
					t.found++
				}
			}
		}
	}
	t.values = float64(t.found) / float64(max(cells, 1))
	return t
}

// beats reports whether whitespace explains the rows better than a
// punctuation mark or a tab. Spaces occur in text, so it needs a clear reason.
func (t trial) beats(other trial) bool {
	switch {
	case other.delimiter == singleColumn:
		return t.values > 0 || len(t.rows) == 1
	case other.delimiter == '\t':
		return t.fits > other.fits && other.misfits > 0 && t.found >= other.found
	case t.values == other.values:
		return t.values > 0 && t.fits > other.fits && other.fits*2 < t.fits
	}
	// Whitespace finds values in "1 , 2" too, but they are a smaller share of its cells.
	return t.values > other.values && t.fits >= other.fits && (other.delimiter == ',' || other.values == 0)
}

// orSingleColumn returns the trial's delimiter, or singleColumn if the delimiter only
// splits single values, such as 2 Jan 2024, or 1,5 under a one-word header.
func (t trial) orSingleColumn(s settings) (byte, error) {
	if len(t.rows) == 0 {
		return t.delimiter, nil
	}
	top, body := t.rows[0], t.rows[min(1, len(t.rows)-1):]
	all := func(match func([]byte) bool) bool {
		return countFunc(body, func(r headRow) bool { return !match(r.whole()) && !cell.IsMissingValue(r.whole()) }) == 0
	}
	hasTitle := top.width() == 1 && !cell.IsValue(top.whole())
	switch {
	case (top.width() != t.width || cell.IsDate(top.whole())) && all(cell.IsDate):
		return singleColumn, nil
	case t.delimiter != ',' || !hasTitle && !cell.IsNumber(top.whole()) || !all(cell.IsNumber):
		return t.delimiter, nil
	case s.decimal == cell.DecimalComma || t.fits < len(body) || top.width() == 1 && !hasTitle:
		return singleColumn, nil
	case hasTitle && top.nextLine == body[0].line:
		return 0, source.Errorf(body[0].line,
			"%s could be one number or several; say which with --decimal comma or --delimiter ,", excerpt(body[0].whole()))
	}
	return t.delimiter, nil
}
