package dataset

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// describe returns the data as far as the pass has seen them, with a design but no solver.
func (p *pass) describe() (*Data, error) {
	if p.count == 0 {
		return nil, p.noRows()
	}
	d := &Data{
		Name: p.table.Name(), Spec: p.spec, table: p.table, Count: p.count,
		Dropped: p.dropped, Skipped: p.skipped, Excluded: p.excluded, ExcludedCount: p.excludedCount,
	}
	var survey formula.Survey
	d.Rows, survey.Fair = p.sample.result()
	for v, variable := range p.model.Variables() {
		d.Variables = append(d.Variables, Variable{Variable: variable})
		if variable.Kind == formula.Category {
			p.levels[v].settle(d, v)
		}
		if variable.Input {
			d.Inputs = append(d.Inputs, v)
		}
		survey.Levels = append(survey.Levels, d.Variables[v].Levels)
	}
	survey.Values = transpose(pointsOf(d.Rows))
	for v, values := range survey.Values {
		if variable := &d.Variables[v]; variable.Kind != formula.Category {
			variable.Min, variable.Max = slices.Min(values), slices.Max(values)
			variable.Typical = formula.Landmarks(values[:survey.Fair], 3, 1001)[1]
		}
	}
	slices.SortFunc(d.Rows, byLine)

	var err error
	if d.Design, err = p.model.Design(survey); err != nil {
		return nil, err
	}
	if p.summedUnder(d.Design) {
		d.Design = p.design
	}
	d.Weights = d.Design.Weights()
	return d, nil
}

func (p *pass) noRows() error {
	var names []string
	for _, f := range p.fields {
		names = append(names, f.Name)
	}
	switch {
	case p.dropped.Count > 0:
		return fmt.Errorf("%s: %w: every row lacks a value in one of %s; use other columns", p.table.Name(), ErrNoRows, text.List(names, 8))
	case p.excludedCount > 0:
		return fmt.Errorf("%s: %w: every row is excluded; prior only is the way to see none", p.table.Name(), ErrNoRows)
	default:
		return fmt.Errorf("%s: %w", p.table.Name(), ErrNoRows)
	}
}

// settle sorts a category's levels, and renumbers the rows to match. A level
// that only excluded rows have becomes NaN.
func (s levelSet) settle(d *Data, v int) {
	variable := &d.Variables[v]
	for name, number := range s.numbers {
		if s.counts[number] > 0 {
			variable.Levels = append(variable.Levels, name)
		}
	}
	sortLevels(variable.Levels)
	variable.Max = float64(len(variable.Levels) - 1)
	sorted, most := slices.Repeat([]float64{math.NaN()}, len(s.counts)), 0
	for level, name := range variable.Levels {
		sorted[s.numbers[name]] = float64(level)
		if count := s.counts[s.numbers[name]]; count > most {
			variable.Typical, most = float64(level), count
		}
	}
	for _, r := range slices.Concat(d.Rows, d.Excluded) {
		if number := r.Point[v]; !math.IsNaN(number) {
			r.Point[v] = sorted[int(number)]
		}
	}
}

// sortLevels sorts by value if every level is a number, and otherwise as text.
func sortLevels(levels []string) {
	slices.Sort(levels)
	values := map[string]float64{}
	for _, level := range levels {
		value, ok := table.ParseNumber(level)
		if !ok {
			return
		}
		values[level] = value
	}
	slices.SortStableFunc(levels, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
}
