package dataset

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/internal/text"
)

// timeWindow is the times that a filter's Since and Until leave.
type timeWindow struct {
	time     Variable // with its range and unit only once it is surveyed
	surveyed bool
	times    numeric.Interval
}

// findWindow returns nil if the filter has no Since or Until.
func (l *loader) findWindow(ctx context.Context) (*timeWindow, error) {
	since, until := strings.TrimSpace(l.spec.Filter.Since), strings.TrimSpace(l.spec.Filter.Until)
	if since == "" && until == "" {
		return nil, nil
	}
	flag := "--since"
	if since == "" {
		flag = "--until"
	}
	_, isNumber := cell.ParseNumber(cmp.Or(since, until))
	variable, err := l.windowTime(isNumber)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	w := &timeWindow{time: Variable{Variable: variable}, times: numeric.Everything()}
	if since != "" {
		if w.times.Lo, _, err = l.readTime(ctx, w, since); err != nil {
			return nil, fmt.Errorf("--since: %w", err)
		}
	}
	if until != "" {
		if _, w.times.Hi, err = l.readTime(ctx, w, until); err != nil {
			return nil, fmt.Errorf("--until: %w", err)
		}
	}
	return w, nil
}

// windowTime returns the model's time, or else the file's. If a plain number was typed, a time that is a number goes before a date.
func (l *loader) windowTime(isNumber bool) (formula.Variable, error) {
	var all, inputs []formula.Variable
	for i, c := range Columns(l.table, "") {
		if c.Kind != formula.Category {
			all = append(all, formula.Variable{Column: i, Name: c.Name, Kind: c.Kind})
		}
	}
	used := slices.Concat(l.spec.Required, l.model.Variables()) // so that models which are compared agree
	for _, v := range used {
		same := func(other formula.Variable) bool { return other.Column == v.Column }
		if at := slices.IndexFunc(all, same); at >= 0 && v.Input && !slices.ContainsFunc(inputs, same) {
			inputs = append(inputs, all[at])
		}
	}
	those := func(variables []formula.Variable, keep func(formula.Variable) bool) []formula.Variable {
		return slices.DeleteFunc(slices.Clone(variables), func(v formula.Variable) bool { return !keep(v) })
	}
	isDate := func(v formula.Variable) bool { return v.Kind == formula.Date }
	namedAsTime := func(v formula.Variable) bool {
		return v.Column != used[0].Column && (yearName.MatchString(v.Name) || unixName.MatchString(v.Name))
	}
	stated := those(inputs, func(v formula.Variable) bool { return strings.EqualFold(v.Name, strings.Trim(l.spec.Time, "` ")) })
	if own := slices.Concat(stated, those(inputs, isDate)); len(own) > 0 {
		return own[0], nil
	}
	choices := [][]formula.Variable{those(all, isDate), those(inputs, namedAsTime), those(all, namedAsTime), inputs}
	if isNumber {
		choices[0], choices[1] = choices[1], choices[0]
	}
	for _, found := range choices {
		if len(found) == 1 {
			return found[0], nil
		} else if len(found) > 1 {
			const format = "the time could be %s or %s; name an input with --time, or compare a column in --where"
			return formula.Variable{}, fmt.Errorf(format, found[0].Name, found[1].Name)
		}
	}
	return formula.Variable{}, fmt.Errorf("%s has no column of times; choose rows with --where", l.table.Name())
}

// readTime returns the first and last values of the time that some text stands for. They differ for a whole day, month or year.
func (l *loader) readTime(ctx context.Context, w *timeWindow, typed string) (first, last float64, err error) {
	if value, ok := cell.ParseNumber(typed); ok && w.time.Kind == formula.Number {
		return value, value, nil
	}
	start, end, isDate := parsePeriod(typed)
	_, unit, isLength := cell.ParseDuration(typed)
	if !isDate && (!isLength || unit == 0 || typed[0] == '+') {
		return 0, 0, fmt.Errorf("%q is no time in %s; write a date such as 2026-04-01, or a length such as 30d", typed, w.time.Name)
	}
	if !w.surveyed && !l.isRowNumber(w.time.Variable) && (!isDate || w.time.Kind != formula.Date) {
		if err := l.surveyTime(ctx, w); err != nil {
			return 0, 0, err
		}
	}
	inUnits := func(seconds float64) float64 { return seconds / w.time.Unit }
	switch {
	case w.time.Kind == formula.Date:
		inUnits = func(seconds float64) float64 { return seconds }
	case w.time.Unit == 0:
		return 0, 0, fmt.Errorf("%s has no known unit of time, so write %s as one of its values", w.time.Name, text.Sanitize(typed))
	case w.time.Unit == cell.Year:
		inUnits = cell.Years
	}
	switch {
	case !isDate:
		first, _, err = w.time.parseOffset("-" + strings.TrimPrefix(typed, "-"))
		return first, first, err
	case end == start:
		return inUnits(start), inUnits(start), nil
	}
	return inUnits(start), math.Nextafter(inUnits(end), math.Inf(-1)), nil
}

// parsePeriod reads a year, a month or a day as its start and that of the next, and a date with a time as one instant.
func parsePeriod(typed string) (start, end float64, ok bool) {
	for layout, length := range map[string]float64{"2006": cell.Year, "2006-01": cell.Month} {
		if first, err := time.Parse(layout, typed); err == nil {
			start = float64(first.Unix())
			return start, cell.AddDuration(start, 1, length), true
		}
	}
	start, ok = cell.ParseDate(typed)
	if strings.Contains(typed, ":") || math.Mod(start, cell.Day) != 0 {
		return start, start, ok
	}
	return start, start + cell.Day, ok
}

// surveyTime finds the range and unit of the window's time, over every row that is not excluded.
func (l *loader) surveyTime(ctx context.Context, w *timeWindow) error {
	edits, v := l.spec.Edits, &w.time
	nothing := numeric.Interval{Lo: math.Inf(1), Hi: math.Inf(-1)}
	measure := func(_ int, b *table.Batch) (numeric.Interval, error) {
		edits.apply(b, []formula.Variable{v.Variable})
		times, excluded := nothing, edits.Excluded.among(b.Lines)
		for i, x := range b.Values[0] {
			if !math.IsNaN(x) && (excluded == nil || !excluded.Contains(b.Lines[i])) {
				times = numeric.Interval{Lo: min(times.Lo, x), Hi: max(times.Hi, x)}
			}
		}
		return times, nil
	}
	added, _ := measure(0, edits.addedBatch(1))
	v.Min, v.Max = added.Lo, added.Hi
	request := table.Request{Fields: []table.Field{{Column: v.Column}}, Forgive: edits.Excluded.Contains, Progress: l.reading.Progress}
	err := table.Scan(ctx, l.table, request, measure, func(times numeric.Interval) error {
		v.Min, v.Max = min(v.Min, times.Lo), max(v.Max, times.Hi)
		return nil
	})
	if err == nil && v.Min > v.Max {
		return fmt.Errorf("%s: %w: no row has a value in %s", l.table.Name(), ErrNoRows, v.Name)
	}
	v.Unit, v.Latest = unitOfTime(*v, l.table.HasHeader()), v.Max
	w.surveyed = true
	return err
}
