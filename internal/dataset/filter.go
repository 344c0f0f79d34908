package dataset

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Filter chooses rows, as typed. The zero value chooses all.
type Filter struct {
	Where        string // a condition
	Since, Until string // each a date, a value of the time, or a length of time before the last
}

// String spells the filter for reading: `x > 3, since 30d`.
func (f Filter) String() string {
	var parts []string
	for _, part := range [][2]string{{"", f.Where}, {"since ", f.Since}, {"until ", f.Until}} {
		if typed := OneLine(part[1]); typed != "" {
			parts = append(parts, part[0]+typed)
		}
	}
	return strings.Join(parts, ", ")
}

// Condition matches Where to a table's columns. It is nil if Where is blank.
func (f Filter) Condition(t *table.Table) (*formula.Condition, error) {
	typed := OneLine(f.Where)
	if typed == "" {
		return nil, nil
	}
	columns := Columns(t, "")
	condition, err := formula.NewCondition(typed, columns)
	return condition, suggestBackticks(err, columns)
}

// reads reports whether the condition names a column of a table.
func (f Filter) reads(t *table.Table, column int) bool {
	c, _ := f.Condition(t) // data were loaded with it
	return c != nil && slices.ContainsFunc(c.Variables(), func(v formula.Variable) bool { return v.Column == column })
}

// mayRead reports whether the filter could depend on a column.
func (f Filter) mayRead(column string) bool {
	return f.Since != "" || f.Until != "" || strings.Contains(strings.ToLower(f.Where), strings.ToLower(column))
}

// choice is a filter matched to a table, with what the latest whole reading found of it.
type choice struct {
	condition *formula.Condition // nil if there is none
	window    *timeWindow        // likewise
	variables []formula.Variable // the condition's, and then the window's

	// groups is filled by the one reading of a table that is split.
	groups map[string]*groupTally
	// example holds the condition's cells in a row that it chose.
	example map[string]string
}

// groupTally is what a filter did to one group.
type groupTally struct {
	rows, filtered int
	numbers        []float64 // of the rows chosen, if the model uses them
}

// choose matches the spec's filter to the table. A window that counts back from the last time costs a reading of that column.
func (l *loader) choose(ctx context.Context) (err error) {
	filter := l.spec.Filter
	if filter.String() == "" {
		return nil
	}
	c := &choice{groups: map[string]*groupTally{}}
	if c.condition, err = filter.Condition(l.table); err != nil {
		return fmt.Errorf("--where: %w", err)
	}
	if c.condition != nil {
		c.variables = slices.Clone(c.condition.Variables())
	}
	if c.window, err = l.findWindow(ctx); err != nil {
		return err
	}
	if c.window != nil {
		c.variables = append(c.variables, c.window.time.Variable)
	}
	l.choice = c
	return nil
}

// noneChosen is the error for a filter that leaves nothing.
func (l *loader) noneChosen(rows int) error {
	remedy := "loosen the filter"
	if w := l.choice.window; w != nil {
		remedy = "the times are those in " + w.time.Name + "; " + remedy
	}
	const format = "%s: %w: the filter (%s) leaves none of %s; %s"
	return fmt.Errorf(format, l.table.Name(), ErrNoRows, l.spec.Filter, text.Count(rows, "row"), remedy)
}

// ChosenCells returns cells that a new row needs in order to meet the condition, as one of the rows that meet it has them.
func (d *Data) ChosenCells() map[string]string { return d.chosenCells }

// Filtered returns how many rows of all the groups the filter left out, whether or not their group has any other.
func (g *Groups) Filtered() (rows int) {
	if c := g.loader.choice; c != nil {
		for _, tally := range c.groups {
			rows += tally.filtered
		}
	}
	return rows
}
