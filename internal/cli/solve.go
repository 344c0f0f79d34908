package cli

import (
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/report"
)

func (a *app) solveCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "solve DATA [FORMULA]",
		Short: "Find the input at which the curve reaches a value",
		Long: `Solve finds where the mean reaches a value, and the inputs whose bands contain it.
Use the observation range to convert a noisy reading, and the latent range to ask
when the trend itself gets there. With log(y) or sqrt(y), values are those of y.`,
		Example: `  credible solve example:disk --y 100
  credible solve example:disk --y 100 --at +30d --at +90d
  credible solve example:calibration --y 0.8 --y 1.4 --replicates 3
  credible solve standards.xlsx 'signal ~ concentration' --on readings.csv
  credible solve standards.csv 'signal ~ concentration' --on readings.csv --replicates sample`,
	}
	targets := c.Flags().StringArray("y", nil, "a `VALUE` of the response; repeatable")
	at := c.Flags().StringArray("at", nil, "also give the chance of reaching it by `INPUT`, such as +30d; repeatable")
	on := new(string)
	addOnFlags(c, on, "solve for the response in each row of `FILE`")
	pooling := c.Flags().String("replicates", "1", "each value is the mean of `M` readings; or a column of --on whose samples are pooled")
	c.MarkFlagsMutuallyExclusive("y", "on")
	c.MarkFlagsOneRequired("y", "on")
	format := addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c).addSliceFlags(c), func(j *job) error {
		replicates, err := parseReplicates(*pooling, *on != "")
		if err != nil {
			return err
		}
		if err := checkResponses("y", *targets...); err != nil {
			return err
		}
		return j.answerAll(format, *on, func(j *job, printer *report.Printer) error {
			var values []float64
			for _, typed := range *targets {
				y, err := j.parseResponse("y", typed)
				if err != nil {
					return err
				}
				values = append(values, y)
			}
			return j.solve(printer, values, *at, *on, replicates)
		})
	})
	return c
}

// askBy passes the typed inputs of --at to a solver.
func (j *job) askBy(solver *inverse.Solver, at []string) error {
	var inputs []float64
	for _, typed := range at {
		point, set, err := j.result.Data.ParsePoint(typed, j.slice)
		if err != nil {
			return err
		}
		if !slices.Equal(set, []int{j.slice.Axis}) {
			return fmt.Errorf("give %s alone, and set other inputs with --hold", j.result.Data.Variables[j.slice.Axis].Name)
		}
		inputs = append(inputs, point[j.slice.Axis])
	}
	return solver.AskBy(inputs)
}

var spareSolutions = sync.Pool{New: func() any { return new([partRows]inverse.Solution) }}

// solve answers for typed values, or else for the rows of a file.
func (j *job) solve(printer *report.Printer, values []float64, at []string, file string, r replicates) error {
	all := solvers{}
	err := j.addSolver(all, r.each(), at)
	if err != nil {
		return err
	}
	solver := all[r.each()]
	layout := report.Solutions{Result: j.result, Slice: j.slice, Replicates: r.count}
	a := &answerer{job: j, printer: printer, write: printer.Solutions, compute: func(rows []dataset.Row, out *answers) (err error) {
		spare := spareSolutions.Get().(*[partRows]inverse.Solution)
		defer spareSolutions.Put(spare)
		solutions := spare[:len(rows)]
		for i := range rows {
			own := solver
			if layout.Counts != nil {
				own = all[layout.Counts[rows[i].Line]]
			}
			if solutions[i], err = own.Solve(rows[i]); err != nil {
				return err
			}
			out.count(j.result.Data, &rows[i], solutions[i].Extrapolated)
		}
		out.batches = append(out.batches, printer.EncodeSolutions(layout, solutions))
		return nil
	}}
	var notes []diagnose.Note
	given := []int{j.slice.Axis}
	if file == "" {
		rows := make([]dataset.Row, len(values))
		for i, y := range values {
			if rows[i], err = j.result.Target(j.slice.Held, y); err != nil {
				return fmt.Errorf("--y: %w", err)
			}
		}
		solver.ManyValues = len(rows) > 4
		notes, err = a.answerRows(rows)
	} else if layout.File, err = j.openQuery(j.result.Data.Responses(), j.result.Data.Others(j.slice)); err == nil {
		given = append(given, slices.DeleteFunc(j.result.Data.Others(j.slice), func(v int) bool { return !layout.File.Has(v) })...)
		solver.ManyValues = len(given) == 1 && j.result.Data.Spec.Errors == ""
		if r.column == "" {
			notes, err = a.answerFile(layout.File)
		} else {
			notes, err = a.answerSamples(&layout, r.column, all, at)
		}
	}
	if err != nil {
		return err
	}
	return printer.ConcludeSolutions(j.answer(slices.Concat(notes, j.heldNotes(given), all.notes())...), layout)
}
