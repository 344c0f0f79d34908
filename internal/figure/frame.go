package figure

import (
	"math"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/plotdata"
)

// SetFrames frames the charts and their targets, within a stated range for either axis unless that is zero.
// Groups share an axis, unless that would squeeze one of them.
func SetFrames(charts []Chart, x, y plotdata.Range) {
	across, up := make([]plotdata.Scale, len(charts)), make([]plotdata.Scale, len(charts))
	for i, c := range charts {
		across[i] = c.reach(c.Scene.Frame().X)
	}
	if charts[0].Scene.Axis.Kind != formula.Category { // each group numbers its own levels
		share(across)
	}
	for i := range charts {
		if x != (plotdata.Range{}) {
			across[i].Range = x
		}
		charts[i].Frame = charts[i].Scene.FrameFor(across[i])
		up[i] = charts[i].rise(charts[i].Frame.Y)
	}
	share(up)
	for i := range charts {
		if y != (plotdata.Range{}) {
			up[i].Range = y
		}
		charts[i].Frame.Y = up[i]
	}
}

func share(scales []plotdata.Scale) {
	const leastShare = 0.15
	all := scales[0]
	for _, own := range scales {
		all = all.Include(own.Min, own.Max)
	}
	for _, own := range scales {
		if own.Log != all.Log || all.Share(own.Range) < leastShare {
			return
		}
	}
	for i := range scales {
		scales[i] = all
	}
}

// reach widens a horizontal axis to show where the targets are met. A long tail of a range may leave it.
func (c Chart) reach(x plotdata.Scale) plotdata.Scale {
	wide := x
	for _, t := range c.Targets {
		crossing := t.crossings(c.Scene)[0]
		if !x.Pad(10).Contains(crossing.At) { // further off, the data would shrink to a sliver
			continue
		}
		met := x.Include(crossing.At)
		for _, end := range []float64{crossing.At, crossing.Observation.From, crossing.Observation.To} {
			if numeric.Finite(end) && !x.Contains(end) {
				place := min(max(met.Fraction(end), -0.4), 1.4)
				wide = wide.Include(met.At(place + math.Copysign(0.03, place-0.5)))
			}
		}
	}
	if !c.Scene.Drawable(wide.Range) {
		return x
	}
	return wide
}

// rise widens a vertical axis to show the targets.
func (c Chart) rise(y plotdata.Scale) plotdata.Scale {
	for _, t := range c.Targets {
		if with := y.Include(t.Value); with.Contains(t.Value) {
			y = y.Include(with.At(with.Fraction(t.Value)-0.04), with.At(with.Fraction(t.Value)+0.08))
		}
	}
	return y
}
