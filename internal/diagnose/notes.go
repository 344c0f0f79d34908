package diagnose

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/residual"
	"github.com/credible/credible/internal/text"
	"github.com/credible/credible/regression"
)

// Code identifies a kind of note to programs.
type Code string

// The codes of notes.
const (
	PriorConflict    Code = "prior-conflict"
	Curvature        Code = "curvature"
	Outlier          Code = "outlier"
	NoiseMismatch    Code = "noise-mismatch"
	UnevenNoise      Code = "uneven-noise"
	Autocorrelation  Code = "autocorrelation"
	DuplicateRows    Code = "duplicate-rows"
	Stale            Code = "stale"
	Compounding      Code = "compounding"
	NoiseUnknown     Code = "noise-unknown"
	DependentColumns Code = "dependent-columns"
	ExactFit         Code = "exact-fit"
	SimilarLevels    Code = "similar-levels"
	Tuned            Code = "tuned"
	DroppedRows      Code = "dropped-rows"
	SkippedRows      Code = "skipped-rows"
	MissingCode      Code = "missing-code"
	SizeUnit         Code = "size-unit"
	HeldInputs       Code = "held-inputs"
	TypicalError     Code = "typical-error"
	Extrapolation    Code = "extrapolation"
	UnseenPhase      Code = "unseen-phase"
	SearchLimit      Code = "search-limit"
)

var bySeriousness = []Code{
	PriorConflict, Curvature, Outlier, NoiseMismatch, UnevenNoise, Autocorrelation, DuplicateRows, Stale, Compounding,
	NoiseUnknown, DependentColumns, ExactFit, SimilarLevels, Tuned, MissingCode, DroppedRows, SkippedRows, SizeUnit,
}

// Note is a reason for doubt, or a fact not to miss, with what to try next.
type Note struct {
	Code    Code
	Finding string
	Remedy  string // on the command line
	Keys    string // the remedy in the dashboard, if that differs
}

// Serious reports whether the note casts doubt on the fit, rather than stating a fact about it.
func (n Note) Serious() bool {
	return slices.Contains(bySeriousness[:slices.Index(bySeriousness, ExactFit)], n.Code)
}

// Message returns the note for the command line.
func (n Note) Message() string { return strings.TrimSpace(n.Finding + " " + n.Remedy) }

// KeyMessage returns the note for the dashboard.
func (n Note) KeyMessage() string {
	return strings.TrimSpace(n.Finding + " " + cmp.Or(n.Keys, n.Remedy))
}

// settingNotes returns the notes that need no pass over the rows.
func settingNotes(r *analysis.Result) []Note {
	notes := slices.Concat(priorNotes(r), noiseNotes(r), columnNotes(r), DroppedNotes(r.Data.Dropped, r.Data.Name))
	notes = slices.Concat(notes, cellNotes(r.Data), staleNotes(r.Data))
	if skipped := r.Data.Skipped; skipped.Count > 0 {
		finding := fmt.Sprintf("Left out %s of totals, comments or repeated headings: %s.", text.Count(skipped.Count, "row"), skipped)
		notes = append(notes, Note{Code: SkippedRows, Finding: finding})
	}
	if r.Settings.Repeat > 1 && r.Fitted() > 0 {
		notes = append(notes, Note{
			DuplicateRows, fmt.Sprintf("Each row counts %d times, which is right only if it was measured that often.", r.Settings.Repeat),
			"Otherwise drop --repeat.", "Otherwise press r.",
		})
	}
	return notes
}

func sortNotes(notes []Note) []Note {
	slices.SortStableFunc(notes, func(a, b Note) int { return slices.Index(bySeriousness, a.Code) - slices.Index(bySeriousness, b.Code) })
	return notes
}

// DroppedNotes reports the rows of a file that lack a value, if any do.
func DroppedNotes(dropped dataset.Tally, file string) []Note {
	if dropped.Count == 0 {
		return nil
	}
	return []Note{{
		Code:    DroppedRows,
		Finding: fmt.Sprintf("Dropped %s of %s with a missing value: %s.", text.Count(dropped.Count, "row"), filepath.Base(file), dropped),
		Remedy:  "Check that they are not unlike the rest.",
	}}
}

// scatter returns the least-squares estimate of σ and its degrees of freedom.
func scatter(r *analysis.Result) (sigma, degrees float64) {
	degrees = float64(r.Fitted() - r.Solver.Rank())
	return math.Sqrt(r.Solver.ResidualSumOfSquares() / degrees), degrees
}

func priorNotes(r *analysis.Result) (notes []Note) {
	switch {
	case r.TunedToZero:
		notes = append(notes, Note{
			Code:    Tuned,
			Finding: "The evidence is greatest at τ = 0, where every weight is zero, so τ was left alone.",
			Remedy:  "The inputs may explain nothing.",
		})
	case r.Settings.Tune:
		notes = append(notes, Note{
			Tuned,
			fmt.Sprintf("τ = %s was tuned on these same data, so the intervals may be too narrow.", text.Number(r.Model.Prior.Scale())),
			"Check on new rows with predict --on.", "See how much it matters in the Prior view.",
		})
	}
	if r.Fitted() == 0 {
		return notes
	}
	// A conflict inflates a learned σ and so hides itself; judge it at the σ of the residuals.
	sigma, spare := scatter(r)
	if r.Posterior.Noise().Known() || spare == 0 || r.Solver.ExactFit() || r.Series != nil {
		sigma, spare = r.Posterior.Noise().Quantile(0.5), math.Inf(1)
	}
	distance, degrees := r.Posterior.PriorConflict(sigma)
	if spare < 30 { // allow for an estimate of σ that is low by chance
		distance, _ = r.Posterior.PriorConflict(sigma * math.Sqrt(spare/distuv.ChiSquared{K: spare}.Quantile(0.2)))
	}
	if degrees > 0 && (distuv.ChiSquared{K: degrees}).Survival(distance) < residual.FalseAlarm/2 {
		notes = append(notes, Note{
			PriorConflict, fmt.Sprintf("The prior fights the data, which lie %s prior sds from it.", text.Digits(math.Sqrt(distance), 2)),
			"Widen the prior, or use --prior auto.", "Widen it with →.",
		})
	}
	return notes
}

func noiseNotes(r *analysis.Result) []Note {
	noise := r.Posterior.Noise()
	sigma, spare := scatter(r)
	switch {
	case whyNoMismatchTest(r) == "":
		return mismatchNotes(sigma/noise.Mean(), spare)
	case r.Fitted() == 0 || noise.Known() || r.Series != nil:
	case spare == 0:
		finding := "With no more rows than weights, the data say next to nothing of the noise, so its prior sets the bands."
		if floor := noise.Prior().Lower; floor > 0 {
			finding += fmt.Sprintf(" σ is held above %s, the rounding of %s.", text.Digits(floor, 2), r.Data.Design.Response())
		}
		return []Note{{NoiseUnknown, finding, "Add rows, or give --noise.", "Add rows, or press n to state it."}}
	case r.Solver.ExactFit():
		finding := fmt.Sprintf("The curve fits exactly, so σ is held above %s, the rounding of %s.",
			text.Digits(noise.Prior().Lower, 2), r.Data.Design.Response())
		if r.Model.Prior.Kind() == regression.FlatPrior || noise.Prior().Lower == 0 {
			finding = "The curve fits exactly, so the data show no noise and the bands may be far too narrow."
		}
		return []Note{{ExactFit, finding, "If you know the noise, give --noise.", "If you know the noise, press n."}}
	}
	return nil
}

// mismatchNotes compares the scatter of the residuals with a known noise.
func mismatchNotes(ratio, degrees float64) []Note {
	below := distuv.ChiSquared{K: degrees}.CDF(degrees * ratio * ratio)
	if min(below, 1-below) > residual.FalseAlarm/2 || math.Abs(math.Log(ratio)) < 0.05 {
		return nil
	}
	verdict := "too narrow"
	if ratio < 1 {
		verdict = "too wide"
	}
	return []Note{{
		NoiseMismatch,
		fmt.Sprintf("The points scatter %s times as much as the stated noise, so the bands are %s.", text.Digits(ratio, 2), verdict),
		"Try --noise learn.", "Press n to learn it.",
	}}
}

func columnNotes(r *analysis.Result) (notes []Note) {
	var dependent []string
	for j, name := range r.Data.Weights {
		if r.Data.Solver.Dependent(j) {
			dependent = append(dependent, name)
		}
	}
	if len(dependent) > 0 {
		notes = append(notes, Note{
			Code:    DependentColumns,
			Finding: fmt.Sprintf("The data cannot tell %s from earlier terms, so the prior divides their effect.", text.List(dependent, 5)),
			Remedy:  "Drop a term, or add rows that separate them.",
		})
	}
	for _, v := range r.Data.Variables {
		spellings := map[string]string{}
		for _, level := range v.Levels {
			plain := strings.TrimSuffix(strings.ToLower(norm.NFKC.String(level)), ".")
			if other, ok := spellings[plain]; ok {
				notes = append(notes, Note{
					Code:    SimilarLevels,
					Finding: fmt.Sprintf("In %s, %q and %q look alike but count as two levels.", v.Name, other, level),
					Remedy:  "If they are one, spell them alike.",
				})
				break
			}
			spellings[plain] = level
		}
	}
	return notes
}

// ExtrapolationNotes warns if any of some answers lie outside the data.
func ExtrapolationNotes(r *analysis.Result, outside, all int) []Note {
	if outside == 0 {
		return nil
	}
	which := fmt.Sprintf("%s of %s lie", text.Integer(outside), text.Count(all, "answer"))
	if all == 1 {
		which = "The answer lies"
	} else if outside == 1 {
		which += "s"
	}
	condition := "the formula still does."
	if r.Series != nil {
		condition = "the series goes on as it has."
	}
	note := Note{Code: Extrapolation, Finding: which + " beyond the data, where the bands hold only if " + condition}
	return append([]Note{note}, phaseNotes(r)...)
}

// HeldNotes says which inputs, other than the given ones, took their values from held.
func HeldNotes(r *analysis.Result, held dataset.Point, given []int) []Note {
	rest := slices.DeleteFunc(slices.Clone(r.Data.Inputs), func(v int) bool { return slices.Contains(given, v) })
	if len(rest) == 0 {
		return nil
	}
	finding := "Where no value was given, typical ones were used: " + r.Data.Describe(held, rest) + "."
	return []Note{{Code: HeldInputs, Finding: finding, Remedy: "Choose others with --hold."}}
}

// TypicalErrorNotes says what noise was assumed for some readings without an error of their own.
func TypicalErrorNotes(r *analysis.Result, readings int) []Note {
	if readings == 0 || r.Data.Spec.Errors == "" {
		return nil
	}
	return []Note{{
		Code: TypicalError,
		Finding: fmt.Sprintf("For %s without a value of %s, the typical one was used: %s.",
			text.Count(readings, "reading"), r.Data.Spec.Errors, text.Number(r.Data.Solver.TypicalError())),
		Remedy: "To give each its own, use --on with a column for it, or set " + text.List(r.Data.Errors.ExtraNames(), 4) + " with --hold.",
	}}
}
