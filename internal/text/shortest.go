package text

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// Sizes from smallestPlain up to largestPlain are spelled without an exponent.
const smallestPlain, largestPlain = 1e-4, 1e15

var powersOfFive = func() (powers [32]uint64) {
	powers[0] = 1
	for k := 1; k <= 20; k++ {
		powers[k] = 5 * powers[k-1]
	}
	return powers
}()

// appendPlain is strconv.AppendFloat(b, x, 'f', -1, 64) for the plain sizes, in under half the time (BenchmarkAppendExact).
// Long answers spend more on spelling their numbers than on finding them. It avoids branches that depend on the digits.
func appendPlain(b []byte, x float64) []byte {
	size := math.Abs(x)
	digits, decimals := shortest(size)
	length := 17 + bit(digits >= 1e16)
	length = max(length, decimals+2)
	digits += 9 * uint64(int64(size)) * powersOfFive[decimals&31] << (decimals & 31) // makes a 0 where the point will go
	top, upper := digits/1e16, digits/1e8
	first := zeros | top/10<<48 | top%10<<56
	second, third := eightDigits(upper-top*1e8), eightDigits(digits-upper*1e8)

	b = slices.Grow(b, 32)
	out, sign := (*[32]byte)(b[len(b):][:32]), int(math.Float64bits(x)>>63)
	end := sign + length
	out[0] = '-'
	binary.LittleEndian.PutUint64(out[sign:], first>>(8*uint(24-length)&63))
	binary.LittleEndian.PutUint64(out[end-16:], second)
	binary.LittleEndian.PutUint64(out[end-8:], third)
	out[end-decimals-1] = '.'

	trailing := bits.LeadingZeros64(third^zeros) / 8
	if trailing == 8 {
		trailing += bits.LeadingZeros64(second^zeros) / 8
	}
	if trailing >= decimals {
		trailing = decimals + 1
	}
	return b[:len(b)+end-trailing]
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// shortest returns the 16 or 17 digits, with as many trailing zeros as can be, that read back as x once they have that many decimals.
// It is Giulietti's Schubfach method, which for plain sizes is exact in 128 bits.
func shortest(x float64) (digits uint64, decimals int) {
	raw := math.Float64bits(x)
	mantissa, exponent := raw&(1<<52-1)|1<<52, int(raw>>52)-1075
	// At this many decimals, neighbouring floats are 1 to 10 last places apart. 78913/2¹⁸ is log₁₀2.
	decimals = -(exponent * 78913 >> 18)
	gap, shift := powersOfFive[decimals&31], uint(-exponent-decimals)&63
	high, low := bits.Mul64(mantissa, gap)
	digits = high<<(-shift&63) | low>>shift
	one := uint64(1) << shift // a last place, in the units of the gap
	fraction := low & (one - 1)
	// A multiple of ten within half a gap is shorter than the nearest.
	// The gap is odd, so no candidate is exactly half way to a neighbour. The gap below a power of two
	// is narrower, but a plain power of two has so few digits that it is its own candidate.
	units := digits % 10
	aboveTen := units*one + fraction
	nearest := digits + uint64(bit(2*fraction+digits&1 > one)) // a tie goes to even
	down, up := uint64(bit(2*aboveTen < gap)), uint64(bit(2*(10*one-aboveTen) < gap))
	return nearest + (down|up)*(digits-units+10*up-nearest), decimals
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
