package analysis

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

const (
	// unevenOdds is the Bayes factor above which even noise is left unasked.
	unevenOdds = 10
	// minSpare is the fewest rows beyond the weights that can show the shape of the noise.
	minSpare = 5
)

// unevenFit is a solver with noise that may grow, and the Bayes factor for that. The solver is nil if the rows cannot tell.
type unevenFit struct {
	solver   *regression.Solver
	odds     float64
	atTop    int                      // the rows in the upper half of the signal, unless the data are sampled
	findings func() residual.Findings // of the residuals, each over its own noise
}

// fitUneven lets the noise of some rows grow. Unless forced, it first looks for a hint of that.
func fitUneven(d *dataset.Data, solver *regression.Solver, rows []dataset.Row, forced bool) (f unevenFit) {
	signal, hinted := d.Pilot(solver, rows, rows)
	if (!hinted && !forced) || len(rows) < solver.Rank()+minSpare {
		return f
	}
	designs, _ := dataset.Designs(rows)
	// Least squares is a poor pilot at the bottom of a curve, so the first mixture gives a second.
	// A line's signal is the same under any pilot.
	rounds := 2
	if solver.Weights() <= 2 {
		rounds = 1
	}
	for round := range rounds {
		if round > 0 {
			posterior, _ := f.solver.Posterior(regression.Model{Prior: dataset.Vague})
			reversed := signal.Reversed()
			signal = posterior.Signal(designs)
			if reversed {
				signal = signal.Reverse()
			}
		}
		strata, _ := dataset.Stratify(signal, rows) // the solver refuses strata at fault
		next, odds, err := solver.WithUnevenNoise(strata)
		if err != nil {
			break
		}
		f = unevenFit{solver: next, odds: odds}
		for _, design := range designs {
			if signal.At(design) > 0.5 {
				f.atTop++
			}
		}
		if odds < 1 && !forced {
			break
		}
	}
	return f
}

// findUneven fits all the rows with noise that may grow.
func (s *Prepared) findUneven(forced bool) (f unevenFit) {
	d := s.Data
	if d.Sampled() {
		f.solver, f.odds, _ = d.Solver.WithUnevenNoise(d.Strata) // nil without strata
	} else {
		f = fitUneven(d, d.Solver, d.Rows, forced)
	}
	f.findings = sync.OnceValue(func() residual.Findings { return examineUneven(d, f.solver) })
	if f.odds <= unevenOdds || forced {
		return f
	}
	even := s.Findings()
	if even.Bent != "" && even.Uneven == "" && f.findings().Bent != "" { // a steep bend leaves large residuals at one end too
		f.odds = 0
	}
	if f.odds == 0 || len(even.Outliers) == 0 {
		return f
	}
	// A few wild rows at the top are not noise that grows, so the other rows must not speak against it.
	wild := even.Outliers
	if len(wild) >= 3 && f.atTop > 0 && 4*len(wild) >= f.atTop { // but those are not few: a small, noisy group looks like this
		return f
	}
	tame := slices.DeleteFunc(slices.Clone(d.Rows), func(r dataset.Row) bool { return r.Extreme || slices.Contains(wild, r.Line) })
	sums, _ := dataset.Sum(tame, len(d.Weights))
	solver, _ := d.Solver.Subset(sums)
	const doubt = 15 // leaving out its widest rows costs truly uneven noise about this much, each
	f.odds = min(f.odds, doubt*float64(len(wild))*fitUneven(d, solver, tame, true).odds)
	return f
}

func examineUneven(d *dataset.Data, solver *regression.Solver) residual.Findings {
	posterior, _ := solver.Posterior(regression.Model{Prior: dataset.Vague})
	weighted := *d
	weighted.Rows, weighted.Suspects = slices.Clone(d.Rows), slices.Clone(d.Suspects)
	for _, rows := range [][]dataset.Row{weighted.Rows, weighted.Suspects} {
		for i := range rows {
			rows[i].Error = posterior.NoiseAt(rows[i].Design)
		}
	}
	return residual.Examine(&weighted)
}

// Findings examines the residuals, under the noise that was fitted. Only the first call for some data passes over their rows.
func (r *Result) Findings() residual.Findings {
	if r.unevenFindings != nil {
		return r.unevenFindings()
	}
	return r.Prepared.Findings()
}

// IsUneven reports whether the noise of the data plainly grows with the signal,
// and so is modelled unless the user says otherwise.
func (s *Prepared) IsUneven() bool {
	return s.Data.Spec.Errors == "" && !s.IsSeries() && s.uneven().odds > unevenOdds
}

// addUneven replaces the result's solver by one with uneven noise, if the settings and the data call for that.
func (r *Result) addUneven() error {
	s := r.Settings
	forced := s.Uneven == recipe.Learn
	switch {
	case forced && r.Data.Spec.Errors != "":
		return errors.New("--errors already states how the noise varies; drop it, or --uneven learn")
	case forced && s.Tune:
		return errors.New("the prior cannot be tuned under uneven noise; drop --tune, or --uneven learn")
	case r.Series != nil || len(r.Shown) == 0:
		return nil
	case !forced && (s.NoiseWanted() == dataset.NoiseEven || !r.Prepared.IsUneven()):
		return nil
	}
	f := r.Prepared.uneven()
	switch {
	case s.Hidden > 0:
		f = fitUneven(r.Data, r.Solver, r.Shown, true)
	case f.solver == nil:
		f = r.Prepared.forcedUneven()
	}
	if f.solver != nil {
		r.Solver, r.unevenFindings = f.solver, f.findings
	}
	return nil
}

// Shape is how the noise grows, in words: briefly, and as the end of "it grows". The latter is "" if it does not.
type Shape struct{ Brief, How string }

// ShapeOf names the shape that the rows speak for.
func ShapeOf(g *regression.NoiseGrowth) Shape {
	switch {
	case g.Top < 1.2*g.Bottom:
		return Shape{"no growth found", ""}
	case g.Signal.Reversed():
		return Shape{"falls with signal", "as the signal falls"}
	case g.Proportional > Likely:
		return Shape{"grows as signal", "in proportion to the signal"}
	case g.Root > Likely:
		return Shape{"grows as √signal", "as the root of the signal"}
	default:
		return Shape{"grows with signal", "with the signal"}
	}
}

// describeGrowth says in words how the noise grows.
func (r *Result) describeGrowth(g *regression.NoiseGrowth) string {
	how := ShapeOf(g).How
	if how == "" {
		return "no sign that it grows with the signal"
	}
	spell := func(sd float64) string { return text.Digits(text.Round(sd, 2), 6) }
	return fmt.Sprintf("it grows %s, from σ = %s to %s", how, spell(r.NoiseEstimate()), spell(g.Top))
}
