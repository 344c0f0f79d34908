package cell

import "github.com/credible/credible/internal/ascii"

// threePairs is a shortcut for the commonest spellings. It consumes text such as 14:30:00 or 24-01-31 at once, if it starts here.
func (p *dateParser) threePairs(at int, separator byte) (a, b, c int, ok bool) {
	if at+8 > len(p.text) || at+8 < len(p.text) && ascii.IsDigit(p.text[at+8]) {
		return 0, 0, 0, false
	}
	const separators = 1<<16 | 1<<40
	w := ascii.WordAt(p.text, at) ^ ascii.Zeros ^ uint64(separator^'0')*separators
	if ascii.NonDigits(w)|w&(0xff*separators) != 0 {
		return 0, 0, 0, false
	}
	p.at = at + 8
	w = 10*w + w>>8
	return int(w & 0xff), int(w >> 24 & 0xff), int(w >> 48 & 0xff), true
}

// timeOfDay reads the time and zone that follow a date.
func (p *dateParser) timeOfDay() bool {
	compact := p.accept('T')
	if !compact && !p.accept(' ') && !p.accept(',') {
		return false
	}
	for p.accept(' ') {
	}
	hour, minute, second, ok := p.clock(compact)
	if !ok {
		return false
	}
	if p.at < len(p.text) && p.peek() != 'Z' {
		if hour, ok = p.halfOfDay(hour); !ok {
			return false
		}
	}
	p.seconds = hour*3600 + minute*60 + second
	return (hour < 24 || p.seconds == 24*3600) && minute < 60 && second <= 60 && p.zone()
}

func (p *dateParser) clock(compact bool) (hour, minute, second int, ok bool) {
	if hour, minute, second, ok = p.threePairs(p.at, ':'); ok {
		return hour, minute, second, p.fractionOfSecond()
	}
	value, digits := p.number()
	switch {
	case compact && digits == 4:
		return value / 100, value % 100, 0, true
	case compact && digits == 6:
		hour, minute, second = value/10000, value/100%100, value%100
	case (digits == 1 || digits == 2) && p.accept(':'):
		hour = value
		minute, digits = p.number()
		if digits != 2 || !p.accept(':') {
			return hour, minute, 0, digits == 2
		}
		second, digits = p.number()
		if digits != 2 {
			return 0, 0, 0, false
		}
	default:
		return value, 0, 0, compact && digits == 2
	}
	return hour, minute, second, p.fractionOfSecond()
}

// fractionOfSecond reads a decimal mark and its digits, if one follows.
func (p *dateParser) fractionOfSecond() bool {
	if !p.accept('.') && !p.accept(',') {
		return true
	}
	start := p.at
	_, digits := p.number()
	p.fraction = parseFraction(p.text[start:p.at])
	return digits > 0
}

// halfOfDay applies AM or PM, if one follows.
func (p *dateParser) halfOfDay(hour int) (int, bool) {
	_ = p.accept(' ') || p.acceptText("\u202f")
	switch {
	case p.acceptWord("am"):
		return hour % 12, hour <= 12
	case p.acceptWord("pm"):
		return hour%12 + 12, hour <= 12
	}
	return hour, true
}

// zone applies Z, UTC or an offset, if one follows. Names such as CST mean
// different things in different countries and are not read.
func (p *dateParser) zone() bool {
	if p.at == len(p.text) || p.accept('Z') {
		return true
	}
	p.accept(' ')
	p.acceptWord("utc", "gmt")
	sign := 1
	if p.accept('-') {
		sign = -1
	} else if !p.accept('+') {
		return true
	}
	hours, digits := p.number()
	minutes := 0
	if digits == 4 {
		hours, minutes = hours/100, hours%100
	} else if p.accept(':') {
		minutes = p.small()
	}
	p.acceptText(" UTC")
	p.seconds -= sign * (hours*3600 + minutes*60)
	return digits > 0 && digits <= 4 && hours <= 14 && minutes >= 0 && minutes < 60
}
