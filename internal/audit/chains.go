package audit

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// lengths holds the length of each of the chains that a series joins end to end.
type lengths []int

// halves splits each chain in two, so that a drift shows as a disagreement.
func (l lengths) halves(series []float64) (halves [][]float64) {
	for _, length := range l {
		if half := length / 2; half >= 2 {
			halves = append(halves, series[:half], series[length-half:length])
		}
		series = series[length:]
	}
	return halves
}

// mixing returns the integrated autocorrelation time of the halves of chains, by which
// their length is divided to give the effective sample size, and their R-hat. It
// follows Vehtari and others (2021), with Geyer's initial monotone sequence. Chains
// that are constant, or too short, give NaN.
func mixing(halves [][]float64) (time, rHat float64) {
	var total, within float64
	means, shortest := make([]float64, len(halves)), math.MaxInt
	centred := make([][]float64, len(halves))
	for c, half := range halves {
		means[c], shortest = stat.Mean(half, nil), min(shortest, len(half))
		centred[c] = append([]float64(nil), half...)
		floats.AddConst(-means[c], centred[c])
		total, within = total+float64(len(half)), within+floats.Dot(centred[c], centred[c])
	}
	if within == 0 {
		return math.NaN(), math.NaN()
	}
	pooled := within/total + stat.Variance(means, nil)
	products := lagProducts(centred)
	variance := within / (total - float64(len(halves)))
	correlation := func(lag int) float64 {
		if lag == 0 {
			return 1
		}
		return 1 - (variance-products(lag)/total)/pooled
	}
	time, previous := -1, math.Inf(1)
	for lag := 0; ; lag += 2 {
		even := correlation(lag)
		pair := even + correlation(lag+1)
		if !(pair > 0) || lag+5 >= shortest {
			return time + max(even, 0), math.Sqrt(pooled / variance) // the last even lag steadies the time of antithetic chains
		}
		previous = min(pair, previous)
		time += 2 * previous
	}
}

// lagProducts returns a function for Σ x[i]·x[i+lag] over all chains. The first
// lags, which are all that good chains need, are summed directly.
func lagProducts(chains [][]float64) func(lag int) float64 {
	const direct = 256
	var transformed []float64
	return func(lag int) (sum float64) {
		if lag < direct {
			for _, x := range chains {
				sum += floats.Dot(x[lag:], x[:len(x)-lag])
			}
			return sum
		}
		if transformed == nil {
			transformed = allLagProducts(chains)
		}
		return transformed[lag]
	}
}

func allLagProducts(chains [][]float64) []float64 {
	size := 1
	for _, x := range chains {
		for size < 2*len(x) {
			size *= 2
		}
	}
	fft, padded, power := fourier.NewFFT(size), make([]float64, size), make([]complex128, size/2+1)
	for _, x := range chains {
		clear(padded[copy(padded, x):])
		for i, c := range fft.Coefficients(nil, padded) {
			power[i] += complex((real(c)*real(c)+imag(c)*imag(c))/float64(size), 0)
		}
	}
	return fft.Sequence(padded, power)
}
