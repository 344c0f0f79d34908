package cell

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Lengths of time, in seconds. Months and years are of average length.
const (
	Day   = 86400
	Week  = 7 * Day
	Year  = 365.25 * Day
	Month = Year / 12
)

var durationUnits = map[string]float64{
	"ms": 1e-3, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hour": 3600,
	"d": Day, "day": Day, "w": Week, "week": Week, "mo": Month, "month": Month, "y": Year, "yr": Year, "year": Year,
}

// ParseDuration reads a length of time such as 90m, 12h, 2w or 1.5 years, as a
// count and the seconds in its unit. A bare number has the unit 0.
func ParseDuration(typed string) (count, unit float64, ok bool) {
	number := strings.TrimRightFunc(strings.TrimSpace(typed), unicode.IsLetter)
	name := strings.TrimSpace(typed)[len(number):]
	count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	unit, known := durationUnits[name]
	if !known && len(name) > 3 {
		unit, known = durationUnits[strings.TrimSuffix(name, "s")]
	}
	return count, unit, err == nil && (known || name == "")
}

// AddDuration returns the date that is count units after another. Whole months and years follow the calendar.
func AddDuration(date, count, unit float64) float64 {
	months := count * unit / Month
	if unit < Month || months != math.Round(months) || math.Abs(months) > 1e5 {
		return date + count*unit
	}
	from := time.Unix(int64(math.Floor(date)), 0).UTC()
	to := from.AddDate(0, int(months), 0)
	if to.Day() != from.Day() { // the month is too short, so take its last day
		to = to.AddDate(0, 0, -to.Day())
	}
	return date + float64(to.Unix()-from.Unix())
}

// Years returns a date as a year with a fraction, in which every month is a twelfth.
func Years(date float64) float64 {
	year, month, _ := time.Unix(int64(math.Floor(min(max(date, -1e15), 1e15))), 0).UTC().Date()
	start := time.Date(year, month, 1, 0, 0, 0, 0, time.UTC)
	from, to := float64(start.Unix()), float64(start.AddDate(0, 1, 0).Unix())
	return float64(year) + (float64(month-1)+(date-from)/(to-from))/12
}
