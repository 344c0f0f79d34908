package report

import (
	"math"
	"slices"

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
	Replicates int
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
	var fields []field
	add := func(s *inverse.Solution, rest ...field) {
		fields = append(append(fields[:0], number("y", s.Y)), rest...)
		fields = appendOrigin(append(fields, inputs(data, s.Point, others)), l.File, s.Row)
		p.add(&b, fields)
	}
	for i := range solutions {
		s := &solutions[i]
		if p.Format == JSON {
			crossing, latent, observation := s.Ahead(axis.Max)
			ahead := object("ahead",
				value("crossing", axis, crossing), value("latent", axis, latent), value("observation", axis, observation))
			add(s, values("crossings", axis, s.Crossings...), ranges("latent", axis, s.Latent), ranges("observation", axis, s.Observation),
				ahead, flag("extrapolated", s.Extrapolated), ranges("unsearched", axis, s.Unsearched))
			b.reserve(i+1, len(solutions))
			continue
		}
		crossings := s.InOrder
		if p.Format != CSV {
			crossings = func() []inverse.Crossing { return s.ForReading(axis) }
		}
		for _, c := range crossings() {
			before, after := c.Outside(axis)
			_, unseen := slices.BinarySearch(s.Unseen, c.At)
			if p.Format == CSV {
				add(s, value("crossings", axis, c.At),
					value("latent_from", axis, c.Latent.From), value("latent_to", axis, c.Latent.To),
					value("observation_from", axis, c.Observation.From), value("observation_to", axis, c.Observation.To),
					flag("extrapolated", before || after || unseen), word("reached", reached(s, c)))
				continue
			}
			crossing, latent, observation := c.Describe(axis)
			if !c.Found() {
				crossing = s.Absence(axis)
			}
			fields = append(appendRowCells(fields[:0], data, l.File, others, s.Row), word(data.Design.Response(), text.Digits(s.Y, 15)),
				word(axis.Name, crossing), word(latentHeading, latent), word(observationHeading, observation))
			if before && axis.Kind == formula.Date {
				fields = append(fields, label("", "extrapolated, before the data"))
			} else if before || after || unseen {
				fields = append(fields, label("", "extrapolated"))
			}
			p.add(&b, fields)
		}
	}
	return b
}

func reached(s *inverse.Solution, c inverse.Crossing) string {
	switch {
	case !math.IsNaN(c.At):
		return "yes"
	case c.Found():
		return "possibly"
	case len(s.Unsearched) > 0:
		return "not within"
	default:
		return "never"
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
		Replicates int    `json:"replicates"`
		assumptions
	}{l.Result.Data.Variables[l.Slice.Axis].Name, l.Replicates, a.assumptions()}, a.Notes)
}
