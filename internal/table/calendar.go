package table

import (
	"bytes"
	"context"
	"math"
	"regexp"
	"slices"
	"time"

	"github.com/credible/credible/internal/ascii"
	"github.com/credible/credible/internal/cell"
	"github.com/credible/credible/internal/source"
)

// A calendar holds what only a whole column can tell about its dates.
type calendar struct {
	// firstDay starts the twelve months that dates without a year fall in; 0 if the dates have years.
	firstDay float64
	// yearInDoubt marks dates such as 24/01/02, which are as likely to start with the year as to end with it.
	yearInDoubt bool
}

// readDate reads a cell of the column. A date without a year waits until [Table.checkOneYear] has settled the order.
func (c calendar) readDate(content []byte, order cell.Convention) (float64, bool) {
	if c.firstDay != 0 && order != cell.Unsettled {
		if value, ok := cell.ReadYearless(content, c.firstDay); ok {
			return value, true
		}
	}
	value, ok := cell.ReadDate(content, order)
	return value, ok && !c.yearInDoubt
}

// inferCalendar recognises the dates that no single cell shows, and reports whether the column holds such.
func (c *column) inferCalendar(cells [][]byte, order cell.Convention) bool {
	if len(cells) == 0 {
		return false
	}
	yearFirst := readDates(cells, cell.YearFirst)
	switch _, free := cell.ReadDate(cells[0], cell.Unsettled); {
	case free:
		return false
	case 2*countFunc(cells, cell.IsYearless) > len(cells):
		c.firstDay, c.searchable = likeliestFirstDay(cells, time.Now()), true
	case yearFirst == nil:
		return false
	case ascii.DigitCount(cells[0]) > 2:
		if !areCompactDates(yearFirst, dateName.MatchString(c.Name)) {
			return false
		}
		c.convention = cell.YearFirst
	case order != cell.Unsettled && order != cell.YearFirst:
		return false
	default:
		possible, evident := startWithYear(cells, yearFirst)
		if order == cell.Unsettled && !possible {
			return false
		}
		c.convention = cell.YearFirst
		c.yearInDoubt = order == cell.Unsettled && !evident
	}
	c.Kind = Date
	return true
}

// startWithYear weighs the dates that cells such as 24/01/31 give if they start with the year against those
// if they end with it. Read the wrong way, a month's days are years, and each new month goes decades back.
func startWithYear(cells [][]byte, yearFirst []float64) (possible, evident bool) {
	slashed := make([][]byte, len(cells)) // the other orders do not take 24-01-31, but its writer may have meant them
	for i, content := range cells {
		slashed[i] = bytes.Replace(content, []byte("-"), []byte("/"), 2)
	}
	yearLast := readDates(slashed, cell.DayFirst)
	if monthFirst := readDates(slashed, cell.MonthFirst); travel(monthFirst) < travel(yearLast) {
		yearLast = monthFirst
	}
	if yearLast == nil {
		return true, true
	}
	own, rival := travel(yearFirst), travel(yearLast)
	return own <= 1.1*rival && rival > 0, isSorted(yearFirst) && !isSorted(yearLast) && 20*own < rival
}

var dateName = regexp.MustCompile(`(?i)date|datum|fecha|time|stamp|ymd|yyyy|(^|[^a-z])(day|doy|dt)($|[^a-z])`)

// areCompactDates reports whether numbers that could all be dates, such as 20240131, were meant as dates.
func areCompactDates(dates []float64, namedAsDates bool) bool {
	const fewestToTrust = 5
	first, last := 1970+slices.Min(dates)/cell.Year, 1970+slices.Max(dates)/cell.Year
	if namedAsDates {
		return first >= 1600 && last < 2200
	}
	return first >= 1850 && last < 2100 && isSorted(dates) && len(slices.Compact(slices.Clone(dates))) >= fewestToTrust
}

// readDates reads every cell in one order, or returns nil if more than a stray few are not dates in it.
func readDates(cells [][]byte, order cell.Convention) (dates []float64) {
	for i, content := range cells {
		value, ok := cell.ReadDate(content, order)
		switch strays := i + 1 - len(dates); {
		case ok:
			dates = append(dates, value)
		case cell.IsValue(content) || strays > len(cells)/10:
			return nil
		}
	}
	return dates
}

// travel sums the distances between neighbouring dates. Without dates it is infinite.
func travel(dates []float64) (total float64) {
	if dates == nil {
		return math.Inf(1)
	}
	for i := 1; i < len(dates); i++ {
		total += math.Abs(dates[i] - dates[i-1])
	}
	return total
}

func isSorted(dates []float64) bool { return travel(dates) <= slices.Max(dates)-slices.Min(dates) }

// likeliestFirstDay places dates without a year: they start after the longest part of
// the calendar that they leave empty, and end as recently as they can.
func likeliestFirstDay(cells [][]byte, now time.Time) float64 {
	const mostSlack = 7 * cell.Day
	cells = slices.DeleteFunc(slices.Clone(cells), func(content []byte) bool { return !cell.IsYearless(content) })
	days := make([]float64, len(cells))
	for i, content := range cells {
		days[i], _ = cell.ReadYearless(content, cell.LeapYearStart)
	}
	slices.Sort(days)
	first, gap := days[0], days[0]+366*cell.Day-days[len(days)-1]
	for i := 1; i < len(days); i++ {
		if days[i]-days[i-1] > gap {
			first, gap = days[i], days[i]-days[i-1]
		}
	}
	// The slack is for later rows that are a little out of order.
	_, month, day := time.Unix(int64(first-min(gap/2, mostSlack)), 0).UTC().Date()
	for year := now.Year(); ; year-- {
		start := float64(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix())
		isPast := func(content []byte) bool {
			value, ok := cell.ReadYearless(content, start)
			return ok && value < float64(now.Unix())+cell.Day // the file's clock may be in another zone
		}
		if countFunc(cells, isPast) == len(cells) || year < now.Year()-8 {
			return start
		}
	}
}

// checkOneYear refuses dates without a year that run past their twelve months and so come round again.
func (t *Table) checkOneYear(ctx context.Context, c *column) error {
	last := math.NaN()
	return t.eachRow(ctx, func(r *row, line int) error {
		content := r.cell(c.position)
		value, ok := cell.ReadYearless(content, c.firstDay)
		if !ok {
			return nil
		}
		if math.Abs(value-last) > 300*cell.Day {
			problem := " has no year, and the rows do not fit into one; add the year to the dates, or keep less than a year of them"
			return &source.Error{Line: line, Column: t.columnAt(c, line), Message: excerpt(content) + problem}
		}
		last = value
		return nil
	})
}
