package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/limits"
	"github.com/credible/credible/internal/report"
)

func (a *app) limitsCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "limits DATA [FORMULA]",
		Short: "Find a calibration's decision, detection and quantification limits",
		Long: `Limits reads three inputs off the observation band, with the blank at 0.

  decision        the curve reaches the response that 95% of blanks stay short of
  detection       95% of readings pass that response
  quantification  the two-sided 95% half-width, over the slope, is a third of the input

--level replaces the 95%. Each standard is also read back through the curve.`,
		Example: `  credible limits example:calibration
  credible limits standards.csv 'signal ~ conc' --replicates 3 --level 0.99`,
	}
	replicates := c.Flags().Int("replicates", 1, "a sample's value is the mean of `M` readings")
	format := addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c).addSliceFlags(c), func(j *job) error {
		if *replicates < 1 {
			return usagef("--replicates: write a whole number from 1 up")
		}
		return j.answerAll(format, "", func(j *job, printer *report.Printer) error { return j.limits(printer, *replicates) })
	})
	return c
}

func (j *job) limits(printer *report.Printer, replicates int) (err error) {
	c := report.Calibration{Slice: j.slice, Replicates: replicates}
	if c.Limits, err = limits.Find(j.result, j.slice, replicates); err != nil {
		return err
	}
	if c.Standards, err = limits.Standards(j.result, j.slice.Axis); err != nil {
		return inFile(err, j.result.Data.Name)
	}
	notes := slices.Concat(c.Notes(j.result.Data.Variables[j.slice.Axis]), j.heldNotes([]int{j.slice.Axis}))
	return printer.Limits(j.answer(notes...), c)
}
