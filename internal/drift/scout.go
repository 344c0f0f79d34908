package drift

import (
	"math"
)

// depth is how far below the best node, in log posterior, the search goes on.
const depth = 5

// scout rates the places of a grid quickly, by holding the seasons at one estimate.
type scout struct {
	*grid
	growth *growth
	slow   []seasonal  // the waves that are not held
	values [][]float64 // by row

	rated []rating // in the order met
	index map[place]int
	best  rating

	filter filter
	white  [][]float64
	sums   triangle
}

type rating struct {
	place
	fitness
	logPosterior float64
}

// newScout holds the seasons at a weigher's best estimate.
func (w *weigher) newScout() *scout {
	g, growth := w.grid, w.growth
	y, slow := w.deseasoned()
	s := &scout{grid: g, growth: growth, slow: slow, index: map[place]int{}, best: rating{logPosterior: math.Inf(-1)}}
	s.values = g.values(slow, growth, narrowed(g.basis, maxScouted), y)
	columns := len(s.values[0])
	s.white, s.sums = newMatrix(columns, len(g.rows)), newMatrix(columns, columns)
	return s
}

func (s *scout) visit(p place) {
	if _, met := s.index[p]; met {
		return
	}
	r := rating{place: p, fitness: s.judge(p)}
	r.logPosterior = r.logEvidence + s.level.logPrior(p.level) + s.rate.logPrior(p.rate)
	if math.IsNaN(r.logPosterior) {
		r.logPosterior = math.Inf(-1)
	}
	s.index[p] = len(s.rated)
	s.rated = append(s.rated, r)
	if r.logPosterior > s.best.logPosterior || len(s.rated) == 1 {
		s.best = r
	}
}

func (s *scout) judge(p place) fitness {
	at := s.scales(p, s.growth)
	// A rate that moves the series far less than the level and the noise do has the evidence of no rate.
	_, faded, _ := forget(1, at.level.Time)
	moved := at.level.Diffusion*faded*faded + 1/s.precision
	if p.rate != (rung{}) && s.rate.none > 0 && at.rate.Diffusion*moveRate(1, at.rate.Time).integralVariance < 0.1*moved {
		without := place{level: p.level}
		s.visit(without)
		return s.rated[s.index[without]].fitness
	}
	s.filter.run(s.rows, at)
	s.filter.whiten(s.values, s.white, nil)
	s.sums.fill(s.white)
	s.filter.addPrior(s.sums, s.slow)
	s.sums.factor()
	return s.noise.judge(s.sums, len(s.slow), s.filter.scored, s.filter.logDeterminant+s.filter.logPriorVariance(s.slow))
}

func (s *scout) sweepLevels(at rung) {
	for _, r := range s.level.coarse() {
		s.visit(place{r, at})
	}
}

func (s *scout) sweepRates(at rung) {
	for _, r := range s.rate.coarse() {
		s.visit(place{at, r})
	}
}

// survey finds the best region: it tries each process alone, and then each beside the other's best.
func (s *scout) survey() {
	s.sweepLevels(s.rate.coarse()[0])
	alone := s.best.place
	s.sweepRates(s.level.coarse()[0])
	s.sweepRates(alone.level)
	s.sweepLevels(s.best.rate)
}

// spread visits the neighbours of every place within some depth of the best, climbing first.
func (s *scout) spread(depth float64) {
	expand := func(p place) {
		for _, r := range s.level.neighbours(p.level) {
			s.visit(place{r, p.rate})
		}
		for _, r := range s.rate.neighbours(p.rate) {
			s.visit(place{p.level, r})
		}
	}
	for top := (place{level: rung{-1, -1}}); top != s.best.place; {
		top = s.best.place
		expand(top)
	}
	for i := 0; i < len(s.rated); i++ {
		if s.rated[i].logPosterior > s.best.logPosterior-depth {
			expand(s.rated[i].place)
		}
	}
}
