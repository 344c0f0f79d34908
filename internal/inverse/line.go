package inverse

import (
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/parallel"
)

// The dates that can be written: years 1 to 9999, in seconds since 1970.
const (
	EarliestDate = -62135596800
	LatestDate   = 253402300799
)

// How far a search goes beyond the data, as multiples of their range.
const (
	farthest = 1e12
	// A curve that cycles may cross without end, so these are the limits once it has crossed.
	cyclesAfter, cyclesBefore = 10, 1
)

// line is the model along the axis, as stretches that are halved when a search first needs them.
type line struct {
	*Solver
	slice   dataset.Slice
	section *formula.Section

	inside        *stretch
	after, before []*stretch // from the data outwards
	cycles        bool
	defined       bool    // whether the model has any value on the line
	series        *series // nil unless the line is solved as one
	weights       *weights
	kept          atomic.Int64          // numbers in surveys
	atlas         parallel.Lazy[*atlas] // for readings without an error of their own
}

// stretch is a part of a line, with what has been worked out of it.
type stretch struct {
	Range
	bound func() bound
	// divide gives the stretch a grid, or else two halves, or else neither if it cannot be searched.
	divide func() (*grid, []*stretch)
	kept   atomic.Pointer[survey]
}

// survey is the model on a stretch's grid.
type survey struct {
	pieces []*piece
	gaps   []*stretch // where it has no value, or may jump
}

func (in *Solver) newLine(slice dataset.Slice) *line {
	l := &line{Solver: in, slice: dataset.Slice{Axis: slice.Axis, Held: slices.Clone(slice.Held)}}
	l.section = in.result.Data.Design.Section(in.axis, l.slice.At(in.centre), in.centre, in.span/2)
	v := in.result.Data.Variables[in.axis]
	beyond := func(x, spans float64) float64 {
		if v.IsMoment() {
			return min(max(x+spans*in.span, EarliestDate/v.Unit), LatestDate/v.Unit)
		}
		return x + spans*in.span
	}
	first, last := beyond(v.Min, -farthest), beyond(v.Max, farthest)
	l.defined = len(l.sample(v.Typical)) > 0 || len(l.sample(append([]float64{first, last}, in.features.landmarks...)...)) > 0
	l.inside = l.stretch(Range{v.Min, v.Max})
	l.cycles = l.steps(Range{beyond(v.Max, 1e3), last}) > 20*gridSteps || in.result.Data.Design.ShortestPeriod(in.axis) > 0
	if l.cycles {
		from, to := beyond(v.Min, -cyclesBefore), beyond(v.Max, cyclesAfter)
		l.before = []*stretch{l.stretch(Range{from, v.Min}), l.stretch(Range{first, from})}
		l.after = []*stretch{l.stretch(Range{v.Max, to}), l.stretch(Range{to, last})}
	} else {
		l.before = []*stretch{l.stretch(Range{first, v.Min})}
		l.after = []*stretch{l.stretch(Range{v.Max, last})}
	}
	l.before = append(l.before, l.gap(Range{math.Inf(-1), first}))
	l.after = append(l.after, l.gap(Range{last, math.Inf(1)}))
	if !in.timed {
		l.weights = l.newWeights()
	} else if l.defined {
		l.series = l.newSeries()
	}
	return l
}

// gap returns a stretch that can be ruled out, but not searched.
func (l *line) gap(r Range) *stretch {
	return &stretch{
		Range:  r,
		bound:  sync.OnceValue(func() bound { return l.bound(r) }),
		divide: func() (*grid, []*stretch) { return nil, nil },
	}
}

func (l *line) stretch(r Range) *stretch {
	s := l.gap(r)
	s.divide = sync.OnceValues(func() (*grid, []*stretch) {
		if g := l.grid(r); g != nil {
			return g, nil
		}
		if r.width() < l.span/(1<<13) && math.IsInf(l.steps(r), 1) { // endless cycles, as sin(1/x) has at zero
			return nil, nil
		}
		middle := l.middle(r)
		return nil, []*stretch{l.stretch(Range{r.From, middle}), l.stretch(Range{middle, r.To})}
	})
	return s
}

// maxKept bounds the memory of a line's surveys, in numbers.
const maxKept = 1e7

// survey evaluates the model on a stretch's grid, and keeps that while there is room.
func (l *line) survey(s *stretch, g *grid) *survey {
	if known := s.kept.Load(); known != nil {
		return known
	}
	found, samples := new(survey), l.sampleGrid(g.xs)
	i := 0 // the grid is covered up to here
	skipTo := func(x float64) {
		for from := g.xs[i]; g.xs[i] < x; {
			i++
			if g.xs[i] == x || g.singular[g.xs[i]] || g.singular[g.xs[i+1]] {
				found.gaps = append(found.gaps, l.gap(Range{from, g.xs[i]}))
				from = g.xs[i]
			}
		}
	}
	for len(samples) > 0 {
		skipTo(samples[0].x)
		run := 1
		for run < len(samples) && samples[run].x == g.xs[i+run] && !g.singular[samples[run].x] {
			run++
		}
		if run > 1 {
			found.pieces = append(found.pieces, l.newPiece(samples[:run]))
		}
		i += run - 1
		samples = samples[run:]
	}
	skipTo(s.To)
	if l.kept.Add(int64(len(g.xs)*(len(l.result.Data.Weights)+40))) < maxKept {
		s.kept.Store(found)
	}
	return found
}
