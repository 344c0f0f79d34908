package dataset

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/table"
)

// seriesName matches the names of columns that tell series apart.
var seriesName = regexp.MustCompile(
	`(?i)host|server|sensor|device|machine|instance|station|metric|series|symbol|ticker|(^|[^a-z])(name|id|node|site|group)($|[^a-z])`)

// longForm returns the spec that splits a table of just a time, a name and a value, if this is one.
func longForm(t *table.Table, s Spec) (Spec, bool) {
	free := slices.DeleteFunc(Columns(t, s.Errors), func(c formula.Column) bool { return c.Reserved })
	if s.Formula != "" || s.Whole || len(free) != 3 {
		return s, false
	}
	take := func(suits func(formula.Column) bool) (name string) {
		if at := slices.IndexFunc(free, suits); at >= 0 {
			name = free[at].Name
			free = slices.Delete(free, at, at+1)
		}
		return name
	}
	s.By = take(func(c formula.Column) bool { return c.Kind == formula.Category })
	time := take(func(c formula.Column) bool { return c.Kind == formula.Date })
	if time == "" {
		time = take(func(c formula.Column) bool {
			return c.Name == s.Time || yearName.MatchString(c.Name) || unixName.MatchString(c.Name)
		})
	}
	value := take(func(c formula.Column) bool { return c.Kind == formula.Number })
	s.Formula = formula.Quote(value) + " ~ " + formula.Quote(time)
	return s, s.By != "" && time != "" && value != ""
}

// splitUnasked splits a table of time, name and value, unless the names only label the rows of one series, as weekdays and remarks do.
func splitUnasked(ctx context.Context, t *table.Table, s Spec, r Reading) (*Groups, error) {
	s, isLong := longForm(t, s)
	if !isLong {
		return nil, nil
	}
	r.Once = false
	g, err := split(ctx, t, s, r)
	if errors.As(err, new(tooManyError)) || errors.Is(err, ErrNoRows) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if several, err := g.areSeries(ctx); !several || err != nil {
		return nil, errors.Join(err, g.Close())
	}
	return g, nil
}

// areSeries reports whether there are several groups of a few rows or more, which are named as series are or share times.
func (g *Groups) areSeries(ctx context.Context) (bool, error) {
	const leastRows, enough = 3, 100_000
	rows := g.Rows()
	if len(g.Names) < 2 || rows < leastRows*len(g.Names) || g.Unnamed.Count > rows {
		return false, nil
	}
	if seriesName.MatchString(g.Spec.By) {
		return true, nil
	}
	field := slices.IndexFunc(g.loader.fields, func(v formula.Variable) bool { return v.Input })
	var times []float64
	var groups []int
	for group := 0; group < len(g.Names) && len(times) < enough; group++ {
		limit := len(times) + enough/4
		err := g.rows.replay(ctx, g.rows.groups().numbers[g.Names[group]], new(arena), func(b *table.Batch) error {
			times, groups = append(times, b.Values[field]...), append(groups, slices.Repeat([]int{group}, len(b.Lines))...)
			if len(times) > limit {
				return errSurveyed
			}
			return nil
		})
		if err != nil && !errors.Is(err, errSurveyed) {
			return false, err
		}
	}
	return sharesTimes(len(times), func(i int) (float64, int) { return times[i], groups[i] }), nil
}
