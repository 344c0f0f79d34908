package export

import (
	"encoding/csv"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/recipe"
	"github.com/credible/credible/internal/scene"
	"github.com/credible/credible/plotdata"
	"github.com/credible/credible/regression"
)

func lessonBundle(t *testing.T) Bundle {
	r := fixture.Fit(t, "x,y\n-1,-1\n0,1\n1,3\n", "y ~ x", regression.Scale(2), regression.Known(1))
	s := scene.New(r, dataset.Slice{Axis: r.Data.Inputs[0], Held: make(dataset.Point, len(r.Data.Variables))}, nil)
	frame := scene.Frame{
		X:  plotdata.Linear(plotdata.Span(-3, 3)),
		Y:  plotdata.Linear(plotdata.Span(-10, 10)),
		SD: plotdata.Linear(plotdata.Span(0, 3)),
	}
	return NewBundle(filepath.Join(t.TempDir(), "fit"), s, frame, recipe.Recipe{Source: "data.csv", Settings: r.Settings})
}

func read(path string) string { return string(fixture.Must(os.ReadFile(path))) }

func TestGridSpansTheFrame(t *testing.T) {
	b := lessonBundle(t)
	fixture.Must(b.Write(t.Context(), false))
	rows := fixture.Must(csv.NewReader(strings.NewReader(read(b.Grid))).ReadAll())[1:]
	if len(rows) != 61 {
		t.Fatalf("the grid has %d rows", len(rows))
	}
	for i, row := range rows {
		x := -3 + float64(i)/10
		variance := 4.0/13 + 4.0/9*x*x
		for j, want := range []float64{x, 12.0/13 + 16.0/9*x, math.Sqrt(variance), math.Sqrt(variance + 1)} {
			if got := fixture.Must(strconv.ParseFloat(row[j], 64)); math.Abs(got-want) > 1e-12 {
				t.Errorf("row %d, column %d is %v, want %v", i, j, got, want)
			}
		}
	}
}

func TestFilesAreReplacedOnlyWhenAsked(t *testing.T) {
	b := lessonBundle(t)
	fixture.Must(0, os.WriteFile(b.Report, []byte("mine"), 0o600))
	if _, err := b.Write(t.Context(), false); err == nil || read(b.Report) != "mine" {
		t.Errorf("error %v, and the file holds %q", err, read(b.Report))
	}
	if _, err := b.Write(t.Context(), true); err != nil || !strings.Contains(read(b.Report), `"weights"`) {
		t.Errorf("error %v, and the file holds %q", err, read(b.Report))
	}
	if mode := fixture.Must(os.Stat(b.Report)).Mode().Perm(); mode != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("a private file became %v", mode)
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, full := filepath.Join(dir, "fit.json"), errors.New("disk full")
	fixture.Must(0, os.WriteFile(path, []byte("mine"), 0o600))
	err := WriteFile(t.Context(), path, func(w io.Writer) error {
		fixture.Must(io.WriteString(w, "half"))
		return full
	})
	if files := fixture.Must(os.ReadDir(dir)); !errors.Is(err, full) || read(path) != "mine" || len(files) != 1 {
		t.Errorf("error %v, files %v, and the old one holds %q", err, files, read(path))
	}
}
