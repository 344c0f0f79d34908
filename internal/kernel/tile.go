package kernel

import "gonum.org/v1/gonum/floats"

// The size of a tile. With its twelve sums, three operands and a fourth that changes, it fills sixteen vector registers.
const (
	Rows    = 3
	Columns = 4
)

// shortest is the least length that repays the setting up of the vector loop.
const shortest = 8

// Tile holds the dot product of each of some vectors with each of some others.
type Tile [Rows][Columns]float64

// Fill sets t[i][j] to a[i]·b[j], and leaves the rest undefined. It takes 1 to Rows vectors
// in a and 1 to Columns in b, all of one length.
func (t *Tile) Fill(a, b [][]float64) {
	if len(a[0]) < shortest || !t.fillVectorised(a, b) {
		t.fillPortably(a, b)
	}
}

func (t *Tile) fillPortably(a, b [][]float64) {
	for i, x := range a {
		for j, y := range b {
			t[i][j] = floats.Dot(x, y)
		}
	}
}
