package drift

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// rhythm is steps that come at nearly even gaps, such as a rotation of logs. Its times are in spans.
type rhythm struct {
	gap, sd float64
	gaps    float64 // how many were seen
	since   float64 // from the last step to the last row
	sizes   []Shock
}

// rhythm returns nil unless one track has had four steps at nearly even gaps, and the next is not overdue.
func (m *Model) rhythm() *rhythm {
	if len(m.Steps) < 4 || len(m.table.tracks) > 1 {
		return nil
	}
	gaps := make([]float64, len(m.Steps)-1)
	for i := range gaps {
		gaps[i] = (m.Steps[i+1].Time - m.Steps[i].Time) / m.clock.span
	}
	r := &rhythm{gaps: float64(len(gaps)), since: m.table.rows[len(m.table.rows)-1].time - m.clock.spans(m.Steps[len(gaps)].Time)}
	r.since += 0.5 / float64(m.times) // a step comes between the row that dates it and the one before
	r.gap, r.sd = stat.MeanStdDev(gaps, nil)
	r.sd = max(r.sd*(1+1/r.gaps), r.gap/50)
	if r.sd > r.gap/3 || r.since > r.gap+2*r.sd {
		return nil
	}
	r.sizes = sizes(m.Steps)
	return r
}

// reached returns the probability that step k from now, counted from 1, has come by some time ahead.
func (r *rhythm) reached(k, ahead float64) float64 {
	due := distuv.Normal{Mu: k*r.gap - r.since, Sigma: r.sd * math.Sqrt(k+k*k/r.gaps)}
	return 1 - due.Survival(ahead)/due.Survival(0)
}

// shocks returns one for each likely number of steps, starting with none.
func (r *rhythm) shocks(ahead float64) []Shock {
	shocks := []Shock{{Probability: 1 - r.reached(1, ahead)}}
	likeliest := (ahead + r.since) / r.gap
	spread := r.sd / r.gap * math.Sqrt(likeliest+likeliest*likeliest/r.gaps)
	if spread > 1 {
		several := compound(r.sizes, likeliest-0.5, spread*spread)
		several.Probability = 1 - shocks[0].Probability
		return append(shocks, several)
	}
	from, left := max(1, math.Floor(likeliest)-4), 1-shocks[0].Probability
	for k := from; k < from+9; k++ {
		later := min(r.reached(k+1, ahead), left)
		if k == from+8 {
			later = 0
		}
		if left > later {
			s := compound(r.sizes, k, 0)
			s.Probability, left = left-later, later
			shocks = append(shocks, s)
		}
	}
	return shocks
}

// draw returns generators of the time to the next step, and of the gaps after it.
func (r *rhythm) draw(random *rand.Rand) (first, gap func() float64) {
	usual := r.gap + r.sd/math.Sqrt(r.gaps)*random.NormFloat64()
	gap = func() float64 { return max(usual+r.sd*random.NormFloat64(), r.gap/10) }
	return func() float64 {
		for range 100 {
			if wait := gap() - r.since; wait > 0 {
				return wait
			}
		}
		return 0
	}, gap
}
