package report

import (
	"fmt"
	"math"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/numeric"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/text"
)

type fitObject struct {
	assumptions
	Weights     []field    `json:"weights"`
	Covariance  [][]Number `json:"covariance"`
	Precision   [][]Number `json:"precision,omitempty"`
	LogEvidence Number     `json:"log_evidence"`
	LeaveOneOut looObject  `json:"loo"`
}

type looObject struct {
	score
	Sampled  bool `json:"sampled"`
	Unscored int  `json:"unscored"`
}

// Fit writes the weights, the noise, the evidence and the checks.
func (p *Printer) Fit(a Answer, checks *analysis.Checks) error {
	p.Preface(a.Result)
	object := fitObject{assumptions: a.assumptions(), LogEvidence: Number(a.Result.Posterior.LogEvidence())}
	object.LeaveOneOut = looObject{newScore(checks.Score), a.Result.Data.Sampled(), checks.Unscored}
	if checks.Score.Rows == 0 {
		object.LeaveOneOut.LogDensity = Number(math.NaN())
	}
	level := text.Level(a.Result.Settings.Level)
	weights := Batch{heading: []string{leftAligned + "weight", centreName(a.Result), "sd", level + " lower", "upper"}}
	for j, name := range a.Result.Data.Weights {
		w := a.Result.Posterior.Weight(j)
		lower, upper := w.Interval(a.Result.Settings.Level)
		fields := []field{word("name", name), number("mean", w.Mean()), number("sd", w.SD()), number("lower", lower), number("upper", upper)}
		if math.IsNaN(w.Mean()) && p.Format == JSON {
			fields = append(fields, number("median", w.Centre()))
		}
		object.Weights = append(object.Weights, field{kind: objectField, members: fields})
		weights.add(CSV, fields)
		weights.cells = append(weights.cells, summaryCells(name, w.Centre(), w.SD(), lower, upper))
	}
	sigma := object.Noise
	if !sigma.Known {
		weights.cells = append(weights.cells, summaryCells("noise σ", firstFinite(float64(sigma.Mean), a.Result.NoiseEstimate()), a.Result.Posterior.Noise().SD(), float64(sigma.Lower), float64(sigma.Upper)))
	}
	if p.Format == JSON {
		object.Covariance, object.Precision = matrix(a.Result.Posterior.Covariance()), matrix(a.Result.Posterior.Precision())
	} else if err := p.stream("", weights); err != nil {
		return err
	}
	p.say("")
	if evidence := a.Result.Posterior.LogEvidence(); numeric.Finite(evidence) {
		p.say("log evidence   %s", text.Within(evidence, 1))
	}
	if checks.Score.Rows > 0 {
		p.say("leave-one-out  %s%s", describeScore(checks.Score, a.Result.Settings.Level), looCaveat(a.Result, checks))
	}
	return p.conclude(object, a.Notes)
}

func looCaveat(r *analysis.Result, checks *analysis.Checks) (caveat string) {
	if r.Data.Sampled() {
		caveat = " (a fixed sample of the rows)"
	}
	if checks.Unscored > 0 {
		caveat += fmt.Sprintf("; %s could not be left out", text.Count(checks.Unscored, "other row"))
	}
	return caveat
}

// centreName says what stands in a table's column of means.
func centreName(r *analysis.Result) string {
	if math.IsNaN(r.Posterior.Noise().Mean()) {
		return "median"
	}
	return "mean"
}

func firstFinite(a, b float64) float64 {
	if numeric.Finite(a) {
		return a
	}
	return b
}

func summaryCells(name string, centre, sd, lower, upper float64) []string {
	scale := (upper - lower) / 4
	return []string{leftAligned + name, text.Within(centre, scale), text.Number(sd), text.Within(lower, scale), text.Within(upper, scale)}
}

func matrix(rows [][]float64) (numbers [][]Number) {
	for _, row := range rows {
		converted := make([]Number, len(row))
		for j, x := range row {
			converted[j] = Number(x)
		}
		numbers = append(numbers, converted)
	}
	return numbers
}

// Compare writes ranked models.
func (p *Printer) Compare(models []analysis.Comparison, command recipe.Command, remarks []diagnose.Note) error {
	best := models[0]
	p.prefaceData(best.Result)
	ranking := Batch{heading: []string{leftAligned + "model", "weights", "leave-one-out", "difference", "± se", "coverage", "log evidence", "probability"}}
	if !numeric.Finite(best.Probability) {
		ranking.heading = ranking.heading[:len(ranking.heading)-1]
	}
	for _, m := range models {
		evidence := m.Result.Posterior.LogEvidence()
		ranking.add(p.Format, []field{
			word("formula", m.Result.Data.Spec.Formula), number("weights", float64(len(m.Result.Data.Weights))),
			number("log_evidence", evidence), number("probability", m.Probability), number("loo_log_density", m.Standing.Score.LogDensity),
			number("loo_difference", m.Standing.Difference), number("loo_difference_se", m.Standing.DifferenceSE), number("loo_coverage", m.Standing.Score.Coverage()),
		})
		ranking.cells = append(ranking.cells, []string{
			leftAligned + m.Result.Data.Spec.Formula, text.Integer(len(m.Result.Data.Weights)), text.Within(m.Standing.Score.LogDensity, 1), text.Digits(m.Standing.Difference, 3),
			text.Digits(m.Standing.DifferenceSE, 2), text.Percent(m.Standing.Score.Coverage()), text.Within(evidence, 1), text.Percent(m.Probability),
		}[:len(ranking.heading)])
	}
	if err := p.stream("models", ranking); err != nil {
		return err
	}
	p.say("")
	p.say("%s", verdict(models))
	return p.conclude(struct {
		assumptions
		LeaveOneOutRows int `json:"loo_rows"`
	}{Answer{best.Result, command, remarks}.assumptions(), best.Standing.Score.Rows}, remarks)
}

// verdict names the simplest model within two standard errors of the best.
func verdict(models []analysis.Comparison) string {
	best, simplest, rivals := models[0], models[0], 0
	for _, m := range models[1:] {
		if !(-m.Standing.Difference > 2*m.Standing.DifferenceSE) {
			if rivals++; len(m.Result.Data.Weights) < len(simplest.Result.Data.Weights) {
				simplest = m
			}
		}
	}
	sentence := fmt.Sprintf("'%s' predicts best on %s left out", best.Result.Data.Spec.Formula, text.Count(best.Standing.Score.Rows, "row"))
	switch {
	case simplest.Result != best.Result:
		return fmt.Sprintf("%s, but the simpler '%s' is within two standard errors.", sentence, simplest.Result.Data.Spec.Formula)
	case rivals > 0:
		return sentence + ", though not by two standard errors."
	default:
		return sentence + "."
	}
}
