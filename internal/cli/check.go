package cli

import (
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/audit"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/tui/chart"
)

func (a *app) checkCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "check DATA [FORMULA] --draws FILE",
		Short: "Test a sampler's draws against the exact posterior",
		Long: `Check compares means, spreads, tail quantiles and correlations of draws with the exact
posterior, in Monte Carlo errors that allow for autocorrelation. It reads CSV from
CmdStan, brms, rstanarm, ArviZ or anything else. The exit status is 0 if they agree, 3 if
they differ, and 4 if the chains are too poor to tell. State the same
priors as the sampler's model.`,
		Example: `  credible check example:evidence --draws 'output-*.csv'
  credible check data.csv 'y ~ x' --prior-scale 3 --noise 'exponential(1)' \
      --draws draws.csv --map intercept=alpha,x=beta,sigma=s`,
	}
	patterns := c.Flags().StringArray("draws", nil, "a `FILE` of draws, or a quoted glob; repeatable, one per chain")
	mappings := c.Flags().StringArray("map", nil, "match parameters to columns, as `NAME=COLUMN`,...; repeatable")
	_ = c.MarkFlagRequired("draws") // it was just defined
	format := addFormatFlag(c)
	flags := addModelFlags(c)
	c.RunE = func(c *cobra.Command, args []string) error {
		var mapping []dataset.Assignment
		for _, typed := range *mappings {
			mapping = append(mapping, dataset.SplitAssignments(typed)...)
		}
		// The shell turns an unquoted glob into more arguments.
		source, rest := a.splitData(args)
		formulas := slices.DeleteFunc(rest, func(arg string) bool {
			_, err := os.Stat(arg)
			if err == nil {
				*patterns = append(*patterns, arg)
			}
			return err == nil
		})
		return a.runOn(c, flags, source, formulas, func(j *job) error { return j.check(*patterns, mapping, format) })
	}
	return c
}

// expand returns the files that the patterns name, each once.
func expand(patterns []string) (files []string, err error) {
	for _, pattern := range patterns {
		matches := []string{pattern}
		if _, err := os.Stat(pattern); err != nil && pattern != recipe.StandardInput {
			matches, _ = filepath.Glob(pattern)
			if matches == nil { // a malformed pattern matches nothing
				return nil, fmt.Errorf("--draws: no file matches %q", pattern)
			}
		}
		for _, file := range matches {
			if !slices.Contains(files, file) {
				files = append(files, file)
			}
		}
	}
	return files, nil
}

func (j *job) check(patterns []string, mapping []dataset.Assignment, format *formatFlag) error {
	if series := j.recipe.Settings.Series; series != (recipe.Series{Plain: series.Plain}) {
		return usagef("check is for models with independent noise; drop --drift, --steps and --seasons")
	}
	j.recipe.Settings.Series.Plain = true
	j.recipe.Spec.Whole = true
	files, err := expand(patterns)
	if err == nil {
		err = j.fit(files...)
	}
	if err != nil {
		return err
	}
	j.recipe.Settings.Series.Plain = false // check adds nothing, so its command need not say so
	draws := audit.NewDraws(j.result.Data.Weights, j.result.Parameters(), mapping)
	draws.Response = j.result.Data.Design.Response()
	for _, file := range files {
		if err := j.readDraws(draws, file); err != nil {
			return err
		}
	}
	outcome, err := audit.Compare(j.ctx, j.result.Posterior, draws)
	if err != nil {
		return err
	}
	j.status = map[audit.Verdict]int{audit.Differs: statusDiffers, audit.Inconclusive: statusInconclusive}[outcome.Verdict]
	var picture string
	if format.Format == report.Table {
		picture = j.drawDraws(outcome.Shown)
	}
	return j.printer(format).Check(j.answer(draws.Notes()...), draws, outcome, picture)
}

// readDraws reads a file as --decimal says. Samplers write points whatever the data have, so those are always understood.
func (j *job) readDraws(draws *audit.Draws, file string) error {
	opened, err := j.openSource(file)
	if err != nil {
		return err
	}
	read := func(decimal string) error {
		t, err := table.Open(j.ctx, opened, table.Options{Decimal: decimal})
		if err != nil {
			return err
		}
		j.opened = append(j.opened, t)
		return draws.Read(j.ctx, t)
	}
	err = read(j.recipe.Table.Decimal)
	if err != nil && j.recipe.Table.Decimal != "point" && read("point") == nil {
		return nil
	}
	return err
}

// drawDraws plots the draws of one quantity against its exact density.
func (j *job) drawDraws(shown audit.Marginal) string {
	size, _ := terminalSize(j.stdout)
	var screen chart.Screen
	screen.Reset(image.Pt(min(max(size.X, 80), 100)-1, 13), j.theme(""))
	area := screen.Heading(screen.Bounds(), shown.Name, screen.HistogramLegend("draws", chart.LatentBand)...)
	screen.Histogram(area, "", chart.LatentBand, shown.Values, shown.Range, shown.Density)
	return screen.String()
}
