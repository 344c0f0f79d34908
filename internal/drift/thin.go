package drift

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// Thin returns weights of which at most the given number are not zero, and
// which stand for the given ones. The largest are kept as they are. The rest are
// taken at evenly spaced quantiles, so like items should be neighbours.
func Thin(weights []float64, most int) []float64 {
	if len(weights) <= most {
		return weights
	}
	sorted := slices.Sorted(slices.Values(weights))
	share := floats.Sum(sorted) / float64(most)
	for kept := 1; kept < most && sorted[len(sorted)-kept] > share; kept++ {
		share = floats.Sum(sorted[:len(sorted)-kept]) / float64(most-kept)
	}
	thinned, due := make([]float64, len(weights)), share/2
	for i, w := range weights {
		if w > share {
			thinned[i] = w
			continue
		}
		due -= w
		if due < 0 {
			thinned[i] = share
			due += share
		}
	}
	return thinned
}
