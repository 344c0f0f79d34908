package dataset

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/text"
)

// levelSet accumulates the levels of one category.
type levelSet struct {
	variable     int
	file, column string         // for errors
	counts       map[string]int // of the rows fitted
	numbers      map[string]int // that stand for the levels in copied rows, in the order they are met
}

func (s *levelSet) summarise(b *batch) partial {
	names := b.levels[s.variable]
	counts := make([]int, len(names))
	for _, level := range b.values[s.variable] {
		counts[int(level)]++
	}
	return partial{merge: func() error {
		for level, count := range counts {
			if count > 0 {
				s.counts[names[level]] += count
			}
		}
		if len(s.counts) <= formula.MaxWeights {
			return nil
		}
		return &source.Error{File: s.file, Column: s.column, Message: fmt.Sprintf(
			"as a category this would make more than %d weights, one for each of %s, …; if it is an ID, leave it out of the formula",
			formula.MaxWeights, text.List(names[:min(3, len(names))], 3))}
	}}
}

// renumber turns the level numbers in the rows copied from a batch into the set's.
func (s *levelSet) renumber(b *batch) {
	names, width := b.levels[s.variable], len(b.levels)+1
	for _, values := range b.copies {
		for i := s.variable; i < len(values); i += width {
			if math.IsNaN(values[i]) {
				continue
			}
			name := names[int(values[i])]
			if _, known := s.numbers[name]; !known {
				s.numbers[name] = len(s.numbers)
			}
			values[i] = float64(s.numbers[name])
		}
	}
}

// settle gives the data the sorted levels, and renumbers their rows to match. A
// level that only excluded rows have becomes NaN.
func (s *levelSet) settle(d *Data) {
	variable := &d.Variables[s.variable]
	variable.Levels = slices.Collect(maps.Keys(s.counts))
	sortLevels(variable.Levels)
	variable.Max = float64(len(variable.Levels) - 1)
	sorted := slices.Repeat([]float64{math.NaN()}, len(s.numbers))
	for level, name := range variable.Levels {
		if number, copied := s.numbers[name]; copied {
			sorted[number] = float64(level)
		}
		if s.counts[name] > s.counts[variable.Levels[int(variable.Typical)]] {
			variable.Typical = float64(level)
		}
	}
	for _, r := range slices.Concat(d.Rows, d.Excluded) {
		if number := r.Point[s.variable]; !math.IsNaN(number) {
			r.Point[s.variable] = sorted[int(number)]
		}
	}
}

// sortLevels sorts by value if every level is a number, and otherwise as text.
func sortLevels(levels []string) {
	slices.Sort(levels)
	values := map[string]float64{}
	for _, level := range levels {
		value, ok := cell.ParseNumber(level)
		if !ok {
			return
		}
		values[level] = value
	}
	slices.SortStableFunc(levels, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
}

// knownLevels returns the levels that a comparison may name, given those that rows have.
func (l *loader) knownLevels(v formula.Variable, met []string) []string {
	levels := slices.Concat(met, l.table.StatedLevels(v.Column))
	slices.Sort(levels)
	return slices.Compact(levels)
}

// checkLevels reports a level that the formula compares with and that no row has.
func (d *Data) checkLevels() error {
	var levels [][]string
	for _, v := range d.Variables {
		levels = append(levels, v.Levels)
	}
	return d.Design.CheckLevels(levels)
}

// checkLevels reports a level that the formula compares with and that no group has.
func (g *Groups) checkLevels() error {
	var levels [][]string
	field := 0
	for _, v := range g.loader.model.Variables() {
		var names []string
		if !g.loader.isRowNumber(v) {
			names = g.loader.knownLevels(v, g.rows.levels[field].names)
			field++
		}
		levels = append(levels, names)
	}
	return g.loader.model.CheckLevels(levels)
}
