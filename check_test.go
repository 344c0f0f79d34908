package main

import (
	"strings"
	"testing"
)

func TestCheckReadsDrawsWithEitherDecimalMark(t *testing.T) {
	dir := t.TempDir()
	points := credible("", "sample", "example:lesson", "--count", "2000", "--format", "csv").stdout
	write(t, dir, "points.csv", points)
	write(t, dir, "commas.csv", strings.NewReplacer(",", ";", ".", ",").Replace(points))
	write(t, dir, "ambiguous.csv", "intercept\tx\n1,125\t1,500\n1,375\t1,500\n")
	mean := shell(t, dir, "credible check example:lesson --draws points.csv --format json").at(t, "quantities.0.estimate")
	for arguments, want := range map[string]any{
		"commas.csv": mean, "commas.csv --decimal comma": mean, "points.csv --decimal comma": mean,
		"- --decimal comma <points.csv": mean, "ambiguous.csv --decimal comma": 1.25,
	} {
		checked := shell(t, dir, "credible check example:lesson --format json --draws "+arguments)
		checked.expect(t, 0, map[string]any{"quantities.0.estimate": want})
	}
}
