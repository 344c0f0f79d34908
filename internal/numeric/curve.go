package numeric

import (
	"math"
	"slices"
	"sort"
	"sync/atomic"
)

// Curve finds where a costly smooth function takes a value, and is quick when
// asked many times. It is safe for concurrent use.
type Curve struct {
	f      func(float64) float64
	xs, ys []float64
	turns  []turn // the ends of the stretches on which ys is monotonic
	cells  []atomic.Pointer[cell]
}

// turn is a point of the grid near a peak or a trough.
type turn struct {
	at    int
	reach float64 // how far f may go beyond its value here: up if positive
	apex  atomic.Pointer[apex]
}

type apex struct{ x, y float64 }

// NewCurve takes f and its values ys on a rising grid xs, fine enough that f
// turns at most once in any two steps. It calls f only near the values sought.
func NewCurve(f func(float64) float64, xs, ys []float64) *Curve {
	c := &Curve{f: f, xs: xs, ys: ys, turns: make([]turn, 1), cells: make([]atomic.Pointer[cell], len(xs))}
	for i := 1; i < len(xs)-1; i++ {
		left, right := xs[i]-xs[i-1], xs[i+1]-xs[i]
		before, after := (ys[i]-ys[i-1])/left, (ys[i+1]-ys[i])/right
		if (before < 0) != (after < 0) {
			c.turns = append(c.turns, turn{at: i, reach: (before - after) * max(left, right) / 2})
		}
	}
	c.turns = append(c.turns, turn{at: len(xs) - 1})
	return c
}

// StartsBelow reports whether the curve is below y at the start of the grid.
func (c *Curve) StartsBelow(y float64) bool { return c.ys[0] < y }

// Crossings returns, in order, each x where the curve passes from below y to
// not below it, or back.
func (c *Curve) Crossings(y float64) (xs []float64) {
	for k := 1; k < len(c.turns); k++ {
		from, to := c.turns[k-1].at, c.turns[k].at
		if below := c.ys[from] < y; below != (c.ys[to] < y) {
			i := from + sort.Search(to-from, func(i int) bool { return (c.ys[from+i+1] < y) != below })
			xs = append(xs, c.root(i, c.xs[i], c.ys[i], c.xs[i+1], c.ys[i+1], y))
		}
		below := c.ys[to] < y
		if t := &c.turns[k]; below != (c.ys[to]+t.reach < y) {
			top, i := c.apex(t), to
			if top.x < c.xs[to] {
				i--
			}
			if below != (top.y < y) {
				xs = append(xs, c.root(i, c.xs[i], c.ys[i], top.x, top.y, y), c.root(i, top.x, top.y, c.xs[i+1], c.ys[i+1], y))
			}
		}
	}
	slices.Sort(xs)
	return xs
}

// root finds y between two points of step i.
func (c *Curve) root(i int, a, fa, b, fb, y float64) float64 {
	step := c.cell(i)
	return Root(func(x float64) float64 { return step.at(x) - y }, a, fa-y, b, fb-y, 1e-13*(b-a))
}

func (c *Curve) apex(t *turn) *apex {
	if known := t.apex.Load(); known != nil {
		return known
	}
	f := func(x float64) float64 {
		if x < c.xs[t.at] {
			return c.cell(t.at - 1).at(x)
		}
		return c.cell(t.at).at(x)
	}
	lo, hi := c.xs[t.at-1], c.xs[t.at+1]
	x := Maximise(func(x float64) float64 { return math.Copysign(1, t.reach) * f(x) }, lo, hi, 1e-7*(hi-lo))
	top := &apex{x, f(x)}
	t.apex.Store(top)
	return top
}

// cell is the function on one step of the grid: a polynomial,
// or the function itself where that would not be accurate.
type cell struct {
	polynomial Newton
	exact      func(float64) float64
}

// The most points that a cell's polynomial passes through: of the grid around it, or else new ones within it.
const gridNodes, ownNodes = maxNodes, 8

func (c *Curve) cell(i int) *cell {
	if known := c.cells[i].Load(); known != nil {
		return known
	}
	from, width := c.xs[i], c.xs[i+1]-c.xs[i]
	middle := from + width/2
	want := c.f(middle)
	spread := max(math.Abs(want-c.ys[i]), math.Abs(want-c.ys[i+1]))
	accurate := func(p *cell) bool { return math.Abs(p.at(middle)-want) <= 2e-9*spread }

	p := c.fromGrid(i, middle, 1e-13*spread)
	if !accurate(p) {
		var fit Interpolation
		fit.Add(from, c.ys[i])
		for k := 1; k < ownNodes-1; k++ {
			x := from + width*(1-math.Cos(math.Pi*float64(k)/(ownNodes-1)))/2
			fit.Add(x, c.f(x))
		}
		fit.Add(c.xs[i+1], c.ys[i+1])
		p = &cell{polynomial: fit.Newton()}
	}
	if !accurate(p) {
		p = &cell{exact: c.f}
	}
	c.cells[i].Store(p)
	return p
}

// fromGrid interpolates step i from the points on either side, which cost nothing, until two in
// a row change the value at x by less than tolerance.
func (c *Curve) fromGrid(i int, x, tolerance float64) *cell {
	var fit Interpolation
	product := 1.0
	for k := 0; k < gridNodes/2 && i-k >= 0 && i+k+1 < len(c.xs); k++ {
		var change float64
		for _, j := range [2]int{i - k, i + k + 1} {
			change += math.Abs(product * fit.Add(c.xs[j], c.ys[j]))
			product *= x - c.xs[j]
		}
		if change <= tolerance {
			break
		}
	}
	return &cell{polynomial: fit.Newton()}
}

func (p *cell) at(x float64) float64 {
	if p.exact != nil {
		return p.exact(x)
	}
	return p.polynomial.At(x)
}
