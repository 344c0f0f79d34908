package table

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// Limits on the input, listed for users in docs/files.md.
const (
	maxRowBytes = 4 << 20
	maxColumns  = 16384
)

// Options settle what detection cannot. Each is a command-line flag, and an
// empty one is detected.
type Options struct {
	Sheet     string // --sheet NAME or number
	Encoding  string // --encoding NAME
	Delimiter string // --delimiter: one character, "tab" or "space"
	Decimal   string // --decimal point|comma
	DateOrder string // --date-order dmy|mdy|ymd
	Header    string // --header LINE|none
	Columns   string // --columns: the kind of each, after which nothing is detected
	Missing   string // --missing: the numbers that stand for a missing value, or "none"
	Suffixes  string // --suffixes sizes|counts
	Stack     string // --stack: names or globs of columns to turn into name and value
	// LooseStack allows items of Stack that match nothing, as they may be meant for another table. See [StackFault].
	LooseStack bool
}

// Validate reports the first option that has no meaning.
func (o Options) Validate() error {
	_, err := o.parse()
	return err
}

// settings are Options in parsed form. Zero values mean detect.
type settings struct {
	sheet      string
	encoding   source.Encoding
	delimiter  byte
	decimal    cell.Convention
	dateOrder  cell.Convention
	headerLine int
	noHeader   bool
	forms      []columnForm

	suffixes    string
	codes       []float64
	statesCodes bool
}

func (o Options) parse() (s settings, err error) {
	s.sheet = o.Sheet
	if s.encoding, err = source.ParseEncoding(o.Encoding); err != nil {
		return s, err
	}
	if s.delimiter, err = parseDelimiter(o.Delimiter); err != nil {
		return s, err
	}
	if s.decimal, err = parseConvention("--decimal", o.Decimal, decimalNames); err != nil {
		return s, err
	}
	if s.dateOrder, err = parseConvention("--date-order", o.DateOrder, orderNames); err != nil {
		return s, err
	}
	if s.forms, err = parseForms(o.Columns); err != nil {
		return s, err
	}
	s.suffixes, s.statesCodes = o.Suffixes, o.Missing != ""
	if !slices.Contains([]string{"", asSizes, asCounts}, o.Suffixes) {
		return s, fmt.Errorf("--suffixes takes sizes or counts, not %q", o.Suffixes)
	}
	var ok bool
	if s.codes, ok = parseCodes(o.Missing, ","); !ok && o.Missing != "none" {
		return s, fmt.Errorf("--missing takes numbers such as -99.99,-999, or none, not %q", o.Missing)
	}
	s.noHeader = o.Header == "none"
	if s.noHeader || o.Header == "" {
		return s, nil
	}
	if s.headerLine, err = strconv.Atoi(o.Header); err != nil || s.headerLine < 1 {
		return s, fmt.Errorf("--header takes a line number or none, not %q", o.Header)
	}
	return s, nil
}

func parseDelimiter(text string) (byte, error) {
	switch text {
	case "":
		return 0, nil
	case "tab", `\t`:
		return '\t', nil
	case "space":
		return whitespace, nil
	}
	if len(text) != 1 || text[0] >= 0x80 || ascii.IsDigit(text[0]) || ascii.IsLetter(text[0]) || strings.ContainsAny(text, "\"#\r\n\x00") {
		return 0, fmt.Errorf("--delimiter takes tab, space or one ASCII punctuation mark other than \" and #, not %q", text)
	}
	return text[0], nil
}

// The conventions as their flags spell them.
var (
	decimalNames = []string{cell.DecimalPoint: "point", cell.DecimalComma: "comma"}
	orderNames   = []string{cell.DayFirst: "dmy", cell.MonthFirst: "mdy", cell.YearFirst: "ymd"}
)

func parseConvention(flag, text string, names []string) (cell.Convention, error) {
	if i := slices.Index(names, strings.ToLower(text)); i >= 0 {
		return cell.Convention(i), nil
	}
	last := len(names) - 1
	return cell.Unsettled, fmt.Errorf("%s takes %s or %s, not %q", flag, strings.Join(names[cell.First:last], ", "), names[last], text)
}
