package dataset

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Pooled is the mean of a sample's readings, on the scale of the fit and at the line of the first.
// Its Error is what each of Count equal readings would need for their mean to be as precise.
type Pooled struct {
	Row
	Count int
}

// LabelBy makes a column label the rows, whatever its kind.
func (q *Query) LabelBy(name string) error {
	columns := Columns(q.table, "")[:q.table.Width()]
	at, err := text.Find("column", name, columnNames(columns))
	if err != nil {
		return fmt.Errorf("%s: %w", q.Name(), err)
	}
	if q.LabelColumn != "" {
		q.fields = q.fields[:len(q.fields)-1]
	}
	q.fields, q.LabelColumn = append(q.fields, table.Field{Column: at, AsText: true}), columns[at].Name
	return nil
}

// A pool sums the readings of one sample. The weights are relative to the first reading's.
type pool struct {
	Pooled
	unit, weight, offset float64
}

// Pool reads the rows, and pools those of each label in order of appearance. A row without a label stands alone. Readings
// are weighted by their errors, and must agree in some inputs. One that lacks an error has the typical one.
func (q *Query) Pool(ctx context.Context, inputs []int) ([]Pooled, error) {
	var pools []pool
	places := map[string]int{}
	errorOf := func(row Row) float64 {
		if math.IsNaN(row.Error) {
			return q.data.Solver.TypicalError()
		}
		return row.Error
	}
	add := func(rows []Row) error {
		for _, row := range rows {
			at, known := places[row.Label]
			if !known || row.Label == "" || math.IsNaN(row.Y) { // a reading without a value is refused at its own line
				at = len(pools)
				places[row.Label] = at
				pools = append(pools, pool{Pooled: Pooled{Row: row}, unit: errorOf(row)})
			}
			p := &pools[at]
			if column := q.disagreement(row, p.Row, inputs); column != "" {
				const format = "this differs from line %s, so the readings of %s %s are not replicates; correct it, or label them apart"
				message := fmt.Sprintf(format, LineName(p.Line), q.LabelColumn, row.Label)
				return &source.Error{File: q.Name(), Line: row.Line, Column: column, Message: message}
			}
			weight := math.Pow(p.unit/errorOf(row), 2)
			p.Count++
			p.weight += weight
			p.offset += weight * (row.Y - p.Y)
			if !math.IsNaN(row.Error) || !math.IsNaN(p.Error) {
				p.Error = p.unit * math.Sqrt(float64(p.Count)/p.weight)
			}
		}
		return nil
	}
	err := ReadQuery(ctx, q, func(rows []Row) ([]Row, error) { return rows, nil }, add)
	pooled := make([]Pooled, len(pools))
	for i, p := range pools {
		pooled[i] = p.Pooled
		pooled[i].Y += p.offset / p.weight
	}
	return pooled, err
}

// disagreement names a column that two readings must share and do not: an input, or part of an error that also depends on the inputs.
func (q *Query) disagreement(a, b Row, inputs []int) string {
	differs := func(v int) bool { return math.Abs(a.Point[v]-b.Point[v]) > 0 }
	if i := slices.IndexFunc(inputs, differs); i >= 0 {
		return q.data.Variables[inputs[i]].Name
	}
	for k, name := range q.data.Errors.ExtraNames() {
		if math.IsNaN(a.Error) && math.IsNaN(b.Error) && differs(len(q.data.Variables)+k) {
			return name
		}
	}
	return ""
}
