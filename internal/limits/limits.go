// Package limits finds how small an input a calibration can tell from a blank, and how small a one it can measure.
package limits

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/text"
)

const (
	// precision is the ratio of the quantification limit to the half-width there.
	precision = 3
	// reach is how many times the highest standard the search goes to.
	reach = 1000
)

// Limit is an input, or the reason why there is none.
type Limit struct {
	At      float64 // NaN if there is none
	Absence string  // then why, as a clause
}

// Exists reports whether the limit has a value.
func (l Limit) Exists() bool { return l.Absence == "" }

func absent(format string, args ...any) Limit {
	return Limit{math.NaN(), fmt.Sprintf(format, args...)}
}

// Limits are those of the mean of some replicate readings. The blank is where the input is 0.
type Limits struct {
	// Falling reports that the response moves down from the blank's.
	Falling bool
	// Blank is the curve at 0, and DecisionResponse what a blank's reading stays short of, with the level's probability.
	// They are NaN if the model has no value at 0.
	Blank, DecisionResponse float64
	// Decision is where the curve reaches DecisionResponse, and Detection where a reading passes it with the level's probability.
	Decision, Detection Limit
	// Quantification is the least input that is three times the band's half-width there, divided by the slope.
	Quantification Limit
	// QuantifiedTo is where that precision is lost again, if that is below the highest standard; otherwise NaN.
	QuantifiedTo float64
}

// Check says why some data have no limits along an axis, if they cannot.
func Check(d *dataset.Data, axis int, level float64) error {
	switch {
	case axis == dataset.NoAxis || d.Variables[axis].Kind != formula.Number:
		return errors.New("limits need an input that is a number, and 0 for a blank")
	case d.Variables[axis].Max <= 0:
		return fmt.Errorf("limits need standards above the blank, and no %s is above 0", d.Variables[axis].Name)
	case level <= 0.5:
		return errors.New("limits need a one-sided level above 0.5")
	}
	return nil
}

// Find returns the limits along a slice, at the result's level.
func Find(r *analysis.Result, slice dataset.Slice, replicates int) (Limits, error) {
	if err := Check(r.Data, slice.Axis, r.Settings.Level); err != nil {
		return Limits{}, err
	}
	c := newCalibration(r, slice, replicates)
	if len(c.grid) < 2 {
		return Limits{}, fmt.Errorf("the model has no value where %s is above 0", c.axis.Name)
	}
	l := Limits{Falling: c.direction < 0, Blank: c.centre(0), DecisionResponse: c.edge(0, c.direction)}
	l.Decision, l.Detection = c.detect(l.DecisionResponse)
	l.Quantification, l.QuantifiedTo = c.quantify()
	return l, nil
}

func (c *calibration) detect(threshold float64) (decision, detection Limit) {
	if math.IsNaN(threshold) {
		none := absent("the model has no value for a blank, at %s = 0", c.axis.Name)
		return none, none
	}
	first := func(response func(float64) float64, absence string) Limit {
		zeros, metAtFirst := c.zeros(func(x float64) float64 { return c.direction * (response(x) - threshold) })
		if metAtFirst { // the blank's band has no width
			return Limit{At: 0}
		}
		if len(zeros) == 0 {
			return absent("%s, %s", absence, c.searched())
		}
		return Limit{At: zeros[0]}
	}
	nearEdge := func(x float64) float64 { return c.edge(x, -c.direction) }
	return first(c.centre, "the curve does not leave the blank's band"),
		first(nearEdge, "no reading is "+text.Level(c.level)+" sure to leave the blank's band")
}

func (c *calibration) quantify() (from Limit, to float64) {
	zeros, metAtFirst := c.zeros(func(x float64) float64 { return c.direction*c.slope(x)*x/precision - c.halfWidth(x) })
	switch {
	case metAtFirst:
		from = absent("the model is precise to a third even at %s = %s, so it shows no floor of noise", c.axis.Name, text.Number(c.least))
	case len(zeros) == 0:
		from = absent("no %s is known to within a third of itself, %s", c.axis.Name, c.searched())
	default:
		from, zeros = Limit{At: zeros[0]}, zeros[1:]
	}
	if len(zeros) > 0 && zeros[0] < c.axis.Max {
		return from, zeros[0]
	}
	return from, math.NaN()
}

// zeros returns where f changes sign along the grid, and whether it is positive at the start.
func (c *calibration) zeros(f func(float64) float64) (zeros []float64, startsPositive bool) {
	var xs, ys []float64
	for _, x := range c.grid {
		y := f(x)
		if !numeric.Finite(y) || x == 0 && y == 0 { // a band of no width at the blank decides nothing
			continue
		}
		xs, ys = append(xs, x), append(ys, y)
		if x >= c.axis.Max && slices.Max(ys) > 0 {
			break
		}
	}
	return numeric.Zeros(f, xs, ys, 1e-11), len(ys) > 0 && ys[0] >= 0
}

func (c *calibration) searched() string {
	return "for " + c.axis.Name + " up to " + text.Number(c.grid[len(c.grid)-1])
}
