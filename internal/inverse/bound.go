package inverse

import (
	"math"
	"sync"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/regression"
)

// bound encloses the mean and the latent band on a stretch, so that the stretch need not be searched for other values.
type bound struct{ mean, band numeric.Interval }

var unbounded = bound{numeric.Everything(), numeric.Everything()}

// weights is the posterior of a curve that is a weighted sum of design columns, plus the drift of a series at one time.
type weights struct {
	posterior *regression.Posterior
	at        regression.Input
	level     float64
	// spare is the room to spare in a band, since widths add exactly only for distributions
	// of one shape. These are mixtures of slightly different ones, or in a series of very different ones.
	spare float64
	each  func() []bound
	noise float64 // the half-width of the band of noise, for an error of 1

	median bool // whether the centre is the median, which need not add as means do

	growth *regression.NoiseGrowth // nil if the noise is even
	top    float64                 // what a unit of signal may add to that half-width
}

// newWeights is the one way in which the search goes round [analysis.Result.At]. It is not for the time of a series.
func (l *line) newWeights() *weights {
	r := l.result
	size := r.Posterior.Weights()
	w := &weights{posterior: r.Posterior, level: r.Settings.Level, spare: 1.02, growth: r.Posterior.NoiseGrowth()}
	if r.Series != nil || w.growth != nil {
		w.spare = 2
	}
	if r.Transformed() {
		w.median = !r.Posterior.Noise().Known() || r.Series != nil || w.growth != nil
	}
	w.at = r.Input(dataset.Row{Point: l.slice.Held, Design: make([]float64, size)})
	zero, err := r.Posterior.Sum(w.at, 0)
	if err != nil {
		return nil
	}
	lower, upper := zero.WithNoise(1).Interval(w.level)
	w.noise = max(upper, -lower)
	if w.growth != nil { // noise is at most that at the top, times one more than the signal
		w.top = 2 * w.noise * w.growth.Top / r.Posterior.NoiseAt(w.at.Row)
		w.noise += w.top
	}
	w.each = sync.OnceValue(func() []bound {
		each := make([]bound, size)
		for j := range each {
			row := make([]float64, size)
			row[j] = 1
			each[j] = w.sum(row, 0)
		}
		return each
	})
	return w
}

// sum bounds one combination of the weights, with some terms of a series.
func (w *weights) sum(row []float64, terms regression.Terms) bound {
	d, err := w.posterior.Sum(regression.Input{Row: row, Time: w.at.Time, Track: w.at.Track}, terms)
	if err != nil {
		return unbounded
	}
	mean := d.Centre()
	lower, upper := d.Interval(w.level)
	if !numeric.Finite(mean + lower + upper) {
		return unbounded
	}
	rounding, reach := 1e-12*math.Abs(mean), w.spare*max(upper-mean, mean-lower)
	if w.median { // it is within a standard deviation of the mean
		rounding += w.spare * d.HalfWidth()
	}
	if w.growth != nil {
		reach += w.top * math.Abs(w.growth.Signal.Change(row))
	}
	return bound{numeric.Between(mean-rounding, mean+rounding), numeric.Between(mean-rounding-reach, mean+rounding+reach)}
}

// bound encloses the curve on r. Each power of the distance along r is bounded
// apart, so that the highest decides what happens towards infinity.
func (l *line) bound(r Range) bound {
	from, to := r.From, r.To
	if math.Abs(to-l.centre) < math.Abs(from-l.centre) {
		from, to = to, from
	}
	columns := l.section.Enclose(from, to)
	if columns == nil {
		return bound{numeric.Exactly(math.NaN()), numeric.Exactly(math.NaN())}
	}
	if l.weights == nil {
		return unbounded
	}
	var mean, band numeric.Polynomial
	terms := regression.CurveTerms // which are constant along the line
	for power, more := 0, true; more; power++ {
		var varying bound
		exact := make([]float64, len(columns))
		more = false
		for j, column := range columns {
			more = more || len(column) > power+1
			switch {
			case power >= len(column):
			case column[power].Lo == column[power].Hi:
				exact[j] = column[power].Lo
			default:
				weight := l.weights.each()[j]
				varying.mean = varying.mean.Plus(weight.mean.Times(column[power]))
				varying.band = varying.band.Plus(weight.band.Times(column[power]))
			}
		}
		joint := l.weights.sum(exact, terms)
		terms = 0
		mean = append(mean, joint.mean.Plus(varying.mean))
		band = append(band, joint.band.Plus(varying.band))
	}
	distance := numeric.Between(0, r.width())
	return bound{mean.Over(distance), band.Over(distance)}
}

// margin returns how far the band of a reading may reach beyond the latent one. There is no limit if its error varies along the line.
func (l *line) margin(of reading) float64 {
	w := l.weights
	if w == nil {
		return 0
	}
	rowError := of.rowError
	if rowError == 0 {
		if l.errorVaries() {
			return math.Inf(1)
		}
		rowError = l.result.ErrorAt(l.slice.Held)
	}
	return w.spare * w.noise * rowError / math.Sqrt(of.replicates)
}

func (l *line) errorVaries() bool {
	errors := l.result.Data.Errors
	return errors.Uses(l.axis) && !math.IsNaN(errors.At(l.slice.At(l.centre)))
}
