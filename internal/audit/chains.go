package audit

import (
	"math"
	"math/bits"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

// lengths holds the length of each of the chains that a series joins end to end.
type lengths []int

// auditor works on one series at a time, in memory that it reuses.
type auditor struct {
	lengths
	series         []float64
	entries, moved []uint64 // for sorting
}

func newAuditor(l lengths, draws int) *auditor {
	return &auditor{l, make([]float64, draws), make([]uint64, draws), make([]uint64, draws)}
}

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

// mixing is how the halves of chains vary, within and between them. It follows Vehtari and others (2021).
type mixing struct {
	centred         [][]float64
	total           float64   // of their lengths
	within, between float64   // the sum of their squares, and the variance of their means
	products        []float64 // at the first lags
}

// newMixing centres the halves in place, and keeps them.
func newMixing(halves [][]float64) *mixing {
	m, means := &mixing{centred: halves}, make([]float64, len(halves))
	for c, half := range halves {
		means[c] = stat.Mean(half, nil)
		floats.AddConst(-means[c], half)
		m.total += float64(len(half))
	}
	m.within, m.between = m.product(0), stat.Variance(means, nil)
	return m
}

func (m *mixing) variance() float64 { return m.within / (m.total - float64(len(m.centred))) }

// rHat is NaN for chains that are constant or too short.
func (m *mixing) rHat() float64 {
	if m.within == 0 {
		return math.NaN()
	}
	return math.Sqrt((m.within/m.total + m.between) / m.variance())
}

// time returns the integrated autocorrelation time, by Geyer's initial monotone sequence, or NaN as [mixing.rHat] does.
func (m *mixing) time() float64 { return m.timeGiven(m.between) }

// timeGiven is [mixing.time] as if the means had the given variance.
func (m *mixing) timeGiven(between float64) float64 {
	if m.within == 0 {
		return math.NaN()
	}
	shortest := math.MaxInt
	for _, half := range m.centred {
		shortest = min(shortest, len(half))
	}
	correlation := func(lag int) float64 {
		if lag == 0 {
			return 1
		}
		return 1 - (m.variance()-m.product(lag)/m.total)/(m.within/m.total+between)
	}
	time, previous := -1.0, math.Inf(1)
	for lag := 0; ; lag += 2 {
		even := correlation(lag)
		pair := even + correlation(lag+1)
		if !(pair > 0) || lag+5 >= shortest {
			return time + max(even, 0) // the last even lag steadies the time of antithetic chains
		}
		previous = min(pair, previous)
		time += 2 * previous
	}
}

// size returns how many independent draws the chains are worth: 0 if they are constant or too short.
func (m *mixing) size() float64 {
	time := m.time()
	if math.IsNaN(time) {
		return 0
	}
	return m.total / max(time, 1/math.Log10(m.total))
}

// product returns Σ x[i]·x[i+lag] over all the halves. The first lags, which are all that good chains need, are summed directly.
func (m *mixing) product(lag int) float64 {
	const direct = 128
	if lag >= max(direct, len(m.products)) {
		reach := min(32*lag, int(m.total)/2)
		m.products = lagProducts(m.centred, 1<<bits.Len(uint(reach-1)))
	}
	for next := len(m.products); next <= lag; next++ {
		var sum float64
		for _, x := range m.centred {
			sum += floats.Dot(x[next:], x[:len(x)-next])
		}
		m.products = append(m.products, sum)
	}
	return m.products[lag]
}

// lagProducts returns Σ x[i]·x[i+lag] over all chains, for each lag below a count. It transforms
// stretches of that length, each padded to twice it, so that its memory does not grow with the chains.
func lagProducts(chains [][]float64, lags int) []float64 {
	fft, padded := fourier.NewFFT(2*lags), make([]float64, 2*lags)
	sum, current, previous := make([]complex128, lags+1), make([]complex128, lags+1), make([]complex128, lags+1)
	for _, x := range chains {
		clear(previous)
		for stretch := range slices.Chunk(x, lags) {
			clear(padded[copy(padded, stretch):])
			for k, c := range fft.Coefficients(current, padded) {
				before := previous[k]
				if k%2 == 1 { // moving a stretch by half the transform's length negates its odd terms
					before = -before
				}
				sum[k] += c * cmplx.Conj(c+before)
			}
			current, previous = previous, current
		}
	}
	products := fft.Sequence(padded, sum)[:lags]
	floats.Scale(1/float64(2*lags), products)
	return products
}
