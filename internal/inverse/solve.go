// Package inverse finds the input at which a fitted curve reaches a value.
package inverse

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

// Range is a stretch of an input. An open end is infinite.
type Range struct{ From, To float64 }

// Solution says where the curve reaches the response of a row.
type Solution struct {
	dataset.Row
	// Crossings are where the mean equals Y; there are none if it never does.
	Crossings []float64
	// Latent and Observation hold the inputs whose band contains Y.
	Latent, Observation []Range
	// Extrapolated reports that there are crossings, but none within the data.
	Extrapolated bool
}

// Solver solves for one input. It is safe for concurrent use.
type Solver struct {
	result     *analysis.Result
	axis       int
	replicates float64
	grid       []float64

	mutex sync.Mutex
	lines map[string]*line // by the other inputs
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
	grid := searchGrid(r.Data.Variables[axis], r.Data.Design.ShortestPeriod(axis))
	return &Solver{result: r, axis: axis, replicates: float64(replicates), grid: grid, lines: map[string]*line{}}, nil
}

// Notes says where the search stops short of the whole line.
func (in *Solver) Notes() []diagnose.Note {
	if in.result.Data.Design.ShortestPeriod(in.axis) == 0 {
		return nil
	}
	v := in.result.Data.Variables[in.axis]
	finding := fmt.Sprintf("A seasonal curve may cross without end, so %s was searched from %s to %s; an open end means that far.",
		v.Name, v.Format(in.grid[0]), v.Format(in.grid[len(in.grid)-1]))
	return []diagnose.Note{{Code: diagnose.SearchLimit, Finding: finding}}
}

// Solve answers for the row's Y, with the other inputs as in its Point.
func (in *Solver) Solve(row dataset.Row) (Solution, error) {
	s := Solution{Row: row}
	if math.IsNaN(row.Y) {
		return s, &analysis.PointError{Line: row.Line, Err: fmt.Errorf("%s has no finite value here", in.result.Data.Design.Response())}
	}
	l := in.line(row.Point)
	if len(l.pieces) == 0 {
		place := in.result.Data.Describe(row.Point, in.result.Data.Inputs)
		return s, &analysis.PointError{Line: row.Line, Err: fmt.Errorf("the model has no value at %s", place)}
	}
	for _, p := range l.pieces {
		for _, x := range p.mean.Crossings(row.Y) {
			if !p.hasPole || p.reaches(x, row.Y) {
				s.Crossings = append(s.Crossings, x)
			}
		}
		s.Latent = append(s.Latent, p.containing(reading{}, row.Y)...)
		s.Observation = append(s.Observation, p.containing(newReading(row.Error, in.replicates), row.Y)...)
	}
	v := in.result.Data.Variables[in.axis]
	s.Extrapolated = len(s.Crossings) > 0 && !slices.ContainsFunc(s.Crossings, func(x float64) bool { return x >= v.Min && x <= v.Max })
	return s, nil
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

// line is the model along the axis, in the pieces on which it is defined.
type line struct{ pieces []*piece }

type piece struct {
	at      func(x float64) (analysis.Predictive, bool)
	level   float64
	xs      []float64
	known   []analysis.Predictive // at xs
	ends    Range
	mean    *numeric.Curve
	hasPole bool // whether the mean may jump

	mutex sync.Mutex
	bands map[reading]*band
}

// reading says which band is meant; the zero value is the latent one.
type reading struct {
	rowError   float64 // 0 for the typical one, since NaN cannot be a key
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
		return p.Latent
	}
	return p.Reading(cmp.Or(r.rowError, math.NaN()), r.replicates)
}

type band struct{ lower, upper *numeric.Curve }

func (in *Solver) line(held dataset.Point) *line {
	slice := dataset.Slice{Axis: in.axis, Held: held}
	key := in.result.Data.Assignments(held, in.result.Data.Others(slice))
	return remember(&in.mutex, in.lines, key, func() *line { return in.newLine(slice) })
}

func (in *Solver) newLine(slice dataset.Slice) *line {
	r := in.result
	rowsAt := func(xs ...float64) []dataset.Row { return r.Queries(slice.Along(xs)) }
	at := func(x float64) (analysis.Predictive, bool) {
		p, err := r.At(rowsAt(x)[0])
		return p, err == nil
	}
	defined := func(x float64) bool { _, ok := at(x); return ok }
	undefined := func(x float64) bool { return slices.ContainsFunc(rowsAt(x)[0].Design, math.IsNaN) }

	l := new(line)
	for _, stretch := range definedStretches(in.grid, defined, undefined) {
		p := &piece{at: at, level: r.Settings.Level, ends: stretch.ends, hasPole: r.Data.Design.MayJump(), bands: map[reading]*band{}}
		for i, row := range rowsAt(stretch.xs...) {
			if d, err := r.At(row); err == nil {
				p.xs = append(p.xs, stretch.xs[i])
				p.known = append(p.known, d)
			}
		}
		p.mean = p.curve(func(at analysis.Predictive) float64 { return at.Latent.Centre() })
		l.pieces = append(l.pieces, p)
	}
	return l
}

func (p *piece) curve(value func(analysis.Predictive) float64) *numeric.Curve {
	ys := make([]float64, len(p.xs))
	for i, d := range p.known {
		ys[i] = value(d)
	}
	return numeric.NewCurve(func(x float64) float64 {
		if d, ok := p.at(x); ok {
			return value(d)
		}
		return math.NaN()
	}, p.xs, ys)
}

// reaches tells a true crossing from a jump past y, as 1/x makes at zero.
func (p *piece) reaches(x, y float64) bool {
	d, ok := p.at(x)
	return ok && math.Abs(d.Latent.Centre()-y) <= 1e-4*(math.Abs(y)+p.known[len(p.known)/2].Latent.HalfWidth())
}

// containing returns where a band contains y.
func (p *piece) containing(of reading, y float64) (ranges []Range) {
	b := remember(&p.mutex, p.bands, of, func() *band {
		edge := func(probability float64) *numeric.Curve {
			return p.curve(func(at analysis.Predictive) float64 { return of.distribution(at).Quantile(probability) })
		}
		return &band{edge((1 - p.level) / 2), edge((1 + p.level) / 2)}
	})
	// The band holds y just where one edge is below it, so every crossing enters or leaves.
	bounds := append(b.lower.Crossings(y), b.upper.Crossings(y)...)
	slices.SortFunc(bounds, cmp.Compare)
	if b.lower.StartsBelow(y) != b.upper.StartsBelow(y) {
		bounds = slices.Insert(bounds, 0, p.ends.From)
	}
	if len(bounds)%2 == 1 {
		bounds = append(bounds, p.ends.To)
	}
	for pair := range slices.Chunk(bounds, 2) {
		ranges = append(ranges, Range{pair[0], pair[1]})
	}
	return ranges
}
