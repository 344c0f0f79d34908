package audit

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/credible/credible/plotdata"
)

const (
	maxScore  = 6 // scores are clipped here, so that a stray draw cannot outweigh the rest
	quantiles = 49
	divisions = 12 // between one quantile and the next
	cells     = 2048
)

// scorer maps values to normal scores, by interpolating between exact ones.
type scorer struct {
	values, scores []float64
	// The values within three standard scores are cut into equal cells, and the two end cells take the rest.
	origin, scale float64
	guide         [cells + 1]uint16 // how many values are in the cells before each
}

func newScorer(d exact) *scorer {
	s := &scorer{}
	for _, z := range (plotdata.Range{Min: -maxScore, Max: maxScore}).Grid(quantiles) {
		x := d.Quantile(math.Erfc(-z/math.Sqrt2) / 2)
		for k, last := 1, len(s.values)-1; k < divisions && last >= 0; k++ { // probabilities cost much less than quantiles
			between := s.values[last] + (x-s.values[last])*float64(k)/divisions
			score := mathext.NormalQuantile(min(max(d.CDF(between), 0), 1))
			s.values, s.scores = append(s.values, between), append(s.scores, min(max(score, s.scores[last]), z))
		}
		s.values, s.scores = append(s.values, x), append(s.scores, z)
	}
	s.origin = s.values[len(s.values)/4]
	s.scale = cells / (s.values[len(s.values)*3/4] - s.origin)
	for _, x := range s.values {
		s.guide[s.cell(x)+1]++
	}
	for i := range cells {
		s.guide[i+1] += s.guide[i]
	}
	return s
}

func (s *scorer) cell(x float64) int {
	switch at := (x - s.origin) * s.scale; {
	case at >= cells:
		return cells - 1
	case at > 0:
		return int(at)
	default:
		return 0
	}
}

func (s *scorer) score(x float64) float64 {
	cell := s.cell(x)
	at := int(s.guide[cell])
	if within := s.values[at:s.guide[cell+1]]; len(within) > 0 {
		below, _ := slices.BinarySearch(within, x)
		at += below
	}
	switch at {
	case 0:
		return -maxScore
	case len(s.values):
		return maxScore
	default:
		share := (x - s.values[at-1]) / (s.values[at] - s.values[at-1])
		return s.scores[at-1] + share*(s.scores[at]-s.scores[at-1])
	}
}

// moments accumulates scores, which are bounded, so that plain sums are precise enough.
type moments struct{ count, sum, squares float64 }

func (m *moments) add(x float64) {
	m.count++
	m.sum += x
	m.squares += x * x
}

func (m *moments) mean() float64 { return m.sum / m.count }

func (m *moments) variance() float64 { return max(0, m.squares-m.sum*m.mean()) / (m.count - 1) }
