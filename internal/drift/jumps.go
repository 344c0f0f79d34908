package drift

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
)

const (
	maxJumps = 50
	// leastScore is how many robust sds a movement must pass to be a jump.
	leastScore = 8
	// A jump that is undone within soon times, or within 4% of them up to 50, is a spike.
	soon = 3
	// nearby is how many times on each side set the local rate and scatter.
	nearby = 7
	// madToSD turns a median absolute deviation into a standard deviation.
	madToSD = 1.4826
)

// Jump is a step or a spike.
type Jump struct {
	Time  float64
	Track int
	Size  float64
}

// change is the movement from one time of a track to the next.
type change struct {
	stretch         // the rows at the later time
	size    float64 // beyond what the local rate explains
	trend   float64 // what it does explain
	score   float64 // the size in robust sds
}

// changes scores each movement of y against its neighbours, as in a random walk.
// The first change of each track is empty.
func (t *table) changes(y []float64, rounding, spacing float64) (all []change) {
	for _, track := range t.tracks {
		moments := t.moments(track)
		changes, gaps, rates := make([]change, len(moments)), make([]float64, len(moments)), make([]float64, len(moments))
		var before float64
		for m, moment := range moments {
			mean := floats.Sum(y[moment.from:moment.to]) / float64(moment.to-moment.from)
			changes[m].stretch = moment
			if m > 0 {
				gaps[m] = t.rows[moment.from].time - t.rows[moment.from-1].time
				changes[m].size, rates[m] = mean-before, (mean-before)/gaps[m]
			}
			before = mean
		}
		if len(moments) > 1 {
			scoreChanges(changes[1:], gaps[1:], rates[1:], rounding, spacing)
		}
		all = append(all, changes...)
	}
	return all
}

func scoreChanges(changes []change, gaps, rates []float64, rounding, spacing float64) {
	// A long gap lets a series move further, but only beside the gaps around it.
	n := len(changes)
	window := func(values []float64, m int) float64 {
		var scratch [2*nearby + 1]float64
		from := max(0, min(m-nearby, n-len(scratch)))
		return median(scratch[:copy(scratch[:], values[from:])])
	}
	centre, sizes := median(slices.Clone(rates)), make([]float64, n)
	for m := range changes {
		changes[m].trend = centre * gaps[m]
		sizes[m] = math.Abs(changes[m].size - changes[m].trend)
	}
	overall := max(madToSD*median(slices.Clone(sizes)), rounding/2)
	for m := range changes {
		c := &changes[m]
		if sizes[m] < 2*overall { // the usual case, which no local scale can turn into a jump
			continue
		}
		c.trend = window(rates, m) * gaps[m]
		c.size -= c.trend
		scale := max(overall, madToSD*window(sizes, m)) * math.Sqrt(max(1, gaps[m]/max(spacing, window(gaps, m))))
		c.score = math.Abs(c.size) / scale / (1 + 6/float64(n)) // few changes tell their scale badly
	}
}

// pickJumps returns the places of the changes that are jumps, in order.
func pickJumps(changes []change, least float64) (picked []int) {
	for m, c := range changes {
		if c.score > least {
			picked = append(picked, m)
		}
	}
	return picked
}

// jump is a step or a spike. The times from its first change until its last are passed over.
type jump struct {
	role        role
	first, last int
	size, score float64
}

// groupJumps pairs each jump that is soon undone with its return, and joins those
// that go on in one direction.
func (t *table) groupJumps(changes []change, picked []int) (jumps []jump) {
	next := 0
	for _, m := range picked {
		if m < next {
			continue
		}
		j := jump{step, m, m, changes[m].size, changes[m].score}
		if end := t.outage(changes, m); end > m {
			jumps, next = append(jumps, jump{spike, m, end, j.size, j.score}), end+1
			continue
		}
		if before := changes[m-1].from; t.rows[before].first && t.y[before] == 0 { // the very first reading failed
			jumps, next = append(jumps, jump{spike, m - 1, m, -j.size, j.score}), m+1
			continue
		}
		if m > next && !t.rows[changes[m-1].from].first && undoes(changes[m-1].size, j.size) { // only the return stood out
			jumps, next = append(jumps, jump{spike, m - 1, m, -j.size, j.score}), m+1
			continue
		}
		net := j.size
		for k := m + 1; k <= m+max(soon, min(len(changes)/25, 50)) && k < len(changes) && !t.rows[changes[k].from].first; k++ {
			if undoes(changes[k].size, net) {
				j.role, j.last = spike, k
				break
			}
			if _, also := slices.BinarySearch(picked, k); also {
				net += changes[k].size
				if k == j.last+1 && changes[k].size*j.size > 0 {
					j.last, j.size = k, net
				}
			}
		}
		jumps, next = append(jumps, j), j.last+1
	}
	return jumps
}

// outage returns the first change after a run of failed readings: equal ones, at zero or below, that the
// series drops to and either returns from or ends with. It is m if there is none, or if it is over a fifth of the series.
func (t *table) outage(changes []change, m int) int {
	failed, end := t.y[changes[m].from], m+1
	inTrack := func() bool { return end < len(changes) && !t.rows[changes[end].from].first }
	for inTrack() && t.y[changes[end].from] == failed {
		end++
	}
	before := t.y[changes[m-1].from]
	if failed > 0 || (failed < 0 && before <= 0) || 5*(end-m) > len(changes) || (inTrack() && changes[end].size/changes[m].size > -0.5) {
		return m
	}
	return end
}

func undoes(later, earlier float64) bool { return math.Abs(later+earlier) < 0.3*math.Abs(earlier) }

// withoutGrowth drops recurring steps that go with the trend, such as a nightly
// backup, since they are the growth itself.
func withoutGrowth(jumps []jump, changes []change) []jump {
	var between float64 // how far the series moves between its steps
	for _, c := range changes {
		between += c.size
		if c.score > 0 {
			between += c.trend
		}
	}
	var totals, counts [2]float64 // of the falls and the rises
	side := func(j jump) int { return int(1+math.Copysign(1, j.size)) / 2 }
	for _, j := range jumps {
		if j.role == step {
			between -= j.size
			totals[side(j)] += j.size
			counts[side(j)]++
		}
	}
	commoner := 0
	if counts[1] >= counts[0] {
		commoner = 1
	}
	if counts[commoner] < 4 || counts[commoner] < 3*counts[1-commoner] || between/totals[commoner] < -0.25 {
		return jumps
	}
	// One that dwarfs the others is still a step.
	var sizes []float64
	for _, j := range jumps {
		if j.role == step && side(j) == commoner {
			sizes = append(sizes, math.Abs(j.size))
		}
	}
	usual := median(sizes)
	return slices.DeleteFunc(jumps, func(j jump) bool {
		return j.role == step && side(j) == commoner && math.Abs(j.size) < 3*usual
	})
}

// clearest keeps the jumps that stand out most: one in ten times, or far more if they are all alike, as in a rotation.
func clearest(jumps []jump, times int) []jump {
	most := min(maxJumps, times/10)
	sizes := make([]float64, len(jumps))
	for i, j := range jumps {
		sizes[i] = j.size
	}
	if mean, sd := stat.MeanStdDev(sizes, nil); len(jumps) > 3 && sd < math.Abs(mean)/4 {
		most = min(10*maxJumps, times/3)
	}
	slices.SortStableFunc(jumps, func(a, b jump) int { return cmp.Compare(b.score, a.score) })
	return jumps[:min(len(jumps), most)]
}

// mark gives the rows the roles of the jumps, and reports whether any role changed.
func (t *table) mark(jumps []jump, changes []change) (changed bool) {
	roles := make([]role, len(t.rows))
	for _, j := range jumps {
		for i := changes[j.first].from; j.last > j.first && i < changes[j.last-1].to; i++ {
			roles[i] = spike
		}
		if j.role == step {
			roles[changes[j.last].from] = step
		}
	}
	for i, role := range roles {
		changed = changed || t.rows[i].role != role
		t.rows[i].role = role
	}
	return changed
}
