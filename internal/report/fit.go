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
	Weights     []weight   `json:"weights"`
	Covariance  [][]Number `json:"covariance"`
	Precision   [][]Number `json:"precision,omitempty"`
	LogEvidence Number     `json:"log_evidence"`
	RSquared    Number     `json:"r_squared"`
	LeaveOneOut looObject  `json:"loo"`
}

type looObject struct {
	score
	Method   string `json:"method"`
	Sampled  bool   `json:"sampled"`
	Unscored int    `json:"unscored"`
}

type weight struct {
	Name     string  `json:"name"`
	Mean     Number  `json:"mean"`
	SD       Number  `json:"sd"`
	Lower    Number  `json:"lower"`
	Upper    Number  `json:"upper"`
	Positive Number  `json:"positive"`
	Median   *Number `json:"median,omitempty"` // only where there is no mean
}

// Fit writes the weights, the noise, the evidence and the checks. Those may be nil, except in JSON.
func (p *Printer) Fit(a Answer, checks *analysis.Checks) error {
	r, level, rSquared := a.Result, a.Result.Settings.Level, a.Result.RSquared()
	var weights []weight
	var rows Batch
	addCells := func(name string, centre, sd, lower, upper float64, positive string) {
		scale := (upper - lower) / 4
		p.add(&rows, []field{
			label("weight", name), word(centreName(r), text.Within(centre, scale)), word("sd", text.Number(sd)),
			word(text.Level(level)+" lower", text.Within(lower, scale)), word("upper", text.Within(upper, scale)),
			word("positive", positive),
		})
	}
	for j, name := range r.Data.Weights {
		w := r.Posterior.Weight(j)
		lower, upper := w.Interval(level)
		positive := w.Above(0)
		switch p.Format {
		case Table:
			addCells(name, w.Centre(), w.SD(), lower, upper, text.Chance(positive))
		case CSV:
			p.add(&rows, []field{
				word("name", name), number("mean", w.Mean()), number("sd", w.SD()), number("lower", lower), number("upper", upper),
				number("positive", positive), number("r_squared", rSquared),
			})
		case JSON:
			weights = append(weights, weight{
				name, Number(w.Mean()), Number(w.SD()), Number(lower), Number(upper), Number(positive), nil,
			})
			if math.IsNaN(w.Mean()) {
				weights[j].Median = new(Number(w.Centre()))
			}
		}
	}
	if p.Format == JSON {
		return p.conclude(newFitObject(a, weights, checks), a.Notes)
	}
	if p.Format == Table && p.Grouped() {
		p.summarise(fitCells(r, checks)...)
	} else if sigma := r.Posterior.Noise(); p.Format == Table && !sigma.Known() {
		lower, upper := sigma.Interval(level)
		centre := sigma.Mean()
		if !numeric.Finite(centre) {
			centre = r.NoiseEstimate()
		}
		addCells("noise σ", centre, sigma.SD(), lower, upper, "")
	}
	p.Preface(r)
	if p.leads() {
		rows.lead = fitLead(r)
	}
	_ = p.stream("", rows) // conclude returns the error
	if !p.Grouped() {
		p.sayQuality(r, checks)
	}
	return p.conclude(nil, a.Notes)
}

func newFitObject(a Answer, weights []weight, checks *analysis.Checks) *fitObject {
	r := a.Result
	fit := &fitObject{
		assumptions: a.assumptions(),
		Weights:     weights,
		Covariance:  matrix(r.Posterior.Covariance()),
		Precision:   matrix(r.Posterior.Precision()),
		LogEvidence: Number(r.Posterior.LogEvidence()),
		RSquared:    Number(r.RSquared()),
		LeaveOneOut: looObject{newScore(checks.Score), method(checks.Rolling), r.Data.Sampled(), checks.Unscored},
	}
	if checks.Score.Rows == 0 {
		fit.LeaveOneOut.LogDensity = Number(math.NaN())
	}
	return fit
}

// sayQuality writes the lines below the table of weights.
func (p *Printer) sayQuality(r *analysis.Result, checks *analysis.Checks) {
	level, evidence := r.Settings.Level, r.Posterior.LogEvidence()
	p.say("")
	if numeric.Finite(r.RSquared()) {
		p.say("R squared      %s", text.Share(r.RSquared()))
	}
	if numeric.Finite(evidence) {
		p.say("log evidence   %s", text.Within(evidence, 1))
	}
	if checks != nil && checks.Score.Rows > 0 {
		p.say("%-13s  %s%s", method(checks.Rolling), describeScore(checks.Score, level), looCaveat(r, checks))
	}
}

// fitCells sums up one group's fit in a row.
func fitCells(r *analysis.Result, checks *analysis.Checks) []field {
	cells := []field{word("rows", text.Integer(r.Data.Count)), word("noise σ", text.Number(r.NoiseEstimate()))}
	if checks != nil {
		cells = append(cells, word("coverage", text.Percent(checks.Score.Coverage())))
	}
	if r.Series == nil {
		return append(cells, word("R squared", text.Share(r.RSquared())))
	}
	state := r.Now()
	return append(cells,
		word("level now", text.Within(state.Level.Centre(), state.Level.HalfWidth())),
		word("rate now", r.Data.Variables[r.Series.Timeline.Variable].SpellRate(state.Rate.Centre(), 3)),
		label("series", r.DescribeSeries()))
}

// method names the way in which rows were scored.
func method(rolling bool) string {
	if rolling {
		return "forecasts"
	}
	return "leave-one-out"
}

func looCaveat(r *analysis.Result, checks *analysis.Checks) (caveat string) {
	if checks.Rolling {
		return " (the later half, from rolling origins)"
	}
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
	p.list("models", len(models), func(i int) (fields, cells []field) {
		m := models[i]
		data, s, evidence := m.Result.Data, m.Standing, m.LogEvidence
		cells = []field{
			label("model", data.Spec.Formula), word("weights", text.Integer(len(data.Weights))),
			word(method(m.Rolling), text.Within(s.Score.LogDensity, 1)),
			word("difference", text.Digits(s.Difference, 3)), word("± se", text.Digits(s.DifferenceSE, 2)),
			word("coverage", text.Percent(s.Score.Coverage())), word("log evidence", text.Within(evidence, 1)),
		}
		if numeric.Finite(best.Probability) {
			cells = append(cells, word("probability", text.Percent(m.Probability)))
		}
		return []field{
			word("formula", data.Spec.Formula), number("weights", float64(len(data.Weights))),
			number("log_evidence", evidence), number("probability", m.Probability), number("loo_log_density", s.Score.LogDensity),
			number("loo_difference", s.Difference), number("loo_difference_se", s.DifferenceSE), number("loo_coverage", s.Score.Coverage()),
		}, cells
	})
	p.say("")
	p.say("%s", verdict(models))
	p.summarise(label("verdict", verdict(models)))
	answer := Answer{best.Result, command, remarks}
	return p.conclude(struct {
		assumptions
		LeaveOneOutRows int    `json:"loo_rows"`
		Method          string `json:"loo_method"`
		Sampled         bool   `json:"loo_sampled"`
	}{answer.assumptions(), best.Standing.Score.Rows, method(best.Rolling), best.Result.Data.Sampled()}, remarks)
}

// verdict names the simplest model within two standard errors of the best.
func verdict(models []analysis.Comparison) string {
	best, simplest, rivals := models[0].Result.Data, models[0].Result.Data, 0
	for _, m := range models[1:] {
		if -m.Standing.Difference > 2*m.Standing.DifferenceSE {
			continue
		}
		rivals++
		if len(m.Result.Data.Weights) < len(simplest.Weights) {
			simplest = m.Result.Data
		}
	}
	rows, how := text.Count(models[0].Standing.Score.Rows, "row"), "left out"
	if best.Sampled() {
		rows = "a fixed sample of " + rows
	}
	if models[0].Rolling {
		how = "forecast from earlier ones"
	}
	sentence := fmt.Sprintf("'%s' predicts best on %s %s", best.Spec.Formula, rows, how)
	switch {
	case simplest != best:
		return fmt.Sprintf("%s, but the simpler '%s' is within two standard errors.", sentence, simplest.Spec.Formula)
	case rivals > 0:
		return sentence + ", though not by two standard errors."
	default:
		return sentence + "."
	}
}
