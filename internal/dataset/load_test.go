package dataset_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/credible/credible/internal/dataset"
	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t *testing.T, csv string, spec dataset.Spec) (*dataset.Data, error) {
	source := must(table.Open(t.Context(), source.Bytes("data.csv", []byte(csv)), table.Options{}))
	return dataset.Load(t.Context(), source, spec, dataset.Reading{})
}

func flat(d *dataset.Data) *regression.Posterior {
	return must(d.Solver.Posterior(regression.Model{Prior: regression.Flat()}))
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-9*math.Abs(want)) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// big is newest first, and its baseline level comes only at the end, so the
// head of the file misleads about both.
func big() (csv string, days, y []float64, late []bool) {
	const rows = 60_000
	var b strings.Builder
	b.WriteString("when,site,y\n")
	random := rand.New(rand.NewPCG(1, 1))
	for i := range rows {
		minutes, site := rows-1-i, "north"
		if i >= rows-500 {
			site = "east"
		}
		days = append(days, float64(minutes)/1440)
		y = append(y, math.Round(1000*(float64(minutes)/1e4+random.NormFloat64()))/1000)
		late = append(late, site == "east")
		fmt.Fprintf(&b, "%s,%s,%v\n", time.Unix(1_700_000_000+60*int64(minutes), 0).UTC().Format(time.RFC3339), site, y[i])
	}
	return b.String(), days, y, late
}

func TestBigFilesAreFittedWhole(t *testing.T) {
	csv, days, y, late := big()
	d := must(load(t, csv, dataset.Spec{Formula: "y ~ when"}))
	intercept, slope := stat.LinearRegression(days, y, nil, false)
	near(t, "intercept at the earliest date", flat(d).Weight(0).Mean(), intercept)
	near(t, "slope per day", flat(d).Weight(1).Mean(), slope)
	if v := d.Variables[0]; d.Count != len(y) || !d.Sampled() || v.Min != slices.Min(y) || v.Max != slices.Max(y) {
		t.Errorf("%d rows from %v to %v", d.Count, v.Min, v.Max)
	}

	d = must(load(t, csv, dataset.Spec{Formula: "y ~ site"}))
	east := slices.Index(late, true)
	near(t, "baseline", flat(d).Weight(0).Mean(), stat.Mean(y[east:], nil))
	near(t, d.Weights[1], flat(d).Weight(1).Mean(), stat.Mean(y[:east], nil)-stat.Mean(y[east:], nil))

	_, slope = stat.LinearRegression(slices.Clone(days), y, nil, false)
	near(t, "slope per row", flat(must(load(t, csv, dataset.Spec{Formula: "y ~ row"}))).Weight(1).Mean(), -slope/1440)
}

func TestResultsDoNotDependOnTheCores(t *testing.T) {
	csv, _, _, _ := big()
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var first *dataset.Data
	for _, cores := range []int{1, 2, 7} {
		runtime.GOMAXPROCS(cores)
		d := must(load(t, csv, dataset.Spec{Formula: "y ~ spline(when, 3) + site"}))
		if first == nil {
			first = d
		}
		if !reflect.DeepEqual(d.Rows, first.Rows) || !reflect.DeepEqual(flat(d).Covariance(), flat(first).Covariance()) {
			t.Errorf("%d cores gave other rows or sums", cores)
		}
	}
	fair := slices.DeleteFunc(slices.Clone(first.Rows), func(r dataset.Row) bool { return r.Extreme })
	middle := fair[len(fair)/2].Line
	if len(fair) < dataset.MaxRows-8 || len(fair) > dataset.MaxRows || middle < 27_000 || middle > 33_000 {
		t.Errorf("the sample has %d rows, the middle one on line %d", len(fair), middle)
	}
}

func TestEditedDataEqualAFreshFitOfTheSavedRows(t *testing.T) {
	const csv = "x,g,y,note\n1,a,2,p\n2,b,3,q\n3,a,NA,r\n4,c,about 7,s\n5,b,9,t\n6,a,8,u\n7,b,15,v\n"
	edits := dataset.Edits{Excluded: must(dataset.ParseLines("5"))}.Set(2, map[string]string{"y": "2.5"})
	edits, _ = edits.Add(map[string]string{"x": "20", "g": "a", "y": "31"})
	edited := must(load(t, csv, dataset.Spec{Formula: "y ~ spline(x, 2) + g", Edits: edits}))
	var saved strings.Builder
	must(edited.Save(t.Context(), &saved))
	if want := "x,g,y,note\n1,a,2.5,p\n2,b,3,q\n3,a,NA,r\n5,b,9,t\n6,a,8,u\n7,b,15,v\n20,a,31,\n"; saved.String() != want {
		t.Fatalf("saved %q", saved.String())
	}
	fresh := must(load(t, saved.String(), dataset.Spec{Formula: "y ~ spline(x, 2) + g"}))
	evidence := func(d *dataset.Data) float64 { return must(d.Solver.Posterior(regression.Model{})).LogEvidence() }
	if evidence(edited) != evidence(fresh) || edited.Dropped.String() != "line 4" || len(edited.Weights) != 4 {
		t.Errorf("evidence %v against %v; dropped %v; weights %v", evidence(edited), evidence(fresh), edited.Dropped, edited.Weights)
	}
}

func TestDefaultFormula(t *testing.T) {
	for csv, want := range map[string]string{
		"y,z,x\n1,2,3\n":                  "y ~ x",
		"dose,name,effect\n1,a,3\n":       "effect ~ dose",
		"used,day\n5,2026-01-01\n":        "used ~ day",
		"5\n7\n":                          "y ~ row",
		`"",a,b c` + "\n\"1\",2,3\n":      "`b c` ~ a",
		"x,y\n1,\n2,\n":                   "y ~ x",
		"a,b\n1,\n2,\n":                   "needs a formula, such as 'a ~ row'",
		"a,b,c\n1,2,3\n":                  "needs a formula, such as 'c ~ a'",
		"name,town\nann,york\nbo,leeds\n": "no column of numbers",
	} {
		model, err := dataset.Bind(must(table.Open(t.Context(), source.Bytes("f", []byte(csv)), table.Options{})), dataset.Spec{})
		if (err == nil && model.Text() != want) || (err != nil && !strings.Contains(err.Error(), want)) {
			t.Errorf("%q: %v, %v; want %s", csv, model, err, want)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	long := "x,y,e\n" + strings.Repeat("1,2,1\n2,3,1\n", 40_000)
	lineNine := dataset.Edits{Excluded: must(dataset.ParseLines("9"))}
	var ids strings.Builder
	for i := range 600 {
		fmt.Fprintf(&ids, "id%d,%d\n", i, i)
	}
	for want, c := range map[string]struct {
		csv  string
		spec dataset.Spec
	}{
		"line 80002: log(x) has no finite value at x = -1": {long + "-1,2,1\n", dataset.Spec{Formula: "y ~ log(x)"}},
		"line 3: log(y) has no finite value at y = 0":      {"x,y\n1,1\n2,0\n", dataset.Spec{Formula: "log(y) ~ x"}},
		`line 80002, column "y": "about 1.5"`:              {long + "1,about 1.5,1\n", dataset.Spec{}},
		`line 80002, column "e": an error must be`:         {long + "1,2,0\n", dataset.Spec{Errors: "e"}},
		"line 9: there is no row here to exclude":          {"x,y\n1,1\n2,0\n", dataset.Spec{Edits: lineNine}},
		"put backticks around this name: `J D`":            {"J D,Year\n1,2\n", dataset.Spec{Formula: "J D ~ Year"}},
		"more than 500 weights":                            {"x,y\n" + ids.String(), dataset.Spec{}},
		"every row lacks a value":                          {"x,y\n1,\n2,NA\n", dataset.Spec{Formula: "y ~ x"}},
		"x has values outside":                             {"x,y\n1e200,1\n2e200,2\n", dataset.Spec{}},
	} {
		if _, err := load(t, c.csv, c.spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestLinesAgreeWithASet(t *testing.T) {
	random, lines, set := rand.New(rand.NewPCG(2, 2)), dataset.Lines(nil), map[int]bool{}
	for range 300 {
		line := 1 + random.IntN(20)
		lines, set[line] = lines.Toggle(line), !set[line]
		if len(lines) > 0 {
			lines = must(dataset.ParseLines(lines.String()))
		}
		for probe := range 22 {
			if lines.Contains(probe) != set[probe] {
				t.Fatalf("%v is wrong about %d", lines, probe)
			}
		}
	}
}

func TestSplitAssignments(t *testing.T) {
	for typed, want := range map[string]string{
		"2":                             "[{ 2}]",
		"x=2, site = north":             "[{x 2} {site north}]",
		"town=Paris, Texas,x=1":         "[{town Paris, Texas} {x 1}]",
		"`a,b=c`=1,`d,e`=2":             "[{a,b=c 1} {d,e 2}]",
		"noise=inv-gamma(2, 3),level=1": "[{noise inv-gamma(2, 3)} {level 1}]",
		"2,site=north":                  "[{ 2} {site north}]",
	} {
		if got := fmt.Sprint(dataset.SplitAssignments(typed)); got != want {
			t.Errorf("%q: %s, want %s", typed, got, want)
		}
	}
}

func FuzzTypedValues(f *testing.F) {
	f.Add("x=2,g=a")
	f.Add("2026-01-01T10:00:2026-02-01:5")
	f.Add("3,7-9")
	source := must(table.Open(f.Context(), source.Bytes("f", []byte("x,g,t,y\n1,a,2026-01-01,2\n2,b,2026-02-01,3\n")), table.Options{}))
	d := must(dataset.Load(f.Context(), source, dataset.Spec{Formula: "y ~ x + g + t"}, dataset.Reading{}))
	slice := must(d.Slice("", ""))
	f.Fuzz(func(t *testing.T, typed string) {
		if point, _, err := d.ParsePoint(typed, slice); err == nil {
			if again, _, err := d.ParsePoint(d.Assignments(point, d.Inputs), slice); err != nil || !slices.Equal(point, again) {
				t.Errorf("%q gave %v, which reads back as %v, %v", typed, point, again, err)
			}
		}
		for _, v := range d.Variables {
			if _, _, count, err := v.ParseGrid(typed); err == nil && (count < 2 || count > dataset.MaxGrid) {
				t.Errorf("%q gave a grid of %d", typed, count)
			}
		}
		if lines, err := dataset.ParseLines(typed); err == nil && !slices.Equal(lines, must(dataset.ParseLines(lines.String()))) {
			t.Errorf("%q does not read back", typed)
		}
	})
}

// The survey of a wide table stops early if the first rows promise many more, which later gaps may belie.
func TestWideTableWhoseFirstRowsMislead(t *testing.T) {
	const inputs, rows = 40, 60_000
	for _, complete := range []int{8000, rows} {
		random, csv := rand.New(rand.NewPCG(1, 2)), []byte("y")
		for j := range inputs {
			csv = fmt.Appendf(csv, ",x%d", j)
		}
		for i := range rows {
			cells, y := []byte{}, 7
			for j := range inputs {
				x := random.IntN(10)
				cells, y = append(cells, ',', byte('0'+x)), y+j*x
			}
			csv = append(csv, '\n')
			if i < complete {
				csv = fmt.Append(csv, y)
			}
			csv = append(csv, cells...)
		}
		d := must(load(t, string(csv), dataset.Spec{Formula: "y ~ ."}))
		if d.Count != complete || d.Dropped.Count != rows-complete || (!d.Sampled() && len(d.Rows) != complete) {
			t.Errorf("%d rows fitted, %d kept and %d dropped, of %d complete ones", d.Count, len(d.Rows), d.Dropped.Count, complete)
		}
		near(t, "the intercept", flat(d).Weight(0).Mean(), 7)
		near(t, "the last weight", flat(d).Weight(inputs).Mean(), inputs-1)
	}
}
