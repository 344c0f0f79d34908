package drift

import (
	"context"
	"errors"
	"math"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/parallel"
)

// maxNodes is the most nodes that are kept. Twelve times as many forecast no better.
const maxNodes = 16

// ErrTooShort reports a season that is stated but that the times cannot show.
var ErrTooShort = errors.New("a season must be at least twice the usual time between readings")

// Options say what a series may have. Their times are the caller's.
type Options struct {
	// Learn searches for the scales. Otherwise Level and Rate are those given.
	Learn       bool
	Level, Rate Process
	// Grow lets the scales grow with the level.
	Grow    bool
	Seasons []Season
	// Others are the columns of the design that depend on more than the time and the track.
	Others    []int
	FindJumps bool
	Steps     []float64
	// Noise is σ, or 0 if it is learned.
	Noise float64
	// LastPlace is the last decimal place that y uses.
	LastPlace float64
	// Total is the sums of products of the design and y over all rows, if any reading is a mean.
	Total [][]float64
}

// Model is a series with the nodes that carry its posterior.
type Model struct {
	// Nodes are in order of the width of their forecasts.
	Nodes         []*Node
	Steps, Spikes []Jump
	// Floor is the least σ that the rounding of y allows.
	Floor float64
	// NoEvidence reports that the evidence is not that of the readings: some are means, or the drift is stretched.
	NoEvidence bool

	table     *table
	clock     clock
	learned   bool
	noise     noise
	values    *sync.Map // the matrices that nodes share
	cycles    []cycle
	contrasts [][]float64
	others    []int
	times     int // distinct ones, over all tracks
}

// Fit finds the jumps, the seasons and the scales of a series.
func Fit(ctx context.Context, readings []Reading, o Options) (*Model, error) {
	fine, c := newTable(readings)
	spacing, rounding := fine.spacing(), fine.rounding(o.LastPlace)
	for _, s := range o.Seasons {
		if s.Certain && s.Period < 1.9*spacing*c.span {
			return nil, ErrTooShort
		}
	}
	m := &Model{learned: o.Learn, others: o.Others, clock: c, cycles: newCycles(o.Seasons, c, spacing), values: new(sync.Map)}
	var count, precision float64
	fine.waves = newMatrix(len(fine.rows), waveCount(m.cycles))
	for i, r := range fine.rows {
		fillWaves(fine.waves[i], m.cycles, c, r)
		count += r.count
		precision += 1 / r.noise
	}
	m.Floor = max(rounding/math.Sqrt(12), 1e-13*floats.Norm(fine.y, math.Inf(1))) * math.Sqrt(precision/count)
	m.noise = noise{o.Noise, m.Floor}

	level, rate := newLadders(max(count/float64(len(fine.tracks)), 4))
	if !o.Learn {
		level = fixed(Process{o.Level.Diffusion * c.span, o.Level.Time / c.span})
		rate = fixed(Process{o.Rate.Diffusion * c.span * c.span * c.span, o.Rate.Time / c.span})
	}
	lay := func() *grid {
		m.table = fine
		if o.Learn {
			m.table = fine.summarise()
		}
		return newGrid(m.table, level, rate, m.cycles, m.noise)
	}
	g := m.findJumps(fine, lay, o, rounding, spacing)
	m.NoEvidence = count > float64(len(m.table.rows))
	if o.Learn && len(fine.rows) > ExactRows && len(o.Others) > 0 {
		m.contrasts = fine.contrasts(o.Others, o.Total)
	}
	candidates, logEvidence, err := g.search(ctx, o.Grow)
	if err != nil {
		return nil, err
	}
	return m, m.build(ctx, g, candidates, logEvidence)
}

// build whitens the series at a bounded number of the candidates.
func (m *Model) build(ctx context.Context, g *grid, candidates []candidate, logEvidence float64) error {
	weights := make([]float64, len(candidates))
	for i, c := range candidates {
		weights[i] = c.weight
	}
	for i, weight := range Thin(weights, maxNodes) {
		if weight > 0 {
			c := candidates[i]
			n := &Node{model: m, scales: g.scales(c.place, c.growth), strengths: c.strengths, columns: c.strengths.columns(m.cycles)}
			n.Weight, n.LogPrior = weight, math.Log(weight)+logEvidence-c.logEvidence
			n.sigma = math.Sqrt(c.variance)
			m.Nodes = append(m.Nodes, n)
		}
	}
	return parallel.Each(ctx, len(m.Nodes), 1, func(i int) error {
		m.Nodes[i].whiten()
		return nil
	})
}

// Stretched returns the model with the sds of each node's drift multiplied, and σ and the nodes' weights as they were.
func (m *Model) Stretched(ctx context.Context, factor float64) (*Model, error) {
	stretched, sigma := *m, m.noise
	stretched.Nodes, stretched.NoEvidence = make([]*Node, len(m.Nodes)), true
	return &stretched, parallel.Each(ctx, len(m.Nodes), 1, func(i int) error {
		n := new(*m.Nodes[i])
		n.model, stretched.Nodes[i] = &stretched, n
		n.LogPrior += n.logEvidence(sigma)
		_, before := n.leastSquares()
		n.level.Diffusion *= factor * factor
		n.rate.Diffusion *= factor * factor
		n.whiten()
		// σ would be learned anew and undo the stretch, so the residuals are given their old size.
		weights, after := n.leastSquares()
		if sigma.known == 0 && after > 0 {
			y := n.White[len(weights)]
			floats.Scale(before/after, y)
			for j, w := range weights {
				floats.AddScaled(y, w*(1-before/after), n.White[j])
			}
		}
		n.LogPrior -= n.logEvidence(sigma)
		return nil
	})
}
