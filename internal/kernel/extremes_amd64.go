//go:build !purego

package kernel

// extremes covers the first values, and returns how many.
func extremes(values []float64) (least, most float64, done int) {
	done = len(values) &^ (2*Lanes - 1)
	if !Vectorised || done == 0 {
		return 0, 0, 0
	}
	least, most = extremesAVX2(&values[0], done)
	return least, most, done
}

//go:noescape
func extremesAVX2(values *float64, length int) (least, most float64)
