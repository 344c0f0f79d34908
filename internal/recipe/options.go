package recipe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Scope says which part of a recipe an option sets, and so where it is offered.
type Scope int

// The scopes of options.
const (
	OfModel Scope = iota // how rows are fitted; these may also be typed in the dashboard
	OfData               // which rows are read, and how
	OfSlice              // the line through several inputs
	OfChart              // how that line is drawn
)

// Option is one thing that a user can choose. Its flag, its completions, its
// name at the dashboard's prompt and its place in a printed command all follow
// from its entry in [Options].
type Option struct {
	Name string
	// Placeholder stands for the value in help. A switch has none, and takes "true" or "false".
	Placeholder string
	Usage       string
	Choices     []string // for completion
	Scope       Scope
	Set         func(r *Recipe, typed string) error
	// Spell returns the values that Set needs to restore the option.
	Spell func(r *Recipe) []string
}

// Options lists every option, in the order of help.
var Options = []Option{
	{
		Name: "prior-scale", Placeholder: "SD", Usage: "make every weight N(0, SD^2), in the data's own units",
		Set: func(r *Recipe, typed string) error { return r.Settings.setPriorScale(typed) },
		Spell: func(r *Recipe) []string {
			return when(r.Settings.Prior.Kind() == regression.ScalePrior, SpellPrior(r.Settings.Prior))
		},
	},
	{
		Name: "prior", Placeholder: "PRIOR", Usage: "auto (the default), auto(C), flat, or NAME=normal(MEAN,SD); repeatable",
		Choices: []string{"auto", "flat"},
		Set:     func(r *Recipe, typed string) error { return r.Settings.setPrior(typed) },
		Spell:   func(r *Recipe) []string { return r.Settings.spellPriors() },
	},
	value(Option{
		Name: "noise", Placeholder: "NOISE", Choices: []string{"learn"},
		Usage: "a known sd, learn (the default), exponential(MEAN), half-normal(SD) or inv-gamma(A,B)",
	}, func(r *Recipe) *regression.Noise { return &r.Settings.Noise }, parseNoise, SpellNoise),
	word(OfData, "errors", "COLUMN", "each row's error, also as in sqrt(x); --noise 1 takes them at face value",
		func(r *Recipe) *string { return &r.Spec.Errors }),
	word(OfData, "where", "CONDITION", `only the rows that meet this, such as 'site == "north" & x > 3'`,
		func(r *Recipe) *string { return &r.Spec.Filter.Where }),
	word(OfData, "since", "TIME", "only the rows from this date or time on; 30d counts back from the last",
		func(r *Recipe) *string { return &r.Spec.Filter.Since }),
	word(OfData, "until", "TIME", "only the rows up to and including this date or time",
		func(r *Recipe) *string { return &r.Spec.Filter.Until }),
	word(OfData, "by", "COLUMN", "fit each group of rows on its own", func(r *Recipe) *string { return &r.Spec.By }),
	word(OfData, "group", "NAME", "only this one of the groups", func(r *Recipe) *string { return &r.Spec.Group }),
	word(OfData, "time", "INPUT", "the time of a series (default: the formula's date)", func(r *Recipe) *string { return &r.Spec.Time }),
	value(Option{
		Name: "drift", Placeholder: "DRIFT", Choices: []string{Auto, Learn, None},
		Usage: "auto (the default), learn, learn(FACTOR), none, or level(SD,TIME)+rate(SD,TIME)",
	}, func(r *Recipe) *Drift { return &r.Settings.Series.Drift }, parseDrift, Drift.String),
	value(Option{
		Name: "uneven", Placeholder: "CHOICE", Choices: []string{Auto, Learn, None},
		Usage: "noise that grows with the signal: auto (the default), learn or none",
	}, func(r *Recipe) *string { return &r.Settings.Uneven }, parseChoice, func(s string) string { return cmp.Or(s, Auto) }),
	list("steps", "TIMES", "sudden changes of level: auto (the default), learn, none, or the first time after each",
		func(r *Recipe) *string { return &r.Settings.Series.Steps }),
	list("seasons", "PERIODS", "cycles that the formula lacks: auto (the default), learn, none, or such as 1d,1w",
		func(r *Recipe) *string { return &r.Settings.Series.Seasons }),
	{
		Name: "plain", Usage: "add nothing unasked: fit the formula with independent, even noise",
		Set: func(r *Recipe, typed string) (err error) {
			r.Settings.Series.Plain, err = strconv.ParseBool(typed)
			r.Spec.Whole = r.Settings.Series.Plain
			return err
		},
		Spell: func(r *Recipe) []string { return []string{strconv.FormatBool(r.Settings.Series.Plain)} },
	},
	toggle("tune", "set the prior scale to the maximum of the evidence", func(r *Recipe) *bool { return &r.Settings.Tune }),
	value(Option{Name: "repeat", Placeholder: "K", Usage: "count each row K times"},
		func(r *Recipe) *int { return &r.Settings.Repeat }, parseRepeat, strconv.Itoa),
	toggle("prior-only", "ignore the rows", func(r *Recipe) *bool { return &r.Settings.PriorOnly }),
	{
		Name: "exclude", Placeholder: "LINES", Usage: "leave out lines of the file, such as 3,7-9", Scope: OfData,
		Set: func(r *Recipe, typed string) error {
			lines, err := dataset.ParseLines(typed)
			r.Spec.Edits.Excluded = r.Spec.Edits.Excluded.Union(lines)
			return err
		},
		Spell: func(r *Recipe) []string { return []string{r.Spec.Edits.Excluded.String()} },
	},
	value(Option{Name: "level", Placeholder: "P", Usage: "the probability that intervals hold (default 0.95)"},
		func(r *Recipe) *float64 { return &r.Settings.Level }, parseLevel, text.Exact),
	word(OfData, "sheet", "SHEET", "the sheet of a workbook, by name or number", func(r *Recipe) *string { return &r.Table.Sheet }),
	word(OfData, "encoding", "NAME", "the text's encoding, such as shift_jis, if not UTF-8 or Windows-1252",
		func(r *Recipe) *string { return &r.Table.Encoding }),
	word(OfData, "delimiter", "CHAR", "one character, tab or space, if not detected",
		func(r *Recipe) *string { return &r.Table.Delimiter }, "tab", "space"),
	word(OfData, "decimal", "MARK", "point or comma, if the numbers do not settle it",
		func(r *Recipe) *string { return &r.Table.Decimal }, "point", "comma"),
	word(OfData, "date-order", "ORDER", "dmy, mdy or ymd, if the dates do not settle it",
		func(r *Recipe) *string { return &r.Table.DateOrder }, "dmy", "mdy"),
	word(OfData, "missing", "CODES", "the numbers that mean a missing value, such as -99,-999, or none",
		func(r *Recipe) *string { return &r.Table.Missing }, "none"),
	word(OfData, "suffixes", "KIND", "sizes or counts, if K and M could be either",
		func(r *Recipe) *string { return &r.Table.Suffixes }, "sizes", "counts"),
	word(OfData, "header", "LINE", "the line of the header, or none, if not detected",
		func(r *Recipe) *string { return &r.Table.Header }, "none"),
	word(OfData, "columns", "KINDS", "each column's kind, such as date,text,number; every row is then data",
		func(r *Recipe) *string { return &r.Table.Columns }),
	word(OfData, "stack", "COLUMNS", "turn columns side by side, such as 'Rep*' or a,b, into name and value",
		func(r *Recipe) *string { return &r.Table.Stack }),
	word(OfSlice, "x", "INPUT", "the input that varies (default: the first number or date)", func(r *Recipe) *string { return &r.Axis }),
	word(OfSlice, "hold", "VALUES", "the other inputs, such as 'a=2,site=north' (default: typical values)",
		func(r *Recipe) *string { return &r.Held }),
	value(Option{
		Name: "log", Placeholder: "AXES", Choices: logAxes, Scope: OfChart,
		Usage: "log axes: x, y, xy or none (default: for a log term, or data over three decades)",
	}, func(r *Recipe) *string { return &r.Log }, parseLog, func(axes string) string { return axes }),
}

var logAxes = []string{"x", "y", "xy", "none"}

func parseLog(typed string) (string, error) {
	if !slices.Contains(logAxes, typed) {
		return "", errors.New("write x, y, xy or none")
	}
	return typed, nil
}

// value completes an option that holds one value in a field.
func value[T any](o Option, field func(*Recipe) *T, parse func(string) (T, error), spell func(T) string) Option {
	o.Set = func(r *Recipe, typed string) (err error) {
		*field(r), err = parse(typed)
		return err
	}
	o.Spell = func(r *Recipe) []string { return []string{spell(*field(r))} }
	return o
}

// word is an option that keeps its text as typed.
func word(scope Scope, name, placeholder, usage string, field func(*Recipe) *string, choices ...string) Option {
	o := Option{Name: name, Placeholder: placeholder, Usage: usage, Choices: choices, Scope: scope}
	return value(o, field, func(typed string) (string, error) { return typed, nil }, func(s string) string { return s })
}

func toggle(name, usage string, field func(*Recipe) *bool) Option {
	return value(Option{Name: name, Usage: usage}, field, strconv.ParseBool, strconv.FormatBool)
}

func when(condition bool, value string) []string {
	if condition {
		return []string{value}
	}
	return nil
}

// Assign sets one of the model's options as it is typed in the dashboard:
// NAME=VALUE, where a prior may be a bare τ, or WEIGHT=normal(MEAN,SD).
func (r *Recipe) Assign(a dataset.Assignment) error {
	name := strings.ToLower(a.Name)
	switch {
	case strings.HasPrefix(a.Value, "normal"):
		return r.Settings.setPrior(a.Name + "=" + a.Value)
	case name == "σ" || name == "sigma":
		name = "noise"
	case slices.Contains([]string{"", "prior", "τ", "tau"}, name):
		r.Settings.Tune = false
		name = "prior"
		if _, err := strconv.ParseFloat(a.Value, 64); err == nil || errors.Is(err, strconv.ErrRange) {
			name = "prior-scale"
		}
	}
	var known []string
	for _, o := range Options {
		switch {
		case o.Scope != OfModel || o.Placeholder == "":
		case o.Name == name:
			return o.Set(r, a.Value)
		case o.Name != "prior-scale":
			known = append(known, o.Name)
		}
	}
	return fmt.Errorf("unknown setting %q; known: %s, or WEIGHT=normal(MEAN,SD)", a.Name, strings.Join(known, ", "))
}
