package report

import (
	"math"
	"strconv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/text"
)

// Predictions describes the columns of a prediction.
type Predictions struct {
	Result    *analysis.Result
	Threshold float64        // NaN if none was asked for
	File      *dataset.Query // nil if the inputs were typed

	median bool // whether that is the centre
}

func (l Predictions) scored() bool { return l.File != nil && l.File.HasResponse }

func (l Predictions) centreName() string {
	if l.Result.Transformed() {
		return "median"
	}
	return centreName(l.Result)
}

// EncodePredictions returns a batch for [Printer.Predictions].
func (p *Printer) EncodePredictions(layout Predictions, predictions []analysis.Prediction) (b Batch) {
	level, threshold := text.Level(layout.Result.Settings.Level), text.Digits(layout.Threshold, 15)
	headings := tableHeadings{"latent " + level, "observation " + level, "latent > " + threshold, "observation > " + threshold}
	var fields []field
	layout.median = layout.centreName() == "median"
	for i := range predictions {
		if p.Format == Table {
			fields = layout.appendCells(fields[:0], &predictions[i], headings)
		} else {
			fields = layout.appendFields(fields[:0], &predictions[i], p.Format, p.Grouped())
		}
		p.add(&b, fields)
		if p.leads() && layout.File == nil && len(predictions) <= mostLeads {
			b.lead = append(b.lead, layout.predictionLead(&predictions[i]))
		}
		if layout.File != nil {
			p.rank(&b, float64(predictions[i].Line))
		}
		b.reserve(i+1, len(predictions))
	}
	return b
}

// Predictions writes the next batches of predictions.
func (p *Printer) Predictions(b ...Batch) error { return p.stream("predictions", b...) }

// ConcludePredictions ends the answer, with the score of any rows that had a response.
func (p *Printer) ConcludePredictions(a Answer, threshold float64, heldOut analysis.Score) error {
	summary := struct {
		Above   Number `json:"above"`
		HeldOut *score `json:"held_out,omitempty"`
		assumptions
	}{Above: Number(threshold), assumptions: a.assumptions()}
	if heldOut.Rows > 0 {
		summary.HeldOut = new(newScore(heldOut))
		p.say("")
		p.say("held out  %s", describeScore(heldOut, a.Result.Settings.Level))
		p.summarise(label("held out", describeScore(heldOut, a.Result.Settings.Level)))
	}
	return p.conclude(summary, a.Notes)
}

var bandNames = []string{"mean", "latent_sd", "observation_sd", "latent_lower", "latent_upper", "observation_lower", "observation_upper"}

func (l *Predictions) appendFields(fields []field, p *analysis.Prediction, format Format, grouped bool) []field {
	fields = appendInputs(fields, l.Result.Data, p.Point, l.Result.Data.Inputs)
	fields = appendNumbers(fields, bandNames,
		p.Mean, p.Latent.SD, p.Observation.SD, p.Latent.Lower, p.Latent.Upper, p.Observation.Lower, p.Observation.Upper)
	extend(&fields, "extrapolated", literalField).text = strconv.FormatBool(p.Extrapolated)
	if format == JSON || !math.IsNaN(l.Threshold) {
		fields = append(fields, number("latent_above", p.Latent.Above), number("observation_above", p.Observation.Above))
	}
	if l.median || (grouped && format == CSV) { // another group may have no mean
		fields = append(fields, number("median", p.Centre))
	}
	if l.scored() {
		extend(&fields, "observed", numberField).number = l.Result.Observed(p.Row)
	}
	return appendOrigin(fields, l.File, &p.Row)
}

// tableHeadings holds the headings that depend on the settings.
type tableHeadings struct{ latent, observation, latentAbove, observationAbove string }

func (l *Predictions) appendCells(cells []field, p *analysis.Prediction, h tableHeadings) []field {
	cells = appendRowCells(cells, l.Result.Data, l.File, l.Result.Data.Inputs, p.Row)
	scale := (p.Latent.Upper - p.Latent.Lower) / 4
	if l.scored() {
		cells = append(cells, word("observed", text.Within(l.Result.Observed(p.Row), scale)))
	}
	cells = append(cells, word(l.centreName(), text.Within(p.Centre, scale)))
	if l.Result.Transformed() {
		cells = append(cells, word("latent ±68%", text.Number(p.Latent.HalfWidth)),
			word("observation ±68%", text.Number(p.Observation.HalfWidth)))
	} else {
		cells = append(cells, word("latent sd", text.Number(p.Latent.SD)), word("observation sd", text.Number(p.Observation.SD)))
	}
	cells = append(cells,
		word(h.latent, text.Interval(p.Latent.Lower, p.Latent.Upper)),
		word(h.observation, text.Interval(p.Observation.Lower, p.Observation.Upper)))
	if !math.IsNaN(l.Threshold) {
		cells = append(cells, word(h.latentAbove, text.Percent(p.Latent.Above)),
			word(h.observationAbove, text.Percent(p.Observation.Above)))
	}
	if p.Extrapolated {
		cells = append(cells, label("", "extrapolated"))
	}
	return cells
}
