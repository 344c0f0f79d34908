package dataset

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"sort"
)

const (
	bucketBits  = 10        // a window is divided into 2^10 buckets
	maxKeptKeys = 1_200_000 // by all the windows of one pass
	guessMargin = 0.025     // the share of a sample on each side of a rank that its first window spans
)

// key orders as the float64 that it stands for does.
type key uint64

func keyOf(x float64) key {
	b := math.Float64bits(x + 0) // adding 0 turns −0 into 0
	return key(b ^ (uint64(int64(b)>>63) | 1<<63))
}

func (k key) value() float64 {
	return math.Float64frombits(uint64(k) ^ (uint64(int64(^k)>>63) | 1<<63))
}

// rankSearch finds the exact values at some ranks of a series, in bounded memory. Each pass counts the values in and
// between some windows, and then either reads off a rank or narrows its window. A sample only places the first windows.
type rankSearch struct {
	found   map[int]float64 // by rank, from 0
	pending []int
	windows []*window // sorted and separate
	gaps    []int     // counts the values just below each window, and then those above the last
}

// span is the keys from first to last.
type span struct{ first, last key }

type window struct {
	span
	shift   int // turns a distance from first into a bucket
	buckets []bucket
	count   int
	kept    []key // every key in the window, unless count exceeds room
	room    int
}

type bucket struct {
	span
	count int
}

// newRankSearch looks for ranks among count values, of which a sorted sample is given.
func newRankSearch(ranks []int, count int, sample []float64) *rankSearch {
	s := &rankSearch{found: map[int]float64{}, pending: ranks}
	at := func(share float64) key { return keyOf(sample[int(share*float64(len(sample)-1))]) }
	var spans []span
	for _, rank := range ranks {
		share, guess := float64(rank)/float64(count), span{0, math.MaxUint64}
		if share > guessMargin {
			guess.first = at(share - guessMargin)
		}
		if share < 1-guessMargin {
			guess.last = at(share + guessMargin)
		}
		switch rank {
		case 0:
			guess.last = at(0)
		case count - 1:
			guess.first = at(1)
		}
		spans = append(spans, guess)
	}
	s.watch(spans)
	return s
}

// watch sets the windows of the next pass, joining spans that overlap.
func (s *rankSearch) watch(spans []span) {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.first, b.first) })
	s.windows = nil
	for _, next := range spans {
		if end := len(s.windows) - 1; end >= 0 && next.first <= s.windows[end].last {
			s.windows[end].last = max(s.windows[end].last, next.last)
		} else {
			s.windows = append(s.windows, &window{span: next, buckets: make([]bucket, 1<<bucketBits)})
		}
	}
	for _, w := range s.windows {
		w.shift = max(0, bits.Len64(uint64(w.last-w.first))-bucketBits)
	}
	s.gaps = make([]int, len(s.windows)+1)
}

// sift sorts some values into the gaps and windows. It only reads the search, and returns the step that updates it.
func (s *rankSearch) sift(values []float64) (merge func()) {
	if len(s.windows) == 0 {
		return func() {}
	}
	gaps, inside := make([]int, len(s.gaps)), make([][]key, len(s.windows))
	for _, x := range values {
		k, at := keyOf(x), 0
		for n := len(s.windows); n > 0; n /= 2 { // a binary search without branches, which random values would defeat
			_, beyond := bits.Sub64(uint64(s.windows[at+n/2].last), uint64(k), 0)
			at += int(beyond) * (n - n/2)
		}
		if w := s.windows[min(at, len(s.windows)-1)]; k-w.first <= w.last-w.first {
			inside[at] = append(inside[at], k)
		} else {
			gaps[at]++
		}
	}
	return func() {
		for i, count := range gaps {
			s.gaps[i] += count
		}
		for i, keys := range inside {
			s.windows[i].add(keys)
		}
	}
}

func (w *window) add(keys []key) {
	for _, k := range keys {
		c := &w.buckets[(k-w.first)>>w.shift]
		if c.count == 0 {
			c.span = span{k, k}
		}
		c.span = span{min(c.first, k), max(c.last, k)}
		c.count++
	}
	w.count += len(keys)
	if w.count > w.room {
		w.kept = nil
		return
	}
	if w.kept == nil {
		w.kept = make([]key, 0, w.room)
	}
	w.kept = append(w.kept, keys...)
}

// narrow ends a pass.
func (s *rankSearch) narrow() {
	var pending []int
	var spans []span
	for _, rank := range s.pending {
		if where := s.locate(rank); where.first >= where.last {
			s.found[rank] = where.first.value()
		} else {
			pending, spans = append(pending, rank), append(spans, where)
		}
	}
	s.pending = pending
	s.watch(spans)
}

// locate returns the narrowest span that is known to hold a rank.
func (s *rankSearch) locate(rank int) span {
	var from key
	for i, w := range s.windows {
		if rank < s.gaps[i] {
			return span{from, w.first - 1}
		}
		rank -= s.gaps[i]
		if rank < w.count {
			return w.locate(rank)
		}
		rank -= w.count
		from = w.last + 1
	}
	return span{from, math.MaxUint64}
}

func (w *window) locate(rank int) span {
	at := 0
	for ; rank >= w.buckets[at].count; at++ {
		rank -= w.buckets[at].count
	}
	switch c := w.buckets[at]; {
	case rank == 0:
		return span{c.first, c.first}
	case rank == c.count-1:
		return span{c.last, c.last}
	case w.kept == nil || c.first == c.last:
		return c.span
	default:
		var keys []key
		for _, k := range w.kept {
			if k-c.first <= c.last-c.first {
				keys = append(keys, k)
			}
		}
		slices.Sort(keys)
		return span{keys[rank], keys[rank]}
	}
}

// distinctSet gathers a series' distinct values. Beyond MaxRows of them it keeps those that hash lowest,
// which depends on neither the order of the rows nor their number.
type distinctSet struct{ values []float64 }

func hashValue(x float64) uint64 { return hashRun(int(hashRun(int(keyOf(x)>>32)) ^ uint64(keyOf(x)))) }

func (s *distinctSet) add(values []float64) {
	limit := uint64(math.MaxUint64)
	if len(s.values) == MaxRows {
		limit = hashValue(s.values[MaxRows-1])
	}
	for _, x := range values {
		hash := hashValue(x)
		if hash > limit {
			continue
		}
		at := sort.Search(len(s.values), func(i int) bool { return hashValue(s.values[i]) >= hash })
		if at == len(s.values) || s.values[at] != x {
			s.values = slices.Insert(s.values, at, x)
			s.values = s.values[:min(len(s.values), MaxRows)]
		}
	}
}
