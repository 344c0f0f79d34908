package drift

import "math"

// Process is a quantity that wanders and is pulled back towards zero. Its
// covariance is Diffusion·Time/2·exp(−|Δt|/Time). With an infinite Time it is a
// random walk from zero, and the zero value does not move at all.
type Process struct{ Diffusion, Time float64 }

// The elements of a state.
const (
	level = iota
	integral
	rate
)

type (
	vector [3]float64
	matrix [3]vector
)

func (v vector) dot(w vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

func (m *matrix) times(v vector) vector { return vector{m[0].dot(v), m[1].dot(v), m[2].dot(v)} }

// levelMove and rateMove carry a process of unit diffusion from one row to the next.
type levelMove struct {
	decay, variance float64
	// A row that is a block's mean sees loading × the level at its mean time, plus
	// independent noise of variance extra. That is negative for a slow level.
	loading, extra float64
}

type rateMove struct {
	decay, variance float64
	hold, carry     float64 // the integral becomes hold × itself + carry × the rate
	// These belong to what the integral gains meanwhile.
	covariance, integralVariance float64
}

// forget returns exp(−gap/time), and the integrals of that and of its square over the gap.
func forget(gap, time float64) (decay, faded, variance float64) {
	if math.IsInf(time, 1) {
		return 1, gap, gap
	}
	lost := -math.Expm1(-gap / time)
	return 1 - lost, time * lost, time * lost * (1 - lost/2)
}

func moveLevel(gap, time float64) levelMove {
	decay, _, variance := forget(gap, time)
	return levelMove{decay: decay, variance: variance, loading: 1}
}

func moveRate(gap, time float64) rateMove {
	decay, carry, variance := forget(gap, time)
	x := gap / time
	m := rateMove{decay: decay, variance: variance, hold: 1, carry: carry, covariance: carry * carry / 2}
	if x < 0.02 { // the closed form would cancel
		m.integralVariance = gap * gap * gap * (1./3 - x*(1./4-x*(7./60-x*(1./24-x*31./2520))))
	} else {
		m.integralVariance = time * time * (gap - 2*carry + m.variance)
	}
	return m
}

// stationary returns the variance with which a process of unit diffusion starts.
func stationary(time float64) float64 {
	if math.IsInf(time, 1) {
		return 0
	}
	return time / 2
}

// average returns the loading and the extra variance of the mean of count
// evenly spaced values of the level, and their variance about that mean.
func average(count, width, time float64) (loading, extra, within float64) {
	x := width / time
	if x < 1e-3 {
		within = width * (count + 1) / (6 * count)
		return 1, -within, within
	}
	step := x / (count - 1)
	gap := -math.Expm1(-step) // 1 − the correlation of neighbours
	correlation := ((2-gap)/gap + 2*(1-gap)*math.Expm1(-count*step)/(count*gap*gap)) / count
	if x < 8 { // beyond this, neighbouring blocks are all but independent
		loading = math.Sinh(count*step/2) / (count * math.Sinh(step/2))
	}
	return loading, time / 2 * (correlation - loading*loading), time / 2 * (1 - correlation)
}

func levelMoves(rows []row, time float64) []levelMove {
	moves := make([]levelMove, len(rows))
	for i, r := range rows {
		moves[i] = levelMove{variance: stationary(time), loading: 1}
		if !r.first {
			moves[i] = moveLevel(r.time-rows[i-1].time, time)
		}
		if r.width > 0 {
			moves[i].loading, moves[i].extra, _ = average(r.count, r.width, time)
		}
		if r.first && math.IsInf(time, 1) { // the walk starts with the block, not at its middle
			moves[i].variance = r.width / 2
		}
	}
	return moves
}

func rateMoves(rows []row, time float64) []rateMove {
	moves := make([]rateMove, len(rows))
	for i, r := range rows {
		moves[i] = rateMove{variance: stationary(time)}
		if !r.first {
			moves[i] = moveRate(r.time-rows[i-1].time, time)
		}
	}
	return moves
}

// transition is the matrix F that carries the mean of a state.
type transition struct{ levelDecay, hold, carry, rateDecay float64 }

func newTransition(l *levelMove, r *rateMove) transition {
	return transition{l.decay, r.hold, r.carry, r.decay}
}

// forward returns Fv.
func (f transition) forward(v vector) vector {
	return vector{f.levelDecay * v[level], f.hold*v[integral] + f.carry*v[rate], f.rateDecay * v[rate]}
}

// backward returns Fᵀv.
func (f transition) backward(v vector) vector {
	return vector{f.levelDecay * v[level], f.hold * v[integral], f.carry*v[integral] + f.rateDecay*v[rate]}
}

// advance replaces p by FpFᵀ + Q, for the given diffusions.
func advance(p *matrix, l *levelMove, r *rateMove, levelDiffusion, rateDiffusion float64) {
	carried := r.hold*p[integral][rate] + r.carry*p[rate][rate]
	ll := l.decay*l.decay*p[level][level] + levelDiffusion*l.variance
	li := l.decay * (r.hold*p[level][integral] + r.carry*p[level][rate])
	lr := l.decay * r.decay * p[level][rate]
	ii := r.hold*(r.hold*p[integral][integral]+r.carry*p[integral][rate]) + r.carry*carried + rateDiffusion*r.integralVariance
	ir := r.decay*carried + rateDiffusion*r.covariance
	rr := r.decay*r.decay*p[rate][rate] + rateDiffusion*r.variance
	p[0][0], p[0][1], p[0][2] = ll, li, lr
	p[1][0], p[1][1], p[1][2] = li, ii, ir
	p[2][0], p[2][1], p[2][2] = lr, ir, rr
}
