//go:build !purego

package kernel

import "math"

// binade is what spellAVX2 needs to know of the floats with one exponent.
type binade struct {
	decimals uint64 // at which neighbours are 1 to 10 last places apart
	gap      uint64 // between neighbours, in last places times 2⁶⁰
	nines    uint64 // 9 × 10^decimals, for the binades that have whole parts
	shortest uint64 // the length of "0." and the decimals
}

// firstBinade is the biased exponent of smallestPlain.
const firstBinade = 1009

var binades = func() (all [64]binade) {
	for i := range all {
		exponent := firstBinade + i - 1075
		decimals := -int(math.Floor(float64(exponent) * math.Log10(2)))
		fives := uint64(math.Ldexp(math.Pow10(decimals), -decimals))
		all[i] = binade{uint64(decimals), fives << (60 + exponent + decimals), 9 * fives << decimals, uint64(decimals + 2)}
	}
	return all
}()

// spell writes a plain number, and returns its length.
func spell(out *byte, x float64) int { return spellAVX2(out, x, &binades) }

//go:noescape
func spellAVX2(out *byte, x float64, table *[64]binade) int
