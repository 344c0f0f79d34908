package inverse

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

// piece is the model on a grid, over which it is continuous.
type piece struct {
	line    *line
	samples []*sample
	xs      []float64 // of the samples
	mean    *numeric.Curve

	mutex sync.Mutex
	bands map[reading]*band
}

type sample struct {
	x float64
	analysis.Predictive
}

// centre is on the scale of the fit, as the whole search is.
func centre(p analysis.Predictive) float64 { return p.Latent.FittedCentre() }

// roughEdge is shaped like an edge of the latent band, but needs no quantile.
func roughEdge(deviations float64) func(analysis.Predictive) float64 {
	return func(p analysis.Predictive) float64 { return p.Latent.Fitted.Mean() + deviations*p.Latent.Fitted.SD() }
}

// sample predicts at each of xs where the model has a value.
func (l *line) sample(xs ...float64) []sample {
	samples := make([]sample, 0, len(xs))
	points := l.slice.Along(xs)
	evaluator := l.evaluators.Get().(*formula.Evaluator)
	designs, _ := dataset.DesignRows(evaluator, points) // At refuses the rows at fault
	l.evaluators.Put(evaluator)
	for i, design := range designs {
		row := analysis.Query(points[i])
		row.Design = design
		if p, err := l.result.At(row); err == nil {
			samples = append(samples, sample{xs[i], p})
		}
	}
	return samples
}

// sampleGrid is sample, shared among the cores if there are many weights, since a point costs their square.
func (l *line) sampleGrid(xs []float64) []sample {
	if len(l.result.Data.Weights) < 32 {
		return l.sample(xs...)
	}
	parts := slices.Collect(slices.Chunk(xs, 64))
	samples := make([][]sample, len(parts))
	var group sync.WaitGroup
	for i, part := range parts {
		group.Go(func() { samples[i] = l.sample(part...) })
	}
	group.Wait()
	return slices.Concat(samples...)
}

// newPiece takes two samples or more, and adds to them until each turn of the mean, and of the band about it, shows.
func (l *line) newPiece(samples []sample) *piece {
	p := &piece{line: l, bands: map[reading]*band{}}
	p.add(samples)
	for range 12 {
		var more []float64
		for _, value := range []func(analysis.Predictive) float64{centre, roughEdge(-2), roughEdge(2)} {
			more = append(more, doubtful(p.xs, p.values(value))...)
		}
		slices.Sort(more)
		more = slices.Compact(more)
		if len(more) == 0 || len(p.xs) > 4*len(samples)+gridSteps {
			break
		}
		p.add(l.sample(more...))
	}
	// A turn shows only beside a point that has two neighbours, so each end gets a close one.
	last := len(p.xs) - 1
	p.add(l.sample(p.xs[0]+(p.xs[1]-p.xs[0])/4096, p.xs[last]-(p.xs[last]-p.xs[last-1])/4096))
	p.mean = p.curve(centre)
	return p
}

func (p *piece) add(samples []sample) {
	for i := range samples {
		p.samples = append(p.samples, &samples[i])
	}
	slices.SortFunc(p.samples, func(a, b *sample) int { return cmp.Compare(a.x, b.x) })
	p.samples = slices.CompactFunc(p.samples, func(a, b *sample) bool { return a.x == b.x })
	p.xs = p.xs[:0]
	for i := range p.samples {
		p.xs = append(p.xs, p.samples[i].x)
	}
}

func (p *piece) values(value func(analysis.Predictive) float64) []float64 {
	ys := make([]float64, len(p.samples))
	for i := range p.samples {
		ys[i] = value(p.samples[i].Predictive)
	}
	return ys
}

func (p *piece) curve(value func(analysis.Predictive) float64) *numeric.Curve {
	return numeric.NewCurve(func(x float64) float64 {
		if at := p.line.sample(x); len(at) > 0 {
			return value(at[0].Predictive)
		}
		return math.NaN()
	}, p.xs, p.values(value))
}

// reading says which band is meant; the zero value is the latent one.
type reading struct {
	rowError   float64 // 0 for that of each point, since NaN cannot be a key
	replicates float64
}

func newReading(rowError, replicates float64) reading {
	if math.IsNaN(rowError) {
		rowError = 0
	}
	return reading{rowError, replicates}
}

func (r reading) distribution(p analysis.Predictive) regression.Distribution {
	if r.replicates == 0 {
		return p.Latent.Fitted
	}
	return p.Reading(cmp.Or(r.rowError, math.NaN()), r.replicates).Fitted
}

type band struct{ lower, upper *numeric.Curve }

// containing returns where a band contains y. The band's edges are costly but serve every
// value; the probability below y is cheap, but serves only y.
func (p *piece) containing(of reading, y float64) []Range {
	tail := (1 - p.line.result.Settings.Level) / 2
	if !p.line.ManyValues {
		score := p.curve(func(at analysis.Predictive) float64 { return normalScore(of.distribution(at), y, tail) })
		z := distuv.UnitNormal.Quantile(tail)
		return p.between(score, z, score, -z)
	}
	b := remember(&p.mutex, p.bands, of, func() *band {
		edge := func(probability float64) *numeric.Curve {
			return p.curve(func(at analysis.Predictive) float64 { return of.distribution(at).Quantile(probability) })
		}
		return &band{edge(tail), edge(1 - tail)}
	})
	return p.between(b.lower, y, b.upper, y)
}

// normalScore places y in a distribution, on the scale of a standard normal. Where Cantelli's inequality
// already puts y in a tail, it is the distance in standard deviations, which keeps its shape however far out.
func normalScore(d regression.Distribution, y, tail float64) float64 {
	const limit = 1e100
	distance := min(max((y-d.Mean())/d.SD(), -limit), limit)
	if distance*distance > 1/tail {
		return distance
	}
	return min(max(distuv.UnitNormal.Quantile(min(max(d.CDF(y), 0), 1)), -9), 9)
}

// between returns where just one of two curves is below its value, so that every crossing enters or leaves.
func (p *piece) between(a *numeric.Curve, aValue float64, b *numeric.Curve, bValue float64) []Range {
	bounds := append(a.Crossings(aValue), b.Crossings(bValue)...)
	return paired(bounds, a.StartsBelow(aValue) != b.StartsBelow(bValue), Range{p.xs[0], p.xs[len(p.xs)-1]})
}

// paired returns the parts of a range that are entered and left at some bounds.
func paired(bounds []float64, startsIn bool, whole Range) (ranges []Range) {
	if startsIn {
		bounds = append(bounds, whole.From)
	}
	if len(bounds)%2 == 1 {
		bounds = append(bounds, whole.To)
	}
	slices.Sort(bounds)
	for i := 0; i < len(bounds); i += 2 {
		ranges = append(ranges, Range{bounds[i], bounds[i+1]})
	}
	return ranges
}
