package regression

import (
	"math"
	"sync"

	"gonum.org/v1/gonum/mathext"

	"github.com/credible/credible/internal/numeric"
)

// tail is a probability of at most ½, with what helps to find its quantile.
type tail struct {
	probability float64
	normal      float64 // the standard normal quantile
	// excess corrects the first guess for an uncertain σ: the quantile of pure noise is
	// normal × the mean sd × (1 + excess × the relative variance of the sd).
	excess   float64
	lastStep float64 // the relative error in probability from which one more step is enough

	tabulating sync.Once
	table      *quantileTable
}

type recentTails [4]*tail

// tail returns the tail of a probability. The last few are remembered, since
// most callers ask for the same ones over and over.
func (p *Posterior) tail(probability float64) *tail {
	var recent recentTails
	if known := p.found.tails.Load(); known != nil {
		recent = *known
	}
	for _, t := range recent {
		if t != nil && t.probability == probability {
			return t
		}
	}
	t := newTail(probability, heaviest(p.parts).fit)
	p.found.tails.Store(&recentTails{t, recent[0], recent[1], recent[2]})
	return t
}

func newTail(probability float64, f *fit) *tail {
	t := &tail{probability: probability, normal: mathext.NormalQuantile(probability)}
	t.excess = (t.normal*t.normal - 2) / 2  // the limit for many rows
	t.lastStep = math.Cbrt(f.tolerance) / 2 // convergence is cubic
	var scratch [stackComponents]component
	noise := (&term{growth: 1}).components(f.full, 1, 0, scratch[:0])
	if _, sd, spread := noise.summarise(); spread > 1e-6 && t.normal < 0 {
		t.excess = (noise.quantile(t)/(t.normal*sd) - 1) / spread
	}
	return t
}

// tabulated returns the table for the posterior's only fit, or nil if it has none.
func (t *tail) tabulated(f *fit) *quantileTable {
	t.tabulating.Do(func() { t.table = newQuantileTable(t, f) })
	return t.table
}

// quantileTable gives any quantity's quantile without a search, in a fit whose directions all shrink alike, as under the
// auto and flat priors. In units of its sd at the anchor, a quantity then has just two traits: the share of its variance
// that comes from the weights, and how far its mean moves with σ. While the prior is weak, the quantile hardly depends on them.
type quantileTable struct {
	surface         *numeric.Surface
	variance, noise float64 // of θ and of the noise, at the anchor
	reach           float64 // the largest estimate that a quantity of unit sd can have
}

func newQuantileTable(t *tail, f *fit) *quantileTable {
	groups := f.likelihood.spectrum.groups
	if len(groups) > 1 || groups[0].gain == 0 || f.noise.known() {
		return nil
	}
	variance, _ := f.conditional(groups[0], f.anchorNoise)
	q := &quantileTable{variance: variance, noise: f.anchorNoise, reach: math.Sqrt(groups[0].signal / groups[0].gain / variance)}
	var scratch components
	q.surface = numeric.NewSurface(func(x, y float64) float64 {
		latent := (1 + x) / 2
		unit := term{shares: []share{{latent / q.variance, y * q.reach}}, growth: 1}
		scratch = unit.components(f.full, (1-latent)/q.noise, 0, scratch[:0])
		return scratch.quantile(t)
	}, 5*f.tolerance)
	if q.surface == nil || !(q.reach > 0) {
		return nil
	}
	return q
}

// tails returns the quantiles of a term with some noise, less its centre.
func (q *quantileTable) tails(t *term, noise float64) (lower, upper float64) {
	latent := t.shares[0].squared * q.variance
	variance := latent + (noise*t.growth+t.spread)*q.noise
	if variance == 0 {
		return 0, 0
	}
	sd := math.Sqrt(variance)
	below, above := q.surface.Mirrored(2*latent/variance-1, t.shares[0].estimated/(sd*q.reach))
	return sd * below, -sd * above
}
