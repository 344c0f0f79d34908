package dataset

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/regression"
)

const (
	// maxNewest is the most rows of a long series that are kept as they are.
	maxNewest = 4096
	// maxBins is the most stretches of time that stand for the rest.
	maxBins = 12_000
	// historyValues bounds the design values in each of those, so that a wide design has fewer.
	historyValues = 1 << 19
)

// history accumulates a summary of a series: its newest rows, and sums over equal
// bins of time. The width of a bin is a power of two that only ever doubles, so
// bins only merge, and the summary does not depend on the order of the rows.
type history struct {
	timeline  Timeline
	weights   int
	known     float64 // a time that the data have
	abandoned atomic.Bool
	oldest    atomic.Uint64 // the bits of the time below which no row can be among the newest

	order  ordering
	bins   bins
	newest *records // oldest first
}

// A record holds a row's values at these places, and then its design.
const (
	recordTrack = iota
	recordPrecision
	recordTime
	recordY
	recordDesign
)

func newHistory(earlier *Data) *history {
	h := &history{timeline: *earlier.Timeline, weights: len(earlier.Weights), known: earlier.Variables[earlier.Timeline.Variable].Min}
	h.newest = h.newRecords()
	h.oldest.Store(math.Float64bits(math.Inf(-1)))
	return h
}

func (h *history) mostBins() int   { return min(maxBins, max(2048, historyValues/h.weights)) }
func (h *history) mostNewest() int { return min(maxNewest, max(512, historyValues/32/h.weights)) }

// widthFor returns the least width of bin for data with these times.
func (h *history) widthFor(a, b float64) float64 {
	reach := max(math.Abs(a-h.known), math.Abs(b-h.known), 1e-12*math.Abs(h.known), 1e-200)
	_, exponent := math.Frexp(reach / float64(h.mostBins()))
	return math.Ldexp(1, exponent)
}

func (h *history) summarise(b *batch) partial {
	times := b.values[h.timeline.Variable]
	order := b.order(h.timeline.Variable)
	if !order.sorted() && h.timeline.needsOrder {
		h.abandoned.Store(true)
	}
	if h.abandoned.Load() {
		return partial{merge: func() error { return nil }}
	}
	least, greatest := order.first, order.last
	if !order.sorted() {
		least, greatest = slices.Min(times), slices.Max(times)
	}
	own, newest := bins{width: h.widthFor(least, greatest)}, h.newRecords()
	first, last := h.newestOf(len(times), order)
	oldest := math.Float64frombits(h.oldest.Load())
	add := func(from int, part regression.Batch) error {
		s := stretch{part, times[from:][:len(part.Y)], nil}
		if h.timeline.Track != NoTrack {
			s.tracks = b.values[h.timeline.Track][from:][:len(part.Y)]
		}
		s.sum(&own, order.sorted())
		for i := max(first-from, 0); i < min(last-from, len(part.Y)); i++ {
			if s.times[i] >= oldest {
				newest.values = s.appendRecord(newest.values, i)
			}
		}
		return nil
	}
	return partial{add, func() error {
		h.merge(order, own, newest)
		return nil
	}}
}

// newestOf returns the rows of a batch, from one up to another, that may be among the newest.
func (h *history) newestOf(rows int, order ordering) (from, to int) {
	switch {
	case !order.falls:
		return max(0, rows-h.mostNewest()), rows
	case !order.rises:
		return 0, min(rows, h.mostNewest())
	default:
		return 0, rows
	}
}

// records is rows, one after another.
type records struct {
	values []float64
	size   int // of each
}

// spareRecords lends memory to the workers.
var spareRecords = sync.Pool{New: func() any { return new(records) }}

func (h *history) newRecords() *records {
	r, _ := spareRecords.Get().(*records)
	r.values, r.size = r.values[:0], recordDesign+h.weights
	return r
}

func (r *records) count() int         { return len(r.values) / r.size }
func (r *records) at(i int) []float64 { return r.values[i*r.size : (i+1)*r.size : (i+1)*r.size] }

func (h *history) merge(order ordering, own bins, newest *records) {
	h.order.merge(order)
	h.bins.widen(own.width)
	h.bins.absorb(own)
	for h.bins.count() > h.mostBins()+2 {
		h.bins.widen(2 * h.bins.width)
	}
	kept := h.newest.count()
	if order.falls || newest.count() < h.mostNewest() || (kept > 0 && newest.at(0)[recordTime] < h.newest.at(kept - 1)[recordTime]) {
		all := slices.Collect(slices.Chunk(h.newest.values, newest.size))
		all = slices.AppendSeq(all, slices.Chunk(newest.values, newest.size))
		slices.SortStableFunc(all, func(a, b []float64) int { return cmp.Compare(a[recordTime], b[recordTime]) })
		newest = &records{slices.Concat(all[max(0, len(all)-h.mostNewest()):]...), newest.size}
	}
	spareRecords.Put(h.newest)
	h.newest = newest
	if newest.count() == h.mostNewest() {
		h.oldest.Store(math.Float64bits(newest.at(0)[recordTime]))
	}
}

// result returns the timeline that the whole data have, with its summary. It is nil if there is
// none, or it needs an order that the rows lack.
func (h *history) result(found *Timeline) *Timeline {
	if h == nil || found == nil || found.Variable != h.timeline.Variable || h.abandoned.Load() || (found.needsOrder && !h.order.sorted()) {
		return nil
	}
	t := *found
	trackAt := func(i int) (float64, int) { return h.newest.at(i)[recordTime], int(h.newest.at(i)[recordTrack]) }
	if !sharesTimes(h.newest.count(), trackAt) {
		h.bins.pool()
		t.Track = NoTrack
	}
	reading := func(track int, values []float64) regression.Reading {
		return regression.Reading{
			Time: values[recordTime], Track: track, Row: values[recordDesign:], Y: values[recordY],
			Error: 1 / math.Sqrt(values[recordPrecision]),
		}
	}
	t.Summary = make([]regression.Reading, 0, h.bins.count()+h.newest.count())
	var raw []regression.Reading
	for record := range slices.Chunk(h.newest.values, h.newest.size) {
		track := min(int(record[recordTrack]), len(h.bins.tracks)-1) // pooled bins have one
		b := h.bins.find(track, record[recordTime], len(record))
		b.weigh(record, -1)
		b.count--
		b.last = min(b.last, record[recordTime])
		raw = append(raw, reading(track, record))
	}
	for track, all := range h.bins.tracks {
		for _, b := range all {
			if b.count > 0 {
				floats.Scale(1/b.sums[recordPrecision], b.sums[recordTime:])
				mean := reading(track, b.sums)
				mean.Time = min(max(mean.Time, b.first), b.last)
				mean.Count, mean.First, mean.Last = b.count, b.first, b.last
				t.Summary = append(t.Summary, mean)
			}
		}
	}
	t.Summary = append(t.Summary, raw...)
	return &t
}
