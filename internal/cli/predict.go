package cli

import (
	"fmt"
	"math"
	"slices"

	"github.com/spf13/cobra"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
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
	c.Flags().StringVar(&w.on, "on", "", "the rows of `FILE`, which has a column for each input")
	c.MarkFlagsMutuallyExclusive("on", "at")
	c.MarkFlagsMutuallyExclusive("on", "grid")
	return w
}

func (w *whereFlags) given() bool { return w.on != "" || w.grid != "" || len(w.at) > 0 }

// typedRows returns the points of --at and --grid, and the inputs that all of them set.
// With a grid, an --at that leaves out the axis holds the other inputs along it.
func (j *job) typedRows(w *whereFlags) (rows []dataset.Row, given []int, err error) {
	var lines []dataset.Slice
	given = slices.Clone(j.result.Inputs)
	for _, typed := range w.at {
		point, set, err := j.result.ParsePoint(typed, j.slice)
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
	from, to, count, err := j.result.Variables[j.slice.Axis].ParseGrid(w.grid)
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

// openInputs opens a file of --on, which must have the inputs that --hold does not set.
func (j *job) openInputs(argument string) (*dataset.Query, error) {
	held := j.heldInputs()
	required := slices.DeleteFunc(slices.Clone(j.result.Inputs), func(v int) bool { return slices.Contains(held, v) })
	return j.openQuery(argument, required, held)
}

func (a *app) predictCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "predict DATA [FORMULA]",
		Short: "Predict the curve and a new reading at given inputs",
		Example: `  credible predict example:lesson --at 0 --at 2
  credible predict example:lesson --grid -3:3:61 --format csv
  credible predict example:disk --at 2026-05-20 --above 100
  credible predict train.csv 'y ~ a + b' --on test.csv`,
	}
	where := addWhereFlags(c)
	above := c.Flags().String("above", "", "also give the probability of exceeding `Y`")
	format := addFormatFlag(c)
	c.RunE = a.run(addModelFlags(c).addSliceFlags(c), func(j *job) (err error) {
		p := predicter{job: j, printer: j.printer(format), layout: report.Predictions{Threshold: math.NaN(), FromFile: where.on != ""}}
		if *above != "" {
			if p.layout.Threshold, err = parseNumber("above", *above); err != nil {
				return err
			}
		}
		if err := j.checkOneInput(where.on); err != nil {
			return err
		}
		if err := j.fit(); err != nil {
			return err
		}
		if p.layout.Result = j.result; where.on != "" {
			return p.predictFile(where.on)
		}
		return p.predictTyped(where)
	})
	return c
}

// predicter streams predictions, and keeps count of them.
type predicter struct {
	*job
	printer *report.Printer
	layout  report.Predictions

	rows, extrapolated int
	score              analysis.Score
}

type predicted struct {
	batches            []report.Batch
	rows, extrapolated int
	score              analysis.Score
}

// answerRows is how many rows are answered at a time: few enough to stay in cache.
const answerRows = 1024

func (p *predicter) encode(rows []dataset.Row) (out predicted, err error) {
	for part := range slices.Chunk(rows, answerRows) {
		predictions, score, err := p.result.Predict(part, p.layout.Threshold)
		if err != nil {
			return out, err
		}
		for i := range predictions {
			if out.rows++; predictions[i].Extrapolated {
				out.extrapolated++
			}
		}
		out.score.Merge(score)
		out.batches = append(out.batches, p.printer.EncodePredictions(p.layout, predictions))
	}
	return out, nil
}

func (p *predicter) emit(out predicted) error {
	if p.rows == 0 && out.rows > 0 {
		p.printer.Preface(p.result)
	}
	p.rows, p.extrapolated = p.rows+out.rows, p.extrapolated+out.extrapolated
	p.score.Merge(out.score)
	return p.printer.Predictions(out.batches...)
}

func (p *predicter) conclude(notes []analysis.Note) error {
	notes = append(analysis.ExtrapolationNotes(p.extrapolated, p.rows), notes...)
	return p.printer.ConcludePredictions(p.answer(notes...), p.layout.Threshold, p.score)
}

func (p *predicter) predictTyped(where *whereFlags) error {
	rows, given, err := p.typedRows(where)
	switch {
	case err != nil:
		return err
	case !where.given() && len(p.result.Inputs) > 0:
		return usagef("say where to predict, with --at VALUE, --grid FROM:TO:COUNT or --on FILE")
	case !where.given():
		rows = append(rows, analysis.Query(p.slice.Held))
	}
	parts := slices.Collect(slices.Chunk(rows, 8*answerRows))
	if err := analysis.InOrder(p.ctx, len(parts), func(i int) (predicted, error) { return p.encode(parts[i]) }, p.emit); err != nil {
		return err
	}
	return p.conclude(p.heldNotes(given))
}

func (p *predicter) predictFile(argument string) error {
	query, err := p.openInputs(argument)
	if err != nil {
		return err
	}
	p.layout.Scored = query.HasResponse
	if err := dataset.ReadQuery(p.ctx, query, p.encode, p.emit); err != nil {
		return inFile(err, query.Name())
	}
	return p.conclude(analysis.DroppedNotes(query.Dropped, query.Name()))
}
