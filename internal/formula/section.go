package formula

import (
	"math"
	"slices"
	"sort"

	"github.com/credible/credible/internal/numeric"
)

// How many steps of a grid each kind of change needs, for a curve to turn at most once in two of them.
const (
	StepsPerCycle = 10
	stepsPerKnot  = 6
	stepsPerE     = 1.2 // for growth by a factor of e
)

// Section is a design along one input, with the others held. By interval
// arithmetic it says what any curve of the design can do on a stretch of that input.
type Section struct {
	design       *Design
	axis         int
	held         []float64
	centre, half float64     // of the data, along the axis
	fixed        [][]float64 // [atom][index]; nil for an atom that varies
	ignoresJumps bool
}

// Section returns the design along an axis whose data lie within half of a centre.
func (d *Design) Section(axis int, held []float64, centre, half float64) *Section {
	s := &Section{design: d, axis: axis, held: held, centre: centre, half: half, fixed: make([][]float64, len(d.atoms))}
	e := d.NewEvaluator()
	_, _ = e.Columns(slices.Collect(slices.Chunk(held, 1)), 1) // a held value at fault leaves its atom not finite
	for a, atom := range d.atoms {
		if !slices.Contains(atom.source.variables(), axis) {
			s.fixed[a] = make([]float64, len(e.atoms[a]))
			for i, values := range e.atoms[a] {
				copy(s.fixed[a][i:], values)
			}
		}
	}
	return s
}

// Steps returns how many steps a grid needs to follow every curve across x, if they
// are well placed. It is infinite if x may hold a pole or an edge of the formula's domain.
func (s *Section) Steps(x numeric.Interval) (most float64) {
	own := make([]float64, len(s.design.atoms))
	for a, atom := range s.design.atoms {
		if s.fixed[a] != nil {
			continue
		}
		values, steps := s.enclose(atom.source, x)
		switch {
		case values.Empty():
			return 0
		case atom.kind == splineFactor:
			steps += stepsPerKnot * (knotsBelow(atom.spline.knots, values.Hi) - knotsBelow(atom.spline.knots, values.Lo))
		case atom.kind == seasonFactor:
			steps += StepsPerCycle * width(values) * float64(atom.size) / atom.period
		}
		own[a] = steps
	}
	for _, c := range s.design.columns {
		var steps float64
		for _, p := range c.parts { // the frequencies of a product add
			if s.design.atoms[p.atom].kind == numberFactor {
				steps += own[p.atom] * float64(p.index)
			} else {
				steps += own[p.atom]
			}
		}
		most = max(most, steps)
	}
	return most
}

// OnlyJumps reports whether all that makes x need infinitely many steps is a comparison that changes there.
func (s *Section) OnlyJumps(x numeric.Interval) bool {
	smooth := *s
	smooth.ignoresJumps = true
	return math.IsInf(s.Steps(x), 1) && numeric.Finite(smooth.Steps(x))
}

// direction returns 1 or −1 if e is the axis or its negative, plus something that is held; otherwise 0.
func (s *Section) direction(e *expr) float64 {
	switch e = e.bare(); {
	case e.kind == reference && e.variable == s.axis:
		return 1
	case !e.is(operation, "+") && !e.is(operation, "-"):
		return 0
	case !slices.Contains(e.args[1].variables(), s.axis):
		return s.direction(e.args[0])
	case slices.Contains(e.args[0].variables(), s.axis):
		return 0
	case e.name == "-":
		return -s.direction(e.args[1])
	}
	return s.direction(e.args[1])
}

// width is 0 for an interval that is empty or has wholly overflowed.
func width(a numeric.Interval) float64 {
	if a.Hi > a.Lo {
		return a.Hi - a.Lo
	}
	return 0
}

// knotsBelow rises evenly by 1 from each knot to the next.
func knotsBelow(knots []float64, x float64) float64 {
	i := sort.SearchFloat64s(knots[1:len(knots)-1], x)
	return float64(i) + min(max((x-knots[i])/(knots[i+1]-knots[i]), 0), 1)
}

// inUnits converts a stored value to what formulas count in.
func (s *Section) inUnits(variable int, x float64) float64 {
	if s.design.variables[variable].Kind == Date {
		return (x - s.design.epochs[variable]) / SecondsPerDay
	}
	return x
}

// enclose returns the values of e on x, and the steps needed to follow them.
func (s *Section) enclose(e *expr, x numeric.Interval) (values numeric.Interval, steps float64) {
	e = e.bare()
	switch {
	case e.kind == constant:
		return numeric.Exactly(e.number), 0
	case e.isLogical():
		return s.encloseLogic(e, x)
	case e.kind == reference && e.variable != s.axis:
		return numeric.Exactly(s.inUnits(e.variable, s.held[e.variable])), 0
	case e.kind == reference: // even steps across the data, and ever longer ones beyond
		distance := x.Through(func(x float64) float64 { return math.Asinh((x - s.centre) / s.half) })
		return x.Through(func(x float64) float64 { return s.inUnits(s.axis, x) }), 2 * stepsPerE * width(distance)
	}
	u, steps := s.enclose(e.args[0], x)
	if e.kind == negation {
		return u.Negated(), steps
	}
	if len(e.args) == 1 {
		values, more := encloseCall(e.name, u)
		return values, steps + more
	}
	v, other := s.enclose(e.args[1], x)
	switch {
	case e.name == "+":
		return u.Plus(v), max(steps, other)
	case e.name == "-":
		return u.Plus(v.Negated()), max(steps, other)
	case e.name == "*":
		return u.Times(v), steps + other
	case e.name == "/":
		return u.Times(v.Power(-1)), steps + other + stepsNearZero(v)
	case e.name == "log":
		top, near := encloseCall("log", u)
		bottom, nearBase := encloseCall("log", v)
		return top.Times(bottom.Power(-1)), steps + other + near + nearBase + stepsNearZero(bottom)
	case v.Lo != v.Hi: // a varying exponent
		logs, near := encloseCall("log", u)
		values, growth := encloseCall("exp", logs.Times(v))
		return values, steps + other + near + growth
	case v.Lo < 0 || v.Lo != math.Trunc(v.Lo):
		steps += stepsNearZero(u)
	}
	return u.Power(v.Lo), steps * min(max(math.Abs(v.Lo), 1), 2*maxDegree)
}

// encloseCall returns the values of a function on u, and the steps that it adds.
func encloseCall(name string, u numeric.Interval) (values numeric.Interval, steps float64) {
	f := functions[name]
	switch {
	case u.Lo == u.Hi:
		return u.Through(f), 0
	case name == "sin":
		return u.Wave(f, math.Pi/2), StepsPerCycle * width(u) / (2 * math.Pi)
	case name == "cos":
		return u.Wave(f, 0), StepsPerCycle * width(u) / (2 * math.Pi)
	case name == "exp": // flat below, and overflowing above
		return u.Through(f), stepsPerE * width(numeric.Interval{Lo: max(u.Lo, -50), Hi: min(u.Hi, 710)})
	case name == "abs" && u.Lo < 0 && u.Hi > 0: // more than one step, so that a grid closes in on the corner
		return u.Abs(), 2
	case name == "abs":
		return u.Abs(), 0
	default: // a logarithm or a root
		return u.Positive().Through(f), stepsNearZero(u)
	}
}

// stepsNearZero returns the steps needed by a function of u that is singular at zero.
func stepsNearZero(u numeric.Interval) float64 {
	return stepsPerE * width(u.Abs().Through(func(x float64) float64 { return math.Log(min(x, math.MaxFloat64)) }))
}

// Enclose returns each design column between from and to, as a polynomial in the
// distance from the first. Only to may be infinite. It returns nil if the formula
// has no value anywhere between.
func (s *Section) Enclose(from, to float64) []numeric.Polynomial {
	x := numeric.Between(from, to)
	sources := make([]numeric.Polynomial, len(s.design.atoms))
	parts := make([][]numeric.Polynomial, len(s.design.atoms)) // by index
	for a, atom := range s.design.atoms {
		for _, value := range s.fixed[a] {
			parts[a] = append(parts[a], numeric.Polynomial{numeric.Exactly(value)})
		}
		if s.fixed[a] != nil {
			continue
		}
		values, _ := s.enclose(atom.source, x)
		if values.Empty() {
			return nil
		}
		sources[a] = numeric.Polynomial{values}
		if direction := s.direction(atom.source); direction != 0 {
			rate := direction * math.Copysign(1, to-from)
			if s.design.variables[s.axis].Kind == Date {
				rate /= SecondsPerDay
			}
			start, _ := s.enclose(atom.source, numeric.Exactly(from))
			sources[a] = numeric.Polynomial{start, numeric.Exactly(rate)}
		}
		switch atom.kind {
		case splineFactor:
			parts[a] = encloseSpline(atom, sources[a], values)
		case seasonFactor:
			parts[a] = slices.Repeat([]numeric.Polynomial{{{Lo: -1, Hi: 1}}}, 2*atom.size)
		default:
			sources[a][0] = sources[a][0].Plus(numeric.Exactly(-atom.origin))
			parts[a] = []numeric.Polynomial{{numeric.Exactly(1)}}
		}
	}
	columns := make([]numeric.Polynomial, len(s.design.columns))
	for j, c := range s.design.columns {
		columns[j] = numeric.Polynomial{numeric.Exactly(1)}
		for _, p := range c.parts {
			for n := len(parts[p.atom]); n <= p.index; n++ { // a higher power of a number
				parts[p.atom] = append(parts[p.atom], parts[p.atom][n-1].Times(sources[p.atom]))
			}
			columns[j] = columns[j].Times(parts[p.atom][p.index])
		}
	}
	return columns
}

// encloseSpline encloses each function of a spline where it is straight. Among the knots it makes no claim.
func encloseSpline(a atom, source numeric.Polynomial, values numeric.Interval) []numeric.Polynomial {
	functions := slices.Repeat([]numeric.Polynomial{{numeric.Everything()}}, a.size)
	end, other := a.spline.knots[a.size], a.spline.knots[0]
	if values.Hi <= other {
		end, other = other, end
	} else if values.Lo < end {
		return functions
	}
	heights := slices.Collect(slices.Chunk(make([]float64, 2*a.size), 2))
	a.spline.evaluate([]float64{end, end + (end - other)}, heights)
	source[0] = source[0].Plus(numeric.Exactly(-end))
	for k, y := range heights {
		functions[k] = source.Times(numeric.Polynomial{numeric.Exactly((y[1] - y[0]) / (end - other))})
		functions[k][0] = functions[k][0].Plus(numeric.Exactly(y[0]))
	}
	return functions
}
