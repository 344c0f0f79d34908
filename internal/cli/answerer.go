package cli

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/report"
)

// partRows is how many rows are answered at a time: few enough to stay in cache.
const partRows = 256

// answers is the encoded answers to some rows, with counts of them.
type answers struct {
	batches            []report.Batch
	rows, extrapolated int
	typical            int // rows without an error of their own
	score              analysis.Score
}

func (a *answers) count(data *dataset.Data, row *dataset.Row, extrapolated bool) {
	if math.IsNaN(row.Error) && math.IsNaN(data.Errors.At(row.Point)) {
		a.typical++
	}
	a.rows++
	if extrapolated {
		a.extrapolated++
	}
}

// answerer streams an answer for each row, computing them on all cores.
type answerer struct {
	*job
	printer *report.Printer
	// compute adds its answers for some rows to out. It is called side by side.
	compute func(rows []dataset.Row, out *answers) error
	write   func(...report.Batch) error
	total   answers // without batches
}

func (a *answerer) encode(rows []dataset.Row) (out answers, err error) {
	for part := range slices.Chunk(rows, partRows) {
		if err := a.compute(part, &out); err != nil {
			return out, err
		}
	}
	return out, nil
}

func (a *answerer) emit(out answers) error {
	if a.total.rows == 0 && out.rows > 0 { // only now, so that an early error comes alone
		a.printer.Preface(a.result)
	}
	a.total.rows, a.total.extrapolated = a.total.rows+out.rows, a.total.extrapolated+out.extrapolated
	a.total.typical += out.typical
	a.total.score.Merge(out.score)
	return a.write(out.batches...)
}

// answerRows answers rows that were typed, and returns the notes on them.
func (a *answerer) answerRows(rows []dataset.Row) ([]diagnose.Note, error) {
	parts := slices.Collect(slices.Chunk(rows, 32*partRows))
	err := parallel.InOrder(a.ctx, len(parts), func(i int) (answers, error) { return a.encode(parts[i]) }, a.emit)
	return a.notes(), err
}

// answerFile answers each row of a file, and returns the notes on them.
func (a *answerer) answerFile(query *dataset.Query) ([]diagnose.Note, error) {
	err := dataset.ReadQuery(a.ctx, query, a.encode, a.emit)
	return append(a.notes(), diagnose.DroppedNotes(query.Dropped, query.Name())...), inFile(err, query.Name())
}

func (a *answerer) notes() []diagnose.Note {
	notes := diagnose.ExtrapolationNotes(a.result, a.total.extrapolated, a.total.rows)
	return append(notes, diagnose.TypicalErrorNotes(a.result, a.total.typical)...)
}
