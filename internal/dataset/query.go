package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Query reads rows of another table in the terms of fitted data: the same
// variables, with the same levels.
type Query struct {
	data     *Data
	table    *table.Table
	held     Point
	fields   []table.Field
	targets  []int // the variable that each field fills, or the place in a Point of one of the errors' extras
	required int   // how many of the fields a row must have
	// groupColumn is the table's column that names the groups, or −1.
	groupColumn int

	// Shared, unless nil, gives the rows of the data's group in place of the table.
	Shared *QueryRows
	// HasResponse reports whether the rows carry their own response.
	HasResponse bool
	// LabelColumn names the column that labels the rows, if one does.
	LabelColumn string
	// Dropped counts the rows without a required value, once the table is read.
	Dropped Tally
}

// NewQuery matches t's columns to the data's variables by name. A required variable
// must have a column; a wanted one without a column keeps its held value. A row with
// a gap in either kind is dropped. The response and the errors are read if they are there.
func (d *Data) NewQuery(t *table.Table, required, wanted []int, held Point) (*Query, error) {
	q := &Query{data: d, table: t, held: d.Errors.extended(held), HasResponse: true}
	columns := Columns(t, "")[:len(t.Columns())]
	if len(required) == 1 && len(columns) == 1 && !t.HasHeader() { // a bare list can only be the values needed
		columns[0].Name = d.Variables[required[0]].Name
	}
	if responses := d.Responses(); t.Stacked() && len(responses) == 1 { // the stacked values are readings, whatever the data call those
		name := d.Variables[responses[0]].Name
		if _, err := text.Find("column", name, columnNames(columns)); err != nil && !slices.ContainsFunc(d.Variables, isStackedValue) {
			columns[len(columns)-1].Name = name
		}
	}
	extras := slices.DeleteFunc(d.Responses(), func(v int) bool { return slices.Contains(required, v) || slices.Contains(wanted, v) })
	for k := range d.Errors.ExtraNames() {
		extras = append(extras, len(d.Variables)+k)
	}
	for i, target := range slices.Concat(required, wanted, extras) {
		var v formula.Variable
		if target < len(d.Variables) {
			v = d.Variables[target].Variable
		} else {
			extra := d.Errors.Extras[target-len(d.Variables)]
			v.Name, v.Column = extra.Name, extra.Column
		}
		at, err := text.Find("column", v.Name, columnNames(columns))
		if err == nil && v.Kind != formula.Category {
			q.table = q.table.Following(at, d.table, v.Column)
			columns[at].Kind = Columns(q.table, "")[at].Kind
		}
		switch {
		case err != nil && i < len(required):
			return nil, fmt.Errorf("%s: %w", t.Name(), err)
		case err != nil:
			q.HasResponse = q.HasResponse && !v.Response
		case v.Kind != formula.Category && columns[at].Kind != v.Kind && t.Columns()[at].Kind != table.Empty:
			message := fmt.Sprintf("each cell must be a %s, as in %s", v.Kind, d.Name)
			return nil, &source.Error{File: t.Name(), Column: columns[at].Name, Message: message}
		default:
			q.fields, q.targets = append(q.fields, table.Field{Column: at, AsText: v.Kind == formula.Category}), append(q.targets, target)
			if i < len(required)+len(wanted) {
				q.required++
			}
		}
	}
	q.groupColumn = -1
	if at, err := text.Find("column", d.Spec.By, columnNames(columns)); d.Spec.By != "" && err == nil {
		q.groupColumn = at
	}
	q.findLabel(columns)
	return q, nil
}

func isStackedValue(v Variable) bool { return v.Name == "value" }

// findLabel adds the first unused column of text as the last field, which fills no variable.
func (q *Query) findLabel(columns []formula.Column) {
	for at, c := range columns {
		used := at == q.groupColumn || slices.ContainsFunc(q.fields, func(f table.Field) bool { return f.Column == at })
		if c.Kind == formula.Category && !used && !q.table.Columns()[at].Incidental {
			q.fields, q.LabelColumn = append(q.fields, table.Field{Column: at, AsText: true}), c.Name
			return
		}
	}
}

// Has reports whether the table has a column for a variable.
func (q *Query) Has(variable int) bool { return slices.Contains(q.targets, variable) }

// ReadQuery calls work on batches of rows from all cores, and merge on its
// results in file order. A row has no Design. Its Y is NaN if it has no
// response, and its Error is NaN if it has none of its own.
func ReadQuery[T any](ctx context.Context, q *Query, work func(rows []Row) (T, error), merge func(T) error) error {
	type outcome struct {
		result  T
		rows    int
		dropped Tally
	}
	read := 0
	answer := func(_ int, b *table.Batch) (o outcome, err error) {
		missing := missingRows(b, q.required)
		for i, line := range b.Lines {
			if missing[i] {
				o.dropped.Add(line)
			}
		}
		removeRows(b, missing)
		rows, err := q.rows(b)
		if err == nil {
			o.rows = len(rows)
			o.result, err = work(rows)
		}
		return o, err
	}
	gather := func(o outcome) error {
		q.Dropped.Merge(o.dropped)
		read += o.rows
		return merge(o.result)
	}
	var err error
	if q.Shared == nil {
		err = table.Scan(ctx, q.table, table.Request{Fields: q.fields, Last: true}, answer, gather)
	} else {
		err = q.Shared.replay(ctx, q, func(b *table.Batch) error {
			o, err := answer(0, b)
			if err != nil {
				return err
			}
			return gather(o)
		})
	}
	if err == nil && read == 0 {
		return fmt.Errorf("%s: %w: every row lacks a value that is needed", q.Name(), ErrNoRows)
	}
	return err
}

func (q *Query) rows(b *table.Batch) ([]Row, error) {
	count := len(b.Lines)
	var values [][]float64 // by variable
	for _, x := range q.held {
		values = append(values, slices.Repeat([]float64{x}, count))
	}
	for f, target := range q.targets {
		if b.Levels[f] == nil {
			values[target] = b.Values[f]
			continue
		}
		column := q.table.Columns()[q.fields[f].Column].Name
		fault := func(row int, err error) error {
			return &source.Error{File: q.table.Name(), Line: b.Lines[row], Column: column, Message: err.Error()}
		}
		numbers := map[float64]float64{} // of levels
		for i, x := range b.Values[f] {
			if !math.IsNaN(x) {
				if _, known := numbers[x]; !known {
					var err error
					if numbers[x], err = q.data.Variables[target].Parse(b.Levels[f][int(x)]); err != nil {
						return nil, fault(i, err)
					}
				}
				values[target][i] = numbers[x]
			}
		}
	}
	rows := make([]Row, count)
	y, _ := q.data.Design.NewEvaluator().Response(values, count) // a row without a finite response is only predicted
	for i, point := range transpose(values) {
		own, err := q.data.Errors.own(point)
		if err != nil {
			return nil, &source.Error{File: q.table.Name(), Line: b.Lines[i], Column: q.data.Spec.Errors, Message: err.Error()}
		}
		rows[i] = Row{Line: b.Lines[i], Point: point, Y: y[i], Error: own}
		if last := len(q.fields) - 1; q.LabelColumn != "" && !math.IsNaN(b.Values[last][i]) {
			rows[i].Label = b.Levels[last][int(b.Values[last][i])]
		}
		if !q.HasResponse || math.IsInf(y[i], 0) {
			rows[i].Y = math.NaN()
		}
	}
	if q.HasResponse && !q.data.Design.Transform().None() {
		for i, reading := range q.data.Design.NewEvaluator().Readings(values, count) {
			if reading <= 0 && math.IsNaN(rows[i].Y) {
				rows[i].OffScale = &reading
			}
		}
	}
	return rows, nil
}

// Name returns the name of the table that is read.
func (q *Query) Name() string { return q.table.Name() }
