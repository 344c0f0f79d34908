package xlsx

import (
	"bytes"
	"io"
	"math"
	"strconv"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

const (
	maxSheetRows = 1 << 20   // Excel's own limit
	maxColumns   = 1 << 14   // Excel's own limit
	flushBytes   = 256 << 10 // text gathered for each write
	maxPadding   = 256       // empty cells added to a row, so that one stray cell cannot inflate a sheet
)

// A sheetUnpacker writes a sheet as comma-separated text whose line numbers are the sheet's rows.
type sheetUnpacker struct {
	*Workbook
	out     io.Writer
	decimal cell.Convention

	text    []byte // not yet written
	content []byte // of the current cell
	line    int    // the current row
	column  int    // the last cell seen in it, from 1
	written int    // cells written in it
	width   int    // the most cells in a row so far
	size    int64  // bytes written

	commentAt int // where the row starts in text, if so far it is one text that starts with "# "; otherwise -1

	known, found merges        // by an earlier reading of the sheet, and by this one
	labels       map[int]label // by column
	hasUnmerged  bool          // the current row has a cell that is not merged

	arrayLines    map[int]int // by column, the last row that an array formula fills
	lastArrayLine int         // the greatest of those
}

func (w *Workbook) newUnpacker(out io.Writer, decimal cell.Convention, known merges) *sheetUnpacker {
	return &sheetUnpacker{
		Workbook:   w,
		out:        out,
		decimal:    decimal,
		commentAt:  -1,
		known:      known,
		found:      merges{lastLines: map[place]int{}},
		labels:     map[int]label{},
		arrayLines: map[int]int{},
	}
}

func (u *sheetUnpacker) unpack(part io.Reader) error {
	r := tagReader{input: part}
	for r.next() {
		var err error
		switch {
		case !r.opens:
		case string(r.name) == "c":
			err = u.addCell(&r)
		case string(r.name) == "row":
			err = u.startRow(&r)
		case string(r.name) == "mergeCell":
			err = u.found.add(r.attribute("ref"))
		}
		if err == nil && len(u.text) > flushBytes && u.commentAt < 0 {
			err = u.flush()
		}
		if err != nil {
			return err
		}
	}
	if r.err != nil {
		return r.err
	}
	u.endRow()
	return u.flush()
}

func (u *sheetUnpacker) flush() error {
	u.size += int64(len(u.text))
	if u.size > maxSheetBytes {
		return source.Errorf(u.line, "the sheet unpacks to more than the limit of %d MB; save it as CSV", maxSheetBytes>>20)
	}
	if _, err := u.out.Write(u.text); err != nil {
		return source.Errorf(0, "%v", err)
	}
	u.text = u.text[:0]
	return nil
}

func (u *sheetUnpacker) startRow(r *tagReader) error {
	line := u.line + 1
	if number := r.attribute("r"); number != nil {
		line = smallInteger(number)
	}
	if line <= u.line || line > maxSheetRows {
		return errMarkup
	}
	if u.line > 0 {
		u.endRow()
	}
	for u.line++; u.line < line; u.line++ {
		u.text = append(u.text, '\n')
	}
	return nil
}

// endRow pads the row to the widest so far, since a sheet does not store empty cells.
// A comment alone in its row loses its quotes, so that it is skipped.
func (u *sheetUnpacker) endRow() {
	u.width = max(u.width, u.written)
	if u.commentAt >= 0 {
		u.text = append(u.text[:u.commentAt], u.text[u.commentAt+1:len(u.text)-1]...)
	} else if u.written > 0 {
		u.padThrough(min(u.width, u.written+maxPadding))
	}
	u.text = append(u.text, '\n')
	u.column, u.written = 0, 0
	u.commentAt, u.hasUnmerged = -1, false
}

func (u *sheetUnpacker) addCell(r *tagReader) error {
	column, style, kind := u.column+1, 0, "n"
	for name, value := r.nextAttribute(); len(name) > 0; name, value = r.nextAttribute() {
		switch string(name) {
		case "r":
			column = columnNumber(value)
		case "s":
			style = smallInteger(value)
		case "t":
			kind = string(value)
		}
	}
	if column <= u.column || column > maxColumns || u.line == 0 {
		return errMarkup
	}
	u.column = column
	stored := r.readContent(u.content)
	u.content = stored.text
	if u.isUncalculated(stored, kind) {
		u.content = append(u.content[:0], Uncalculated...)
		kind = "str"
	}
	if len(u.content) == 0 {
		return nil
	}
	u.padThrough(column - 1)
	u.beginCell()
	start := len(u.text)
	err := u.addContent(kind, style)
	u.noteCell(start, kind == "n" && u.displayOf(style) == asNumber)
	return err
}

// noteCell learns from the cell just written, which is u.text[start:].
func (u *sheetUnpacker) noteCell(start int, isNumber bool) {
	text := u.text[start:]
	u.commentAt = -1
	if u.column == 1 && bytes.HasPrefix(text, []byte(`"# `)) {
		u.commentAt = start
	}
	if u.found.firstData == 0 && cell.IsValue(bytes.Trim(text, `"`)) {
		u.found.firstData = u.line
	}
	if u.known.lastLines != nil {
		u.keepLabel(text, isNumber)
	}
}

func (u *sheetUnpacker) beginCell() {
	if u.written > 0 {
		u.text = append(u.text, ',')
	}
	u.written++
}

// padThrough writes the cells that the sheet leaves out, up to and including a column.
func (u *sheetUnpacker) padThrough(column int) {
	for u.written < column {
		u.beginCell()
		u.addLabel()
	}
}

// addContent writes the current cell. Its kind is the t attribute: n for a number, s for
// a shared text, b for a boolean, d for a date and e for an error. Any other kind is text.
func (u *sheetUnpacker) addContent(kind string, style int) error {
	switch {
	case kind == "s":
		i, bounds := smallInteger(bytes.TrimSpace(u.content)), u.texts.bounds
		if i < 0 || i+1 >= len(bounds) {
			return errMarkup
		}
		u.addText(u.texts.joined[bounds[i]:bounds[i+1]])
	case kind == "b" && (string(u.content) == "0" || string(u.content) == "false"):
		u.text = append(u.text, "FALSE"...)
	case kind == "b":
		u.text = append(u.text, "TRUE"...)
	case kind == "e":
		u.text = append(u.text, "#N/A"...)
	case kind == "d":
		u.addISO()
	case kind != "n" || !isStoredNumber(u.content):
		u.addText(u.content)
	case u.displayOf(style) != asNumber:
		u.addDate(style)
	default:
		u.addNumber()
	}
	return nil
}

// addText writes a text in quotes, on one line.
func (u *sheetUnpacker) addText(text []byte) {
	u.text = append(u.text, '"')
	for _, c := range text {
		switch c {
		case '"':
			u.text = append(u.text, '"', '"')
		case '\r':
		case '\n':
			u.text = append(u.text, ' ')
		default:
			u.text = append(u.text, c)
		}
	}
	u.text = append(u.text, '"')
}

func isStoredNumber(content []byte) bool {
	for _, c := range content {
		if !ascii.IsDigit(c) && c != '.' && c != '-' && c != '+' && c|0x20 != 'e' {
			return false
		}
	}
	return true
}

// addNumber writes a stored number so that it agrees with --decimal and cannot pass for grouped thousands.
func (u *sheetUnpacker) addNumber() {
	if n := len(u.content); n > 4 && u.content[n-4] == '.' && ascii.DigitCount(u.content[n-3:]) == 3 {
		u.content = append(u.content, '0')
	}
	if u.decimal == cell.DecimalComma {
		u.addText(bytes.Replace(u.content, []byte("."), []byte(","), 1))
	} else {
		u.text = append(u.text, u.content...)
	}
}

// addISO writes a cell that is stored in ISO 8601. Without a date, it is a number of days.
func (u *sheetUnpacker) addISO() {
	days, ok := isoDays(string(u.content))
	if !ok {
		u.addText(u.content)
		return
	}
	u.content = strconv.AppendFloat(u.content[:0], days, 'f', -1, 64)
	u.addNumber()
}

// addDate writes a count of days as ISO 8601, to the millisecond that spreadsheets keep.
func (u *sheetUnpacker) addDate(style int) {
	const daysTo1970, daysTo1904, lastDay = 25569, 1462, 2958465
	days, err := strconv.ParseFloat(string(u.content), 64)
	if err != nil || math.Abs(days) > lastDay || !u.showsDate(style, days) {
		u.addNumber()
		return
	}
	if u.from1904 {
		days += daysTo1904
	} else if 1 <= days && days < 60 {
		days++ // Excel counts a 29 February 1900
	}
	u.text = append(u.text, cell.FormatDate(math.Round((days-daysTo1970)*864e5)/1000)...)
}

// smallInteger reads up to nine digits, or returns -1.
func smallInteger(text []byte) int {
	if n, err := strconv.Atoi(string(text)); err == nil && len(text) <= 9 && ascii.IsDigit(text[0]) {
		return n
	}
	return -1
}

// columnNumber reads the letters of a reference such as AB12.
func columnNumber(reference []byte) (n int) {
	for i := 0; i < len(reference) && i < 4 && ascii.IsLetter(reference[i]); i++ {
		n = n*26 + int(reference[i]|0x20-'a') + 1
	}
	return n
}
