package report

import (
	"strconv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
)

// EncodeWeightDraws returns a batch for [Printer.Draws], from draws of each weight.
func (p *Printer) EncodeWeightDraws(r *analysis.Result, draws analysis.Draws) (b Batch) {
	names := r.Parameters()
	fields := make([]field, len(names))
	for i, values := range draws.Values {
		for j, name := range names {
			fields[j] = number(name, draws.Noise[i]) // σ, if it is learned, comes after the weights
			if j < len(values) {
				fields[j].number = values[j]
			}
		}
		p.add(&b, fields)
		b.reserve(i+1, len(draws.Values))
	}
	return b
}

// EncodePredictiveDraws returns a batch for [Printer.Draws], from draws of the
// curve at each row and then of a new reading at each.
func (p *Printer) EncodePredictiveDraws(r *analysis.Result, rows []dataset.Row, draws analysis.Draws) (b Batch) {
	for i, values := range draws.Values {
		for k, row := range rows {
			p.add(&b, []field{
				{name: "draw", kind: literalField, text: strconv.Itoa(draws.First + i)}, inputs(r.Data, row.Point, r.Data.Inputs),
				number("latent", values[k]), number("observation", values[len(rows)+k]),
			})
		}
	}
	return b
}

// Draws writes the next batch of draws.
func (p *Printer) Draws(b Batch) error { return p.stream("draws", b) }

// ConcludeDraws ends the answer.
func (p *Printer) ConcludeDraws(a Answer, count int, seed uint64) error {
	return p.conclude(struct {
		Count int    `json:"count"`
		Seed  uint64 `json:"seed"`
		assumptions
	}{count, seed, a.assumptions()}, a.Notes)
}
