package figure

import (
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/text"
)

// mostTerms is the longest equation that is worth reading.
const mostTerms = 6

func axisName(c Chart) string {
	axis := c.Scene.Axis
	if axis.IsMoment() { // short ticks leave out the year
		return axis.Name + ", from " + axis.Within(c.Frame.X.Min, formula.SecondsPerDay/axis.Unit)
	}
	return axis.Name
}

// plusMinus spells an uncertainty to two digits, and its value to the same place.
func plusMinus(value, sd float64) string {
	if !(sd > 1e-13*math.Abs(value)) || !numeric.Finite(sd) {
		return text.Number(value)
	}
	sd = text.Round(sd, 2)
	place := int(math.Floor(math.Log10(sd)+1e-9)) - 1
	if place < -7 || place > 5 {
		digits := int(math.Floor(math.Log10(max(math.Abs(value), sd)))) - place + 1
		return text.Digits(value, digits) + " ± " + text.Digits(sd, 2)
	}
	spell := func(x float64) string {
		return strconv.FormatFloat(math.Round(x/math.Pow10(place))*math.Pow10(place)+0, 'f', max(-place, 0), 64)
	}
	return spell(value) + " ± " + spell(sd)
}

func hasEquation(r *analysis.Result) bool {
	return r.Series == nil && len(r.Data.Weights) <= mostTerms && !r.Data.Design.HasSpline()
}

func equation(r *analysis.Result) paragraph {
	terms := paragraph{r.Data.Design.Response() + " ="}
	for j, name := range r.Data.Weights {
		weight := r.Posterior.Weight(j)
		term := "(" + plusMinus(math.Abs(weight.Centre()), r.Scale(weight)) + ")"
		if name != "intercept" || j > 0 {
			term += " " + name
		}
		switch negative := weight.Centre() < 0; {
		case negative && j == 0:
			term = "(−" + term[1:]
		case negative:
			term = "− " + term
		case j > 0:
			term = "+ " + term
		}
		terms = append(terms, term)
	}
	return terms
}

// state spells a series at its newest row, since its weights are only averages.
func state(s *scene.Scene) paragraph {
	now, clock := s.Now(), s.Data.Variables[s.Result.Series.Timeline.Variable]
	factor, unit := clock.RateUnit()
	rate := s.Result.RateInUnits(now.Point, now.Rate).Times(factor)
	return paragraph{
		"At " + clock.Format(now.Time) + ":",
		"level " + plusMinus(now.Level.Centre(), s.Result.Width(now.Level)) + ",",
		"rate " + plusMinus(rate.Centre(), s.Result.Scale(rate)) + " " + unit,
	}
}

// findings returns the equation with n and R², and the answer for each target.
func (c Chart) findings() []paragraph {
	r := c.Scene.Result
	var fit paragraph
	if hasEquation(r) {
		fit = equation(r)
	} else if r.Series != nil {
		fit = state(c.Scene)
	}
	if fit != nil {
		fit[len(fit)-1] += ";"
	}
	size := "n = " + text.Integer(r.Fitted())
	if r.Series == nil && numeric.Finite(r.RSquared()) {
		size += ", R² = " + text.Share(r.RSquared())
	}
	return append([]paragraph{append(fit, size)}, c.answers()...)
}

// caption states the assumptions. What only some groups assume is given with their names.
func (f Figure) caption() []paragraph {
	var sentences []string
	holders := map[string][]string{}
	for _, c := range f.Charts {
		for _, sentence := range f.assumptions(c.Scene) {
			if holders[sentence] == nil {
				sentences = append(sentences, sentence)
			}
			holders[sentence] = append(holders[sentence], c.Scene.Data.Spec.Group)
		}
	}
	var common, particular []string
	for _, sentence := range sentences {
		if len(holders[sentence]) == len(f.Charts) {
			common = append(common, sentence)
		} else {
			particular = append(particular, "["+text.List(holders[sentence], 4)+"] "+sentence)
		}
	}
	return []paragraph{prose(strings.Join(common, " ")), prose(strings.Join(particular, " ")), prose(f.Remark)}
}

func (f Figure) assumptions(s *scene.Scene) []string {
	r, data := s.Result, []string{filepath.Base(s.Data.Name)}
	if s.Data.Groups != nil && !f.grouped() {
		data[0] += ", " + s.Data.Spec.By + " " + s.Data.Spec.Group
	}
	if !f.grouped() {
		data[0] += ", " + r.DescribeRows()
	}
	data = append(data, s.Caveats()...)
	if s.Data.Spec.Edits.ChangeValues() {
		data = append(data, "edited by hand")
	}
	if name, levels, held := s.Groups(); levels != nil {
		data = append(data, "bands for "+name+" = "+levels[held])
	}
	lines := []string{"Data: " + strings.Join(data, "; ") + "."}
	if rows := r.DescribeRows(); f.grouped() && rows != text.Count(r.Fitted(), "row") {
		lines = append(lines, rows+".")
	}
	if f.Title != "" {
		lines = append(lines, "Model: "+s.Data.Spec.Formula+".")
	}
	lines = append(lines, "Prior: "+r.DescribePrior()+".", "Noise: "+r.DescribeNoise()+".")
	if r.Series != nil {
		lines = append(lines, "Series: "+s.HeldTrack().DescribeSeries()+".")
	} else if s.Timed() && r.Fitted() > 0 {
		lines = append(lines, "Plain model: the noise is taken as independent, with no drift.")
	}
	for _, v := range s.Data.Inputs {
		if input := s.Data.Variables[v]; input.Kind == formula.Date && (hasEquation(r) || slices.Contains(f.Panels, Weights)) {
			lines = append(lines, "Weights count "+input.Name+" in days from "+input.Format(s.Data.Design.Epoch(v))+".")
		}
	}
	if r.TailsDominate() || (r.Series != nil && r.LacksSD()) {
		return append(lines, "± is half a 68% interval.")
	} else if hasEquation(r) || r.Series != nil {
		return append(lines, "± is one posterior sd.")
	}
	return lines
}
