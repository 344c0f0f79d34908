package regression

import "math"

// RSquared returns the share of the response's variation that least squares explains, with each row weighted by 1/error².
// The variation is about the mean if the first column is all ones, and otherwise about zero. It is NaN if there is none.
// It takes no account of a prior, a series or uneven noise.
func (s *Solver) RSquared() float64 {
	f := s.rows()
	fitted := f.response
	if f.rank() > 0 && f.pivots[0] == 0 && f.spreads[0] == 0 && math.Abs(f.columns[0][0].Hi/f.ones[0].Hi-1) <= roundingMargin {
		fitted = fitted[1:]
	}
	explained := fitted.Dot(fitted).Hi
	total := explained + f.residual.Hi
	if math.Sqrt(total/f.totalWeight) <= roundingMargin*f.rmsResponse {
		return math.NaN()
	}
	return explained / total
}
