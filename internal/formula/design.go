package formula

import (
	"fmt"
	"slices"

	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// SecondsPerDay converts stored dates to the days that formulas count in.
const SecondsPerDay = 86400

// Survey is what a design must know of the data. Its slices run over the model's variables.
type Survey struct {
	// Levels holds each category's levels, baseline first.
	Levels [][]string
	// Values holds some rows, by variable: first a fair sample, and then any
	// others needed to include every variable's extremes.
	Values [][]float64
	// Fair is the number of rows in the fair sample.
	Fair int
	// Units holds the seconds in one unit of each number that is a time, and otherwise 0. It may be nil.
	Units []float64
}

// Design maps rows of variables to design columns.
type Design struct {
	*Model
	levels  [][]string
	epochs  []float64 // the earliest date of each date variable
	atoms   []atom
	columns []column
	shears  regression.Basis
}

// outline is a design without the origins and knots that values decide. Data of the same shape, as groups often are, share one.
type outline struct {
	Design
	units  []float64
	shifts []regression.Basis // by atom: the shears that move its origin by 1; nil if it must stay
}

// atom is a factor that is evaluated once a row. Each column is a product of parts of atoms.
type atom struct {
	factor
	origin float64 // subtracted from a number
	spline *spline
}

// part is one multiplicand of a column. Its index is the power of a number, the
// level of a category, or which of a spline's or season's functions it is.
type part struct{ atom, index int }

type column struct {
	name  string
	parts []part // sorted by atom; none for the intercept
}

func (c column) key() string {
	var key []byte
	for _, p := range c.parts {
		key = append(key, byte(p.atom), byte(p.atom>>8), byte(p.index), byte(p.index>>8)) // both are within a few times MaxWeights
	}
	return string(key)
}

// outline returns the outline for some data: the latest one, if it suits them.
func (m *Model) outline(s Survey, epochs []float64) *outline {
	o := m.latest.Load()
	if o != nil && slices.EqualFunc(o.levels, s.Levels, slices.Equal) && slices.Equal(o.units, s.Units) &&
		(slices.Equal(o.epochs, epochs) || !m.quotesDate()) {
		return o
	}
	o = &outline{Design: Design{Model: m.withPeriods(s.Units).settled(s.Levels, epochs), levels: s.Levels, epochs: epochs}, units: s.Units}
	o.expandTerms()
	o.shifts = o.findShifts()
	m.latest.Store(o)
	return o
}

// quotesDate reports whether the model holds a quoted date, whose value depends on the earliest in the data.
func (m *Model) quotesDate() bool { return m.has(func(e *expr) bool { return e.dated }) }

// has reports whether any part of the model passes a test.
func (m *Model) has(test func(*expr) bool) bool {
	inTerm := func(t term) bool { return slices.ContainsFunc(t, func(f factor) bool { return f.source.has(test) }) }
	return m.response.has(test) || slices.ContainsFunc(m.terms, inTerm)
}

// Design fixes the model's columns for the data surveyed. Its error is an [*Error].
func (m *Model) Design(s Survey) (d *Design, err error) {
	defer catch(m.text, &err)
	epochs := make([]float64, len(m.variables))
	for v, variable := range m.variables {
		if variable.Kind == Date && len(s.Values[v]) > 0 {
			epochs[v] = slices.Min(s.Values[v])
		}
	}
	o := m.outline(s, epochs)
	d = &Design{Model: o.Model, levels: s.Levels, epochs: epochs, atoms: slices.Clone(o.atoms), columns: o.columns}
	evaluator := Evaluator{design: d} // for expressions alone
	evaluator.start(s.Values, len(s.Values[0]))
	for a := range d.atoms {
		switch atom := &d.atoms[a]; atom.kind {
		case numberFactor:
			if o.shifts[a] != nil {
				d.shift(a, o.shifts[a], roundOrigin(evaluator.expression(atom.source)))
			}
		case splineFactor:
			values := evaluator.expression(atom.source)
			atom.spline = newSpline(atom.factor, finiteSorted(values[:s.Fair]), finiteSorted(values))
		case categoryFactor, polyFactor, seasonFactor:
		}
	}
	return d, nil
}

func notFinite(x float64) bool { return !numeric.Finite(x) }

func finiteSorted(values []float64) []float64 {
	sorted := slices.DeleteFunc(slices.Clone(values), notFinite)
	slices.Sort(sorted)
	return sorted
}

func (d *Design) expandTerms() {
	spanned := map[string]bool{"": d.intercept} // terms, by key
	seen := map[string]bool{}                   // columns, by key
	names := map[string]bool{"intercept": d.intercept}
	if d.intercept {
		d.columns = []column{{name: "intercept"}}
	}
	for _, t := range d.terms {
		columns := []column{{}}
		for i, f := range t {
			// A category drops its baseline if the model already holds the term without it.
			rest := slices.Delete(slices.Clone(t), i, i+1).key()
			own := d.factorColumns(f, spanned[rest])
			if f.kind == categoryFactor {
				spanned[rest] = true
			}
			if len(d.columns)+len(columns)*len(own) > MaxWeights {
				f.source.fail("%s", d.tooMany(f))
			}
			columns = d.cross(columns, own)
		}
		spanned[t.key()] = true
		for _, c := range columns {
			if !seen[c.key()] {
				for names[c.name] { // as when an input is called intercept
					c.name += "_2"
				}
				seen[c.key()], names[c.name] = true, true
				d.columns = append(d.columns, c)
			}
		}
	}
	if len(d.columns) == 0 {
		span{0, len(d.text)}.fail("the model has no weights; write 1 for a constant")
	}
}

func (d *Design) tooMany(f factor) string {
	message := fmt.Sprintf("the model would have more than %d weights", MaxWeights)
	if f.kind == categoryFactor {
		levels := text.Count(len(d.levels[f.source.variable]), "level")
		return fmt.Sprintf("%s: %s has %s; leave it out, or merge levels", message, f.source.name, levels)
	}
	return message + "; use fewer terms or a lower degree"
}

func (d *Design) cross(left, right []column) []column {
	var crossed []column
	for _, b := range right {
		for _, a := range left {
			product := column{name: b.name, parts: slices.Clone(a.parts)}
			if a.name != "" {
				product.name = a.name + ":" + b.name
			}
			for _, p := range b.parts {
				product.parts = d.multiply(product.parts, p)
			}
			crossed = append(crossed, product)
		}
	}
	return crossed
}

// multiply adds a part to a product, combining powers of one number.
func (d *Design) multiply(parts []part, p part) []part {
	at, found := slices.BinarySearchFunc(parts, p, func(a, b part) int { return a.atom - b.atom })
	if found && d.atoms[p.atom].kind == numberFactor {
		parts[at].index += p.index
		if parts[at].index > 2*maxDegree {
			d.atoms[p.atom].source.fail("this is raised to a power above %d", 2*maxDegree)
		}
		return parts
	}
	return slices.Insert(parts, at, p)
}

func (d *Design) atom(f factor) int {
	at := slices.IndexFunc(d.atoms, func(a atom) bool { return a.key == f.key })
	if at < 0 {
		at, d.atoms = len(d.atoms), append(d.atoms, atom{factor: f})
	}
	return at
}

// factorColumns returns the columns that one factor makes alone.
func (d *Design) factorColumns(f factor, dropBaseline bool) (columns []column) {
	name := f.source.spell(unquoted)
	add := func(index int, format string, args ...any) {
		columns = append(columns, column{fmt.Sprintf(format, args...), []part{{d.atom(f), index}}})
	}
	switch f.kind {
	case numberFactor:
		return []column{{name, d.powers(f.source, 1)}}
	case polyFactor:
		columns = append(columns, column{name, d.powers(f.source, 1)})
		if f.source.kind != reference && f.source.kind != call {
			name = "(" + name + ")"
		}
		for power := 2; power <= f.size; power++ {
			columns = append(columns, column{fmt.Sprintf("%s^%d", name, power), d.powers(f.source, power)})
		}
	case categoryFactor:
		for i, level := range d.levels[f.source.variable] {
			if i > 0 || !dropBaseline {
				add(i, "%s[%s]", name, level)
			}
		}
	case splineFactor:
		for i := range f.size {
			add(i, "spline(%s,%d)[%d]", name, f.size, i+1)
		}
	case seasonFactor:
		for i := range 2 * f.size {
			add(i, "season(%s,%s)[%s%d]", name, f.spellPeriod(), [2]string{"sin", "cos"}[i%2], i/2+1)
		}
	}
	return columns
}

// powers returns the parts of e raised to a power.
func (d *Design) powers(e *expr, exponent int) (parts []part) {
	for _, p := range monomial(e) {
		parts = d.multiply(parts, part{d.atom(newFactor(numberFactor, p.base, 0, 0)), p.exponent * exponent})
	}
	return parts
}

// Size returns the number of design columns.
func (d *Design) Size() int { return len(d.columns) }

// Weights returns the names of the design's columns.
func (d *Design) Weights() []string {
	names := make([]string, len(d.columns))
	for j, c := range d.columns {
		names[j] = c.name
	}
	return names
}

// Levels returns a category's levels, baseline first; nil for other variables.
func (d *Design) Levels(variable int) []string { return d.levels[variable] }

// Epoch returns the date from which a date variable's days are counted.
func (d *Design) Epoch(variable int) float64 { return d.epochs[variable] }

// ColumnsBeyond returns the columns that depend on any variable but the given ones.
func (d *Design) ColumnsBeyond(variables ...int) (columns []int) {
	other := func(v int) bool { return !slices.Contains(variables, v) }
	for j, c := range d.columns {
		if slices.ContainsFunc(c.parts, func(p part) bool { return slices.ContainsFunc(d.atoms[p.atom].source.variables(), other) }) {
			columns = append(columns, j)
		}
	}
	return columns
}
