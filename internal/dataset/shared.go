package dataset

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/credible/credible/internal/table"
)

// Splits keeps the groups of one table for each formula, so that loads which differ only in their group read the table once.
// The zero value is ready, and safe for concurrent use.
type Splits struct {
	mutex     sync.Mutex
	byFormula map[string]func() (*Groups, error)
}

func (c *Splits) load(ctx context.Context, t *table.Table, s Spec, r Reading) (*Data, error) {
	c.mutex.Lock()
	if c.byFormula == nil {
		c.byFormula = map[string]func() (*Groups, error){}
	}
	if c.byFormula[s.Formula] == nil {
		c.byFormula[s.Formula] = sync.OnceValues(func() (*Groups, error) { return split(ctx, t, s, r) })
	}
	groups := c.byFormula[s.Formula]
	c.mutex.Unlock()
	g, err := groups()
	if err != nil {
		return nil, err
	}
	return g.Load(ctx, s.Group)
}

// Close releases the groups, once every load has returned.
func (c *Splits) Close() (err error) {
	for _, groups := range c.byFormula {
		if g, _ := groups(); g != nil {
			err = errors.Join(err, g.Close())
		}
	}
	return err
}

// ErrNotAsked is wrapped by the error for a query whose table has groups, and no row in that of the data.
var ErrNotAsked = errors.New("no row is in the group")

// QueryRows is the table of a query, read once for every group that answers it. Each group takes
// its own rows if the table has the column of groups, and otherwise all of them.
type QueryRows struct {
	Table *table.Table

	once    sync.Once
	rows    *partition
	grouped bool
	err     error
}

func (r *QueryRows) read(ctx context.Context, q *Query) error {
	request := table.Request{Fields: q.fields, Last: true}
	r.grouped = q.groupColumn >= 0
	fields := append(slices.Clip(q.fields), table.Field{Column: q.groupColumn, AsText: true})
	if r.grouped {
		request.Fields = fields
	}
	r.rows = newPartition(r.Table, fields)
	return r.rows.fill(ctx, func() error {
		return table.Scan(ctx, q.table, request, cloneBatch, func(b *table.Batch) error {
			if !r.grouped {
				b.Values, b.Levels = append(b.Values, make([]float64, len(b.Lines))), append(b.Levels, []string{""})
			}
			rows, err := r.rows.pack(0, b) // here, so that the groups are numbered in file order
			if err != nil {
				return err
			}
			return r.rows.add(rows)
		})
	})
}

// replay visits the rows that are asked of the query's group.
func (r *QueryRows) replay(ctx context.Context, q *Query, visit func(*table.Batch) error) error {
	r.once.Do(func() { r.err = r.read(ctx, q) })
	if r.err != nil {
		return r.err
	}
	name := ""
	if r.grouped {
		name = q.data.Spec.Group
	}
	group, found := r.rows.groups().numbers[name]
	if !found {
		return fmt.Errorf("%s: %w %s", q.Name(), ErrNotAsked, q.data.Spec.Group)
	}
	return r.rows.replay(ctx, group, new(arena), visit)
}

// Strays returns, once the table is read, how many of its rows are in none of some groups, and the other groups that they name.
func (r *QueryRows) Strays(g *Groups) (rows int, names []string) {
	if !r.grouped || r.err != nil {
		return 0, nil
	}
	rows = r.rows.unnamed.Count
	for group, name := range r.rows.groups().names {
		if _, known := g.rows.groups().numbers[name]; !known {
			rows += r.rows.parts[group].rows
			names = append(names, name)
		}
	}
	return rows, names
}

// Close releases the rows, and leaves the table open.
func (r *QueryRows) Close() error {
	if r.rows == nil {
		return nil
	}
	return r.rows.close()
}
