package formula

import (
	"slices"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/text"
)

func (b *binder) hasColumn(name string) bool {
	return slices.ContainsFunc(b.names, func(other string) bool { return strings.EqualFold(other, name) })
}

// truthValue returns the constant that e names if it is TRUE or FALSE, and otherwise nil.
func (b *binder) truthValue(e *expr) *expr {
	name := strings.ToUpper(e.name)
	if e.kind != reference || truthNames[name] == nil || b.hasColumn(name) {
		return nil
	}
	return &expr{span: e.span, kind: constant, name: name, number: indicator(name == "TRUE")}
}

// isCategory reports whether an unbound expression is a column of text.
func (b *binder) isCategory(e *expr) bool {
	e = e.bare()
	if e.kind != reference {
		return false
	}
	column, err := text.Find("column", e.name, b.names)
	return err == nil && b.columns[column].Kind == Category
}

// logic binds an expression if it is a test or a part of one, and otherwise returns nil.
func (b *binder) logic(e *expr) *expr {
	bound := *e
	switch {
	case e.kind == quoted:
		return literal(e)
	case e.is(reference, "NA") && !b.hasColumn("NA"):
		e.fail("nothing equals NA; write is.na(x) to test for a missing value")
	case e.is(call, "c"):
		e.fail("c() lists values only after %%in%%, as in x %%in%% c(1, 2)")
	case e.is(call, "is.na"):
		return b.missingTest(e)
	case e.isComparison() || e.is(operation, nestedIn):
		return b.comparison(e)
	case e.isConnective():
		bound.args = nil
		for _, arg := range e.args {
			bound.args = append(bound.args, b.statement(arg))
		}
		return &bound
	}
	return b.truthValue(e)
}

// literal reads quoted text that is not compared with a category.
func literal(e *expr) *expr {
	bound := &expr{span: e.span, kind: constant, name: e.name}
	var ok bool
	if bound.number, ok = cell.ParseNumber(e.content); ok {
		return bound
	}
	bound.number, bound.dated = cell.ParseDate(e.content)
	if !bound.dated {
		e.fail(`%s is not a number or a date such as "2026-04-01"; text can be compared only with a column of text`, e.name)
	}
	return bound
}

// statement binds an operand of logic, where a column of text must hold TRUE and FALSE.
func (b *binder) statement(e *expr) *expr {
	if !b.isCategory(e) {
		return b.arithmetic(e)
	}
	truth := &expr{span: e.span, kind: constant, name: "TRUE", number: 1}
	test := &expr{span: e.span, kind: levelTest, name: "==", args: []*expr{b.resolve(e.bare(), true), truth}}
	return &expr{span: e.span, kind: brackets, args: []*expr{test}}
}

func (b *binder) missingTest(e *expr) *expr {
	bound := *e
	switch {
	case len(e.args) != 1:
		e.fail("is.na takes one argument")
	case !b.choosing:
		e.fail("a model drops the rows that lack a value, so is.na has a use only in --where")
	case b.isCategory(e.args[0]):
		bound.args = []*expr{b.resolve(e.args[0].bare(), true)}
	default:
		bound.args = []*expr{b.arithmetic(e.args[0])}
	}
	return &bound
}

func (b *binder) comparison(e *expr) *expr {
	left, right := e.args[0], e.args[1]
	if e.name != nestedIn && !b.isCategory(left) && b.isCategory(right) {
		left, right = right, left
	}
	bound := &expr{span: e.span, kind: operation, name: e.name, args: []*expr{left, right}}
	if b.isCategory(left) {
		return b.levelTest(bound)
	}
	bound.args[0] = b.arithmetic(left)
	if e.name == nestedIn {
		bound.kind = membership
		bound.args[1] = mapChoices(right, b.member)
		bound.members() // which fails unless they are numbers
	} else {
		bound.args[1] = b.arithmetic(right)
	}
	for _, choice := range bound.choices() {
		if b.isDate(bound.args[0]) != b.isDate(choice) {
			e.fail(`a date can be compared only with a date, which goes in quotes, as in date >= "2026-04-01"`)
		}
	}
	if dates := b.dates(bound); len(dates) > 1 && !b.choosing {
		e.fail("%s and %s each count from their own first day, so they can be compared only in --where", dates[0].name, dates[1].name)
	}
	return b.onCalendar(bound)
}

// mapChoices binds each value of a list, or a lone value.
func mapChoices(list *expr, bind func(*expr) *expr) *expr {
	if !list.is(call, "c") {
		return bind(list)
	}
	bound := *list
	bound.args = nil
	for _, choice := range list.args {
		bound.args = append(bound.args, bind(choice))
	}
	return &bound
}

// member binds a number, or a range such as 2007:2009.
func (b *binder) member(e *expr) *expr {
	if inner := e.bare(); inner.is(operation, ":") {
		return binary(":", b.arithmetic(inner.args[0]), b.arithmetic(inner.args[1]))
	}
	return b.arithmetic(e)
}

func (b *binder) levelTest(e *expr) *expr {
	column := b.resolve(e.args[0].bare(), true)
	if !slices.Contains([]string{"==", "!=", nestedIn}, e.name) {
		e.fail("%s holds text, which has no order; use ==, != or %%in%%", column.name)
	}
	level := func(choice *expr) *expr {
		bound := *choice.bare()
		switch truth := b.truthValue(&bound); {
		case truth != nil:
			return truth
		case bound.kind == constant:
			bound.content = text.Exact(bound.number)
		case bound.kind == reference && !b.hasColumn(bound.name):
			choice.fail("put quotes around a level, as in %s == %q", Quote(column.name), bound.name)
		case bound.kind != quoted:
			choice.fail(`%s holds text, so compare it with a level in quotes, or with several by %%in%% c("a", "b")`, column.name)
		}
		return &bound
	}
	levels := e.args[1]
	if e.name == nestedIn {
		levels = mapChoices(levels, level)
	} else {
		levels = level(levels)
	}
	return &expr{span: e.span, kind: levelTest, name: e.name, args: []*expr{column, levels}}
}

// isDate reports whether a bound expression is a place in time, as a date plus some days is, and the gap between two is not.
func (b *binder) isDate(e *expr) bool {
	switch e = e.bare(); {
	case e.kind == reference:
		return b.variables[e.variable].Kind == Date
	case e.is(operation, "+") || e.is(operation, "-"):
		return b.isDate(e.args[0]) != b.isDate(e.args[1])
	}
	return e.dated
}

// dates returns a reference to each column of dates in a bound expression.
func (b *binder) dates(e *expr) (dates []*expr) {
	e.walk(func(e *expr) {
		same := func(other *expr) bool { return other.variable == e.variable }
		if e.kind == reference && b.isDate(e) && !slices.ContainsFunc(dates, same) {
			dates = append(dates, e)
		}
	})
	return dates
}

// onCalendar makes the quoted dates among the operands of e count from the same day as the column that they meet.
func (b *binder) onCalendar(e *expr) *expr {
	isQuotedDate := func(arg *expr) bool { return b.isDate(arg) && len(arg.variables()) == 0 }
	if e.kind != membership && !slices.ContainsFunc(e.args, isQuotedDate) {
		return e
	}
	if dates := b.dates(e); len(dates) > 0 {
		e.calendar = dates[0]
	}
	return e
}

// checkCalendar fails at a quoted date that meets no column of dates.
func (e *expr) checkCalendar() {
	if e.dated {
		e.fail("a quoted date must be compared with a column of dates, or subtracted from one")
	}
	for i := 0; e.calendar == nil && i < len(e.args); i++ {
		e.args[i].checkCalendar()
	}
}

// checkLevels fails at the first level that e names and the data lack.
func (e *expr) checkLevels(levels [][]string) {
	e.walk(func(test *expr) {
		if test.kind != levelTest {
			return
		}
		column := test.args[0].bare()
		present := levels[column.variable]
		for _, choice := range test.choices() {
			opposite := &expr{kind: constant, name: map[string]string{"TRUE": "FALSE", "FALSE": "TRUE"}[choice.name]}
			switch {
			case slices.ContainsFunc(present, choice.names):
			case choice.isTruth() && slices.ContainsFunc(present, opposite.names):
			case choice.isTruth():
				choice.fail("%s does not hold TRUE and FALSE; compare it with a level in quotes: %s", column.name, text.List(present, 20))
			default:
				at, err := text.Find("level of "+column.name, choice.content, present)
				if err != nil {
					choice.fail("%v", err)
				}
				choice.fail("unknown level of %s %q; did you mean %q?", column.name, choice.content, present[at])
			}
		}
	})
}

// settled returns the model with its tests ready for data with the given levels and earliest dates.
func (m *Model) settled(levels [][]string, epochs []float64) *Model {
	out := *m
	out.response = m.response.settled(levels, epochs)
	out.terms = nil
	for _, t := range m.terms {
		t = slices.Clone(t)
		for i := range t {
			t[i].source = t[i].source.settled(levels, epochs)
		}
		out.terms = append(out.terms, t)
	}
	return &out
}

// Names reports whether the model compares anything with a level.
func (m *Model) Names(level string) bool { return m.has(namesLevel(level)) }

func namesLevel(level string) func(*expr) bool {
	return func(e *expr) bool { return len(e.args) == 0 && e.names(level) }
}

// CheckLevels reports a level that a comparison names and that is not among those of its variable. Its error is an [*Error].
func (m *Model) CheckLevels(levels [][]string) (err error) {
	defer catch(m.text, &err)
	m.response.checkLevels(levels)
	for _, f := range slices.Concat(m.terms...) {
		f.source.checkLevels(levels)
	}
	return nil
}
