package formula

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/regression"
)

// MaxWeights is the most design columns that a formula may make.
const MaxWeights = regression.MaxWeights

// maxTerms is the most terms at any stage, leaving room for some to be removed.
const maxTerms = 2 * MaxWeights

type factorKind int

const (
	numberFactor factorKind = iota
	categoryFactor
	polyFactor
	splineFactor
	seasonFactor
)

// factor is one operand of an interaction.
type factor struct {
	kind   factorKind
	source *expr   // bound
	size   int     // degree, degrees of freedom or harmonics
	period float64 // in seconds if there is a length, until the design knows the unit
	length *expr   // the period, if it was typed as a duration
	key    string  // the factor as a formula would spell it
}

func newFactor(kind factorKind, source *expr, size int, period float64) factor {
	f := factor{kind: kind, source: source.bare(), size: size, period: period}
	f.key = f.source.spell(Quote)
	switch kind {
	case numberFactor:
		if f.source.kind != reference && f.source.kind != call {
			f.key = "I(" + f.key + ")"
		}
	case categoryFactor, seasonFactor:
	case polyFactor:
		f.key = fmt.Sprintf("poly(%s, %d)", f.key, size)
	case splineFactor:
		f.key = fmt.Sprintf("spline(%s, %d)", f.key, size)
	}
	return f
}

// term is a product of distinct factors.
type term []factor

// key identifies a term whatever the order of its factors.
func (t term) key() string {
	keys := make([]string, len(t))
	for i, f := range t {
		keys[i] = f.key
	}
	slices.Sort(keys)
	return strings.Join(keys, ":")
}

func (t term) times(other term) term {
	product := slices.Clone(t)
	for _, f := range other {
		if !slices.ContainsFunc(product, func(g factor) bool { return g.key == f.key }) {
			product = append(product, f)
		}
	}
	return product
}

// productOf returns the one term that has every factor of some terms.
func productOf(terms []term) []term {
	var product term
	for _, t := range terms {
		product = product.times(t)
	}
	return []term{product}
}

// interceptChoice is 0 if it is unstated. Subtracting a choice negates it.
type interceptChoice int

const (
	withIntercept    interceptChoice = 1
	withoutIntercept interceptChoice = -1
)

// termSet is the value of an expression on the right of a formula.
type termSet struct {
	terms     []term
	keys      map[string]bool
	intercept interceptChoice
}

func (s *termSet) add(at span, terms ...term) {
	if s.keys == nil {
		s.keys = map[string]bool{}
	}
	for _, t := range terms {
		if key := t.key(); !s.keys[key] {
			s.keys[key], s.terms = true, append(s.terms, t)
		}
	}
	if len(s.terms) > maxTerms {
		at.fail("this makes more than %d weights; use fewer inputs or interactions", MaxWeights)
	}
}

func (s *termSet) addProducts(at span, left, right []term) {
	if len(left)*len(right) > 20*maxTerms {
		at.fail("this makes more than %d weights; use fewer inputs or interactions", MaxWeights)
	}
	for _, a := range left {
		for _, b := range right {
			s.add(at, a.times(b))
		}
	}
}

func (s *termSet) remove(other termSet) {
	s.terms = slices.DeleteFunc(s.terms, func(t term) bool { return len(other.keys) > 0 && other.keys[t.key()] })
	for key := range other.keys {
		delete(s.keys, key)
	}
	s.intercept = cmp.Or(-other.intercept, s.intercept)
}

// terms expands an expression by R's rules, except that x^2 is the square of x.
// R would silently reduce it to x.
func (b *binder) terms(e *expr) (set termSet) {
	switch {
	case e.kind == constant && e.number == 1:
		set.intercept = withIntercept
	case e.kind == constant && e.number == 0:
		set.intercept = withoutIntercept
	case e.kind == constant:
		e.fail("only 0 and 1 can be terms; put a calculation inside I(), or backticks around a name")
	case e.kind == brackets && e.args[0].isComparison():
		set.add(e.span, term{b.factor(e)})
	case e.isComparison() || e.isConnective():
		e.fail("put a comparison or logic inside I(), as in I(x > 3); to fit each group on its own, use --by")
	case e.kind == quoted:
		e.fail("quotes are for levels and dates; put backticks around a name, as in %s", "`"+e.content+"`")
	case e.is(operation, nestedIn) && e.args[1].is(call, "c"):
		set.add(e.span, term{b.factor(e)})
	case e.kind == brackets:
		return b.terms(e.args[0])
	case e.kind == negation:
		set.remove(b.terms(e.args[0]))
	case e.kind == dot:
		for i, c := range b.columns {
			if !c.Reserved && !slices.ContainsFunc(b.variables, func(v Variable) bool { return v.Column == i && v.Response }) {
				set.add(e.span, term{b.factor(&expr{span: e.span, kind: reference, name: c.Name})})
			}
		}
	case e.kind != operation || (e.name == "^" && e.args[0].kind != brackets && e.args[0].kind != dot):
		set.add(e.span, term{b.factor(e)})
	default:
		return b.combine(e)
	}
	return set
}

func (b *binder) combine(e *expr) (set termSet) {
	if e.name == "/" && (e.args[0].bare().kind == constant || e.args[1].bare().kind == constant) {
		e.fail("among the terms / nests one input in another; put a division inside I(), as in I(%s)", e.spell(Quote))
	}
	set = b.terms(e.args[0])
	left := slices.Clip(set.terms)
	if e.name == "^" {
		if len(left) < 2 {
			e.fail("put a power inside I(), as in I(%s)", e.spell(Quote))
		}
		for range b.arithmetic(e.args[1]).count("the order of interaction", 10) - 1 {
			set.addProducts(e.span, slices.Clip(set.terms), left)
		}
		return set
	}
	right := b.terms(e.args[1])
	if e.name != "+" && e.name != "-" && (len(left) == 0 || len(right.terms) == 0) {
		e.fail("%s joins inputs; put a calculation inside I()", e.name)
	}
	switch e.name {
	case "-":
		set.remove(right)
	case ":":
		set = termSet{}
		set.addProducts(e.span, left, right.terms)
	case nestedIn:
		set = termSet{}
		set.addProducts(e.span, left, productOf(right.terms))
	case "/":
		set.addProducts(e.span, productOf(left), right.terms)
	default:
		set.add(e.span, right.terms...)
		set.intercept = cmp.Or(right.intercept, set.intercept)
		if e.name == "*" {
			set.addProducts(e.span, left, right.terms)
		}
	}
	return set
}

func (b *binder) factor(e *expr) factor {
	arguments := func(least, most int, example string) {
		if len(e.args) < least || len(e.args) > most {
			e.fail("write %s as in %s", e.name, example)
		}
	}
	input := func(e *expr) *expr {
		bound := b.arithmetic(e)
		if len(bound.variables()) == 0 {
			e.fail("this term names no column")
		}
		return bound
	}
	switch {
	case e.kind == reference:
		bound := b.resolve(e, false)
		if b.variables[bound.variable].Kind == Category {
			return newFactor(categoryFactor, bound, 0, 0)
		}
		return newFactor(numberFactor, bound, 0, 0)
	case e.is(call, "factor"):
		arguments(1, 1, "factor(k)")
		if e.args[0].kind != reference {
			e.args[0].fail("factor takes the name of a column")
		}
		f := newFactor(categoryFactor, b.resolve(e.args[0], true), 0, 0)
		if b.columns[b.variables[f.source.variable].Column].Kind != Category {
			f.key = "factor(" + f.key + ")"
		}
		return f
	case e.is(call, "poly"):
		arguments(2, 2, "poly(x, 2)")
		return newFactor(polyFactor, input(e.args[0]), b.arithmetic(e.args[1]).count("the degree", maxDegree), 0)
	case e.is(call, "spline"):
		arguments(2, 2, "spline(x, 4)")
		return newFactor(splineFactor, input(e.args[0]), b.arithmetic(e.args[1]).count("the degrees of freedom", MaxWeights-1), 0)
	case e.is(call, "season"):
		arguments(2, 3, "season(t, 365.25, 2)")
		source, period, pairs := input(e.args[0]), e.args[1].number, 1
		if e.args[1].kind != duration {
			period = b.arithmetic(e.args[1]).value("the period")
		}
		if !(period > 0) || math.IsInf(period, 0) {
			e.args[1].fail("the period must be positive")
		}
		if len(e.args) == 3 {
			pairs = b.arithmetic(e.args[2]).count("the number of pairs", MaxWeights/2)
		}
		return newSeason(source, pairs, period, e.args[1])
	default:
		return newFactor(numberFactor, input(e), 0, 0)
	}
}
