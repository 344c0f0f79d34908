package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat/distuv"
)

func TestIndependentlyComputedCases(t *testing.T) {
	var file struct {
		Cases []struct {
			Name, Stdin string
			Args        []string
			Tolerance   float64
			Expect      map[string]any
		}
	}
	must(0, json.Unmarshal(must(os.ReadFile(shared(t, "cases/cases.json"))), &file))
	if len(file.Cases) == 0 {
		t.Fatal("there are no cases")
	}
	for _, c := range file.Cases {
		t.Run(c.Name, func(t *testing.T) {
			command := exec.Command(binary, append(c.Args, "--plain", "--format", "json")...)
			command.Dir = shared(t, "data")
			execute(command, c.Stdin).expect(t, c.Tolerance, c.Expect)
		})
	}
}

// TestNIST logs the digits that docs/accuracy.md reports.
func TestNIST(t *testing.T) {
	var sets map[string]struct {
		Estimates      []string
		StandardErrors []string `json:"standard_errors"`
		N              int
		Degree         *int
		Intercept      bool
	}
	must(0, json.Unmarshal(must(os.ReadFile(shared(t, "data/nist/certified.json"))), &sets))
	if len(sets) != 11 {
		t.Fatalf("there are %d sets", len(sets))
	}
	digits := func(got float64, certified string) float64 {
		return min(15, -math.Log10(math.Abs(got/must(strconv.ParseFloat(certified, 64))-1)))
	}
	for name, set := range sets {
		formula := "y ~ ."
		if set.Degree != nil {
			formula = fmt.Sprintf("y ~ %d + poly(x, %d)", map[bool]int{true: 1}[set.Intercept], *set.Degree)
		}
		// The half-width of an interval of t between −1 and 1 is the standard error, whether or not an sd exists.
		level := 2*distuv.StudentsT{Sigma: 1, Nu: float64(set.N - len(set.Estimates))}.CDF(1) - 1
		file := shared(t, "data/nist/"+name+".csv")
		fit := credible("", "fit", file, formula, "--prior", "flat", "--level", fmt.Sprint(level), "--format", "json")
		estimates, errors := 15.0, 15.0
		for j := range set.Estimates {
			value := func(field string) any { return fit.at(t, fmt.Sprintf("weights.%d.%s", j, field)) }
			estimates = min(estimates, digits(value("mean").(float64), set.Estimates[j]))
			standardError := (value("upper").(float64) - value("lower").(float64)) / 2
			if sd, exists := value("sd").(float64); exists {
				standardError = sd * math.Sqrt(1-2/float64(set.N-len(set.Estimates)))
			}
			if must(strconv.ParseFloat(set.StandardErrors[j], 64)) != 0 {
				errors = min(errors, digits(standardError, set.StandardErrors[j]))
			}
		}
		t.Logf("%s: estimates %.1f, standard errors %.1f", name, estimates, errors)
		if !(estimates >= 13 && errors >= 10) {
			t.Errorf("%s has too few digits", name)
		}
	}
}

func TestAnscombesQuartet(t *testing.T) {
	for set, want := range []string{"", "note (curvature)", "note (outlier): The reading on line 4"} {
		got := credible("", "fit", shared(t, "data/real/anscombe.csv"), fmt.Sprintf("y%d ~ x%d", set+1, set+1)).stderr
		if !strings.HasPrefix(got, want) || strings.Count(got, "\n") != min(set, 1) {
			t.Errorf("set %d: %q, want %q alone", set+1, got, want)
		}
	}
}

func TestCmdStanOutput(t *testing.T) {
	for _, c := range []struct {
		files, noise string
		status       int
		words        string
	}{
		{"right-*.csv", "0.5", 0, "agrees: "},
		{"learned-*.csv", "exponential(1)", 0, "8,000 in 4 chains"},
		{"noise-as-variance-*.csv", "0.5", 3, "too wide"},
		{"meanfield.csv", "0.5", 3, "too narrow"},
	} {
		got := credible("", "check", "example:evidence", "--noise", c.noise, "--draws", filepath.Join(shared(t, "data/draws"), c.files))
		if got.status != c.status || !strings.Contains(got.stdout, c.words) || !strings.Contains(got.stdout, "intercept = w.1, x = w.2") {
			t.Errorf("%s: %+v", c.files, got)
		}
	}
}
