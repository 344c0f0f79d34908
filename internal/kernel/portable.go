//go:build !amd64 || purego

package kernel

// Vectorised reports whether the kernels run here.
const Vectorised = false

func (*Tile) fillVectorised(_, _ [][]float64) bool { return false }

func marks([]int32, []byte, int, byte) (count, next int) { return 0, 0 }

func decimals([]float64, []byte, []int32, []Span, int, rune) int { return 0 }

func extremes([]float64) (least, most float64, done int) { return 0, 0, 0 }

func exactProductsAVX2(_, _ *[Lanes]float64, _, _ *float64, _ int) {}

func fourDotsAVX2(_, _, _, _, _ *float64, _ int) (p, q, r, s float64) { return 0, 0, 0, 0 }

func spell(*byte, float64) int { return 0 }
