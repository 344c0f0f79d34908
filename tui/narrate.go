package tui

import (
	"fmt"
	"math"
	"strings"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// change is a step from one fit to the next.
type change struct {
	before, after *fit
	camera        *camera
}

// narrator says what a change did and what that means, from the real numbers.
type narrator func(change) string

// sentence ends an error's text with a full stop. Its case is left alone, since it may start with a name.
func sentence(s string) string { return strings.TrimSuffix(s, ".") + "." }

func fromTo(before, after float64) string {
	precision := math.Abs(after - before)
	if precision < 1e-3*math.Abs(after) {
		precision = 0
	}
	if from, to := text.Within(before, precision), text.Within(after, precision); from != to {
		return from + " → " + to
	}
	return "stays " + text.Number(after)
}

// readings returns the predictions at the probe; those that do not exist have NaN widths.
func (c change) readings() (before, after reading) {
	read := func(f *fit) reading {
		if !f.comparable(c.after) {
			return noReading
		}
		r, _ := f.readAt(c.camera.probe)
		return r
	}
	return read(c.before), read(c.after)
}

func (c change) latent() string {
	before, after := c.readings()
	return "latent " + c.after.widthName() + " " + fromTo(before.latentSD, after.latentSD)
}

func (c change) observation() string {
	before, after := c.readings()
	return "observation " + c.after.widthName() + " " + fromTo(before.observationSD, after.observationSD)
}

func (c change) evidence() (words string, gain float64) {
	before, after := c.before.Result.Posterior.LogEvidence(), c.after.Result.Posterior.LogEvidence()
	return "log evidence " + fromTo(before, after), after - before
}

// widthName is the short name of what stands for a standard deviation.
func (f *fit) widthName() string {
	if f.Result.TailsDominate() {
		return "±68%"
	}
	return "sd"
}

func (f *fit) priorName() string {
	switch prior := f.Result.Model.Prior; prior.Kind() {
	case regression.ScalePrior:
		return "τ = " + text.Number(prior.Scale())
	case regression.AutoPrior:
		return "auto(" + text.Number(prior.Scale()) + ")"
	default:
		return "flat"
	}
}

func (f *fit) noiseName() string {
	if f.Result.Posterior.Noise().Known() {
		return "σ = " + text.Number(f.Result.NoiseEstimate())
	}
	return "σ learned"
}

func (f *fit) summary() string {
	return fmt.Sprintf("%s, %s, prior %s, %s.", f.Data.Spec.Formula, f.Result.DescribeRows(), f.priorName(), f.noiseName())
}

func (f *fit) describeRange(r plotdata.Range) string {
	return f.Scene.Axis.Within(r.Min, r.Width()/4) + " to " + f.Scene.Axis.Within(r.Max, r.Width()/4)
}

func (c change) ofPrior() string {
	start := fmt.Sprintf("Prior %s → %s: %s.", c.before.priorName(), strings.TrimPrefix(c.after.priorName(), "τ = "), c.latent())
	evidence, gain := c.evidence()
	before, after := c.readings()
	share := c.after.Result.Posterior.PriorShare()
	switch {
	case c.after.Result.Fitted() == 0:
		return start + " With no data, the prior alone sets the bands."
	case max(share, c.before.Result.Posterior.PriorShare()) < 0.01:
		return fmt.Sprintf("%s With %s the prior hardly matters: it has %s of the say.", start, text.Count(c.after.Result.Fitted(), "row"), text.Percent(share))
	case math.IsNaN(gain):
		return fmt.Sprintf("%s The prior has %s of the say.", start, text.Percent(share))
	case after.latentSD < before.latentSD && gain < 0:
		return fmt.Sprintf("%s A tighter posterior is not a better model: %s.", start, evidence)
	case gain < 0:
		return fmt.Sprintf("%s The prior has %s of the say, and suits the data less: %s.", start, text.Percent(share), evidence)
	default:
		return fmt.Sprintf("%s The prior has %s of the say, and suits the data better: %s.", start, text.Percent(share), evidence)
	}
}

func (c change) ofNoise() string {
	noise, sigma := c.after.Result.Posterior.Noise(), c.after.Result.NoiseEstimate()
	if !noise.Known() {
		return fmt.Sprintf("σ is now learned: about %s (%s). The bands include that doubt: %s.",
			text.Digits(sigma, 3), text.Interval(noise.Interval(c.after.Result.Settings.Level)), c.observation())
	}
	start := "Noise σ " + fromTo(c.before.Result.NoiseEstimate(), sigma)
	if !c.before.Result.Posterior.Noise().Known() {
		start = "σ is now taken as known, " + text.Number(sigma)
	}
	meaning := "Noisier rows teach less."
	switch {
	case c.after.Result.Fitted() == 0:
		meaning = "With no data, noise only adds to readings."
	case mentions(diagnose.Notes(c.after.Result), diagnose.NoiseMismatch):
		meaning = "The points do not scatter like this."
	case !c.before.Result.Posterior.Noise().Known():
		meaning = "The bands no longer allow for doubt about σ."
	case sigma <= c.before.Result.NoiseEstimate():
		meaning = "Narrower is right only if the noise really is this small."
	}
	return fmt.Sprintf("%s: %s, %s. %s", start, c.latent(), c.observation(), meaning)
}

func mentions(notes []diagnose.Note, code diagnose.Code) bool {
	for _, n := range notes {
		if n.Code == code {
			return true
		}
	}
	return false
}

func (c change) ofTuning() string {
	evidence, _ := c.evidence()
	switch {
	case !c.after.Result.Settings.Tune:
		return "No longer tuned: back to " + c.after.priorName() + "."
	case c.after.Result.Model.Prior.Scale() == c.after.Result.Settings.Prior.Scale():
		return "The evidence is greatest at τ = 0, where every weight is zero, so τ is left alone."
	default:
		return fmt.Sprintf("Tuned to %s, where the evidence peaks: %s. The data are now used twice, so the bands may be too narrow.", c.after.priorName(), evidence)
	}
}

func (c change) ofRepeat() string {
	if c.after.Result.Settings.Repeat == 1 {
		return "Each row counts once again: " + c.latent() + "."
	}
	return fmt.Sprintf("Rows × %d: %s, %s. Repeats count as new evidence only if measured again.", c.after.Result.Settings.Repeat, c.latent(), c.observation())
}

func (c change) ofPriorOnly() string {
	if c.after.Result.Settings.PriorOnly {
		return fmt.Sprintf("Prior only: %s. These are the curves thought plausible before any data. The axes have widened to fit.", c.latent())
	}
	return fmt.Sprintf("With the data again: %s. That is what %s taught.", c.latent(), text.Count(c.after.Data.Count, "row"))
}

func (c change) ofReplay() string {
	switch shown := len(c.after.Result.Shown); {
	case c.after.Result.Settings.Hidden == 0:
		return fmt.Sprintf("All %s: %s. One row at a time ends where all at once does.", text.Count(c.after.Data.Count, "row"), c.latent())
	case shown == 0:
		return "Replay starts from the prior, with no rows. Press . to add one."
	default:
		return fmt.Sprintf("Replay, %s: %s. Each posterior is the prior for the next row.", c.after.Result.DescribeRows(), c.latent())
	}
}

func (c change) ofCurves() string {
	if !c.after.state.curves {
		return "Posterior curves hidden."
	}
	return fmt.Sprintf("%d curves drawn from the posterior. They fill the latent band, and bend smoothly as you move the prior.", curveCount)
}

func (c change) ofSimulation() string {
	if !c.after.state.simulated {
		return "Simulation closed."
	}
	return fmt.Sprintf("%s times: draw the weights, then add noise. The readings spread as the observation band does, since variances add.", text.Integer(simulatedReadings))
}

func (c change) ofBaseline() string {
	if c.after.state.baseline == nil {
		return "Baseline removed."
	}
	return "Pinned as the baseline. Change anything to see before and after; b removes it."
}

func (c change) ofFormula() string {
	start := fmt.Sprintf("%s: %s", c.after.Data.Spec.Formula, text.Count(len(c.after.Data.Weights), "weight"))
	if c.after.Data.Design.Response() == c.before.Data.Design.Response() && !c.after.Result.Posterior.Noise().Known() {
		start += ", noise σ " + fromTo(c.before.Result.NoiseEstimate(), c.after.Result.NoiseEstimate())
	}
	return start + ". More weights always fit closer; view 4 ranks models on rows left out."
}

func (c change) ofSlice() string {
	return fmt.Sprintf("Along %s, holding %s. Press v to change those.", c.after.Scene.Axis.Name, c.after.Data.Describe(c.after.Scene.Slice.Held, c.after.Data.Others(c.after.Scene.Slice)))
}

func (c change) ofRow(what string) string {
	before, after := c.readings()
	return fmt.Sprintf("%s. At %s: mean %s, %s. Your file is untouched.", what, c.after.place(c.camera.probe), fromTo(before.Centre, after.Centre), c.latent())
}

func (f *fit) describeProbe(x float64) string {
	r, ok := f.readAt(x)
	if !ok {
		return "The model has no value at " + f.place(x) + "."
	}
	words := fmt.Sprintf("At %s the curve is within %s, and a new reading within %s (%s).", f.place(x),
		text.Interval(r.Latent.Lower, r.Latent.Upper), text.Interval(r.Observation.Lower, r.Observation.Upper), text.Level(f.Result.Settings.Level))
	if r.Extrapolated {
		words += " This is beyond the data."
	}
	return words
}
