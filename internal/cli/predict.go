package cli

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/plotdata"
)

// whereFlags say at which inputs to answer.
type whereFlags struct {
	at       []string
	grid, on string
}

func addWhereFlags(c *cobra.Command) *whereFlags {
	w := new(whereFlags)
	c.Flags().StringArrayVar(&w.at, "at", nil, "one `POINT`, such as 2 or 'x=2,site=north'; repeatable")
	c.Flags().StringVar(&w.grid, "grid", "", "evenly spaced inputs, as `FROM:TO:COUNT`")
	addOnFlags(c, &w.on, "the rows of `FILE`, which has a column for each input")
	c.MarkFlagsMutuallyExclusive("on", "at")
	c.MarkFlagsMutuallyExclusive("on", "grid")
	return w
}

func addOnFlags(c *cobra.Command, file *string, usage string) {
	c.Flags().StringVar(file, "on", "", usage)
	c.Flags().String("on-sheet", "", "the `SHEET` of that file, if it is a workbook")
}

func (w *whereFlags) given() bool { return w.on != "" || w.grid != "" || len(w.at) > 0 }

// typedRows returns the points of --at and --grid, and the inputs that all of them set.
// With a grid, an --at that leaves out the axis holds the other inputs along it.
func (j *job) typedRows(w *whereFlags) (rows []dataset.Row, given []int, err error) {
	var lines []dataset.Slice
	given = slices.Clone(j.result.Data.Inputs)
	for _, typed := range w.at {
		point, set, err := j.result.Data.ParsePoint(typed, j.slice)
		if err != nil {
			return nil, nil, fmt.Errorf("--at: %w", err)
		}
		if w.grid != "" && !slices.Contains(set, j.slice.Axis) {
			lines, set = append(lines, dataset.Slice{Axis: j.slice.Axis, Held: point}), append(set, j.slice.Axis)
		} else {
			rows = append(rows, analysis.Query(point))
		}
		given = slices.DeleteFunc(given, func(v int) bool { return !slices.Contains(set, v) })
	}
	if w.grid == "" {
		return rows, given, nil
	}
	if j.slice.Axis == dataset.NoAxis {
		return nil, nil, usagef("--grid: the model has no input to vary")
	}
	from, to, count, err := j.result.Data.Variables[j.slice.Axis].ParseGrid(w.grid)
	if err != nil {
		return nil, nil, usagef("--grid: %w", err)
	}
	if lines == nil {
		lines, given = []dataset.Slice{j.slice}, []int{j.slice.Axis}
	}
	for _, line := range lines {
		for _, point := range line.Along(plotdata.Range{Min: from, Max: to}.Grid(count)) {
			rows = append(rows, analysis.Query(point))
		}
	}
	return rows, given, nil
}

// openInputs matches the file of --on, which must have the inputs that --hold does not set.
func (j *job) openInputs() (*dataset.Query, error) {
	held := j.heldInputs()
	required := slices.DeleteFunc(slices.Clone(j.result.Data.Inputs), func(v int) bool { return slices.Contains(held, v) })
	return j.openQuery(required, held)
}

func (a *app) predictCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "predict DATA [FORMULA]",
		Short: "Predict the curve and a new reading at given inputs",
		Example: `  credible predict example:lesson --at 0 --at 2
  credible predict example:lesson --grid -3:3:61 --format csv
  credible predict example:disk --at 2026-05-20 --above 100
  credible predict example:growth --at days=30,site=river --minus site=hill
  credible predict example:sine --slope --grid 0:6:7
  credible predict train.csv 'y ~ a + b' --on test.csv`,
	}
	where := addWhereFlags(c)
	above := c.Flags().String("above", "", "also give the probability of exceeding `Y`")
	contrast := addContrastFlags(c)
	format := addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c).addSliceFlags(c), func(j *job) (err error) {
		if *above != "" {
			if err = checkResponses("above", *above); err != nil {
				return err
			}
		}
		if contrast.asked(c) {
			return j.answerAll(format, where.on, func(j *job, p *report.Printer) error {
				threshold, err := j.parseThreshold(*above)
				if err != nil {
					return err
				}
				return j.predictChanges(p, where, contrast, threshold)
			})
		}
		return j.answerAll(format, where.on, func(j *job, printer *report.Printer) error {
			threshold, err := j.parseThreshold(*above)
			if err != nil {
				return err
			}
			return j.predict(printer, where, threshold)
		})
	})
	return c
}

// parseThreshold reads the value of --above, which is NaN if there is none.
func (j *job) parseThreshold(typed string) (float64, error) {
	if typed == "" {
		return math.NaN(), nil
	}
	return j.parseResponse("above", typed)
}

var sparePredictions = sync.Pool{New: func() any { return new([]analysis.Prediction) }}

func (j *job) predict(printer *report.Printer, where *whereFlags, threshold float64) error {
	layout := report.Predictions{Result: j.result, Threshold: threshold}
	a := &answerer{job: j, printer: printer, write: printer.Predictions, compute: func(rows []dataset.Row, out *answers) error {
		question := analysis.Question{Threshold: threshold}
		if printer.Format != report.CSV { // which has no place for it
			question.Score = &out.score
		}
		spare := sparePredictions.Get().(*[]analysis.Prediction)
		defer sparePredictions.Put(spare)
		predictions, err := j.result.Predict(rows, question, *spare)
		*spare = predictions
		for i := range predictions {
			out.count(j.result.Data, &rows[i], predictions[i].Extrapolated)
		}
		out.batches = append(out.batches, printer.EncodePredictions(layout, predictions))
		return err
	}}
	notes, err := a.answerWhere(where, &layout)
	if err != nil {
		return err
	}
	return printer.ConcludePredictions(j.answer(notes...), threshold, a.total.score)
}

// answerWhere answers at the inputs asked, and returns the notes on them. It first tells the layout of any file.
func (a *answerer) answerWhere(where *whereFlags, layout *report.Predictions) (notes []diagnose.Note, err error) {
	j := a.job
	switch {
	case where.on != "":
		if layout.File, err = j.openInputs(); err == nil {
			notes, err = a.answerFile(layout.File)
		}
	case where.given():
		var rows []dataset.Row
		var given []int
		if rows, given, err = j.typedRows(where); err == nil {
			notes, err = a.answerRows(rows)
			notes = append(notes, j.heldNotes(given)...)
		}
	case len(j.result.Data.Inputs) == 0:
		notes, err = a.answerRows([]dataset.Row{analysis.Query(j.slice.Held)})
	default:
		err = usagef("say where to predict, with --at VALUE, --grid FROM:TO:COUNT or --on FILE")
	}
	return notes, err
}
