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
	turns  []int // the ends of the stretches on which ys is monotonic
	cells  []atomic.Pointer[cell]
}

// NewCurve takes f and its values ys on a rising grid xs, fine enough that f
// turns at most once in any two steps.
func NewCurve(f func(float64) float64, xs, ys []float64) *Curve {
	c := &Curve{f: f, xs: slices.Clone(xs), ys: slices.Clone(ys), turns: []int{0}}
	for i := 1; i < len(xs)-1; i++ {
		before, after := c.ys[i]-c.ys[i-1], c.ys[i+1]-c.ys[i]
		if (before < 0) == (after < 0) {
			continue
		}
		c.turns = append(c.turns, i)
		if math.Abs(before-after) > 1e-9*math.Abs(ys[i]) {
			sign := math.Copysign(1, before-after)
			lo, hi := c.xs[i-1], c.xs[i+1]
			x := Maximise(func(x float64) float64 { return sign * f(x) }, lo, hi, 1e-6*(hi-lo))
			if y := f(x); sign*y > sign*c.ys[i] {
				c.xs[i], c.ys[i] = x, y
			}
		}
	}
	c.turns = append(c.turns, len(xs)-1)
	c.cells = make([]atomic.Pointer[cell], len(xs))
	return c
}

// StartsBelow reports whether the curve is below y at the start of the grid.
func (c *Curve) StartsBelow(y float64) bool { return c.ys[0] < y }

// Crossings returns, in order, each x where the curve passes from below y to
// not below it, or back.
func (c *Curve) Crossings(y float64) (xs []float64) {
	for k, to := range c.turns[1:] {
		from := c.turns[k]
		below := c.ys[from] < y
		if below == (c.ys[to] < y) {
			continue
		}
		i := from + sort.Search(to-from, func(i int) bool { return (c.ys[from+i+1] < y) != below })
		f := c.cell(i).at
		excess := func(x float64) float64 { return f(x) - y }
		xs = append(xs, Root(excess, c.xs[i], c.ys[i]-y, c.xs[i+1], c.ys[i+1]-y, 1e-13*(c.xs[i+1]-c.xs[i])))
	}
	return xs
}

// cell is the function on one step of the grid: a polynomial in Newton's form,
// or the function itself where that would not be accurate.
type cell struct {
	nodes, differences [8]float64
	exact              func(float64) float64
}

func (c *Curve) cell(i int) *cell {
	if known := c.cells[i].Load(); known != nil {
		return known
	}
	p, last := new(cell), len(cell{}.nodes)-1
	from, width := c.xs[i], c.xs[i+1]-c.xs[i]
	for k := range p.nodes {
		p.nodes[k] = from + width*(1-math.Cos(math.Pi*float64(k)/float64(last)))/2
		p.differences[k] = c.f(p.nodes[k])
	}
	for order := 1; order <= last; order++ {
		for k := last; k >= order; k-- {
			p.differences[k] = (p.differences[k] - p.differences[k-1]) / (p.nodes[k] - p.nodes[k-order])
		}
	}
	middle := from + width/2
	if !(math.Abs(p.at(middle)-c.f(middle)) <= 1e-9*math.Abs(c.ys[i+1]-c.ys[i])) {
		p.exact = c.f
	}
	c.cells[i].Store(p)
	return p
}

func (p *cell) at(x float64) float64 {
	if p.exact != nil {
		return p.exact(x)
	}
	var y float64
	for k := len(p.nodes) - 1; k >= 0; k-- {
		y = y*(x-p.nodes[k]) + p.differences[k]
	}
	return y
}
