package residual

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/dataset"
)

// findCopies returns the lines of the rows that repeat an earlier one,
// if the noise is too large, beside the rounding of the response, for so many to coincide.
func findCopies(d *dataset.Data, l *leastSquares) map[int]bool {
	rows := l.fair
	least := max(3, 0.2*float64(len(rows)))
	if float64(mostCopies(l)) < least {
		return nil // the usual case, found without comparing whole rows
	}
	order := make([]*dataset.Row, len(rows))
	for i := range rows {
		order[i] = &rows[i]
	}
	byInputs := func(a, b *dataset.Row) int { return slices.Compare(a.Design, b.Design) }
	slices.SortFunc(order, func(a, b *dataset.Row) int { return cmp.Or(byInputs(a, b), cmp.Compare(a.Y, b.Y), a.Line-b.Line) })
	copies := map[int]bool{}
	var equalPairs, pairs, sameInputs, sameRow float64
	for i := 1; i < len(order); i++ {
		sameInputs++
		sameRow++
		if byInputs(order[i-1], order[i]) != 0 {
			sameInputs, sameRow = 0, 0
		} else if order[i-1].Y != order[i].Y {
			sameRow = 0
		}
		if sameRow > 0 {
			copies[order[i].Line] = true
		}
		equalPairs += sameRow
		pairs += sameInputs
	}
	if float64(len(copies)) < least {
		return nil
	}
	sigma := math.Sqrt(l.squares/l.degrees) * d.Solver.TypicalError()
	chance := resolution(rows) / (2 * math.SqrtPi * sigma) // that two readings at one input coincide
	if equalPairs < 3*chance*pairs || (distuv.Poisson{Lambda: chance * pairs}).Survival(equalPairs-1) > FalseAlarm {
		return nil
	}
	return copies
}

// mostCopies bounds how many of the fitted rows repeat another, by counting the residuals whose hashes collide.
func mostCopies(l *leastSquares) (count int) {
	size := bits.Len(uint(len(l.rows))) + 4 // in bits of hash; few collide by chance
	seen := make([]uint64, 1<<size/64+1)
	for i := range l.rows {
		if r := &l.rows[i]; !r.Extreme {
			hash := scramble(r.Y-l.fitted[i]) >> (64 - size)
			count += int(seen[hash/64] >> (hash % 64) & 1)
			seen[hash/64] |= 1 << (hash % 64)
		}
	}
	return count
}

// resolution returns the step on which the responses lie, in the response's own
// units: 25 for weights to the nearest 25 g.
func resolution(rows []dataset.Row) float64 {
	places := 0
	for _, r := range rows {
		_, decimals, _ := strings.Cut(strconv.FormatFloat(r.Point[0], 'f', -1, 64), ".")
		places = max(places, len(decimals))
	}
	step, least, greatest := 0.0, rows[0], rows[0]
	for _, r := range rows {
		for next := math.Round(math.Abs(r.Point[0]-rows[0].Point[0]) * math.Pow10(min(places, 100))); next != 0; {
			step, next = next, math.Mod(step, next)
		}
		if r.Y < least.Y {
			least = r
		} else if r.Y > greatest.Y {
			greatest = r
		}
	}
	stretch := (greatest.Y - least.Y) / math.Abs(greatest.Point[0]-least.Point[0]) // by any transform
	return step / math.Pow10(min(places, 100)) * stretch
}
