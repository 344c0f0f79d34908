package audit

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// R-hat may reach strictRHat in any chains, and lenientRHat in chains so short that chance could take it there.
const (
	strictRHat  = 1.01
	lenientRHat = 1.05
)

// convergence is how well one parameter's chains mixed, by the measures of Vehtari and others (2021).
type convergence struct {
	time               float64 // the autocorrelation time of the normalised ranks
	bulkSize, tailSize float64
	centres, spreads   agreement // of the ranks, and of the ranks of the distances from the median
}

// agreement is a split R-hat, and the most that it may be.
type agreement struct{ rHat, limit float64 }

func (a agreement) fails() bool { return a.rHat > a.limit }

func (c convergence) leastSize() float64 { return min(c.bulkSize, c.tailSize) }

// converge measures a series, of which sorted is a sorted copy.
func (l lengths) converge(series, sorted []float64) convergence {
	halves := l.halves(series)
	ranks := normaliseRanks(halves)
	median := interpolate(sorted, 0.5)
	folded := normaliseRanks(transform(halves, func(x float64) float64 { return math.Abs(x - median) }))
	c := convergence{bulkSize: effectiveSize(ranks), tailSize: math.Inf(1), centres: agree(ranks), spreads: agree(folded)}
	c.time, _ = mixing(ranks)
	for _, p := range []float64{tail, 1 - tail} {
		edge := interpolate(sorted, p)
		below := transform(halves, func(x float64) float64 { return max(0, math.Copysign(1, edge-x)) })
		c.tailSize = min(c.tailSize, effectiveSize(below))
	}
	return c
}

// interpolate returns a quantile as R and NumPy define it by default.
func interpolate(sorted []float64, p float64) float64 {
	whole, part := math.Modf(p * float64(len(sorted)-1))
	below, above := sorted[int(whole)], sorted[min(int(whole)+1, len(sorted)-1)]
	return below + part*(above-below)
}

func transform(chains [][]float64, f func(float64) float64) [][]float64 {
	transformed := make([][]float64, len(chains))
	for c, chain := range chains {
		transformed[c] = make([]float64, len(chain))
		for i, x := range chain {
			transformed[c][i] = f(x)
		}
	}
	return transformed
}

// normaliseRanks replaces each value by the normal score of its rank in all the chains. Ties share their mean rank.
func normaliseRanks(chains [][]float64) [][]float64 {
	sorted := slices.Concat(chains...)
	slices.Sort(sorted)
	return transform(chains, func(x float64) float64 {
		below, _ := slices.BinarySearch(sorted, x)
		ties := 1
		if below+1 < len(sorted) && sorted[below+1] == x {
			ties = sort.Search(len(sorted)-below, func(i int) bool { return sorted[below+i] > x })
		}
		rank := float64(below) + float64(ties+1)/2
		return mathext.NormalQuantile((rank - 0.375) / (float64(len(sorted)) + 0.25))
	})
}

func totalLength(chains [][]float64) (total float64) {
	for _, chain := range chains {
		total += float64(len(chain))
	}
	return total
}

// effectiveSize returns how many independent draws the chains are worth: 0 if they are constant or too short.
func effectiveSize(chains [][]float64) float64 {
	time, _ := mixing(chains)
	if math.IsNaN(time) {
		return 0
	}
	total := totalLength(chains)
	return total / max(time, 1/math.Log10(total))
}

// agree sets the limit by what chance gives m chains of n draws with autocorrelation time τ: R-hat² − 1 is about
// (τ·χ²/(m − 1) − 1)/n. It measures τ within the chains, so that their disagreement cannot excuse itself.
func agree(chains [][]float64) agreement {
	const chance = 1e-5
	_, rHat := mixing(chains)
	if math.IsNaN(rHat) {
		return agreement{rHat, lenientRHat}
	}
	centred := make([][]float64, len(chains))
	for c, chain := range chains {
		centred[c] = slices.Clone(chain)
		floats.AddConst(-stat.Mean(chain, nil), centred[c])
	}
	time, _ := mixing(centred)
	m := float64(len(chains))
	excess := (max(time, 1)*distuv.ChiSquared{K: m - 1}.Quantile(1-chance)/(m-1) - 1) * m / totalLength(chains)
	return agreement{rHat, min(max(math.Sqrt(1+excess), strictRHat), lenientRHat)}
}
