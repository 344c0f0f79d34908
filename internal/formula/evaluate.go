package formula

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/text"
)

// Evaluator applies a design to batches of rows, given as one slice for each
// variable. It reuses its memory, so a result lasts only until the next call,
// and each goroutine needs its own.
type Evaluator struct {
	design *Design
	values [][]float64
	rows   int
	fault  *RowError

	buffers [][]float64
	used    int
	atoms   [][][]float64 // [atom][index]
	columns [][]float64
}

// RowError reports the first row for which a transform has no finite value.
type RowError struct {
	Row     int
	Message string
}

func (e *RowError) Error() string { return e.Message }

// NewEvaluator returns an evaluator for d.
func (d *Design) NewEvaluator() *Evaluator {
	return &Evaluator{design: d, atoms: make([][][]float64, len(d.atoms)), columns: make([][]float64, len(d.columns))}
}

func (e *Evaluator) start(values [][]float64, rows int) {
	e.values, e.rows, e.used, e.fault = values, rows, 0, nil
}

// allocate returns a slice of one value a row, with arbitrary contents.
func (e *Evaluator) allocate() []float64 {
	if e.used == len(e.buffers) {
		e.buffers = append(e.buffers, nil)
	}
	buffer := slices.Grow(e.buffers[e.used][:0], e.rows)[:e.rows]
	e.buffers[e.used] = buffer
	e.used++
	return buffer
}

func (e *Evaluator) variable(v int) []float64 {
	if e.design.variables[v].Kind != Date {
		return e.values[v]
	}
	days, epoch := e.allocate(), e.design.epochs[v]
	for i, seconds := range e.values[v] {
		days[i] = (seconds - epoch) / SecondsPerDay
	}
	return days
}

// expression evaluates x, and records the first row where it is not finite.
func (e *Evaluator) expression(x *expr) []float64 {
	values := x.evaluate(e.variable, e.allocate)
	if x.bare().kind == reference {
		return values
	}
	row := slices.IndexFunc(values, notFinite)
	if row >= 0 && (e.fault == nil || row < e.fault.Row) {
		var causes []string
		for _, v := range x.variables() {
			unit := ""
			if e.design.variables[v].Kind == Date {
				unit = " days from the earliest date"
			}
			causes = append(causes, fmt.Sprintf("%s = %s%s", e.design.variables[v].Name, text.Digits(e.variable(v)[row], 10), unit))
		}
		e.fault = &RowError{Row: row, Message: fmt.Sprintf("%s has no finite value at %s", x.bare().spell(unquoted), text.List(causes, 4))}
	}
	return values
}

// Response returns the transformed response, and the first row where that is not finite.
func (e *Evaluator) Response(values [][]float64, rows int) ([]float64, *RowError) {
	e.start(values, rows)
	return e.expression(e.design.response), e.fault
}

// Columns returns the design columns, reading only the input variables. Rows
// where a transform is not finite hold NaN or infinities; the first is reported.
func (e *Evaluator) Columns(values [][]float64, rows int) ([][]float64, *RowError) {
	e.start(values, rows)
	for a := range e.atoms {
		e.atoms[a] = e.atoms[a][:0]
	}
	for j, c := range e.design.columns {
		if len(c.parts) == 0 {
			e.columns[j] = e.allocate()
			for i := range e.columns[j] {
				e.columns[j][i] = 1
			}
			continue
		}
		e.columns[j] = e.part(c.parts[0])
		for _, p := range c.parts[1:] {
			e.columns[j] = floats.MulTo(e.allocate(), e.columns[j], e.part(p))
		}
	}
	return e.columns, e.fault
}

// Both returns the design columns and the response, and the first row at fault in either.
func (e *Evaluator) Both(values [][]float64, rows int) (columns [][]float64, response []float64, fault *RowError) {
	columns, _ = e.Columns(values, rows)
	response = e.expression(e.design.response)
	return columns, response, e.fault
}

func (e *Evaluator) part(p part) []float64 {
	atom, known := e.design.atoms[p.atom], e.atoms[p.atom]
	if len(known) == 0 {
		known = e.expand(atom, known)
	}
	for len(known) <= p.index { // a higher power of a number
		power := len(known)
		known = append(known, floats.MulTo(e.allocate(), known[power/2], known[power-power/2]))
	}
	e.atoms[p.atom] = known
	return known[p.index]
}

// expand appends an atom's columns by index; for a number, only its first power.
func (e *Evaluator) expand(a atom, out [][]float64) [][]float64 {
	source := e.expression(a.source)
	allocate := func(count int) {
		for range count {
			out = append(out, e.allocate())
		}
	}
	switch a.kind {
	case numberFactor, polyFactor:
		if a.origin != 0 {
			source = append(e.allocate()[:0], source...)
			floats.AddConst(-a.origin, source)
		}
		out = append(out, nil, source)
	case categoryFactor:
		allocate(len(e.design.levels[a.source.variable]))
		for _, indicator := range out {
			clear(indicator)
		}
		for row, level := range source {
			out[int(level)][row] = 1
		}
	case splineFactor:
		allocate(a.size)
		a.spline.evaluate(source, out)
	case seasonFactor:
		allocate(2 * a.size)
		seasons(source, a.period, out)
	}
	return out
}

// seasons writes the sine and cosine of each harmonic. Angles are reduced exactly and
// tiny values become 0, so that a harmonic too fast for the spacing of the data
// gives a dependent column rather than rounding noise.
func seasons(times []float64, period float64, out [][]float64) {
	reduce := func(t float64) float64 { return math.FMA(-math.RoundToEven(t/period), period, t) }
	clean := func(x float64) float64 {
		if math.Abs(x) < 1e-12 {
			return 0
		}
		return x
	}
	for row, t := range times {
		t = reduce(t)
		for k := 0; k < len(out); k += 2 {
			sin, cos := math.Sincos(2 * math.Pi * (reduce(float64(k/2+1)*t) / period))
			out[k][row], out[k+1][row] = clean(sin), clean(cos)
		}
	}
}
