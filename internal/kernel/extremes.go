package kernel

import "math"

// Extremes returns the least and greatest values, passing over NaNs. Without any they are +Inf and −Inf.
func Extremes(values []float64) (least, most float64) {
	least, most, done := extremes(values)
	if done == 0 {
		least, most = math.Inf(1), math.Inf(-1)
	}
	for _, x := range values[done:] {
		if x < least {
			least = x
		}
		if x > most {
			most = x
		}
	}
	return least, most
}
