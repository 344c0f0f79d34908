package dataset

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/regression"
)

// bin is the sums of the rows of one track in a stretch of time.
type bin struct {
	index       float64 // its start, in widths
	count       int
	first, last float64
	sums        []float64 // as in a record, of each value times the precision
}

// bins holds each track's bins in order of time.
type bins struct {
	width  float64
	tracks [][]*bin
	spare  []float64 // for the sums of new bins
}

func (b *bins) index(time float64) float64 { return math.Floor(time / b.width) }

func (b *bins) count() (count int) {
	for _, track := range b.tracks {
		count += len(track)
	}
	return count
}

func (b *bins) track(track int) *[]*bin {
	for len(b.tracks) <= track {
		b.tracks = append(b.tracks, nil)
	}
	return &b.tracks[track]
}

// find returns the bin that holds a time, adding one with so many sums if need be.
func (b *bins) find(track int, time float64, sums int) *bin {
	all, index := b.track(track), b.index(time)
	at := len(*all)
	if at > 0 && (*all)[at-1].index == index {
		return (*all)[at-1]
	}
	if at > 0 && (*all)[at-1].index > index {
		at = sort.Search(at, func(i int) bool { return (*all)[i].index >= index })
		if (*all)[at].index == index {
			return (*all)[at]
		}
	}
	if len(b.spare) < sums {
		b.spare = make([]float64, 32*sums)
	}
	added := &bin{index: index, first: time, last: time, sums: b.spare[:sums:sums]}
	b.spare, *all = b.spare[sums:], slices.Insert(*all, at, added)
	return added
}

// joined renumbers bins, which are in order of time, to the present width, and merges those that then coincide.
func (b *bins) joined(all []*bin) []*bin {
	kept := all[:0]
	for _, next := range all {
		next.index = b.index(next.first)
		if len(kept) == 0 || kept[len(kept)-1].index != next.index {
			kept = append(kept, next)
			continue
		}
		own := kept[len(kept)-1]
		own.count += next.count
		own.first, own.last = min(own.first, next.first), max(own.last, next.last)
		floats.Add(own.sums, next.sums)
	}
	clear(all[len(kept):])
	return kept
}

func (b *bins) widen(width float64) {
	if width > b.width {
		b.width = width
		for track, all := range b.tracks {
			b.tracks[track] = b.joined(all)
		}
	}
}

// add puts bins that are no wider into a track. Only the part of the track that they overlap is gone through.
func (b *bins) add(track int, others []*bin) {
	if len(others) == 0 {
		return
	}
	all, others := b.track(track), b.joined(others)
	from := sort.Search(len(*all), func(i int) bool { return (*all)[i].index >= others[0].index })
	to := sort.Search(len(*all), func(i int) bool { return (*all)[i].index > others[len(others)-1].index })
	overlap := slices.Concat((*all)[from:to], others)
	slices.SortStableFunc(overlap, func(x, y *bin) int { return cmp.Compare(x.index, y.index) })
	*all = slices.Replace(*all, from, to, b.joined(overlap)...)
}

func (b *bins) absorb(other bins) {
	for track, all := range other.tracks {
		b.add(track, all)
	}
}

// pool puts every track's bins on the first.
func (b *bins) pool() {
	for _, all := range b.tracks[1:] {
		b.add(0, all)
	}
	b.tracks = b.tracks[:1]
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
		b := to.find(s.track(from), s.times[from], recordDesign+len(s.Columns))
		if sorted && s.tracks == nil && s.Errors == nil {
			next += sort.Search(len(s.times)-next, func(i int) bool { return to.index(s.times[next+i]) != b.index })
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
