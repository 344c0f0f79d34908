package cli

import (
	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/report"
)

func (a *app) fitCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "fit DATA [FORMULA]",
		Short: "Show the weights, the noise, the evidence and the checks",
		Example: `  credible fit example:lesson
  credible fit example:growth 'height ~ days * site' --format json
  credible fit example:calibration --errors error --noise 1`,
	}
	format := addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c), func(j *job) error {
		return j.answerAll(format, "", (*job).writeFit)
	})
	return c
}

// mostScoredGroups is the most groups whose coverage a table lists. Leaving out every row takes longer than all else in a fit.
const mostScoredGroups = 1000

func (j *job) writeFit(printer *report.Printer) (err error) {
	var checks *analysis.Checks
	listed := printer.Format == report.Table && (!printer.Grouped() || len(j.groups.Names) <= mostScoredGroups)
	if listed || printer.Format == report.JSON {
		if checks, err = j.result.Check(j.ctx); err != nil {
			return err
		}
	}
	return printer.Fit(j.answer(), checks)
}

func (a *app) compareCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "compare DATA FORMULA FORMULA...",
		Short: "Rank models by how well they predict rows left out",
		Long: `Compare fits each formula to the rows that all of them can use, and ranks them by
exact leave-one-out, or a time series by forecasts of its later half.
Model probabilities are given only under a prior that you state.`,
		Example: `  credible compare example:sine 'y ~ x' 'y ~ poly(x, 3)' 'y ~ spline(x, 5)'`,
	}
	format := addFormatFlag(c)
	flags := addModelFlags(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		source, formulas := a.splitData(args)
		return a.runOn(c, flags, source, nil, func(j *job) error { return j.compare(formulas, format) })
	}
	return c
}

func (j *job) compare(formulas []string, format *formatFlag) error {
	switch {
	case len(formulas) == 0:
		return usagef("compare needs formulas, each in quotes, as in 'y ~ x' 'y ~ poly(x, 2)'")
	case j.recipe.Settings.PriorOnly:
		return usagef("--prior-only leaves no rows to compare models on")
	}
	for _, typed := range formulas {
		if err := checkSyntax(typed); err != nil {
			return err
		}
	}
	t, err := j.openTable(j.recipe.Source, j.recipe.Table)
	if err != nil {
		return err
	}
	j.recipe.Spec.Formula = ""
	write := func(j *job, printer *report.Printer, models []analysis.Comparison) error {
		return printer.Compare(models, j.recipe.Command("compare", formulas...), diagnose.AllNotes(models[0].Result))
	}
	if j.recipe.Spec.By == "" || j.recipe.Spec.Group != "" {
		show, finish := j.progress()
		models, err := analysis.Compare(j.ctx, t, j.recipe, formulas, dataset.Reading{Progress: show})
		finish()
		if err != nil {
			return err
		}
		return write(j, j.printer(format), models)
	}
	if t, err = t.WithLateColumns(j.ctx); err != nil {
		return err
	}
	spec := j.recipe.Spec
	spec.Formula = formulas[0]
	if j.groups, err = dataset.Split(j.ctx, t, spec, dataset.Reading{}); err != nil {
		return err
	}
	splits := new(dataset.Splits)
	j.opened = append(j.opened, j.groups, splits)
	return j.eachGroup(j.printer(format), formulas, func(one *job, printer *report.Printer) error {
		models, err := analysis.Compare(j.ctx, t, one.recipe, formulas, dataset.Reading{Splits: splits})
		if err != nil {
			return err
		}
		return write(one, printer, models)
	})
}

func (a *app) examplesCommand() *cobra.Command {
	c := &cobra.Command{
		Use:     "examples",
		Short:   "List the built-in data sets",
		Example: "  credible examples",
		Args:    cobra.NoArgs,
	}
	format := addFormatFlag(c)
	c.RunE = func(*cobra.Command, []string) error {
		a.started = true
		return a.printer(format).Examples()
	}
	return c
}
