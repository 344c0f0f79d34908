//go:build !purego

package kernel

// fillVectorised is Fill, and reports whether the processor allowed it.
func (t *Tile) fillVectorised(a, b [][]float64) bool {
	length := len(a[0])
	whole := length &^ (Lanes - 1)
	if !Vectorised {
		return false
	}
	var starts [Rows + Columns]*float64 // a short list repeats its last vector
	for i := range Rows {
		starts[i] = &a[min(i, len(a)-1)][:length][0]
	}
	for j := range Columns {
		starts[Rows+j] = &b[min(j, len(b)-1)][:length][0]
	}
	fillAVX2(t, &starts, whole)
	for k := whole; k < length; k++ {
		for i, x := range a {
			for j, y := range b {
				t[i][j] += x[k] * y[k]
			}
		}
	}
	return true
}

// fillAVX2 needs a length that is a positive multiple of Lanes.
//
//go:noescape
func fillAVX2(t *Tile, starts *[Rows + Columns]*float64, length int)

//go:noescape
func fourDotsAVX2(x, a, b, c, d *float64, length int) (p, q, r, s float64)
