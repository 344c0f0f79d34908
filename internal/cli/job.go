package cli

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
)

// job is one run of a command that has DATA.
type job struct {
	*app
	ctx     context.Context
	command *cobra.Command
	flags   *modelFlags
	recipe  recipe.Recipe
	opened  []io.Closer
	result  *analysis.Result
	slice   dataset.Slice
}

// run returns a command's action: it builds the recipe, does the work and closes what that opened.
func (a *app) run(flags *modelFlags, work func(*job) error) func(*cobra.Command, []string) error {
	return func(c *cobra.Command, args []string) error {
		source, formulas := a.splitData(args)
		return a.runOn(c, flags, source, formulas, work)
	}
}

func (a *app) runOn(c *cobra.Command, flags *modelFlags, source string, formulas []string, work func(*job) error) (err error) {
	a.started = true
	j := &job{app: a, ctx: c.Context(), command: c, flags: flags}
	if j.recipe, err = flags.recipe(c, source, formulas); err != nil {
		return err
	}
	defer func() {
		for _, opened := range slices.Backward(j.opened) {
			_ = opened.Close() // it was only read
		}
	}()
	return work(j)
}

func (j *job) openSource(argument string) (*source.Source, error) {
	source, err := recipe.OpenSource(argument, j.stdin)
	if err == nil {
		j.opened = append(j.opened, source)
	}
	return source, err
}

func (j *job) openTable(argument string, options table.Options) (*table.Table, error) {
	source, err := j.openSource(argument)
	if err != nil {
		return nil, err
	}
	t, err := table.Open(j.ctx, source, options)
	if err == nil {
		j.opened = append(j.opened, t)
	}
	return t, err
}

// fit reads the data and fills in the result and the slice. It is told of any
// other files that the command will read.
func (j *job) fit(otherFiles ...string) error {
	if j.recipe.Source == recipe.StandardInput && slices.Contains(otherFiles, recipe.StandardInput) {
		return usagef("standard input can be read only once; put one of the two tables in a file")
	}
	t, err := j.openTable(j.recipe.Source, j.recipe.Table)
	if err != nil {
		return err
	}
	show, finish := j.progress()
	reading := dataset.Reading{Once: true, NothingHeld: j.command.Flags().Lookup("hold") == nil, Progress: show}
	data, err := dataset.Load(j.ctx, t, j.recipe.Spec, reading)
	finish()
	if err != nil {
		return err
	}
	j.recipe.Spec = data.Spec
	if j.result, err = analysis.Prepare(data).Fit(j.recipe.Settings); err != nil {
		return err
	}
	j.slice, err = data.Slice(j.recipe.Axis, j.recipe.Held)
	return err
}

// openQuery opens the file of --on. Its numbers and dates are spelled as the data's are.
func (j *job) openQuery(argument string, required, wanted []int) (*dataset.Query, error) {
	sheet, _ := j.command.Flags().GetString("on-sheet") // every command with --on has it
	if j.result.Data.Table().Sheet() != "" && argument == j.recipe.Source && sheet == "" {
		return nil, usagef("--on names the workbook that was fitted; say which sheet to read with --on-sheet")
	}
	t, err := j.openTable(argument, table.Options{Sheet: sheet, Decimal: j.recipe.Table.Decimal, DateOrder: j.recipe.Table.DateOrder})
	if err != nil {
		return nil, err
	}
	return j.result.Data.NewQuery(t, required, wanted, j.slice.Held)
}

// inFile names the file in an error about one of its points.
func inFile(err error, name string) error {
	var fault *analysis.PointError
	if errors.As(err, &fault) {
		return fault.In(name)
	}
	return err
}

// answer returns the result with the command that reproduces it, and its notes after the given ones.
func (j *job) answer(notes ...diagnose.Note) report.Answer {
	command := j.recipe.Command(j.command.Name(), j.ownFlags()...)
	return report.Answer{Result: j.result, Command: command, Notes: append(notes, diagnose.AllNotes(j.result)...)}
}

// ownFlags returns the flags that were given and that the recipe does not hold.
func (j *job) ownFlags() (words []string) {
	j.command.Flags().Visit(func(f *pflag.Flag) {
		if _, inRecipe := f.Value.(editFlag); inRecipe || f.Value.Type() == "bool" || f.Name == "format" {
			return
		}
		values := []string{f.Value.String()}
		if list, ok := f.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+f.Name, value)
		}
	})
	return words
}

// heldInputs returns the inputs that --hold sets.
func (j *job) heldInputs() []int {
	if j.recipe.Held == "" {
		return nil
	}
	_, held, _ := j.result.Data.ParsePoint(j.recipe.Held, j.slice) // the slice was made from it
	return held
}

// heldNotes says which inputs were left to their typical values.
func (j *job) heldNotes(given []int) []diagnose.Note {
	return diagnose.HeldNotes(j.result, j.slice.Held, slices.Concat(given, j.heldInputs()))
}
