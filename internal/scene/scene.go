// Package scene lays a result out along one input: the points that are
// comparable with the curve, the bands, and axes that frame them. The dashboard
// and the exported figure both draw it.
package scene

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

// MaxGroups is the most levels that are told apart by colour.
const MaxGroups = 6

const noGrouping = -1

// Scene is immutable.
type Scene struct {
	Result *analysis.Result
	Data   *dataset.Data // the result's
	Slice  dataset.Slice
	// Axis is the horizontal input, or a stand-in that counts rows if the model has none.
	Axis dataset.Variable
	// Dots are the kept rows in order, and then the excluded ones.
	Dots []Dot
	// Backtest is zero unless a replay hides rows of a time series.
	Backtest Backtest
	// Logs is set by [Scene.WithLogs].
	Logs Logs

	asked       Logs        // the log axes that the user named
	grouping    int         // the category shown by colour
	adjusted    []int       // the inputs whose effect is taken out of the dots
	differences [][]float64 // for each dot, its design row less that with those inputs held
}

// Dot is a row as it is drawn.
type Dot struct {
	plotdata.Point
	Row      *dataset.Row
	Group    int // its level of the category shown by colour, or 0
	Excluded bool
	Hidden   bool // by a replay, or by looking at the prior only
	Missed   bool // by the observation band, in a backtest
	Spike    bool // which a series passes over
}

// New lays r out along a slice. A previous scene, which may be nil, saves work.
func New(r *analysis.Result, slice dataset.Slice, previous *Scene) *Scene {
	s := &Scene{Result: r, Data: r.Data, Slice: slice, grouping: noGrouping}
	s.Axis = dataset.Variable{Variable: formula.Variable{Name: "row"}, Min: 1, Max: float64(len(r.Data.Rows))}
	if slice.Axis != dataset.NoAxis {
		s.Axis = r.Data.Variables[slice.Axis]
	}
	for _, v := range r.Data.Others(slice) {
		if levels := len(r.Data.Variables[v].Levels); s.grouping == noGrouping && levels > 1 && levels <= MaxGroups {
			s.grouping = v
		} else {
			s.adjusted = append(s.adjusted, v)
		}
	}
	s.Dots = make([]Dot, 0, len(r.Data.Rows)+len(r.Data.Excluded))
	for i := range r.Data.Rows {
		shown := len(r.Shown) == len(r.Data.Rows)
		if !shown {
			_, shown = r.ShownAt(r.Data.Rows[i].Line)
		}
		s.addDot(Dot{Row: &r.Data.Rows[i], Hidden: !shown})
	}
	for i, row := range r.Data.Excluded {
		if !slices.ContainsFunc(r.Data.Inputs, func(v int) bool { return math.IsNaN(row.Point[v]) }) {
			s.addDot(Dot{Row: &r.Data.Excluded[i], Excluded: true})
		}
	}
	s.adjust(previous)
	if r.Series != nil {
		s.adjustDrift()
		s.markSpikes()
	}
	for i := range s.Dots { // they were adjusted on the scale of the fit
		s.Dots[i].Y = r.Transform().Undo(s.Dots[i].Y)
	}
	if r.Settings.Hidden > 0 && len(r.Shown) > 0 && s.Timed() {
		s.backtest()
	}
	return s
}

func (s *Scene) addDot(d Dot) {
	d.Point = plotdata.Point{X: float64(len(s.Dots) + 1), Y: d.Row.Y}
	if s.Slice.Axis != dataset.NoAxis {
		d.X = d.Row.Point[s.Slice.Axis]
	}
	if s.Axis.Kind == formula.Category { // spread out, so that equal readings show
		_, jitter := math.Modf(float64(d.Row.Line%1000) * math.Phi)
		d.X += (jitter - 0.5) / 2
	}
	if s.grouping != noGrouping {
		d.Group = int(d.Row.Point[s.grouping])
	}
	s.Dots = append(s.Dots, d)
}

// adjust moves each dot by what the fit expects from changing its other inputs to the held values.
func (s *Scene) adjust(previous *Scene) {
	if len(s.adjusted) == 0 {
		return
	}
	sameAxis := previous != nil && previous.Data == s.Data && previous.Slice.Axis == s.Slice.Axis
	if sameAxis && slices.Equal(previous.Slice.Held, s.Slice.Held) {
		s.differences = previous.differences
	} else {
		own, held := make([]dataset.Point, len(s.Dots)), make([]dataset.Point, len(s.Dots))
		for i, d := range s.Dots {
			own[i], held[i] = d.Row.Point, s.holding(d.Row.Point)
		}
		s.differences = s.design(own)
		for i, row := range s.design(held) {
			floats.Sub(s.differences[i], row)
		}
	}
	weights := s.meanWeights()
	// The differences are rounded already, so a more exact sum would gain nothing.
	each(len(s.Dots), func(i int) { s.Dots[i].Y -= floats.Dot(weights, s.differences[i]) })
}

// meanWeights returns the centre of each weight, which exists even where heavy tails leave it no mean.
func (s *Scene) meanWeights() []float64 {
	weights, unit := make([]float64, len(s.Data.Weights)), make([]float64, len(s.Data.Weights))
	for j := range weights {
		unit[j] = 1
		weights[j] = s.Result.Posterior.MeanAt(unit)
		unit[j] = 0
	}
	return weights
}

// holding returns a point with the adjusted inputs at their held values.
func (s *Scene) holding(p dataset.Point) dataset.Point {
	p = slices.Clone(p)
	for _, v := range s.adjusted {
		p[v] = s.Slice.Held[v]
	}
	return p
}

// design returns rows that are not finite where the model is undefined, and so leave gaps.
func (s *Scene) design(points []dataset.Point) [][]float64 {
	rows, _ := dataset.DesignRows(s.Data.Design.NewEvaluator(), points)
	return rows
}

// Groups returns the name of the category shown by colour, its levels, and the
// level that the bands belong to. There are no levels if there is no such category.
func (s *Scene) Groups() (name string, levels []string, held int) {
	if s.grouping == noGrouping {
		return "", nil, 0
	}
	return s.Data.Variables[s.grouping].Name, s.Data.Variables[s.grouping].Levels, int(s.Slice.Held[s.grouping])
}

// Caveats says how the dots differ from the plain rows of the file.
func (s *Scene) Caveats() (caveats []string) {
	if len(s.adjusted) > 0 {
		caveats = append(caveats, "points adjusted to "+s.Data.Describe(s.Slice.Held, s.adjusted))
	}
	if s.Data.Sampled() {
		caveats = append(caveats, "points are a sample")
	}
	return append(caveats, s.logCaveats()...)
}

// Point returns the inputs at a place on the axis.
func (s *Scene) Point(x float64) dataset.Point { return s.pointOn(s.Slice, x) }

func (s *Scene) pointOn(slice dataset.Slice, x float64) dataset.Point {
	if s.Axis.Kind == formula.Category {
		x = min(max(math.Round(x), 0), s.Axis.Max)
	}
	return slice.At(x)
}

// rowsOn returns an evaluated row for each place on the axis. Between the levels
// of a category, its Design is empty.
func (s *Scene) rowsOn(slice dataset.Slice, xs []float64) []dataset.Row {
	points := make([]dataset.Point, len(xs))
	for i, x := range xs {
		points[i] = s.pointOn(slice, x)
	}
	rows := s.Result.Queries(points)
	for i, x := range xs {
		if s.Axis.Kind == formula.Category && math.Abs(x-points[i][slice.Axis]) > 0.4 {
			rows[i].Design = []float64{}
		}
	}
	return rows
}

// Measure says how the scene's spreads are measured.
func (s *Scene) Measure() plotdata.Measure {
	return plotdata.Measure{Level: s.Result.Settings.Level, HalfWidth: s.Result.LacksSD()}
}

// SpreadName is what the lower chart shows: "sd", or its stand-in.
func (s *Scene) SpreadName() string {
	if s.Result.LacksSD() {
		return "half 68% interval"
	}
	return "sd"
}

// CentreName is what the curve is: the mean, or under a transform the median.
func (s *Scene) CentreName() string {
	if s.Result.Transformed() {
		return "median"
	}
	return "mean"
}

// Bands returns the predictions at each x, to the accuracy that drawing needs.
func (s *Scene) Bands(xs []float64) []plotdata.Band {
	sketch, measure := s.sketch(), s.Measure()
	bands, rows := make([]plotdata.Band, len(xs)), s.rowsOn(s.Slice, xs)
	each(len(xs), func(i int) { bands[i] = band(sketch, rows[i], xs[i], measure) })
	return bands
}

// Swept returns the prediction at one place on the axis, for each prior scale of a sweep.
func (s *Scene) Swept(sweep *plotdata.Sweep, x float64) []plotdata.Band {
	row := s.Result.Queries([]dataset.Point{s.Point(x)})[0]
	return sweep.Each(func(scale float64, p *regression.Posterior) plotdata.Band {
		return band(s.Result.Under(p), row, scale, plotdata.Measure{Level: s.Result.Settings.Level, HalfWidth: s.Result.Transformed()})
	})
}

func band(r *analysis.Result, row dataset.Row, x float64, m plotdata.Measure) plotdata.Band {
	at, err := r.At(row)
	if err != nil {
		return plotdata.Gap(x)
	}
	return m.Band(x, at.Latent, at.Observation)
}

// Curves returns count curves drawn from the posterior. Unless they are of a series, they bend smoothly as the prior changes.
func (s *Scene) Curves(xs []float64, count int) [][]plotdata.Point {
	if s.Result.Series != nil {
		return s.inUnits(s.paths(xs, count))
	}
	designs := make([][]float64, len(xs))
	for i, row := range s.rowsOn(s.Slice, xs) {
		designs[i] = row.Design
	}
	return s.inUnits(plotdata.Curves(s.Result.Posterior, xs, designs, count, 1))
}

// inUnits takes curves from the scale of the fit to that of the readings, in place.
func (s *Scene) inUnits(curves [][]plotdata.Point) [][]plotdata.Point {
	for _, curve := range curves {
		for i := range curve {
			curve[i].Y = s.Result.Transform().Undo(curve[i].Y)
		}
	}
	return curves
}

// GroupMean returns the mean curve of one level of the category shown by colour.
func (s *Scene) GroupMean(level int, xs []float64) []plotdata.Point {
	slice := dataset.Slice{Axis: s.Slice.Axis, Held: slices.Clone(s.Slice.Held)}
	slice.Held[s.grouping] = float64(level)
	r := s.Result
	if r.Series != nil {
		r = s.sketch()
	}
	points, rows := make([]plotdata.Point, len(xs)), s.rowsOn(slice, xs)
	each(len(xs), func(i int) { points[i] = plotdata.Point{X: xs[i], Y: r.Transform().Undo(meanAt(r, rows[i]))} })
	return points
}

// Samples returns places across x at which to draw: the centres of count equal
// parts, or of a multiple of that many if a season or a drift would otherwise be missed.
func (s *Scene) Samples(x plotdata.Scale, count int) []float64 {
	multiple, perCycle, most := 1, 8.0, 900.0
	if s.Result.Series != nil && s.OverTime() { // its shortest wave is a faint harmonic, and each prediction costs more
		if xs := s.crests(x.Range, count); xs != nil && !x.Log {
			return xs
		}
		perCycle, most = 4, max(400, 3*float64(count))
		if count < 100 { // a column is two dots wide
			multiple = 2
		}
	}
	if s.Slice.Axis != dataset.NoAxis {
		if period := s.Result.ShortestPeriod(s.Slice.Axis); period > 0 {
			multiple = max(multiple, int(min(perCycle*x.Width()/period, most)/float64(count)+0.5))
		}
	}
	return x.Centres(count * multiple)
}
