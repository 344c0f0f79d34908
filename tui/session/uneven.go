package session

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

// Uneven is noise that may grow with the signal.
type Uneven struct {
	Shape analysis.Shape
	// Top is the sd at the greatest signal, and Even the one sd that least squares gives every row.
	// Under a transform no one sd stands for even noise on the chart, and Even is 0.
	Top, Even float64
}

func newUneven(r *analysis.Result) *Uneven {
	growth := r.Posterior.NoiseGrowth()
	if growth == nil {
		return nil
	}
	even := math.Sqrt(r.Solver.ResidualSumOfSquares() / float64(r.Fitted()-r.Solver.Rank()))
	if r.Transformed() {
		even = 0
	}
	return &Uneven{analysis.ShapeOf(growth), growth.Top, even}
}

// MayBeUneven reports whether the noise is modelled as growing, or was made even by choice.
func (f *Fit) MayBeUneven() bool {
	return f.Uneven != nil || (f.Settings.Uneven == recipe.None && !f.AsSeries())
}

// ToggleUneven switches between noise that may grow with the signal, and even noise.
func ToggleUneven(s *Session) {
	switch f := s.View.Fit; {
	case f.Data.Spec.Errors != "":
		s.View.Say("The errors " + f.Data.Spec.Errors + " already state how the noise varies.")
	case f.AsSeries():
		s.View.Say("A series learns whether its swings grow with the level. Press i for the plain model first.")
	case f.Fitted == 0:
		s.View.Say("The shape of the noise is learned from the rows. Press p to fit them.")
	case f.Settings.Tune:
		s.View.Say("The prior cannot be tuned under uneven noise. Press t to stop tuning first.")
	case f.Uneven != nil || f.Settings.Uneven == recipe.Learn:
		s.change(change.ofUneven, func(next *State) { next.Recipe.Settings.Uneven = recipe.None })
	default:
		s.change(change.ofUneven, func(next *State) { next.Recipe.Settings.Uneven = recipe.Learn })
	}
}

func (c change) ofUneven() string {
	even, uneven, back := c.after, c.before, "N lets it grow."
	if c.after.Uneven != nil {
		even, uneven, back = c.before, c.after, "N makes it even."
	}
	switch {
	case uneven.Uneven == nil && c.after.Settings.Uneven == recipe.Learn:
		return "These rows cannot show whether the noise grows with the signal, so it stays even."
	case uneven.Uneven == nil:
		return "The noise is taken as even."
	}
	signal := uneven.result.Posterior.NoiseGrowth().Signal
	bySignal := func(a, b dataset.Row) int { return cmp.Compare(signal.At(a.Design), signal.At(b.Design)) }
	ends := func(f *Fit) (bottom, top string) {
		reach := func(row dataset.Row) string {
			p, _ := f.result.PredictAt(row.Point) // it was fitted
			return "±" + text.Digits(text.Round((p.Observation.Upper-p.Observation.Lower)/2, 2), 6)
		}
		return reach(slices.MinFunc(uneven.result.Shown, bySignal)), reach(slices.MaxFunc(uneven.result.Shown, bySignal))
	}
	evenBottom, evenTop := ends(even)
	bottom, top := ends(uneven)
	return fmt.Sprintf(
		"Even noise claims a reading to %s at the lowest signal and %s at the highest (%s). Free to grow, it is %s and %s. %s",
		evenBottom, evenTop, text.Level(c.after.Settings.Level), bottom, top, back)
}
