//go:build !purego

package kernel

//go:noescape
func exactProductsAVX2(high, low *[Lanes]float64, a, b *float64, length int)
