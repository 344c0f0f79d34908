package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const assayStandards = "conc,signal,sd\n0,1.1,1\n1,10.8,1\n2,21.3,1\n3,30.9,1\n4,41.2,1\n"

func solveReadings(t *testing.T, readings string, args ...string) outcome {
	path := filepath.Join(t.TempDir(), "readings.csv")
	if err := os.WriteFile(path, []byte(readings), 0o600); err != nil {
		t.Fatal(err)
	}
	return credible(assayStandards, append([]string{"solve", "-", "signal ~ conc", "--on", path, "--format", "json"}, args...)...)
}

func TestPooledReadingsAnswerAsTheirMean(t *testing.T) {
	typed := credible(assayStandards, "solve", "-", "signal ~ conc", "--y", "21", "--replicates", "3", "--format", "json")
	want := map[string]any{
		"solutions.0.y": 21.0, "solutions.0.count": 3.0, "solutions.0.label": "7", "solutions.1.count": 1.0, "solutions.1.y": 30.0,
		"solutions.0.observation.0.0": typed.at(t, "solutions.0.observation.0.0"),
	}
	solveReadings(t, "who,id,signal\nAl,7,20\nAl,8,30\nBo,7,19\nBo,8,\nCy,7,24\n", "--replicates", "id").expect(t, 1e-9, want)
	solveReadings(t, "id,r1,r2,r3\n7,20,19,24\n8,,30,\n", "--replicates", "id", "--stack", "r?").expect(t, 1e-9, want)
}

func TestPooledReadingsAreWeightedByTheirErrors(t *testing.T) {
	// Errors of 3 and 4 give weights of 16:9, and a mean whose error is 12/5.
	one := solveReadings(t, "signal,sd\n19,2.4\n", "--errors", "sd")
	solveReadings(t, "id,signal,sd\nA,10,3\nA,35,4\n", "--errors", "sd", "--replicates", "id").expect(t, 1e-9, map[string]any{
		"solutions.0.y": 19.0, "solutions.0.observation.0.1": one.at(t, "solutions.0.observation.0.1"),
	})
}

func TestPoolingAndStackingRefuseUnknownColumns(t *testing.T) {
	for flag, want := range map[string]string{"--replicates": `unknown column "nope"`, "--stack": `no column matches "nope"`} {
		if o := solveReadings(t, "id,signal\nA,10\n", flag, "nope"); o.status != 1 || !strings.Contains(o.stderr, want) {
			t.Errorf("%s: status %d: %s", flag, o.status, o.stderr)
		}
	}
}

func TestLimitsOfAGroupAreThoseOfItsRows(t *testing.T) {
	args := []string{"limits", "example:growth", "height ~ days", "--by", "site", "--replicates", "2", "--format", "json"}
	alone := credible("", append(args, "--group", "meadow")...)
	credible("", args...).expect(t, 1e-12, map[string]any{
		"groups.1.group": "meadow", "groups.1.limits.detection": alone.at(t, "limits.detection"), "standards.0.group": "hill",
		"command": "credible limits example:growth 'height ~ days' --by site --replicates 2",
	})
}
