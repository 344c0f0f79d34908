package dataset

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/regression"
)

const (
	// MaxSuspects is the most rows that are kept for lying far from the curve.
	MaxSuspects = 256
	// maxRefitWeights bounds the designs that are cheap enough to fit again for each part of a batch.
	maxRefitWeights = 64
)

// suspects accumulates the rows that lie furthest from a rough curve, so that the test for
// outliers sees every row that could fail it without another pass.
type suspects struct {
	guide guide
	bends []inputBend
	time  int           // the input by which the rows are sorted, or NoAxis
	floor atomic.Uint64 // the bits of the distance that a row must exceed; it only rises
	kept  []suspect     // the furthest first
}

type suspect struct {
	Row
	distance float64
}

// inputBend is a bend along a variable.
type inputBend struct {
	Bend
	variable int
}

// newSuspects draws the rough curve through the rows of an earlier pass, with a bend along each input that plainly needs one.
func newSuspects(d *Data) *suspects {
	const maxBends, trialRows, knots = 3, 300, 5
	s := &suspects{time: NoAxis}
	fair := slices.DeleteFunc(spaced(d.Rows, max(1000, 8*len(d.Weights))), func(r Row) bool { return r.Extreme })
	values := ByVariable(fair)
	columns, y, fault := d.Design.NewEvaluator().Both(values, len(fair))
	if fault != nil {
		return s // the pass reports it
	}
	part := regression.Batch{Columns: columns, Y: y}
	for _, r := range fair {
		part.Errors = append(part.Errors, r.Error)
	}
	s.guide = newGuide(part, len(fair))
	if d.Timeline != nil && orderOf(values[d.Timeline.Variable]).sorted() {
		s.time = d.Timeline.Variable
		return s
	}
	for _, v := range d.Inputs {
		if d.Variables[v].Kind == formula.Category || len(s.bends) == maxBends || len(columns) > maxRefitWeights {
			continue
		}
		left := spaced(s.guide.residuals(s.withBends(part, values, 0), nil), trialRows)
		bend := NewBend(values[v], knots, trialRows)
		trial := newGuide(regression.Batch{Columns: bend.Columns(spaced(values[v], trialRows), nil), Y: left}, trialRows)
		if trial.weights != nil && trial.scatter < 0.8*s.guide.scatter {
			s.bends = append(s.bends, inputBend{bend, v})
			s.guide = newGuide(s.withBends(part, values, 0), len(fair))
		}
	}
	return s
}

// withBends adds the columns of the bends to a part that starts at row from of the values.
func (s *suspects) withBends(part regression.Batch, values [][]float64, from int) regression.Batch {
	for _, bend := range s.bends {
		part.Columns = slices.Concat(part.Columns, bend.Columns(values[bend.variable][from:from+len(part.Y)], nil))
	}
	return part
}

// residualBuffers lends memory to the workers.
var residualBuffers = sync.Pool{New: func() any { return new([]float64) }}

func (s *suspects) summarise(b *batch) partial {
	var found []suspect
	g := s.guide
	add := func(from int, part regression.Batch) error {
		part = s.withBends(part, b.values, from)
		buffer, _ := residualBuffers.Get().(*[]float64)
		defer residualBuffers.Put(buffer)
		*buffer = g.residuals(part, *buffer)
		if s.time != NoAxis && len(part.Y) > 3*neighbour && b.order(s.time).sorted() {
			found = s.standingOut(found, *buffer, b, from)
			return nil
		}
		// Where the guide drifts off, measuring from the middle of the part usually makes up for that.
		centre, scatter := middleAndScatter(*buffer, 31)
		if weights := len(part.Columns); scatter > 2*g.scatter && weights <= maxRefitWeights && len(part.Y) >= 16*weights {
			g = newGuide(part, max(128, 8*weights))
			*buffer = g.residuals(part, *buffer)
			centre, scatter = middleAndScatter(*buffer, 31)
		}
		floor := max(math.Float64frombits(s.floor.Load()), 3*min(scatter, g.scatter))
		for i, r := range *buffer {
			if distance := math.Abs(r - centre); distance > floor {
				found = append(found, suspect{b.designRow(from + i), distance})
			}
		}
		found = furthest(found)
		return nil
	}
	return partial{add: add, merge: func() error {
		s.kept = furthest(append(s.kept, found...))
		if len(s.kept) == MaxSuspects {
			s.floor.Store(math.Float64bits(s.kept[MaxSuspects-1].distance))
		}
		return nil
	}}
}

// neighbour is how many rows away a sorted row's neighbours are taken, so that a short run of wild rows still stands out.
const neighbour = 8

// standingOut adds the rows of a sorted part whose residuals are far from their
// neighbours'. That allows for any bend or drift, at no cost in fitting.
func (s *suspects) standingOut(found []suspect, residuals []float64, b *batch, from int) []suspect {
	n := len(residuals)
	floor := math.Float64frombits(s.floor.Load())
	if floor == 0 {
		var some []float64
		for i := neighbour; i < n-neighbour; i += 1 + n/64 {
			some = append(some, residuals[i]-(residuals[i-neighbour]+residuals[i+neighbour])/2)
		}
		_, scatter := middleAndScatter(some, len(some))
		floor = 2 * scatter
	}
	for i, r := range residuals {
		var expected float64
		switch {
		case i < neighbour:
			expected = (3*residuals[i+neighbour] - residuals[min(i+3*neighbour, n-1)]) / 2
		case i >= n-neighbour:
			expected = (3*residuals[i-neighbour] - residuals[max(i-3*neighbour, 0)]) / 2
		default:
			expected = (residuals[i-neighbour] + residuals[i+neighbour]) / 2
		}
		if distance := math.Abs(r - expected); distance > floor {
			found = append(found, suspect{b.designRow(from + i), distance})
		}
	}
	return furthest(found)
}

// furthest keeps up to MaxSuspects rows. A tie goes to the earlier row.
func furthest(all []suspect) []suspect {
	slices.SortFunc(all, func(a, b suspect) int { return cmp.Or(cmp.Compare(b.distance, a.distance), a.Line-b.Line) })
	return all[:min(len(all), MaxSuspects)]
}

// designRow copies a row of a batch whose levels are already numbered as the design's.
func (b *batch) designRow(i int) Row {
	r := Row{Line: b.lines[i], Place: b.places[i], Point: make(Point, len(b.values)), Error: 1, Extreme: true}
	for v, values := range b.values {
		r.Point[v] = values[i]
	}
	if b.errors != nil {
		r.Error = b.errors[i]
	}
	return r
}

// rowsOutside returns the suspects that some rows lack. Both are in file order.
func (s *suspects) rowsOutside(kept []Row) (rows []Row) {
	for _, one := range s.kept {
		if _, found := slices.BinarySearchFunc(kept, one.Row, byLine); !found {
			rows = append(rows, one.Row)
		}
	}
	slices.SortFunc(rows, byLine)
	return rows
}

// showWildest moves the suspects that are far from the final fit among the rows that are drawn.
func (d *Data) showWildest() {
	weights := meanWeights(d.Solver)
	sigma := math.Sqrt(d.Solver.ResidualSumOfSquares() / float64(d.Count))
	if weights == nil || d.Solver.ExactFit() {
		return
	}
	var rest []Row
	for _, r := range d.Suspects {
		if math.Abs(r.Y-floats.Dot(weights, r.Design)) > 5*sigma*r.Error {
			d.Rows = append(d.Rows, r)
		} else {
			rest = append(rest, r)
		}
	}
	d.Suspects = rest
	slices.SortFunc(d.Rows, byLine)
}
