package report

import (
	"math"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/limits"
	"github.com/credible/credible/internal/text"
)

// Calibration is the limits along a slice, with the standards read back.
type Calibration struct {
	limits.Limits
	Slice      dataset.Slice
	Replicates int
	Standards  []limits.Standard
}

// Limits writes a calibration. CSV has a row for each limit, and then one for each standard.
func (p *Printer) Limits(a Answer, c Calibration) error {
	data := a.Result.Data
	axis := data.Variables[c.Slice.Axis]
	p.Preface(a.Result)
	if p.Format == Table {
		p.sayLimits(a, c)
	}
	var leading []limits.Named
	if p.Format == CSV {
		leading = c.All()
	}
	p.list("standards", len(leading)+len(c.Standards), func(i int) (fields, cells []field) {
		if i < len(leading) {
			return c.limitFields(a, leading[i]), nil
		}
		s := c.Standards[i-len(leading)]
		return p.standardFields(a, s), standardCells(a, s)
	})
	found := object("", number("blank", c.Blank), flag("falling", c.Falling), number("decision_response", c.DecisionResponse))
	for _, limit := range c.All() {
		found.members = append(found.members, number(limit.Name, limit.At))
	}
	found.members = append(found.members, number("quantified_to", c.QuantifiedTo), inputs(data, c.Slice.Held, data.Others(c.Slice)))
	var none []struct{} // without rows no array has been written
	if len(c.Standards) == 0 && p.part == nil {
		none = []struct{}{}
	}
	return p.conclude(struct {
		Standards  []struct{} `json:"standards,omitzero"`
		Limits     field      `json:"limits"`
		Input      string     `json:"input"`
		Replicates int        `json:"replicates"`
		assumptions
	}{none, found, axis.Name, c.Replicates, a.assumptions()}, a.Notes)
}

func (p *Printer) sayLimits(a Answer, c Calibration) {
	data, level := a.Result.Data, text.Level(a.Result.Settings.Level)
	response, reading := data.Design.Reading(), "a reading"
	if c.Replicates > 1 {
		reading = "the mean of " + text.Count(c.Replicates, "reading")
	}
	threshold := c.Side() + " " + c.Threshold()
	if math.IsNaN(c.DecisionResponse) {
		threshold = "none"
	}
	meanings := []string{
		"detected if " + response + " is " + threshold + "; a blank stays short of that " + level + " of the time",
		reading + " is detected " + level + " of the time",
		"the " + level + " half-width of " + reading + " is a third of this",
	}
	rows := [][]tableCell{p.tableRow([]field{label("limit", ""), word(data.Variables[c.Slice.Axis].Name, "")}, true)}
	p.summarise(word("decision "+response, threshold))
	for i, limit := range c.All() {
		if !limit.Exists() {
			meanings[i] = limit.Absence
		}
		rows = append(rows, p.tableRow([]field{label("", limit.Name), word("", limit.String()), label("", meanings[i])}, false))
		p.summarise(word(limit.Name, limit.String()))
	}
	if p.part == nil {
		p.table(rows)
		p.widths = nil
		p.say("")
	}
	if data.Sampled() {
		p.say("A sample of the standards:")
	}
}

// limitFields returns a limit in the columns of the standards.
func (c Calibration) limitFields(a Answer, limit limits.Named) []field {
	data, none := a.Result.Data, math.NaN()
	fields := []field{word("kind", limit.Name), number("line", none)}
	if data.Table().Stacked() {
		fields = append(fields, number("column", none))
	}
	y := none
	if limit.Name == "decision" {
		y = c.DecisionResponse
	}
	return append(fields, inputs(data, c.Slice.At(limit.At), data.Inputs), number("y", y),
		number("back_calculated", none), number("recovery", none))
}

func (p *Printer) standardFields(a Answer, s limits.Standard) (fields []field) {
	if p.Format == CSV {
		fields = append(fields, word("kind", "standard"))
	}
	fields = append(appendLine(fields, s.Line), inputs(a.Result.Data, s.Point, a.Result.Data.Inputs))
	return append(fields, number("y", a.Result.Observed(s.Row)),
		number("back_calculated", s.BackCalculated), number("recovery", s.Recovery))
}

func standardCells(a Answer, s limits.Standard) []field {
	data := a.Result.Data
	back, recovery := "never reached", ""
	if !math.IsNaN(s.BackCalculated) {
		back = text.Digits(s.BackCalculated, 4)
	}
	if !math.IsNaN(s.Recovery) {
		recovery = text.Digits(math.Round(1000*s.Recovery)/10, 6) + "%"
	}
	cells := appendRowCells([]field{word("line", dataset.LineName(s.Line))}, data, nil, data.Inputs, s.Row)
	return append(cells, word(data.Design.Reading(), text.Digits(a.Result.Observed(s.Row), 12)),
		word("back-calculated", back), word("recovery", recovery))
}
