package numeric

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/parallel"
)

const (
	strips = 32 // in a panel
	guides = 256
	// Only a density that rounding has made ragged runs out of tries, and its panels are too narrow to matter.
	maxTries = 10_000
)

// chooser finds which of some intervals that cover [0, 1) holds a number, usually at the first look.
type chooser struct {
	edges []float64      // from 0 to 1
	guide [guides]uint16 // the first interval that reaches each equal part
}

// newChooser takes the edges on any scale, starting from 0.
func newChooser(edges []float64) chooser {
	c, total := chooser{edges: edges}, edges[len(edges)-1]
	for i := range edges {
		edges[i] /= total
	}
	for k := 1; k < guides; k++ {
		c.guide[k] = uint16(c.search(int(c.guide[k-1]), float64(k)/guides))
	}
	return c
}

func (c *chooser) search(i int, uniform float64) int {
	for c.edges[i+1] <= uniform {
		i++
	}
	return i
}

func (c *chooser) choose(uniform float64) int {
	return c.search(int(c.guide[int(uniform*guides)]), uniform)
}

// staircase covers the density in a panel with two boxes on each of its equal strips:
// a base that is wholly below the density, and a cap that the density runs through.
type staircase struct {
	boxes       chooser // the bases and then the caps, by area
	base, cap   [strips]float64
	starts      [strips]float64 // the exponential of each strip's lower end
	from, width float64         // of the first strip
	unit        float64         // the log density at a height of 1
}

func (d *Density) newStaircase(p *panel) *staircase {
	s := &staircase{from: p.from.x, width: (p.to.x - p.from.x) / strips}
	var heights [strips + 1]float64
	for i := range heights {
		heights[i] = d.logDensity(s.from + float64(i)*s.width)
	}
	s.unit = floats.Max(heights[:])
	for i, log := range heights {
		heights[i] = math.Exp(log - s.unit)
	}
	edges := make([]float64, 2*strips+1)
	for i := range strips {
		left, right := heights[i], heights[i+1]
		// A panel has no peak inside it, but may have a dip. That is not in this strip if the density falls on beyond it.
		if (left < right && i > 0 && heights[i-1] < left) || (right < left && i+2 <= strips && heights[i+2] < right) {
			s.base[i] = min(left, right)
		}
		s.starts[i] = math.Exp(s.from + float64(i)*s.width)
		s.cap[i] = max(left, right) - s.base[i]
		edges[1+i], edges[1+strips+i] = s.base[i], s.cap[i]
	}
	s.boxes = newChooser(floats.CumSum(edges, edges))
	return s
}

// drawing is what a density keeps once it is drawn from.
type drawing struct {
	panels     chooser
	staircases []parallel.Lazy[*staircase]
}

func (d *Density) newDrawing() *drawing {
	d.pave()
	edges := make([]float64, len(d.panels)+1)
	for i := range edges {
		edges[i] = d.before(i)
	}
	return &drawing{newChooser(edges), make([]parallel.Lazy[*staircase], len(d.panels))}
}

// DrawExp returns the exponential of an exact random draw, made by rejection under a panel's staircase.
// Only a point in a cap needs the density.
func (d *Density) DrawExp(random *rand.Rand) float64 {
	w := d.drawing.Get(d.newDrawing)
	chosen := w.panels.choose(random.Float64())
	s := w.staircases[chosen].Get(func() *staircase { return d.newStaircase(&d.panels[chosen]) })
	for tries := 0; ; tries++ {
		uniform := random.Float64()
		box := s.boxes.choose(uniform)
		strip, edges := uint(box)%strips, s.boxes.edges[box:]
		within := s.width * (uniform - edges[0]) / (edges[1] - edges[0])
		x := s.from + float64(strip)*s.width + within
		if box < strips || tries == maxTries || s.base[strip]+random.Float64()*s.cap[strip] < math.Exp(d.logDensity(x)-s.unit) {
			return s.starts[strip] + s.starts[strip]*smallExpm1(within)
		}
	}
}

// smallExpm1 is exp(x) − 1 for x up to the width of a strip, to within 3e-17.
func smallExpm1(x float64) float64 {
	x2 := x * x
	return x + x2*(1./2+x*(1./6)+x2*(1./24+x*(1./120)+x2*(1./720+x*(1./5040))))
}
