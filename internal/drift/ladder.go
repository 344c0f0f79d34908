package drift

import "math"

// ladder is the grid of one process: diffusions in geometric steps, at each of some times.
type ladder struct {
	diffusions, times []float64
	none              float64 // the prior probability that the process is absent
	perDecade         int
	// tilt is how much less likely the highest diffusion is than the lowest, in log odds.
	tilt float64
}

// rung is a place on a ladder. Its diffusion counts from 1, and the zero value is no process.
type rung struct{ diffusion, time int }

// newLadders returns the grids of the level and the rate, for n readings along
// a track. Long series pin the scales down, so their grids are finer.
func newLadders(n float64) (level, rate ladder) {
	perDecade, times, lower := 1, 3, 0.0
	if n > 150 {
		perDecade = 2
	}
	if n > ExactRows {
		perDecade, times, lower = 3, int(2*math.Log10(n)), 4
	}
	decades := math.Log10(n)
	level = ladder{tilt: -1, none: 0.25, perDecade: perDecade}
	level.diffusions = powers(0.5-lower, 3+decades, perDecade)
	for k := range times {
		level.times = append(level.times, math.Pow(max(0.3*n, 2), float64(k)/float64(times-1))/n)
	}
	level.times = append(level.times, math.Inf(1))

	rate = ladder{tilt: 2, none: 0.5, perDecade: max(perDecade-1, 1)}
	rate.diffusions = powers(1.5-lower, 2+3*decades, rate.perDecade)
	rate.times = []float64{0.03, 0.15, math.Inf(1)}
	for n > ExactRows && rate.times[0]*n > 15 {
		rate.times = append([]float64{rate.times[0] / 5}, rate.times...)
	}
	return level, rate
}

func powers(from, to float64, perDecade int) (values []float64) {
	for k := 0.0; from+k/float64(perDecade) <= to+1e-9; k++ {
		values = append(values, math.Pow(10, from+k/float64(perDecade)))
	}
	return values
}

// fixed returns the ladder that has only one process.
func fixed(p Process) ladder {
	if p.Diffusion == 0 {
		return ladder{times: []float64{1}, none: 1, perDecade: 1}
	}
	return ladder{diffusions: []float64{p.Diffusion}, times: []float64{p.Time}, perDecade: 1}
}

func (l *ladder) process(r rung) Process {
	if r.diffusion == 0 {
		return Process{Time: l.times[0]}
	}
	return Process{l.diffusions[r.diffusion-1], l.times[r.time]}
}

// logPrior gives the infinite time as much weight as all the others together.
func (l *ladder) logPrior(r rung) float64 {
	if r.diffusion == 0 {
		return math.Log(l.none)
	}
	share := 1.0
	if finite := len(l.times) - 1; finite > 0 && r.time == finite {
		share = 0.5
	} else if finite > 0 {
		share = 0.5 / float64(finite)
	}
	if fall := l.tilt / float64(len(l.diffusions)); fall != 0 { // a geometric series
		share *= math.Exp(-fall*float64(r.diffusion-1)) * math.Expm1(-fall) / math.Expm1(-l.tilt)
	}
	return math.Log((1 - l.none) * share)
}

// coarse returns rungs about a decade apart, at up to five times.
func (l *ladder) coarse() (rungs []rung) {
	if l.none > 0 {
		rungs = append(rungs, rung{})
	}
	for time := len(l.times) - 1; time >= 0; time -= 1 + len(l.times)/6 {
		for diffusion := len(l.diffusions); diffusion > 0; diffusion -= l.perDecade {
			rungs = append(rungs, rung{diffusion, time})
		}
	}
	return rungs
}

// neighbours returns the rungs one step away. The lowest diffusions are next to none.
func (l *ladder) neighbours(r rung) (rungs []rung) {
	if r.diffusion == 0 {
		for time := 0; time < len(l.times) && len(l.diffusions) > 0; time++ {
			rungs = append(rungs, rung{1, time})
		}
		return rungs
	}
	if r.diffusion == 1 && l.none > 0 {
		rungs = append(rungs, rung{})
	}
	for _, move := range []rung{{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {1, -1}, {-1, 1}} {
		next := rung{r.diffusion + move.diffusion, r.time + move.time}
		if next.diffusion >= 1 && next.diffusion <= len(l.diffusions) && next.time >= 0 && next.time < len(l.times) {
			rungs = append(rungs, next)
		}
	}
	return rungs
}
