package report

import (
	"math"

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
// for each solution; CSV and tables have one for each of its branches.
func (p *Printer) EncodeSolutions(l Solutions, solutions []inverse.Solution) (b Batch) {
	axis, others := l.Result.Data.Variables[l.Slice.Axis], l.Result.Data.Others(l.Slice)
	var fields []field
	add := func(s *inverse.Solution, rest ...field) {
		fields = append(append(fields[:0], number("y", s.Y)), rest...)
		fields = appendOrigin(append(fields, inputs(l.Result.Data, s.Point, others)), l.File, s.Row)
		b.add(p.Format, fields)
	}
	for i := range solutions {
		s := &solutions[i]
		if p.Format == JSON {
			crossing, latent, observation := s.Ahead(axis.Max)
			ahead := []field{value("crossing", axis, crossing), value("latent", axis, latent), value("observation", axis, observation)}
			add(s, values("crossings", axis, s.Crossings...), ranges("latent", axis, s.Latent), ranges("observation", axis, s.Observation),
				field{name: "ahead", kind: objectField, members: ahead}, flag("extrapolated", s.Extrapolated))
			b.reserve(i+1, len(solutions))
			continue
		}
		for _, branch := range s.InOrder() {
			before, after := branch.Outside(axis)
			if p.Format == CSV {
				add(s, value("crossings", axis, branch.At),
					value("latent_from", axis, branch.Latent.From), value("latent_to", axis, branch.Latent.To),
					value("observation_from", axis, branch.Observation.From), value("observation_to", axis, branch.Observation.To),
					flag("extrapolated", before || after), word("reached", reached(branch)))
				continue
			}
			crossing, latent, observation := branch.Describe(axis)
			cells := append(rowCells(l.Result.Data, l.File, others, s.Row), text.Digits(s.Y, 15), crossing, latent, observation)
			if before && axis.Kind == formula.Date {
				cells = append(cells, leftAligned+"extrapolated, before the data")
			} else if before || after {
				cells = append(cells, leftAligned+"extrapolated")
			}
			b.cells = append(b.cells, cells)
		}
	}
	b.heading = l.heading()
	return b
}

func reached(b inverse.Crossing) string {
	switch {
	case !math.IsNaN(b.At):
		return "yes"
	case !math.IsNaN(b.Observation.From):
		return "possibly"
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

func (l Solutions) heading() []string {
	heading := rowHeading(l.Result.Data, l.File, l.Result.Data.Others(l.Slice))
	level, observation := text.Level(l.Result.Settings.Level), "observation "
	if l.Replicates > 1 {
		observation = "mean of " + text.Count(l.Replicates, "observation") + " "
	}
	return append(heading, l.Result.Data.Design.Response(), l.Result.Data.Variables[l.Slice.Axis].Name, "latent "+level, observation+level)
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
