package session

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/plotdata"
)

// Camera is the axes and the probe. The axes hold still while the prior or the noise changes, since a band cannot be seen
// to widen on an axis that widens with it. Moving it evaluates bands, so only a decision does that.
type Camera struct {
	Frame    scene.Frame
	Probe    float64
	Refits   int          // counts requests to refit, for views with axes of their own
	steered  bool         // whether the user has chosen the axes or the probe
	withData *scene.Frame // to return to after looking at the prior alone
}

// follow moves the camera only as far as a change of fit demands.
func (c *Camera) follow(before, after *Fit) {
	if !after.Comparable(before) || after.Data.Spec.Group != before.Data.Spec.Group {
		c.reset(after)
		return
	}
	now, sameEdits := c.Frame, after.Data.Spec.Edits.Equal(before.Data.Spec.Edits)
	rowsArrived := after.Data.Count != before.Data.Count && sameEdits && after.Data.Spec.Formula == before.Data.Spec.Formula
	switch {
	case after.scene.Logs != before.scene.Logs:
		c.withData = nil
		c.refit(after)
	case after.Settings.PriorOnly && !before.Settings.PriorOnly:
		c.withData = &now
		c.Frame = after.scene.FrameFor(now.X)
	case before.Settings.PriorOnly && !after.Settings.PriorOnly && c.withData != nil && c.withData.X == now.X:
		c.Frame = *c.withData
	case before.Settings.PriorOnly && !after.Settings.PriorOnly:
		c.Frame = after.scene.FrameFor(now.X)
	case rowsArrived && !c.steered:
		c.reset(after)
	case rowsArrived:
		next := after.scene.FrameFor(now.X)
		if !now.Y.Contains(next.Y.At(0.1)) || !now.Y.Contains(next.Y.At(0.9)) || now.Y.Share(next.Y.Range) < 1.0/3 {
			c.Frame = next
		}
	case !slices.Equal(before.Slice.Held, after.Slice.Held) && sameEdits && len(after.Data.Inputs) > 1:
		c.Frame = after.scene.FrameFor(now.X)
	}
}

func (c *Camera) reset(f *Fit) {
	*c = Camera{Probe: math.NaN(), Refits: c.Refits}
	c.refit(f)
}

func (c *Camera) refit(f *Fit) {
	c.Frame = f.scene.Frame()
	c.Refits++
	if !c.Frame.X.Contains(c.Probe) {
		c.Probe = f.scene.Covered().At(0.5)
		if f.OverTime {
			c.Probe = f.scene.Ahead()
		}
		c.Probe = c.stepped(f, 0)
	}
}

// probeSteps is the most presses of a key that take the probe across the chart.
const probeSteps = 50

// step is how far one key moves the probe on a linear axis.
func (c *Camera) step(f *Fit) float64 { return f.scene.Step(c.Frame.X.WidthAt(c.Probe) / probeSteps) }

// stepped returns the round place that is some steps from the probe. On a log axis, a step is a round share of a decade.
func (c *Camera) stepped(f *Fit, steps int) float64 {
	if !c.Frame.X.Log {
		return plotdata.Snap(c.Probe+float64(steps)*c.step(f), c.step(f))
	}
	step := plotdata.Step(math.Log10(c.Frame.X.Max/c.Frame.X.Min) / probeSteps)
	x := math.Pow(10, step*(math.Round(math.Log10(c.Probe)/step)+float64(steps)))
	return plotdata.Snap(x, math.Pow10(int(math.Floor(math.Log10(x*min(step, 1))))))
}

// aim puts the probe at x, and pans as far as is needed to show it.
func (c *Camera) aim(f *Fit, x float64) {
	if f.Axis.Kind == formula.Category {
		x = min(max(math.Round(x), 0), f.Axis.Max)
	}
	shown := c.Frame.X
	if !f.scene.Drawable(plotdata.Range{Min: shown.Pan(shown.Max, x).Min, Max: shown.Pan(shown.Min, x).Max}) {
		return
	}
	c.Probe = x
	c.steered = true
	if shown.Contains(x) {
		return
	}
	inner := shown.Zoom(shown.At(0.5), 0.98)
	c.Frame.X = shown.Pan(min(max(x, inner.Min), inner.Max), x)
	if r, ok := f.readAt(x); ok && (!c.Frame.Y.Contains(r.Prediction.Centre) || !c.Frame.SD.Contains(r.LatentSD)) {
		c.Frame = f.scene.FrameFor(c.Frame.X)
	}
}

// jump aims at x, widening the view so that the data stay in it.
func (c *Camera) jump(f *Fit, x float64) {
	if c.Frame.X.Log && x <= 0 { // the axis has no such place
		return
	}
	if wide := f.scene.Around(f.scene.Frame().X.Include(x), 0.08); !c.Frame.X.Contains(x) && f.scene.Drawable(wide.Range) {
		c.Frame = f.scene.FrameFor(wide)
	}
	c.aim(f, x)
}

// show brings a point into view.
func (c *Camera) show(f *Fit, point plotdata.Point) {
	if x := c.Frame.X.Include(point.X); (x != c.Frame.X || !c.Frame.Y.Contains(point.Y)) && f.scene.Drawable(x.Range) {
		if x != c.Frame.X {
			x = f.scene.Around(x, 0.05)
		}
		c.Frame = f.scene.FrameFor(x)
	}
}

// zoom scales the horizontal axis about a pivot, and fits the vertical ones to it.
func (c *Camera) zoom(f *Fit, pivot, factor float64) {
	if x := c.Frame.X.Zoom(pivot, factor); f.scene.Drawable(x.Range) {
		c.Frame = f.scene.FrameFor(x)
		c.steered = true
	}
}
