package table

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/kernel"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// maxStackedBytes bounds the text that one chunk may become, since each new row repeats the cells that are kept.
const maxStackedBytes = 128 << 20

// A stacking makes a row of each filled cell of some columns: the line's other cells, the column's name, and the cell.
// It acts on the grid, so all that reads or saves rows sees only the long table.
type stacking struct {
	wide          *layout
	kept, stacked []*column // of the wide layout
	names         [][]byte  // of the stacked columns, as raw cells
}

// Stacked reports whether --stack made the table's last two columns: the names, and then the values.
func (t *Table) Stacked() bool { return t.stack != nil }

// StackFault reports an item of --stack that matches a column in none of some tables, which were opened with LooseStack.
func StackFault(first *Table, others ...*Table) error {
	for _, item := range first.unmatched {
		if !slices.ContainsFunc(others, func(t *Table) bool { return !slices.Contains(t.unmatched, item) }) {
			wide := first.layout
			if first.Stacked() {
				wide = first.stack.wide
			}
			names := text.List(namesOf(wide.columns), 30)
			if first.sheet != "" {
				const format = "%s: --stack: no column of sheet %s matches %q; choose another with --sheet, or one of its columns: %s"
				return fmt.Errorf(format, first.Name(), first.sheet, item, names)
			}
			return fmt.Errorf("%s: --stack: no column matches %q; its columns are: %s", first.Name(), item, names)
		}
	}
	return nil
}

func namesOf(columns []*column) (names []string) {
	for _, c := range columns {
		names = append(names, c.Name)
	}
	return names
}

// matching returns the column of exactly this name, or else those that match it as a glob in any letter case.
func matching(columns []*column, item string) []*column {
	if at := slices.Index(namesOf(columns), item); at >= 0 {
		return columns[at : at+1]
	}
	wildcards := strings.NewReplacer(`\*`, ".*", `\?`, ".", `\[`, "[", `\]`, "]")
	literal, quoted := strings.NewReplacer(`\*`, ".*", `\?`, "."), regexp.QuoteMeta(item)
	for _, pattern := range []string{literal.Replace(quoted), wildcards.Replace(quoted)} { // brackets may hold a unit, or a set
		glob, err := regexp.Compile("(?i)^" + pattern + "$")
		if err != nil {
			continue
		}
		found := slices.DeleteFunc(slices.Clone(columns), func(c *column) bool { return !glob.MatchString(c.Name) })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

// stackColumns gives the table its long layout, if a list of names and globs matches any column.
func (t *Table) stackColumns(list string) error {
	items := strings.Split(list, ",")
	if matching(t.columns, list) != nil { // the comma is part of a name
		items = []string{list}
	}
	chosen := map[*column]bool{}
	for _, item := range items {
		found := matching(t.columns, cleanName([]byte(item)))
		if found == nil {
			t.unmatched = append(t.unmatched, item)
		}
		for _, c := range found {
			chosen[c] = true
		}
	}
	if len(chosen) == 0 {
		return nil
	}
	s, long := &stacking{wide: t.layout}, *t.layout
	long.columns, long.stack = nil, s
	for _, c := range t.columns {
		if chosen[c] {
			s.stacked, s.names = append(s.stacked, c), append(s.names, AppendCell(nil, c.Name))
		} else {
			s.kept, long.columns = append(s.kept, c), append(long.columns, c.copied())
		}
	}
	values, err := s.valueColumn()
	long.columns = append(long.columns, s.nameColumn(), values)
	for i, name := range uniqueNames(namesOf(long.columns), true) {
		long.columns[i].Name, long.columns[i].position = name, i
	}
	t.layout = &long
	return err
}

// copied returns a column that reads cells by the same rules.
func (c *column) copied() *column {
	return &column{
		Column: c.Column, unit: c.unit, needsUnit: c.needsUnit, anySymbol: c.anySymbol, codes: c.codes, calendar: c.calendar,
		convention: c.convention, shown: c.shown, trustPoints: c.trustPoints, searchable: c.searchable, statedLevels: c.statedLevels,
	}
}

// nameColumn holds numbers or dates if every name is one, as when doses or years run across the top.
func (s *stacking) nameColumn() *column {
	var cells [][]byte
	for _, c := range s.stacked {
		cells = append(cells, []byte(c.Name))
	}
	names := &column{Column: Column{Name: "name"}, trustPoints: s.stacked[0].trustPoints}
	names.infer(cells, s.wide.settings)
	names.trustPoints = names.trustPoints && names.Kind != Date
	if slices.ContainsFunc(cells, func(name []byte) bool { return !cell.ReadBothWays(names.parse, name).Valid }) {
		return &column{Column: Column{Name: "name", Kind: Text}}
	}
	return names
}

// valueColumn holds numbers if any stacked column does, so that stray text is an error at its cell.
func (s *stacking) valueColumn() (*column, error) {
	values := slices.MinFunc(s.stacked, func(a, b *column) int { return cmp.Compare(a.Kind, b.Kind) }).copied()
	values.Name, values.Index = "value", false
	for _, c := range s.stacked {
		if c.Kind != values.Kind || c.Kind == Text {
			continue
		}
		if values.unit == nil {
			values.unit, values.needsUnit = c.unit, c.needsUnit
		}
		values.convention, values.searchable = cmp.Or(values.convention, c.convention), values.searchable || c.searchable
		if c.convention != cell.Unsettled && c.convention != values.convention {
			const message = "it is not written like the columns that it is stacked with; correct it, or set --decimal or --date-order"
			return values, &source.Error{Column: c.Name, Message: message}
		}
	}
	return values, nil
}

// columnAt returns the name in the file of a column of the long table, on one of its rows.
func (l *layout) columnAt(c *column, place int) string {
	if l.stack == nil || c.position != len(l.columns)-1 {
		return c.Name
	}
	_, number := source.Locate(place)
	return l.stack.stacked[slices.IndexFunc(l.stack.stacked, func(w *column) bool { return w.position == number-1 })].Name
}

// loadStacked divides a chunk of the wide table, and writes its rows out again as the long one.
func (g *grid) loadStacked(s *stacking, c chunk) error {
	if g.wide == nil {
		g.wide = &grid{bad: g.bad}
	}
	fault := g.wide.load(s.wide, c)
	g.text, g.marks, g.rows, g.lines, g.skipped = g.text[:0], append(g.marks[:0], -1), g.rows[:0], g.lines[:0], g.wide.skipped
	add := func(raw []byte) {
		g.text = append(append(g.text, raw...), '\n')
		g.marks = append(g.marks, int32(len(g.text)-1))
	}
	for i, line := range g.wide.lines {
		r := g.wide.row(g.wide.rows[i])
		for j, from := range s.stacked {
			if content := r.cell(from.position); cell.IsMissingText(content) || from.Kind != Text && cell.IsMissingValue(content) {
				continue
			}
			if len(g.text) > maxStackedBytes {
				return source.Errorf(0, "--stack would repeat too much of the other columns; remove those that are not needed")
			}
			g.rows = append(g.rows, kernel.Span{At: int32(len(g.marks) - 1), Width: int32(len(s.kept) + 2)})
			g.lines = append(g.lines, source.CellLine(line, from.position+1))
			for _, kept := range s.kept {
				add(r.raw(kept.position))
			}
			add(s.names[j])
			add(r.raw(from.position))
		}
	}
	return fault
}
