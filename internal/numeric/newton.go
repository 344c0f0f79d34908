package numeric

import "slices"

// Newton is a polynomial in Newton's form.
type Newton []term

type term struct{ node, difference float64 }

// At returns its value.
func (p Newton) At(x float64) (y float64) {
	for k := len(p) - 1; k >= 0; k-- {
		y = y*(x-p[k].node) + p[k].difference
	}
	return y
}

const maxNodes = 24

// Interpolation builds divided differences one point at a time, for up to 24 points.
type Interpolation struct {
	terms  [maxNodes]term
	latest [maxNodes]float64 // the differences that end at the last point
	count  int
}

// Add passes the polynomial through one more point, and returns its new coefficient.
func (p *Interpolation) Add(x, y float64) float64 {
	for k := range p.count {
		y, p.latest[k] = (y-p.latest[k])/(x-p.terms[p.count-1-k].node), y
	}
	p.latest[p.count] = y
	p.terms[p.count] = term{x, y}
	p.count++
	return y
}

// Newton returns the polynomial through the points so far.
func (p *Interpolation) Newton() Newton { return slices.Clone(p.terms[:p.count]) }
