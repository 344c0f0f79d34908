package numeric

import (
	"math"
	"sort"
	"sync"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/integrate/quad"

	"github.com/credible/credible/internal/parallel"
)

const (
	panelNodes  = 12
	scanStep    = 0.5  // finer than the distance between two modes
	maxWidth    = 1.0  // of a panel: integrands change on this scale even where the density does not
	negligible  = 34   // depth below the peak, in log density, at which mass is dropped
	maxHalvings = 2000 // ends the work on a density that rounding has made ragged
)

// legendre is the Gauss–Legendre rule on [0, 1].
var legendre = func() Rule {
	r := Rule{make([]float64, panelNodes), make([]float64, panelNodes)}
	quad.Legendre{}.FixedLocations(r.Nodes, r.Weights, 0, 1)
	return r
}()

// Density is a distribution on an interval, integrated to about twelve digits.
// Its logarithm must be smooth on a scale of one; the density itself may have
// spikes of any width, long tails and several modes.
type Density struct {
	// Rule gives expectations: its weights sum to 1.
	Rule Rule
	// LogMass is the logarithm of the integral of the unnormalised density.
	LogMass float64
	// Mode is where the density is highest.
	Mode float64

	logDensity func(float64) float64
	peak       float64
	growth     float64
	turns      []point // the ends, the modes and the dips between them, in order

	paving   sync.Once
	panels   []panel
	paved    Rule // the nodes of all the panels
	halvings int

	drawing parallel.Lazy[*drawing]
}

type point struct{ x, log float64 }

// panel is a stretch without an interior maximum.
type panel struct {
	from, to point
	upTo     float64 // probability of this panel and those before it
}

// NewDensity integrates exp(logDensity) over [lo, hi]. The upper tail is
// followed far enough for expectations of functions that grow like
// exp(growth·x). LogMass is not finite if the density is not.
func NewDensity(logDensity func(float64) float64, lo, hi, growth float64) *Density {
	d := &Density{logDensity: logDensity, growth: growth, peak: math.Inf(-1)}
	d.turns = d.turningPoints(lo, hi)
	for _, p := range d.turns {
		if p.log > d.peak {
			d.Mode, d.peak = p.x, p.log
		}
	}
	if math.IsInf(d.peak, 0) {
		d.LogMass = d.peak
		return d
	}
	d.pave()
	d.adopt(d.paved)
	return d
}

// adopt normalises a rule whose weights are relative to the peak, and makes it the density's own.
func (d *Density) adopt(r Rule) {
	mass := floats.Sum(r.Weights)
	floats.Scale(1/mass, r.Weights)
	d.Rule, d.LogMass = r, d.peak+math.Log(mass)
}

// pave lays the panels, if that has not been done.
func (d *Density) pave() {
	d.paving.Do(func() {
		for i := 1; i < len(d.turns); i++ {
			d.cover(d.turns[i-1], d.turns[i])
		}
		mass := d.before(len(d.panels))
		for i := range d.panels {
			d.panels[i].upTo /= mass
		}
	})
}

// depth returns how far a log density at x is below the peak, allowing for the growth of what is averaged.
func (d *Density) depth(log, x float64) float64 { return d.peak - log - d.growth*max(0, x-d.Mode) }

func (d *Density) at(x float64) point { return point{x, d.logDensity(x)} }

func (d *Density) turningPoints(lo, hi float64) []point {
	scan := make([]point, max(2, int(math.Ceil((hi-lo)/scanStep)))+1)
	last := len(scan) - 1
	for i := range scan {
		scan[i] = d.at(lo + (hi-lo)*float64(i)/float64(last))
	}
	turns := []point{scan[0], scan[last]}
	for i, p := range scan {
		before, after := scan[max(i-1, 0)], scan[min(i+1, last)]
		low, high := min(before.log, after.log), max(before.log, after.log)
		switch {
		case p.log >= high && p.log > low+1e-9:
			turns = append(turns, d.at(Maximise(d.logDensity, before.x, after.x, 1e-7)))
		case p.log >= high && p.log > low, p.log <= low && p.log < high: // the top of a plateau, or a dip
			turns = append(turns, p)
		}
	}
	sort.Slice(turns, func(i, j int) bool { return turns[i].x < turns[j].x })
	return turns
}

// cover lays panels from one point to the next, halving until each is narrow and not steep.
func (d *Density) cover(from, to point) {
	depth := d.depth(max(from.log, to.log), to.x)
	width := to.x - from.x
	if !(depth < negligible) || width <= 0 {
		return
	}
	steep := math.Abs(to.log-from.log) > 7+max(depth, 0)
	if width > maxWidth || (steep && width > 1e-13 && d.halvings < maxHalvings) {
		d.halvings++
		middle := d.at(from.x + width/2)
		d.cover(from, middle)
		d.cover(middle, to)
		return
	}
	upTo := d.before(len(d.panels))
	for i, u := range legendre.Nodes {
		x := from.x + u*width
		weight := width * legendre.Weights[i] * math.Exp(d.logDensity(x)-d.peak)
		d.paved.Nodes = append(d.paved.Nodes, x)
		d.paved.Weights = append(d.paved.Weights, weight)
		upTo += weight
	}
	d.panels = append(d.panels, panel{from, to, upTo})
}

func (d *Density) before(panel int) float64 {
	if panel == 0 {
		return 0
	}
	return d.panels[panel-1].upTo
}

// At returns the normalised density at x, which must be within the interval.
func (d *Density) At(x float64) float64 { return math.Exp(d.logDensity(x) - d.LogMass) }

// CDF returns the probability below x.
func (d *Density) CDF(x float64) float64 {
	d.pave()
	i := sort.Search(len(d.panels), func(i int) bool { return d.panels[i].to.x > x })
	p := d.before(i)
	if i == len(d.panels) || x <= d.panels[i].from.x {
		return p
	}
	from := d.panels[i].from.x
	for k, u := range legendre.Nodes {
		p += (x - from) * legendre.Weights[k] * d.At(from+u*(x-from))
	}
	return p
}

func (d *Density) panelHolding(p float64) int {
	d.pave()
	return sort.Search(len(d.panels)-1, func(i int) bool { return d.panels[i].upTo >= p })
}

// Quantile returns the point with probability p below it.
func (d *Density) Quantile(p float64) float64 {
	i := d.panelHolding(p)
	from, to := d.panels[i].from.x, d.panels[i].to.x
	excess := func(x float64) float64 { return d.CDF(x) - p }
	return Root(excess, from, d.before(i)-p, to, max(d.panels[i].upTo-p, 0), 1e-12*(to-from))
}
