package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/regression"
)

// modelFlags are the flags that every command with DATA has. Each is recorded
// as an edit, and applied once the source has supplied its defaults.
type modelFlags struct {
	edits []flagEdit
}

type flagEdit struct {
	name, value string
	apply       func(r *recipe.Recipe, value string) error
}

// editFlag is a flag value that appends to the edits.
type editFlag struct {
	flags       *modelFlags
	placeholder string
	edit        flagEdit
}

func (f editFlag) String() string { return "" }
func (f editFlag) Type() string   { return f.placeholder }

func (f editFlag) Set(value string) error {
	f.edit.value = value
	f.flags.edits = append(f.flags.edits, f.edit)
	return nil
}

func (m *modelFlags) define(c *cobra.Command, name, placeholder, usage string, apply func(*recipe.Recipe, string) error, completions ...string) {
	c.Flags().Var(editFlag{m, placeholder, flagEdit{name: name, apply: apply}}, name, usage)
	complete(c, name, completions...)
}

func (m *modelFlags) defineText(c *cobra.Command, name, placeholder, usage string, field func(*recipe.Recipe) *string, completions ...string) {
	m.define(c, name, placeholder, usage, func(r *recipe.Recipe, value string) error {
		*field(r) = value
		return nil
	}, completions...)
}

func complete(c *cobra.Command, flag string, choices ...string) {
	_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag was just defined
}

func addModelFlags(c *cobra.Command) *modelFlags {
	m := new(modelFlags)
	c.Flags().SortFlags = false
	c.ValidArgsFunction = completeData
	m.define(c, "prior-scale", "SD", "make every weight N(0, SD^2), in the data's own units",
		func(r *recipe.Recipe, v string) error { return r.Settings.SetPriorScale(v) })
	m.define(c, "prior", "PRIOR", "auto (the default), auto(C), flat, or NAME=normal(MEAN,SD); repeatable",
		func(r *recipe.Recipe, v string) error { return r.Settings.SetPrior(v) }, "auto", "flat")
	m.define(c, "noise", "NOISE", "a known sd, learn (the default), exponential(MEAN), half-normal(SD) or inv-gamma(A,B)",
		func(r *recipe.Recipe, v string) (err error) {
			r.Settings.Noise, err = recipe.ParseNoise(v)
			return err
		}, "learn")
	m.defineText(c, "errors", "COLUMN", "each row's own error; --noise 1 takes them at face value", func(r *recipe.Recipe) *string { return &r.Spec.Errors })
	c.Flags().Bool("tune", false, "set the prior scale to the maximum of the evidence")
	m.define(c, "repeat", "K", "count each row K times", func(r *recipe.Recipe, v string) error { return r.Settings.SetRepeat(v) })
	c.Flags().Bool("prior-only", false, "ignore the rows")
	m.define(c, "exclude", "LINES", "leave out lines of the file, such as 3,7-9", func(r *recipe.Recipe, v string) error {
		lines, err := dataset.ParseLines(v)
		r.Spec.Edits.Excluded = r.Spec.Edits.Excluded.Union(lines)
		return err
	})
	m.define(c, "level", "P", "the probability that intervals hold (default 0.95)", func(r *recipe.Recipe, v string) error { return r.Settings.SetLevel(v) })
	m.defineText(c, "sheet", "SHEET", "the sheet of a workbook, by name or number", func(r *recipe.Recipe) *string { return &r.Table.Sheet })
	m.defineText(c, "delimiter", "CHAR", "one character, tab or space, if not detected", func(r *recipe.Recipe) *string { return &r.Table.Delimiter }, "tab", "space")
	m.defineText(c, "decimal", "MARK", "point or comma, if the numbers do not settle it", func(r *recipe.Recipe) *string { return &r.Table.Decimal }, "point", "comma")
	m.defineText(c, "date-order", "ORDER", "dmy or mdy, if the dates do not settle it", func(r *recipe.Recipe) *string { return &r.Table.DateOrder }, "dmy", "mdy")
	m.defineText(c, "header", "LINE", "the line of the header, or none, if not detected", func(r *recipe.Recipe) *string { return &r.Table.Header }, "none")
	return m
}

// addSliceFlags adds the flags that choose a line through several inputs.
func (m *modelFlags) addSliceFlags(c *cobra.Command) *modelFlags {
	m.defineText(c, "x", "INPUT", "the input that varies (default: the first number or date)", func(r *recipe.Recipe) *string { return &r.Axis })
	m.defineText(c, "hold", "VALUES", "the other inputs, such as 'a=2,site=north' (default: typical values)", func(r *recipe.Recipe) *string { return &r.Held })
	return m
}

func completeData(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var names []string
	for _, e := range examples.All() {
		if name := examples.Prefix + e.Name; strings.HasPrefix(typed, "example") && strings.HasPrefix(name, typed) {
			names = append(names, name+"\t"+e.About)
		}
	}
	return names, cobra.ShellCompDirectiveDefault
}

// splitData separates DATA from the formulas after it. DATA may be left out if it is piped in.
func (a *app) splitData(args []string) (source string, formulas []string) {
	if len(args) > 0 {
		if _, err := os.Stat(args[0]); err == nil || !strings.Contains(strings.TrimPrefix(args[0], "~"), "~") || !a.piped() {
			return args[0], args[1:]
		}
	}
	if a.piped() {
		return recipe.StandardInput, args
	}
	return "", nil
}

// recipe applies the flags to the defaults of the source, with at most one formula.
func (m *modelFlags) recipe(c *cobra.Command, source string, formulas []string) (recipe.Recipe, error) {
	r, err := recipe.New(source)
	switch {
	case source == "":
		return r, usagef("%s needs DATA: a file, - for standard input, or an example such as %s", c.Name(), examples.Lesson)
	case err != nil:
		return r, usageError{err}
	case len(formulas) > 1:
		return r, usagef("too many arguments; put the formula in quotes, as in 'y ~ a + b'")
	case len(formulas) == 1:
		r.Spec.Formula = formulas[0]
		if err := checkSyntax(formulas[0]); err != nil {
			return r, err
		}
	}
	for _, edit := range m.edits {
		if err := edit.apply(&r, edit.value); err != nil {
			return r, usagef("--%s: %w", edit.name, err)
		}
	}
	r.Settings.Tune, _ = c.Flags().GetBool("tune") // both are defined
	r.Settings.PriorOnly, _ = c.Flags().GetBool("prior-only")
	family := slices.ContainsFunc(m.edits, func(e flagEdit) bool { return e.name == "prior" && !strings.Contains(e.value, "=") })
	switch {
	case family && c.Flags().Changed("prior-scale"):
		err = errors.New("--prior-scale and --prior auto or flat are different priors; give one")
	case r.Settings.Tune && r.Settings.Prior.Kind() != regression.ScalePrior:
		err = fmt.Errorf("--tune: %w; add --prior-scale 1", analysis.ErrNotTunable)
	default:
		err = r.Table.Validate()
	}
	if err != nil {
		return r, usageError{err}
	}
	return r, nil
}

func checkSyntax(typed string) error {
	if _, err := formula.Parse(dataset.OneLine(typed)); err != nil {
		return usageError{err}
	}
	return nil
}

// formatFlag is --format.
type formatFlag struct{ report.Format }

func (f *formatFlag) String() string { return string(f.Format) }
func (f *formatFlag) Type() string   { return "FORMAT" }

func (f *formatFlag) Set(value string) error {
	f.Format = report.Format(strings.ToLower(value))
	if !slices.Contains([]report.Format{report.Table, report.JSON, report.CSV}, f.Format) {
		return errors.New("write table, json or csv")
	}
	return nil
}

func addFormatFlag(c *cobra.Command) *formatFlag {
	format := &formatFlag{report.Table}
	c.Flags().Var(format, "format", "table, json or csv")
	complete(c, "format", "table", "json", "csv")
	return format
}

func (a *app) printer(format *formatFlag) *report.Printer {
	return &report.Printer{Format: format.Format, ASCII: a.ascii, Out: a.stdout, Aside: a.stderr}
}

func parseResponse(flag, typed string) (float64, error) {
	y, err := recipe.ParseResponse(typed)
	if err != nil {
		return 0, usagef("--%s: %w", flag, err)
	}
	return y, nil
}
