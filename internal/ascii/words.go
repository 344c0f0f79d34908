package ascii

import (
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/credible/credible/internal/kernel"
)

// A word is a uint64 that holds eight bytes of text, the first in the low bits.

const (
	eachByte = 0x0101010101010101
	allBytes = 0xff * eachByte
	highBits = 0x80 * eachByte
	lowBits  = 0x7f * eachByte
	Zeros    = '0' * eachByte // XOR with this turns digits into their values
)

// LastBytes[n] keeps the last n bytes of a word, or all eight.
var LastBytes = [16]uint64{0, 0xff << 56, 0xffff << 48, 0xffffff << 40, 0xffffffff << 32, 0xffffffffff << 24,
	0xffffffffffff << 16, 0xffffffffffffff << 8, allBytes, allBytes, allBytes, allBytes, allBytes, allBytes, allBytes, allBytes}

// WordAt returns text[at:at+8] as a word.
func WordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// matchEither sets the high bit of each byte of w that equals that byte of a or b, which are ASCII.
func matchEither(w, a, b uint64) uint64 {
	low := w & lowBits
	return highBits &^ (((low^a)+lowBits)&((low^b)+lowBits) | w)
}

// NonDigits takes a word XOR [Zeros], and sets the high bit of its first byte that
// was not a digit. It may set those of later bytes too.
func NonDigits(w uint64) uint64 { return (w + 0x76*eachByte | w) & highBits }

// FirstMarked is the index of the first byte with its high bit set, or 8.
func FirstMarked(mask uint64) int { return bits.TrailingZeros64(mask) >> 3 }

// EightDigits is the number whose decimal digits are the bytes of w.
func EightDigits(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// AppendMarks appends the position of every delimiter and line break.
func AppendMarks(marks []int32, text []byte, delimiter byte) []int32 {
	marks, at := kernel.AppendMarks(marks, text, delimiter)
	for ; at+64 <= len(text); at += 64 {
		found := markBits((*[64]byte)(text[at:]), uint64(delimiter)*eachByte)
		n, count := len(marks), bits.OnesCount64(found)
		marks = slices.Grow(marks, 64)
		// Writing eight at a time, needed or not, spares a mispredicted branch.
		for out := marks[n : n+64]; found != 0; out = out[8:] {
			eight, base := (*[8]int32)(out), int32(at)
			eight[0], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[1], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[2], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[3], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[4], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[5], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[6], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
			eight[7], found = base+int32(bits.TrailingZeros64(found)), found&(found-1)
		}
		marks = marks[:n+count]
	}
	for ; at < len(text); at++ {
		if text[at] == delimiter || text[at] == '\n' {
			marks = append(marks, int32(at))
		}
	}
	return marks
}

// markBits sets bit i if text[i] is a delimiter or a line break.
func markBits(text *[64]byte, delimiters uint64) uint64 {
	eight := func(at int) uint64 {
		const gather = 0x0002040810204081 // moves the eight high bits into the top byte
		return matchEither(WordAt(text[:], at), delimiters, '\n'*eachByte) * gather >> 56 << at
	}
	return eight(0) | eight(8) | eight(16) | eight(24) | eight(32) | eight(40) | eight(48) | eight(56)
}
