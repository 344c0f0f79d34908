package report

import (
	"maps"
	"math"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/text"
)

// Changes describes the columns of differences or slopes.
type Changes struct {
	Predictions
	Contrast analysis.Contrast
}

// EncodeChanges returns a batch for [Printer.Predictions].
func (p *Printer) EncodeChanges(layout Changes, changes []analysis.Change) (b Batch) {
	quantity := layout.Result.DescribeContrast(layout.Contrast)
	var fields []field
	for i := range changes {
		if p.Format == Table {
			fields = layout.appendChangeCells(fields[:0], &changes[i])
		} else {
			fields = layout.appendChangeFields(fields[:0], &changes[i], quantity, p.Format)
		}
		p.add(&b, fields)
		if layout.File != nil {
			p.rank(&b, float64(changes[i].Line))
		}
		b.reserve(i+1, len(changes))
	}
	return b
}

// ConcludeChanges ends the answer, saying what its numbers are.
func (p *Printer) ConcludeChanges(a Answer, layout Changes) error {
	r, c := layout.Result, layout.Contrast
	words := r.DescribeContrast(c)
	if c.Minus != nil {
		other := c.Subtracted(make([]float64, len(r.Data.Variables)))
		words += ", against " + r.Data.Describe(other, slices.Sorted(maps.Keys(c.Minus)))
	}
	if !c.Slope {
		words += "; the observation is between two new readings"
	}
	p.say("")
	p.say("Each is the %s.", words)
	if p.part != nil {
		p.part.preface = append(p.part.preface, "answer "+words)
	}
	return p.ConcludePredictions(a, layout.Threshold, analysis.Score{})
}

func (l Changes) appendChangeFields(fields []field, c *analysis.Change, quantity string, format Format) []field {
	data := l.Result.Data
	fields = append(fields, inputs(data, c.Point, data.Inputs))
	if l.Contrast.Minus != nil {
		minus := inputs(data, l.Contrast.Subtracted(c.Point), data.Inputs)
		minus.name = "minus"
		for i := 0; format == CSV && i < len(minus.members); i++ {
			minus.members[i].name = "minus_" + minus.members[i].name
		}
		fields = append(fields, minus)
	}
	fields = append(fields, word("quantity", quantity), number("mean", c.Mean), number("latent_sd", c.Latent.SD),
		number("latent_lower", c.Latent.Lower), number("latent_upper", c.Latent.Upper), number("positive", c.Positive))
	if !l.Contrast.Slope {
		fields = append(fields, number("observation_sd", c.Observation.SD), number("observation_lower", c.Observation.Lower),
			number("observation_upper", c.Observation.Upper), number("observation_positive", c.ObservationPositive))
	}
	fields = append(fields, flag("extrapolated", c.Extrapolated))
	if format == JSON || !math.IsNaN(l.Threshold) {
		fields = append(fields, number("latent_above", c.Latent.Above))
		if !l.Contrast.Slope {
			fields = append(fields, number("observation_above", c.Observation.Above))
		}
	}
	if math.IsNaN(c.Mean) {
		fields = append(fields, number("median", c.Centre))
	} else if format == CSV { // another row or group may have no mean
		fields = append(fields, number("median", math.NaN()))
	}
	return appendOrigin(fields, l.File, &c.Row)
}

func (l Changes) appendChangeCells(cells []field, c *analysis.Change) []field {
	r, level := l.Result, text.Level(l.Result.Settings.Level)
	cells = appendRowCells(cells, r.Data, l.File, r.Data.Inputs, c.Row)
	cells = append(cells, word(r.NameContrast(l.Contrast), text.Within(c.Centre, (c.Latent.Upper-c.Latent.Lower)/4)))
	upward := "above 1"
	if !r.GivesRatios() {
		upward = "positive"
		cells = append(cells, word("sd", text.Number(c.Latent.SD)))
	}
	cells = append(cells, word("latent "+level, text.Interval(c.Latent.Lower, c.Latent.Upper)), word(upward, text.Chance(c.Positive)))
	if !l.Contrast.Slope {
		cells = append(cells, word("observation "+level, text.Interval(c.Observation.Lower, c.Observation.Upper)))
	}
	if !math.IsNaN(l.Threshold) {
		cells = append(cells, word("latent > "+text.Digits(l.Threshold, 15), text.Percent(c.Latent.Above)))
	}
	if c.Extrapolated {
		cells = append(cells, label("", "extrapolated"))
	}
	return cells
}
