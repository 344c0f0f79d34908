package regression

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/parallel"
)

// Posterior is the exact posterior: a mixture of Gaussians on the weights, over
// σ and over any other scales. With all of them known it has one component.
type Posterior struct {
	parts       []part
	logEvidence float64
	series      *drift.Model // nil unless the rows are one
	found       *found
}

// found is what a posterior works out when first asked.
type found struct {
	weights parallel.Lazy[[]Distribution]
	sketch  parallel.Lazy[*Posterior]
	tails   atomic.Pointer[recentTails]
}

// part is the posterior at one choice of the scales other than σ.
type part struct {
	weight float64
	fit    *fit
	scales
}

// noiseFactor turns the part's σ into the one that is reported: in a series, that of the newest readings.
func (p *part) noiseFactor() float64 {
	if p.node == nil {
		return 1
	}
	_, newest := p.node.Growth()
	return newest
}

var errNoPosterior = errors.New("a posterior must be made by Fit or a Solver")

func newPosterior(parts []part, logEvidence float64, series *drift.Model) *Posterior {
	return &Posterior{parts: parts, logEvidence: logEvidence, series: series, found: new(found)}
}

// mixed returns the parts. A nil or zero posterior has none, and so answers NaN.
func (p *Posterior) mixed() []part {
	if p == nil {
		return nil
	}
	return p.parts
}

// average returns the weighted mean of a function of the parts, or NaN if there are none.
func average(parts []part, f func(*part) float64) (sum float64) {
	if len(parts) == 0 {
		return math.NaN()
	}
	for i := range parts {
		sum += parts[i].weight * f(&parts[i])
	}
	return sum
}

func heaviest(parts []part) part {
	return slices.MaxFunc(parts, func(a, b part) int { return cmp.Compare(a.weight, b.weight) })
}

// Sketch returns the same posterior with quantiles and probabilities good to
// about three digits, which is several times faster and enough to draw. The
// sketch of a series keeps fewer nodes, and is good to a few per cent of a band.
func (p *Posterior) Sketch() *Posterior {
	if p.Weights() == 0 {
		return p
	}
	return p.found.sketch.Get(p.newSketch)
}

// sketchParts is the most parts that a sketch keeps.
const sketchParts = 8

func (p *Posterior) newSketch() *Posterior {
	// While the prior has little say, nodes are chosen as if it had none, so that a sketch does not flicker as the prior changes.
	weights, moved := make([]float64, len(p.parts)), 0.0
	for i, part := range p.parts {
		weights[i] = part.weight
		if part.vague > 0 {
			weights[i] = part.vague
			moved += math.Abs(part.weight - part.vague)
		}
	}
	for i := 0; moved > 0.5 && i < len(weights); i++ {
		weights[i] = p.parts[i].weight
	}
	var parts []part
	var total float64
	for i, weight := range drift.Thin(weights, sketchParts) {
		if weight > 0 {
			kept := p.parts[i]
			parts = append(parts, part{weight * kept.weight / weights[i], kept.fit.sketch(), kept.scales})
			total += parts[len(parts)-1].weight
		}
	}
	for i := range parts {
		parts[i].weight /= total
	}
	return newPosterior(parts, p.logEvidence, p.series)
}

// Weights returns the number of weights.
func (p *Posterior) Weights() int {
	if len(p.mixed()) == 0 {
		return 0
	}
	return len(p.parts[0].fit.anchor)
}

// Weight returns the distribution of weight j. Its values are NaN if there is no such weight.
//
// Where a rate wanders, the raw slope is not identified. So the weights of a series
// are those that best fit the curve over the data, less its seasons and steps and
// with the wandering level taken as its mean: a slope is the average rate.
func (p *Posterior) Weight(j int) Distribution {
	if j < 0 || j >= p.Weights() {
		return Distribution{}
	}
	return p.found.weights.Get(p.newWeights)[j]
}

func (p *Posterior) newWeights() []Distribution {
	parts := len(p.parts)
	weights, terms := make([]Distribution, p.Weights()), make([]term, p.Weights()*parts)
	for j := range weights {
		weights[j] = Distribution{posterior: p, rare: len(weights) < 20, terms: terms[j*parts : (j+1)*parts : (j+1)*parts]}
	}
	eachPart(p.parts, func(i int) {
		if p.parts[i].node != nil {
			for j, t := range p.parts[i].averageWeights() {
				weights[j].terms[i] = t
			}
			return
		}
		for j := range weights {
			weights[j].terms[i] = p.parts[i].fit.weight(j)
		}
	})
	return weights
}

// eachPart shares work on several parts among the cores.
func eachPart(parts []part, work func(i int)) {
	if len(parts) == 1 {
		work(0)
		return
	}
	var group sync.WaitGroup
	for i := range parts {
		group.Go(func() { work(i) })
	}
	group.Wait()
}

var errTooFar = errors.New("the input is too far from the data to predict")

// Latent returns the distribution of the curve itself at a row of the design.
func (p *Posterior) Latent(row []float64) (d Distribution, err error) {
	if p.Weights() > 0 && p.series != nil {
		return Distribution{}, errNeedsTime
	}
	return p.At(Input{Row: row})
}

// AtInto is [Posterior.At] for a loop over many inputs: it reuses the memory of d, which spoils any copy of d.
func (p *Posterior) AtInto(d *Distribution, in Input) (err error) {
	switch {
	case d == nil:
		return errors.New("there is no distribution to fill in")
	case p.Weights() > 0 && p.series != nil:
		*d, err = p.At(in)
	default:
		err = p.setLatent(d, in.Row)
	}
	if err != nil {
		*d = Distribution{}
	}
	return err
}

// setLatent is for rows that are no series. It reuses the memory of d.
func (p *Posterior) setLatent(d *Distribution, row []float64) error {
	if p.Weights() == 0 {
		return errNoPosterior
	}
	if err := checkRow(row, p.Weights()); err != nil {
		return err
	}
	*d = Distribution{posterior: p, terms: slices.Grow(d.terms[:0], len(p.parts))[:len(p.parts)]}
	for i := range p.parts {
		if !p.parts[i].fit.setLatent(&d.terms[i], row) {
			return errTooFar
		}
		d.terms[i].growth = p.parts[i].noise.at(row)
	}
	return nil
}

// MeanAt returns the mean of the curve at a row of the design in O(p), where
// [Posterior.Latent] takes O(p²). It is NaN for a row of the wrong length. Of a
// series it gives only Row·w, which tells the effect of a change in other inputs.
func (p *Posterior) MeanAt(row []float64) float64 {
	if len(row) != p.Weights() {
		return math.NaN()
	}
	return average(p.mixed(), func(part *part) float64 { return part.fit.mean().DotFloats(row).Hi })
}

// Observation returns the distribution of a new noisy reading at a row of the
// design. The reading has the typical error; see [Distribution.WithNoise] for others.
func (p *Posterior) Observation(row []float64) (Distribution, error) {
	latent, err := p.Latent(row)
	if err != nil {
		return latent, err
	}
	return latent.WithNoise(p.TypicalError()), nil
}

// TypicalError returns mean(1/error²)^(−½), which is 1 for rows without errors.
func (p *Posterior) TypicalError() float64 {
	if p.Weights() == 0 {
		return math.NaN()
	}
	return p.parts[0].fit.solver.TypicalError()
}

// Noise returns the distribution of σ.
func (p *Posterior) Noise() NoiseDistribution { return NoiseDistribution{p.mixed()} }

// LogEvidence returns the log probability density of the data under the
// model, with every constant. It is NaN under a flat prior.
func (p *Posterior) LogEvidence() float64 {
	if p.Weights() == 0 {
		return math.NaN()
	}
	return p.logEvidence
}

// PriorShare returns the prior's share of the posterior precision, from 0 to 1.
// It is the largest share along any direction that the data inform.
func (p *Posterior) PriorShare() float64 {
	return average(p.mixed(), func(part *part) float64 { return part.fit.priorShare() })
}

// PriorConflict returns the squared distance of the data from the prior mean,
// in prior predictive standard deviations at the given noise, and its degrees
// of freedom. If the prior is right, the distance is chi-squared. A series, or
// uneven noise, is judged at its likeliest scales instead, σ among them.
func (p *Posterior) PriorConflict(sigma float64) (distance, degrees float64) {
	if p.Weights() == 0 {
		return math.NaN(), 0
	}
	f := heaviest(p.parts).fit
	if p.parts[0].vague > 0 {
		sigma = math.Sqrt(f.anchorNoise)
	}
	return f.priorConflict(sigma)
}

// Covariance returns the covariance matrix of the weights, in O(p³). Entries
// that do not exist are NaN.
func (p *Posterior) Covariance() [][]float64 {
	return symmetric(p.Weights(), func(i, j int) float64 { return p.Weight(i).Covariance(p.Weight(j)) })
}

// Precision returns the inverse of the covariance matrix, in O(p³), or nil if
// a scale is learned, so that the posterior is not Gaussian, or the rows are a series.
func (p *Posterior) Precision() [][]float64 {
	if len(p.mixed()) != 1 || p.series != nil {
		return nil
	}
	return p.parts[0].fit.precision()
}

func symmetric(size int, entry func(i, j int) float64) [][]float64 {
	matrix := square(size)
	for i := range matrix {
		for j := range i + 1 {
			matrix[i][j] = entry(i, j)
			matrix[j][i] = matrix[i][j]
		}
	}
	return matrix
}

func square(size int) [][]float64 {
	matrix, entries := make([][]float64, size), make([]float64, size*size)
	for i := range matrix {
		matrix[i] = entries[i*size : (i+1)*size : (i+1)*size]
	}
	return matrix
}
