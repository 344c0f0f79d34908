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
		four := vectors(4, length+random.IntN(3))
		var dots, want [4]float64
		dots[0], dots[1], dots[2], dots[3] = FourDots(a[0], four[0], four[1], four[2], four[3])
		for k, x := range a[0] {
			for j := range want {
				want[j] += x * four[j][k]
			}
		}
		if dots != want {
			t.Fatalf("length %d: four dots %v, want %v", length, dots, want)
		}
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
