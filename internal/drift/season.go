package drift

import "math"

// Season is a cycle that a series may have.
type Season struct {
	Period float64
	// Cycles counts the cycles up to a time, where they are not all Period long.
	Cycles func(time float64) float64
	// Certain says that the season is there, rather than to be looked for.
	Certain bool
}

const (
	maxHarmonics = 12
	// changes is the number of slow cosines by which a season may change over the data.
	changes = 2
)

// cycle is a season as columns.
type cycle struct {
	Season
	index     int       // among the seasons offered
	spans     float64   // its period
	phase     float64   // of the last row, where every sine is zero
	harmonics []float64 // of each column; negative for a sine
	offset    int       // of its first column among the waves
}

func (s Season) cycles(time float64) float64 {
	if s.Cycles != nil {
		return s.Cycles(time)
	}
	return time / s.Period
}

// newCycles keeps the seasons that the data hold twice and resolve.
func newCycles(seasons []Season, c clock, spacing float64) (cycles []cycle) {
	offset := 0
	for index, s := range seasons {
		readings := s.Period / (spacing * c.span) // in one cycle
		if !s.Certain && (readings < 2.9 || s.Period > c.span*(1+spacing)*0.51) {
			continue
		}
		next := cycle{Season: s, index: index, spans: s.Period / c.span, phase: s.cycles(c.origin + c.span), offset: offset}
		for k := 1.0; k <= maxHarmonics && k <= max(1, readings/2*1.03); k++ {
			if repeats(cycles, s.Period/k) {
				continue
			}
			next.harmonics = append(next.harmonics, k)
			if k < readings/2*0.97 { // at the highest frequency, the sine is zero at every row
				next.harmonics = append(next.harmonics, -k)
			}
		}
		offset += len(next.harmonics)
		cycles = append(cycles, next)
	}
	return cycles
}

// repeats reports whether a wave is already a harmonic of one of the cycles.
func repeats(cycles []cycle, period float64) bool {
	for _, c := range cycles {
		if k := c.Period / period; k > 0.5 && k < maxHarmonics+0.5 && math.Abs(k-math.Round(k)) < 1e-9 {
			return true
		}
	}
	return false
}

func waveCount(cycles []cycle) (count int) {
	for _, c := range cycles {
		count += len(c.harmonics)
	}
	return count
}

// fillWaves writes the mean of each column over the evenly spaced readings of a row.
func fillWaves(waves []float64, cycles []cycle, c clock, r row) {
	for _, cycle := range cycles {
		_, turn := math.Modf(cycle.cycles(r.when) - cycle.phase)
		sin, cos := math.Sincos(2 * math.Pi * turn)
		own, wave, k := waves[cycle.offset:][:len(cycle.harmonics)], complex(1, 0), 0.0
		for j, harmonic := range cycle.harmonics {
			for ; k < math.Abs(harmonic); k++ {
				wave *= complex(cos, sin)
			}
			own[j] = real(wave)
			if harmonic < 0 {
				own[j] = imag(wave)
			}
		}
		if r.width > 0 {
			averageWaves(own, cycle.harmonics, r.count, math.Pi*r.width*c.span/cycle.Period/(r.count-1))
		}
	}
}

// averageWaves turns the middle value of each wave into its mean over some readings, given half the angle
// between them at the first harmonic. The factor is sin(count·half)/(count·sin(half)).
func averageWaves(waves, harmonics []float64, count, angle float64) {
	half, whole := unit(angle), unit(count*angle)
	halves, wholes, k := complex(1, 0), complex(1, 0), 0.0
	for j, harmonic := range harmonics {
		for ; k < math.Abs(harmonic); k++ {
			halves, wholes = halves*half, wholes*whole
		}
		share := real(wholes) * real(halves) // the limit where the sines vanish
		if math.Abs(imag(halves)) > 1e-9 {
			share = imag(wholes) / (count * imag(halves))
		}
		waves[j] *= share
	}
}

func unit(angle float64) complex128 {
	sin, cos := math.Sincos(angle)
	return complex(cos, sin)
}

// strength is the prior on one season, as rungs of the ladders below. Rung 0 is none.
type strength struct {
	size, change int
	smooth       bool // whether it is close to a sine
}

// The variance of the first wave's weight as a multiple of a typical surprise's,
// and that of its changes as a multiple of its own. Harmonic k has 1/k of each,
// or 1/k⁵ in a smooth season.
var (
	sizeLadder   = []float64{0, 0.01, 0.1, 1, 10, 100, 1e3, 1e4, 1e6}
	changeLadder = []float64{0, 0.03, 0.3}
)

// MaxSeasons is the most seasons that a series can have.
const MaxSeasons = 4

type strengths [MaxSeasons]strength

// seasonal is one column: a wave times cos(π·change·t), with t held at the ends of the data.
type seasonal struct {
	wave, change int
	variance     float64
	cycles       float64 // in the span of the data
}

// columns returns those that the strengths leave in the model.
func (s strengths) columns(cycles []cycle) (columns []seasonal) {
	for c, cycle := range cycles {
		for change := 0; change <= changes && s[c].size > 0 && (change == 0 || s[c].change > 0); change++ {
			variance := sizeLadder[s[c].size]
			if change > 0 {
				variance *= changeLadder[s[c].change] / float64(change*change)
			}
			for j, k := range cycle.harmonics {
				own := variance / math.Abs(k)
				if s[c].smooth {
					own /= k * k * k * k
				}
				columns = append(columns, seasonal{cycle.offset + j, change, own, math.Abs(k) / cycle.spans})
			}
		}
	}
	return columns
}

// adds reports whether s has a season that other lacks, or a stronger slow one.
func (s strengths) adds(other strengths, cycles []cycle) bool {
	for c, cycle := range cycles {
		if s[c].size > other[c].size && (other[c].size == 0 || cycle.spans*fewCycles > 1) {
			return true
		}
	}
	return false
}

func (s strengths) logPrior(cycles []cycle) (logPrior float64) {
	for c := range cycles {
		logPrior -= math.Ln2
		if s[c].size > 0 {
			logPrior -= math.Log(float64(2 * (len(sizeLadder) - 1) * len(changeLadder)))
		}
	}
	return logPrior
}

// slowCosine returns the first of those by which a season changes.
func slowCosine(time float64) float64 { return math.Cos(math.Pi * min(max(time, 0), 1)) }

// fillSeasonal writes the columns' values at a time, given the waves, the slow cosine and the growth there.
func fillSeasonal(values []float64, columns []seasonal, waves []float64, cos, growth float64) {
	if len(columns) == 0 {
		return
	}
	var factors [changes + 1]float64
	factors[0] = math.Sqrt(growth)
	factors[1] = factors[0] * cos
	for b := 2; b <= changes; b++ {
		factors[b] = 2*cos*factors[b-1] - factors[b-2]
	}
	for j, c := range columns {
		values[j] = factors[c.change] * waves[c.wave]
	}
}
