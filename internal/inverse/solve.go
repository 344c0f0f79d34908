// Package inverse finds the input at which a fitted curve reaches a value.
package inverse

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/parallel"
)

// Range is a stretch of an input. An open end is infinite.
type Range struct{ From, To float64 }

func (r Range) width() float64 { return r.To - r.From }

// Solution says where the curve reaches the response of a row. Its slices rise along the input.
type Solution struct {
	dataset.Row
	// Value is Y in the units of the readings.
	Value float64
	// Crossings are where the mean equals Y.
	Crossings []float64
	// Latent and Observation hold the inputs whose band contains Y.
	Latent, Observation []Range
	// Unsearched is where more crossings have not been ruled out; or, if nothing was found, a band that holds Y.
	Unsearched []Range
	// Unseen is the crossings within the range of the data, but at a phase of a cycle that was never observed.
	Unseen []float64
	// Extrapolated reports that there are crossings, but each is beyond the data or unseen.
	Extrapolated bool

	// Timed reports that the input is the time of a series, which is solved from its first row on.
	Timed bool
	// Last is the input of the last row. Above reports whether the mean is above Y there; it is set if Timed or with Chances.
	Last  float64
	Above bool
	// Arrival is nil unless the newest reading of a series has reached Y.
	Arrival *Arrival
	// Chances has one entry for each input of [Solver.AskBy].
	Chances []Chance
}

// Solver solves for one input. It is safe for concurrent use.
type Solver struct {
	// ManyValues may be set before the first Solve, if many rows will differ only in Y. It makes
	// the first of them slower and the others much quicker.
	ManyValues bool
	// Context may be set before the first Solve, to stop the long work on a series. The solver is of no use once it is done.
	Context context.Context

	result       *analysis.Result
	axis         int
	replicates   float64
	centre, span float64 // of the data along the axis
	last         float64 // of the rows that are shown
	timed        bool    // whether the axis is the time of a series
	by           []float64
	features     features
	evaluators   sync.Pool
	only         parallel.Lazy[*line] // if nothing else tells lines apart

	mutex    sync.Mutex
	lines    map[string]*line // by the other inputs
	searched Range            // by every solution so far
	gap      Range            // the widest within that which any left out
}

// CanSolveFor says why an axis cannot be solved for, if it cannot.
func CanSolveFor(d *dataset.Data, axis int) error {
	if axis == dataset.NoAxis || d.Variables[axis].Kind == formula.Category {
		return errors.New("solving needs an input that is a number or a date")
	}
	return nil
}

// New prepares to solve for the axis, from the mean of some replicate readings.
func New(r *analysis.Result, axis, replicates int) (*Solver, error) {
	if err := CanSolveFor(r.Data, axis); err != nil {
		return nil, err
	}
	v := r.Data.Variables[axis]
	in := &Solver{
		Context:    context.Background(),
		result:     r,
		axis:       axis,
		replicates: float64(replicates),
		centre:     v.Min + (v.Max-v.Min)/2,
		span:       v.Max - v.Min,
		last:       v.Max,
		timed:      r.Series != nil && r.Series.Timeline.Variable == axis,
		features:   featuresOf(r, axis),
		lines:      map[string]*line{},
		searched:   searchedOf(nil),
	}
	in.evaluators.New = func() any { return r.Data.Design.NewEvaluator() }
	if in.timed && r.Settings.Hidden > 0 {
		in.last = r.Now().Time
	}
	if in.span == 0 {
		in.span = max(math.Abs(v.Max), 1)
	}
	return in, nil
}

// Notes says where the solutions so far may have left crossings out.
func (in *Solver) Notes() (notes []diagnose.Note) {
	in.mutex.Lock()
	defer in.mutex.Unlock()
	v := in.result.Data.Variables[in.axis]
	add := func(format string, r Range) {
		notes = append(notes, diagnose.Note{Code: diagnose.SearchLimit, Finding: fmt.Sprintf(format, v.Name, r.roughly(v))})
	}
	if in.searched != searchedOf(nil) {
		add("The search covered %s %s. The curve may cross beyond that, and an open end means only that far.", in.searched)
	}
	if in.gap.width() > 0 {
		add("The curve could not be followed for %s %s, and may cross there too.", in.gap)
	}
	return notes
}

// Solve answers for the row's Y, with the other inputs as in its Point.
func (in *Solver) Solve(row dataset.Row) (Solution, error) {
	s := Solution{Row: row, Value: in.result.Observed(row), Timed: in.timed, Last: in.last}
	if math.IsNaN(row.Y) {
		return s, &analysis.PointError{Line: row.Line, Err: fmt.Errorf("%s has no finite value here", in.result.Data.Design.Response())}
	}
	if data := in.result.Data; !data.Errors.Uses(in.axis) { // then rows with different errors can share a line
		if math.IsNaN(row.Error) {
			row.Error = data.Errors.At(row.Point)
		}
		row.Point = row.Point[:len(data.Variables)]
	}
	l := in.line(row.Point)
	if !l.defined {
		place := in.result.Data.Describe(row.Point, in.result.Data.Inputs)
		return s, &analysis.PointError{Line: row.Line, Err: fmt.Errorf("the model has no value at %s", place)}
	}
	of := newReading(row.Error, in.replicates)
	if l.series != nil {
		err := l.series.solve(&s, of)
		if err != nil {
			return s, err
		}
	} else if !in.ManyValues || of.rowError != 0 || !l.charted(&s, of) {
		s = l.search(s, of)
		in.noteLimits(&s, l)
	}
	v, supported := &in.result.Data.Variables[in.axis], 0
	for _, x := range s.Crossings {
		switch {
		case x < v.Min || x > v.Max:
		case l.cycles && in.result.UnseenPhase(l.slice.At(x)):
			s.Unseen = append(s.Unseen, x)
		default:
			supported++
		}
	}
	s.Extrapolated = len(s.Crossings) > 0 && supported == 0
	if !in.timed && in.by == nil {
		l.arrive(&s)
		return s, nil
	}
	now, err := in.result.At(analysis.Query(l.slice.At(in.last)))
	if err == nil {
		s.Above = centre(now) > s.Y
		l.arrive(&s)
		s.Chances, err = l.chances(&s, of)
	}
	return s, err
}

// noteLimits records what a solution left out, unless that is only the far distance of a curve that does not cycle.
func (in *Solver) noteLimits(s *Solution, l *line) {
	if len(s.Unsearched) == 0 {
		return
	}
	in.mutex.Lock()
	defer in.mutex.Unlock()
	switch searched := s.Searched(); {
	case searched.width() < 0: // nothing could be searched
		in.gap = l.inside.Range
	case l.cycles || searched.width() < 1e3*in.span:
		in.searched = Range{max(in.searched.From, searched.From), min(in.searched.To, searched.To)}
	}
	for _, r := range s.Unsearched {
		if r.width() > max(in.gap.width(), 1e-9*in.span) && !math.IsInf(r.width(), 0) {
			in.gap = r
		}
	}
}

// maxRemembered bounds the memory spent on lines and bands that may not recur.
const maxRemembered = 64

// remember returns cache[key], building it outside the lock if it is new.
func remember[K comparable, V any](mutex *sync.Mutex, cache map[K]*V, key K, build func() *V) *V {
	mutex.Lock()
	value := cache[key]
	mutex.Unlock()
	if value != nil {
		return value
	}
	value = build()
	mutex.Lock()
	defer mutex.Unlock()
	if len(cache) >= maxRemembered {
		clear(cache)
	}
	cache[key] = value
	return value
}

func (in *Solver) line(held dataset.Point) *line {
	slice := dataset.Slice{Axis: in.axis, Held: held}
	if len(in.result.Data.Inputs) == 1 && len(held) == len(in.result.Data.Variables) {
		return in.only.Get(func() *line { return in.newLine(slice) })
	}
	key := in.result.Data.Assignments(held, in.result.Data.Others(slice))
	if extras := held[len(in.result.Data.Variables):]; len(extras) > 0 {
		key += fmt.Sprint(extras)
	}
	return remember(&in.mutex, in.lines, key, func() *line { return in.newLine(slice) })
}
