package kernel

// FourDots returns the dot products of x with the first len(x) values of four vectors.
func FourDots(x, a, b, c, d []float64) (p, q, r, s float64) {
	a, b, c, d = a[:len(x)], b[:len(x)], c[:len(x)], d[:len(x)]
	done := 0
	if Vectorised && len(x) >= shortest {
		done = len(x) &^ (Lanes - 1)
		p, q, r, s = fourDotsAVX2(&x[0], &a[0], &b[0], &c[0], &d[0], done)
	}
	for i := done; i < len(x); i++ {
		p, q, r, s = p+a[i]*x[i], q+b[i]*x[i], r+c[i]*x[i], s+d[i]*x[i]
	}
	return p, q, r, s
}
