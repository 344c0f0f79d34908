package session

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/parallel"
	"github.com/credible/credible/internal/recipe"
)

// Checks are the finished checks of one fit.
type Checks struct {
	Fit     *Fit
	LeftOut *analysis.Checks
	// Ranked is LeftOut, except that a plain fit of a time series is judged by its forecasts too.
	Ranked    *analysis.Checks
	report    diagnose.Report
	surprises []Surprise // for each of the data's rows
	trials    []Trial    // the models tried up to this one
}

// Surprise describes a row as it is predicted from all the others or, in a series, from earlier ones.
type Surprise struct {
	Residual  float64
	Score     float64 // the residual on the scale of a standard normal
	Influence float64 // Cook's distance: the squared shift of the weights without the row, per weight
}

var noSurprise = Surprise{math.NaN(), math.NaN(), math.NaN()}

func check(ctx context.Context, f *Fit, trials []Trial) (*Checks, error) {
	c := &Checks{Fit: f}
	err := parallel.Each(ctx, 2, 1, func(job int) (err error) { // side by side, since the notes use mostly one core
		if job == 0 {
			c.report = diagnose.Review(f.result)
		} else {
			c.LeftOut, err = f.result.Check(ctx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	c.Ranked = c.LeftOut
	if f.Timed && f.Series == nil && f.Fitted > 0 {
		if c.Ranked, err = f.result.Forecasts(ctx); err != nil {
			return nil, err
		}
	}
	c.surprises = slices.Repeat([]Surprise{noSurprise}, len(f.Data.Rows))
	for i, row := range f.Data.Rows {
		at, shown := f.result.ShownAt(row.Line)
		if shown && !math.IsNaN(c.LeftOut.LeftOut[at].LogDensity) {
			out := c.LeftOut.LeftOut[at]
			const limit = 1e-15
			z := distuv.UnitNormal.Quantile(min(max(out.Probability, limit), 1-limit))
			if t := f.Transform(); !t.None() {
				out.Residual = t.Undo(row.Y) - t.Undo(row.Y-out.Residual)
			}
			c.surprises[i] = Surprise{out.Residual, z, z * z * out.Leverage / max(1-out.Leverage, 1e-12) / float64(len(f.Data.Weights))}
		}
	}
	c.trials = record(trials, c)
	return c, nil
}

// Trial is a model that has been tried.
type Trial struct {
	Formula, Assumed        string
	LogDensity, LogEvidence float64
	Transform               formula.Transform // of the response, on whose scale the evidence is
	scores                  analysis.Scores
	asSeries                bool
	recipe                  recipe.Recipe
	rows                    string // identifies the rows and the response that it was scored on, and how
}

func rowsKey(f *Fit) string {
	return fmt.Sprint(f.State.Recipe.Source, f.Response(), f.Data.Count, f.Data.Dropped, f.Timed, f.GroupName(), f.Data.Spec.Filter)
}

// Trial returns the model that was checked.
func (c *Checks) Trial() Trial {
	f := c.Fit
	assumed := f.Assumed()
	if len(f.Settings.Own) > 0 {
		assumed += fmt.Sprint(", ", f.Settings.Own)
	}
	return Trial{
		Formula:     f.Data.Spec.Formula,
		Assumed:     assumed,
		LogDensity:  c.Ranked.Score.LogDensity,
		LogEvidence: f.LogEvidence,
		Transform:   f.Transform(),
		scores:      c.Ranked.Scores,
		asSeries:    f.AsSeries(),
		recipe:      f.State.Recipe,
		rows:        rowsKey(f),
	}
}

// record adds a checked model to the trials, and ranks those on the same rows. Of each formula, plain or as a series, it keeps the
// newest and the two best others, so that holding an arrow key does not flood the list.
func record(trials []Trial, c *Checks) []Trial {
	f := c.Fit
	if f.Fitted < f.Data.Count || f.Settings.Repeat > 1 || c.Ranked.Score.Rows == 0 {
		return trials
	}
	const most = 200
	latest, kept := c.Trial(), 0
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool {
		sameFormula, sameRows := t.Formula == latest.Formula, t.rows == latest.rows
		reread := sameFormula && !sameRows && t.recipe.Spec.Group == latest.recipe.Spec.Group
		if t.recipe.Source == latest.recipe.Source && (!t.recipe.Spec.Edits.Equal(f.Data.Spec.Edits) || reread) {
			return true // scored on rows that have since changed
		}
		if !sameRows || !sameFormula || t.asSeries != latest.asSeries {
			return false
		}
		kept++
		return t.Assumed == latest.Assumed || kept > 2
	})
	var rivals, all []Trial
	var scores []analysis.Scores
	for _, t := range append(trials[:min(len(trials), most)], latest) {
		if t.rows == latest.rows {
			rivals, scores = append(rivals, t), append(scores, t.scores)
		} else {
			all = append(all, t)
		}
	}
	for place, standing := range analysis.Rank(scores) {
		rivals[standing.Model].LogDensity = standing.Score.LogDensity
		all = slices.Insert(all, place, rivals[standing.Model])
	}
	return all
}

// Rivals returns the trials that were scored on the rows now on screen, best first.
func (v *ViewState) Rivals() []Trial {
	if v.Checks == nil {
		return nil
	}
	key := rowsKey(v.Fit)
	return slices.DeleteFunc(slices.Clone(v.Checks.trials), func(t Trial) bool { return t.rows != key })
}

// ReturnTo goes back to a model that was tried.
func ReturnTo(s *Session, t Trial) {
	s.change(summarising("Back to "), func(next *State) { next.Recipe = t.recipe })
}
