package session

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
)

// CurveCount is how many posterior curves are drawn, and SimulatedReadings how many readings are simulated.
const CurveCount, SimulatedReadings = 8, 30_000

// change is a step from one fit to the next.
type change struct {
	before, after *Fit
	view          *ViewState
}

// narrator says what a change did and what that means, from the real numbers. It runs within a decision.
type narrator func(change) string

// Sentence ends an error's text with a full stop. Its case is left alone, since it may start with a name.
func Sentence(err error) string { return strings.TrimSuffix(err.Error(), ".") + "." }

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

// shift is what a change did at the probe.
type shift struct {
	before, after       Reading
	latent, observation string
}

func (c change) atProbe() shift {
	before := noReading
	if c.before.Comparable(c.after) {
		before, _ = c.before.readAt(c.view.Camera.Probe)
	}
	after, _ := c.after.readAt(c.view.Camera.Probe)
	return shift{
		before:      before,
		after:       after,
		latent:      "latent " + c.after.PredictionWidthName() + " " + fromTo(before.LatentSD, after.LatentSD),
		observation: "observation " + c.after.PredictionWidthName() + " " + fromTo(before.ObservationSD, after.ObservationSD),
	}
}

func (c change) evidence() string {
	if c.before.Transform() != c.after.Transform() { // each is on the scale of its fit
		return "log evidence " + text.Within(c.after.LogEvidence, 1)
	}
	return "log evidence " + fromTo(c.before.LogEvidence, c.after.LogEvidence)
}

func (f *Fit) summary() string {
	return fmt.Sprintf("%s, %s, prior %s.", f.Data.Spec.Formula, f.Rows, f.Assumed())
}

// Assumed spells the prior, the noise and the model briefly.
func (f *Fit) Assumed() string {
	return strings.TrimSuffix(f.PriorName()+", "+f.NoiseName()+", "+f.ModelName(), ", ")
}

func summarising(opening string) narrator {
	return func(c change) string { return opening + c.after.summary() }
}

func (c change) ofPrior() string {
	at, gain, share := c.atProbe(), c.after.LogEvidence-c.before.LogEvidence, text.Percent(c.after.PriorShare)
	start := fmt.Sprintf("Prior %s → %s: %s.", c.before.PriorName(), strings.TrimPrefix(c.after.PriorName(), "τ = "), at.latent)
	switch {
	case c.after.Fitted == 0:
		return start + " With no data, the prior alone sets the bands."
	case max(c.after.PriorShare, c.before.PriorShare) < 0.01:
		return fmt.Sprintf("%s With %s the prior hardly matters: it has %s of the say.", start, text.Count(c.after.Fitted, "row"), share)
	case math.IsNaN(gain):
		return fmt.Sprintf("%s The prior has %s of the say.", start, share)
	case at.after.LatentSD < at.before.LatentSD && gain < 0:
		return fmt.Sprintf("%s A tighter posterior is not a better model: %s.", start, c.evidence())
	case gain < 0:
		return fmt.Sprintf("%s The prior has %s of the say, and suits the data less: %s.", start, share, c.evidence())
	default:
		return fmt.Sprintf("%s The prior has %s of the say, and suits the data better: %s.", start, share, c.evidence())
	}
}

func (c change) ofNoise() string {
	at, sigma := c.atProbe(), c.after.Noise
	if !c.after.NoiseKnown {
		name := "σ"
		if c.after.Uneven != nil {
			name = "σ at the lowest signal"
		}
		return fmt.Sprintf("%s is now learned: about %s (%s). The bands include that doubt: %s.",
			name, text.Digits(sigma, 3), text.Interval(c.after.result.Posterior.Noise().Interval(c.after.Settings.Level)), at.observation)
	}
	start := "Noise σ " + fromTo(c.before.Noise, sigma)
	if !c.before.NoiseKnown {
		start = "σ is now taken as known, " + text.Number(sigma)
	}
	meaning := "Noisier rows teach less."
	switch {
	case c.after.Fitted == 0:
		meaning = "With no data, noise only adds to readings."
	case c.after.Uneven != nil:
		meaning = "That is at the lowest signal; its growth is still learned."
	case c.after.Series != nil && c.after.Series.Learned:
		meaning = "What is not noise is put down to drift."
	case slices.ContainsFunc(c.after.report.Notes, func(n diagnose.Note) bool { return n.Code == diagnose.NoiseMismatch }):
		meaning = "The points do not scatter like this."
	case !c.before.NoiseKnown:
		meaning = "The bands no longer allow for doubt about σ."
	case sigma <= c.before.Noise:
		meaning = "Narrower is right only if the noise really is this small."
	}
	return fmt.Sprintf("%s: %s, %s. %s", start, at.latent, at.observation, meaning)
}

func (c change) ofTuning() string {
	switch {
	case !c.after.Settings.Tune:
		return "No longer tuned: back to " + c.after.PriorName() + "."
	case c.after.Prior.Scale() == c.after.Settings.Prior.Scale():
		return "The evidence is greatest at τ = 0, where every weight is zero, so τ is left alone."
	default:
		return fmt.Sprintf("Tuned to %s, where the evidence peaks: %s. The data are now used twice, so the bands may be too narrow.",
			c.after.PriorName(), c.evidence())
	}
}

func (c change) ofRepeat() string {
	at, repeat := c.atProbe(), c.after.Settings.Repeat
	if repeat == 1 {
		return "Each row counts once again: " + at.latent + "."
	}
	return fmt.Sprintf("Rows × %d: %s, %s. Repeats count as new evidence only if measured again.", repeat, at.latent, at.observation)
}

func (c change) ofPriorOnly() string {
	latent := c.atProbe().latent
	if c.after.Settings.PriorOnly && c.after.AsSeries() {
		return "Prior only: " + latent + ". This is the formula alone, since drift, seasons and steps are found in the rows."
	}
	if c.after.Settings.PriorOnly {
		return "Prior only: " + latent + ". These are the curves thought plausible before any data. The axes have widened to fit."
	}
	return fmt.Sprintf("With the data again: %s. That is what %s taught.", latent, text.Count(c.after.Data.Count, "row"))
}

func (c change) ofReplay() string {
	switch latent := c.atProbe().latent; {
	case c.after.Settings.Hidden == 0:
		return fmt.Sprintf("All %s: %s. One row at a time ends where all at once does.", text.Count(c.after.Data.Count, "row"), latent)
	case c.after.Fitted == 0:
		return "Replay starts from the prior, with no rows. Press . to add one."
	default:
		return fmt.Sprintf("Replay, %s: %s. Each posterior is the prior for the next row.", c.after.Rows, latent)
	}
}

func (c change) ofCurves() string {
	if !c.after.State.Curves {
		return "Posterior curves hidden."
	}
	if c.after.Series != nil {
		return fmt.Sprint(CurveCount, " paths drawn from the posterior. Each is a future that fits the past, if no further step comes.")
	}
	return fmt.Sprint(CurveCount, " curves drawn from the posterior. They fill the latent band, and bend smoothly as you move the prior.")
}

func (c change) ofSimulation() string {
	if !c.after.State.Simulated {
		return "Simulation closed."
	}
	return text.Integer(SimulatedReadings) +
		" times: draw the weights, then add noise. The readings spread as the observation band does, since variances add."
}

func (c change) ofBaseline() string {
	if c.after.State.baseline == nil {
		return "Baseline removed."
	}
	return "Pinned as the baseline. Change anything to see before and after, or move the probe for a difference; b removes it."
}

func (c change) ofFormula() string {
	start := fmt.Sprintf("%s: %s", c.after.Data.Spec.Formula, text.Count(len(c.after.Data.Weights), "weight"))
	if c.after.Data.Design.Response() == c.before.Data.Design.Response() && !c.after.NoiseKnown {
		start += ", noise σ " + fromTo(c.before.Noise, c.after.Noise)
	}
	if c.after.Timed {
		return start + ". More weights always fit closer; view 4 ranks models by their forecasts."
	}
	return start + ". More weights always fit closer; view 4 ranks models on rows left out."
}

func (c change) ofSlice() string {
	f := c.after
	if words := describeDifference(f, c.view.Camera.Probe); words != "" {
		return words
	}
	return fmt.Sprintf("Along %s, holding %s. Press v to change those.", f.Axis.Name, f.Data.Describe(f.Slice.Held, f.Data.Others(f.Slice)))
}

func (c change) ofRow(line int, what string) string {
	at := c.atProbe()
	return fmt.Sprintf("%s %s. At %s: "+c.after.CentreName+" %s, %s. Your file is untouched.", rowName(line), what,
		c.after.Place(c.view.Camera.Probe), fromTo(at.before.Prediction.Centre, at.after.Prediction.Centre), at.latent)
}

func describeProbe(f *Fit, x float64) string {
	r, ok := f.readAt(x)
	if !ok {
		return "The model has no value at " + f.Place(x) + "."
	}
	if words := describeDifference(f, x); words != "" {
		return words
	}
	p := r.Prediction
	latent, observation := text.Interval(p.Latent.Lower, p.Latent.Upper), text.Interval(p.Observation.Lower, p.Observation.Upper)
	words := fmt.Sprintf("At %s the curve is within %s, and a new reading within %s (%s).",
		f.Place(x), latent, observation, text.Level(f.Settings.Level))
	if p.Extrapolated {
		words += " This is beyond the data."
	}
	return words
}
