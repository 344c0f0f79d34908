package limits

import (
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
)

// calibration reads the observation band along one input. Its methods answer NaN where the model has no value.
type calibration struct {
	result            *analysis.Result
	slice             dataset.Slice
	axis              dataset.Variable
	level, replicates float64
	errors            profile
	grid              []float64 // rising from 0, where the model has a value
	least             float64   // the first step of the grid
	direction         float64   // 1 if the response rises from the blank's, and −1 if it falls
}

func newCalibration(r *analysis.Result, slice dataset.Slice, replicates int) *calibration {
	c := &calibration{
		result:     r,
		slice:      slice,
		axis:       r.Data.Variables[slice.Axis],
		level:      r.Settings.Level,
		replicates: float64(replicates),
		errors:     newProfile(r.Data, slice),
	}
	c.grid = slices.DeleteFunc(c.steps(), func(x float64) bool { return math.IsNaN(c.centre(x)) })
	if len(c.grid) > 1 {
		c.direction = c.findDirection()
	}
	return c
}

// steps are geometric, since standards may span decades. They are finest among the standards, where a curve can turn.
func (c *calibration) steps() []float64 {
	lowest := c.axis.Max
	for _, row := range c.result.Data.Rows {
		if x := row.Point[c.slice.Axis]; x > 0 {
			lowest = min(lowest, x)
		}
	}
	c.least = max(lowest, c.axis.Max*1e-20) * 1e-6
	steps := []float64{0}
	for x := c.least; x/reach < c.axis.Max && c.least > 0; {
		steps = append(steps, x)
		switch {
		case x < lowest/10:
			x *= 4
		case x < c.axis.Max:
			x = min(x*1.5, x+c.axis.Max/32, c.axis.Max)
		default:
			x *= 1.25
		}
	}
	return append(steps, reach*c.axis.Max)
}

// findDirection takes the side on which the curve first leaves the blank's band, or else the side on which the standards end.
func (c *calibration) findDirection() float64 {
	start := c.grid[0]
	if start > 0 { // without a blank, the lowest standard stands in
		start = max(start, c.axis.Min)
	}
	lower, upper := c.edge(start, -1), c.edge(start, 1)
	for _, x := range c.grid {
		if x <= start || x > c.axis.Max || start == 0 && x < c.axis.Min {
			continue
		}
		if y := c.centre(x); y < lower || y > upper {
			return math.Copysign(1, y-lower)
		}
	}
	if c.centre(c.axis.Max) < c.centre(start) {
		return -1
	}
	return 1
}

// read applies a function to the curve at x and to the mean of the replicates there.
func (c *calibration) read(x float64, f func(curve, reading analysis.Quantity) float64) float64 {
	row := analysis.Query(c.slice.At(x))
	row.Error = c.errors.at(x)
	at, err := c.result.At(row)
	if err != nil {
		return math.NaN()
	}
	return f(at.Latent, at.Reading(row.Error, c.replicates))
}

func (c *calibration) centre(x float64) float64 {
	return c.read(x, func(curve, _ analysis.Quantity) float64 { return curve.Centre() })
}

// edge returns the one-sided bound of a reading: the upper for a side of 1, and the lower for −1.
func (c *calibration) edge(x, side float64) float64 {
	return c.read(x, func(_, reading analysis.Quantity) float64 { return reading.Quantile(0.5 + side*(c.level-0.5)) })
}

func (c *calibration) halfWidth(x float64) float64 {
	return c.read(x, func(_, reading analysis.Quantity) float64 {
		lower, upper := reading.Interval(c.level)
		return (upper - lower) / 2
	})
}

func (c *calibration) slope(x float64) float64 {
	if x == 0 {
		return 0 // it is only ever multiplied by x
	}
	step := x * 1e-4
	return (c.centre(x+step) - c.centre(x-step)) / (2 * step)
}

// A profile is the stated errors of the standards along the axis. A reading near the blank is as noisy as
// the standards there, which a typical error would overstate. It is empty without errors, or if the inputs give them.
type profile struct{ inputs, errors []float64 }

// newProfile takes the root mean square at each input, among the standards of the categories held if there are any.
func newProfile(d *dataset.Data, slice dataset.Slice) (p profile) {
	if d.Errors == nil || !math.IsNaN(d.Errors.At(slice.Held)) {
		return p
	}
	others := d.Others(slice)
	rows := slices.DeleteFunc(slices.Clone(d.Rows), func(row dataset.Row) bool {
		return slices.ContainsFunc(others, func(v int) bool {
			return d.Variables[v].Kind == formula.Category && row.Point[v] != slice.Held[v]
		})
	})
	if len(rows) == 0 {
		rows = d.Rows
	}
	squares, counts := map[float64]float64{}, map[float64]float64{}
	for _, row := range rows {
		squares[row.Point[slice.Axis]] += row.Error * row.Error
		counts[row.Point[slice.Axis]]++
	}
	p.inputs = slices.Sorted(maps.Keys(counts))
	for _, x := range p.inputs {
		p.errors = append(p.errors, math.Sqrt(squares[x]/counts[x]))
	}
	return p
}

// at joins the errors by straight lines, and keeps to the nearest beyond them.
func (p profile) at(x float64) float64 {
	switch i, _ := slices.BinarySearch(p.inputs, x); {
	case len(p.inputs) == 0:
		return math.NaN()
	case i == 0:
		return p.errors[0]
	case i == len(p.inputs):
		return p.errors[i-1]
	default:
		share := (x - p.inputs[i-1]) / (p.inputs[i] - p.inputs[i-1])
		return p.errors[i-1] + share*(p.errors[i]-p.errors[i-1])
	}
}
