package regression

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// term is one quantity in one fit. Methods that take noise add that multiple of σ².
type term struct {
	fit      *fit
	centre   float64   // the value at the anchor
	loadings []float64 // along each direction of the spectrum
	shares   []share
	growth   float64 // the factor on the variance of any noise

	// In a series the quantity has the variance spread·σ² even given the weights. Part
	// of that is its own loadings on normals that the fit's terms share, and the rest is drift.
	own           []float64
	spread, drift float64
}

func (p *fit) term(centre float64, loadings []float64) term {
	return term{fit: p, centre: centre, loadings: loadings, shares: p.likelihood.spectrum.appendShares(nil, loadings), growth: 1}
}

// offset is the mean at a node, less the centre.
func (t *term) offset(n *node) float64 {
	var sum float64
	for i, s := range t.shares {
		sum += s.estimated * n.shifts[i]
	}
	return sum
}

func (t *term) variance(n *node, noise float64) float64 {
	sum := (noise*t.growth + t.spread) * n.noise
	for i, s := range t.shares {
		sum += s.squared * n.variances[i]
	}
	return sum
}

// components appends the mixture of the quantity, less its centre and plus a shift.
func (t *term) components(m *mixture, noise, shift float64, to components) components {
	to = slices.Grow(to, len(m.nodes))
	for i := range m.nodes {
		n := &m.nodes[i]
		to = append(to, component{n.weight, shift + t.offset(n), math.Sqrt(t.variance(n, noise))})
	}
	return to
}

// hasMoment reports whether a moment exists: it may not if the quantity grows
// without bound with σ.
func (t *term) hasMoment(order, noise float64) bool {
	unbounded := noise > 0 || t.spread > 0 || (t.fit.likelihood.flatSize() > 0 && t.shares[0].squared > 0)
	return !unbounded || order <= t.fit.noise.moments
}

func (t *term) covariance(other *term) float64 {
	sum := t.covarianceOfMeans(other) + overlap(t.own, other.own)*t.fit.full.noise
	for i, g := range t.fit.likelihood.spectrum.groups {
		sum += floats.Dot(t.loadings[g.from:g.to], other.loadings[g.from:g.to]) * t.fit.full.variances[i]
	}
	return sum
}

// covarianceOfMeans is the part of a covariance that comes from both means
// moving with σ.
func (t *term) covarianceOfMeans(other *term) float64 {
	full := t.fit.full
	if len(t.shares) == 1 { // the usual case, in which the shifts have one variance
		return t.shares[0].estimated * other.shares[0].estimated * full.firstShiftVariance
	}
	if t.fit.tolerance > exactTolerance {
		full = t.fit.compact()
	}
	mean, otherMean := t.offset(&full.node), other.offset(&full.node)
	var sum float64
	for i := range full.nodes {
		n := &full.nodes[i]
		sum += n.weight * (t.offset(n) - mean) * (other.offset(n) - otherMean)
	}
	return sum
}

// overlap is the dot product of vectors that end in zeros.
func overlap(a, b []float64) (sum float64) {
	n := min(len(a), len(b))
	if n > 8 {
		return floats.Dot(a[:n], b[:n])
	}
	for i := range n { // which is done before that call would have begun
		sum += a[i] * b[i]
	}
	return sum
}

// plus is for terms without drift.
func (t *term) plus(factor float64, other *term) term {
	loadings := floats.AddScaledTo(make([]float64, len(t.loadings)), t.loadings, factor, other.loadings)
	sum := t.fit.term(t.centre+factor*other.centre, loadings)
	if len(t.own) > 0 {
		sum.own = floats.AddScaledTo(make([]float64, len(t.own)), t.own, factor, other.own)
		sum.spread = floats.Dot(sum.own, sum.own)
	}
	return sum
}
