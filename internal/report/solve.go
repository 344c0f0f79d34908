package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/internal/text"
)

// Solutions describes the columns of a solution.
type Solutions struct {
	Result     *analysis.Result
	Slice      dataset.Slice
	Replicates int            // 0 if samples were pooled
	Counts     map[int]int    // then the readings of each, by its line
	File       *dataset.Query // nil if the values were typed
}

// EncodeSolutions returns a batch for [Printer.Solutions]. JSON has one record
// for each solution; CSV and tables have one for each of its crossings.
func (p *Printer) EncodeSolutions(l Solutions, solutions []inverse.Solution) (b Batch) {
	data, level := l.Result.Data, text.Level(l.Result.Settings.Level)
	axis, others := data.Variables[l.Slice.Axis], data.Others(l.Slice)
	latentHeading, observationHeading := "latent "+level, "observation "+level
	if l.Replicates > 1 {
		observationHeading = "mean of " + text.Count(l.Replicates, "observation") + " " + level
	}
	readingName := data.Design.Reading()
	digits := 15
	if l.Counts != nil { // a mean has more digits than were typed
		digits = 7
	}
	var fields []field
	var crossings []inverse.Crossing
	start := func(s *inverse.Solution) []field { return appendNumbers(fields[:0], []string{"y"}, s.Value) }
	add := func(s *inverse.Solution, started []field) {
		fields = l.appendCount(appendOrigin(appendInputs(started, data, s.Point, others), l.File, &s.Row), s)
		p.add(&b, fields)
	}
	encode := func(s *inverse.Solution) {
		if p.Format == JSON {
			add(s, append(start(s), solutionFields(s, axis)...))
			return
		}
		if p.Format == CSV {
			crossings = s.InOrderInto(crossings)
			for _, c := range crossings {
				if s.Chances == nil {
					add(s, appendCrossing(start(s), s, c, &axis))
				}
				for _, chance := range s.Chances {
					add(s, append(appendCrossing(start(s), s, c, &axis), chanceFields(s, chance, axis)...))
				}
			}
			return
		}
		for _, line := range s.Lines(axis) {
			fields = l.appendCount(appendRowCells(fields[:0], data, l.File, others, s.Row), s)
			fields = append(fields, word(readingName, text.Digits(s.Value, digits)),
				word(axis.Name, line.Crossing), word(latentHeading, line.Latent), word(observationHeading, line.Observation))
			if line.Remark != "" {
				fields = append(fields, label("", line.Remark))
			}
			p.add(&b, fields)
		}
	}
	for i := range solutions {
		encode(&solutions[i])
		if p.leads() && l.File == nil && len(solutions) <= mostLeads {
			b.lead = append(b.lead, l.lead(&solutions[i]))
		}
		p.rank(&b, l.rank(&solutions[i]))
		b.reserve(i+1, len(solutions))
	}
	return b
}

// lead says that a series has reached a value already, or else where it will.
func (l Solutions) lead(s *inverse.Solution) string {
	if s.Arrival == nil {
		return l.solutionLead(s)
	}
	data := l.Result.Data
	axis := data.Variables[l.Slice.Axis]
	when := "at " + axis.Name + " = " + s.Lines(axis)[0].Crossing
	if axis.IsMoment() {
		when = "on " + s.Lines(axis)[0].Crossing
	}
	if where := describePoint(data, s.Point, data.Others(l.Slice)); where != "" {
		when += ", with " + where
	}
	return fmt.Sprintf("%s reached %s %s, and was at or %s it when last read.",
		data.Design.Reading(), text.Digits(s.Value, 15), when, s.Arrival.Side())
}

func (l Solutions) appendCount(fields []field, s *inverse.Solution) []field {
	if l.Counts == nil {
		return fields
	}
	return append(fields, number("count", float64(l.Counts[s.Line])))
}

// rank puts the rows of a file in its order, and typed values in the order of their first crossing ahead, with none last.
// A series that has already passed the value, and stays past it, comes by the time when it did.
func (l Solutions) rank(s *inverse.Solution) float64 {
	if l.File != nil {
		return float64(s.Line)
	}
	if s.Arrival != nil {
		return s.Arrival.At
	}
	if next := s.Next(s.Last).At; !math.IsNaN(next) {
		return next
	}
	if s.Timed && len(s.Crossings)%2 == 1 {
		return s.Crossings[len(s.Crossings)-1]
	}
	return math.Inf(1)
}

func solutionFields(s *inverse.Solution, axis dataset.Variable) []field {
	next := s.Next(s.Last)
	if s.Arrival != nil && s.Arrival.Read {
		next.At = s.Last
	}
	fields := []field{
		values("crossings", axis, s.Crossings...),
		ranges("latent", axis, s.Latent),
		ranges("observation", axis, s.Observation),
		object("ahead", value("crossing", axis, next.At),
			value("latent", axis, next.Latent.From), value("latent_to", axis, next.Latent.To),
			value("observation", axis, next.Observation.From), value("observation_to", axis, next.Observation.To)),
		flag("extrapolated", s.Extrapolated),
		ranges("unsearched", axis, s.Unsearched),
	}
	if s.Arrival != nil {
		fields = append(fields, value("reached_at", axis, s.Arrival.At))
	}
	if axis.IsMoment() {
		seconds := make([]float64, len(s.Crossings))
		for i, x := range s.Crossings {
			seconds[i] = x * axis.Unit
		}
		fields = append(fields, values("crossing_dates", axis.AsDate(), seconds...))
	}
	if s.Chances == nil {
		return fields
	}
	chances := field{name: "chances", kind: arrayField}
	for _, c := range s.Chances {
		chances.members = append(chances.members, object("", chanceFields(s, c, axis)...))
	}
	return append(fields, chances)
}

var crossingNames = []string{"crossings", "latent_from", "latent_to", "observation_from", "observation_to"}

func appendCrossing(fields []field, s *inverse.Solution, c inverse.Crossing, axis *dataset.Variable) []field {
	from := len(fields)
	fields = appendNumbers(fields, crossingNames, c.At, c.Latent.From, c.Latent.To, c.Observation.From, c.Observation.To)
	for i := from; axis.Kind != formula.Number && i < len(fields); i++ {
		fields[i] = value(fields[i].name, *axis, fields[i].number)
	}
	extend(&fields, "extrapolated", literalField).text = strconv.FormatBool(s.Unsupported(c, *axis))
	extend(&fields, "reached", textField).text = s.Reached(c)
	return fields
}

func chanceFields(s *inverse.Solution, c inverse.Chance, axis dataset.Variable) []field {
	return []field{
		value("at", axis, c.By), word("side", s.Side()), number("latent_chance", c.Latent), number("observation_chance", c.Observation),
	}
}

func values(name string, v dataset.Variable, xs ...float64) field {
	array := field{name: name, kind: arrayField, members: make([]field, len(xs))}
	for i, x := range xs {
		array.members[i] = value("", v, x)
	}
	return array
}

func ranges(name string, v dataset.Variable, all []inverse.Range) field {
	array := field{name: name, kind: arrayField, members: make([]field, len(all))}
	for i, r := range all {
		array.members[i] = values("", v, r.From, r.To)
	}
	return array
}

// Solutions writes the next batches of solutions.
func (p *Printer) Solutions(b ...Batch) error { return p.stream("solutions", b...) }

// ConcludeSolutions ends the answer.
func (p *Printer) ConcludeSolutions(a Answer, l Solutions) error {
	return p.conclude(struct {
		Input      string `json:"input"`
		Replicates int    `json:"replicates,omitempty"`
		assumptions
	}{l.Result.Data.Variables[l.Slice.Axis].Name, l.Replicates, a.assumptions()}, a.Notes)
}
