package drift

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/credible/credible/internal/numeric"
)

// Reading is one row of a series, or the mean of Count rows from First to Last.
type Reading struct {
	Time        float64
	Track       int // each track drifts on its own
	Row         []float64
	Y           float64
	Error       float64 // the reading's noise is σ × Error
	Count       int
	First, Last float64
}

// role says what a row tells the filter.
type role uint8

const (
	ordinary role = iota
	step          // it fixes a new level, and nothing else
	spike         // it tells nothing
)

type row struct {
	time, width float64
	when        float64 // in the caller's time
	count       float64
	noise       float64 // a variance
	track       int
	first       bool // of its track
	role        role
}

// table is readings in order of track and time.
type table struct {
	rows   []row
	design [][]float64 // by row
	y      []float64
	// waves holds the seasons' columns by row, once they are known.
	waves  [][]float64
	tracks []stretch
}

// clock converts the caller's time to spans.
type clock struct{ origin, span float64 }

func (c clock) spans(time float64) float64 { return (time - c.origin) / c.span }

// newTable sorts readings so fully that their order cannot matter.
func newTable(readings []Reading) (*table, clock) {
	sorted := make([]*Reading, len(readings))
	earliest, latest := math.Inf(1), math.Inf(-1)
	for i := range readings {
		sorted[i] = &readings[i]
		earliest, latest = min(earliest, readings[i].Time), max(latest, readings[i].Time)
	}
	slices.SortFunc(sorted, func(a, b *Reading) int {
		if order := cmp.Or(cmp.Compare(a.Track, b.Track), cmp.Compare(a.Time, b.Time), cmp.Compare(a.Y, b.Y)); order != 0 {
			return order
		}
		return slices.Compare(a.Row, b.Row)
	})
	shuffleTies(sorted)
	c, n := clock{earliest, cmp.Or(latest-earliest, 1)}, len(sorted)
	t := &table{rows: make([]row, n), design: make([][]float64, n), y: make([]float64, n)}
	for i, r := range sorted {
		t.rows[i] = row{
			time:  c.spans(r.Time),
			when:  r.Time,
			count: float64(max(r.Count, 1)),
			noise: r.Error * r.Error,
			track: r.Track,
			first: i == 0 || sorted[i-1].Track != r.Track,
		}
		if r.Count > 1 {
			t.rows[i].width = (r.Last - r.First) / c.span
		}
		t.design[i], t.y[i] = r.Row, r.Y
	}
	t.tracks = findTracks(t.rows)
	return t, c
}

// shuffleTies puts the readings of each time in a fixed order that is unrelated
// to their values, so that any run of them is a fair sample.
func shuffleTies(sorted []*Reading) {
	random := rand.New(rand.NewPCG(1, 1))
	for from, to := 0, 1; from < len(sorted); from, to = to, to+1 {
		for to < len(sorted) && sorted[to].Time == sorted[from].Time && sorted[to].Track == sorted[from].Track {
			to++
		}
		if ties := sorted[from:to]; len(ties) > 1 {
			random.Shuffle(len(ties), func(i, j int) { ties[i], ties[j] = ties[j], ties[i] })
		}
	}
}

// stretch is the rows from one index up to another.
type stretch struct{ from, to int }

func findTracks(rows []row) (tracks []stretch) {
	for i, r := range rows {
		if r.first {
			tracks = append(tracks, stretch{from: i})
		}
		tracks[len(tracks)-1].to = i + 1
	}
	return tracks
}

// moments splits a track into runs of rows at one time.
func (t *table) moments(track stretch) []stretch {
	moments := make([]stretch, 0, track.to-track.from)
	for i := track.from; i < track.to; i++ {
		if i == track.from || t.rows[i].time > t.rows[i-1].time {
			moments = append(moments, stretch{from: i})
		}
		moments[len(moments)-1].to = i + 1
	}
	return moments
}

// spacing returns the usual gap between the times of a track's readings.
func (t *table) spacing() float64 {
	var gaps []float64
	for i, r := range t.rows {
		if r.width > 0 {
			gaps = append(gaps, r.width/(r.count-1))
		} else if !r.first && r.time > t.rows[i-1].time {
			gaps = append(gaps, r.time-t.rows[i-1].time)
		}
	}
	if gaps == nil {
		return 1
	}
	return median(gaps)
}

// median reorders the values.
func median(values []float64) float64 {
	upper := numeric.Select(values, len(values)/2)
	if len(values)%2 == 1 {
		return upper
	}
	return (upper + slices.Max(values[:len(values)/2])) / 2
}

// rounding returns the step on which the responses lie, where there are enough
// of them to show one, and otherwise the last decimal place that they use.
func (t *table) rounding(lastPlace float64) float64 {
	var values []float64
	for i, r := range t.rows {
		if r.count == 1 {
			values = append(values, t.y[i])
		}
	}
	slices.Sort(values)
	values = slices.Compact(values)
	if len(values) < 5 {
		return lastPlace
	}
	least := math.Inf(1)
	for i := 1; i < len(values); i++ {
		least = min(least, values[i]-values[i-1])
	}
	for i := 1; i < len(values); i++ {
		if steps := (values[i] - values[i-1]) / least; math.Abs(steps-math.Round(steps)) > 1e-4 {
			return lastPlace
		}
	}
	return least
}

// newMatrix returns rows of zeros that share one allocation.
func newMatrix(rows, columns int) [][]float64 {
	m, values := make([][]float64, rows), make([]float64, rows*columns)
	for i := range m {
		m[i] = values[i*columns : (i+1)*columns : (i+1)*columns]
	}
	return m
}

// borrowed is a matrix of zeros whose memory is used again once it is released.
type borrowed struct {
	rows   [][]float64
	values []float64
}

var spareMatrices = sync.Pool{New: func() any { return new(borrowed) }}

func borrowMatrix(rows, columns int) *borrowed {
	b, _ := spareMatrices.Get().(*borrowed)
	b.values, b.rows = append(b.values[:0], make([]float64, rows*columns)...), b.rows[:0]
	for i := range rows {
		b.rows = append(b.rows, b.values[i*columns:(i+1)*columns:(i+1)*columns])
	}
	return b
}

func (b *borrowed) release() { spareMatrices.Put(b) }
