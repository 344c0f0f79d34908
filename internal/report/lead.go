package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/text"
)

// mostLeads is the most typed questions that get a sentence each. More are read best from their table.
const mostLeads = 3

// leads reports whether the answer comes first, in a sentence, and the assumptions last: for a person at a terminal.
func (p *Printer) leads() bool { return p.Terminal && p.Format == Table && p.part == nil }

// sayLead writes the sentences that open an answer, if there are any.
func (p *Printer) sayLead(sentences []string) {
	for _, s := range sentences {
		p.say("%s", s)
	}
	if len(sentences) > 0 {
		p.say("")
	}
}

// sayFooting states in short what an answer that came first rests on.
func (p *Printer) sayFooting(r *analysis.Result) {
	p.say("")
	p.say("model  %s, on %s: %s", r.Data.Spec.Formula, dataName(r.Data.Table()), r.DescribeRows())
	p.sayFilter(r)
	for _, v := range r.Data.Inputs {
		if input := r.Data.Variables[v]; input.Kind == formula.Date {
			p.say("%-6s day 0 is %s, and slopes are per day", input.Name, input.Format(input.Min))
		}
	}
	p.sayBeliefs(r)
}

// solutionLead says where the mean reaches a value: "used reaches 100 on 2026-05-15 (95%: 2026-05-09 to 2026-05-24)."
// Along a time the range is that of the trend; otherwise the value is a reading, and the range allows for its noise.
func (l Solutions) solutionLead(s *inverse.Solution) string {
	data := l.Result.Data
	axis := data.Variables[l.Slice.Axis]
	line, c := s.Lines(axis)[0], s.Next(s.Last)
	if !s.Timed {
		c = s.ForReading(axis)[0]
	}
	name, target := data.Design.Reading(), text.Digits(s.Value, 15)
	where := describePoint(data, s.Point, data.Others(l.Slice))
	if where != "" {
		where = ", with " + where
	}
	switch {
	case !math.IsNaN(c.At):
	case s.Timed:
		return fmt.Sprintf("%s is %s %s now, and is not expected to cross it%s.", name, s.Side(), target, where)
	case c.Found():
		return fmt.Sprintf("%s is not expected to reach %s, but its band does%s.", name, target, where)
	case s.Reached(c) == "never":
		return fmt.Sprintf("%s never reaches %s%s.", name, target, where)
	default:
		return fmt.Sprintf("%s does not reach %s in the range searched%s.", name, target, where)
	}
	place, interval := "at "+axis.Name+" = "+line.Crossing, line.Observation
	if axis.IsMoment() {
		place = "on " + line.Crossing
	}
	if s.Timed || axis.IsMoment() {
		interval = line.Latent
	}
	more := ""
	if len(s.Crossings) > 1 {
		more = " It crosses more than once."
	}
	reaches := "reaches " + target
	if s.Timed && s.Above && s.Arrival == nil {
		reaches = "is above " + target + " now, and falls to it"
	}
	return fmt.Sprintf("%s %s %s (%s: %s)%s.%s", name, reaches, place, text.Level(l.Result.Settings.Level), interval, where, more)
}

// predictionLead says what a new reading is expected to be.
func (l Predictions) predictionLead(p *analysis.Prediction) string {
	data := l.Result.Data
	sentence := fmt.Sprintf("%s is about %s", data.Design.Reading(), text.Within(p.Centre, (p.Latent.Upper-p.Latent.Lower)/4))
	if where := describePoint(data, p.Point, data.Inputs); where != "" {
		sentence += " at " + where
	}
	return fmt.Sprintf("%s (%s for a new reading: %s).",
		sentence, text.Level(l.Result.Settings.Level), text.Interval(p.Observation.Lower, p.Observation.Upper))
}

// fitLead states the slope of a straight line, or where a series stands. Other models have no one number to lead with.
func fitLead(r *analysis.Result) []string {
	data := r.Data
	if r.Series != nil {
		return []string{data.Design.Reading() + " now: " + describeNow(r) + "."}
	}
	if len(data.Inputs) != 1 || len(data.Weights) != 2 || data.Weights[1] != data.Variables[data.Inputs[0]].Name {
		return nil
	}
	input, slope := data.Variables[data.Inputs[0]], r.Posterior.Weight(1)
	per := "for each unit of " + input.Name
	if input.Kind == formula.Date {
		per = "a day"
	}
	lower, upper := slope.Interval(r.Settings.Level)
	return []string{fmt.Sprintf("%s changes by %s %s (%s: %s).",
		data.Design.Response(), text.Within(slope.Centre(), (upper-lower)/4), per,
		text.Level(r.Settings.Level), text.Interval(lower, upper))}
}

func describePoint(d *dataset.Data, p dataset.Point, variables []int) string {
	parts := make([]string, len(variables))
	for i, v := range variables {
		parts[i] = d.Variables[v].Name + " = " + d.Variables[v].Echo(p[v])
	}
	return strings.Join(parts, ", ")
}
