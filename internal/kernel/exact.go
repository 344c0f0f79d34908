package kernel

// Lanes is how many float64 values a vector register holds.
const Lanes = 4

// ExactProducts sums the products of the first values of a and b in Lanes separate
// double-doubles, whose parts it sets. It returns how many values it took, which may be none.
func ExactProducts(high, low *[Lanes]float64, a, b []float64) (done int) {
	done = len(a) &^ (Lanes - 1)
	if !Vectorised || done == 0 {
		return 0
	}
	exactProductsAVX2(high, low, &a[0], &b[:done][0], done)
	return done
}
