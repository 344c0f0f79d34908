package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/cell"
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
	option recipe.Option
	value  string
}

// editFlag is a flag value that appends to the edits.
type editFlag struct {
	flags  *modelFlags
	option recipe.Option
}

func (f editFlag) String() string { return "" }
func (f editFlag) Type() string   { return cmp.Or(f.option.Placeholder, "bool") }

func (f editFlag) Set(value string) error {
	f.flags.edits = append(f.flags.edits, flagEdit{f.option, value})
	return nil
}

func addModelFlags(c *cobra.Command) *modelFlags {
	c.Flags().SortFlags = false
	c.ValidArgsFunction = completeData
	return new(modelFlags).add(c, recipe.OfModel, recipe.OfData)
}

// addSliceFlags adds the flags that choose a line through several inputs.
func (m *modelFlags) addSliceFlags(c *cobra.Command) *modelFlags { return m.add(c, recipe.OfSlice) }

func (m *modelFlags) add(c *cobra.Command, scopes ...recipe.Scope) *modelFlags {
	for _, o := range recipe.Options {
		if !slices.Contains(scopes, o.Scope) {
			continue
		}
		flag := c.Flags().VarPF(editFlag{m, o}, o.Name, "", o.Usage)
		if o.Placeholder == "" {
			flag.NoOptDefVal = "true"
		}
		complete(c, o.Name, o.Choices...)
	}
	return m
}

func complete(c *cobra.Command, flag string, choices ...string) {
	_ = c.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)) // the flag was just defined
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
		if err := edit.option.Set(&r, edit.value); err != nil {
			return r, usagef("--%s: %w", edit.option.Name, err)
		}
	}
	family := slices.ContainsFunc(m.edits, func(e flagEdit) bool { return e.option.Name == "prior" && !strings.Contains(e.value, "=") })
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
	_, isTerminal := terminalSize(a.stdout)
	return &report.Printer{Format: format.Format, ASCII: a.ascii, Terminal: isTerminal, Out: a.stdout, Aside: a.stderr}
}

// checkResponses refuses, before any data are read, values that are numbers in no unit.
func checkResponses(flag string, values ...string) error {
	for _, typed := range values {
		number, _ := cell.CutUnit([]byte(typed))
		if _, ok := cell.ParseNumber(string(number)); !ok {
			return usagef("--%s: %q is not a number", flag, typed)
		}
	}
	return nil
}

func (j *job) parseResponse(flag, typed string) (float64, error) {
	y, err := j.result.Data.ParseResponse(typed)
	if err != nil {
		return 0, usagef("--%s: %w", flag, err)
	}
	return y, nil
}
