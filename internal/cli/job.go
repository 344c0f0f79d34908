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
	"github.com/credible/credible/internal/text"
)

// job is one run of a command that has DATA.
type job struct {
	*app
	ctx     context.Context
	command *cobra.Command
	flags   *modelFlags
	recipe  recipe.Recipe
	opened  []io.Closer
	groups  *dataset.Groups    // nil unless each of them is answered
	asked   *dataset.QueryRows // the file of --on
	result  *analysis.Result
	slice   dataset.Slice

	target string // the value of --y that the dashboard opens with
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

// fit reads the data, or one group of them, and fills in the result and the slice.
// It is told of any other files that the command will read.
func (j *job) fit(otherFiles ...string) error {
	t, err := j.openData(otherFiles...)
	if err != nil {
		return err
	}
	chosen := j.recipe.Spec.Group
	if err = j.load(t); err == nil && chosen == "" && len(j.result.Data.Groups) > 1 {
		j.aside("This is %s %s, the first of %s; choose another with --group.",
			j.recipe.Spec.By, j.recipe.Spec.Group, text.Count(len(j.result.Data.Groups), "group"))
	}
	return err
}

func (j *job) openData(otherFiles ...string) (*table.Table, error) {
	if j.recipe.Source == recipe.StandardInput && slices.Contains(otherFiles, recipe.StandardInput) {
		return nil, usagef("standard input can be read only once; put one of the two tables in a file")
	}
	options, on := j.recipe.Table, j.command.Flags().Lookup("on")
	options.LooseStack = on != nil && on.Value.String() != "" // openAsked checks the two tables together
	return j.openTable(j.recipe.Source, options)
}

func (j *job) reading() (reading dataset.Reading, finish func()) {
	show, finish := j.progress()
	held := j.command.Flags().Lookup("hold") != nil
	return dataset.Reading{Once: true, NothingHeld: !held, Noise: j.recipe.Settings.NoiseWanted(), Progress: show}, finish
}

func (j *job) load(t *table.Table) error {
	reading, finish := j.reading()
	data, err := dataset.Load(j.ctx, t, j.recipe.Spec, reading)
	finish()
	if err != nil {
		return err
	}
	return j.fitData(data)
}

func (j *job) fitData(data *dataset.Data) (err error) {
	j.recipe.Spec = data.Spec
	if j.result, err = analysis.Prepare(data).Fit(j.recipe.Settings); err != nil {
		return err
	}
	j.slice, err = data.Slice(j.recipe.Axis, j.recipe.Held)
	if err == nil && j.command.Flags().Lookup("hold") != nil {
		j.result = j.result.Holding(j.slice.Held)
	}
	return err
}

// read fills in the groups if there are several to answer for, and otherwise fits the data. It opens the file of --on, if there is one.
func (j *job) read(on string) error {
	t, err := j.openData(on)
	if err == nil {
		t, err = dataset.WithLateColumns(j.ctx, t, j.recipe.Spec)
	}
	if err == nil && j.recipe.Spec.Group == "" {
		err = j.split(t)
	}
	if err == nil && j.groups == nil {
		err = j.load(t)
	}
	if err != nil || on == "" {
		return err
	}
	return j.openAsked(on, t)
}

func (j *job) split(t *table.Table) (err error) {
	reading, finish := j.reading()
	defer finish()
	j.groups, err = dataset.Split(j.ctx, t, j.recipe.Spec, reading)
	j.recipe.Spec.Whole = true // the question is settled
	if j.groups != nil {
		j.opened, j.recipe.Spec = append(j.opened, j.groups), j.groups.Spec
	}
	return err
}

// openAsked opens the file of --on. Its numbers and dates are spelled as the data's are.
func (j *job) openAsked(argument string, data *table.Table) error {
	sheet, _ := j.command.Flags().GetString("on-sheet") // every command with --on has it
	if data.Sheet() != "" && argument == j.recipe.Source && sheet == "" {
		return usagef("--on names the workbook that was fitted; say which sheet to read with --on-sheet")
	}
	options := table.Options{Sheet: sheet, Decimal: j.recipe.Table.Decimal, DateOrder: j.recipe.Table.DateOrder}
	options.Encoding = j.recipe.Table.Encoding
	options.Missing, options.Suffixes = j.recipe.Table.Missing, j.recipe.Table.Suffixes
	options.Stack, options.LooseStack = j.recipe.Table.Stack, true
	t, err := j.openTable(argument, options)
	if err == nil {
		err = table.StackFault(data, t)
	}
	j.asked = &dataset.QueryRows{Table: t}
	j.opened = append(j.opened, j.asked)
	return err
}

// openQuery matches the file of --on to the data.
func (j *job) openQuery(required, wanted []int) (*dataset.Query, error) {
	query, err := j.result.Data.NewQuery(j.asked.Table, required, wanted, j.slice.Held)
	if err == nil && j.recipe.Spec.By != "" {
		query.Shared = j.asked
	}
	return query, err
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
	answer := report.Answer{Result: j.result, Notes: append(notes, diagnose.AllNotes(j.result)...)}
	if j.groups == nil { // otherwise one command stands for all
		answer.Command = j.recipe.Command(j.command.Name(), j.ownFlags()...)
	}
	return answer
}

// ownFlags returns the flags that were given and that the recipe does not hold.
func (j *job) ownFlags() (words []string) {
	j.command.Flags().Visit(func(f *pflag.Flag) {
		if _, inRecipe := f.Value.(editFlag); inRecipe || f.Name == "ascii" || f.Name == "format" {
			return
		}
		if f.Value.Type() == "bool" {
			if f.Value.String() == "true" {
				words = append(words, "--"+f.Name)
			}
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
