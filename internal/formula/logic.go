package formula

import (
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/numeric"
)

var comparisons = []string{"==", "!=", "<", "<=", ">", ">="}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// known is the indicator of a statement about two values, or NaN if either is missing.
func known(a, b float64, holds bool) float64 {
	if math.IsNaN(a) || math.IsNaN(b) {
		return math.NaN()
	}
	return indicator(holds)
}

// both is false if either side is, even if the other is missing.
func both(a, b float64) float64 {
	if a == 0 || b == 0 {
		return 0
	}
	return known(a, b, true)
}

func either(a, b float64) float64 { return not(both(not(a), not(b))) }

func not(a float64) float64 { return known(a, a, a == 0) }

func (e *expr) isComparison() bool {
	return e.kind == operation && slices.Contains(comparisons, e.name)
}

// isLogical reports whether a bound expression is true or false rather than a quantity.
func (e *expr) isLogical() bool {
	e = e.bare()
	return e.kind == levelTest || e.kind == membership || e.isComparison() || e.isConnective() || e.is(call, "is.na") || e.isTruth()
}

func (e *expr) isConnective() bool {
	return e.kind == denial || e.is(operation, "&") || e.is(operation, "|")
}

func (e *expr) isTruth() bool { return e.is(constant, "TRUE") || e.is(constant, "FALSE") }

// test returns what a test of one value makes of each, or nil if e is no such test.
func (e *expr) test() func(float64) float64 {
	switch {
	case e.kind == denial:
		return not
	case e.is(call, "is.na"):
		return func(x float64) float64 { return indicator(math.IsNaN(x)) }
	case e.kind == membership:
		members := e.members()
		return func(x float64) float64 { return indicator(slices.Contains(members, x)) }
	case e.kind == levelTest:
		missing := math.NaN()
		if e.name == nestedIn {
			missing = 0
		}
		return func(level float64) float64 {
			if math.IsNaN(level) {
				return missing
			}
			return e.byLevel[int(level)]
		}
	}
	return nil
}

// choices returns what the right side of a test lists.
func (e *expr) choices() []*expr {
	if list := e.args[1].bare(); list.is(call, "c") {
		return list.args
	}
	return e.args[1:]
}

// members returns the numbers on the right of %in%.
func (e *expr) members() (members []float64) {
	const what = "each value after %in%"
	for _, choice := range e.choices() {
		choice = choice.bare()
		if !choice.is(operation, ":") {
			members = append(members, choice.value(what))
			continue
		}
		const most = 1000
		from, to := choice.args[0].value(what), choice.args[1].value(what)
		if !(math.Abs(to-from) < most) {
			choice.fail("a range after %%in%% holds at most 1,000 values; use >= and <= instead")
		}
		for step := range int(math.Abs(to-from)) + 1 {
			members = append(members, from+math.Copysign(float64(step), to-from))
		}
	}
	return members
}

// truthNames are the levels that TRUE and FALSE stand for, in lower case.
var truthNames = map[string][]string{"TRUE": {"true", "t", "yes"}, "FALSE": {"false", "f", "no"}}

// names reports whether a choice of a level test stands for a level.
func (e *expr) names(level string) bool {
	if e.isTruth() {
		return slices.Contains(truthNames[e.name], strings.ToLower(level))
	}
	return e.content == level
}

// settled returns a bound expression that is ready for data with the given levels and earliest dates.
func (e *expr) settled(levels [][]string, epochs []float64) *expr {
	var settle func(e *expr, epoch float64) *expr
	settle = func(e *expr, epoch float64) *expr {
		out := *e
		switch {
		case e.kind == levelTest:
			out.byLevel = nil
			for _, level := range levels[e.args[0].bare().variable] {
				named := slices.ContainsFunc(e.choices(), func(choice *expr) bool { return choice.bare().names(level) })
				out.byLevel = append(out.byLevel, indicator(named != (e.name == "!=")))
			}
			return &out
		case e.kind == constant && e.dated:
			out.number = (e.number - epoch) / SecondsPerDay
		}
		if e.calendar != nil {
			epoch = epochs[e.calendar.variable]
		}
		out.args = make([]*expr, len(e.args))
		for i, arg := range e.args {
			out.args[i] = settle(arg, epoch)
		}
		return &out
	}
	return settle(e, 0)
}

// encloseLogic is [Section.enclose] for what is true or false. Wherever the answer may change there
// is a jump, so the steps are infinite, and a search closes in on the place as it does on a pole.
func (s *Section) encloseLogic(e *expr, x numeric.Interval) (values numeric.Interval, steps float64) {
	operand := func(e *expr) numeric.Interval {
		within := x
		if e.bare().kind != reference && !e.isLogical() { // a calculation is enclosed only to within its rounding
			const rounding = 1e-15
			within = numeric.Interval{Lo: x.Lo - rounding*math.Abs(x.Lo), Hi: x.Hi + rounding*math.Abs(x.Hi)}
		}
		values, own := s.enclose(e, within)
		if math.IsInf(own, 1) { // it may have no value on a part of x
			steps = own
		}
		return values
	}
	u := operand(e.args[0])
	var outcomes []float64
	switch {
	case e.isComparison():
		v, compare := operand(e.args[1]), operators[e.name]
		outcomes = []float64{compare(u.Lo, v.Hi), compare(u.Hi, v.Lo)}
		if u.Lo <= v.Hi && v.Lo <= u.Hi {
			outcomes = append(outcomes, compare(0, 0))
		}
	case e.kind == operation:
		v := operand(e.args[1])
		for _, a := range standIns(u, 0) {
			for _, b := range standIns(v, 0) {
				outcomes = append(outcomes, operators[e.name](a, b))
			}
		}
	default:
		special := []float64{0}
		if e.kind == membership {
			special = e.members()
		}
		test := e.test()
		for _, a := range standIns(u, special...) {
			outcomes = append(outcomes, test(a))
		}
		if e.kind == membership && u.Lo < u.Hi {
			outcomes = append(outcomes, 0)
		}
	}
	switch mayHold, mayFail := slices.Contains(outcomes, 1), slices.Contains(outcomes, 0); {
	case mayHold && mayFail && s.ignoresJumps:
		return numeric.Between(0, 1), steps
	case mayHold && mayFail:
		return numeric.Between(0, 1), math.Inf(1)
	case mayHold || mayFail:
		return numeric.Exactly(indicator(mayHold)), steps
	}
	return numeric.Exactly(math.NaN()), steps
}

// standIns returns the ends of an interval, and those of some values that it holds.
func standIns(u numeric.Interval, special ...float64) []float64 {
	return append(slices.DeleteFunc(slices.Clone(special), func(x float64) bool { return !u.Holds(x) }), u.Lo, u.Hi)
}
