package numeric

import (
	"math"
)

// NewBell is [NewDensity] for a density that is known to have one peak, near guess and about as wide as sd.
// Its logarithm must be built from terms such as x and exp(±2x), as that of the logarithm of a scale is.
// If it dies out within the interval, it costs a tenth as much, and its Rule has under 30 nodes.
func NewBell(logDensity func(float64) float64, guess, sd, lo, hi, growth float64) *Density {
	d := &Density{logDensity: logDensity, growth: growth}
	curvature, found := d.climb(guess, sd)
	if !found || d.Mode <= lo || d.Mode >= hi {
		return NewDensity(logDensity, lo, hi, growth)
	}
	d.turns = []point{d.at(lo), {d.Mode, d.peak}, d.at(hi)}
	rule, diesOut := d.march(curvature)
	if !diesOut {
		d.pave()
		rule = d.paved
	}
	d.adopt(rule)
	return d
}

// climb finds the mode by Newton's method, and returns the curvature there.
func (d *Density) climb(x, sd float64) (curvature float64, found bool) {
	for range 8 {
		h := min(sd/4, 2e-4)
		left, middle, right := d.logDensity(x-h), d.logDensity(x), d.logDensity(x+h)
		curvature = (2*middle - left - right) / (h * h)
		if !(curvature*h*h > 1e-13*math.Abs(middle)) { // or else it is lost in rounding
			break
		}
		sd = 1 / math.Sqrt(curvature)
		step := (right - left) / (2 * h) / curvature
		x += min(max(step, -0.5), 0.5)
		if math.Abs(step) < sd/100 {
			d.Mode, d.peak = x, d.logDensity(x)
			return curvature, true
		}
	}
	return 0, false
}

// march lays a trapezoid rule outwards from the mode, and reports whether the density dies out within the interval.
// Then the error is the density's Fourier transform at 2π/step, which for the log of a gamma variable is below 2e-15.
func (d *Density) march(curvature float64) (_ Rule, diesOut bool) {
	lo, hi := d.turns[0], d.turns[2]
	if !(min(d.depth(lo.log, lo.x), d.depth(hi.log, hi.x)) > negligible) {
		return Rule{}, false
	}
	step := math.Pi / math.Sqrt(17*curvature+700)
	const usual = 32
	r := Rule{append(make([]float64, 0, usual), d.Mode), append(make([]float64, 0, usual), step)}
	for _, stride := range [2]float64{-step, step} {
		for k, depth := 1.0, 0.0; depth < negligible; k++ {
			p := d.at(min(max(d.Mode+k*stride, lo.x), hi.x))
			r.Nodes, r.Weights = append(r.Nodes, p.x), append(r.Weights, step*math.Exp(p.log-d.peak))
			depth = d.depth(p.log, p.x)
		}
	}
	return r, true
}
