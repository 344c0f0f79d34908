package figure

import "github.com/credible/credible/plotdata"

// placer places values along an axis as the dashboard does. A plot.LogScale would panic at a band that reaches zero.
type placer plotdata.Scale

func (p placer) Normalize(from, to, x float64) float64 {
	return plotdata.Scale{Range: plotdata.Range{Min: from, Max: to}, Log: p.Log}.Fraction(x)
}
