package formula

import (
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/text"
)

// Cycle is a part of a formula that repeats: a season, a sine or a cosine.
type Cycle struct {
	// Harmonics is the most times that the curve can rise and fall in one cycle.
	Harmonics int

	design *Design
	source *expr
	period float64
}

func newSeason(source *expr, pairs int, period float64, typed *expr) factor {
	f := newFactor(seasonFactor, source, pairs, period)
	if typed.kind == duration {
		f.length = typed
	}
	f.key = fmt.Sprintf("season(%s, %s, %d)", f.key, f.spellPeriod(), pairs)
	return f
}

func (f factor) spellPeriod() string {
	if f.length != nil {
		return f.length.name
	}
	return text.Exact(f.period)
}

// withPeriods returns the model with each duration in the units of its season's column.
func (m *Model) withPeriods(units []float64) *Model {
	converted := *m
	converted.terms = nil
	for _, t := range m.terms {
		t = slices.Clone(t)
		for i, f := range t {
			switch {
			case f.length == nil:
			case f.source.kind == reference && m.variables[f.source.variable].Kind == Date:
				t[i].period = f.length.number / SecondsPerDay
			case f.source.kind == reference && units != nil && units[f.source.variable] > 0:
				t[i].period = f.length.number / units[f.source.variable]
			default:
				f.length.fail("%s has no known unit of time, so write %s as a plain number in its own units",
					f.source.spell(Quote), f.length.name)
			}
		}
		converted.terms = append(converted.terms, t)
	}
	return &converted
}

// Cycles returns the parts of the terms that repeat.
func (d *Design) Cycles() (cycles []Cycle) {
	add := func(c Cycle) {
		same := func(other Cycle) bool {
			return other.period == c.period && other.Harmonics >= c.Harmonics && other.source.spell(Quote) == c.source.spell(Quote)
		}
		if len(c.source.variables()) > 0 && !slices.ContainsFunc(cycles, same) {
			cycles = append(cycles, c)
		}
	}
	var visit func(e *expr)
	visit = func(e *expr) {
		if e.is(call, "sin") || e.is(call, "cos") {
			add(Cycle{1, d, e.args[0], 2 * math.Pi})
		}
		for _, arg := range e.args {
			visit(arg)
		}
	}
	for _, a := range d.atoms {
		if a.kind == seasonFactor {
			add(Cycle{a.size, d, a.source, a.period})
		}
		visit(a.source)
	}
	return cycles
}

// Turns returns how many cycles have passed at a point, which holds a value for each variable.
func (c Cycle) Turns(point []float64) float64 {
	nothingVaries := Section{design: c.design, axis: -1, held: point}
	value, _ := nothingVaries.enclose(c.source, numeric.Interval{})
	return value.Lo / c.period
}
