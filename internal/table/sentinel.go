package table

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/kernel"
	"github.com/credible/credible/internal/source"
)

// sentinels are the numbers that are conventionally written for a missing value.
var sentinels = func() map[float64]bool {
	codes := map[float64]bool{-99: true, -99.9: true, -99.99: true, -99.999: true, -999.25: true, -8888: true, -32767: true, -32768: true}
	for _, x := range []float64{
		999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 9999.999, 99999, 99999.9, 99999.99, 999999, 9999999, 99999999,
		1e20, 1e30, 1e35, 1e36, 9.9e37, 9.91e37, 9.96921e36, 9.969209968386869e36,
	} {
		codes[x], codes[-x] = true, true
	}
	return codes
}()

// sentinelSlots marks the hashes of the sentinels, which rules out nearly any other number in one step.
var sentinelSlots = func() (slots [1 << 14]bool) {
	for code := range sentinels {
		slots[slotOf(code)] = true
	}
	return slots
}()

func slotOf(x float64) uint64 { return math.Float64bits(x) * 0x9e3779b97f4a7c15 >> 50 }

func isSentinel(x float64) bool { return sentinelSlots[slotOf(x)] && sentinels[x] }

var sortedSentinels = slices.Sorted(maps.Keys(sentinels))

// admitsSentinel reports whether any sentinel lies within a range.
func admitsSentinel(least, most float64) bool {
	at, _ := slices.BinarySearch(sortedSentinels, least)
	return at < len(sortedSentinels) && sortedSentinels[at] <= most
}

// An extent is the range of the values of a column that are not sentinels.
type extent struct {
	low, high float64
	seen      bool
}

func (e *extent) add(values ...float64) {
	for _, x := range values {
		switch {
		case math.IsNaN(x) || isSentinel(x):
		case !e.seen:
			*e = extent{x, x, true}
		case x < e.low:
			e.low = x
		case x > e.high:
			e.high = x
		}
	}
}

// admits reports whether a sentinel is near enough to be a real value. It stays so as the extent
// grows, so the verdict does not depend on the order of the rows, and part of them may give it.
func (e extent) admits(code float64) bool {
	const reach = 2.75 // 999 is far from a bearing of 360, but not from a price of 399
	switch {
	case !e.seen:
		return false
	case code > 0:
		return code <= reach*e.high || code-e.high <= e.high-e.low
	default:
		return e.low < 0 && (code >= 2*e.low || e.low-code <= (e.high-e.low)/2)
	}
}

// A verdicts holds what is known of a column's sentinels.
type verdicts struct {
	mu      sync.Mutex
	rest    extent
	whole   bool // rest covers every row
	missing []float64
}

// MissingCodes returns the numbers that stand for a missing value in a column: those stated, and those that scans have found.
func (t *Table) MissingCodes(column int) []float64 {
	if column >= len(t.columns) {
		return nil
	}
	return slices.Concat(t.columns[column].codes, t.FoundCodes(column))
}

// FoundCodes returns the sentinels that scans have taken for missing values in a column, in order.
func (t *Table) FoundCodes(column int) []float64 {
	if column >= len(t.columns) {
		return nil
	}
	v := &t.columns[column].verdicts
	v.mu.Lock()
	defer v.mu.Unlock()
	codes := slices.Clone(v.missing)
	slices.Sort(codes)
	return codes
}

// blankCodes makes missing the values of one batch that are codes for that.
func (f *fieldReader) blankCodes(ctx context.Context, lines []int) error {
	if f.levels != nil || f.Kind == Date {
		return nil
	}
	if len(f.codes) > 0 {
		for i, x := range f.values {
			if slices.Contains(f.codes, x) {
				f.values[i], f.missing = math.NaN(), true
			}
		}
	}
	if !f.judges || !admitsSentinel(kernel.Extremes(f.values)) {
		return nil
	}
	var judged map[float64]bool
	for i, x := range f.values {
		// A large input may well be asked about, however far it is from the others.
		if !isSentinel(x) || f.queried && x > 0 && x < 1e20 {
			continue
		}
		missing, known := judged[x]
		if !known {
			var err error
			if missing, err = f.judge(ctx, x, lines[i]); err != nil {
				return err
			}
			if judged == nil {
				judged = map[float64]bool{}
			}
			judged[x] = missing
		}
		if missing {
			f.values[i], f.missing = math.NaN(), true
		}
	}
	return nil
}

// judge reports whether a sentinel lies far outside the rest of its column. It reads as much of the source as that takes.
func (f *fieldReader) judge(ctx context.Context, code float64, line int) (bool, error) {
	v := &f.verdicts
	v.mu.Lock()
	defer v.mu.Unlock()
	if !v.whole && !v.rest.admits(code) {
		v.rest.add(f.values...)
	}
	if !v.whole && !v.rest.admits(code) {
		if f.forgets {
			const format = "%[1]s may stand for a missing value, and the pipe cannot be read again to tell; " +
				"give --missing %[1]s or --missing none"
			return false, &source.Error{Line: line, Column: f.Name, Message: fmt.Sprintf(format, cell.FormatNumber(code)), NeedsFlag: true}
		}
		if err := f.survey(ctx, code); err != nil {
			return false, err
		}
	}
	missing := !v.rest.admits(code) && (v.rest.seen || code < 0)
	if missing && !slices.Contains(v.missing, code) {
		v.missing = append(v.missing, code)
	}
	return missing, nil
}

// survey widens the column's extent until it admits a code, or covers every row.
func (f *fieldReader) survey(ctx context.Context, code float64) error {
	v := &f.verdicts
	request := Request{Fields: []Field{{Column: slices.Index(f.table.columns, f.column)}}, Forgive: forgiveAll, surveys: true}
	err := Scan(ctx, f.table, request, func(_ int, b *Batch) (part extent, _ error) {
		part.add(b.Values[0]...)
		return part, nil
	}, func(part extent) error {
		if part.seen {
			v.rest.add(part.low, part.high)
		}
		if v.rest.admits(code) {
			return errFound
		}
		return nil
	})
	v.whole = err == nil
	if errors.Is(err, errFound) {
		return nil
	}
	return err
}

func forgiveAll(int) bool { return true }

// judgeAll finds the sentinels in every column of numbers.
func (t *Table) judgeAll(ctx context.Context) error {
	request := Request{Forgive: forgiveAll}
	for i, c := range t.columns {
		if c.Kind == Number {
			request.Fields = append(request.Fields, Field{Column: i})
		}
	}
	return Scan(ctx, t, request, func(int, *Batch) (bool, error) { return true, nil }, func(bool) error { return nil })
}

// parseCodes reads a list of numbers.
func parseCodes(list, separator string) (codes []float64, ok bool) {
	if list == "" {
		return nil, true
	}
	for item := range strings.SplitSeq(list, separator) {
		code, ok := cell.ParseNumber(item)
		if !ok {
			return nil, false
		}
		codes = append(codes, code)
	}
	return codes, true
}

// SpellCodes joins numbers in their shortest spellings.
func SpellCodes(codes []float64, separator string) string {
	items := make([]string, len(codes))
	for i, code := range codes {
		items[i] = strings.Replace(fmt.Sprint(code), "e+", "e", 1)
	}
	return strings.Join(items, separator)
}
