package tui

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/plotdata"
)

// camera is the axes and the probe. The axes hold still while the prior or the
// noise changes, since a band cannot be seen to widen on an axis that widens with it.
type camera struct {
	scene.Frame
	probe    float64
	steered  bool         // whether the user has chosen the axes or the probe
	withData *scene.Frame // to return to after looking at the prior alone
	refits   int          // counts requests to refit, for views with axes of their own
}

// follow moves the camera only as far as a change of fit demands.
func (c *camera) follow(before, after *fit) {
	switch {
	case !after.comparable(before):
		c.reset(after)
	case after.Result.Settings.PriorOnly && !before.Result.Settings.PriorOnly:
		frame := c.Frame
		c.withData, c.Frame = &frame, after.Scene.FrameFor(c.X)
	case before.Result.Settings.PriorOnly && !after.Result.Settings.PriorOnly:
		if c.Frame = after.Scene.FrameFor(c.X); c.withData != nil && c.withData.X == c.X {
			c.Frame = *c.withData
		}
	case after.Data.Count != before.Data.Count && after.Data.Spec.Edits.Equal(before.Data.Spec.Edits) && after.Data.Spec.Formula == before.Data.Spec.Formula: // rows arrived
		if !c.steered {
			c.reset(after)
		} else if frame := after.Scene.FrameFor(c.X); !c.Y.Contains(frame.Y.At(0.1)) || !c.Y.Contains(frame.Y.At(0.9)) || frame.Y.Width() < c.Y.Width()/3 {
			c.Frame = frame
		}
	case !slices.Equal(before.Scene.Slice.Held, after.Scene.Slice.Held) && after.Data.Spec.Edits.Equal(before.Data.Spec.Edits) && len(after.Data.Inputs) > 1:
		c.Frame = after.Scene.FrameFor(c.X)
	}
}

func (c *camera) reset(f *fit) {
	c.refit(f)
	c.probe, c.steered, c.withData = plotdata.Snap(f.Scene.Extent().At(0.5), c.step(f)), false, nil
}

func (c *camera) refit(f *fit) {
	c.Frame, c.refits = f.Scene.Frame(), c.refits+1
	if !c.X.Contains(c.probe) {
		c.probe = plotdata.Snap(f.Scene.Extent().At(0.5), c.step(f))
	}
}

// step is how far one key moves the probe.
func (c *camera) step(f *fit) float64 { return f.Scene.Step(c.X.Width() / 50) }

// aim puts the probe at x, and pans as far as is needed to show it.
func (c *camera) aim(f *fit, x float64) {
	if f.Scene.Axis.Kind == formula.Category {
		x = min(max(math.Round(x), 0), f.Scene.Axis.Max)
	}
	if !f.Scene.Drawable(plotdata.Range{Min: x - c.X.Width(), Max: x + c.X.Width()}) {
		return
	}
	c.probe, c.steered = x, true
	if c.X.Contains(x) {
		return
	}
	inner := c.X.Zoom(c.X.At(0.5), 0.98)
	shift := x - min(max(x, inner.Min), inner.Max)
	c.X = plotdata.Range{Min: c.X.Min + shift, Max: c.X.Max + shift}
	if r, ok := f.readAt(x); ok && (!c.Y.Contains(r.Centre) || !c.SD.Contains(r.latentSD)) {
		c.Frame = f.Scene.FrameFor(c.X)
	}
}

// show brings a point into view.
func (c *camera) show(f *fit, point plotdata.Point) {
	if x := c.X.Include(point.X); (x != c.X || !c.Y.Contains(point.Y)) && f.Scene.Drawable(x) {
		if x != c.X {
			x = x.Pad(0.05)
		}
		c.Frame = f.Scene.FrameFor(x)
	}
}

// zoom scales the horizontal axis about a pivot, and fits the vertical ones to it.
func (c *camera) zoom(f *fit, pivot, factor float64) {
	if x := c.X.Zoom(pivot, factor); f.Scene.Drawable(x) {
		c.Frame, c.steered = f.Scene.FrameFor(x), true
	}
}
