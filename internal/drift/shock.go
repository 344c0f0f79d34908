package drift

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
)

// Shock is one way in which jumps may move a later reading: by a normal amount, with some probability.
type Shock struct{ Probability, Mean, Variance float64 }

// undone is the probability that a step at the very last time is really a spike.
const undone = 1. / 3

// sizes returns the size of one more jump like some that were seen: a normal for
// the falls and another for the rises, each the wider the fewer it rests on.
func sizes(jumps []Jump) (shocks []Shock) {
	for _, sign := range []float64{-1, 1} {
		var seen []float64
		for _, j := range jumps {
			if math.Copysign(1, j.Size) == sign {
				seen = append(seen, j.Size)
			}
		}
		if count := float64(len(seen)); count > 0 {
			mean, variance := stat.PopMeanVariance(seen, nil)
			shocks = append(shocks, Shock{count / float64(len(jumps)), mean, variance + mean*mean/(4*count*count)})
		}
	}
	return shocks
}

// ahead returns how far a point lies beyond the end of its track, in spans.
func (m *Model) ahead(p Point) float64 { return max(0, p.time-m.table.rows[p.span.to-1].time) }

// lastStep returns the size of a step at the last time of a point's track, or 0.
func (m *Model) lastStep(p Point) float64 {
	last := m.table.rows[p.span.to-1]
	for _, j := range m.Steps {
		if j.Track == last.track && j.Time == last.when {
			return j.Size
		}
	}
	return 0
}

// Shocks returns what more steps and spikes like those seen may add to a reading
// at a point. It is nil if they add nothing.
func (m *Model) Shocks(p Point) []Shock {
	if r := m.rhythm(); r != nil && m.ahead(p) > 0 {
		return r.shocks(m.ahead(p))
	}
	return m.shocks(m.ahead(p), m.lastStep(p))
}

// ShocksBetween is Shocks for a reading at a less one at b. Only the steps between them count, and spikes are left out.
func (m *Model) ShocksBetween(a, b Point) []Shock {
	apart, steps := m.ahead(a)-m.ahead(b), &Model{Steps: m.Steps, table: m.table, times: 1}
	shocks := steps.shocks(math.Abs(apart), 0)
	for i := range shocks {
		shocks[i].Mean *= math.Copysign(1, apart)
	}
	return shocks
}

func (m *Model) shocks(ahead, lastStep float64) []Shock {
	if len(m.Spikes) == 0 && (len(m.Steps) == 0 || ahead == 0) {
		return nil
	}
	shocks := []Shock{{Probability: 1}}
	add := func(probability float64, kinds ...Shock) {
		shocks[0].Probability -= probability
		for _, s := range kinds {
			shocks = append(shocks, Shock{probability * s.Probability, s.Mean, s.Variance})
		}
	}
	if exposure := ahead / float64(len(m.table.tracks)); exposure > 0 && len(m.Steps) > 0 {
		// With the rate of steps uncertain, their number is negative binomial.
		seen, kinds := float64(len(m.Steps)), sizes(m.Steps)
		none := math.Pow(1+exposure, -seen)
		one := none * seen * exposure / (1 + exposure)
		add(one, kinds...)
		if several := 1 - none - one; several > 1e-6 {
			expected := seen * exposure
			count := (expected - one) / several
			add(several, compound(kinds, count, (expected*(1+exposure+expected)-one)/several-count*count))
		}
		if lastStep != 0 {
			add(shocks[0].Probability*undone, Shock{1, -lastStep, 0})
		}
	}
	add(shocks[0].Probability*m.spikeShare(), sizes(m.Spikes)...)
	return shocks
}

func (m *Model) spikeShare() float64 { return float64(len(m.Spikes)) / float64(m.times) }

// compound returns the normal with the moments of a sum of an uncertain number of jumps.
func compound(kinds []Shock, count, countVariance float64) Shock {
	var mean, square float64
	for _, s := range kinds {
		mean += s.Probability * s.Mean
		square += s.Probability * (s.Variance + s.Mean*s.Mean)
	}
	return Shock{1, count * mean, count*(square-mean*mean) + max(countVariance, 0)*mean*mean}
}

// DrawShock returns the amount of one of some shocks.
func DrawShock(shocks []Shock, random *rand.Rand) float64 {
	left := random.Float64()
	for _, s := range shocks {
		left -= s.Probability
		if left < 0 {
			return s.Mean + math.Sqrt(s.Variance)*random.NormFloat64()
		}
	}
	return 0
}

// DrawJumps adds one history of further steps and spikes to readings at the points.
func (ps *Paths) DrawJumps(readings []float64, random *rand.Rand) {
	m := ps.model
	steps, spikes := sizes(m.Steps), sizes(m.Spikes)
	var perSpan float64 // a gamma draw of the rate of steps
	for range m.Steps {
		perSpan += random.ExpFloat64() / float64(len(m.table.tracks))
	}
	gap := func() float64 { return random.ExpFloat64() / perSpan }
	first := gap
	if r := m.rhythm(); r != nil {
		first, gap = r.draw(random)
		perSpan = 0 // these are drawn one by one
	}
	var moved, next float64
	for k, i := range ps.order {
		p := ps.points[i]
		if k == 0 || ps.points[ps.order[k-1]].track != p.track {
			moved, next = 0, first()
			if size := m.lastStep(p); size != 0 && random.Float64() < undone {
				moved = -size
			}
		}
		if expected := perSpan * (m.ahead(p) - next); expected > 100 { // too many to draw one by one
			moved += DrawShock([]Shock{compound(steps, expected, expected)}, random)
			next = m.ahead(p)
		}
		for drawn := 0; next < m.ahead(p) && drawn < 1e5; drawn++ {
			next += gap()
			moved += DrawShock(steps, random)
		}
		if m.ahead(p) > 0 {
			readings[i] += moved
		}
		if random.Float64() < m.spikeShare() {
			readings[i] += DrawShock(spikes, random)
		}
	}
}
