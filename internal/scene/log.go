package scene

import (
	"strings"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/plotdata"
)

// Logs says which axes are logarithmic. The lower chart follows Y if its own range is wide.
type Logs struct{ X, Y bool }

// String spells l as --log does.
func (l Logs) String() string {
	return map[Logs]string{{}: "none", {X: true}: "x", {Y: true}: "y", {X: true, Y: true}: "xy"}[l]
}

// WithLogs returns the scene on the axes that a value of --log names, or for "" on those that suit the model and the data.
// An axis that cannot be logarithmic stays linear, with a caveat.
func (s *Scene) WithLogs(choice string) *Scene {
	next := *s
	next.asked = Logs{strings.Contains(choice, "x"), strings.Contains(choice, "y")}
	wanted := next.asked
	if choice == "" {
		wanted = s.suitedLogs()
	}
	if wanted != (Logs{}) {
		possible := s.PossibleLogs()
		wanted = Logs{wanted.X && possible.X, wanted.Y && possible.Y}
	}
	next.Logs = wanted
	return &next
}

// PossibleLogs returns the axes that have positive numbers to show.
func (s *Scene) PossibleLogs() Logs {
	return Logs{X: s.Axis.Kind == formula.Number && !s.Axis.IsMoment() && s.Axis.Max > 0, Y: s.span(s.reading).Max > 0}
}

// suitedLogs chooses a log axis for a log term, or for positive data over three decades. Without a log term, two decades
// are then enough for the other axis, so that a proportional response stays a straight line.
func (s *Scene) suitedLogs() Logs {
	const threeDecades, twoDecades = 1000, 100
	numbers := s.Slice.Axis != dataset.NoAxis && s.Axis.Kind == formula.Number
	terms := Logs{X: numbers && s.Data.Design.Logged(s.Slice.Axis), Y: s.Result.Transform().Logarithmic()}
	x, y := 0.0, s.logRatio(s.reading)
	if numbers && !s.OverTime() && s.Axis.Min > 0 {
		x = s.logRatio(func(row *dataset.Row) float64 { return row.Point[s.Slice.Axis] })
	}
	if terms == (Logs{}) && numbers && !s.OverTime() && s.Axis.Min <= 0 { // as with a blank; log y alone would bend a straight line
		return Logs{}
	}
	if terms == (Logs{}) && max(x, y) >= threeDecades {
		return Logs{x >= twoDecades, y >= twoDecades}
	}
	return Logs{terms.X || x >= threeDecades, terms.Y || y >= threeDecades}
}

func (s *Scene) reading(row *dataset.Row) float64 { return s.Result.Transform().Undo(row.Y) }

func (s *Scene) span(value func(*dataset.Row) float64) plotdata.Range {
	span := plotdata.Span()
	for i := range s.Data.Rows {
		span = span.Include(value(&s.Data.Rows[i]))
	}
	return span
}

// logRatio returns the greatest value over the least, or 0 unless all are positive and a log axis would put their median
// nearer to its middle. Counting from 1 to 1000 spans three decades, but would crowd one end.
func (s *Scene) logRatio(value func(*dataset.Row) float64) float64 {
	span := s.span(value)
	if !(span.Min > 0 && span.Max > 10*span.Min) {
		return 0
	}
	scale, low := plotdata.Scale{Range: span, Log: true}, 0
	for i := range s.Data.Rows {
		if v := value(&s.Data.Rows[i]); span.Fraction(v)+scale.Fraction(v) < 1 {
			low++
		}
	}
	if 2*low <= len(s.Data.Rows) {
		return 0
	}
	return span.Max / span.Min * (1 + 1e-9) // a ratio of typed decades may round down
}

// logCaveats says what log axes cannot show.
func (s *Scene) logCaveats() (caveats []string) {
	if s.asked.X && !s.Logs.X {
		caveats = append(caveats, "no log axis: "+s.Axis.Name+" is not a positive number")
	}
	if s.asked.Y && !s.Logs.Y {
		caveats = append(caveats, "no log axis: "+s.Data.Design.Reading()+" is not a positive number")
	}
	if s.Logs == (Logs{}) {
		return caveats
	}
	lost := 0
	for _, d := range s.Dots {
		if (s.Logs.X && d.X <= 0) || (s.Logs.Y && d.Y <= 0) {
			lost++
		}
	}
	if lost > 0 {
		caveats = append(caveats, text.Count(lost, "point")+" at or below 0, off the log axis")
	}
	return caveats
}
