package formula

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/text"
)

type exprKind int

const (
	constant exprKind = iota
	reference
	dot
	brackets
	negation
	operation // name is the operator
	call
	duration // name is as typed, and number is in seconds
	quoted   // name is with its quotes
	denial
	levelTest  // of a category, once bound; name is the operator
	membership // %in% among numbers, once bound
)

// expr is a node of the syntax tree.
type expr struct {
	span
	kind     exprKind
	name     string
	number   float64
	args     []*expr
	variable int // of a reference, once bound

	content  string    // of quoted text, or the level that a constant stands for
	dated    bool      // whether a constant is a date: in seconds, and once settled in its calendar's days
	calendar *expr     // the column from whose first day the dates within count
	byLevel  []float64 // the outcomes of a settled level test
}

func binary(operator string, left, right *expr) *expr {
	return &expr{span: span{left.from, right.to}, kind: operation, name: operator, args: []*expr{left, right}}
}

var functions = map[string]func(float64) float64{
	"log": math.Log, "log10": math.Log10, "log2": math.Log2, "sqrt": math.Sqrt, "exp": math.Exp,
	"abs": math.Abs, "sin": math.Sin, "cos": math.Cos,
}

// termFunctions make terms rather than numbers.
var termFunctions = []string{"poly", "spline", "season", "factor"}

func functionNames() []string {
	return slices.Concat(termFunctions, []string{"I", "is.na"}, slices.Sorted(maps.Keys(functions)))
}

// operators holds all that takes two numbers.
var operators = map[string]func(a, b float64) float64{
	"+":   func(a, b float64) float64 { return a + b },
	"-":   func(a, b float64) float64 { return a - b },
	"*":   func(a, b float64) float64 { return a * b },
	"/":   func(a, b float64) float64 { return a / b },
	"^":   math.Pow,
	"log": logarithm,
	"==":  func(a, b float64) float64 { return known(a, b, a == b) },
	"!=":  func(a, b float64) float64 { return known(a, b, a != b) },
	"<":   func(a, b float64) float64 { return known(a, b, a < b) },
	"<=":  func(a, b float64) float64 { return known(a, b, a <= b) },
	">":   func(a, b float64) float64 { return known(a, b, a > b) },
	">=":  func(a, b float64) float64 { return known(a, b, a >= b) },
	"&":   both,
	"|":   either,
}

// logarithm is exact on the powers of the usual bases.
func logarithm(x, base float64) float64 {
	switch base {
	case 2:
		return math.Log2(x)
	case 10:
		return math.Log10(x)
	case 0:
		return math.NaN()
	}
	return math.Log(x) / math.Log(base)
}

func (e *expr) is(kind exprKind, name string) bool { return e.kind == kind && e.name == name }

// bare returns e without enclosing brackets or I().
func (e *expr) bare() *expr {
	for e.kind == brackets || (e.is(call, "I") && len(e.args) == 1) {
		e = e.args[0]
	}
	return e
}

// spell writes e without spaces, passing column names through quote.
func (e *expr) spell(quote func(string) string) string {
	var b strings.Builder
	e.write(&b, quote)
	return b.String()
}

func (e *expr) write(b *strings.Builder, quote func(string) string) {
	before, between, after := "", e.name, ""
	switch e.kind {
	case constant, duration, quoted:
		before = cmp.Or(e.name, text.Exact(e.number))
	case reference:
		before = quote(e.name)
	case dot:
		before = "."
	case brackets:
		before, after = "(", ")"
	case negation:
		before = "-"
	case denial:
		before = "!"
	case call:
		before, between, after = e.name+"(", ",", ")"
	case operation, levelTest, membership:
	}
	b.WriteString(before)
	for i, arg := range e.args {
		if i > 0 {
			b.WriteString(between)
		}
		arg.write(b, quote)
	}
	b.WriteString(after)
}

func unquoted(name string) string { return name }

// walk visits e and then all that is within it.
func (e *expr) walk(visit func(*expr)) {
	visit(e)
	for _, arg := range e.args {
		arg.walk(visit)
	}
}

// has reports whether e or any part of it passes a test.
func (e *expr) has(test func(*expr) bool) (found bool) {
	e.walk(func(e *expr) { found = found || test(e) })
	return found
}

// variables returns the bound variables that e refers to, in order.
func (e *expr) variables() []int {
	if e.kind == reference {
		return []int{e.variable}
	}
	var all []int
	for _, arg := range e.args {
		for _, v := range arg.variables() {
			if !slices.Contains(all, v) {
				all = append(all, v)
			}
		}
	}
	return all
}

// evaluate computes a bound arithmetic expression. The result must not be modified.
func (e *expr) evaluate(variable func(int) []float64, allocate func() []float64) []float64 {
	e = e.bare()
	if e.kind == reference {
		return variable(e.variable)
	}
	out := allocate()
	if e.kind == constant {
		for i := range out {
			out[i] = e.number
		}
		return out
	}
	first := e.args[0].evaluate(variable, allocate)
	function := e.test()
	if function == nil && len(e.args) == 2 {
		second, operator := e.args[1].evaluate(variable, allocate), operators[e.name]
		for i := range out {
			out[i] = operator(first[i], second[i])
		}
		return out
	}
	if e.kind == negation {
		function = func(x float64) float64 { return -x }
	} else if function == nil {
		function = functions[e.name]
	}
	for i := range out {
		out[i] = function(first[i])
	}
	return out
}

// value returns the number that e stands for, which must refer to no column.
func (e *expr) value(what string) float64 {
	if len(e.variables()) > 0 {
		e.fail("%s must be a number", what)
	}
	return e.evaluate(nil, func() []float64 { return make([]float64, 1) })[0]
}

// count returns the whole number from 1 to most that e stands for.
func (e *expr) count(what string, most int) int {
	n := e.value(what)
	if n != math.Trunc(n) || n < 1 || n > float64(most) {
		e.fail("%s must be a whole number from 1 to %d", what, most)
	}
	return int(n)
}
