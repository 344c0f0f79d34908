package table

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// A columnForm is all that is needed to read a column's cells. --columns spells it KIND[:CONVENTION[:UNIT[:CODES]]],
// or text[:LEVELS].
type columnForm struct {
	kind       Kind
	convention string // "" for the default: a decimal point, or dates that are not in doubt
	unit       string // of numbers; for dates without a year, the first day that they can mean
	codes      string // the numbers that mean a missing value, between slashes
	levels     string // of text: those that may be named though no row has them, escaped and between slashes
	index      bool   // numbers that only count the rows, spelled indexName
}

const indexName = "index"

// eitherMark is the convention of numbers whose decimal mark is not known.
const eitherMark = "either"

var unitEscapes = strings.NewReplacer("%", "%25", ",", "%2C", ":", "%3A", "*", "%2A", "\x00", "%00")

// spellForms is the inverse of parseForms. A run of one form is written FORM*COUNT.
func spellForms(forms []columnForm) string {
	var items []string
	for at, run := 0, 0; at < len(forms); at += run {
		f := forms[at]
		for run = 1; at+run < len(forms) && forms[at+run] == f; {
			run++
		}
		item := strings.TrimRight(f.kind.String()+":"+f.convention+":"+unitEscapes.Replace(f.unit)+":"+f.codes, ":")
		if f.index {
			item = indexName
		} else if f.levels != "" {
			item += ":" + f.levels
		}
		if run > 3 {
			items = append(items, item+"*"+strconv.Itoa(run))
		} else {
			items = append(items, slices.Repeat([]string{item}, run)...)
		}
	}
	return strings.Join(items, ",")
}

func parseForms(list string) (forms []columnForm, err error) {
	if list == "" {
		return nil, nil
	}
	for item := range strings.SplitSeq(list, ",") {
		spelled, times, _ := strings.Cut(strings.TrimSpace(item), "*")
		count, err := strconv.Atoi(cmp.Or(times, "1"))
		f, ok := parseForm(spelled)
		if !ok || err != nil || count < 1 || count > maxColumns-len(forms) {
			return nil, fmt.Errorf("--columns takes a list such as date:dmy,text,number:comma,number*4, not %q", item)
		}
		forms = append(forms, slices.Repeat([]columnForm{f}, count)...)
	}
	return forms, nil
}

func parseForm(spelled string) (columnForm, bool) {
	if spelled == indexName {
		return columnForm{kind: Number, index: true}, true
	}
	kind, rest, _ := strings.Cut(spelled, ":")
	convention, escaped, _ := strings.Cut(rest, ":")
	escaped, codes, _ := strings.Cut(escaped, ":")
	_, listed := parseCodes(codes, "/")
	unit, err := url.PathUnescape(escaped)
	f := columnForm{kind: Kind(slices.Index(kindNames[:], kind)), convention: convention, unit: unit, codes: codes}
	switch f.kind {
	case Number, Empty:
		return f, err == nil && listed && (convention == eitherMark || slices.Contains(decimalNames, convention))
	case Date:
		_, isDay := cell.ParseDate(unit)
		return f, codes == "" && (unit == "" || isDay) && slices.Contains(orderNames, convention)
	default:
		_, err := parseLevels(rest)
		return columnForm{kind: Text, levels: rest}, f.kind == Text && err == nil
	}
}

func spellLevels(levels []string) string {
	var escaped []string
	for _, level := range levels {
		escaped = append(escaped, url.QueryEscape(level))
	}
	return strings.Join(escaped, "/")
}

func parseLevels(spelled string) (levels []string, err error) {
	for escaped := range strings.FieldsFuncSeq(spelled, func(r rune) bool { return r == '/' }) {
		level, err := url.QueryUnescape(escaped)
		if err != nil {
			return nil, err
		}
		levels = append(levels, level)
	}
	return levels, nil
}

// StatedLevels returns the levels that --columns lists for a column. A comparison may name them though no row has them.
func (t *Table) StatedLevels(column int) []string {
	if column >= len(t.columns) {
		return nil
	}
	return t.columns[column].statedLevels
}

// adopt makes the column read its cells in a form. The flags settle what the form does not.
func (c *column) adopt(f columnForm, s settings) {
	c.Kind, c.Index = f.kind, f.index
	c.statedLevels, _ = parseLevels(f.levels) // parseForm has checked them
	if f.kind == Date {
		c.firstDay, _ = cell.ParseDate(f.unit)
		f.unit = ""
	}
	c.stateUnit(f.unit)
	c.codes, _ = parseCodes(f.codes, "/") // parseForm has checked them
	c.codes = append(c.codes, s.codes...)
	if f.unit != "" {
		c.unit = []byte(f.unit)
	}
	switch {
	case f.kind == Date:
		c.convention = cmp.Or(cell.Convention(slices.Index(orderNames, f.convention)), s.dateOrder)
	case f.convention == eitherMark:
		c.convention = s.decimal
	default:
		c.convention = cmp.Or(cell.Convention(slices.Index(decimalNames, f.convention)), s.decimal, cell.DecimalPoint)
	}
}

// statedLayout detects nothing: the first row is the header, and every row below it is data.
func statedLayout(h head, s settings) (*layout, error) {
	l := &layout{dialect: dialect{delimiter: cmp.Or(s.delimiter, ','), bareReturns: h.bareReturns}, stated: true, settings: s}
	rows, err := h.rows(l.dialect, s.headerLine, 1)
	if len(rows) == 0 {
		return nil, cmp.Or[error](err, source.NoRows("there is no data in it"))
	}
	first, names := rows[0], make([]string, len(s.forms))
	if first.width() < len(names) || first.extent > len(names) {
		return nil, source.Errorf(first.line, "the row has %d cells but --columns lists %d; correct or drop it", first.width(), len(names))
	}
	l.firstLine = first.line
	if !s.noHeader {
		l.firstLine = first.nextLine
		for i := range names {
			names[i] = cleanName(first.cell(i))
			l.header = append(l.header, slices.Clone(first.cell(i)))
		}
	}
	for i, name := range uniqueNames(names, !s.noHeader) {
		c := &column{Column: Column{Name: name}, position: i}
		c.adopt(s.forms[i], s)
		l.columns = append(l.columns, c)
	}
	l.preamble = string(h.before(l.firstLine))
	l.textColumn = -1
	l.findPlainStarts()
	return l, nil
}
