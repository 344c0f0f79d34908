package cell

import (
	"time"

	"github.com/credible/credible/internal/ascii"
)

// afterBareYear reads what only [YearFirst] allows, given its first number: 24/01/31,
// a year and its day as in 2024031, and 20240131 with or without hours, minutes and seconds.
func (p *dateParser) afterBareYear(lead, digits int) bool {
	switch digits {
	case 2:
		if len(p.text) < len("24/1/1") || !ascii.IsDigit(p.text[3]) || p.peek() == ' ' {
			return false // perhaps 24 Jan 2024
		}
		p.year = fullYear(lead)
		return p.afterYear()
	case 7:
		day := time.Date(lead/1000, 1, lead%1000, 0, 0, 0, 0, time.UTC)
		p.year, p.month, p.day = day.Year(), int(day.Month()), day.Day()
		return p.year == lead/1000
	case 8, 10, 12, 14:
		for ; digits < 14; digits += 2 {
			lead *= 100
		}
		hour, minute, second := lead/1e4%100, lead/100%100, lead%100
		p.year, p.month, p.day = lead/1e10, lead/1e8%100, lead/1e6%100
		p.seconds = 3600*hour + 60*minute + second
		return hour < 24 && minute < 60 && second < 60
	}
	return false
}

// yearless parses a month, a day and a time, as syslog writes them: Dec 28 06:00:01.
func yearless(cell []byte) (p dateParser, ok bool) {
	p.text = cell
	if !p.monthName() {
		return p, false
	}
	p.day = p.small()
	return p, p.peek() == ' ' && p.timeOfDay() && p.at == len(cell)
}

// LeapYearStart is 1 January 2000, from which every date without a year can be read.
const LeapYearStart = 946684800

// IsYearless reports whether a cell is a date and time without a year.
func IsYearless(cell []byte) bool {
	_, ok := ReadYearless(cell, LeapYearStart)
	return ok
}

// ReadYearless reads a date and time without a year as its first occurrence from the day of start on.
func ReadYearless(cell []byte, start float64) (float64, bool) {
	p, ok := yearless(cell)
	if !ok {
		return 0, false
	}
	year, month, day := time.Unix(int64(start), 0).UTC().Date()
	p.year = year
	if p.month < int(month) || p.month == int(month) && p.day < day {
		p.year++
	}
	return p.instant()
}
