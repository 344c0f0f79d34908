package limits

import (
	"fmt"
	"math"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/text"
)

// NoLimit is the code of a note on a limit that does not exist, or that holds only so far.
const NoLimit diagnose.Code = "no-limit"

// Named is a limit with its name.
type Named struct {
	Name string
	Limit
}

// All returns the three limits.
func (l Limits) All() []Named {
	return []Named{{"decision", l.Decision}, {"detection", l.Detection}, {"quantification", l.Quantification}}
}

func (l Limit) String() string {
	if !l.Exists() {
		return "none"
	}
	return text.Digits(l.At, 4)
}

// Threshold spells the decision response finely enough to tell it from the blank's.
func (l Limits) Threshold() string {
	return text.Within(l.DecisionResponse, math.Abs(l.DecisionResponse-l.Blank)/10)
}

// Side says which readings count as detected: those above the decision response, or below it.
func (l Limits) Side() string {
	if l.Falling {
		return "below"
	}
	return "above"
}

// Notes says why limits are absent, and which lie beyond the standards.
func (l Limits) Notes(axis dataset.Variable) (notes []diagnose.Note) {
	var beyond []string
	for _, limit := range l.All() {
		if !limit.Exists() {
			notes = append(notes, diagnose.Note{Code: NoLimit, Finding: "There is no " + limit.Name + " limit: " + limit.Absence + "."})
		} else if limit.At > axis.Max {
			beyond = append(beyond, limit.Name)
		}
	}
	if !math.IsNaN(l.QuantifiedTo) {
		finding := fmt.Sprintf("Above %s = %s the half-width is again over a third of it.", axis.Name, text.Digits(l.QuantifiedTo, 4))
		notes = append(notes, diagnose.Note{Code: NoLimit, Finding: finding})
	}
	if beyond != nil {
		finding := "Beyond the highest standard, where the bands hold only if the formula still does: " + text.List(beyond, 3) + "."
		notes = append(notes, diagnose.Note{Code: diagnose.Extrapolation, Finding: finding})
	}
	return notes
}
