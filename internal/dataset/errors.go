package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Errors is the expression for each row's error. A nil one stands for none.
type Errors struct {
	// Extras are its variables that are not inputs of the model. A Point may go on with their values, NaN for unknown.
	Extras []formula.Variable

	calculation *formula.Calculation
	variables   int   // of the model
	places      []int // of each of its variables in such a Point
	fields      []int // and among the loader's fields
}

// addErrors binds the spec's errors, and adds the fields that they need.
func (l *loader) addErrors() error {
	if l.spec.Errors == "" {
		return nil
	}
	l.spec.Errors = OneLine(l.spec.Errors)
	c, err := formula.NewCalculation(l.spec.Errors, Columns(l.table, ""))
	if err != nil {
		return errorsFault(l.table, err)
	}
	if c.IsColumn() {
		l.spec.Errors = c.Variables()[0].Name
	}
	e := &Errors{calculation: c, variables: len(l.fields)}
	for _, v := range c.Variables() {
		at := slices.IndexFunc(l.fields, func(f formula.Variable) bool { return f.Column == v.Column && f.Kind == v.Kind })
		if at < 0 {
			at = len(l.fields)
			l.fields = append(l.fields, formula.Variable{Column: v.Column, Name: v.Name})
		}
		e.fields = append(e.fields, at)
		if !l.fields[at].Input {
			e.Extras = append(e.Extras, l.fields[at])
			at = e.variables + len(e.Extras) - 1
		}
		e.places = append(e.places, at)
	}
	l.errors = e
	return nil
}

func errorsFault(t *table.Table, err error) error {
	return fmt.Errorf("%s: --errors: %w", t.Name(), err)
}

// reserveErrors keeps the columns that errors are made from out of a formula that does not name them.
func reserveErrors(columns []formula.Column, errors string) {
	if errors == "" {
		return
	}
	if c, err := formula.NewCalculation(OneLine(errors), columns); err == nil { // the load reports a fault
		for _, v := range c.Variables() {
			columns[v.Column].Reserved = true
		}
	}
}

// freeInput gives back to the obvious formula a column that errors are made from, if it is plainly the
// input: the first of the numbers, not named like an error, and leaving only the response.
func freeInput(t *table.Table, columns []formula.Column, errors string) {
	free := func(c formula.Column) bool { return !c.Reserved && c.Kind != formula.Category }
	first, response := slices.IndexFunc(Columns(t, ""), free), slices.IndexFunc(columns, free)
	if response > first && first >= 0 && Columns(t, errors)[first].Reserved &&
		!slices.ContainsFunc(columns[response+1:], free) && !errorName.MatchString(columns[first].Name) {
		columns[first].Reserved = false
	}
}

// of returns the error of each row of a batch of the loader's fields.
func (e *Errors) of(b *table.Batch) []float64 {
	if e == nil {
		return nil
	}
	return e.calculation.Evaluate(func(v int) []float64 { return b.Values[e.fields[v]] }, len(b.Lines))
}

// At returns the error of a new reading at a point, or NaN if the point lacks a variable. Beyond the
// data an expression may fail: only its size counts, and where it has no value the error is 0.
func (e *Errors) At(p Point) float64 {
	if e == nil || slices.ContainsFunc(e.places, func(at int) bool { return at >= len(p) || math.IsNaN(p[at]) }) {
		return math.NaN()
	}
	if size := math.Abs(e.at(p)); !math.IsNaN(size) {
		return min(size, 1e100)
	}
	return 0
}

func (e *Errors) at(p Point) float64 {
	return e.calculation.Evaluate(func(v int) []float64 { return p[e.places[v]:][:1] }, 1)[0]
}

// Uses reports whether the error depends on an input.
func (e *Errors) Uses(input int) bool { return e != nil && slices.Contains(e.places, input) }

// ExtraNames returns the names of the Extras.
func (e *Errors) ExtraNames() (names []string) {
	if e != nil {
		for _, v := range e.Extras {
			names = append(names, v.Name)
		}
	}
	return names
}

// IsExtraColumn reports whether the errors are simply a column that the formula does not use.
func (e *Errors) IsExtraColumn() bool {
	return e != nil && e.calculation.IsColumn() && e.fields[0] >= e.variables
}

// extended returns a copy of a point with room for the Extras.
func (e *Errors) extended(p Point) Point {
	if e == nil {
		return p
	}
	return slices.Concat(p, slices.Repeat(Point{math.NaN()}, e.variables+len(e.Extras)-len(p)))
}

// With returns a point with a value for the named one of the Extras, and whether there is one.
func (e *Errors) With(p Point, name string, value float64) (Point, bool) {
	at, err := text.Find("column", strings.Trim(name, "` "), e.ExtraNames())
	if err != nil {
		return p, false
	}
	p = e.extended(p)
	p[e.variables+at] = value
	return p, true
}

// readsColumn reports whether the error depends on a column.
func (e *Errors) readsColumn(column int) bool {
	return e != nil && slices.ContainsFunc(e.calculation.Variables(), func(v formula.Variable) bool { return v.Column == column })
}

// own returns the error of a query's row if that depends on no input, and so is the row's own; and otherwise NaN.
func (e *Errors) own(p Point) (float64, error) {
	if math.IsNaN(e.At(p)) || len(e.Extras) < len(e.places) {
		return math.NaN(), nil
	}
	if size := e.at(p); !(size > 0) || math.IsInf(size, 1) {
		return 0, fmt.Errorf("an error must be positive, not %s", text.Exact(size))
	}
	return e.at(p), nil
}

// SpellErrors spells the errors as a factor of a product.
func (d *Data) SpellErrors() string {
	if !d.Errors.calculation.IsColumn() && strings.ContainsAny(d.Spec.Errors, "+-") {
		return "(" + d.Spec.Errors + ")"
	}
	return d.Spec.Errors
}
