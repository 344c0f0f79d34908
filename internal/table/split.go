package table

import (
	"bytes"
	"errors"
	"unicode/utf8"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
)

// Delimiters with a special meaning.
const (
	whitespace   = ' '  // any run of spaces and tabs
	singleColumn = '\n' // a row is one cell
)

const (
	byteOrderMark = "\ufeff"
	quoteRemedy   = `; close it, or write a quote inside a cell as ""`
)

var (
	newline = []byte{'\n'}
	quote   = []byte{'"'}

	errOpenQuote  = errors.New("a quote opens here and is never closed" + quoteRemedy)
	errStrayQuote = errors.New("a quote opens here and closes in the middle of a cell on a later line" + quoteRemedy)
)

// A dialect is how text divides into rows and cells. Text given to its
// methods ends in a line break.
type dialect struct {
	delimiter   byte
	bareReturns bool // lines end in CR alone
	percents    bool // a line that starts with % is a comment
	hashLabels  bool // rows start like #12 or #ff0000, which are then not comments
}

// A row is the cells of one row, by their bounds in text: cell i lies strictly
// between marks[i] and marks[i+1].
type row struct {
	text  []byte
	marks []int32
}

func (r *row) width() int { return len(r.marks) - 1 }

// raw returns a cell with its quotes and padding. Cells past the end are empty.
func (r *row) raw(i int) []byte {
	if i >= r.width() {
		return nil
	}
	return r.text[r.marks[i]+1 : r.marks[i+1]]
}

func (r *row) cell(i int) []byte { return cellText(r.raw(i)) }

// cellText strips the padding and quotes from a raw cell.
func cellText(raw []byte) []byte {
	if len(raw) == 0 || raw[0]-'#' < utf8.RuneSelf-'#' && raw[len(raw)-1]-'#' < utf8.RuneSelf-'#' {
		return raw
	}
	raw = cell.Trim(raw)
	if len(raw) < 2 || raw[0] != '"' || raw[len(raw)-1] != '"' {
		return raw
	}
	inner := raw[1 : len(raw)-1]
	if bytes.IndexByte(inner, '"') >= 0 {
		inner = bytes.ReplaceAll(inner, []byte(`""`), quote)
	}
	return cell.Trim(inner)
}

// isComment reports whether the line at the start of text is a comment, or the
// fence that comes with a table copied from Markdown.
func (d dialect) isComment(text []byte) bool {
	at := 0
	for at < len(text) && d.isPadding(text[at]) {
		at++
	}
	if d.percents && at < len(text) && text[at] == '%' {
		return true
	}
	if len(text)-at < 2 || text[at] != '#' {
		return len(text) > 3 && string(text[:3]) == "```"
	}
	if d.hashLabels && startsWithHashLabel(text[at:]) {
		return false
	}
	return !cell.IsSpreadsheetError(cell.Trim(text[at:d.cellEnd(text, at)]))
}

func startsWithHashLabel(text []byte) bool {
	return len(text) > 1 && text[0] == '#' && (ascii.IsDigit(text[1]) || ascii.IsLetter(text[1]))
}

func (d dialect) isPadding(c byte) bool {
	return ascii.IsBlank(c) && (c != d.delimiter || c == whitespace)
}

// split appends the marks of the row at text[start:], the last of them at its line break.
// It also returns how many lines the row spans, which is more than one if a quoted cell has breaks.
func (d dialect) split(marks []int32, text []byte, start int) (_ []int32, breaks int, err error) {
	marks = append(marks, int32(start-1))
	for at := start; ; at++ {
		for d.isPadding(text[at]) {
			at++
		}
		if text[at] == '"' {
			var inner int
			if at, inner, err = d.skipQuoted(text, at); err != nil {
				return marks, breaks, err
			}
			breaks += inner
		}
		if d.delimiter == whitespace {
			at = wordEnd(text, at)
		} else {
			at = ascii.IndexEither(text, at, d.delimiter, '\n')
		}
		marks = append(marks, int32(at))
		if text[at] == '\n' {
			return marks, breaks + 1, nil
		}
	}
}

// skipQuoted returns the position after the quote that closes the one at text[open].
func (d dialect) skipQuoted(text []byte, open int) (at, breaks int, err error) {
	for at = open + 1; ; at++ {
		at = ascii.IndexEither(text, at, '"', '\n')
		if at == len(text) {
			return at, breaks, errOpenQuote
		}
		if text[at] == '\n' {
			breaks++
			continue
		}
		at++
		if text[at] != '"' { // a doubled quote stands for itself
			break
		}
	}
	if breaks > 0 && len(cell.Trim(text[at:d.cellEnd(text, at)])) > 0 {
		return at, breaks, errStrayQuote
	}
	return at, breaks, nil
}

// cellEnd finds the next delimiter or line break, whatever the quotes.
func (d dialect) cellEnd(text []byte, at int) int {
	if d.delimiter == whitespace {
		return ascii.IndexBlank(text, at)
	}
	return ascii.IndexEither(text, at, d.delimiter, '\n')
}

// wordEnd finds the end of a cell in a whitespace table: the blank after it,
// or the line break if no cell follows. A date keeps the time written after it.
func wordEnd(text []byte, start int) int {
	end := ascii.IndexBlank(text, start)
	if text[end] == ' ' && end+3 < len(text) && (text[end+2] == ':' || text[end+3] == ':') {
		end = timestampEnd(text, start, end)
	} else if text[end] == ' ' && end-start == len("Tue") && ascii.IsLetter(text[start]) {
		end = spelledDateEnd(text, start, end)
	}
	next := end
	for ascii.IsBlank(text[next]) {
		next++
	}
	if text[next] == '\n' {
		return next
	}
	return end
}

// timestampEnd extends the date text[start:end] over a time, AM or PM, and a zone.
func timestampEnd(text []byte, start, end int) int {
	for words := 0; text[end] == ' '; words++ {
		next := ascii.IndexBlank(text, end+1)
		word := text[end+1 : next]
		// After the time, a signed word such as -0500 could be a number; only a leading zero shows a zone.
		if len(word) == 0 || words > 0 && !ascii.IsLetter(word[0]) && (len(word) < 5 || word[1] != '0') {
			break
		}
		if !cell.IsDate(text[start:next]) {
			break
		}
		end = next
	}
	return end
}

// spelledDateEnd extends the word text[start:end] over the rest of a date such
// as Tue Dec  1 03:00:00 UTC 2026, as the date command prints it, or Dec  1 03:00:00, as syslog does.
func spelledDateEnd(text []byte, start, end int) int {
	yearless := false
	for at, words := end, 1; text[at] == ' ' && words < 6; words++ {
		for text[at] == ' ' {
			at++
		}
		at = ascii.IndexBlank(text, at)
		if words < 2 || bytes.IndexByte(text[start:at], ':') < 0 || !cell.IsDate(text[start:at]) {
			continue
		}
		if cell.IsYearless(text[start:at]) {
			end, yearless = at, true
			continue
		}
		// After a whole syslog date, four digits may as well be a reading.
		if year := string(text[at-4 : at]); !yearless || year >= "1970" && year < "2040" {
			return timestampEnd(text, start, at)
		}
	}
	return end
}

// lineEnd returns the position after the next line break.
func lineEnd(text []byte, at int) int { return at + bytes.IndexByte(text[at:], '\n') + 1 }

// lastRowEnd returns the length of the complete rows in text, which starts
// with a row and may end anywhere.
func (d dialect) lastRowEnd(text []byte) int {
	text = text[:bytes.LastIndexByte(text, '\n')+1]
	if bytes.IndexByte(text, '"') < 0 {
		return len(text)
	}
	var marks []int32
	for at := d.lateRowStart(text); at < len(text); {
		if d.isComment(text[at:]) {
			at = lineEnd(text, at)
			continue
		}
		var err error
		if marks, _, err = d.split(marks[:0], text, at); errors.Is(err, errOpenQuote) {
			return at
		} else if err != nil {
			break // reported when the chunk is parsed
		}
		at = int(marks[len(marks)-1]) + 1
	}
	return len(text)
}

// lateRowStart finds the start of a row without reading text from the beginning.
// A quote right after ordinary text cannot open a cell, so if it is the last
// on its line, the line ends outside quotes.
func (d dialect) lateRowStart(text []byte) int {
	for end := len(text); ; {
		last := bytes.LastIndexByte(text[:end], '"')
		if last <= 0 {
			return 0
		}
		if c := text[last-1]; c > ' ' && c != '"' && c != d.delimiter {
			return lineEnd(text, last)
		}
		end = bytes.LastIndexByte(text[:last], '\n') + 1
	}
}
