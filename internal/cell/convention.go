package cell

// A Convention is one of the two ways to read a column's numbers or dates.
type Convention uint8

// Numbers and dates each have their own names for the first and the second way.
const (
	Unsettled Convention = iota
	First
	Second
	// YearFirst is a third way for dates, as in 24/01/31 or 20240131. Only a whole column shows it, never one cell.
	YearFirst

	DecimalPoint, DecimalComma = First, Second
	DayFirst, MonthFirst       = First, Second
)

// Point returns the decimal mark, or -1 while the convention is unsettled.
func (c Convention) Point() rune { return [...]rune{-1, '.', ',', -1}[c] }

// groupsWith reports whether separator may stand between thousands.
func (c Convention) groupsWith(separator byte) bool {
	return separator == ' ' || separator == '\'' || c == DecimalPoint && separator == ',' || c == DecimalComma && separator == '.'
}

// A Reading is what a cell means before its column's convention is known.
type Reading struct {
	Value     float64
	Valid     bool
	Free      bool       // the spelling has no part that conventions differ on
	Ambiguous bool       // valid both ways, with different values
	Settles   Convention // the only way that it is valid, if there is just one
}

// ReadBothWays reads a cell by each convention, with a parser such as [ReadNumber].
func ReadBothWays(parse func([]byte, Convention) (float64, bool), cell []byte) Reading {
	if value, ok := parse(cell, Unsettled); ok {
		return Reading{Value: value, Valid: true, Free: true}
	}
	a, okFirst := parse(cell, First)
	b, okSecond := parse(cell, Second)
	switch {
	case okFirst && okSecond:
		return Reading{Value: a, Valid: true, Ambiguous: a != b}
	case okFirst:
		return Reading{Value: a, Valid: true, Settles: First}
	case okSecond:
		return Reading{Value: b, Valid: true, Settles: Second}
	}
	return Reading{}
}
