package dataset

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// Groups is a table that was read once and split by a column. Each group loads as if its rows were a file of their own,
// except that lines are those of the table. Groups may be loaded side by side.
type Groups struct {
	Spec  Spec     // with the formula and the columns filled in
	Names []string // sorted as levels are
	// Unnamed rows have no group, and Skipped ones are totals or notes.
	Unnamed, Skipped Tally

	loader *loader
	rows   *partition
	latest []float64 // by field: the greatest value in any group's complete rows
}

// group is one group of a partition.
type group struct {
	partition *partition
	number    int
}

func (g *group) rows() int { return g.partition.parts[g.number].rows }

// Split reads a table into groups, which the caller closes. It returns nil if the spec names
// no column to split by and the table is not plainly one of time, name and value.
func Split(ctx context.Context, t *table.Table, s Spec, r Reading) (*Groups, error) {
	t, err := WithLateColumns(ctx, t, s)
	if err != nil {
		return nil, err
	}
	var g *Groups
	if s.By != "" {
		g, err = split(ctx, t, s, r)
	} else {
		g, err = splitUnasked(ctx, t, s, r)
	}
	if g == nil && err == nil && s.Group != "" {
		return nil, errors.New("--group needs --by, to say which column names the groups")
	}
	return g, err
}

func split(ctx context.Context, t *table.Table, s Spec, r Reading) (*Groups, error) {
	columns := t.Columns()
	by, err := text.Find("column", s.By, columnNames(Columns(t, "")[:len(columns)]))
	if err != nil {
		return nil, fmt.Errorf("%s: --by: %w", t.Name(), err)
	}
	s.By = columns[by].Name
	l, err := newLoader(t, s, r)
	if err != nil {
		return nil, err
	}
	if err := l.choose(ctx); err != nil {
		return nil, err
	}
	g := &Groups{Spec: l.spec, loader: l}
	if err := g.read(ctx, formula.Variable{Column: by, Name: s.By, Kind: formula.Category}); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	g.Names = g.rows.sorted
	g.Unnamed, g.Skipped = g.rows.unnamed, g.rows.skipped
	if err := g.checkLevels(); err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// groupedBatch is what a worker makes of a batch while a table is split.
type groupedBatch struct {
	rows    packed
	latest  []float64 // as in Groups
	matched []int     // the ranges of Edits.Excluded that hold a row
}

// read fills the partition, in one pass over the table.
func (g *Groups) read(ctx context.Context, by formula.Variable) error {
	l := g.loader
	edits := l.spec.Edits
	request := l.request()
	untouched := l.choice == nil && !edits.ChangeValues() // filters and edits go through each batch's levels
	request.Fields = append(request.Fields, table.Field{Column: by.Column, AsText: true, Cumulative: untouched})
	request.Last = l.reading.Once
	fields := append(slices.DeleteFunc(slices.Clone(l.fields), l.isRowNumber), by)
	g.rows, g.latest = newPartition(l.table, request.Fields), slices.Repeat([]float64{math.Inf(-1)}, len(fields)-1)
	sieve := l.newSieve(&request, fields, true)
	var matched []int
	pack := func(worker int, b *table.Batch) (out groupedBatch, err error) {
		edits.apply(b, fields)
		out.latest, out.matched = latestValues(b, edits.Excluded)
		out.rows, err = g.rows.pack(worker, b)
		return out, err
	}
	add := func(b groupedBatch) error {
		matched = append(matched, b.matched...)
		for f := range g.latest {
			g.latest[f] = max(g.latest[f], b.latest[f])
		}
		return g.rows.add(b.rows)
	}
	err := g.rows.fill(ctx, func() error {
		if err := table.Scan(ctx, l.table, request, pack, add); err != nil {
			return err
		}
		added, err := pack(0, sieve.added(edits, len(fields)))
		return cmp.Or(err, add(added))
	})
	if err == nil {
		matched, err = sieve.conclude(matched)
	}
	if err := cmp.Or(err, l.checkExcluded(matched)); err != nil {
		return err
	}
	if len(g.rows.parts) == 0 {
		return fmt.Errorf("%s: %w: no row has a value in %s; split by another column", l.table.Name(), ErrNoRows, by.Name)
	}
	return nil
}

// latestValues returns the greatest value of each field in a batch's complete rows, and the excluded ranges that hold a row.
func latestValues(b *table.Batch, excluded Lines) (latest []float64, matched []int) {
	unused := missingRows(b, len(b.Values))
	for i := 0; len(excluded) > 0 && i < len(b.Lines); i++ {
		if at, found := excluded.find(b.Lines[i]); found {
			unused[i], matched = true, append(matched, at)
		}
	}
	for _, values := range b.Values {
		greatest := math.Inf(-1)
		for i, x := range values {
			if x > greatest && !unused[i] {
				greatest = x
			}
		}
		latest = append(latest, greatest)
	}
	return latest, slices.Compact(matched)
}

// Close releases the rows. Data that were loaded stay valid.
func (g *Groups) Close() error { return g.rows.close() }

// Find returns the name of the group that was typed, or of the first for "".
func (g *Groups) Find(typed string) (string, error) {
	if typed == "" {
		return g.Names[0], nil
	}
	at, err := Variable{Variable: formula.Variable{Name: g.Spec.By, Kind: formula.Category}, Levels: g.Names}.Parse(typed)
	if err != nil {
		return "", fmt.Errorf("--group: %w", err)
	}
	return g.Names[int(at)], nil
}

// Table returns the table that was split.
func (g *Groups) Table() *table.Table { return g.loader.table }

// HasDate reports whether an input is a date.
func (g *Groups) HasDate() bool {
	return slices.ContainsFunc(g.loader.fields, func(v formula.Variable) bool { return v.Input && v.Kind == formula.Date })
}

// Rows returns how many rows the groups have, whether or not they can be fitted.
func (g *Groups) Rows() (rows int) {
	for _, part := range g.rows.parts {
		rows += part.rows
	}
	return rows
}

// Load returns the data of one of Names.
func (g *Groups) Load(ctx context.Context, name string) (*Data, error) {
	return g.load(ctx, name, new(arena))
}

// Use calls use with the data of one of Names. It is quicker than Load, but the data's rows last only until use returns nil.
func (g *Groups) Use(ctx context.Context, name string, use func(*Data) error) error {
	memory := arenas.Get().(*arena)
	d, err := g.load(ctx, name, memory)
	if err == nil {
		err = use(d)
	}
	if err == nil { // an error may refer to rows
		memory.recycle()
	}
	return err
}

func (g *Groups) load(ctx context.Context, name string, memory *arena) (*Data, error) {
	l := *g.loader
	l.spec.Group, l.memory = name, memory
	l.group = &group{g.rows, g.rows.groups().numbers[name]}
	d, err := l.load(ctx)
	if err != nil {
		return nil, err
	}
	d.Groups = g.Names
	latest := g.latest
	for v := range d.Variables {
		if variable := &d.Variables[v]; !l.isRowNumber(variable.Variable) {
			variable.Latest, latest = latest[0], latest[1:]
		}
	}
	return d, nil
}

// LoadChosen returns the data of the spec's group, or else of the first that has any, with the table's own skipped rows.
func (g *Groups) LoadChosen(ctx context.Context) (*Data, error) {
	name, err := g.Find(g.Spec.Group)
	if err != nil {
		return nil, err
	}
	d, err := g.Load(ctx, name)
	for i := 1; err != nil && g.Spec.Group == "" && i < len(g.Names) && ctx.Err() == nil; i++ {
		if other, otherErr := g.Load(ctx, g.Names[i]); otherErr == nil {
			d, err = other, nil
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", g.Spec.By, name, err)
	}
	d.Skipped = g.Skipped
	return d, nil
}
