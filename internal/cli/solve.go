package cli

import (
	"errors"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/report"
)

func (a *app) solveCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "solve DATA [FORMULA]",
		Short: "Find the input at which the curve reaches a value",
		Long: `Solve finds where the mean reaches a value, and the inputs whose bands contain it.
Use the observation range to convert a noisy reading, and the latent range to ask
when the trend itself gets there. A transformed response is solved on that scale.`,
		Example: `  credible solve example:disk --y 100
  credible solve example:calibration --y 0.8 --y 1.4 --replicates 3
  credible solve standards.xlsx 'signal ~ concentration' --on readings.csv`,
	}
	targets := c.Flags().StringArray("y", nil, "a `VALUE` of the response; repeatable")
	on := c.Flags().String("on", "", "solve for the response in each row of `FILE`")
	replicates := c.Flags().Int("replicates", 1, "each value is the mean of `M` readings")
	c.MarkFlagsMutuallyExclusive("y", "on")
	c.MarkFlagsOneRequired("y", "on")
	format := addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c).addSliceFlags(c), func(j *job) error {
		if *replicates < 1 {
			return usagef("--replicates: write a whole number from 1 up")
		}
		var values []float64
		for _, typed := range *targets {
			y, err := parseNumber("y", typed)
			if err != nil {
				return err
			}
			values = append(values, y)
		}
		s, err := j.newSolver(j.printer(format), *replicates, *on)
		if err != nil {
			return err
		}
		if *on != "" {
			return s.solveFile(*on)
		}
		return s.solveTyped(values)
	})
	return c
}

// solver streams solutions.
type solver struct {
	*job
	printer *report.Printer
	layout  report.Solutions
	inverse *analysis.Inverse

	rows, extrapolated int
}

type solved struct {
	batches            []report.Batch
	rows, extrapolated int
}

func (j *job) newSolver(printer *report.Printer, replicates int, on string) (*solver, error) {
	if err := j.checkOneInput(on); err != nil {
		return nil, err
	}
	if err := j.fit(); err != nil {
		return nil, err
	}
	inverse, err := j.result.NewInverse(j.slice.Axis, replicates)
	layout := report.Solutions{Result: j.result, Slice: j.slice, Replicates: replicates, FromFile: on != ""}
	return &solver{job: j, printer: printer, layout: layout, inverse: inverse}, err
}

func (s *solver) encode(rows []dataset.Row) (out solved, err error) {
	for part := range slices.Chunk(rows, answerRows) {
		solutions := make([]analysis.Solution, len(part))
		for i, row := range part {
			if math.IsNaN(row.Y) {
				return out, &analysis.PointError{Line: row.Line, Err: errors.New(s.result.Design.Response() + " has no finite value here")}
			}
			if solutions[i], err = s.inverse.Solve(row); err != nil {
				return out, err
			}
			if out.rows++; solutions[i].Extrapolated {
				out.extrapolated++
			}
		}
		out.batches = append(out.batches, s.printer.EncodeSolutions(s.layout, solutions))
	}
	return out, nil
}

func (s *solver) emit(out solved) error {
	if s.rows == 0 && out.rows > 0 {
		s.printer.Preface(s.result)
	}
	s.rows, s.extrapolated = s.rows+out.rows, s.extrapolated+out.extrapolated
	return s.printer.Solutions(out.batches...)
}

func (s *solver) conclude(given []int, notes []analysis.Note) error {
	notes = slices.Concat(analysis.ExtrapolationNotes(s.extrapolated, s.rows), s.heldNotes(append(given, s.slice.Axis)), s.inverse.Notes(), notes)
	return s.printer.ConcludeSolutions(s.answer(notes...), s.layout)
}

func (s *solver) solveTyped(values []float64) error {
	rows := make([]dataset.Row, len(values))
	for i, y := range values {
		rows[i] = analysis.Query(s.slice.Held)
		rows[i].Y = y
	}
	out, err := s.encode(rows)
	if err == nil {
		err = s.emit(out)
	}
	if err != nil {
		return err
	}
	return s.conclude(nil, nil)
}

func (s *solver) solveFile(argument string) error {
	var response []int
	for v, variable := range s.result.Variables {
		if variable.Response {
			response = append(response, v)
		}
	}
	query, err := s.openQuery(argument, response, s.result.Others(s.slice))
	if err != nil {
		return err
	}
	given := slices.DeleteFunc(s.result.Others(s.slice), func(v int) bool { return !query.Has(v) })
	if err := dataset.ReadQuery(s.ctx, query, s.encode, s.emit); err != nil {
		return inFile(err, query.Name())
	}
	return s.conclude(given, analysis.DroppedNotes(query.Dropped, query.Name()))
}
