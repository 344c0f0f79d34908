package recipe

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Choices that are not values.
const (
	Auto  = "auto"
	Learn = "learn"
	None  = "none"
)

// Series is what a user chose for time series. Times are kept as typed, since
// their units depend on the data. The zero value leaves all to Credible.
type Series struct {
	// Plain turns off everything that is added unasked.
	Plain bool
	Drift Drift
	// Steps and Seasons are each "" for auto, Learn, None, or a list.
	Steps, Seasons string
}

// Drift is a --drift.
type Drift struct {
	// Choice is Learn, None, or "" if the drift is auto or stated.
	Choice string
	// Stretch multiplies the sds of a learned drift. Zero means 1.
	Stretch     float64
	Level, Rate Wander
}

// Wander is one stated part of a drift.
type Wander struct {
	SD   float64
	Time string
}

// Stated reports whether the drift's scales were given.
func (d Drift) Stated() bool { return d.Level.SD > 0 || d.Rate.SD > 0 }

// Stated reports whether the user stated the model, so that nothing is added to it unasked.
func (s Settings) Stated() bool {
	return s.Prior.Kind() != regression.AutoPrior || len(s.Own) > 0 || s.Noise != regression.Learn() || s.Tune || s.Repeat > 1
}

// NoiseWanted says whether the shape of the noise is learned under the settings.
func (s Settings) NoiseWanted() dataset.NoiseWanted {
	switch {
	case s.Uneven == Learn:
		return dataset.NoiseUneven
	case s.Uneven == None || s.Series.Plain || s.Stated():
		return dataset.NoiseEven
	default:
		return dataset.NoiseIfHinted
	}
}

var wanderPattern = regexp.MustCompile(`^\s*(level|rate)\s*\(([^,()]+),([^,()]+)\)\s*(\+|$)`)

func parseDrift(typed string) (d Drift, err error) {
	switch name, args := parseCall(typed); {
	case name == Auto && args == nil:
		return d, nil
	case (name == Learn || name == None) && args == nil:
		return Drift{Choice: name}, nil
	case name == Learn && len(args) == 1 && args[0] >= MinStretch && args[0] <= 1/MinStretch:
		return Drift{Choice: Learn, Stretch: args[0]}, nil
	}
	const forms = "auto, learn, learn(FACTOR), none, or level(SD,TIME)+rate(SD,TIME) with either part or both, all positive"
	for rest := strings.ToLower(typed); rest != "" || !d.Stated(); {
		match := wanderPattern.FindStringSubmatch(rest)
		if match == nil {
			return d, fmt.Errorf("%q is not a drift; write %s", typed, forms)
		}
		part := map[string]*Wander{"level": &d.Level, "rate": &d.Rate}[match[1]]
		sd, err := ParseScale(strings.TrimSpace(match[2]))
		if length, _, ok := cell.ParseDuration(match[3]); err != nil || !ok || !regression.ValidScale(length) || part.SD > 0 {
			return d, fmt.Errorf("%q is not a drift; write %s", typed, forms)
		}
		*part, rest = Wander{sd, strings.TrimSpace(match[3])}, rest[len(match[0]):]
	}
	return d, nil
}

// MinStretch is the least factor on a learned drift, and its inverse the greatest.
const MinStretch = 1e-3

func (d Drift) String() string {
	if d.Choice == Learn && cmp.Or(d.Stretch, 1) != 1 {
		return spellCall(Learn, d.Stretch)
	}
	var parts []string
	for i, w := range []Wander{d.Level, d.Rate} {
		if w.SD > 0 {
			parts = append(parts, fmt.Sprintf("%s(%s,%s)", [...]string{"level", "rate"}[i], text.Exact(w.SD), w.Time))
		}
	}
	return cmp.Or(strings.Join(parts, "+"), d.Choice, Auto)
}

func parseChoice(typed string) (string, error) {
	switch choice := strings.ToLower(strings.TrimSpace(typed)); choice {
	case Auto:
		return "", nil
	case Learn, None:
		return choice, nil
	default:
		return "", fmt.Errorf("%q is not a choice; write auto, learn or none", typed)
	}
}

// list is an option that is auto, learn, none or some values, which only the data can make sense of.
func list(name, placeholder, usage string, field func(*Recipe) *string) Option {
	parse := func(typed string) (string, error) {
		switch typed = strings.TrimSpace(typed); strings.ToLower(typed) {
		case "":
			return "", fmt.Errorf("write auto, learn, none or %s", placeholder)
		case Auto:
			return "", nil
		case Learn, None:
			return strings.ToLower(typed), nil
		default:
			return typed, nil
		}
	}
	o := Option{Name: name, Placeholder: placeholder, Usage: usage, Choices: []string{Auto, Learn, None}}
	return value(o, field, parse, func(s string) string { return cmp.Or(s, Auto) })
}
