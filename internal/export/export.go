// Package export writes a fit to files, without ever replacing the input or
// leaving a file half written.
package export

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/diagnose"
	"github.com/credible/credible/internal/examples"
	"github.com/credible/credible/internal/figure"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/internal/table"
)

// gridPoints is how many inputs the saved grid has, unless a season needs more.
const gridPoints = 61

// Bundle is the files that record one fit.
type Bundle struct {
	Figure, Report, Grid string
	Data                 string          // "" if the command can read the same rows again
	Targets              []figure.Target // to mark in the figure

	folder string // to be made, if it is not there
	scene  *scene.Scene
	frame  scene.Frame
	recipe recipe.Recipe
}

// DefaultStem returns the name under which the fit of a source is written, unless another is given.
func DefaultStem(source string) string {
	name := strings.TrimPrefix(filepath.Base(source), examples.Prefix)
	name, _, _ = strings.Cut(strings.TrimLeft(name, ".-"), ".")
	return cmp.Or(name, "credible") + "-fit"
}

// NewBundle names the files after a stem, which may end in the figure's format. In a folder they take the default stem.
func NewBundle(stem string, s *scene.Scene, frame scene.Frame, chosen recipe.Recipe) Bundle {
	if home, err := os.UserHomeDir(); err == nil && (stem == "~" || strings.HasPrefix(stem, "~/")) {
		stem = home + stem[1:]
	}
	b, extension := Bundle{scene: s, frame: frame, recipe: chosen}, ".svg"
	if info, err := os.Stat(stem); err == nil && info.IsDir() {
		stem = strings.TrimSuffix(stem, "/") + "/"
	} else if figure.CheckName(stem) == nil {
		extension = filepath.Ext(stem)
		stem = strings.TrimSuffix(stem, extension)
	}
	if folder, name := filepath.Split(stem); name == "" {
		b.folder = folder
		stem += DefaultStem(chosen.Source)
	}
	b.Figure, b.Report, b.Grid = stem+extension, stem+".json", stem+"-grid.csv"
	if chosen.Spec.Edits.ChangeValues() || s.Data.Table().Fleeting() {
		b.Data = stem + "-data.csv"
	}
	return b
}

// Paths returns the files in the order of writing. The data come first, since only they cannot be made again.
func (b Bundle) Paths() []string {
	return slices.DeleteFunc([]string{b.Data, b.Figure, b.Report, b.Grid}, func(path string) bool { return path == "" })
}

// Existing returns the files that are already there. It is an error if one is the input.
func (b Bundle) Existing(input string) (existing []string, err error) {
	for _, path := range b.Paths() {
		if err := CheckNotInput(path, input); err != nil {
			return nil, err
		}
		if _, err := os.Lstat(path); err == nil {
			existing = append(existing, path)
		}
	}
	return existing, nil
}

// CheckNotInput refuses a path that leads to the input file.
func CheckNotInput(path, input string) error {
	target, targetErr := os.Stat(path)
	source, sourceErr := os.Stat(input)
	if input == recipe.StandardInput {
		source, sourceErr = os.Stdin.Stat()
	}
	if targetErr == nil && sourceErr == nil && os.SameFile(target, source) {
		return fmt.Errorf("%s is the input, which is never replaced; choose another name", path)
	}
	return nil
}

// Saved is a file of data that was written, with the options that read it.
type Saved struct {
	Path    string
	Options table.Options
}

// Write writes the files. Unless told to replace, it stops at one that exists.
// If the data were written it says so, even when a later file fails.
func (b Bundle) Write(ctx context.Context, replace bool) (Saved, error) {
	var saved Saved
	if err := os.MkdirAll(cmp.Or(b.folder, "."), 0o777); err != nil {
		return saved, fmt.Errorf("cannot write in %s: %w", b.folder, err)
	}
	var options table.Options
	contents := map[string]func(io.Writer) error{
		b.Data: func(w io.Writer) (err error) {
			options, err = b.scene.Data.Save(ctx, w)
			return err
		},
		b.Figure: func(w io.Writer) error {
			chart := figure.Chart{Scene: b.scene, Frame: b.frame, Targets: b.Targets}
			return figure.Figure{Charts: []figure.Chart{chart}}.Write(w, b.Figure)
		},
		b.Report: func(w io.Writer) error { return b.writeReport(ctx, w, saved) },
		b.Grid:   b.writeGrid,
	}
	for _, path := range b.Paths() {
		if _, err := os.Lstat(path); err == nil && !replace {
			return saved, fmt.Errorf("%s exists; choose another name", path)
		}
		if err := WriteFile(ctx, path, contents[path]); err != nil {
			return saved, err
		}
		if path == b.Data {
			saved = Saved{path, options}
		}
	}
	return saved, nil
}

func (b Bundle) writeReport(ctx context.Context, w io.Writer, saved Saved) error {
	result := b.scene.Result
	checks, err := result.Check(ctx)
	if err != nil {
		return err
	}
	chosen := b.recipe
	if saved.Path != "" {
		chosen = chosen.ReadingSaved(saved.Path, saved.Options)
	}
	chosen.Axis, chosen.Held, chosen.Log = "", "", "" // a fit has no axis
	printer := report.Printer{Format: report.JSON, Out: w, Aside: io.Discard}
	return printer.Fit(report.Answer{Result: result, Command: chosen.Command("fit"), Notes: diagnose.AllNotes(result)}, checks)
}

func (b Bundle) writeGrid(w io.Writer) error {
	s := b.scene
	xs := b.frame.X.Grid(len(s.Samples(b.frame.X, gridPoints)))
	if s.Axis.Kind == formula.Category {
		xs = s.Extent().Grid(len(s.Axis.Levels))
	}
	var rows []dataset.Row
	for _, x := range xs {
		if _, err := s.Result.PredictAt(s.Point(x)); err == nil { // the model may be undefined in places
			rows = append(rows, analysis.Query(s.Point(x)))
		}
	}
	predictions, err := s.Result.Predict(rows, analysis.Question{Threshold: math.NaN()}, nil)
	if err != nil {
		return err
	}
	printer := report.Printer{Format: report.CSV, Out: w, Aside: io.Discard}
	return printer.Predictions(printer.EncodePredictions(report.Predictions{Result: s.Result, Threshold: math.NaN()}, predictions))
}
