package report

import (
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/credible/credible/internal/analysis"
	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/fixture"
	"github.com/credible/credible/internal/inverse"
	"github.com/credible/credible/regression"
)

func fit(t testing.TB, formula string) *analysis.Result {
	return fixture.Fit(t, "x,y\n-1,-1\n0,1\n1,3\n", formula, regression.Scale(2), regression.Known(1))
}

// written returns what a printer writes for one batch of each group of records.
func written(format Format, groups ...[][]field) string {
	var out strings.Builder
	p := &Printer{Format: format, Out: &out, Aside: io.Discard}
	for _, records := range groups {
		var b Batch
		for _, record := range records {
			p.add(&b, record)
		}
		fixture.Must(0, p.stream("rows", b))
	}
	fixture.Must(0, p.conclude(map[string]int{"count": len(groups)}, nil))
	return out.String()
}

func TestRowsInEachFormat(t *testing.T) {
	row := func(name string, x float64) []field {
		return []field{label("name", name), object("inputs", number("x", x))}
	}
	for format, want := range map[Format]string{
		Table: "name    x\n世界  0.5\né     -20\na\"      1\n",
		CSV:   "name,x\n世界,0.5\né,-20\n\"a\"\"\",1\n",
		JSON: `{
  "rows": [
    {"name": "世界", "inputs": {"x": 0.5}},
    {"name": "é", "inputs": {"x": -20}},
    {"name": "a\"", "inputs": {"x": 1}}
  ],
  "count": 3
}
`,
	} {
		if got := written(format, nil, [][]field{row("世界", 0.5), row("é", -20)}, [][]field{row(`a"`, 1)}); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", format, got, want)
		}
	}
}

func TestInputsNeverDuplicateAHeading(t *testing.T) {
	row := []field{number("y", 1), object("inputs", number("mean", 2), number("input_mean", 3), number("y", 4)), number("mean", 5)}
	if got, want := written(CSV, [][]field{row}), "y,input_input_mean,input_mean,input_y,mean\n1,2,3,4,5\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONEscapesControls(t *testing.T) {
	const raw, escaped = "é\u009b\x7f\u202e", `"é\u009b\u007f\u202e"`
	var out strings.Builder
	p := &Printer{Format: JSON, Out: &out}
	p.list("rows", 1, func(int) (fields, cells []field) { return []field{word(raw, raw)}, nil })
	fixture.Must(0, p.conclude(map[string]string{raw: raw}, nil))
	if strings.Count(out.String(), escaped) != 4 || !json.Valid([]byte(out.String())) {
		t.Errorf("got %q", out.String())
	}
}

func TestCSVCellsStayWholeAndInert(t *testing.T) {
	got := string(CSVLine([]string{"a;b", "a\tb", "#a", "a,b", " =1+1", "-2.5", "plain"}))
	if want := "\"a;b\",\"a\tb\",\"#a\",\"a,b\",' =1+1,-2.5,plain\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSolutionsAsCSV(t *testing.T) {
	var out strings.Builder
	p := &Printer{Format: CSV, Out: &out}
	r := fit(t, "y ~ x")
	solutions := []inverse.Solution{
		{Crossings: []float64{0.5}, Latent: []inverse.Range{{From: 0.25, To: 0.75}}, Observation: []inverse.Range{{From: -1, To: 1}}},
		{Observation: []inverse.Range{{From: 0, To: 0.5}}},
		{},
	}
	fixture.Must(0, p.Solutions(p.EncodeSolutions(Solutions{Result: r, Slice: dataset.Slice{Axis: r.Data.Inputs[0]}}, solutions)))
	want := `y,crossings,latent_from,latent_to,observation_from,observation_to,extrapolated,reached
0,0.5,0.25,0.75,-1,1,false,yes
0,,,,0,0.5,false,possibly
0,,,,,,false,never
`
	if out.String() != want {
		t.Errorf("got\n%s\nwant\n%s", &out, want)
	}
}

func TestVerdictAllowsTwoStandardErrors(t *testing.T) {
	for _, c := range []struct {
		rival      string
		difference float64
		want       string
	}{
		{"y ~ 1", -1.9, "the simpler 'y ~ 1' is within two standard errors."},
		{"y ~ poly(x, 2)", -1.9, "though not by two standard errors."},
		{"y ~ 1", -2.1, "left out."},
	} {
		models := []analysis.Comparison{{Result: fit(t, "y ~ x")}, {Result: fit(t, c.rival)}}
		models[1].Standing.Difference, models[1].Standing.DifferenceSE = c.difference, 1
		if got := verdict(models); !strings.HasSuffix(got, c.want) {
			t.Errorf("%s at %v: %s", c.rival, c.difference, got)
		}
	}
}

// BenchmarkRow compares two ways to write the eight numbers of a prediction as JSON.
func BenchmarkRow(b *testing.B) {
	x := math.Pi
	b.Run("fields", func(b *testing.B) {
		var buffer []byte
		for b.Loop() {
			row := object("", number("x", x), number("mean", x), number("latent_sd", x), number("observation_sd", x),
				number("latent_lower", x), number("latent_upper", x), number("observation_lower", x), number("observation_upper", x))
			buffer = row.appendJSON(buffer[:0])
		}
	})
	b.Run("encoding/json", func(b *testing.B) {
		encoder, n := json.NewEncoder(io.Discard), Number(x)
		for b.Loop() {
			fixture.Must(0, encoder.Encode(&struct {
				X, Mean, LatentSD, ObservationSD, LatentLower, LatentUpper, ObservationLower, ObservationUpper Number
			}{n, n, n, n, n, n, n, n}))
		}
	})
}

func TestATerminalGetsTheAnswerFirst(t *testing.T) {
	// The prior precision is 1/4 and x sums to 0, so the slope is 4 / 2.25 with an sd of 1 / 1.5.
	const lead = "y changes by 1.778 for each unit of x (95%: 0.4711 to 3.084).\n\nweight"
	for terminal, want := range map[bool]string{true: lead, false: "model  y ~ x\n"} {
		var out strings.Builder
		p := &Printer{Format: Table, Terminal: terminal, Out: &out, Aside: io.Discard}
		fixture.Must(0, p.Fit(Answer{Result: fit(t, "y ~ x")}, &analysis.Checks{}))
		if got := out.String(); !strings.HasPrefix(got, want) || strings.Count(got, "\nprior  ") != 1 {
			t.Errorf("terminal %v:\n%s\nwant it to start with %q and to state the prior once", terminal, got, want)
		}
	}
}
