package kernel

import (
	"math/rand/v2"
	"testing"
)

// Small whole numbers make every sum exact, whatever its order.
func TestBothKernelsGiveExactSums(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	vectors := func(count, length int) [][]float64 {
		all := make([][]float64, count)
		for i := range all {
			for range length {
				all[i] = append(all[i], float64(random.IntN(2001)-1000))
			}
		}
		return all
	}
	for length := range 270 {
		a, b := vectors(1+random.IntN(Rows), length), vectors(1+random.IntN(Columns), length)
		var fastest, portable Tile
		fastest.Fill(a, b)
		portable.fillPortably(a, b)
		for i := range a {
			for j := range b {
				want := 0
				for k := range length {
					want += int(a[i][k]) * int(b[j][k])
				}
				if fastest[i][j] != float64(want) || portable[i][j] != float64(want) {
					t.Fatalf("length %d, cell %d, %d: got %v and %v, want %d", length, i, j, fastest[i][j], portable[i][j], want)
				}
			}
		}
	}
}
