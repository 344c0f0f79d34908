package formula

import (
	"slices"
	"strings"

	"github.com/credible/credible/internal/cell"
)

// Formula is parsed text, not yet matched to any columns.
type Formula struct {
	text            string
	response, terms *expr
}

// Parse reads a formula such as "y ~ a + log(b)". Its error is an [*Error].
func Parse(text string) (f *Formula, err error) {
	if len(text) > maxLength {
		return nil, &Error{Message: "the formula is longer than 20,000 bytes; use . to stand for all the other columns"}
	}
	defer catch(text, &err)
	return parse(text, lex(text)), nil
}

func parse(text string, tokens []token) *Formula {
	p := parser{tokens: tokens}
	if p.peek().kind == endToken || p.at("~") {
		p.peek().fail("a formula starts with the response, as in y ~ x")
	}
	response := p.expression()
	p.expect("~", "expected ~ between the response and the inputs, as in y ~ x")
	terms := p.expression()
	if p.peek().kind != endToken {
		p.unexpected("expected + between terms")
	}
	return &Formula{text, response, terms}
}

// parser reads both sides of a formula with the grammar of arithmetic. What an
// operator means among the terms is settled when they are bound.
type parser struct {
	tokens []token
	depth  int
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) take() token {
	t := p.tokens[0]
	if t.kind != endToken {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) at(symbols ...string) bool {
	return p.peek().kind == symbolToken && slices.Contains(symbols, p.peek().text)
}

func (p *parser) expect(symbol, message string) token {
	if !p.at(symbol) {
		p.unexpected(message)
	}
	return p.take()
}

func (p *parser) unexpected(message string) {
	switch t := p.peek(); {
	case p.at("=") && !strings.Contains(message, "~"):
		message = "write == to test for equality; the other comparisons are != < <= > >="
	case t.kind == nameToken && slices.Contains([]string{"and", "or", "in"}, strings.ToLower(t.text)):
		message += "; write & for and, | for or, and %in% for in"
	case t.kind == nameToken || t.kind == numberToken:
		message += "; put backticks around a name with spaces, as in `my column`"
	}
	p.peek().fail("%s", message)
}

func (p *parser) expression() *expr  { return p.chain(p.conjunction, "|") }
func (p *parser) conjunction() *expr { return p.chain(p.comparison, "&") }
func (p *parser) sum() *expr         { return p.chain(p.product, "+", "-") }
func (p *parser) product() *expr     { return p.chain(p.nesting, "*", "/") }
func (p *parser) nesting() *expr     { return p.chain(p.interaction, nestedIn) }
func (p *parser) interaction() *expr { return p.chain(p.signed, ":") }

func (p *parser) comparison() *expr {
	e := p.sum()
	if p.at(comparisons...) {
		e = binary(p.take().text, e, p.sum())
	}
	if p.at(comparisons...) {
		p.peek().fail("join two comparisons with &, as in 1 < x & x < 3")
	}
	return e
}

// chain reads operands joined by left-associative operators.
func (p *parser) chain(operand func() *expr, operators ...string) *expr {
	left := operand()
	for p.at(operators...) {
		left = binary(p.take().text, left, operand())
	}
	return left
}

func (p *parser) signed() *expr {
	p.depth++
	if p.depth > maxDepth {
		p.peek().fail("the formula is nested more than %d deep", maxDepth)
	}
	defer func() { p.depth-- }()
	if p.at("!") { // which takes in a whole comparison
		sign, operand := p.take(), p.comparison()
		return &expr{span: span{sign.from, operand.to}, kind: denial, args: []*expr{operand}}
	}
	if p.at("+", "-") {
		sign, operand := p.take(), p.signed()
		if sign.text == "+" {
			return operand
		}
		return &expr{span: span{sign.from, operand.to}, kind: negation, args: []*expr{operand}}
	}
	base := p.primary()
	if p.at("^") {
		return binary(p.take().text, base, p.signed())
	}
	return base
}

func (p *parser) primary() *expr {
	switch t := p.peek(); {
	case t.kind == numberToken:
		return &expr{span: p.take().span, kind: constant, number: t.number}
	case t.kind == nameToken:
		p.take()
		if p.at("(") {
			return p.call(t)
		}
		return &expr{span: t.span, kind: reference, name: t.text}
	case t.kind == quotedToken:
		return &expr{span: p.take().span, kind: quoted, name: t.text, content: escaped.ReplaceAllString(t.text[1:len(t.text)-1], "$1")}
	case p.at("."):
		return &expr{span: p.take().span, kind: dot}
	case p.at("("):
		p.take()
		inner := p.expression()
		closing := p.expect(")", "expected ) to close the bracket")
		return &expr{span: span{t.from, closing.to}, kind: brackets, args: []*expr{inner}}
	default:
		t.fail("expected a column name or a number here")
		return nil
	}
}

// duration reads a number and its unit of time.
func (p *parser) duration() *expr {
	number := p.take()
	name := p.take()
	e := &expr{span: span{number.from, name.to}, kind: duration, name: number.text + name.text}
	count, unit, ok := cell.ParseDuration(e.name)
	if !ok {
		e.fail("%s is not a length of time; write one such as 90m, 12h, 30d, 2w, 6mo or 1y", e.name)
	}
	e.number = count * unit
	return e
}

func (p *parser) call(name token) *expr {
	e := &expr{kind: call, name: name.text}
	for more := true; more; more = p.at(",") {
		p.take()
		// The usual R spellings poly(x, degree = 2), spline(x, df = 4) and log(x, base = 2) name the second argument.
		named := len(e.args) == 1 && len(p.tokens) > 2 && p.tokens[1].text == "="
		if named && slices.Contains([]string{"degree", "df", "period", "base"}, p.peek().text) {
			p.tokens = p.tokens[2:]
		}
		if name.text == "season" && len(e.args) == 1 && p.peek().kind == numberToken && p.tokens[1].kind == nameToken {
			e.args = append(e.args, p.duration())
		} else {
			e.args = append(e.args, p.expression())
		}
	}
	e.span = span{name.from, p.expect(")", "expected ) to close "+name.text+"(").to}
	return e
}
