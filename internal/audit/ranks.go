package audit

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mathext"
)

// ordering lists some values from the least to the greatest. An entry has the value's place in
// its low bits, which are enough for maxValues, and a coarse key in the rest.
type ordering struct {
	values  []float64
	entries []uint64
}

const (
	placeBits = 28
	digitBits = 12
	digits    = (64 - placeBits) / digitBits
)

func place(entry uint64) uint64 { return entry & (1<<placeBits - 1) }

// sortKey orders numbers as integers, with −0 as 0.
func sortKey(x float64) uint64 {
	raw := math.Float64bits(x + 0)
	return raw ^ (uint64(int64(raw)>>63) | 1<<63)
}

// sort returns an ordering that lasts until the auditor's next. It is a radix sort of the
// coarse keys, which leaves few values to compare, and is several times as fast as [slices.Sort].
func (a *auditor) sort(values []float64) ordering {
	least, greatest := uint64(math.MaxUint64), uint64(0)
	for _, x := range values {
		least, greatest = min(least, sortKey(x)), max(greatest, sortKey(x))
	}
	spare := bits.LeadingZeros64(greatest-least) & 63
	entries, moved := a.entries[:len(values)], a.moved[:len(values)]
	var starts [digits][1 << digitBits]uint32
	for i, x := range values {
		key := (sortKey(x) - least) << spare >> placeBits
		entries[i] = key<<placeBits | uint64(i)
		starts[0][key%(1<<digitBits)]++
		starts[1][key>>digitBits%(1<<digitBits)]++
		starts[2][key>>(2*digitBits)]++
	}
	for d := range starts {
		distribute(moved, entries, &starts[d], uint(placeBits+d*digitBits))
		entries, moved = moved, entries
	}
	for from, to := 0, 0; from < len(entries); from = to {
		to = endOfKey(entries, from)
		if to-from > 1 {
			slices.SortFunc(entries[from:to], func(a, b uint64) int { return cmp.Compare(values[place(a)], values[place(b)]) })
		}
	}
	return ordering{values, entries}
}

// distribute sorts entries stably by the digit at a shift, given the count of each digit.
func distribute(to, from []uint64, counts *[1 << digitBits]uint32, shift uint) {
	var start uint32
	for digit, count := range counts {
		counts[digit] = start
		start += count
	}
	for _, entry := range from {
		next := &counts[entry>>(shift&63)%(1<<digitBits)]
		to[*next] = entry
		*next++
	}
}

// endOfKey returns where the entries that share one's coarse key end.
func endOfKey(entries []uint64, from int) int {
	to := from + 1
	for to < len(entries) && entries[to]>>placeBits == entries[from]>>placeBits {
		to++
	}
	return to
}

func (o ordering) at(rank int) float64 { return o.values[place(o.entries[rank])] }

// quantile returns the least value with at least a share p at or below it.
func (o ordering) quantile(p float64) float64 {
	return o.at(int(math.Ceil(p*float64(len(o.values)))) - 1)
}

// interpolate returns a quantile as R and NumPy define it by default.
func (o ordering) interpolate(p float64) float64 {
	whole, part := math.Modf(p * float64(len(o.values)-1))
	below, above := o.at(int(whole)), o.at(min(int(whole)+1, len(o.values)-1))
	return below + part*(above-below)
}

// normalise replaces each value by the normal score of its rank. Ties share their mean rank.
func (o ordering) normalise() {
	for from, to := 0, 1; from < len(o.entries); from, to = to, to+1 {
		for to < len(o.entries) && o.entries[to]>>placeBits == o.entries[from]>>placeBits && o.at(to) == o.at(from) {
			to++
		}
		rank := float64(from+1+to) / 2
		score := mathext.NormalQuantile((rank - 0.375) / (float64(len(o.values)) + 0.25))
		for _, entry := range o.entries[from:to] {
			o.values[place(entry)] = score
		}
	}
}
