package numeric

import (
	"math"
	"math/bits"
	"slices"
)

// Select returns the value that sorting would put at position k, and puts it there, with none greater before it and none
// less after. It takes linear time, and at worst that of a sort. With a NaN among the values, the result is any one of them.
func Select(values []float64, k int) float64 {
	part, at := values, k
	for rounds := 2 * bits.Len(uint(len(values))); len(part) > 3 && rounds > 0; rounds-- {
		a, b, c := part[len(part)/4], part[len(part)/2], part[len(part)*3/4]
		pivot := max(min(a, b), min(max(a, b), c))
		less := moveBelow(part, pivot)
		if at < less {
			part = part[:less]
			continue
		}
		if less == 0 { // the pivot is the least, so its equals are in place once they are in front
			less = moveBelow(part, math.Nextafter(pivot, math.Inf(1)))
			if at < less {
				return values[k]
			}
		}
		part, at = part[less:], at-less
	}
	slices.Sort(part)
	return values[k]
}

// moveBelow moves the values less than a bound to the front, and counts them. It has no branch for the processor to guess.
func moveBelow(values []float64, bound float64) (count int) {
	for i, x := range values {
		values[i], values[count] = values[count], x
		step := 0
		if x < bound {
			step = 1
		}
		count += step
	}
	return count
}
