package recipe

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// DefaultLevel is the probability held by an interval unless another is asked for.
const DefaultLevel = 0.95

// maxRepeat is the most times that each row may count.
const maxRepeat = 1_000_000

// Settings are the assumptions and experiments of a fit.
type Settings struct {
	Prior     regression.Prior // for the weights that have none of their own
	Own       []OwnPrior
	Noise     regression.Noise
	Tune      bool
	Repeat    int
	PriorOnly bool
	Level     float64
	Series    Series
	// Uneven is Learn, None, or "" to model noise that grows with the signal where it plainly does.
	Uneven string
	// Hidden is how many rows, from the end, a replay has yet to show.
	Hidden int
}

// OwnPrior is the prior of one named weight.
type OwnPrior struct {
	Weight string
	regression.Normal
}

func (o OwnPrior) String() string { return o.Weight + "=" + spellCall("normal", o.Mean, o.SD) }

// For returns the settings without the priors of weights that a model lacks.
func (s Settings) For(weights []string) Settings {
	s.Own = slices.DeleteFunc(slices.Clone(s.Own), func(o OwnPrior) bool {
		_, err := FindWeight(o.Weight, weights)
		return err != nil
	})
	return s
}

// CheckWeights reports the first prior whose weight a model lacks.
func (s Settings) CheckWeights(weights []string) error {
	for _, own := range s.Own {
		if _, err := FindWeight(own.Weight, weights); err != nil {
			return err
		}
	}
	return nil
}

// FindWeight returns the place of a weight, whose name may be in backticks.
func FindWeight(name string, weights []string) (int, error) {
	if !slices.Contains(weights, name) {
		name = strings.ReplaceAll(name, "`", "")
	}
	return text.Find("weight", name, weights)
}

// setPrior reads one --prior: auto, auto(C), flat or NAME=normal(MEAN,SD).
func (s *Settings) setPrior(typed string) error {
	weight, family := "", typed
	if at := strings.LastIndex(typed, "="); at >= 0 {
		weight, family = strings.TrimSpace(typed[:at]), typed[at+1:]
	}
	switch name, args := parseCall(family); {
	case weight != "" && name == "normal" && len(args) == 2 && regression.ValidScale(args[1]):
		others := slices.DeleteFunc(slices.Clone(s.Own), func(o OwnPrior) bool { return o.Weight == weight })
		s.Own = append(others, OwnPrior{weight, regression.Normal{Mean: args[0], SD: args[1]}})
	case weight == "" && name == "flat" && len(args) == 0:
		s.Prior = regression.Flat()
	case weight == "" && name == "auto" && len(args) == 0:
		s.Prior = regression.Auto(regression.DefaultAutoScale)
	case weight == "" && name == "auto" && len(args) == 1 && regression.ValidScale(args[0]):
		s.Prior = regression.Auto(args[0])
	default:
		return fmt.Errorf("%q is not a prior; write auto, auto(C), flat or NAME=normal(MEAN,SD), with C and SD positive", typed)
	}
	return nil
}

// setPriorScale reads τ.
func (s *Settings) setPriorScale(typed string) error {
	tau, err := ParseScale(typed)
	if err == nil {
		s.Prior = regression.Scale(tau)
	}
	return err
}

// spellPriors is the inverse of setPrior.
func (s *Settings) spellPriors() []string {
	values := when(s.Prior.Kind() != regression.ScalePrior, SpellPrior(s.Prior))
	for _, own := range s.Own {
		values = append(values, own.String())
	}
	return values
}

func parseRepeat(typed string) (int, error) {
	repeat, err := strconv.Atoi(typed)
	if err != nil || repeat < 1 || repeat > maxRepeat {
		return 0, fmt.Errorf("%q is not a repeat count; write a whole number from 1 to %s", typed, text.Integer(maxRepeat))
	}
	return repeat, nil
}

func parseLevel(typed string) (float64, error) {
	level, ok := cell.ParseNumber(typed)
	if !ok || level < 0.01 || level > 0.999999999 {
		return 0, fmt.Errorf("%q is not a level; write a probability from 0.01 to 0.999999999, such as 0.9", typed)
	}
	return level, nil
}

// ParseScale reads a standard deviation.
func ParseScale(typed string) (float64, error) {
	if x, ok := cell.ParseNumber(typed); ok && regression.ValidScale(x) {
		return x, nil
	}
	return 0, fmt.Errorf("%q is not a standard deviation; write a positive number from 1e-100 to 1e100", typed)
}

var noiseNames = map[regression.NoiseKind]string{
	regression.LearnedNoise: "learn", regression.ExponentialNoise: "exponential",
	regression.HalfNormalNoise: "half-normal", regression.InverseGammaNoise: "inv-gamma",
}

// parseNoise reads a --noise: a number, learn or a stated prior.
func parseNoise(typed string) (regression.Noise, error) {
	if sigma, err := ParseScale(typed); err == nil {
		return regression.Known(sigma), nil
	}
	name, args := parseCall(typed)
	if !slices.ContainsFunc(args, func(x float64) bool { return !regression.ValidScale(x) }) {
		padded := append(slices.Clone(args), 0, 0)
		for _, noise := range []regression.Noise{
			regression.Learn(), regression.Exponential(padded[0]), regression.HalfNormal(padded[0]),
			regression.InverseGamma(padded[0], padded[1]),
		} {
			if noiseNames[noise.Kind()] == name && len(noise.Parameters()) == len(args) {
				return noise, nil
			}
		}
	}
	const forms = "a positive number, learn, exponential(MEAN), half-normal(SD) or inv-gamma(A,B)"
	return regression.Noise{}, fmt.Errorf("%q is not a noise; write %s", typed, forms)
}

// SpellNoise is the inverse of parseNoise.
func SpellNoise(n regression.Noise) string {
	if n.Kind() == regression.KnownNoise {
		return text.Exact(n.Parameters()[0])
	}
	return spellCall(noiseNames[n.Kind()], n.Parameters()...)
}

// RoundedNoise spells a prior on the noise for reading.
func RoundedNoise(n regression.Noise) string {
	values := n.Parameters()
	for i, x := range values {
		values[i] = text.Round(x, 6)
	}
	return spellCall(noiseNames[n.Kind()], values...)
}

// SpellPrior spells τ as a number, and any other prior as setPrior reads it.
func SpellPrior(p regression.Prior) string {
	switch {
	case p.Kind() == regression.ScalePrior:
		return text.Exact(p.Scale())
	case p.Kind() == regression.FlatPrior:
		return "flat"
	case p.Scale() == regression.DefaultAutoScale:
		return "auto"
	default:
		return spellCall("auto", p.Scale())
	}
}

// parseCall reads "name" or "name(1, 2)". The name is "" if the text is neither.
func parseCall(typed string) (name string, args []float64) {
	name, list, called := strings.Cut(strings.TrimSpace(typed), "(")
	name = strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
	if !called {
		return name, nil
	}
	list, closed := strings.CutSuffix(list, ")")
	for item := range strings.SplitSeq(list, ",") {
		x, ok := cell.ParseNumber(strings.TrimSpace(item))
		if !ok || !closed {
			return "", nil
		}
		args = append(args, x)
	}
	return name, args
}

func spellCall(name string, args ...float64) string {
	if len(args) == 0 {
		return name
	}
	spelled := make([]string, len(args))
	for i, x := range args {
		spelled[i] = text.Exact(x)
	}
	return name + "(" + strings.Join(spelled, ",") + ")"
}

// ParseResponse reads a value of the response. It refuses a per-cent sign,
// which is dropped from 41% in text but makes 0.41 in a workbook.
func ParseResponse(typed string) (float64, error) {
	y, ok := cell.ParseNumber(strings.TrimSpace(typed))
	switch {
	case !ok:
		return 0, fmt.Errorf("%q is not a number", typed)
	case strings.Contains(typed, "%"):
		return 0, fmt.Errorf("write %q without the sign, as the data hold it: 41%% is 41 in a text file and 0.41 in a workbook", typed)
	}
	return y, nil
}
