package text

import "math"

// Share spells a number from 0 to 1, such as R², with enough places to tell it from 1: 0.7896, 0.999987.
func Share(x float64) string {
	places := 4
	if gap := 1 - x; gap > 1e-10 {
		places = max(places, 1-int(math.Floor(math.Log10(gap))))
	}
	return Fixed(x, places)
}

// Chance is [Percent] for a probability that only rounding can make 0 or 1.
func Chance(p float64) string { return Percent(min(max(p, 1e-9), 1-1e-9)) }
