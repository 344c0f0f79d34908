package formula

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/credible/credible/internal/text"
)

// Kind is what a column or variable holds.
type Kind int

// A Date is seconds since 1970, and a Category an index into its levels.
const (
	Number Kind = iota
	Date
	Category
)

func (k Kind) String() string { return [...]string{"number", "date", "category"}[k] }

// Column is a column that a formula may name.
type Column struct {
	Name string
	Kind Kind
	// Reserved keeps the column out of the "." that stands for all the others.
	Reserved bool
}

// Variable is a column that a formula does name.
type Variable struct {
	Column int
	Name   string
	Kind   Kind
	// Input and Response say on which sides of the formula it appears.
	Input, Response bool
}

// Model is a formula matched to columns.
type Model struct {
	text      string
	variables []Variable
	response  *expr
	intercept bool
	terms     []term
	latest    *atomic.Pointer[outline]
}

// binder resolves names, gathering the variables as it goes.
type binder struct {
	columns   []Column
	names     []string // of the columns
	variables []Variable
	inputSide bool
	choosing  bool // whether this is a [Condition], which sees missing values and has one origin for all dates
}

func newBinder(columns []Column) *binder {
	b := &binder{columns: columns}
	for _, c := range columns {
		b.names = append(b.names, c.Name)
	}
	return b
}

// Bind matches f to columns. Its error is an [*Error].
func (f *Formula) Bind(columns []Column) (m *Model, err error) {
	defer catch(f.text, &err)
	b := newBinder(columns)
	f = parse(f.text, joinNames(f.text, b.names))
	m = &Model{text: f.text, response: b.arithmetic(f.response), latest: new(atomic.Pointer[outline])}
	if len(b.variables) == 0 {
		f.response.fail("the response must name a column")
	}
	if i := slices.IndexFunc(b.variables, func(v Variable) bool { return v.Kind == Date }); i >= 0 {
		name := b.variables[i].Name
		f.response.fail("%s holds dates, which cannot be the response; make it the input, and use solve to find a date", name)
	}
	b.inputSide = true
	set := b.terms(f.terms)
	m.intercept, m.terms = set.intercept != withoutIntercept, set.terms
	slices.SortStableFunc(m.terms, func(a, b term) int { return len(a) - len(b) })
	if len(m.terms) == 0 && !m.intercept {
		f.terms.fail("the model has no terms; write 1 for a constant")
	}
	m.keepUsed(b.variables)
	return m, nil
}

// keepUsed records the variables that survive the removal of terms, renumbering them.
func (m *Model) keepUsed(all []Variable) {
	numbers := map[int]int{}
	done := map[*expr]bool{}
	var visit func(e *expr, input bool)
	visit = func(e *expr, input bool) {
		if done[e] {
			return
		}
		done[e] = true
		if e.kind == reference {
			if _, seen := numbers[e.variable]; !seen {
				if v := all[e.variable]; slices.ContainsFunc(m.variables, func(other Variable) bool { return other.Column == v.Column }) {
					e.fail("%s is used both as a number and as a category; choose one", v.Name)
				}
				numbers[e.variable] = len(m.variables)
				m.variables = append(m.variables, all[e.variable])
			}
			e.variable = numbers[e.variable]
			m.variables[e.variable].Input = m.variables[e.variable].Input || input
		}
		for _, arg := range e.args {
			visit(arg, input)
		}
	}
	m.response.checkCalendar()
	visit(m.response, false)
	for _, t := range m.terms {
		for _, f := range t {
			if f.source.spell(Quote) == m.response.bare().spell(Quote) {
				f.source.fail("the response cannot also be an input")
			}
			f.source.checkCalendar()
			visit(f.source, true)
		}
	}
}

// resolve returns a bound copy of a reference, read as the column's own kind
// or as a category.
func (b *binder) resolve(e *expr, asCategory bool) *expr {
	column, err := text.Find("column", e.name, b.names)
	if err != nil {
		e.fail("%v", err)
	}
	v := Variable{Column: column, Name: b.names[column], Kind: b.columns[column].Kind, Response: !b.inputSide}
	if asCategory {
		v.Kind = Category
	}
	at := slices.IndexFunc(b.variables, func(other Variable) bool { return other.Column == column && other.Kind == v.Kind })
	if at < 0 {
		at, b.variables = len(b.variables), append(b.variables, v)
	}
	return &expr{span: e.span, kind: reference, name: v.Name, variable: at}
}

// arithmetic returns a bound copy of an expression that must yield numbers.
func (b *binder) arithmetic(e *expr) *expr {
	if bound := b.logic(e); bound != nil {
		return bound
	}
	switch {
	case e.is(reference, "pi") && !b.hasColumn("pi"):
		return &expr{span: e.span, kind: constant, name: "pi", number: math.Pi}
	case e.kind == reference:
		bound := b.resolve(e, false)
		if b.variables[bound.variable].Kind == Category {
			e.fail("%s holds text, but numbers are needed here", bound.name)
		}
		return bound
	case e.kind == dot || e.is(operation, ":") || (e.kind == call && slices.Contains(termFunctions, e.name)):
		e.fail("%s can stand only among the terms, not inside a calculation", e.spell(Quote))
	case e.kind == call && functions[e.name] == nil && e.name != "I":
		at, err := text.Find("function", e.name, functionNames())
		if err != nil {
			e.fail("%v", err)
		}
		e.fail("write %s as %s", e.name, functionNames()[at])
	case e.is(call, "log") && len(e.args) > 2:
		e.fail("write log as in log(x) or log(x, 2)")
	case e.kind == call && e.name != "log" && len(e.args) != 1:
		e.fail("%s takes one argument", e.name)
	}
	bound := *e
	bound.args = nil
	for _, arg := range e.args {
		bound.args = append(bound.args, b.arithmetic(arg))
	}
	if e.is(operation, "-") {
		return b.onCalendar(&bound)
	}
	return &bound
}
