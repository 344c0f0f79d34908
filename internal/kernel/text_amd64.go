//go:build !purego

package kernel

import "math"

// marks fills out from text[from:], 64 bytes at a time, until either is nearly used up.
func marks(out []int32, text []byte, from int, delimiter byte) (count, next int) {
	if !Vectorised {
		return 0, 0
	}
	return marksAVX2(out, text, from, delimiter)
}

//go:noescape
func marksAVX2(out []int32, text []byte, from int, delimiter byte) (count, next int)

// maxDecimals keeps a quotient further from a tie than the two divisions can err.
const maxDecimals = 21

// decimalTables are the constants of decimalsAVX2.
type decimalTables struct {
	lastBytes [64]byte // the 32 from n on mark the last n
	limits    [32]byte // the greatest digit in each place
	divisors  [maxDecimals + 1][2]float64
}

var tables = func() (t decimalTables) {
	const maxDigits = 23 // all but the last eight then make an exact float64
	for i := range 32 {
		t.lastBytes[32+i] = 0xff
		if i >= 32-maxDigits {
			t.limits[i] = 9
		}
	}
	for k := range t.divisors {
		t.divisors[k] = [2]float64{math.Pow10(k), -math.Pow10(k)}
	}
	return t
}()

func decimals(values []float64, text []byte, marks []int32, rows []Span, position int, point rune) int {
	if !Vectorised || len(rows) == 0 {
		return 0
	}
	return decimalsAVX2(&values[0], &text[0], &marks[min(position, len(marks)-1)], rows, position, point, &tables)
}

//go:noescape
func decimalsAVX2(values *float64, text *byte, marks *int32, rows []Span, position int, point rune, t *decimalTables) int
