package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each folder holds the files that w wrote in one format. Add a folder for a new format, and never change an old one.
func TestFilesOfEveryFormatOpenWhole(t *testing.T) {
	folders := must(filepath.Glob(filepath.Join("testdata", "saved", "*")))
	if len(folders) < 2 {
		t.Fatalf("found only %v", folders)
	}
	for _, folder := range folders {
		saved := outcome{stdout: string(must(os.ReadFile(filepath.Join(folder, "sample.json"))))}
		again := shell(t, folder, saved.at(t, "command").(string)+" --format json")
		again.expect(t, 0, map[string]any{
			"rows": 6.0, "dropped": 1.0, "ranges.0.min": -0.75, "ranges.0.max": 7.125,
			"ranges.1.min": "2024-01-31", "ranges.1.max": "2024-02-12", "ranges.2.levels.1": "south", "ranges.3.levels.0": "501",
		})
		for _, path := range []string{"weights.0.mean", "weights.1.mean", "weights.2.mean", "weights.3.sd", "log_evidence"} {
			again.expect(t, 1e-10, map[string]any{path: saved.at(t, path)})
		}
	}
}

func TestCommandsRefuseABadLineInAPipe(t *testing.T) {
	for _, command := range []string{"fit", "plot"} {
		if o := credible(fivePoints+"6,oops\n7,9\n", command, "-"); o.status != 1 || !strings.Contains(o.stderr, "line 7") {
			t.Errorf("%s ended with %d: %s", command, o.status, o.stderr)
		}
	}
}
