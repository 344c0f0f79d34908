package session

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
)

// Contrast is a slope or a difference at the probe.
type Contrast struct {
	analysis.Change
	Name   string // "slope", "ratio"
	Unit   string // "a day", for a slope along a time
	From   string // what is subtracted, as far as it differs from the probe
	Upward string // the chance of being positive, in words
}

// Slope returns the slope of a fit at x, and whether it has one.
func (Worker) Slope(f *Fit, x float64) (Contrast, bool) {
	c, ok := f.contrastAt(x, analysis.Contrast{Slope: true, Axis: f.Slice.Axis})
	if f.Axis.Unit == 0 {
		if f.result.GivesRatios() {
			c.Unit = "a unit"
		}
		return c, ok
	}
	var factor float64
	factor, c.Unit = f.Axis.RateUnit()
	for _, value := range []*float64{&c.Centre, &c.Latent.Lower, &c.Latent.Upper} {
		if f.result.GivesRatios() {
			*value = math.Pow(*value, factor)
		} else {
			*value *= factor
		}
	}
	return c, ok
}

// Difference returns a fit's curve at x less its curve at the pinned point. There is none without a pin, or at the pin itself.
func (Worker) Difference(f *Fit, x float64) (Contrast, bool) { return f.differenceAt(x) }

func (f *Fit) differenceAt(x float64) (Contrast, bool) {
	pinned := f.Baseline()
	if pinned == nil {
		return Contrast{}, false
	}
	here, pin, minus := f.scene.Point(x), pinned.scene.Point(f.State.pinnedProbe), map[int]float64{}
	for _, old := range pinned.Data.Inputs { // by name, since the formula or the levels may have changed
		was := pinned.Data.Variables[old]
		v, err := f.Data.FindInput(was.Name)
		if err != nil {
			continue
		}
		value := pin[old]
		if now := f.Data.Variables[v]; now.Kind != was.Kind || now.Levels != nil {
			if value, err = now.Parse(was.Exact(value)); err != nil {
				return Contrast{}, false
			}
		}
		// An input that was left at its typical value is not meant to differ just because the rows have changed.
		untouched := v != f.Slice.Axis && pin[old] == was.Typical && f.State.Recipe.Held == pinned.State.Recipe.Held
		if value != here[v] && !untouched {
			minus[v] = value
		}
	}
	if len(minus) == 0 {
		return Contrast{}, false
	}
	asked := analysis.Contrast{Minus: minus}
	c, ok := f.contrastAt(x, asked)
	c.From = f.Data.Describe(asked.Subtracted(here), slices.Sorted(maps.Keys(minus)))
	return c, ok
}

func (f *Fit) contrastAt(x float64, asked analysis.Contrast) (Contrast, bool) {
	changes, err := f.result.Changes(asked, []dataset.Row{analysis.Query(f.scene.Point(x))}, math.NaN())
	if err != nil {
		return Contrast{}, false
	}
	upward := " positive"
	if f.result.GivesRatios() {
		upward = " above 1"
	}
	return Contrast{Change: changes[0], Name: f.result.NameContrast(asked), Upward: text.Chance(changes[0].Positive) + upward}, true
}

// Value spells the centre to the precision that the interval warrants.
func (c Contrast) Value() string { return text.Within(c.Centre, (c.Latent.Upper-c.Latent.Lower)/4) }

// describeDifference words the difference between x and the pinned point; "" if there is none.
func describeDifference(f *Fit, x float64) string {
	c, ok := f.differenceAt(x)
	if !ok {
		return ""
	}
	return fmt.Sprintf("At %s, against %s, the %s is %s (%s: %s), %s.", f.Place(x), c.From, f.result.DescribeContrast(analysis.Contrast{}),
		c.Value(), text.Level(f.Settings.Level), text.Interval(c.Latent.Lower, c.Latent.Upper), c.Upward)
}
