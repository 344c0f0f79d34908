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
		if !now.Y.Contains(next.Y.At(0.1)) || !now.Y.Contains(next.Y.At(0.9)) || next.Y.Width() < now.Y.Width()/3 {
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
		c.Probe = f.scene.Extent().At(0.5)
		if f.OverTime {
			c.Probe = f.scene.Ahead()
		}
		c.Probe = plotdata.Snap(c.Probe, c.step(f))
	}
}

// step is how far one key moves the probe.
func (c *Camera) step(f *Fit) float64 { return f.scene.Step(c.Frame.X.Width() / 50) }

// aim puts the probe at x, and pans as far as is needed to show it.
func (c *Camera) aim(f *Fit, x float64) {
	if f.Axis.Kind == formula.Category {
		x = min(max(math.Round(x), 0), f.Axis.Max)
	}
	shown := c.Frame.X
	if !f.scene.Drawable(plotdata.Range{Min: x - shown.Width(), Max: x + shown.Width()}) {
		return
	}
	c.Probe = x
	c.steered = true
	if shown.Contains(x) {
		return
	}
	inner := shown.Zoom(shown.At(0.5), 0.98)
	shift := x - min(max(x, inner.Min), inner.Max)
	c.Frame.X = plotdata.Range{Min: shown.Min + shift, Max: shown.Max + shift}
	if r, ok := f.readAt(x); ok && (!c.Frame.Y.Contains(r.Prediction.Centre) || !c.Frame.SD.Contains(r.LatentSD)) {
		c.Frame = f.scene.FrameFor(c.Frame.X)
	}
}

// jump aims at x, widening the view so that the data stay in it.
func (c *Camera) jump(f *Fit, x float64) {
	if wide := f.scene.Frame().X.Include(x).Pad(0.08); !c.Frame.X.Contains(x) && f.scene.Drawable(wide) {
		c.Frame = f.scene.FrameFor(wide)
	}
	c.aim(f, x)
}

// show brings a point into view.
func (c *Camera) show(f *Fit, point plotdata.Point) {
	if x := c.Frame.X.Include(point.X); (x != c.Frame.X || !c.Frame.Y.Contains(point.Y)) && f.scene.Drawable(x) {
		if x != c.Frame.X {
			x = x.Pad(0.05)
		}
		c.Frame = f.scene.FrameFor(x)
	}
}

// zoom scales the horizontal axis about a pivot, and fits the vertical ones to it.
func (c *Camera) zoom(f *Fit, pivot, factor float64) {
	if x := c.Frame.X.Zoom(pivot, factor); f.scene.Drawable(x) {
		c.Frame = f.scene.FrameFor(x)
		c.steered = true
	}
}
