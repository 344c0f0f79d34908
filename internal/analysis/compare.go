package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

// Comparison is one model's standing among several fitted to the same rows.
type Comparison struct {
	Result   *Result
	Standing Standing
	// Probability is the posterior probability of the model; NaN unless the
	// user stated the prior and the models share one prior on the noise.
	Probability float64
	// LogEvidence is NaN if the models transform the response differently, since each is on the scale of its fit.
	LogEvidence float64
	// Rolling reports that the standing rests on forecasts.
	Rolling bool
}

// Compare fits each formula to the rows that all of them can use, and ranks them
// by leave-one-out, best first. If any is a series, all are ranked by their forecasts.
func Compare(ctx context.Context, t *table.Table, chosen recipe.Recipe, formulas []string, reading dataset.Reading) ([]Comparison, error) {
	t, err := t.WithLateColumns(ctx)
	if err != nil {
		return nil, err
	}
	reading.NothingHeld = true
	spec, err := commonRows(t, chosen.Spec, formulas)
	if err != nil {
		return nil, err
	}
	var results []*Result
	var weights []string
	for _, spec.Formula = range formulas {
		data, err := dataset.Load(ctx, t, spec, reading)
		if err != nil {
			return nil, err
		}
		result, err := Prepare(data).Fit(chosen.Settings.For(data.Weights))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", data.Spec.Formula, err)
		}
		results = append(results, result)
		weights = append(weights, data.Weights...)
	}
	slices.Sort(weights)
	if err := chosen.Settings.CheckWeights(slices.Compact(weights)); err != nil {
		return nil, err
	}
	return compared(ctx, results)
}

// commonRows returns a spec that requires every column that any formula uses.
func commonRows(t *table.Table, spec dataset.Spec, formulas []string) (dataset.Spec, error) {
	var response string
	for _, spec.Formula = range formulas {
		model, err := dataset.Bind(t, spec)
		if err != nil {
			return spec, err
		}
		response = cmp.Or(response, model.Reading())
		if model.Reading() != response {
			return spec, fmt.Errorf("densities of %s and of %s cannot be compared; give every formula the same response",
				response, model.Reading())
		}
		spec.Required = append(spec.Required, model.Variables()...)
	}
	return spec, nil
}

func compared(ctx context.Context, results []*Result) (models []Comparison, err error) {
	score := (*Result).leaveOneOut
	series := slices.IndexFunc(results, func(r *Result) bool { return r.Series != nil })
	if series >= 0 {
		s := newSchedule(results[series])
		score = func(r *Result, ctx context.Context) (*Checks, error) { return r.forecast(ctx, s) }
	}
	var scores []Scores
	for _, r := range results {
		checks, err := score(r, ctx)
		if err != nil {
			return nil, err
		}
		scores = append(scores, checks.Scores)
	}
	probability, evidence := probabilities(results), evidences(results)
	for _, s := range Rank(scores) {
		if s.Score.Rows == 0 {
			return nil, errors.New("no row can be left out of every model, so there is nothing to rank them by")
		}
		models = append(models, Comparison{results[s.Model], s, probability[s.Model], evidence[s.Model], series >= 0})
	}
	return models, nil
}

func evidences(results []*Result) []float64 {
	evidence := make([]float64, len(results))
	for m, r := range results {
		if r.Transform() != results[0].Transform() {
			return slices.Repeat([]float64{math.NaN()}, len(results))
		}
		evidence[m] = r.Posterior.LogEvidence()
	}
	return evidence
}

// probabilities weighs equally likely models by their evidence. That depends
// heavily on the prior, so it is withheld unless the user chose one.
func probabilities(results []*Result) []float64 {
	evidence := evidences(results)
	for m, r := range results {
		stated := (r.Model.Prior.Kind() == regression.ScalePrior && !r.Settings.Tune) || len(r.Settings.Own) == len(r.Data.Weights)
		alike := sameNoisePrior(r.Posterior.Noise().Prior(), results[0].Posterior.Noise().Prior())
		if !stated || !alike || math.IsNaN(evidence[m]) {
			return slices.Repeat([]float64{math.NaN()}, len(results))
		}
	}
	total := floats.LogSumExp(evidence)
	for m := range evidence {
		evidence[m] = math.Exp(evidence[m] - total)
	}
	return evidence
}

func sameNoisePrior(a, b regression.NoisePrior) bool {
	numbers := func(p regression.NoisePrior) []float64 { return append(p.Noise.Parameters(), p.Lower, p.Upper) }
	same := func(x, y float64) bool { return x == y || math.Abs(x/y-1) < 1e-8 }
	return a.Noise.Kind() == b.Noise.Kind() && slices.EqualFunc(numbers(a), numbers(b), same)
}
