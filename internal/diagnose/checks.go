package diagnose

import (
	"cmp"
	"slices"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/regression"
)

// Outcome is how a check ended.
type Outcome int

// The outcomes. A check that failed has a note with its code.
const (
	NotRun Outcome = iota
	Passed
	Failed
)

// Check is one test of a fit.
type Check struct {
	Code    Code
	Fault   string // what it looks for
	Outcome Outcome
	Reason  residual.Reason // why it was not run
	Sample  bool            // whether it ran on only a sample of the rows
}

// The reasons not to run a check that lie in the settings or the moment.
const (
	StillRunning residual.Reason = "still running"
	PriorOnly    residual.Reason = "prior only"
	Replay       residual.Reason = "replay"
	FlatPrior    residual.Reason = "flat prior"
	Modelled     residual.Reason = "it is modelled"
	NoiseLearned residual.Reason = "σ is learned"
)

// Report is what the checks say of a result.
type Report struct {
	Checks []Check // every check, whatever its outcome
	Notes  []Note  // most serious first
}

// Review runs every check that applies. The first call for some data passes over their kept rows.
func Review(r *analysis.Result) Report { return review(r, r.Findings) }

// Preview is [Review] at once: the checks that need a pass over the rows are [StillRunning].
func Preview(r *analysis.Result) Report {
	return review(r, func() residual.Findings { return residual.AllUntested(StillRunning) })
}

// AllNotes returns the notes of [Review].
func AllNotes(r *analysis.Result) []Note { return Review(r).Notes }

func review(r *analysis.Result, examine func() residual.Findings) Report {
	var f residual.Findings
	switch {
	case r.Settings.PriorOnly:
		f = residual.AllUntested(PriorOnly)
	case r.Fitted() < r.Data.Count:
		f = residual.AllUntested(Replay)
	case r.Series != nil:
		f = residual.AllUntested(Modelled)
		f.Untested.Copies = ""
		if r.Series.Learned {
			f.Untested.Outliers = ""
		}
		if repeatsTimes(r) {
			plain := examine()
			f.Copies, f.Untested.Copies = plain.Copies, plain.Untested.Copies
		}
	default:
		f = examine()
	}
	notes := sortNotes(slices.Concat(settingNotes(r), residualNotes(r.Data, f), seriesNotes(r)))
	sample := r.Data.Sampled()
	checks := []Check{
		{Code: Curvature, Fault: "curvature", Reason: f.Untested.Bend, Sample: sample},
		{Code: Outlier, Fault: "outliers", Reason: f.Untested.Outliers},
		{Code: UnevenNoise, Fault: "uneven noise", Reason: f.Untested.Uneven, Sample: sample},
		{Code: Autocorrelation, Fault: "autocorrelation", Reason: f.Untested.Autocorrelation, Sample: sample},
		{Code: DuplicateRows, Fault: "duplicates", Reason: f.Untested.Copies, Sample: sample},
		{Code: PriorConflict, Fault: "prior conflict", Reason: whyNoConflictTest(r)},
		{Code: NoiseMismatch, Fault: "noise mismatch", Reason: whyNoMismatchTest(r)},
	}
	for i := range checks {
		switch c := &checks[i]; {
		case slices.ContainsFunc(notes, func(n Note) bool { return n.Code == c.Code }):
			c.Outcome, c.Reason = Failed, ""
		case c.Reason == "":
			c.Outcome = Passed
		}
	}
	return Report{checks, notes}
}

// whyNoRows returns why a result rests on no rows, or "".
func whyNoRows(r *analysis.Result) residual.Reason {
	switch {
	case r.Settings.PriorOnly:
		return PriorOnly
	case r.Fitted() == 0:
		return Replay
	default:
		return ""
	}
}

func whyNoConflictTest(r *analysis.Result) residual.Reason {
	if why := whyNoRows(r); why != "" || r.Model.Prior.Kind() != regression.FlatPrior || len(r.Settings.Own) > 0 {
		return why
	}
	return FlatPrior
}

func whyNoMismatchTest(r *analysis.Result) residual.Reason {
	var why residual.Reason
	switch _, spare := scatter(r); {
	case !r.Posterior.Noise().Known():
		why = NoiseLearned
	case r.Series != nil || r.Posterior.NoiseGrowth() != nil:
		why = Modelled
	case spare <= 0:
		why = residual.TooFewRows
	case r.Solver.ExactFit():
		why = residual.ExactFit
	}
	return cmp.Or(whyNoRows(r), why)
}
