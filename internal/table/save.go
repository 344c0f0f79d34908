package table

import (
	"bytes"
	"context"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// Changes say how a saved table differs from the one that was read.
type Changes struct {
	Omits func(line int) bool
	// Cells holds new values by line and column name: numbers with a decimal point, ISO dates, or the names of levels.
	Cells map[int]map[string]string
	Added []int // the lines in Cells that are new rows
	// RowNumber, unless empty, names one more column, which numbers the rows as they were before any was omitted.
	RowNumber string
	// NumberWithin, unless empty, names a column for each of whose values the rows are numbered afresh.
	NumberWithin string
	// Compared holds, by column, whether a comparison names a level. One that only omitted rows have is stated in the options.
	Compared map[int]func(level string) bool
}

// Save writes the table as CSV, and returns the options that read the same values from that. Cells keep their
// spelling unless they are changed, and changed ones follow their column's conventions.
func (t *Table) Save(ctx context.Context, w io.Writer, changes Changes) (Options, error) {
	writers, err := t.newCellWriters(ctx, changes)
	if err != nil {
		return Options{}, err
	}
	if err := t.judgeAll(ctx); err != nil {
		return Options{}, err
	}
	var names []string
	var forms []columnForm
	for _, c := range writers {
		names, forms = append(names, Guarded(c.Name)), append(forms, c.form())
	}
	if changes.RowNumber != "" {
		names, forms = append(names, changes.RowNumber), append(forms, columnForm{kind: Number, index: true})
	}
	text := appendRow(nil, names)
	if source.CheckIsText(text) != nil && text[0] != '"' { // the first name is how some other format starts
		text = slices.Concat(quote, []byte(names[0]), quote, text[len(names[0]):])
	}
	_, err = w.Write(text)

	var encoding string // stated if bytes that could not be decoded might suggest another
	cells, numbers := make([]string, len(names)), map[string]int{}
	within := slices.IndexFunc(writers, func(c *cellWriter) bool { return c.Name == changes.NumberWithin })
	write := func(r *row, line int) error {
		changed := changes.Cells[line]
		group, regrouped := changed[changes.NumberWithin]
		if within >= 0 && !regrouped {
			written, _, err := writers[within].clean(ctx, r.cell(writers[within].position))
			if err != nil {
				return err
			}
			group = levelName(written)
		}
		numbers[group]++
		omitted := changes.Omits(line)
		for column, names := range changes.Compared {
			writers[column].meet(r, changed, names, omitted)
		}
		if omitted {
			return nil
		}
		cells[len(cells)-1] = strconv.Itoa(numbers[group]) // overwritten unless it is wanted
		for i, c := range writers {
			content := r.cell(c.position)
			if value, ok := changed[c.Name]; ok {
				content = c.replace(content, value)
			}
			cells[i] = c.harmless(content)
		}
		text = appendRow(text[:0], cells)
		if !utf8.Valid(text) {
			encoding = "utf-8"
		}
		_, err := w.Write(text)
		return err
	}
	if err == nil {
		err = t.eachRow(ctx, write)
	}
	for i := 0; i < len(changes.Added) && err == nil; i++ {
		err = write(&row{}, changes.Added[i])
	}
	for i, c := range writers {
		forms[i].levels = spellLevels(c.lostLevels())
	}
	return Options{Columns: spellForms(forms), Encoding: encoding}, err
}

// A cellWriter spells the cells of one column.
type cellWriter struct {
	valueReader
	ambiguous bool              // some cell has two meanings while the convention is unsettled
	spellings map[string][]byte // for each new value, a cell of the column that has it, or nil
	written   map[string]bool   // for each level that is compared with, whether a row that is saved has it
}

// meet notes a row's level, if a comparison names it.
func (c *cellWriter) meet(r *row, changed map[string]string, names func(level string) bool, omitted bool) {
	level, replaced := changed[c.Name]
	if !replaced {
		level = c.level(r.cell(c.position))
	}
	if level != "" && !c.written[level] && names(level) {
		c.written[level] = !omitted
	}
}

// lostLevels returns the levels that were stated or compared with, and are not known to be in a saved row.
func (c *cellWriter) lostLevels() []string {
	levels := slices.AppendSeq(slices.Clone(c.statedLevels), maps.Keys(c.written))
	slices.Sort(levels)
	return slices.DeleteFunc(slices.Compact(levels), func(level string) bool { return c.written[level] })
}

// newCellWriters reads the table to settle each column's convention, and then to see how it spells the new values.
func (t *Table) newCellWriters(ctx context.Context, changes Changes) ([]*cellWriter, error) {
	writers := make([]*cellWriter, len(t.columns))
	for i := range writers {
		c := &cellWriter{valueReader: t.newValueReader(i), spellings: map[string][]byte{}, written: map[string]bool{}}
		for _, changed := range changes.Cells {
			if value, ok := changed[c.Name]; ok {
				c.spellings[value] = nil
			}
		}
		writers[i] = c
	}
	err := t.eachRow(ctx, func(r *row, _ int) error {
		for _, c := range writers {
			if c.Kind == Text || c.current != cell.Unsettled {
				continue
			}
			content := r.cell(c.position)
			if _, free := c.parse(content, cell.Unsettled); free {
				continue
			}
			if _, _, err := c.read(ctx, content); err != nil { // which settles it, if anything does
				return err
			}
			c.ambiguous = c.ambiguous || cell.ReadBothWays(c.parse, content).Ambiguous
		}
		return nil
	})
	for _, c := range writers {
		c.asked = true // so it reads ahead no more, and needs no context
	}
	if err != nil || len(changes.Cells) == 0 {
		return writers, err
	}
	return writers, t.eachRow(ctx, func(r *row, _ int) error {
		for _, c := range writers {
			if len(c.spellings) == 0 {
				continue
			}
			content := r.cell(c.position)
			name := c.level(content)
			if spelling, wanted := c.spellings[name]; wanted && spelling == nil {
				c.spellings[name] = bytes.Clone(content)
			}
		}
		return nil
	})
}

func (c *cellWriter) form() columnForm {
	f := columnForm{kind: c.Kind, unit: string(c.unit), index: c.Index}
	if c.Kind == Number || c.Kind == Empty {
		f.codes = SpellCodes(c.table.MissingCodes(slices.Index(c.table.columns, c.column)), "/")
	}
	switch {
	case c.Kind == Text:
	case c.yearInDoubt:
		f.kind = Text
	case c.firstDay != 0:
		f.unit = cell.FormatDate(c.firstDay)
	case c.Kind == Date:
		f.convention = orderNames[c.current]
	case c.current == cell.DecimalComma:
		f.convention = decimalNames[c.current]
	case c.current == cell.Unsettled && c.ambiguous:
		f.convention = eitherMark
	}
	return f
}

// level returns the name that a cell has as a category, or "" if it is missing.
func (c *cellWriter) level(content []byte) string {
	text, missing, _ := c.clean(context.Background(), content)
	if missing {
		return ""
	}
	return levelName(text)
}

// replace returns a cell that has a value: the old one if it does, or else one that is spelled as the column is.
func (c *cellWriter) replace(old []byte, value string) []byte {
	number, isNumber := cell.ParseNumber(value)
	isNumber = isNumber && (c.Kind == Number || c.Kind == Empty)
	switch level := c.level(old); {
	case level == value, isNumber && level == cell.FormatNumber(number):
		return old
	case c.spellings[value] != nil:
		return c.spellings[value]
	case !isNumber:
		return []byte(value)
	case c.current == cell.DecimalComma:
		value = strings.Replace(value, ".", ",", 1)
	case c.current == cell.Unsettled && c.ambiguous && cell.ReadBothWays(cell.ReadNumber, []byte(value)).Ambiguous:
		value += "0"
	}
	if c.unit != nil {
		value += " " + string(c.unit)
	}
	return []byte(value)
}

// harmless returns a cell in a spelling that a spreadsheet does not run, and that has the same value.
func (c *cellWriter) harmless(content []byte) string {
	if len(content) == 0 || strings.IndexByte(FormulaStarts, content[0]) < 0 || c.Kind != Text && cell.IsMissingValue(content) {
		return string(content)
	}
	if c.Kind == Text || !cell.ReadBothWays(c.parse, content).Valid {
		return Guarded(string(content))
	}
	if bytes.ContainsAny(c.unit, "(|!") { // a unit that could call something
		content = cell.Trim(bytes.TrimSuffix(content, c.unit))
	}
	return string(content)
}

func appendRow(text []byte, cells []string) []byte {
	for _, content := range cells {
		text = append(AppendCell(text, content), ',')
	}
	text[len(text)-1] = '\n'
	return text
}

// AppendCell appends one cell of CSV, in quotes if a reader might divide it or take it for a comment.
func AppendCell(text []byte, content string) []byte {
	// Semicolons and tabs are separators too, to a spreadsheet in some locales.
	if !strings.ContainsAny(content, ",\"\n\r;\t#") && !strings.HasPrefix(content, "```") {
		return append(text, content...)
	}
	return append(append(append(text, '"'), strings.ReplaceAll(content, `"`, `""`)...), '"')
}

// Guarded puts an apostrophe before text that a spreadsheet would run as a formula.
func Guarded(text string) string {
	if start := strings.TrimLeft(text, " \t\r\n"); start == "" || strings.IndexByte(FormulaStarts, start[0]) < 0 {
		return text
	}
	if _, isNumber := cell.ParseNumber(text); isNumber {
		return text
	}
	return "'" + text
}
