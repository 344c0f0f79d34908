package cell

import (
	"bytes"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/credible/credible/internal/ascii"
)

// ParseDate reads one date, with or without a time, as seconds since 1970 UTC.
// It refuses a date whose day and month could be swapped.
func ParseDate(text string) (seconds float64, ok bool) {
	r := ReadBothWays(ReadDate, Trim([]byte(text)))
	return r.Value, r.Valid && !r.Ambiguous
}

// FormatDate writes ISO 8601 in UTC: the date alone at midnight, and
// otherwise as many digits of the time as [ParseDate] needs to restore it.
func FormatDate(seconds float64) string {
	whole := math.Floor(seconds)
	moment := time.Unix(int64(whole), 0).UTC()
	if math.Mod(seconds, 24*60*60) == 0 {
		return moment.Format(time.DateOnly)
	}
	fraction := "0"
	for places := 1; places <= 20 && whole+parseFraction([]byte(fraction[min(2, len(fraction)):])) != seconds; places++ {
		fraction = strconv.FormatFloat(seconds-whole, 'f', places, 64)
	}
	return moment.Format("2006-01-02T15:04:05") + fraction[1:] + "Z"
}

// parseFraction reads the digits after a decimal mark, of which there may be none.
func parseFraction(digits []byte) float64 {
	if len(digits) <= 9 { // both numbers are exact, so the quotient is correctly rounded
		p := dateParser{text: digits}
		whole, _ := p.number()
		return float64(whole) / math.Pow10(len(digits))
	}
	value, _ := strconv.ParseFloat("0."+string(digits), 64) // only digits, so it cannot fail
	return value
}

// IsDate reports whether a cell is a date with the day or the month first, or one that lacks its year.
func IsDate(cell []byte) bool {
	return len(cell) >= 6 && (ReadBothWays(ReadDate, cell).Valid || IsYearless(cell))
}

// ResemblesDate reports whether a cell that is not a date was meant as one:
// 24-01-31, 2023-02-29, or a time in a zone such as CST.
func ResemblesDate(cell []byte) bool {
	if len(cell) < len("24-01-31") || !ascii.IsDigit(cell[0]) {
		return false
	}
	if len(cell) == len("24-01-31") && cell[2] == '-' && cell[5] == '-' {
		return ascii.DigitCount(cell) == 2 && ascii.DigitCount(cell[3:]) == 2 && ascii.DigitCount(cell[6:]) == 2
	}
	p := dateParser{text: cell}
	return p.date(DayFirst) && p.day >= 0 && p.month >= 0 && (p.at == len(cell) || bytes.IndexByte(cell[p.at:], ':') >= 0)
}

// ReadDate reads a date as seconds since 1970 UTC. While the order is unsettled
// it accepts only spellings that start with the year or name the month.
func ReadDate(cell []byte, order Convention) (float64, bool) {
	p := dateParser{text: cell}
	if !p.date(order) || p.at < len(cell) && !p.timeOfDay() || p.at < len(cell) {
		return 0, false
	}
	return p.instant()
}

// instant returns what was parsed as seconds since 1970 UTC, if the calendar has such a day.
func (p *dateParser) instant() (float64, bool) {
	midnight := time.Date(p.year, time.Month(p.month), p.day, 0, 0, 0, 0, time.UTC)
	if p.month < 1 || p.month > 12 || p.day < 1 || p.day > 28 && midnight.Day() != p.day { // 30 February rolls over
		return 0, false
	}
	return float64(midnight.Unix()+int64(p.seconds)) + p.fraction, true
}

type dateParser struct {
	text             []byte
	at               int
	year, month, day int
	seconds          int // from midnight UTC
	fraction         float64
}

// peek returns the next byte, or 0 at the end.
func (p *dateParser) peek() byte {
	if p.at < len(p.text) {
		return p.text[p.at]
	}
	return 0
}

func (p *dateParser) accept(c byte) bool {
	if p.peek() != c {
		return false
	}
	p.at++
	return true
}

func (p *dateParser) skip(set string) {
	for strings.IndexByte(set, p.peek()) >= 0 {
		p.at++
	}
}

func (p *dateParser) number() (value, digits int) {
	text, at := p.text, p.at
	for ; at < len(text) && ascii.IsDigit(text[at]); at++ {
		value = value*10 + int(text[at]-'0')
	}
	digits, p.at = at-p.at, at
	return value, digits
}

// small reads a number of one or two digits, or returns -1.
func (p *dateParser) small() int {
	if value, digits := p.number(); digits == 1 || digits == 2 {
		return value
	}
	return -1
}

func (p *dateParser) word() []byte {
	start := p.at
	for ascii.IsLetter(p.peek()) {
		p.at++
	}
	return p.text[start:p.at]
}

// acceptWord consumes the next word if it is one of these.
func (p *dateParser) acceptWord(words ...string) bool {
	start := p.at
	if EqualsAny(p.word(), words...) {
		return true
	}
	p.at = start
	return false
}

// name consumes one of count English names, or three or more of its first letters.
func (p *dateParser) name(count int, nameOf func(int) string) (index int, ok bool) {
	start := p.at
	word := p.word()
	for i := 0; i < count && len(word) >= 3; i++ {
		if name := nameOf(i); len(word) <= len(name) && EqualsAny(word, name[:len(word)]) {
			p.skip(" ,.-/")
			return i, true
		}
	}
	p.at = start
	return 0, false
}

func (p *dateParser) monthName() bool {
	index, ok := p.name(12, func(i int) string { return time.Month(i + 1).String() })
	p.month = index + 1
	return ok
}

func (p *dateParser) date(order Convention) bool {
	if len(p.text) > 2 && ascii.IsDigit(p.text[0]) && ascii.IsDigit(p.text[1]) {
		if year, month, day, ok := p.threePairs(2, '-'); ok {
			p.year, p.month, p.day = 1000*int(p.text[0]-'0')+100*int(p.text[1]-'0')+year, month, day
			return true
		}
	}
	if ascii.IsLetter(p.peek()) {
		p.name(7, func(i int) string { return time.Weekday(i).String() })
		if p.monthName() {
			return p.afterMonthName()
		}
	}
	lead, digits := p.number()
	if order == YearFirst && digits != 4 && p.peek() != 'T' && p.afterBareYear(lead, digits) {
		return true
	}
	switch digits {
	case 8: // 20240131T1200; without the T it is a number
		p.year, p.month, p.day = lead/10000, lead/100%100, lead%100
		return p.peek() == 'T'
	case 4:
		p.year = lead
		return p.afterYear()
	case 1, 2:
		p.day = lead
		return p.afterSmallNumber(order, digits)
	}
	return false
}

// afterYear reads the rest of 2024-01-31, 2024/1/31, 2024-Jan-31, 2024年1月31日 or 2024-01.
func (p *dateParser) afterYear() bool {
	separator := p.peek()
	if separator != '-' && separator != '/' && separator != '.' {
		return p.acceptText("年") && p.markedNumber(&p.month, "月") && p.markedNumber(&p.day, "日")
	}
	p.at++
	if !ascii.IsLetter(p.peek()) || !p.monthName() {
		p.month = p.small()
		if !p.accept(separator) {
			p.day = 1
			return separator == '-' && len(p.text) == len("2024-01")
		}
	}
	p.day = p.small()
	return true
}

func (p *dateParser) acceptText(text string) bool {
	found := bytes.HasPrefix(p.text[p.at:], []byte(text))
	if found {
		p.at += len(text)
	}
	return found
}

func (p *dateParser) markedNumber(into *int, mark string) bool {
	*into = p.small()
	return p.acceptText(mark)
}

// afterMonthName reads the rest of Jan 2024, January 31st, 2024 or Jan 31 12:00:00 UTC 2024.
func (p *dateParser) afterMonthName() bool {
	value, digits := p.number()
	if digits == 4 {
		p.year, p.day = value, 1
		return true
	}
	p.day = value
	p.acceptWord("st", "nd", "rd", "th")
	if rest := p.text[p.at:]; len(rest) > 3 && rest[3] == ':' && !p.timeOfDay() {
		return false
	}
	p.skip(" ,-/")
	return digits <= 2 && p.yearNumber(false)
}

// afterSmallNumber reads the rest of 31 Jan 2024, 31-Jan-24, 31/01/2024 or 1/31/24.
func (p *dateParser) afterSmallNumber(order Convention, digits int) bool {
	p.acceptWord("st", "nd", "rd", "th")
	separator, start := p.peek(), p.at
	p.skip(" .-/")
	if p.monthName() {
		return p.yearNumber(true)
	}
	if p.at != start+1 || separator == ' ' || order == Unsettled || order == YearFirst {
		return false
	}
	p.month = p.small()
	if order == MonthFirst {
		p.day, p.month = p.month, p.day
	}
	// 24-01-31 may start with the year, and 1.2.10 is more likely a version.
	return p.accept(separator) && p.yearNumber(separator == '/' || separator == '.' && digits == 2)
}

// yearNumber reads four digits or, if allowed, two.
func (p *dateParser) yearNumber(allowShort bool) bool {
	year, digits := p.number()
	p.year = year
	if digits == 2 && allowShort {
		p.year = fullYear(year)
		return true
	}
	return digits == 4
}

// fullYear takes two digits to mean 1969 to 2068, as POSIX does.
func fullYear(short int) int { return 1969 + (short+31)%100 }
