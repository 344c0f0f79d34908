package inverse

import (
	"math"
	"slices"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/drift"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

const (
	windowRows    = 8   // the gaps between rows that are examined, or passed over, together
	neighbourRows = 4   // on each side of a window, whose responses also count as its own
	gridPoints    = 256 // the most that are sampled at once
)

// window is a few rows of a series.
type window struct {
	times  []float64
	ys     numeric.Interval // of the responses in and around it
	widest float64          // gap between the times
	unread float64          // the widest gap between the rows, of which the times may be only some
}

func (s *series) newWindows() (windows []window) {
	rows := dataset.Along(s.rows(), s.axis)
	if len(rows) == 0 {
		return []window{{times: []float64{s.inside.From, s.last}, ys: numeric.Everything()}}
	}
	for from, to := 0, 0; to < len(rows); from = to - 1 {
		stride := s.stride(len(rows) - from)
		to = min(from+windowRows*stride+1, len(rows))
		w := window{ys: numeric.Exactly(rows[from].Y)}
		around := rows[max(from-neighbourRows, 0):min(to+neighbourRows, len(rows))]
		for i, row := range around {
			w.ys = numeric.Between(min(w.ys.Lo, row.Y), max(w.ys.Hi, row.Y))
			w.unread = max(w.unread, row.Point[s.axis]-around[max(i-1, 0)].Point[s.axis])
		}
		for i := from; i < to; i += stride {
			w.times = append(w.times, rows[i].Point[s.axis])
		}
		w.times = append(w.times, rows[to-1].Point[s.axis])
		if from == 0 {
			w.times = append(w.times, s.inside.From)
		}
		if to == len(rows) {
			w.times = append(w.times, s.last)
		}
		for _, step := range s.result.Series.Found.Steps {
			if step.Time > slices.Min(w.times) && step.Time <= slices.Max(w.times) {
				w.times = append(w.times, s.justBefore(step.Time), step.Time)
			}
		}
		w.times = slices.Compact(slices.Sorted(slices.Values(w.times)))
		for i := 1; i < len(w.times); i++ {
			w.widest = max(w.widest, w.times[i]-w.times[i-1])
		}
		if !s.followsRows() || s.section.Steps(numeric.Between(w.times[0], w.times[len(w.times)-1])) > 4*windowRows {
			w.ys = numeric.Everything()
		}
		windows = append(windows, w)
	}
	return windows
}

// stride returns how many rows make one step of a grid, among those with so many after them.
// A long series sees its older rows as blocks, and each block gets two steps at least.
func (s *series) stride(age int) int {
	if !s.result.Series.Learned || len(s.result.Shown) <= drift.ExactRows {
		return 1
	}
	return max(age/256, 1)
}

// followsRows reports whether the line must pass near the rows: it does if the
// drift and the noise were learned from them, and they are all on the line.
func (s *series) followsRows() bool {
	r := s.result
	apart := slices.ContainsFunc(r.Data.Others(s.slice), func(v int) bool { return v != r.Series.Timeline.Track })
	return r.Series.Learned && !r.Settings.Stated() && r.Settings.Noise.Kind() != regression.KnownNoise &&
		r.Settings.Series.Drift.Stretch == 0 && r.Data.Spec.Errors == "" && !apart
}

// near returns grids for the parts of the data in which the mean or a band could be at their value. The widest gauge is the last.
func (s *series) near(gauges []gauge) (grids [][]float64) {
	widest := gauges[len(gauges)-1]
	now := centre(s.at(s.last).Predictive)
	swing, steepest := s.swing()
	// Between two rows, the bands stray no further than a forecast does across such a gap. The room allowed is
	// that for the mean to stray from the rows, as much for a band to stray from the mean, and what the seasons could add unseen.
	strays := map[float64]float64{}
	for _, w := range s.windows() {
		gap := s.spacing * math.Exp2(math.Ceil(math.Log2(max(w.widest/s.spacing, 1))))
		if at := s.at(s.last + gap); strays[gap] == 0 && at != nil {
			lower, upper := widest.band.distribution(at.Predictive).Interval(max(s.result.Settings.Level, 0.95))
			mean := centre(at.Predictive)
			strays[gap] = max(upper-mean, mean-lower) + max(math.Abs(mean-now)-swing, 0)
		}
		scale := 1.0
		if growth := s.result.Series.Found.Growth; growth > 0 {
			scale = math.Pow(max(math.Abs(w.ys.Hi/now), 1), min(2*growth, 1))
		}
		room := scale * (2*strays[gap] + min(swing, steepest*w.unread))
		if widest.y < w.ys.Lo-room || widest.y > w.ys.Hi+room {
			continue
		}
		xs := s.fill(w.times, 2, s.wave)
		if coarse := s.fill(w.times, 2, 0); len(xs) > 3*len(coarse) && s.clear(gauges, w.times, 3*scale*swing) {
			xs = coarse
		}
		for ; len(xs) > 1; xs = xs[min(gridPoints, len(xs))-1:] {
			grids = append(grids, xs[:min(gridPoints, len(xs))])
		}
	}
	return grids
}

// swing returns how far the mean moves in a cycle, and its steepest slope there.
func (s *series) swing() (swing, steepest float64) {
	if s.period == 0 {
		return 0, 0
	}
	cycle := s.firstCycle()
	ys := means(cycle)
	for i := 1; i < len(ys); i++ {
		steepest = max(steepest, math.Abs(ys[i]-ys[i-1])/(cycle[i].x-cycle[i-1].x))
	}
	return slices.Max(ys) - slices.Min(ys), steepest
}

// clear reports whether the mean and each edge stay on one side of the value at some times, by more than a distance.
func (s *series) clear(gauges []gauge, times []float64, distance float64) bool {
	if !numeric.Finite(distance) {
		return false
	}
	first := s.at(times[0])
	for _, g := range gauges {
		want := g.margins(first)
		for _, x := range times {
			at := s.at(x)
			for _, shift := range [2]float64{-distance, distance} {
				if got := (gauge{s, g.y + shift, g.band}).margins(at); !(got[0]*want[0] > 0 && got[1]*want[1] > 0) {
					return false
				}
			}
		}
	}
	return true
}
