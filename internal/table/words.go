package table

import (
	"encoding/binary"
	"math/bits"
)

// These helpers treat a uint64 as eight bytes of text, the first in the low bits.

const (
	eachByte = 0x0101010101010101
	allBytes = 0xff * eachByte
	highBits = 0x80 * eachByte
	lowBits  = 0x7f * eachByte
	zeros    = '0' * eachByte
)

func wordAt(text []byte, at int) uint64 { return binary.LittleEndian.Uint64(text[at : at+8]) }

// matchEither sets the high bit of each byte of w that equals that byte of a or b, which are ASCII.
func matchEither(w, a, b uint64) uint64 {
	low := w & lowBits
	return highBits &^ (((low^a)+lowBits)&((low^b)+lowBits) | w)
}

// nonDigits takes text XOR zeros and sets the high bit of the first byte that was not a digit, at least.
func nonDigits(w uint64) uint64 { return (w + 0x76*eachByte | w) & highBits }

// firstMarked is the index of the first byte with its high bit set, or 8.
func firstMarked(mask uint64) int { return bits.TrailingZeros64(mask) >> 3 }

// eightDigits is the number whose decimal digits are the bytes of w.
func eightDigits(w uint64) uint64 {
	w = w * (10<<8 + 1) >> 8 & 0x00ff00ff00ff00ff
	w = w * (100<<16 + 1) >> 16 & 0x0000ffff0000ffff
	return w * (10000<<32 + 1) >> 32
}

// indexEither finds the next a or b from at, or len(text).
func indexEither(text []byte, at int, a, b byte) int {
	for ; at+8 <= len(text); at += 8 {
		if found := matchEither(wordAt(text, at), uint64(a)*eachByte, uint64(b)*eachByte); found != 0 {
			return at + firstMarked(found)
		}
	}
	for at < len(text) && text[at] != a && text[at] != b {
		at++
	}
	return at
}

// indexBlank finds the next space, tab or line break from at. There must be one.
func indexBlank(text []byte, at int) int {
	for ; at+8 <= len(text); at += 8 {
		w := wordAt(text, at)
		if low := (w - '!'*eachByte) &^ w & highBits; low != 0 {
			at += firstMarked(low)
			break
		}
	}
	for text[at] != '\n' && !isBlank(text[at]) {
		at++
	}
	return at
}
