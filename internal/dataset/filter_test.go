package dataset

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/credible/credible/internal/source"
	"github.com/credible/credible/internal/table"
	"github.com/credible/credible/regression"
)

// visit is a row of a made-up file. A z of 0 is missing.
type visit struct {
	at         time.Time
	site, kind string
	x, y       float64
	z, number  int
}

func visitsCSV(visits []visit) string {
	var b strings.Builder
	b.WriteString("at,site,kind,x,z,y,n\n")
	for _, v := range visits {
		z := strings.TrimPrefix(fmt.Sprint(v.z), "0")
		fmt.Fprintf(&b, "%s,%s,%s,%.3f,%s,%.3f,%d\n", v.at.Format(time.DateTime), v.site, v.kind, v.x, z, v.y, v.number)
	}
	return b.String()
}

func TestAFilterGivesTheDataOfAFileWithOnlyThoseRows(t *testing.T) {
	start := time.Date(2026, 3, 1, 0, 0, 0, 0, time.UTC)
	day := func(n int) time.Time { return start.AddDate(0, 0, n) }
	for seed, rows := range []int{240, 960, 57_600} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		all := make([]visit, rows)
		for i := range all {
			all[i] = visit{
				at:   start.Add(40 * 24 * time.Hour / time.Duration(rows) * time.Duration(i)),
				site: []string{"a", "b", "c"}[random.IntN(3)], kind: []string{"p", "q"}[random.IntN(2)],
				x: float64(random.IntN(10_000)) / 1000, y: random.NormFloat64(), z: random.IntN(5), number: i + 1,
			}
		}
		last := all[rows-1].at
		for filter, keeps := range map[Filter]func(visit) bool{
			{Where: `site != "a" & x > 2`}:          func(v visit) bool { return v.site != "a" && v.x > 2 },
			{Where: `!z > 2 | x < 3`}:               func(v visit) bool { return v.z == 1 || v.z == 2 || v.x < 3 },
			{Where: `is.na(z) || !z %in% c(1, 3)`}:  func(v visit) bool { return v.z != 1 && v.z != 3 },
			{Where: `at >= "2026-03-11"`}:           func(v visit) bool { return !v.at.Before(day(10)) },
			{Since: "2026-03-05", Until: "2026-04"}: func(v visit) bool { return !v.at.Before(day(4)) },
			{Until: "2026-03-30"}:                   func(v visit) bool { return v.at.Before(day(30)) },
			{Until: "2026-03-30 00:00"}:             func(v visit) bool { return !v.at.After(day(29)) },
			{Where: `z != 1`, Since: "30d", Until: "-1d"}: func(v visit) bool {
				return v.z > 1 && last.Sub(v.at).Hours() <= 720 && last.Sub(v.at).Hours() >= 24
			},
		} {
			chosen := slices.DeleteFunc(slices.Clone(all), func(v visit) bool { return !keeps(v) })
			specs := []Spec{{Formula: "y ~ at + spline(x, 3) + site"}, {Formula: "y ~ at + x", By: "kind", Group: "q"}}
			for _, spec := range specs {
				want := loadText(t, visitsCSV(chosen), table.Options{}, spec)
				spec.Filter = filter
				piped, err := table.Open(t.Context(), source.Pipe("pipe", strings.NewReader(visitsCSV(all))), table.Options{})
				if err != nil {
					t.Fatal(err)
				}
				got, err := Load(t.Context(), piped, spec, Reading{Once: true})
				if err != nil {
					t.Fatal(filter, err)
				}
				uncounted := func(v visit) bool { return keeps(v) || (spec.By != "" && v.kind != "q") }
				others := len(slices.DeleteFunc(slices.Clone(all), uncounted))
				if got.Count != want.Count || got.Filtered != others || got.Dropped.Count != 0 {
					t.Errorf("%v: %d rows and %d filtered, want %d and %d", filter, got.Count, got.Filtered, want.Count, others)
				}
				if !reflect.DeepEqual(got.Variables, want.Variables) || !reflect.DeepEqual(placed(got), placed(want)) {
					t.Errorf("%v of %d rows: the variables or samples differ: %v, want %v", filter, rows, got.Variables, want.Variables)
				}
				if a, b := flatMeans(t, got), flatMeans(t, want); !floats.EqualApprox(a, b, 1e-10) {
					t.Errorf("%v: weights %v, want %v", filter, a, b)
				}
			}
		}
		got := loadText(t, visitsCSV(all), table.Options{}, Spec{Formula: "n ~ row", Filter: Filter{Where: `row > 7 & site == "b"`}})
		if slices.ContainsFunc(got.Rows, func(r Row) bool { return r.Point[0] != r.Point[1] || r.Point[0] <= 7 }) {
			t.Errorf("among %d rows, row is not the number in the file", rows)
		}
	}
}

func flatMeans(t *testing.T, d *Data) (means []float64) {
	posterior, err := d.Solver.Posterior(regression.Model{Prior: regression.Flat()})
	if err != nil {
		t.Fatal(err)
	}
	for j := range d.Weights {
		means = append(means, posterior.Weight(j).Mean())
	}
	return means
}

const survey = "year,g,ok,x,y\n2001,a,TRUE,1,2\n2002,b,FALSE,2,<0.5\n2003,a,TRUE,,5\n2004,b,TRUE,4,7\n2005,a,FALSE,5,8\n" +
	"2006,a,TRUE,6,9\n2007,b,TRUE,7,9\n2008,a,TRUE,8,12\n"

func TestFilteredRowsCountAsNothingElse(t *testing.T) {
	spec := Spec{Formula: "y ~ x", Filter: Filter{Where: "ok", Since: "5y"}, Edits: Edits{Excluded: Lines{{2, 2}, {7, 7}}}}
	if d := loadText(t, survey, table.Options{}, spec); d.Count != 3 || d.Filtered != 3 || d.Dropped.Count != 1 || d.ExcludedCount != 1 {
		t.Errorf("%d rows, %d filtered, %d dropped, %d excluded", d.Count, d.Filtered, d.Dropped.Count, d.ExcludedCount)
	}
}

func TestRowCountsWithinAGroupBeforeTheFilter(t *testing.T) {
	d := loadText(t, survey, table.Options{}, Spec{Formula: "y ~ row", By: "g", Filter: Filter{Where: "ok & row > 1"}})
	if got := ByVariable(d.Rows)[1]; !slices.Equal(got, []float64{2, 4, 5}) {
		t.Errorf("rows %v", got)
	}
}

func TestAFaultyFilterSaysWhy(t *testing.T) {
	for filter, want := range map[Filter]string{
		{Where: `g == "aa"`}:         `unknown level of g "aa"`,
		{Where: `ok & g != "A"`}:     `did you mean "a"`,
		{Where: `g = "a"`}:           "write ==",
		{Where: `g == a`}:            "put quotes around a level",
		{Where: `yaer > 1`}:          `unknown column "yaer"`,
		{Where: `x > 1 and x < 3`}:   "write & for and",
		{Where: `1 < x < 3`}:         "join two comparisons",
		{Where: `x`}:                 "true or false",
		{Where: `x == NA`}:           "is.na",
		{Where: `x > "2020-01-01"`}:  "only with a date",
		{Where: `x > 100`}:           "leaves none of 8 rows",
		{Where: `g == "b"`}:          "line 3",
		{Where: `y > 1`}:             "line 3",
		{Since: "soon"}:              "is no time in year",
		{Since: "2009", Until: "1y"}: "the times are those in year",
	} {
		opened, _ := table.Open(t.Context(), source.Bytes("rows.csv", []byte(survey)), table.Options{})
		_, err := Load(t.Context(), opened, Spec{Formula: "y ~ x", Filter: filter}, Reading{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: %v, want %q", filter, err, want)
		}
	}
}

func TestALevelInAFormulaMustBeInSomeGroup(t *testing.T) {
	opened, _ := table.Open(t.Context(), source.Bytes("rows.csv", []byte(survey)), table.Options{})
	for _, by := range []string{"", "year"} {
		for level, known := range map[string]bool{"b": true, "c": false} {
			_, err := Load(t.Context(), opened, Spec{Formula: fmt.Sprintf("x ~ row + I(g == %q)", level), By: by}, Reading{})
			if (err == nil) != known {
				t.Errorf("level %s by %q: %v", level, by, err)
			}
		}
	}
}

func TestSavedRowsKeepTheNumbersThatAFilterReads(t *testing.T) {
	spec := Spec{Formula: "y ~ x", Filter: Filter{Where: "row > 4"}, Edits: Edits{Excluded: Lines{{3, 3}}}}
	var saved strings.Builder
	options, err := loadText(t, survey, table.Options{}, spec).Save(t.Context(), &saved)
	spec.Edits = Edits{}
	if d := loadText(t, saved.String(), options, spec); err != nil || d.Count != 4 || d.Filtered != 3 {
		t.Errorf("%d rows and %d filtered, %v", d.Count, d.Filtered, err)
	}
}
