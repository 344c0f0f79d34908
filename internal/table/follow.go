package table

import (
	"cmp"
	"slices"

	"github.com/credible/credible/internal/cell"
)

// Following returns a view of the table in which a column is read in the terms of a column of fitted data: in its unit,
// with its codes for a missing value, and by its convention unless the cells show their own. It shares t's source.
func (t *Table) Following(column int, data *Table, fitted int) *Table {
	if fitted >= len(data.columns) {
		return t
	}
	own, model := t.columns[column], data.columns[fitted]
	c := own.copied()
	c.position, c.queried = own.position, true
	switch {
	case model.Kind == Date && model.convention == cell.YearFirst && t.settings.dateOrder == cell.Unsettled && own.firstDay == 0:
		c.Kind, c.convention, c.yearInDoubt = Date, cell.YearFirst, false
	case model.Kind == Date && own.Kind == Date:
		if own.firstDay != 0 && model.firstDay != 0 {
			c.firstDay = model.firstDay
		}
		c.fallback = model.knownConvention()
	case model.Kind == Number && (own.Kind == Number || own.Kind == Text && model.unit != nil):
		c.Kind = Number
		c.followUnit(model)
		c.codes = slices.Concat(c.codes, data.MissingCodes(fitted))
		if t.settings.decimal == cell.Unsettled {
			c.followDecimal(cmp.Or(model.knownConvention(), data.decimalMark()), t)
			c.trustPoints = c.trustPoints && (model.trustPoints || data.stated || data.decimalMark() == cell.DecimalPoint)
		}
	default:
		return t
	}
	view, l := *t, *t.layout
	l.columns = slices.Clone(l.columns)
	l.columns[column] = c
	view.layout, view.unpacked = &l, nil
	return &view
}

// followUnit takes the unit of the data. If they have none, a currency or a unit in their name is no contradiction.
func (c *column) followUnit(model *column) {
	unit := string(c.unit)
	if model.unit != nil || !cell.IsCurrency(unit) && !cell.Names(model.Name, unit) {
		c.unit, c.anySymbol = model.unit, model.anySymbol
		c.needsUnit = c.needsUnit && c.unit != nil
	}
}

// followDecimal leaves the mark to the column's own cells, and then to the data, unless the rest of its file disagrees with them.
func (c *column) followDecimal(mark cell.Convention, file *Table) {
	if c.convention == mark && mark != cell.Unsettled {
		return
	}
	disagrees := slices.ContainsFunc(file.columns, func(other *column) bool {
		return other.Kind == Number && other.shown != cell.Unsettled && other.shown != mark
	})
	c.convention, c.searchable = c.shown, true
	c.trustPoints = c.trustPoints && mark != cell.DecimalComma
	if !disagrees {
		c.fallback = mark
	}
}

// knownConvention returns the convention as far as the head and the scans so far have settled it.
func (c *column) knownConvention() cell.Convention {
	c.late.mu.Lock()
	defer c.late.mu.Unlock()
	return cmp.Or(c.convention, c.late.found)
}

// decimalMark returns the mark of the first column of numbers that has one.
func (t *Table) decimalMark() (mark cell.Convention) {
	for _, c := range t.columns {
		if c.Kind == Number {
			mark = cmp.Or(mark, c.knownConvention())
		}
	}
	return mark
}
