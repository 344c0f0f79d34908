package kernel

import (
	"math"
	"slices"
	"strconv"
)

// Sizes from smallestPlain up to largestPlain are those that the kernel spells.
const smallestPlain, largestPlain = 1e-4, 1e15

// AppendPlain is strconv.AppendFloat(b, x, 'f', -1, 64), in a quarter of the time (BenchmarkAppendPlain).
// With strconv, long answers spend more on spelling their numbers than on all else.
func AppendPlain(b []byte, x float64) []byte {
	if size := math.Abs(x); !Vectorised || !(size >= smallestPlain && size < largestPlain) {
		return strconv.AppendFloat(b, x, 'f', -1, 64)
	}
	if cap(b)-len(b) < plainRoom {
		b = slices.Grow(b, plainRoom)
	}
	return b[:len(b)+spell(&b[:len(b)+1][len(b)], x)]
}

// plainRoom is the most that the kernel writes.
const plainRoom = 24
