package cli

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

func (a *app) sampleCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "sample DATA [FORMULA]",
		Short: "Make exact, independent draws from the posterior",
		Long: `Sample draws the weights, and sigma if it is learned. With --at, --grid or --on it
draws the curve and a new reading at those inputs instead, jointly within a draw.
Into a file or a pipe, the format is CSV unless you choose another.`,
		Example: `  credible sample example:evidence --count 4000 --seed 7 > draws.csv
  credible sample example:lesson --prior-only --grid -3:3:7 --count 10`,
	}
	count := c.Flags().Int("count", 1000, "make `N` draws")
	seed := c.Flags().Uint64("seed", 1, "the same `SEED` gives the same draws")
	where, format := addWhereFlags(c), addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c).addSliceFlags(c), func(j *job) error {
		if *count < 1 {
			return usagef("--count: write a whole number from 1 up")
		}
		if _, isTerminal := terminalSize(a.stdout); !isTerminal && !c.Flags().Changed("format") {
			format.Format = report.CSV
		}
		var weights []string
		err := j.read(where.on)
		if err == nil && j.groups != nil && !where.given() {
			weights, err = j.allWeights()
		}
		if err != nil {
			return err
		}
		return j.answerRead(format, func(j *job, printer *report.Printer) error { return j.sample(printer, where, weights, *count, *seed) })
	})
	return c
}

// groupSeed gives each group draws that are independent of the others', and the same with or without them.
func groupSeed(seed uint64, group string) uint64 {
	if group == "" {
		return seed
	}
	sum := sha256.Sum256([]byte(group))
	return seed ^ binary.LittleEndian.Uint64(sum[:])
}

// sample writes draws. Those of the weights get the given columns, or for nil the data's own.
func (j *job) sample(printer *report.Printer, where *whereFlags, weights []string, count int, seed uint64) error {
	if weights == nil {
		weights = j.result.Data.Weights
	}
	var quantities []regression.Distribution
	for w := range j.result.Data.Weights {
		quantities = append(quantities, j.result.Posterior.Weight(w))
	}
	sampler := analysis.QuantitySampler(j.result.Posterior, quantities...)
	encode := func(d analysis.Draws) report.Batch { return printer.EncodeWeightDraws(j.result, weights, d) }
	var notes []diagnose.Note
	if where.given() {
		rows, remarks, err := j.sampledRows(where)
		if err != nil {
			return err
		}
		if sampler, err = j.result.PathSampler(rows); err != nil {
			return err
		}
		sampler = sampler.InUnits(j.result)
		notes = remarks
		encode = func(d analysis.Draws) report.Batch { return printer.EncodePredictiveDraws(j.result, rows, d) }
	}
	printer.Preface(j.result)
	if err := analysis.Sample(j.ctx, sampler, count, groupSeed(seed, j.recipe.Spec.Group), encode, printer.Draws); err != nil {
		return err
	}
	return printer.ConcludeDraws(j.answer(notes...), count, seed)
}

// sampledRows returns all the points at once, since a draw is joint over them.
func (j *job) sampledRows(where *whereFlags) (rows []dataset.Row, notes []diagnose.Note, err error) {
	if where.on == "" {
		rows, given, err := j.typedRows(where)
		return rows, j.heldNotes(given), err
	}
	query, err := j.openInputs()
	if err != nil {
		return nil, nil, err
	}
	err = dataset.ReadQuery(j.ctx, query, func(part []dataset.Row) ([]dataset.Row, error) {
		_, err := j.result.Paths(part)
		return part, err
	}, func(part []dataset.Row) error {
		rows = append(rows, part...)
		if len(rows) > dataset.MaxGrid {
			return fmt.Errorf("%s: a draw can cover at most %s rows; split the file", query.Name(), text.Integer(dataset.MaxGrid))
		}
		return nil
	})
	return rows, diagnose.DroppedNotes(query.Dropped, query.Name()), inFile(err, query.Name())
}
