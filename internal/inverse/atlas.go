package inverse

import (
	"math"
	"slices"
	"sync/atomic"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/numeric"
)

// atlas answers for many values on one line without searching for each. It cuts the values near those of the data
// into short steps. Where a step's values all have one crossing, within one range of each band, those are smooth in the value.
type atlas struct {
	from, step float64
	charts     []atomic.Pointer[chart]
	search     func(y float64) Solution
}

// chart holds the crossing and the four ends of its ranges, as polynomials along a step. It is empty if they are not that simple.
type chart struct{ ends []numeric.Newton }

const (
	chartNodes = 6
	// A chart costs as much as chartNodes+1 searches, so these bound the work that an atlas can waste.
	fewestCharts, mostCharts = 64, 1 << 14
)

// newAtlas returns one without charts if the noise is too slight for its steps.
func (l *line) newAtlas(of reading) *atlas {
	a := &atlas{search: func(y float64) Solution { return l.search(Solution{Row: dataset.Row{Y: y}}, of) }}
	values := l.inside.bound().mean
	if l.weights == nil || l.cycles || l.weights.growth != nil || l.errorVaries() {
		return a
	}
	// Any further crossing brings a band of readings that is wider than the gaps between a step's nodes, so it cannot pass unseen.
	width := 3 * (values.Hi - values.Lo)
	count := max(fewestCharts, math.Ceil(width/(3*l.margin(of))))
	if count <= mostCharts && width > 0 {
		a.from, a.step, a.charts = values.Lo-width/3, width/count, make([]atomic.Pointer[chart], int(count))
	}
	return a
}

// charted fills in the crossing and its ranges, and reports whether the line's atlas has them. The reading must always be the same.
func (l *line) charted(s *Solution, of reading) bool {
	a := l.atlas.Get(func() *atlas { return l.newAtlas(of) })
	place := (s.Y - a.from) / a.step
	if !(place >= 0 && place < float64(len(a.charts))) {
		return false
	}
	c := a.charts[int(place)].Load()
	if c == nil {
		c = a.newChart(a.from + math.Floor(place)*a.step)
		a.charts[int(place)].Store(c)
	}
	if c.ends == nil {
		return false
	}
	found := &struct {
		crossing [1]float64
		ranges   [2]Range
	}{
		[1]float64{c.ends[0].At(s.Y)},
		[2]Range{{c.ends[1].At(s.Y), c.ends[2].At(s.Y)}, {c.ends[3].At(s.Y), c.ends[4].At(s.Y)}},
	}
	s.Crossings, s.Latent, s.Observation = found.crossing[:], found.ranges[:1:1], found.ranges[1:]
	return true
}

func (a *atlas) newChart(from float64) *chart {
	var fits [5]numeric.Interpolation
	for k := range chartNodes {
		y := from + a.step*(1-math.Cos(math.Pi*float64(k)/(chartNodes-1)))/2
		ends := a.ends(y)
		if ends == nil {
			return new(chart)
		}
		for i, x := range ends {
			fits[i].Add(y, x)
		}
	}
	c, middle := new(chart), from+a.step/2
	want := a.ends(middle)
	for i, x := range want {
		c.ends = append(c.ends, fits[i].Newton())
		if !(math.Abs(c.ends[i].At(middle)-x) <= 1e-9*(want[2]-want[1])+1e-15*math.Abs(x)) {
			return new(chart)
		}
	}
	return c
}

// ends returns the numbers of a chart at one value, or nil if its solution is not that simple.
func (a *atlas) ends(y float64) []float64 {
	s := a.search(y)
	if len(s.Crossings) != 1 || len(s.Latent) != 1 || len(s.Observation) != 1 || len(s.Unsearched) > 0 {
		return nil
	}
	ends := []float64{s.Crossings[0], s.Latent[0].From, s.Latent[0].To, s.Observation[0].From, s.Observation[0].To}
	if slices.ContainsFunc(ends, func(x float64) bool { return !numeric.Finite(x) }) || !(ends[1] < ends[0] && ends[0] < ends[2]) {
		return nil
	}
	return ends
}
