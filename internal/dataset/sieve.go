package dataset

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
)

// sieve applies a filter during one reading of the table. A batch leaves it with the fields that were asked for. Unless
// the rows have groups, one more field then says how many rows were filtered out before each.
type sieve struct {
	*loader
	read    []formula.Variable // by field: those asked for, and then any that only the filter needs
	asked   int
	grouped bool              // whether the last field asked for names the group
	sources []int             // the field of each of the choice's variables, or −1 for the row number
	testers []*formula.Tester // one for each worker

	rows, filtered int
	matched        []int       // the ranges of Edits.Excluded that hold a row which was filtered out
	levels         []numbering // by the choice's variables: all that were met
}

// newSieve makes a request apply the filter. It returns nil if there is none, and the methods that are for any reading accept that.
func (l *loader) newSieve(request *table.Request, asked []formula.Variable, grouped bool) *sieve {
	c := l.choice
	if c == nil {
		return nil
	}
	s := &sieve{loader: l, read: slices.Clone(asked), asked: len(asked), grouped: grouped, levels: make([]numbering, len(c.variables))}
	request.Sift = &table.Sift{Start: s.start}
	for _, v := range c.variables {
		field := slices.IndexFunc(s.read, func(f formula.Variable) bool { return f.Column == v.Column && f.Kind == v.Kind })
		if field < 0 && !l.isRowNumber(v) {
			field = len(s.read)
			s.read = append(s.read, v)
			request.Sift.Fields = append(request.Sift.Fields, table.Field{Column: v.Column})
		}
		s.sources = append(s.sources, field)
	}
	request.Sift.Needed = s.sources
	for i := 0; c.condition != nil && i < table.Workers(); i++ {
		s.testers = append(s.testers, c.condition.NewTester())
	}
	return s
}

// start does what it can for a batch at once, and returns the rest, which depends on the batches before.
func (s *sieve) start(worker int, b *table.Batch) (finish func()) {
	s.spec.Edits.apply(b, s.read)
	if slices.Contains(s.sources, -1) || (s.grouped && slices.ContainsFunc(s.fields, s.isRowNumber)) {
		return func() { s.remove(b, s.judge(worker, b, s.number(b)))() }
	}
	return s.remove(b, s.judge(worker, b, nil))
}

// tallies returns the tally of each level of the batch's groups.
func (s *sieve) tallies(names []string) []*groupTally {
	tallies := make([]*groupTally, len(names))
	for level, name := range names {
		if s.choice.groups[name] == nil {
			s.choice.groups[name] = new(groupTally)
		}
		tallies[level] = s.choice.groups[name]
	}
	return tallies
}

// number returns each row's number in the file, or in its group.
func (s *sieve) number(b *table.Batch) []float64 {
	numbers := make([]float64, len(b.Lines))
	if !s.grouped {
		for i := range numbers {
			numbers[i] = float64(s.rows + i + 1)
		}
		return numbers
	}
	tallies := s.tallies(b.Levels[s.asked-1])
	for i, level := range b.Values[s.asked-1] {
		if !math.IsNaN(level) {
			tallies[int(level)].rows++
			numbers[i] = float64(tallies[int(level)].rows)
		}
	}
	return numbers
}

// verdict is the filter's view of a batch.
type verdict struct {
	out     []bool      // by row
	values  [][]float64 // by the choice's variables
	levels  [][]string  // likewise
	numbers []float64   // by row; nil if nothing needs them
}

func (s *sieve) judge(worker int, b *table.Batch, numbers []float64) verdict {
	v := verdict{out: make([]bool, len(b.Lines)), numbers: numbers}
	for _, field := range s.sources {
		if field < 0 {
			v.values, v.levels = append(v.values, numbers), append(v.levels, nil)
		} else {
			v.values, v.levels = append(v.values, b.Values[field]), append(v.levels, b.Levels[field])
		}
	}
	if s.testers != nil {
		for i, truth := range s.testers[worker].Test(v.values, v.levels, len(b.Lines)) {
			v.out[i] = truth != 1
		}
	}
	if w := s.choice.window; w != nil {
		for i, time := range v.values[len(v.values)-1] {
			v.out[i] = v.out[i] || !w.times.Holds(time)
		}
	}
	return v
}

// remove takes rows out of a batch, and returns the bookkeeping, which must be done in file order.
func (s *sieve) remove(b *table.Batch, v verdict) (record func()) {
	rows, example := len(b.Lines), s.exampleCells(v)
	var matched []int
	excluded := s.spec.Edits.Excluded.among(b.Lines)
	for i := 0; excluded != nil && i < rows; i++ {
		if at, found := excluded.find(b.Lines[i]); found && v.out[i] {
			matched = append(matched, at)
		}
	}
	b.Values, b.Levels = b.Values[:s.asked], b.Levels[:s.asked]
	var count func()
	if s.grouped {
		count = s.countByGroup(b, v)
		removeRows(b, v.out)
	} else {
		removeRows(b, v.out)
		count = s.appendCounts(b, v.out)
	}
	return func() {
		count()
		s.rows += rows
		s.filtered += rows - len(b.Lines)
		s.matched = append(s.matched, slices.Compact(matched)...)
		if s.choice.example == nil {
			s.choice.example = example
		}
		s.meet(v.levels)
	}
}

// appendCounts gives a batch the field of how many rows were filtered out before each. What it returns adds those of earlier batches.
func (s *sieve) appendCounts(b *table.Batch, out []bool) func() {
	before := make([]float64, 0, len(b.Lines))
	for i, gone := range out {
		if !gone {
			before = append(before, float64(i-len(before)))
		}
	}
	b.Values, b.Levels = append(b.Values, before), append(b.Levels, nil)
	return func() { floats.AddConst(float64(s.filtered), before) }
}

// countByGroup notes the groups of a batch's rows. What it returns adds them to the tallies.
func (s *sieve) countByGroup(b *table.Batch, v verdict) func() {
	names, numbered := b.Levels[s.asked-1], slices.ContainsFunc(s.fields, s.isRowNumber)
	own := make([]groupTally, len(names))
	for i, level := range b.Values[s.asked-1] {
		switch {
		case math.IsNaN(level):
		case v.out[i]:
			own[int(level)].filtered++
		case numbered:
			own[int(level)].numbers = append(own[int(level)].numbers, v.numbers[i])
		}
	}
	return func() {
		for level, tally := range s.tallies(names) {
			tally.filtered += own[level].filtered
			tally.numbers = append(tally.numbers, own[level].numbers...)
		}
	}
}

// meet records levels, so that a misspelt one is found out. Past a limit it keeps only those that the condition could name.
func (s *sieve) meet(levels [][]string) {
	for v, names := range levels {
		for _, name := range names {
			if len(s.levels[v].names) < MaxRows || s.choice.condition.Names(name) {
				s.levels[v].number(name)
			}
		}
	}
}

// exampleCells spells the filter's cells in the first row that is chosen; nil if none is.
func (s *sieve) exampleCells(v verdict) map[string]string {
	row := slices.Index(v.out, false)
	if row < 0 {
		return nil
	}
	cells := map[string]string{}
	for i, variable := range s.choice.variables {
		if x := v.values[i][row]; !math.IsNaN(x) && !s.isRowNumber(variable) {
			cells[variable.Name] = Variable{Variable: variable, Levels: v.levels[i]}.Exact(x)
		}
	}
	return cells
}

// added returns those of the rows added by hand that are chosen, with some number of fields. They come after the table's.
func (s *sieve) added(edits Edits, fields int) *table.Batch {
	if s == nil {
		return edits.addedBatch(fields)
	}
	b := edits.addedBatch(len(s.read))
	s.start(0, b)()
	return b
}

// conclude ends a whole reading. It adds to the ranges of excluded lines that hold a row,
// and reports a level that no row has, or a filter that leaves nothing.
func (s *sieve) conclude(matched []int) ([]int, error) {
	if s == nil || s.rows == 0 {
		return matched, nil
	}
	levels := make([][]string, len(s.levels))
	for v := range levels {
		levels[v] = s.knownLevels(s.choice.variables[v], s.levels[v].names)
	}
	if c := s.choice.condition; c != nil {
		if err := c.CheckLevels(levels); err != nil {
			return nil, unmetError{fmt.Errorf("--where: %w", err)}
		}
	}
	if s.filtered == s.rows {
		return nil, s.noneChosen(s.rows)
	}
	return append(matched, s.matched...), nil
}

// unmetError reports a level that no row has. It counts as [ErrNoRows], since more rows may put it right.
type unmetError struct{ error }

func (e unmetError) Unwrap() []error { return []error{e.error, ErrNoRows} }

// restoreNumbers turns the numbers of a batch's rows among those chosen into their numbers in the file, or in their group.
func (l *loader) restoreNumbers(b *table.Batch, numbers []float64) {
	switch {
	case l.choice == nil:
	case l.group == nil:
		floats.Add(numbers, b.Values[len(b.Values)-1])
	default:
		own := l.choice.groups[l.spec.Group].numbers
		for i, number := range numbers {
			numbers[i] = own[int(number)-1]
		}
	}
}

// describeChoice fills in what the filter did, given how many rows a pass filtered out.
func (l *loader) describeChoice(d *Data, filtered int) {
	if l.choice == nil {
		return
	}
	d.Filtered, d.chosenCells = filtered, l.choice.example
	if l.group != nil {
		d.Filtered = l.choice.groups[l.spec.Group].filtered
	}
}
