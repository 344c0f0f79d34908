package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
)

// EncodeWeightDraws returns a batch for [Printer.Draws], from draws of each weight.
// It has a column for each of some weights, which is empty if the result lacks that weight.
func (p *Printer) EncodeWeightDraws(r *analysis.Result, weights []string, draws analysis.Draws) (b Batch) {
	var fields []field
	for _, name := range slices.Concat(weights, r.Parameters()[len(r.Data.Weights):]) {
		if name == "group" && p.Grouped() {
			name = "weight_group"
		}
		fields = append(fields, number(name, math.NaN()))
	}
	columns := make([]int, len(r.Data.Weights))
	for j, name := range r.Data.Weights {
		columns[j] = slices.Index(weights, name)
	}
	for i, values := range draws.Values {
		for j, column := range columns {
			fields[column].number = values[j]
		}
		if len(fields) > len(weights) { // σ, if it is learned, comes after the weights
			fields[len(weights)].number = draws.Noise[i]
		}
		p.add(&b, fields)
		b.reserve(i+1, len(draws.Values))
	}
	return b
}

// EncodePredictiveDraws returns a batch for [Printer.Draws], from draws of the
// curve at each row and then of a new reading at each.
func (p *Printer) EncodePredictiveDraws(r *analysis.Result, rows []dataset.Row, draws analysis.Draws) (b Batch) {
	points := make([]field, len(rows))
	for k, row := range rows {
		points[k] = inputs(r.Data, row.Point, r.Data.Inputs)
	}
	for i, values := range draws.Values {
		draw := field{name: "draw", kind: literalField, text: strconv.Itoa(draws.First + i)}
		for k, point := range points {
			p.add(&b, []field{draw, point, number("latent", values[k]), number("observation", values[len(rows)+k])})
			b.reserve(i*len(rows)+k+1, len(draws.Values)*len(rows))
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
