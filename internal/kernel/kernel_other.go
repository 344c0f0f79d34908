//go:build !amd64 || purego

package kernel

func (*Tile) fillVectorised(_, _ [][]float64) bool { return false }
