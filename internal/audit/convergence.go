package audit

import (
	"math"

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

// converge measures the values of a parameter, given their median and their lower and upper tail quantiles.
func (a *auditor) converge(values []float64, median, lower, upper float64) convergence {
	halves := a.halves(values)
	ranks := a.mixRanks(a.transform(halves, func(x float64) float64 { return x }))
	c := convergence{time: ranks.time(), bulkSize: ranks.size(), tailSize: math.Inf(1), centres: ranks.agreement()}
	c.spreads = a.mixRanks(a.transform(halves, func(x float64) float64 { return math.Abs(x - median) })).agreement()
	for _, edge := range []float64{lower, upper} {
		_, below := a.transform(halves, func(x float64) float64 { return indicator(x <= edge) })
		c.tailSize = min(c.tailSize, newMixing(below).size())
	}
	return c
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// transform puts a function of some chains end to end in the series, and returns them joined and apart.
func (a *auditor) transform(chains [][]float64, f func(float64) float64) (joined []float64, apart [][]float64) {
	joined = a.series[:0]
	for _, chain := range chains {
		for _, x := range chain {
			joined = append(joined, f(x))
		}
		apart = append(apart, joined[len(joined)-len(chain):])
	}
	return joined, apart
}

func (a *auditor) mixRanks(joined []float64, apart [][]float64) *mixing {
	a.sort(joined).normalise()
	return newMixing(apart)
}

// agreement sets the limit by what chance gives m chains of n draws with autocorrelation time τ: R-hat² − 1 is about
// (τ·χ²/(m − 1) − 1)/n. It measures τ within the chains, so that their disagreement cannot excuse itself.
func (m *mixing) agreement() agreement {
	const chance = 1e-5
	rHat, chains := m.rHat(), float64(len(m.centred))
	if math.IsNaN(rHat) || rHat <= strictRHat {
		return agreement{rHat, strictRHat}
	}
	excess := (max(m.timeGiven(0), 1)*distuv.ChiSquared{K: chains - 1}.Quantile(1-chance)/(chains-1) - 1) * chains / m.total
	return agreement{rHat, min(max(math.Sqrt(1+excess), strictRHat), lenientRHat)}
}
