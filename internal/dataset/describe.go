package dataset

import (
	"fmt"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/kernel"
	"github.com/credible/credible/internal/text"
)

// describe returns the data as far as the pass has seen them, with a design but no solver.
func (p *pass) describe() (*Data, error) {
	if p.count == 0 {
		return nil, p.noRows()
	}
	d := &Data{
		Name: p.table.Name(), Spec: p.spec, table: p.table, Design: p.design, Count: p.count,
		Dropped: p.dropped, Skipped: p.skipped, Excluded: p.excluded, ExcludedCount: p.excludedCount,
	}
	p.describeChoice(d, p.filtered)
	variables := p.model.Variables()
	d.Variables = make([]Variable, len(variables))
	for v, variable := range variables {
		d.Variables[v] = Variable{Variable: variable, Measure: p.table.Unit(variable.Column)}
		if variable.Input {
			d.Inputs = append(d.Inputs, v)
		}
	}
	room := 0 // for the extremes
	if d.Sampled() {
		room = 2 * (maxOutliers + len(d.Variables))
	}
	fair := p.sample.result(room, p.memory)
	d.Rows = append(fair, p.ranges.rowsOutside(fair)...)
	for _, set := range p.levels {
		set.settle(d)
	}
	surveyed, fairCount := d.Rows, len(fair)
	if d.Sampled() && !p.model.HasSpline() { // only knots need many rows
		some := spaced(fair, 1024)
		surveyed, fairCount = append(some, p.ranges.rowsOutside(some)...), len(some)
	}
	survey := formula.Survey{Values: byVariable(surveyed, p.memory), Fair: fairCount}
	survey.Levels, survey.Units = make([][]string, len(variables)), make([]float64, len(variables))
	most := MaxRows
	if d.Sampled() {
		most = 129 // the medians that answers use are found later, from every row
	}
	for v, values := range survey.Values {
		variable := &d.Variables[v]
		if variable.Kind != formula.Category {
			variable.Min, variable.Max = kernel.Extremes(values)
			variable.Unit, variable.Latest = unitOfTime(*variable, p.table.HasHeader()), variable.Max
			variable.Typical = formula.Median(values[:survey.Fair], most)
		}
		survey.Levels[v], survey.Units[v] = variable.Levels, variable.Unit
	}
	if len(d.Rows) > len(fair) {
		slices.SortFunc(d.Rows, byLine)
	}

	if !p.designSuits(d.Variables) {
		var err error
		if d.Design, err = p.model.Design(survey); err != nil {
			return nil, err
		}
	}
	d.Weights = d.Design.Weights()
	var err error
	d.Timeline, err = d.findTimeline()
	return d, err
}

// designSuits reports whether the pass's design has the levels and earliest dates
// that the pass found. Its origins may differ, since they do not change the model.
func (p *pass) designSuits(variables []Variable) bool {
	if p.design == nil || p.outgrown.Load() {
		return false
	}
	for v, variable := range variables {
		if (variable.Kind == formula.Date && p.design.Epoch(v) != variable.Min) || !slices.Equal(p.design.Levels(v), variable.Levels) {
			return false
		}
	}
	return true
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
