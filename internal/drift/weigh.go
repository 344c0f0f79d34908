package drift

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// maxChanging is the most waves that are allowed to change over the data.
const maxChanging = 24

// weigher finds the evidence for the seasons' strengths, at one place of a grid.
type weigher struct {
	*grid
	growth  *growth
	filter  filter
	columns []seasonal // all that any strengths use
	values  [][]float64
	sums    triangle

	weighed []weighing
	best    weighing
}

type weighing struct {
	strengths
	logEvidence, logPosterior float64
}

// weighSeasons climbs the ladders of each season in turn, from a first guess.
func (g *grid) weighSeasons(p place, growth *growth, guess strengths, changing bool) *weigher {
	w := &weigher{grid: g, growth: growth, best: weighing{logPosterior: math.Inf(-1)}}
	var fullest strengths
	for c, cycle := range g.cycles {
		fullest[c].size = 1
		if changing && guess[c].size > 0 && cycle.offset+len(cycle.harmonics) <= maxChanging {
			fullest[c].change = 1
		}
	}
	w.columns = fullest.columns(g.cycles)
	w.values = g.values(w.columns, growth, narrowed(g.basis, maxScouted), g.residuals)
	white := borrowMatrix(len(w.values[0]), len(g.rows))
	defer white.release()
	w.filter.run(g.rows, g.scales(p, growth))
	w.filter.whiten(w.values, white.rows, nil)
	w.sums = gram(white.rows)

	for c, cycle := range g.cycles {
		guess[c].change = 0
		if cycle.Certain {
			guess[c].size = max(guess[c].size, 1)
		}
	}
	w.try(guess)
	for c, cycle := range g.cycles {
		s := w.best.strengths
		if !cycle.Certain {
			s[c] = strength{}
			w.try(s)
		}
		for _, smooth := range []bool{false, true} {
			for s[c] = (strength{size: 1, smooth: smooth}); s[c].size < len(sizeLadder); s[c].size++ {
				height := w.try(s)
				if peak := w.best.strengths[c].size; peak > 0 && s[c].size > peak+1 && height < w.best.logPosterior-depth {
					break
				}
			}
		}
		s = w.best.strengths
		for top, size := s[c].size, max(s[c].size-1, 1); size <= top && fullest[c].change > 0; size++ {
			for s[c].size, s[c].change = size, 1; s[c].change < len(changeLadder); s[c].change++ {
				w.try(s)
			}
		}
	}
	return w
}

// try returns the log posterior of some strengths.
func (w *weigher) try(s strengths) float64 {
	if at := slices.IndexFunc(w.weighed, func(known weighing) bool { return known.strengths == s }); at >= 0 {
		return w.weighed[at].logPosterior
	}
	columns, _, l := w.factor(s)
	evidence := w.noise.judge(l, len(columns), w.filter.scored, w.filter.logDeterminant+w.filter.logPriorVariance(columns)).logEvidence
	w.weighed = append(w.weighed, weighing{s, evidence, evidence + s.logPrior(w.cycles)})
	latest := w.weighed[len(w.weighed)-1]
	if latest.logPosterior > w.best.logPosterior || len(w.weighed) == 1 {
		w.best = latest
	}
	return latest.logPosterior
}

// factor returns the columns that some strengths use, their places among the
// values, and the factored sums of those, the design and y.
func (w *weigher) factor(s strengths) (columns []seasonal, places []int, l triangle) {
	columns = s.columns(w.cycles)
	for j := range w.sums {
		next := len(places)
		if j >= len(w.columns) || (next < len(columns) && columns[next].same(w.columns[j])) {
			places = append(places, j)
		}
	}
	l = w.sums.subset(places)
	w.filter.addPrior(l, columns)
	l.factor()
	return columns, places, l
}

func (c seasonal) same(other seasonal) bool { return c.wave == other.wave && c.change == other.change }

// typical returns the geometric mean of the surprises' variances. Times σ², it is
// much the same at all likely nodes, which makes it the unit for the seasons' prior.
func (f *filter) typical() float64 { return math.Exp(f.logDeterminant / float64(max(f.scored, 1))) }

func (f *filter) addPrior(sums triangle, columns []seasonal) {
	typical := f.typical()
	for j, c := range columns {
		sums[j][j] += 1 / (c.variance * typical)
	}
}

func (f *filter) logPriorVariance(columns []seasonal) float64 {
	typical, sum := f.typical(), logSum{product: 1}
	for _, c := range columns {
		sum.add(c.variance * typical)
	}
	return sum.total()
}

// estimate returns the weights, at the best strengths, of the seasonal columns and then of the basis.
func (w *weigher) estimate() (columns []seasonal, places []int, weights []float64) {
	columns, places, l := w.factor(w.best.strengths)
	last := len(l) - 1
	weights = l[last][:last]
	l[:last].solveTransposed(weights)
	return columns, places[:last], weights
}

// fewCycles is the number of cycles in the data below which drift can pass for a wave.
const fewCycles = 7

// deseasoned returns the residuals less the best estimate of the seasons, but
// for their slow waves, which it returns to be integrated out.
func (w *weigher) deseasoned() (y []float64, slow []seasonal) {
	columns, places, weights := w.estimate()
	spread := make([]float64, len(w.sums))
	for a, c := range columns {
		if c.cycles < fewCycles && c.change == 0 {
			slow = append(slow, c)
		} else {
			spread[places[a]] = weights[a]
		}
	}
	y = slices.Clone(w.residuals)
	for i := range y {
		y[i] -= floats.Dot(spread, w.values[i])
	}
	return y, slow
}
