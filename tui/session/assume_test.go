package session

import "testing"

func TestLadder(t *testing.T) {
	for _, c := range [][3]float64{{1, 0.7, 1.5}, {2, 1.5, 3}, {7, 5, 10}, {0.1, 0.07, 0.15}, {3.125, 3, 5}, {1e-7, 7e-8, 1.5e-7}} {
		if down, up := nextRung(c[0], -1), nextRung(c[0], 1); down != c[1] || up != c[2] {
			t.Errorf("around %v: %v and %v, want %v and %v", c[0], down, up, c[1], c[2])
		}
	}
}
