// Package export writes a fit to files, without ever replacing the input or
// leaving a file half written.
package export

import (
	"bufio"
	"context"
	"crypto/rand"
	"errors"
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
	"github.com/credible/credible/internal/figure"
	"github.com/credible/credible/internal/formula"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/report"
	"github.com/credible/credible/internal/scene"
)

// gridPoints is how many inputs the saved grid has, unless a season needs more.
const gridPoints = 61

// Bundle is the files that record one fit.
type Bundle struct {
	Figure, Report, Grid string
	Data                 string // "" if the command can read the same rows again

	scene  *scene.Scene
	frame  scene.Frame
	recipe recipe.Recipe
}

// NewBundle names the files after a stem, which may end in the figure's format.
func NewBundle(stem string, s *scene.Scene, frame scene.Frame, chosen recipe.Recipe) Bundle {
	if rest, ok := strings.CutPrefix(stem, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			stem = filepath.Join(home, rest)
		}
	}
	b := Bundle{Figure: stem + ".svg", scene: s, frame: frame, recipe: chosen}
	if figure.CheckName(stem) == nil {
		b.Figure, stem = stem, strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	b.Report, b.Grid = stem+".json", stem+"-grid.csv"
	if chosen.Spec.Edits.ChangeValues() || chosen.Source == recipe.StandardInput {
		b.Data = stem + "-data.csv"
		b.recipe = chosen.ReadingSaved(b.Data)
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

// Write writes the files. Unless told to replace, it stops at one that exists.
func (b Bundle) Write(ctx context.Context, replace bool) error {
	contents := map[string]func(io.Writer) error{
		b.Data: func(w io.Writer) error {
			return b.scene.Data.Records(ctx, func(cells []string) error {
				_, err := w.Write(report.CSVLine(cells))
				return err
			})
		},
		b.Figure: func(w io.Writer) error { return figure.Write(w, b.scene, b.frame, b.Figure) },
		b.Report: func(w io.Writer) error { return b.writeReport(ctx, w) },
		b.Grid:   b.writeGrid,
	}
	for _, path := range b.Paths() {
		if _, err := os.Lstat(path); err == nil && !replace {
			return fmt.Errorf("%s exists; choose another name", path)
		}
		if err := WriteFile(path, contents[path]); err != nil {
			return err
		}
	}
	return nil
}

func (b Bundle) writeReport(ctx context.Context, w io.Writer) error {
	result := b.scene.Result
	checks, err := result.Check(ctx)
	if err != nil {
		return err
	}
	chosen := b.recipe
	chosen.Axis, chosen.Held = "", "" // a fit has no axis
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
	predictions, _, err := s.Result.Predict(rows, math.NaN())
	if err != nil {
		return err
	}
	printer := report.Printer{Format: report.CSV, Out: w, Aside: io.Discard}
	return printer.Predictions(printer.EncodePredictions(report.Predictions{Result: s.Result, Threshold: math.NaN()}, predictions))
}

// WriteFile writes beside the path and then renames, so that a failure leaves any old file whole.
func WriteFile(path string, write func(io.Writer) error) error {
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".credible-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, errors.Unwrap(err))
	}
	buffered := bufio.NewWriter(file)
	if old, statErr := os.Stat(path); statErr == nil {
		err = file.Chmod(old.Mode().Perm())
	}
	if err = errors.Join(err, write(buffered), buffered.Flush(), file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("cannot write %s: %w", path, err), os.Remove(file.Name()))
	}
	return nil
}
