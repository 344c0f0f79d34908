package numeric

import "math"

// Within ±normalReach, the normal distribution function is read from Taylor polynomials about evenly spaced points.
const (
	normalReach = 9
	normalSteps = 32 // in one standard deviation
)

var normalTable = func() (table [2*normalReach*normalSteps + 1][8]float64) {
	for i := range table {
		z, terms := float64(i)/normalSteps-normalReach, &table[i]
		terms[0], terms[1] = exactNormal(z)
		for k := 1.0; k < 7; k++ { // from Φ″ = −zΦ′
			terms[int(k)+1] = -(z*k*terms[int(k)] + (k-1)*terms[int(k)-1]) / (k * (k + 1))
		}
	}
	return table
}()

func exactNormal(z float64) (cdf, density float64) {
	return math.Erfc(-z/math.Sqrt2) / 2, math.Exp(-z*z/2) / (math.Sqrt2 * math.SqrtPi)
}

// Normal returns the standard normal distribution function and density, several times as fast as [math.Erfc] and [math.Exp].
// Both have about thirteen digits within three standard deviations, and at least nine anywhere.
func Normal(z float64) (cdf, density float64) {
	if !(math.Abs(z) < normalReach) {
		return exactNormal(z)
	}
	// The sum is so large that it rounds to a step, and its last bits count the steps from −normalReach.
	const shift = 1<<52/normalSteps + normalReach
	nearest := z + shift
	t, d := &normalTable[uint16(math.Float64bits(nearest))], z-(nearest-shift)
	d2 := d * d
	d4 := d2 * d2
	cdf = t[0] + (d*t[1] + d2*(t[2]+d*t[3]) + d4*(t[4]+d*t[5]+d2*(t[6]+d*t[7])))
	density = t[1] + (2*d*t[2] + d2*(3*t[3]+4*d*t[4]) + d4*(5*t[5]+6*d*t[6]+7*d2*t[7]))
	return cdf, density
}
