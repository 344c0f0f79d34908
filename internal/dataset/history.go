package dataset

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"sort"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/regression"
)

const (
	// maxNewest is the most rows of a long series that are kept as they are.
	maxNewest = 4096
	// maxBins is the most stretches of time that stand for the rest.
	maxBins = 16384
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
	newest [][]float64 // oldest first, as records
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
	h.oldest.Store(math.Float64bits(math.Inf(-1)))
	return h
}

func (h *history) mostBins() int   { return min(maxBins, max(2048, historyValues/h.weights)) }
func (h *history) mostNewest() int { return min(maxNewest, max(512, historyValues/32/h.weights)) }

// bin is the sums of the rows of one track in a stretch of time.
type bin struct {
	count       int
	first, last float64
	sums        []float64 // as in a record, of each value times the precision
}

type binKey struct {
	track int
	index float64
}

type bins struct {
	width float64
	byKey map[binKey]*bin
}

func (b *bins) key(track int, time float64) binKey { return binKey{track, math.Floor(time / b.width)} }

func (b *bins) add(track int, other *bin) {
	key := b.key(track, other.first)
	own := b.byKey[key]
	if own == nil {
		b.byKey[key] = other
		return
	}
	own.count += other.count
	own.first, own.last = min(own.first, other.first), max(own.last, other.last)
	floats.Add(own.sums, other.sums)
}

// keys returns the keys in order, so that sums round alike in every run.
func (b *bins) keys() []binKey {
	return slices.SortedFunc(maps.Keys(b.byKey), func(x, y binKey) int { return cmp.Or(cmp.Compare(x.index, y.index), x.track-y.track) })
}

// absorb adds bins that are no wider, on one track if they are to be pooled.
func (b *bins) absorb(other bins, pooled bool) {
	for _, key := range other.keys() {
		track := key.track
		if pooled {
			track = 0
		}
		b.add(track, other.byKey[key])
	}
}

func (b *bins) widen(width float64) {
	if width > b.width {
		old := *b
		*b = bins{width, make(map[binKey]*bin, len(old.byKey))}
		b.absorb(old, false)
	}
}

// widthFor returns the least width of bin for data with these times.
func (h *history) widthFor(a, b float64) float64 {
	reach := max(math.Abs(a-h.known), math.Abs(b-h.known), 1e-12*math.Abs(h.known), 1e-200)
	_, exponent := math.Frexp(reach / float64(h.mostBins()))
	return math.Ldexp(1, exponent)
}

func (h *history) summarise(b *batch) partial {
	times := b.values[h.timeline.Variable]
	var order ordering
	order.add(times)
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
	own, wanted := bins{h.widthFor(least, greatest), map[binKey]*bin{}}, h.newestOf(times, order)
	newest := make([][]float64, 0, len(wanted))
	records := make([]float64, 0, len(wanted)*(recordDesign+h.weights))
	add := func(from int, part regression.Batch) error {
		s := stretch{part, times[from:][:len(part.Y)], nil}
		if h.timeline.Track != NoTrack {
			s.tracks = b.values[h.timeline.Track][from:][:len(part.Y)]
		}
		s.sum(&own, order.sorted())
		for ; len(wanted) > 0 && wanted[0] < from+len(part.Y); wanted = wanted[1:] {
			start := len(records)
			records = s.appendRecord(records, wanted[0]-from)
			newest = append(newest, slices.Clip(records[start:]))
		}
		return nil
	}
	return partial{add, func() error {
		h.merge(order, own, newest)
		return nil
	}}
}

// newestOf returns the places, in order, of the rows that may be among the newest.
func (h *history) newestOf(times []float64, order ordering) []int {
	from, to := 0, len(times)
	switch {
	case !order.falls:
		from = max(0, to-h.mostNewest())
	case !order.rises:
		to = min(to, h.mostNewest())
	}
	oldest, places := math.Float64frombits(h.oldest.Load()), make([]int, 0, h.mostNewest())
	for i := from; i < to; i++ {
		if times[i] >= oldest {
			places = append(places, i)
		}
	}
	return places
}

func (h *history) merge(order ordering, own bins, newest [][]float64) {
	h.order.merge(order)
	h.bins.widen(own.width)
	h.bins.absorb(own, false)
	for len(h.bins.byKey) > h.mostBins()+2 {
		h.bins.widen(2 * h.bins.width)
	}
	if order.falls || len(newest) < h.mostNewest() || (len(h.newest) > 0 && newest[0][recordTime] < h.newest[len(h.newest)-1][recordTime]) {
		newest = append(h.newest, newest...)
		slices.SortStableFunc(newest, func(a, b []float64) int { return cmp.Compare(a[recordTime], b[recordTime]) })
		newest = newest[max(0, len(newest)-h.mostNewest()):]
		for i := 0; !order.sorted() && i < len(newest); i++ { // or a few rows would keep each batch's records alive
			newest[i] = slices.Clone(newest[i])
		}
	}
	h.newest = newest
	if len(newest) == h.mostNewest() {
		h.oldest.Store(math.Float64bits(newest[0][recordTime]))
	}
}

// stretch is some consecutive rows.
type stretch struct {
	regression.Batch
	times, tracks []float64
}

func (s *stretch) track(i int) int {
	if s.tracks == nil {
		return 0
	}
	return int(s.tracks[i])
}

func (s *stretch) appendRecord(record []float64, i int) []float64 {
	precision := 1.0
	if s.Errors != nil {
		precision = 1 / (s.Errors[i] * s.Errors[i])
	}
	record = append(record, float64(s.track(i)), precision, s.times[i], s.Y[i])
	for _, column := range s.Columns {
		record = append(record, column[i])
	}
	return record
}

// sum adds the rows to their bins. Sorted rows of one track and error go a bin at a time.
func (s *stretch) sum(to *bins, sorted bool) {
	var record []float64
	for from, next := 0, 1; from < len(s.times); from, next = next, next+1 {
		key := to.key(s.track(from), s.times[from])
		b := to.byKey[key]
		if b == nil {
			b = &bin{first: s.times[from], last: s.times[from], sums: make([]float64, recordDesign+len(s.Columns))}
			to.byKey[key] = b
		}
		if sorted && s.tracks == nil && s.Errors == nil {
			next += sort.Search(len(s.times)-next, func(i int) bool { return to.key(0, s.times[next+i]) != key })
			b.sums[recordPrecision] += float64(next - from)
			b.sums[recordTime] += floats.Sum(s.times[from:next])
			b.sums[recordY] += floats.Sum(s.Y[from:next])
			for j, column := range s.Columns {
				b.sums[recordDesign+j] += floats.Sum(column[from:next])
			}
		} else {
			record = s.appendRecord(record[:0], from)
			b.weigh(record, 1)
		}
		b.count += next - from
		b.first, b.last = min(b.first, s.times[from], s.times[next-1]), max(b.last, s.times[from], s.times[next-1])
	}
}

// weigh adds a record to the sums, or with a sign of −1 takes it out.
func (b *bin) weigh(record []float64, sign float64) {
	b.sums[recordPrecision] += sign * record[recordPrecision]
	floats.AddScaled(b.sums[recordTime:], sign*record[recordPrecision], record[recordTime:])
}

// result returns the timeline that the whole data have, with its summary. It is nil if there is
// none, or it needs an order that the rows lack.
func (h *history) result(found *Timeline) *Timeline {
	if h == nil || found == nil || found.Variable != h.timeline.Variable || h.abandoned.Load() || (found.needsOrder && !h.order.sorted()) {
		return nil
	}
	t := *found
	keys := h.bins.keys()
	shared := sharesTimes(len(h.newest), func(i int) (float64, int) { return h.newest[i][recordTime], int(h.newest[i][recordTrack]) })
	if !shared && t.Track != NoTrack {
		pooled := bins{h.bins.width, map[binKey]*bin{}}
		pooled.absorb(h.bins, true)
		h.bins, keys, t.Track = pooled, pooled.keys(), NoTrack
	}
	reading := func(track int, values []float64) regression.Reading {
		return regression.Reading{
			Time: values[recordTime], Track: track, Row: values[recordDesign:], Y: values[recordY],
			Error: 1 / math.Sqrt(values[recordPrecision]),
		}
	}
	t.Summary = make([]regression.Reading, 0, len(keys)+len(h.newest))
	for _, record := range h.newest {
		track := 0
		if shared {
			track = int(record[recordTrack])
		}
		b := h.bins.byKey[h.bins.key(track, record[recordTime])]
		b.weigh(record, -1)
		b.count--
		b.last = min(b.last, record[recordTime])
		t.Summary = append(t.Summary, reading(track, record))
	}
	for _, key := range keys {
		if b := h.bins.byKey[key]; b.count > 0 {
			floats.Scale(1/b.sums[recordPrecision], b.sums[recordTime:])
			mean := reading(key.track, b.sums)
			mean.Time = min(max(mean.Time, b.first), b.last)
			mean.Count, mean.First, mean.Last = b.count, b.first, b.last
			t.Summary = append(t.Summary, mean)
		}
	}
	return &t
}
