package numeric

import "math"

const surfaceTerms = 6

// Surface is a Chebyshev series for a very smooth function on [−1, 1]².
type Surface [surfaceTerms][surfaceTerms]float64

// NewSurface interpolates f. It returns nil unless the last terms are within a share of the first.
func NewSurface(f func(x, y float64) float64, share float64) *Surface {
	var points [surfaceTerms]float64
	for i := range points {
		points[i] = math.Cos(math.Pi * (float64(i) + 0.5) / surfaceTerms)
	}
	s := new(Surface)
	for _, x := range points {
		for _, y := range points {
			value, across, along := f(x, y)*4/(surfaceTerms*surfaceTerms), chebyshev(x), chebyshev(y)
			across[0], along[0] = 0.5, 0.5
			for i := range s {
				for j := range s[i] {
					s[i][j] += value * across[i] * along[j]
				}
			}
		}
	}
	const last = surfaceTerms - 1
	var tail float64
	for i := range s {
		tail += math.Abs(s[i][last]) + math.Abs(s[last][i])
	}
	if !(tail <= share*math.Abs(s[0][0])) {
		return nil
	}
	return s
}

func chebyshev(x float64) [surfaceTerms]float64 {
	second := 2*x*x - 1
	third := x * (2*second - 1)
	return [...]float64{1, x, second, third, 2*second*second - 1, 2*second*third - x}
}

// Mirrored returns the function at (x, y) and at (x, −y).
func (s *Surface) Mirrored(x, y float64) (at, opposite float64) {
	across, along := chebyshev(x), chebyshev(y)
	var even, odd float64
	for i := range s {
		row := &s[i]
		even += across[i] * (row[0] + row[2]*along[2] + row[4]*along[4])
		odd += across[i] * (row[1]*along[1] + row[3]*along[3] + row[5]*along[5])
	}
	return even + odd, even - odd
}
