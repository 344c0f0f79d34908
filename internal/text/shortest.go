package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Sizes from smallestPlain up to largestPlain are spelled without an exponent.
const smallestPlain, largestPlain = 1e-4, 1e15

var powersOfFive = func() (powers [22]uint64) {
	powers[0] = 1
	for k := 1; k < len(powers); k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()

// appendPlain is strconv.AppendFloat(b, x, 'f', -1, 64) for the plain sizes, in half the time (BenchmarkAppendExact).
// Long answers spend more on spelling their numbers than on finding them.
func appendPlain(b []byte, x float64) []byte {
	digits, decimals := shortest(math.Abs(x))
	var padded [48]byte // the digits end at 24
	binary.LittleEndian.PutUint64(padded[0:], zeros|digits/1e16<<56)
	binary.LittleEndian.PutUint64(padded[8:], eightDigits(digits/1e8%1e8))
	binary.LittleEndian.PutUint64(padded[16:], eightDigits(digits%1e8))
	first, point, end := 7, 24-decimals, 24
	if digits < 1e16 {
		first++
	}
	first = min(first, point-1)
	for end > point && padded[end-1] == '0' {
		end--
	}
	b = slices.Grow(b, 48)
	out, at := b[len(b):][:48], 0
	out[0] = '-'
	if x < 0 {
		at++
	}
	*(*[16]byte)(out[at:]) = [16]byte(padded[first:]) // whole blocks are quicker to move than exact lengths
	at += point - first
	if end > point {
		out[at] = '.'
		*(*[24]byte)(out[at+1:]) = [24]byte(padded[point:])
		at += 1 + end - point
	}
	return b[:len(b)+at]
}

// shortest returns the 16 or 17 digits, with as many trailing zeros as can be, that read back as x once they have that many decimals.
// It is Giulietti's Schubfach method, which for plain sizes is exact in 128 bits.
func shortest(x float64) (digits uint64, decimals int) {
	raw := math.Float64bits(x)
	mantissa, exponent := raw&(1<<52-1)|1<<52, int(raw>>52)-1075
	// At this many decimals, neighbouring floats are 1 to 10 last places apart. 78913/2¹⁸ is log₁₀2.
	decimals = -(exponent * 78913 >> 18)
	gap, shift := powersOfFive[decimals], uint(-exponent-decimals)&63
	high, low := bits.Mul64(mantissa, gap)
	digits = high<<(64-shift) | low>>shift
	one := uint64(1) << shift // a last place, in the units of the gap
	fraction := low & (one - 1)
	// The gap is odd, so no candidate is exactly half way to a neighbour. The gap below a power of two
	// is narrower, but a plain power of two has so few digits that it is its own candidate.
	switch aboveTen := digits%10*one + fraction; {
	case 2*aboveTen < gap:
		return digits - digits%10, decimals
	case 2*(10*one-aboveTen) < gap:
		return digits - digits%10 + 10, decimals
	case 2*fraction+digits&1 > one: // a tie goes to even
		return digits + 1, decimals
	default:
		return digits, decimals
	}
}

const zeros = 0x3030303030303030

// eightDigits returns the characters of n < 10⁸, first in the lowest byte. Each step halves the digits in every lane.
func eightDigits(n uint64) uint64 {
	fours := n/1e4 | n%1e4<<32
	hundreds := fours * 10486 >> 20 & 0x7f0000007f
	twos := hundreds | (fours-100*hundreds)<<16
	tens := twos * 103 >> 10 & 0x000f000f000f000f
	return zeros | tens | (twos-10*tens)<<8
}
