package report

import (
	"math"
	"slices"
	"strconv"
	"sync"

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
		if i == 0 {
			b.makeRoom(len(draws.Values))
		}
	}
	return b
}

// EncodePredictiveDraws returns a batch for [Printer.Draws], from draws of the
// curve at each row and then of a new reading at each.
func (p *Printer) EncodePredictiveDraws(r *analysis.Result, rows []dataset.Row, draws analysis.Draws) (b Batch) {
	points := make([]field, len(rows))
	for k, row := range rows {
		points[k] = inputs(nil, r.Data, row.Point, r.Data.Inputs)
	}
	for i, values := range draws.Values {
		draw := field{name: "draw", kind: literalField, text: strconv.Itoa(draws.First + i)}
		for k, point := range points {
			p.add(&b, []field{draw, point, number("latent", values[k]), number("observation", values[len(rows)+k])})
			if i == 0 && k == 0 {
				b.makeRoom(len(draws.Values) * len(rows))
			}
		}
	}
	return b
}

// spareBuffers holds the memory of batches of draws that have been written.
var spareBuffers sync.Pool

// makeRoom prepares a batch that has one record for the total number like it.
func (b *Batch) makeRoom(total int) {
	if room, found := spareBuffers.Get().(*[]byte); found {
		b.encoded = append((*room)[:0], b.encoded...)
		return
	}
	b.reserve(1, total)
}

// Draws writes the next batch of draws, which must not be used afterwards.
func (p *Printer) Draws(b Batch) error {
	err := p.stream("draws", b)
	if p.part == nil { // a group's batches are kept for later
		spareBuffers.Put(&b.encoded)
	}
	return err
}

// ConcludeDraws ends the answer.
func (p *Printer) ConcludeDraws(a Answer, count int, seed uint64) error {
	return p.conclude(struct {
		Count int    `json:"count"`
		Seed  uint64 `json:"seed"`
		assumptions
	}{count, seed, a.assumptions()}, a.Notes)
}
